// Tests the browser's pictures as arguments and constants.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');

const { GPU } = require('weft-gpu');
const { makeKernel, plain } = require('../../api-js/support');
const { BLUE, FLAG, GREEN, RED, WHITE, newCanvas, nextEvent, shown } = require('./support');

function painted(bytes, canvas = newCanvas()) {
  canvas.getContext('2d').putImageData(new ImageData(Uint8ClampedArray.from(bytes), canvas.width), 0, 0);
  return canvas;
}

function enlarged(canvas) {
  const pen = Object.assign(newCanvas(40, 30).getContext('2d'), { imageSmoothingEnabled: false });
  pen.drawImage(canvas, 0, 0, 40, 30);
  return pen.canvas;
}

async function imageOf(canvas, properties) {
  const image = Object.assign(new Image(), { src: canvas.toDataURL() }, properties);
  await image.decode();
  return image;
}

async function videoOf(canvas) {
  const video = Object.assign(document.createElement('video'), { muted: true, srcObject: canvas.captureStream() });
  await video.play();
  return video;
}

const SOURCES = {
  ImageData: () => new ImageData(Uint8ClampedArray.from(FLAG), 2),
  'a canvas': () => painted(FLAG),
  'an OffscreenCanvas': () => painted(FLAG, new OffscreenCanvas(2, 2)),
  'an image': () => imageOf(painted(FLAG)),
  'an image that is shown smaller': () => imageOf(enlarged(painted(FLAG)), { width: 2, height: 2 }),
  'a video that is shown smaller': async () =>
    Object.assign(await videoOf(enlarged(painted(FLAG))), { width: 2, height: 2 }),
  'an ImageBitmap': () => createImageBitmap(painted(FLAG)),
  'a video': () => videoOf(painted(FLAG)),
  'a VideoFrame': () => new VideoFrame(painted(FLAG), { timestamp: 0 }),
};

const bytesOf = result => plain(result).flat(3).map(value => Math.round(value * 255));
const BOTTOM_FIRST = [BLUE, WHITE, RED, GREEN].flat();

function readPixel(image) {
  return image[this.thread.y][this.thread.x];
}

for (const [name, make] of Object.entries(SOURCES)) {
  test(`${name} has its bottom row at y = 0, as an argument and as a constant`, async () => {
    const image = await make();
    assert.deepEqual(bytesOf(makeKernel(readPixel, [2, 2])(image)), BOTTOM_FIRST);
    const fromConstant = function () { return this.constants.image[this.thread.y][this.thread.x]; };
    assert.deepEqual(bytesOf(makeKernel(fromConstant, [2, 2], { constants: { image } })()), BOTTOM_FIRST);
    image.close?.();
  });
}

test('a picture that is copied to the canvas looks the same', async () => {
  const copy = makeKernel(function (image) {
    const { r, g, b, a } = image[this.thread.y][this.thread.x];
    this.color(r, g, b, a);
  }, [2, 2], { graphical: true });
  copy(await SOURCES['an image']());
  assert.deepEqual([shown(copy.canvas), [...copy.getPixels()]], [FLAG, FLAG]);
});

test('an array of images has one for each z', async () => {
  const images = [await SOURCES['an image'](), await imageOf(painted([WHITE, WHITE, RED, BLUE].flat()))];
  const read = makeKernel(function (all) { return all[this.thread.z][this.thread.y][this.thread.x]; }, [2, 2, 2]);
  assert.deepEqual(bytesOf(read(images)), [BOTTOM_FIRST, RED, BLUE, WHITE, WHITE].flat());
});

test('a canvas and a video are read as they are at each call', async () => {
  const canvas = painted(FLAG);
  const video = await videoOf(canvas);
  const read = makeKernel(readPixel, [1, 1]);
  assert.deepEqual([canvas, video].map(each => bytesOf(read(each))), [BLUE, BLUE]);
  painted([RED, RED, GREEN, RED].flat(), canvas);
  assert.deepEqual(bytesOf(read(canvas)), GREEN);
  while (shown(Object.assign(video, { width: 2, height: 2 }))[9] === 0) await new Promise(requestAnimationFrame);
  assert.deepEqual(bytesOf(read(video)), GREEN);
});

test('colours are not multiplied by their alpha', async () => {
  const canvas = painted([[255, 0, 255, 51], RED, RED, RED].flat());
  for (const picture of [canvas, await imageOf(canvas), await createImageBitmap(canvas)]) {
    assert.deepEqual(bytesOf(makeKernel(readPixel, [1, 2])(picture)).slice(4), [255, 0, 255, 51]);
  }
});

test('an async call reads a picture when it is made', async () => {
  const canvas = painted(FLAG);
  const promised = new GPU().createKernel(readPixel, { output: [2, 2], asyncMode: true })(canvas);
  painted(Array(16).fill(0), canvas);
  assert.deepEqual(bytesOf(await promised), BOTTOM_FIRST);
});

test('an image with no picture is named, and the kernel goes on', async () => {
  const read = makeKernel(readPixel, [2, 2]);
  const image = Object.assign(new Image(), { src: '/no-such-picture.png' });
  assert.throws(() => read(image), /argument 'image' is an image that has not loaded yet/);
  await nextEvent(image, 'error');
  assert.throws(() => read(image), /did it fail to load/);
  assert.deepEqual(bytesOf(read(painted(FLAG))), BOTTOM_FIRST);
});

test('a picture from another origin is refused, and the kernel goes on', async () => {
  const image = Object.assign(new Image(), { src: `http://localhost:${location.port}/docs/playground.png` });
  await image.decode();
  const read = makeKernel(readPixel, [2, 2]);
  assert.throws(() => read(image), /another origin.*CORS/);
  assert.deepEqual(bytesOf(read(await createImageBitmap(painted(FLAG)))), BOTTOM_FIRST);
});
