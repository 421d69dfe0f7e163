// Holds each Math function to its bound, over its domain and at special values.
'use strict';
const assert = require('node:assert/strict');
const { describe, it } = require('node:test');
const { inspect } = require('node:util');
const { GPU } = require('weft-gpu');
const { GL_MODE, NEEDS_NODE } = require('../../api-js/support.js');
const { BOUNDS, GL_BOUNDS, findWorst, measure } = require('./accuracy.js');

// A float64 result is stored as float32, so it is as good as that rounding.
const STORED_FLOAT64_BOUND = 0.501;
const CUDA_BOUND = 4;
const LARGEST_FLOAT32 = (2 - 2 ** -23) * 2 ** 127;

// The floats on either side of where exp, and then sinh and cosh, overflow float32; and past float64's.
const OVERFLOWS = [88.72283, 88.72284, 89.415985, 89.41599, 709, 710, 711];
const HUGE_ANGLES = [125, 39000, 2 ** 17, 2 ** 17 + 1, 1e7, 2 ** 31, 1e15, 1e22, 1e30, 1e38];
const MAGNITUDES = [0, 2 ** -126, 0.5, 1, 1.5, 2, 3, Math.PI / 2, Math.PI, ...OVERFLOWS, ...HUGE_ANGLES];
const SPECIALS = [NaN, ...[...MAGNITUDES, LARGEST_FLOAT32, Infinity].flatMap(value => [value, -value])];
const SINGLES = [Float32Array.from(SPECIALS)];
const PAIRS = [
  Float32Array.from(SPECIALS.flatMap(value => SPECIALS.map(() => value))),
  Float32Array.from(SPECIALS.flatMap(() => SPECIALS)),
];

const assertWithin = (worst, bound) => assert.ok(worst.error <= bound, inspect(worst));

function checkOnCuda(context, name, specials) {
  const [card] = GPU.listDevices();
  if (!card.available) return context.skip(card.description);
  return assertWithin(findWorst(name, specials, 'cuda'), BOUNDS[name] > 0.5 ? CUDA_BOUND : BOUNDS[name]);
}

for (const [name, bound] of Object.entries(BOUNDS)) {
  describe(`Math.${name}`, () => {
    const specials = Math[name].length === 1 ? SINGLES : PAIRS;
    it('is within its bound in float32', () => assertWithin(measure(name, 50000, 'native'), bound));
    it('has its special values in float32', () => assertWithin(findWorst(name, specials, 'native'), bound));
    it('has its special values in float64', () => assertWithin(findWorst(name, specials, 'cpu'), STORED_FLOAT64_BOUND));
    it('has its special values on CUDA', NEEDS_NODE, context => checkOnCuda(context, name, specials));
    it('is within its bound on GL', () => assertWithin(measure(name, 50000, GL_MODE), GL_BOUNDS[name]));
    it('has its special values on GL', () => assertWithin(findWorst(name, specials, GL_MODE), GL_BOUNDS[name]));
  });
}
