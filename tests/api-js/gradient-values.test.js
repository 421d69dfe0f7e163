// Checks gradients against stored values from JAX, and against finite differences.
'use strict';

const assert = require('node:assert/strict');
const { describe, test } = require('node:test');

const { GPU } = require('weft-gpu');
const JAX = require('../gradients/jax-values.json');
const { mapNumbers, numbersIn } = require('../gradients/numbers');
const { BESIDE_JAX, OTHERS } = require('../gradients/programs');
const { MODES } = require('./support');

const IN_FLOAT64 = { precision: 'double', outputType: 'float64' };
const isOnWebGpu = MODES[0] === 'gpu';

function make(program, settings, mode = MODES[0]) {
  const gpu = new GPU({ mode });
  const forward = program((source, output, own) => gpu.createKernel(source, { output, ...own, ...settings }), gpu);
  return { forward, gradient: values => gpu.grad(forward, { wrt: [...values.keys()] }) };
}

function assertClose(actual, expected, tolerance) {
  assert.deepEqual(mapNumbers(actual, () => 0), mapNumbers(expected, () => 0));
  const [found, wanted] = [actual, expected].map(numbersIn);
  const scale = Math.max(1, ...wanted.map(Math.abs));
  found.forEach((number, at) =>
    assert.ok(Math.abs(number - wanted[at]) <= tolerance * scale, `number ${at} is ${number}, and not ${wanted[at]}`));
}

async function finiteDifferences(forward, values, seed) {
  const STEP = 1e-6, weights = numbersIn(seed), slopes = [];
  for (const moved of numbersIn(values).keys()) {
    const [above, below] = await Promise.all([STEP, -STEP].map(async step => {
      let at = 0;
      return numbersIn(await forward(...mapNumbers(values, number => number + (at++ === moved ? step : 0))));
    }));
    slopes.push(weights.reduce((sum, weight, at) => sum + weight * (above[at] - below[at]), 0) / (2 * STEP));
  }
  return mapNumbers(values, () => slopes.shift());
}

describe('beside JAX', () => {
  for (const [name, program] of Object.entries(BESIDE_JAX)) {
    const { values, seed, value, gradients } = JAX[name];
    test(`${name}, in float32`, async () => {
      assertClose(await make(program).gradient(values)(...values, seed), { value, gradients }, 2e-4);
    });

    test(`${name}, in float64`, { skip: isOnWebGpu && 'WebGPU has no float64' }, async () => {
      assertClose(await make(program, IN_FLOAT64).gradient(values)(...values, seed), { value, gradients }, 1e-12);
    });
  }
});

describe('beside finite differences', { skip: isOnWebGpu && 'WebGPU has no float64' }, () => {
  const smooth = Object.keys(BESIDE_JAX).filter(name => name !== 'kinks' && name !== 'ties')
    .map(name => [name, [JAX[name].values, BESIDE_JAX[name]]]);
  for (const [name, [values, program]] of [...smooth, ...Object.entries(OTHERS)]) {
    test(name, async () => {
      const { forward, gradient } = make(program, IN_FLOAT64);
      const value = await forward(...values);
      let count = 0;
      const seed = mapNumbers(value, () => Math.cos(count++));
      const gradients = await finiteDifferences(forward, values, seed);
      assertClose(await gradient(values)(...values, seed), { value, gradients }, 1e-6);
    });
  }
});
