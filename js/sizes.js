// The sizes of grids, which gpu.js takes as `[x, y, z]` or `{x, y, z}`.
'use strict';

const { describe, isList, isRecord } = require('./objects');

/** @typedef {ArrayLike<number> | { x: number, y?: number, z?: number }} Sizes */

// The most that can be described to the engine, whose own limit on the product is lower.
const MAX_SIZE = 2 ** 32 - 1;

/**
 * A copy of the sizes as an array, x first. They are not checked.
 * @param {unknown} sizes
 * @param {string} what
 * @returns {number[]}
 */
function sizeList(sizes, what) {
  if (isList(sizes)) return /** @type {number[]} */ ([...sizes]);
  if (!isRecord(sizes)) {
    throw new TypeError(`${what} must be [x], [x, y], [x, y, z] or {x, y, z}, but is ${describe(sizes)}`);
  }
  const { x, y, z } = /** @type {Record<string, number>} */ (sizes);
  if (z) return [x, y, z];
  return y ? [x, y] : [x];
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

module.exports = { countCells, sizeList };
