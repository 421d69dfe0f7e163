// Tests calls that follow a run of like calls, which take a fast path that must notice whatever has changed.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');

const { GPU } = require('weft-gpu');
const { detach, makeKernel, plain } = require('./support');

/** Makes a call so often that the next one takes the fast path, and returns the last result. */
function warm(call) {
  for (let count = 1; count < 64; count++) call();
  return call();
}

const scale = function (factor, a) { return factor * a[this.thread.x]; };
const ramp = (length, Type = Float32Array) => Type.from({ length }, (_, at) => at);

test('each result is an array with a buffer of its own, and arguments are read afresh', () => {
  for (const length of [1, 16, 17, 256, 257, 5000]) {
    const kernel = makeKernel(scale, [length]), a = ramp(length);
    const results = Array.from({ length: 6 }, (_, call) => kernel(call, a.fill(call + 1)));
    results.forEach((result, call) => {
      assert.deepEqual(result, new Float32Array(length).fill(call * (call + 1)));
      assert.deepEqual([result.byteOffset, result.buffer.byteLength], [0, 4 * length]);
    });
    assert.equal(kernel.renderOutput(), results.at(-1));
  }
});

test('many short arguments and results fit', () => {
  const kernel = makeKernel(function (a, b, c) {
    const { x } = this.thread;
    return { sum: a[x] + b[x] + c[x], inner: { first: a[x] } };
  }, [200]);
  const { sum, inner } = warm(() => kernel(ramp(200), ramp(200, Uint8Array), ramp(201, Int16Array)));
  assert.deepEqual([sum, inner.first], [ramp(200).map(x => 3 * x), ramp(200)]);
});

test('arguments of another kind give what they give to a new kernel', () => {
  const gpu = new GPU();
  const source = function (n, a) { return n + a[this.thread.x] / 3 + a.length - 16777216; };
  const make = () => gpu.createKernel(source, { output: [2], constants: { list: [0.1] } });
  const firsts = [ramp(4), ramp(400), gpu.upload(ramp(4))].map(a => [1, a]);
  const others = [
    ...firsts, [2 ** 24 + 1, ramp(4)], [true, ramp(4)], [1, ramp(5)], [1, ramp(500)], [1, ramp(4, Float64Array)],
    [1, ramp(400, Int8Array)], [1, [0.1, 0.2]], [1, gpu.upload(ramp(7))], [1, gpu.upload(ramp(4, Float64Array))],
    [2 ** 24 + 1, gpu.upload([0.1, 0.2])],
  ];
  for (const first of firsts) {
    for (const other of others) {
      const [kernel, fresh] = [make(), make()];
      warm(() => kernel(...first));
      assert.deepEqual([kernel(...other), kernel.argumentTypes], [fresh(...other), fresh.argumentTypes]);
    }
  }
});

test('a result follows its argument when that has other cells', () => {
  const gpu = new GPU();
  const cellsOf = body => gpu.createKernel(`function () { return ${body}; }`, { output: [2], pipeline: true })();
  const kernel = gpu.createKernel(function (a) { return a[this.thread.x]; }, { output: [2] });
  const [numbers, rows] = [cellsOf('1'), gpu.upload([ramp(2), ramp(2)])];
  warm(() => kernel(numbers));
  assert.deepEqual(plain(kernel(rows)), plain(makeKernel(kernel.source, [2])(rows)));
  assert.deepEqual(plain(kernel(cellsOf('[1, 2]'))), [[1, 2], [1, 2]]);
});

test('a change of settings takes effect', () => {
  const source = function (a) { return a[this.thread.x] + this.constants.step; };
  const kernel = makeKernel(source, [2], { constants: { step: 1 }, dynamicOutput: true }), a = ramp(3);
  for (const [change, expected] of [
    [() => kernel.setConstants({ step: 2 }), [2, 3]],
    [() => kernel.setOutput([3]), [2, 3, 4]],
    [() => kernel.into(new Float32Array(3), a), [2, 3, 4]],
  ]) {
    warm(() => kernel(a));
    change();
    assert.deepEqual(kernel(a), Float32Array.from(expected));
  }
  warm(() => kernel(a));
  assert.deepEqual(kernel.setPipeline(true)(a).toArray(), Float32Array.of(2, 3, 4));
});

