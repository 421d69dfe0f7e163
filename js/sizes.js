// The sizes of grids, which gpu.js takes as `[x, y, z]` or `{x, y, z}`.
'use strict';

const { describe, isList, isRecord } = require('./objects');

/** @typedef {ArrayLike<number> | { x: number, y?: number, z?: number }} Sizes */

// The most that can be described to the engine, whose own limit on the product is lower.
const MAX_SIZE = 2 ** 32 - 1;

/**
 * Programs hand gpu.js numbers straight from a form or a command line. Any other value is left as it is.
 * @param {unknown} value
 */
function numberInText(value) {
  return typeof value === 'string' && /^\s*\d+\s*$/.test(value) ? Number(value) : value;
}

/**
 * A copy of the sizes as an array, x first. They are not checked.
 * @param {unknown} sizes
 * @param {string} what
 * @returns {number[]}
 */
function sizeList(sizes, what) {
  if (isList(sizes)) return /** @type {number[]} */ ([...sizes].map(numberInText));
  if (!isRecord(sizes)) {
    throw new TypeError(`${what} must be [x], [x, y], [x, y, z] or {x, y, z}, but is ${describe(sizes)}`);
  }
  const { x, y, z } = sizes;
  if (z) return sizeList([x, y, z], what);
  return sizeList(y ? [x, y] : [x], what);
}

/**
 * Checks the sizes, and gives their product.
 * @param {number[]} sizes
 * @param {string} what
 * @param {number} least
 */
function countCells(sizes, what, least) {
  if (sizes.length < 1 || sizes.length > 3) {
    throw new Error(`${what} must have 1, 2 or 3 dimensions, but has ${sizes.length}`);
  }
  let cells = 1;
  for (const [axis, size] of sizes.entries()) {
    if (!Number.isInteger(size) || size < least) {
      throw new Error(`${what}[${axis}] is ${describe(size)}, but must be a whole number, ${least} or more`);
    }
    if (size > MAX_SIZE) throw new Error(`${what}[${axis}] is ${size}, which is too large`);
    cells *= size;
  }
  return cells;
}

/**
 * The sizes as `[x, y, z]`, with 1 for an axis that they lack.
 * @param {ArrayLike<number>} sizes
 */
function threeSizes(sizes) {
  return [sizes[0], sizes[1] ?? 1, sizes[2] ?? 1];
}

/**
 * The width and height of the GL texture in which gpu.js would keep a grid: a plane as it is, and anything
 * else nearly square.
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

module.exports = { countCells, numberInText, sizeList, texelSizes, threeSizes };
