// Writes one of the program's GPUBuffers to a frame, as an array of float32s that a kernel on WebGPU reads in place.
'use strict';

const { ELEMENT_TYPES } = require('../base/element-types');
const { ValueError } = require('../base/value-error');
const { STORAGE } = require('../engine/webgpu/objects');
const { gridOf } = require('./results');
const { Storage } = require('./storage');

/** @import { Frame } from '../engine/frame' */
/** @import { DeclaredType } from '../settings/declared-types' */

/**
 * @param {Frame} frame
 * @param {{ size: number, usage: number }} gpuBuffer
 * @param {ArrayLike<number> | null} shape The sizes that an Input gives it.
 * @param {DeclaredType['vector']} vector
 */
function writeGpuBuffer(frame, gpuBuffer, shape, vector) {
  const { link } = frame.target;
  if (!link) throw new ValueError(`is a GPUBuffer, which only a kernel in 'webgpu' mode can read`);
  if (!(gpuBuffer.usage & STORAGE)) throw new ValueError('is a GPUBuffer whose usage lacks STORAGE');
  const components = vector?.components ?? 1;
  const sizes = Array.from(shape ?? [Math.floor(gpuBuffer.size / 4 / components)]);
  const grid = gridOf(sizes, ELEMENT_TYPES.float32, { components });
  if (4 * grid.elements > gpuBuffer.size || grid.elements === 0) {
    throw new ValueError(`is a GPUBuffer of ${gpuBuffer.size} bytes, but needs ${4 * Math.max(grid.elements, 1)}`);
  }
  const storage = Storage.filled(link.device, grid);
  storage.onFree = () => {};
  frame.temporaries.push(storage);
  link.import(storage.handle, gpuBuffer);
  storage.addAsInput(frame);
}

module.exports = { writeGpuBuffer };
