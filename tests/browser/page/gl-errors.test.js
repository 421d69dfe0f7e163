// Tests that WebGL errors which no kernel caused do not affect its results.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');

const { GPU } = require('weft-gpu');
const { COPIES, makeKernel, plain } = require('../../api-js/support');
const { newCanvas } = require('./support');

test('one that the program leaves in its canvas\'s context is not taken for ours', () => {
  const gl = newCanvas().getContext('webgl2');
  const copy = new GPU({ canvas: gl.canvas }).createKernel(COPIES[1], { output: [3] });
  copy([1]);
  gl.enable(1234);
  assert.deepEqual(plain(copy([1, 2, 3])), [1, 2, 3]);
});

test('an SVG image that WebGL refuses is read, and not the picture before it', async () => {
  const text = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 4"><path d="M0 0h4v4h-4z" fill="red"/></svg>';
  const drawing = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(text)}` });
  await drawing.decode();
  const [read, blank] = [makeKernel(image => image[0][0], [1]), newCanvas(drawing.width, drawing.height)];
  blank.getContext('2d');
  const pixels = [blank, blank, drawing].map(image => plain(read(image)[0]));
  assert.deepEqual(pixels, [[0, 0, 0, 0], [0, 0, 0, 0], [1, 0, 0, 1]]);
  assert.deepEqual(plain(makeKernel(COPIES[1], [3])([1, 2, 3])), [1, 2, 3]);
});
