// Tests that `%` is exact on each of its paths, with and without FMA.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');

const { GPU } = require('weft-gpu');

const COUNT = 4096;
const SPECIAL = [0, -0, NaN, Infinity, -Infinity, 5e-324, -1.5, 2 ** 53];

/** Returns numbers of either sign below 2^bits, which use all their digits. */
const spread = (bits, seed) => Float64Array.from({ length: COUNT }, (_, at) => Math.sin(at * seed + 1) * 2 ** bits);

function check(source, dividends, divisors) {
  const kernel = new GPU({ device: 'cpu' }).createKernel(source, { output: [COUNT], outputType: 'float64' });
  assert.deepEqual([...kernel(dividends, divisors)], [...dividends].map((dividend, at) => dividend % divisors[at]));
}

test('a remainder is exact whatever the sizes of the quotient and the divisor', () => {
  const source = 'function (a, b) { return a[this.thread.x] % b[this.thread.x]; }';
  for (const [dividendBits, divisorBits] of [[52, 20], [53, 31], [60, 30], [79, 30], [98, 48], [102, 52], [200, 30]]) {
    const divisors = spread(divisorBits - 1, 0.37).map(value => value + Math.sign(value) * 2 ** (divisorBits - 1));
    check(source, spread(dividendBits, 1.7), divisors.map(Math.trunc));
    check(source, spread(dividendBits, 1.7), divisors.map(value => value / 3));
  }
});

test('a remainder by a power of two is exact, and keeps the sign of its dividend', () => {
  for (const divisor of [0.25, 1, 2, 2 ** 32, 2 ** 70]) {
    for (const bits of [3, 40, 60, 1020]) {
      const dividends = spread(bits, 1.7);
      dividends.set([...SPECIAL, -4 * divisor]);
      check(`function (a, b) { return a[this.thread.x] % ${divisor}; }`, dividends, dividends.map(() => divisor));
    }
  }
});
