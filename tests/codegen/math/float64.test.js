// Holds each Math function to under one unit in the last place of a float64.
'use strict';
const assert = require('node:assert/strict');
const { describe, it } = require('node:test');
const { inspect } = require('node:util');
const { NAMES, evaluate, measure } = require('./float64.js');

const MAGNITUDES = [0, Number.MIN_VALUE, 2 ** -1022, 1e-200, 0.5, 1, 3, 709.78, 710.47, 746, 2 ** 30, 2 ** 53, 1e200];
const SPECIALS = [NaN, ...[...MAGNITUDES, Number.MAX_VALUE, Infinity].flatMap(value => [value, -value])];

const range = (first, end) => Array.from({ length: end - first }, (_, i) => first + i);
const resultsOf = (name, cells) => Array.from(evaluate(name, cells).results);

function agreesWithNode(actual, expected) {
  if (expected === 0 || !Number.isFinite(expected)) return Object.is(actual, expected);
  return Math.abs(actual - expected) <= 2 * Number.EPSILON * Math.abs(expected);
}

for (const name of NAMES) {
  describe(`Math.${name}`, () => {
    it('is within its bound', () => {
      const worst = measure(name, 3000);
      assert.ok(worst.error < 1, inspect(worst));
    });

    it('has its special values', () => {
      const cells = SPECIALS.flatMap(a => (Math[name].length === 1 ? [[a]] : SPECIALS.map(b => [a, b])));
      const results = resultsOf(name, cells);
      const pairs = cells.map((args, i) => ({ args, actual: results[i], expected: Math[name](...args) }));
      assert.deepEqual(pairs.filter(({ actual, expected }) => !agreesWithNode(actual, expected)), []);
    });
  });
}

it('gives a result exactly when a float64 can hold it', () => {
  const wholes = range(1, 2000);
  assert.deepEqual(resultsOf('cbrt', wholes.map(n => [n * n * n])), wholes);
  assert.deepEqual(resultsOf('hypot', wholes.map(n => [n * n - 1, 2 * n])), wholes.map(n => n * n + 1));
  assert.deepEqual(resultsOf('log10', range(0, 23).map(n => [Number(`1e${n}`)])), range(0, 23));
  assert.deepEqual(resultsOf('log2', range(0, 1024).map(n => [Number(1n << BigInt(n))])), range(0, 1024));
  const powers = range(-40, 41).flatMap(base => range(0, 10).map(exponent => [base, exponent]));
  assert.deepEqual(resultsOf('pow', powers), powers.map(([a, b]) => Number(BigInt(a) ** BigInt(b))));
});
