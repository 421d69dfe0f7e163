// Tests WebGPU's canvases and pictures.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');

const { GPU } = require('weft-gpu');

const CORNERS = [0, 255, 0, 255, 255, 255, 0, 255, 0, 0, 0, 255, 255, 0, 0, 255];

function corners() {
  this.color(this.thread.x, this.thread.y, 0, 1);
}

function pixelsOf(canvas) {
  const context = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d');
  context.drawImage(canvas, 0, 0);
  return Array.from(context.getImageData(0, 0, canvas.width, canvas.height).data);
}

test('a graphical kernel draws on its canvas with no await, and sizes it', async () => {
  await GPU.isWebGPUAvailable();
  for (const canvas of [undefined, document.createElement('canvas'), new OffscreenCanvas(9, 9)]) {
    const draw = new GPU({ mode: 'webgpu', canvas }).createKernel(corners, { output: [2, 2], graphical: true });
    const drawn = draw();
    assert.deepEqual(pixelsOf(draw.canvas), CORNERS);
    assert.equal(draw.canvas.getContext('webgpu').getConfiguration().alphaMode, 'premultiplied');
    await drawn;
  }
});

test('a canvas that has a 2D context is painted by the time that the call has settled', async () => {
  const { canvas } = new OffscreenCanvas(1, 1).getContext('2d');
  await new GPU({ mode: 'webgpu', canvas }).createKernel(corners, { output: [2, 2], graphical: true })();
  assert.deepEqual(pixelsOf(canvas), CORNERS);
});

test('a picture can be an argument', async () => {
  const picture = await createImageBitmap(new ImageData(Uint8ClampedArray.from(CORNERS), 2));
  const red = new GPU({ mode: 'webgpu' }).createKernel(function (image) {
    return image[this.thread.y][this.thread.x][0] + 2 * image[this.thread.y][this.thread.x][1];
  }, { output: [2, 2] });
  assert.deepEqual(await red(picture), [Float32Array.of(0, 1), Float32Array.of(2, 3)]);
});
