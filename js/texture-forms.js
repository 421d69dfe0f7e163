// gpu.js's types and class names for textures. They tell how a GL device packs the values.
'use strict';

const { AS_BYTES, FOUR_TO_A_TEXEL, IMAGE } = require('./frame');
const { texelSizes, threeSizes } = require('./sizes');
const { Storage } = require('./storage');
const { Texture } = require('./texture');

/** @import { DeviceHandle } from './engine' */
/** @import { Owner } from './kernel' */
/** @import { TypedArray } from './objects' */
/** @import { CountedGrid } from './storage' */
/** @import { TextureForm } from './texture' */

/** @type {Map<string, typeof Texture>} */
const classes = new Map();

/** @param {string} name */
function classNamed(name) {
  const Class = classes.get(name) ?? { [name]: class extends Texture {} }[name];
  classes.set(name, Class);
  return Class;
}

/** @param {CountedGrid} grid */
function packingOf({ components, flags }) {
  if (flags & IMAGE) return { type: 'ArrayTexture(4)', name: 'Graphical' };
  if (components > 1) return { type: `ArrayTexture(${components})`, name: `Array${components}Float` };
  if (flags & AS_BYTES) return { type: 'NumberTexture', name: 'Unsigned' };
  if (flags & FOUR_TO_A_TEXEL) return { type: 'MemoryOptimizedNumberTexture', name: 'MemoryOptimized' };
  return { type: 'ArrayTexture(1)', name: 'Float' };
}

/**
 * Of a texture that no kernel made.
 * @param {DeviceHandle} device
 * @param {CountedGrid} grid
 * @returns {TextureForm}
 */
function plainTextureForm(device, grid) {
  const { sizes, flags } = grid;
  const { type, name } = packingOf(grid);
  const suffix = sizes.length === 1 || flags & IMAGE ? '' : `${sizes.length}D`;
  return {
    Class: classNamed(`GLTexture${name}${suffix}`),
    device,
    grid,
    type,
    output: [...sizes],
    dimensions: threeSizes(sizes),
    size: texelSizes(sizes, name === 'MemoryOptimized'),
    kernel: null,
  };
}

/**
 * It has no contents until it has been a result.
 * @param {DeviceHandle} device
 * @param {CountedGrid} grid
 */
function blankTexture(device, grid) {
  const form = plainTextureForm(device, grid);
  return new form.Class(form, new Storage(grid));
}

/**
 * @param {Owner} owner
 * @param {CountedGrid} grid
 * @returns {TextureForm}
 */
function textureForm({ kernel, device, settings: { output, reduce, scatter } }, grid) {
  const form = plainTextureForm(/** @type {DeviceHandle} */ (device), grid);
  return { ...form, output: output && !reduce && !scatter ? output : form.output, kernel };
}

/**
 * What reading gpu.js's texture as it is would give: four floats or four bytes for each texel.
 * @param {CountedGrid} grid
 * @param {TypedArray} data
 */
function rawTexels(grid, data) {
  if (grid.type.Type !== Float32Array || grid.components > 4) {
    throw new Error('only a result of up to four float32s a cell has texels; use renderOutput()');
  }
  const { name } = packingOf(grid);
  const { components } = grid;
  const [width, height] = texelSizes(grid.sizes, name === 'MemoryOptimized');
  const slots = name === 'MemoryOptimized' || name === 'Unsigned' ? 1 : 4;
  const texels = new Float32Array(width * height * (name === 'Unsigned' ? 1 : 4));
  data.forEach((value, at) => texels[Math.floor(at / components) * slots + at % components] = value);
  return name === 'Unsigned' ? new Uint8Array(texels.buffer) : texels;
}

module.exports = { blankTexture, plainTextureForm, rawTexels, textureForm };
