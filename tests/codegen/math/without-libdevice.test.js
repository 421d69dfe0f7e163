// Without libdevice, CUDA runs all of Weft's own float32 `Math`, in the forms that use FMA and 64-bit arithmetic.
'use strict';
const assert = require('node:assert/strict');
const { it } = require('node:test');
const { inspect } = require('node:util');

process.env.WEFT_LIBDEVICE = '/nonexistent/libdevice.10.bc';

const { GPU } = require('../../..');
const { GL_BOUNDS, measure } = require('./accuracy.js');

const [card] = GPU.listDevices();

for (const [name, bound] of Object.entries(GL_BOUNDS)) {
  it(`Math.${name} is within the bound that it has on GL`, { skip: !card.available && card.description }, () => {
    const worst = measure(name, 20000, 'cuda');
    assert.ok(worst.error <= bound, inspect(worst));
  });
}
