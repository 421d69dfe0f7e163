// Creates textures, with the class names, types and sizes that gpu.js would give them.
'use strict';

const { threeSizes } = require('../base/sizes');
const { packingOf, texelSizes } = require('../compat/texels');
const { IMAGE } = require('../engine/codes');
const { Storage } = require('./storage');
const { Texture } = require('./texture');
const { WebGPUBufferResult } = require('./webgpu-result');

/** @import { DeviceHandle, ResultGrid } from '../engine/types' */
/** @import { Owner } from '../settings/types' */
/** @import { TextureTemplate } from './texture' */

/** @type {Map<string, typeof Texture>} */
const classes = new Map();

/** @param {string} name */
function classNamed(name) {
  const Class = classes.get(name) ?? { [name]: class extends Texture {} }[name];
  classes.set(name, Class);
  return Class;
}

/**
 * Returns the template of a texture that belongs to no kernel.
 * @param {DeviceHandle} device
 * @param {ResultGrid} grid
 * @returns {TextureTemplate}
 */
function textureTemplate(device, grid) {
  const { sizes, flags } = grid;
  const { type, name } = packingOf(grid);
  const suffix = sizes.length === 1 || flags & IMAGE ? '' : `${sizes.length}D`;
  return {
    Class: device.link ? WebGPUBufferResult : classNamed(`GLTexture${name}${suffix}`),
    device,
    grid,
    type,
    output: [...sizes],
    dimensions: threeSizes(sizes),
    size: texelSizes(sizes, name === 'MemoryOptimized'),
    kernel: null,
    shelf: null,
  };
}

/**
 * Returns a texture that has no contents until a kernel has written it.
 * @param {DeviceHandle} device
 * @param {ResultGrid} grid
 */
function blankTexture(device, grid) {
  const template = textureTemplate(device, grid);
  return new template.Class(template, new Storage(grid));
}

/**
 * @param {Owner} owner
 * @param {ResultGrid} grid
 * @returns {TextureTemplate}
 */
function kernelTextureTemplate({ kernel, device, settings: { output, reduce, scatter } }, grid) {
  const template = textureTemplate(/** @type {DeviceHandle} */ (device), grid);
  // A copy would have a hidden class of its own in V8, which slows down the making of every texture.
  if (Array.isArray(output) && !reduce && !scatter) template.output = output;
  template.kernel = kernel;
  return template;
}

module.exports = { blankTexture, textureTemplate, kernelTextureTemplate };
