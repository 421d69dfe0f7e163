// Tests the textures of pipeline kernels: when they are overwritten, shared and freed.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');

const { GPU, Texture } = require('weft-gpu');
const { COPIES, copy, makeKernel, plain } = require('./support');

const SAME_TEXTURES = 'Source and destination textures are the same.  Use immutable = true and manually cleanup ' +
  'kernel output texture memory with texture.delete()';

const ramp = settings => makeKernel(function (n) { return n + this.thread.x; }, [3], { pipeline: true, ...settings });
const increment = settings =>
  makeKernel(function (a) { return a[this.thread.x] + 1; }, [3], { pipeline: true, ...settings });
const read = texture => plain(texture.toArray());

test('a texture reads as the plain result does, at every rank and width of cell', () => {
  for (const output of [[33], [5, 3], [2, 3, 4]]) {
    for (const cell of ['x + y * 10 + z', '[x, y]', '[x, y, z]', '[x, y, z, 7]']) {
      const source = `function () { const { x, y, z } = this.thread; return ${cell}; }`;
      const texture = makeKernel(source, output, { pipeline: true })();
      const expected = makeKernel(source, output)();
      assert.deepEqual(texture.toArray(), expected);
      assert.deepEqual(copy(texture, output), plain(expected));
      if (process.env.TEST_DEVICE === 'webgpu') continue; // A synchronous call cannot read from there.
      assert.deepEqual(copy(texture, output, { mode: 'cpu' }), plain(expected));
    }
  }
});

test('textures have the types, class names and fields of gpu.js', () => {
  const kinds = [
    ['1', {}, 'ArrayTexture(1)', 'GLTextureFloat'],
    ['[1, 2, 3]', {}, 'ArrayTexture(3)', 'GLTextureArray3Float'],
    ['1', { precision: 'unsigned' }, 'NumberTexture', 'GLTextureUnsigned'],
    ['1', { optimizeFloatMemory: true }, 'MemoryOptimizedNumberTexture', 'GLTextureMemoryOptimized'],
  ];
  for (const [cell, settings, type, name] of kinds) {
    for (const [output, suffix] of [[[2], ''], [[2, 2], '2D'], [[2, 2, 2], '3D']]) {
      const texture = makeKernel(`() => ${cell}`, output, { pipeline: true, ...settings })();
      assert.deepEqual([texture.type, texture.constructor.name], [type, name + suffix]);
      assert.equal(texture.clone().constructor, texture.constructor);
    }
  }
  const kernel = makeKernel(() => 1, [3, 2], { pipeline: true });
  const texture = kernel();
  assert.ok(texture instanceof Texture && Object.hasOwn(texture, 'texture') && !('length' in texture));
  assert.deepEqual([texture.output, texture.dimensions, texture.size], [[3, 2], [3, 2, 1], Int32Array.of(3, 2)]);
  assert.ok(texture.kernel === kernel.kernel && texture.context === kernel.context && kernel.texture === texture);
});

test('a mutable kernel overwrites its texture, and an immutable one makes another', () => {
  const mutable = ramp();
  const first = mutable(0);
  assert.equal(mutable(10), first);
  assert.deepEqual(read(first), [10, 11, 12]);
  const immutable = ramp({ immutable: true });
  assert.deepEqual([immutable(0), immutable(10)].map(read), [[0, 1, 2], [10, 11, 12]]);
});

test('a texture that was immutable stays so when its kernel changes', () => {
  const kernel = ramp({ immutable: true });
  const kept = kernel(0);
  kernel.setImmutable(false)(10);
  assert.deepEqual(read(kept), [0, 1, 2]);
});

test('a mutable kernel refuses its own result, and an immutable one takes it', () => {
  const mutable = increment();
  const own = mutable([0, 0, 0]);
  for (const value of [own, own.clone()]) assert.throws(() => mutable(value), { message: SAME_TEXTURES });
  assert.deepEqual(read(own), [1, 1, 1]);

  const immutable = increment({ immutable: true });
  let texture = immutable([0, 1, 2]);
  for (let step = 0; step < 999; step++) {
    const next = immutable(texture);
    texture.delete();
    texture = next;
  }
  assert.deepEqual(read(texture), [1000, 1001, 1002]);
});

test('a clone is a snapshot', () => {
  const kernel = ramp();
  const texture = kernel(0);
  const clones = [texture.clone(), texture.clone(), texture.clone()];
  assert.equal(clones[0].texture, texture.texture);
  kernel(10);
  clones[1].clear();
  clones[2].delete();
  assert.deepEqual([texture, clones[0], clones[1]].map(read), [[10, 11, 12], [0, 1, 2], [0, 0, 0]]);
});

test('a mutable kernel goes on after its result is cleared or deleted', () => {
  const kernel = ramp();
  const texture = kernel(1);
  texture.clear();
  assert.deepEqual(read(texture), [0, 0, 0]);
  assert.equal(kernel(5), texture);
  assert.deepEqual(read(texture), [5, 6, 7]);
  texture.delete();
  assert.deepEqual(read(kernel(8)), [8, 9, 10]);
});

