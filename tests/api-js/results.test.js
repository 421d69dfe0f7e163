// Tests the shapes and the memory of the arrays that a call returns.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');

const { makeKernel } = require('./support');

const row = (...values) => Float32Array.from(values);
const place = function () { return this.thread.x + 10 * this.thread.y + 100 * this.thread.z; };
const position = function () { return [this.thread.x, this.thread.y, this.thread.z]; };

test('numbers come as Float32Array rows inside true Arrays', () => {
  assert.deepEqual(makeKernel(place, [3])(), row(0, 1, 2));
  assert.deepEqual(makeKernel(place, [3, 2])(), [row(0, 1, 2), row(10, 11, 12)]);
  assert.deepEqual(makeKernel(place, [2, 2, 2])(), [[row(0, 1), row(10, 11)], [row(100, 101), row(110, 111)]]);
});

test('an axis of size 1 keeps its level of nesting', () => {
  assert.deepEqual(makeKernel(place, [2, 1])(), [row(0, 1)]);
  assert.deepEqual(makeKernel(place, [1, 1, 1])(), [[row(0)]]);
});

test('vectors come as one Float32Array a cell', () => {
  assert.deepEqual(makeKernel(position, [2])(), [row(0, 0, 0), row(1, 0, 0)]);
  assert.deepEqual(makeKernel(position, [1, 2])(), [[row(0, 0, 0)], [row(0, 1, 0)]]);
  assert.deepEqual(makeKernel(position, [2, 1, 2])(), [[[row(0, 0, 0), row(1, 0, 0)]], [[row(0, 0, 1), row(1, 0, 1)]]]);
  assert.deepEqual(makeKernel(() => [1, 2], [1])(), [row(1, 2)]);
  assert.deepEqual(makeKernel(() => [1, 2, 3, 4], [1])(), [row(1, 2, 3, 4)]);
});

test('the width of a cell follows the arguments from call to call', () => {
  const kernel = makeKernel(value => value, [1]);
  assert.deepEqual(kernel(5), row(5));
  assert.deepEqual(kernel.setArgumentTypes(['Array(3)'])([1, 2, 3]), [row(1, 2, 3)]);
  assert.deepEqual(kernel.setArgumentTypes(null)(6), row(6));
});

test('each call gives fresh arrays that have a buffer to themselves', () => {
  for (const size of [3, 5000, 1500000]) {
    const kernel = makeKernel(value => value, [size]);
    const [first, second] = [kernel(1), kernel(2)];
    assert.ok(first.every(value => value === 1) && second.every(value => value === 2));
    assert.equal(first.buffer.byteLength, 4 * size);
  }
});

test('a cell that reaches no return is 0, whatever its memory held before', () => {
  const kernel = makeKernel(function (limit) {
    if (this.thread.x < limit) return 9;
  }, [20001]);
  for (let call = 0; call < 2000; call++) kernel(20001);
  assert.deepEqual(kernel(0), new Float32Array(20001));
});

test('a fractional size is rounded down if it is the only one', () => {
  assert.deepEqual(makeKernel(() => this.output.x, [5 / 2])(), Float32Array.of(2, 2));
  assert.throws(makeKernel(() => 1, [5 / 2, 1]), /output\[0\] is 2.5/);
});

test('each result has a buffer of its own, whatever its size', async () => {
  for (const size of [1, 16, 17, 5000]) {
    for (const asyncMode of [false, true]) {
      const kernel = makeKernel(n => n, [size], { asyncMode });
      const results = await Promise.all([kernel(1), kernel(2), kernel(3)]);
      const whole = results.map(result => new Float32Array(result.buffer));
      assert.deepEqual(whole, [1, 2, 3].map(n => new Float32Array(size).fill(n)));
    }
  }
});
