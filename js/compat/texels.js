// Reproduces how gpu.js packs a grid into a GL texture, which shows in a texture's type, class name and size, and in
// `renderRawOutput`.
'use strict';

const { threeSizes } = require('../base/sizes');
const { AS_BYTES, FOUR_TO_A_TEXEL, IMAGE } = require('../engine/codes');

/** @import { TypedArray } from '../base/objects' */
/** @import { ResultGrid } from '../engine/types' */

/** @param {ResultGrid} grid */
function packingOf({ components, flags }) {
  if (flags & IMAGE) return { type: 'ArrayTexture(4)', name: 'Graphical' };
  if (components > 1) return { type: `ArrayTexture(${components})`, name: `Array${components}Float` };
  if (flags & AS_BYTES) return { type: 'NumberTexture', name: 'Unsigned' };
  if (flags & FOUR_TO_A_TEXEL) return { type: 'MemoryOptimizedNumberTexture', name: 'MemoryOptimized' };
  return { type: 'ArrayTexture(1)', name: 'Float' };
}

/**
 * Returns the width and height of the GL texture in which gpu.js would keep a grid: a plane as it is, and anything else
 * nearly square.
 * @param {ArrayLike<number>} sizes
 * @param {boolean} isPacked Whether a texel holds four cells, as under `optimizeFloatMemory`.
 */
function texelSizes(sizes, isPacked) {
  const [x, y, z] = threeSizes(sizes);
  if (y > 1 && z === 1 && !isPacked) return Int32Array.of(x, y);
  const texels = Math.ceil(x * y * z / (isPacked ? 4 : 1));
  const side = Math.floor(Math.sqrt(texels));
  const width = side * (side + 1) >= texels ? side : Math.ceil(texels / side);
  return Int32Array.of(width, Math.ceil(texels / width));
}

/**
 * Returns what reading gpu.js's texture as it is would give: four floats or four bytes for each texel.
 * @param {ResultGrid} grid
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

module.exports = { packingOf, rawTexels, texelSizes };
