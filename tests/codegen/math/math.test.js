// Holds each Math function to its bound, over its domain and at special values.
'use strict';
const assert = require('node:assert/strict');
const { describe, it } = require('node:test');
const { inspect } = require('node:util');
const { GPU } = require('weft-gpu');
const { GL_MODE, NEEDS_ADDON, NEEDS_GL, isWebAssembly } = require('../../api-js/support.js');
const { BOUNDS, GL_BOUNDS, PAIRS, SINGLES, WEBASSEMBLY_BOUNDS, findWorst, measure } = require('./accuracy.js');

// A float64 result is stored as float32, so it is as good as that rounding.
const STORED_FLOAT64_BOUND = 0.501;
const CUDA_BOUND = 4;
const SUBNORMALS = Float32Array.of(1e-40, -1e-40, 2 ** -149, 1.1e-38, 3e-43);

const assertWithin = (worst, bound) => assert.ok(worst.error <= bound, inspect(worst));

function checkOnCuda(context, name, specials) {
  const [card] = GPU.listDevices();
  if (!card.available) return context.skip(card.description);
  return assertWithin(findWorst(name, specials, 'cuda'), BOUNDS[name] > 0.5 ? CUDA_BOUND : BOUNDS[name]);
}

for (const [name, bound] of Object.entries(isWebAssembly ? WEBASSEMBLY_BOUNDS : BOUNDS)) {
  describe(`Math.${name}`, () => {
    const specials = Math[name].length === 1 ? SINGLES : PAIRS;
    it('is within its bound in float32', () => assertWithin(measure(name, 50000, 'native'), bound));
    it('has its special values in float32', () => assertWithin(findWorst(name, specials, 'native'), bound));
    it('has its special values in float64', () => assertWithin(findWorst(name, specials, 'cpu'), STORED_FLOAT64_BOUND));
    it('has its special values on CUDA', NEEDS_ADDON, context => checkOnCuda(context, name, specials));
    it('is within its bound on GL', NEEDS_GL, () => assertWithin(measure(name, 50000, GL_MODE), GL_BOUNDS[name]));
    it('has its special values on GL', NEEDS_GL, () => {
      assertWithin(findWorst(name, specials, GL_MODE), GL_BOUNDS[name]);
    });
    it('is right on subnormals', { skip: !isWebAssembly && 'only WebAssembly keeps them' }, () => {
      const operands = Math[name].length === 1 ? [SUBNORMALS] : [SUBNORMALS, SUBNORMALS.map((_, at) => 0.3 * at - 0.5)];
      assertWithin(findWorst(name, operands, 'native'), bound);
    });
  });
}
