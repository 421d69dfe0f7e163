// Tests the package in a browser that has WebGL turned off.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');

const { GPU } = require('weft-gpu');
const { COPIES, makeKernel, plain } = require('../../api-js/support');
const { FLAG, drawFlag, shown } = require('./support');

test('the default mode runs on the CPU, with textures', () => {
  const kernel = makeKernel(COPIES[1], [2], { pipeline: true });
  assert.deepEqual([plain(kernel([1, 2]).toArray()), kernel.device, GPU.isWebGL2Supported], [[1, 2], 'cpu', false]);
});

test('a picture is painted', () => {
  const kernel = makeKernel(drawFlag, [2, 2], { graphical: true });
  kernel();
  assert.deepEqual(shown(kernel.canvas), FLAG);
});

test('WebGL, asked for by name, is an error', () => {
  for (const mode of ['webgl', 'webgl2']) {
    assert.throws(() => new GPU({ mode }), /has no WebGL 2, or has it turned off/);
  }
});
