// gpu.js's types and class names for textures. They tell how a GL device packs the values.
'use strict';

const { IMAGE } = require('./frame');
const { texelSizes, threeSizes } = require('./sizes');
const { Texture } = require('./texture');

/** @import { DeviceHandle } from './engine' */
/** @import { Owner } from './kernel' */
/** @import { Settings } from './settings' */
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

/**
 * @param {Settings} settings
 * @param {CountedGrid} grid
 */
function packingOf({ precision, optimizeFloatMemory }, { components, flags }) {
  if (flags & IMAGE) return { type: 'ArrayTexture(4)', name: 'Graphical' };
  if (components > 1) return { type: `ArrayTexture(${components})`, name: `Array${components}Float` };
  if (precision === 'unsigned') return { type: 'NumberTexture', name: 'Unsigned' };
  if (optimizeFloatMemory) return { type: 'MemoryOptimizedNumberTexture', name: 'MemoryOptimized' };
  return { type: 'ArrayTexture(1)', name: 'Float' };
}

/**
 * @param {Owner} owner
 * @param {CountedGrid} grid
 * @returns {TextureForm}
 */
function textureForm({ kernel, device, settings }, grid) {
  const { sizes, flags } = grid;
  const { type, name } = packingOf(settings, grid);
  const suffix = sizes.length === 1 || flags & IMAGE ? '' : `${sizes.length}D`;
  return {
    Class: classNamed(`GLTexture${name}${suffix}`),
    device: /** @type {DeviceHandle} */ (device),
    grid,
    type,
    output: settings.output ?? [],
    dimensions: threeSizes(sizes),
    size: texelSizes(sizes, name === 'MemoryOptimized'),
    context: settings.context,
    kernel,
  };
}

/**
 * What reading gpu.js's texture as it is would give: four floats or four bytes for each texel.
 * @param {Settings} settings
 * @param {CountedGrid} grid
 * @param {Float32Array} data
 */
function rawTexels(settings, grid, data) {
  const { name } = packingOf(settings, grid);
  const { components } = grid;
  const [width, height] = texelSizes(grid.sizes, name === 'MemoryOptimized');
  const slots = name === 'MemoryOptimized' || name === 'Unsigned' ? 1 : 4;
  const texels = new Float32Array(width * height * (name === 'Unsigned' ? 1 : 4));
  data.forEach((value, at) => texels[Math.floor(at / components) * slots + at % components] = value);
  return name === 'Unsigned' ? new Uint8Array(texels.buffer) : texels;
}

module.exports = { rawTexels, textureForm };
