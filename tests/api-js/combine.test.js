// Tests combineKernels.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');

const { GPU, Texture } = require('weft-gpu');
const { plain } = require('./support');

const skip = process.env.WEFT_DEVICE === 'gl' && 'GL has no reductions';

function makeKernels(mode, settings) {
  const gpu = new GPU({ mode });
  const make = source => gpu.createKernel(source, { output: [3], ...settings });
  const add = make(function (a, b) { return a[this.thread.x] + b[this.thread.x]; });
  const multiply = make(function (a, b) { return a[this.thread.x] * b[this.thread.x]; });
  return { gpu, add, multiply };
}

test('intermediates are textures, whatever the packing, and the result is plain', () => {
  for (const settings of [{}, { precision: 'unsigned' }, { precision: 'single', optimizeFloatMemory: true }]) {
    const { gpu, add, multiply } = makeKernels('gpu', settings);
    const combined = gpu.combineKernels(add, multiply, (a, b) => {
      const sum = add(a, b);
      assert.ok(sum instanceof Texture);
      return multiply(sum, b);
    });
    assert.deepEqual(combined([1, 2, 3], [4, 5, 6]), Float32Array.of(20, 35, 54));
    assert.deepEqual(combined([0, 0, 0], [1, 2, 3]), Float32Array.of(1, 4, 9));
    assert.equal(add.pipeline, true);
  }
});

for (const mode of ['gpu', 'cpu', 'webasm', 'dev']) {
  test(`${mode}: a kernel may be called twice, and on its own result`, () => {
    const { gpu, add, multiply } = makeKernels(mode);
    const combined = gpu.combineKernels(add, multiply, (a, b) => add(add(multiply(a, a), multiply(b, b)), a));
    assert.deepEqual(plain(combined([1, 2, 3], [4, 5, 6])), [18, 31, 48]);
    assert.deepEqual(plain(combined([1, 1, 1], [0, 1, 2])), [2, 3, 6]);
  });
}

for (const mode of ['gpu', 'cpu', 'webasm', 'dev']) {
  test(`${mode}: results within lists and records are arrays, which the next call leaves alone`, () => {
    const { gpu, add, multiply } = makeKernels(mode, { flat: true });
    const combined = gpu.combineKernels(add, multiply, a => {
      return { label: 'both', sum: add(a, a), more: [new Map([['square', multiply(a, a)]])] };
    });
    const first = combined([1, 2, 3]);
    combined([0, 0, 0]);
    assert.deepEqual([first.label, first.sum], ['both', Float32Array.of(2, 4, 6)]);
    assert.deepEqual(first.more[0].get('square'), Float32Array.of(1, 4, 9));
  });

  test(`${mode}: the result of a reduction is a number in arithmetic`, { skip }, () => {
    const { gpu, add } = makeKernels(mode, { reduce: 'sum' });
    assert.equal(gpu.combineKernels(add, a => add(a, a) / 4)([1, 2, 3]), 3);
  });
}

test('mistakes are named', () => {
  const { gpu, add } = makeKernels('async');
  assert.throws(() => gpu.combineKernels(add, () => 1), /^Error: mode 'async' does not yet support combineKernels/);
  assert.throws(() => new GPU().combineKernels([], () => 1), /takes kernels, and then the function/);
});