test('constants and scopes that may change are still read', () => {
  const list = [1], scope = { step: 1 };
  const first = function () { return this.constants.list[0]; };
  const inCpuMode = makeKernel(first, [1], { mode: 'cpu', constants: { list } });
  const scoped = makeKernel('function () { return step; }', [1], { scope });
  const fill = makeKernel(function (n) { return n; }, [1], { pipeline: true });
  const ofTexture = makeKernel(function () { return this.constants.t[0]; }, [1], { constants: { t: fill(1) } });
  const kernels = [inCpuMode, scoped, ofTexture];
  kernels.forEach(warm);
  fill(list[0] = scope.step = 2);
  assert.deepEqual(kernels.map(kernel => kernel()[0]), [2, 2, 2]);
});

test('faults are reported as in any call, and the kernel goes on', () => {
  const kernel = makeKernel(scale, [2]), gpu = new GPU();
  for (const length of [2, 2000]) {
    warm(() => kernel(1, ramp(length)));
    assert.throws(() => kernel(1, detach(ramp(length))), /detached/);
  }
  const texture = gpu.upload(ramp(2));
  warm(() => kernel(1, texture));
  texture.delete();
  assert.throws(() => kernel(1, texture), /has been deleted/);

  const looping = makeKernel(function (n) {
    let value = 1;
    while (value !== n) value = value % 5 + 1;
    return value;
  }, [1]);
  warm(() => looping(3));
  assert.throws(() => looping(9), { code: 'WEFT_ERROR_LIMIT' });
  assert.deepEqual(looping(4), Float32Array.of(4));
});

test('a mutable kernel overwrites its result, but not a clone or a result that is in use', () => {
  const gpu = new GPU();
  const kernel = gpu.createKernel(scale, { output: [2], pipeline: true }), a = ramp(2);
  const texture = warm(() => kernel(2, a)), clone = texture.clone();
  assert.equal(kernel(3, a), texture);
  assert.deepEqual([plain(clone.toArray()), plain(texture.toArray())], [[0, 2], [0, 3]]);
  warm(() => kernel(2, clone));
  assert.throws(() => kernel(2, texture), /Source and destination textures are the same/);

  const add = gpu.createKernel(function (p, q) { return p[this.thread.x] + q[this.thread.x]; }, { output: [2] });
  const combined = gpu.combineKernels(kernel, add, () => add(kernel(2, a), kernel(3, a)));
  assert.deepEqual(plain(warm(combined)), [0, 5]);
});

test('a pipeline records the call', async () => {
  const gpu = new GPU();
  const kernel = gpu.createKernel(scale, { output: [2] }), a = ramp(2);
  const pipeline = gpu.createPipeline(factor => kernel(2, kernel(factor, a)));
  warm(() => kernel(1, a));
  assert.deepEqual(plain(await pipeline(3)), [0, 6]);
});

test('cleared textures stay apart from each other', () => {
  const gpu = new GPU({ device: 'cpu' });
  const source = function (a) { return a[this.thread.x] + 1; };
  const make = gpu.createKernel(source, { output: [2], pipeline: true, immutable: true });
  const textures = Array.from({ length: 4 }, () => make(ramp(2)));
  textures.forEach(texture => texture.clear());
  make.into(textures[0], textures[1]);
  gpu.createKernel(function (a, b) { a[this.thread.x] = b[0] + 7; }, { output: [2] })(textures[1], textures[2]);
  textures[2].delete();
  warm(() => make(ramp(2)).delete());
  make.destroy();
  assert.deepEqual([0, 1, 3].map(at => plain(textures[at].toArray())), [[1, 1], [7, 7], [0, 0]]);

  const mutable = gpu.createKernel(source, { output: [2], pipeline: true });
  const result = mutable(ramp(2)), other = result.clone();
  [result, other].forEach(texture => texture.clear());
  assert.throws(() => mutable(result), /Source and destination textures are the same/);
  assert.deepEqual([plain(mutable(other).toArray()), plain(other.toArray())], [[1, 1], [0, 0]]);
});
