// Tests graphical kernels, and images as arguments.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');

const { GPU } = require('weft-gpu');
const { NOT_IN_CPU_MODE, isInBrowser, makeKernel, plain } = require('./support');

const draw = (source, output, settings) => makeKernel(source, output, { graphical: true, ...settings });
const CORNERS = function () { this.color(this.thread.x, this.thread.y, 0); };
const CORNER_PIXELS = [0, 255, 0, 255, 255, 255, 0, 255, 0, 0, 0, 255, 255, 0, 0, 255];
const COPY_PIXEL = function (image) {
  const pixel = image[this.thread.y][this.thread.x];
  this.color(pixel.r, pixel[1], pixel.b, pixel.a);
};

function makeImage(width, height) {
  return { width, height, data: Uint8ClampedArray.from({ length: 4 * width * height }, (_, index) => index * 7 % 256) };
}

/** Makes a stand-in for a canvas, with only what is needed to hold pixels. */
function makeCanvas(shown = null) {
  const context = {
    createImageData: (width, height) => ({ width, height, data: new Uint8ClampedArray(4 * width * height) }),
    putImageData: image => shown = structuredClone(image),
    getImageData: () => shown,
  };
  return { width: shown?.width, height: shown?.height, getContext: kind => (kind === '2d' ? context : null) };
}

function pixelsOf(kernel, ...values) {
  assert.equal(kernel(...values), undefined);
  return [...kernel.getPixels()];
}

test('pixels come top row first, or bottom row first if flipped, and are fresh', () => {
  const kernel = draw(CORNERS, [2, 2]);
  assert.throws(() => kernel.getPixels(), /has drawn nothing yet/);
  assert.deepEqual(pixelsOf(kernel), CORNER_PIXELS);
  kernel.getPixels().fill(9);
  const flipped = Uint8ClampedArray.of(...CORNER_PIXELS.slice(8), ...CORNER_PIXELS.slice(0, 8));
  assert.deepEqual(kernel.getPixels(true), flipped);
  assert.deepEqual([kernel.canvas.width, kernel.canvas.height], [2, 2]);
});

test('a channel is clamped and rounded, down in cpu mode, and the last colour wins', NOT_IN_CPU_MODE, () => {
  const source = function (n) {
    if (this.thread.x === 1) return;
    this.color(1, 1, 1, 1);
    this.color(n, -3, n / 0 - n / 0, 7);
  };
  assert.deepEqual(pixelsOf(draw(source, [2, 1]), 0.5), [128, 0, 0, 255, 0, 0, 0, 0]);
  const inCpuMode = draw(source, [2, 1], { mode: 'cpu', canvas: makeCanvas() });
  assert.deepEqual(pixelsOf(inCpuMode, 0.5), [127, 0, 0, 255, 0, 0, 0, 0]);
});

test('every byte of an image survives a copy, at sizes around the width of a vector', () => {
  for (const [width, height] of [[1, 1], [1, 5], [15, 2], [33, 3], [130, 70]]) {
    const image = makeImage(width, height);
    assert.deepEqual(pixelsOf(draw(COPY_PIXEL, [width, height]), image), [...image.data]);
    const canvas = makeCanvas();
    draw(COPY_PIXEL, [width, height], { mode: 'cpu', canvas })(makeCanvas(image));
    assert.deepEqual(canvas.getContext('2d').getImageData(), image);
  }
});

test('row 0 of an image is its bottom, and outside it is 0', () => {
  const image = { width: 1, height: 2, data: Buffer.from([255, 0, 0, 255, 0, 255, 0, 255]) };
  const rows = makeKernel(function (a) { return a[this.thread.x - 1][0]; }, [4])(image);
  assert.deepEqual(plain(rows), [[0, 0, 0, 0], [0, 1, 0, 1], [1, 0, 0, 1], [0, 0, 0, 0]]);
});

test('an array of images is indexed by z', () => {
  const images = [0, 255].map(red => ({ width: 1, height: 1, data: Uint8Array.of(red, 0, 0, 0) }));
  const kernel = makeKernel(function (a) { return a[this.thread.x][0][0].r; }, [2]);
  assert.deepEqual(plain(kernel(images)), [0, 1]);
  assert.throws(() => kernel([images[0], makeImage(2, 1)]), /'a\[1\]' is not an image of 1 by 1/);
});

test('a constant is an image if it is declared as one or has a class, and otherwise a record', () => {
  class ImageData {}
  const fields = { width: 1, height: 1, data: Uint8ClampedArray.of(0, 255, 0, 0) };
  const green = function () { return this.constants.image[0][0].g; };
  const run = (source, settings) => plain(makeKernel(source, [1], settings)());
  assert.deepEqual(run(green, { constants: { image: Object.assign(new ImageData(), fields) } }), [1]);
  assert.deepEqual(run(green, { constants: { image: fields }, constantTypes: { image: 'ImageData' } }), [1]);
  assert.deepEqual(run(function () { return this.constants.image.data[1]; }, { constants: { image: fields } }), [255]);
});

test('a graphical texture, and the canvas of a kernel, feed another kernel with no flip', NOT_IN_CPU_MODE, () => {
  const texture = draw(CORNERS, [2, 2], { pipeline: true })();
  assert.deepEqual([texture.type, texture.constructor.name], ['ArrayTexture(4)', 'GLTextureGraphical']);
  assert.deepEqual(plain(texture.toArray()), [[[0, 0, 0, 1], [1, 0, 0, 1]], [[0, 1, 0, 1], [1, 1, 0, 1]]]);
  const first = draw(CORNERS, [2, 2]);
  first();
  const second = draw(COPY_PIXEL, [2, 2]);
  for (const image of [texture, first.canvas]) assert.deepEqual(pixelsOf(second, image), CORNER_PIXELS);
});

test('resizing resizes the picture and the canvas', () => {
  for (const settings of [{}, { mode: 'cpu', canvas: makeCanvas() }]) {
    const kernel = draw(CORNERS, [1, 1], { dynamicOutput: true, ...settings });
    kernel();
    assert.deepEqual(pixelsOf(kernel.setOutput([2, 2])), CORNER_PIXELS);
    assert.equal(kernel.canvas.width, 2);
  }
});

test('two kernels of one GPU keep their own pictures', () => {
  const gpu = new GPU();
  const kernels = [0, 1].map(red => gpu.createKernel(`function () { this.color(${red}, 0, 0); }`).setOutput([1, 1]));
  for (const kernel of kernels) kernel.setGraphical(true)();
  assert.deepEqual(kernels.map(kernel => kernel.getPixels()[0]), [0, 255]);
});

test('mistakes are named', () => {
  assert.throws(() => draw(CORNERS, [2])(), { message: 'Output must have 2 dimensions on graphical mode' });
  const inCpuMode = draw(CORNERS, [2, 2], { mode: 'cpu' });
  if (!isInBrowser) assert.throws(inCpuMode, { message: 'no canvas available for using graphical output' });
  assert.throws(() => makeKernel(CORNERS, [2, 2])(), /make it graphical/);
  assert.throws(() => makeKernel(() => 1, [2, 2]).getPixels(), /needs a graphical kernel/);
  assert.throws(() => draw(function () { this.color(1, 1); }, [1, 1])(), /is given 2 numbers/);
  assert.throws(() => draw(COPY_PIXEL, [1, 1])({ ...makeImage(2, 2), width: 3 }), /3 by 2 RGBA pixels, but .* 16/);
});
