// The addon must stay inside its arrays whatever js/ tells it, so these tests give it frames that js/ never would.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');

const engine = require('../../js/engine');
const { Frame } = require('../../js/engine/frame');
const { COPIES, detach, makeKernel } = require('./support');

const device = engine.openDevice('cpu');
const TOO_SHORT = /an array is shorter than its shape/;
const NOT_LIVE = /not a live handle of the right kind/;
const MALFORMED = /the frame is malformed/;

const PLAIN = { rowStride: 0, planeStride: 0, components: 1, flags: 0 };

// A frame does not keep its kernel from being collected.
const copy = engine.createKernel(device, String(COPIES[2]));

/** Returns a frame for copying a 2 by 2 grid, with changes to the grid's layout. */
function frameWith(changes, result = new Float32Array(4), kernel = copy) {
  const frame = new Frame();
  frame.addHandle(kernel);
  frame.beginList(1);
  frame.addArray({ ...PLAIN, data: Float32Array.of(1, 2, 3, 4), sizes: [2, 2], ...changes });
  frame.addCount(1);
  frame.addResultArray(result.buffer, { ...PLAIN, sizes: [2, 2] });
  return frame;
}

function run(frame) {
  engine.run(frame);
  return new Float32Array(frame.objects.at(-1));
}

test('a frame that fits its arrays runs', () => {
  assert.deepEqual(run(frameWith({})), Float32Array.of(1, 2, 3, 4));
});

test('sizes, strides and components are checked against the array', () => {
  const tooLarge = [
    { sizes: [5] }, { sizes: [2, 3] }, { sizes: [2, 2, 2] }, { sizes: [2 ** 31, 2 ** 31, 4] },
    { rowStride: 3 }, { sizes: [2, 1, 2], planeStride: 3 }, { components: 2 }, { data: detach(new Int8Array(99)) },
  ];
  for (const changes of tooLarge) assert.throws(() => run(frameWith(changes)), TOO_SHORT);
  for (const changes of [{ sizes: [-1] }, { sizes: [NaN] }, { rowStride: 2 ** 64 }, { components: 129 }]) {
    assert.throws(() => run(frameWith(changes)), MALFORMED);
  }
});

test('the result is checked against the grid', () => {
  assert.throws(() => run(frameWith({}, new Float32Array(3))), TOO_SHORT);
  assert.throws(() => run(frameWith({}, detach(new Float32Array(4)))), TOO_SHORT);
  assert.throws(() => run(frameWith({}, { buffer: new Float32Array(4) })), MALFORMED);
});

test('only typed arrays of numbers are read', () => {
  for (const data of [[1, 2, 3, 4], new BigInt64Array(4), new DataView(new ArrayBuffer(99))]) {
    assert.throws(() => run(frameWith({ data })), /not a typed array of numbers/);
  }
});

test('a frame that ends early, or nests without end, is refused', () => {
  const { buffer, objects } = frameWith({});
  assert.throws(() => run({ buffer: buffer.slice(0, 96), objects }), MALFORMED);
  assert.throws(() => run({ buffer: new Float64Array(buffer), objects }), MALFORMED);
  assert.throws(() => run({ buffer, objects: [] }), MALFORMED);
  const deep = new Frame();
  deep.addHandle(engine.createKernel(device, '() => 1'));
  for (let depth = 0; depth < 1e6; depth++) deep.beginList(1);
  assert.throws(() => run(deep), MALFORMED);
});

test('only a live kernel passes for a kernel', () => {
  for (const handle of [device, {}, null]) assert.throws(() => engine.setSeed(handle, 1n), NOT_LIVE);
  const emptied = engine.createKernel(device, '() => 1');
  engine.empty(emptied);
  for (const handle of [emptied, device, { number: 0 }, { number: 2 ** 31 }]) {
    assert.throws(() => run(frameWith({}, undefined, handle)), NOT_LIVE);
  }
});

test('a buffer is read only into an array that can hold it', () => {
  const texture = makeKernel(() => 1, [4], { pipeline: true })();
  assert.throws(() => engine.readBuffer(texture.texture.handle, new Float32Array(3)), /the capacity is only 12/);
  assert.throws(() => engine.readBuffer(engine.createHandle(), new Float32Array(4)), NOT_LIVE);
});

test('an argument that loses its buffer while a later one is read is refused', () => {
  const first = new Float32Array(1 << 20);
  const second = Object.defineProperty([0], 0, { get: () => (first.length > 0 ? detach(first) : first).length });
  assert.throws(() => makeKernel((a, b) => a[1000] + b[0], [1])(first, second), TOO_SHORT);
});