test('a deleted texture gives its values or an error, never those of another', () => {
  const kernel = ramp({ immutable: true });
  const texture = kernel(1);
  assert.deepEqual([texture.delete(), texture.delete()], [undefined, undefined]);
  for (const method of ['toArray', 'clone', 'clear']) assert.throws(() => texture[method](), TypeError);
  assert.deepEqual(copy(texture, [3]), [1, 2, 3]);
  kernel(50).delete();
  kernel(60);
  assert.throws(() => copy(texture, [3]), /argument 'grid' is a texture that has been deleted/);
});

test('a call that fails leaves the last result as it was', () => {
  const kernel = increment();
  const texture = kernel([1, 2, 3]);
  const holder = makeKernel(function () { return this.constants.t[0]; }, [1], { constants: { t: texture } });
  holder();
  assert.throws(() => kernel(5), /An array is needed here/);
  assert.deepEqual(read(texture), [2, 3, 4]);
});

test('a texture that is a constant follows its kernel, and outlasts its deletion', () => {
  const source = ramp();
  const constants = { t: source(0) };
  const reader = makeKernel(function () { return this.constants.t[this.thread.x]; }, [3], { constants });
  assert.deepEqual(plain(reader()), [0, 1, 2]);
  source(10);
  assert.deepEqual(plain(reader()), [10, 11, 12]);
  constants.t.delete();
  source(20);
  assert.deepEqual(plain(reader()), [10, 11, 12]);
  assert.deepEqual(plain(reader.setConstants({ t: ramp()(7) })()), [7, 8, 9]);
  reader.constants.t = ramp()(4);
  assert.deepEqual(plain(reader()), [4, 5, 6]);
});

test('resizing gives a new texture, and the same size keeps the old', () => {
  const kernel = ramp({ dynamicOutput: true });
  const small = kernel(0);
  assert.equal(kernel.setOutput([3])(1), small);
  assert.deepEqual([small, kernel.setOutput([2, 2])(5)].map(read), [[1, 2, 3], [[5, 6], [5, 6]]]);
  assert.throws(() => {
    const fixed = ramp();
    fixed(0);
    fixed.setOutput([4]);
  }, { message: 'Resizing a kernel with dynamicOutput: false is not possible' });
});

test('the width of a cell follows the arguments', () => {
  const kernel = makeKernel(COPIES[1], [1], { pipeline: true });
  const vectors = makeKernel(() => [1, 2], [1], { pipeline: true })();
  assert.deepEqual([[5], vectors, [6]].map(value => read(kernel(value))), [[5], [[1, 2]], [6]]);
});

test('a texture outlives its kernel and its GPU', async () => {
  const gpu = new GPU();
  const texture = gpu.createKernel(() => 4, { output: [2], pipeline: true })();
  await gpu.destroy();
  assert.deepEqual(read(texture), [4, 4]);
});

test('in cpu mode a mutable pipeline overwrites plain arrays, and in webasm mode they are fresh', () => {
  const kernel = increment({ mode: 'cpu' });
  const first = kernel([0, 0, 0]);
  assert.equal(kernel([1, 2, 3]), first);
  assert.deepEqual(first, Float32Array.of(2, 3, 4));
  assert.throws(() => kernel(first), { message: 'Source and destination arrays are the same.  Use immutable = true' });
  for (const settings of [{ mode: 'cpu', immutable: true }, { mode: 'webasm' }]) {
    const fresh = increment(settings);
    assert.deepEqual(fresh(fresh([0, 0, 0])), Float32Array.of(2, 2, 2));
  }
});

test('a kernel has a texture once it is built, with or without pipeline', () => {
  for (const pipeline of [true, false]) {
    const kernel = ramp({ pipeline });
    assert.equal(kernel.texture, null);
    kernel.build(1);
    assert.deepEqual(read(kernel.texture), [0, 0, 0]);
    kernel(1);
    assert.deepEqual(read(kernel.texture), [1, 2, 3]);
  }
});

test('run keeps its result for renderOutput and renderRawOutput', () => {
  const kernel = ramp({ pipeline: false });
  assert.throws(() => kernel.renderOutput(), /no result to read/);
  assert.equal(kernel.run(1), undefined);
  assert.deepEqual(kernel.renderOutput(), Float32Array.of(1, 2, 3));
  assert.deepEqual(kernel.renderRawOutput(), Float32Array.of(1, 0, 0, 0, 2, 0, 0, 0, 3, 0, 0, 0));
  const unsigned = ramp({ precision: 'unsigned' });
  unsigned.run(1);
  assert.deepEqual(unsigned.renderRawOutput(), new Uint8Array(Float32Array.of(1, 2, 3).buffer));
});
