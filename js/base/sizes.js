// Reads and checks the sizes of grids, which gpu.js takes as `[x, y, z]` or `{x, y, z}`.
'use strict';

const { describe, isList, isRecord } = require('./objects');

/** @typedef {ArrayLike<number> | { x: number, y?: number, z?: number }} Sizes */

// A frame can describe no larger size. The engine's own limit on the product of the sizes is lower.
const MAX_SIZE = 2 ** 32 - 1;

// These are the most axes of an output, a texture or a ragged array, and of any other array.
const MAX_GRID_RANK = 3;
const MAX_RANK = 6;

/**
 * Converts a string of digits to a number, because programs pass sizes straight from a form or a command line. Any
 * other value is returned as it is.
 * @param {unknown} value
 */
function numberInText(value) {
  return typeof value === 'string' && /^\s*\d+\s*$/.test(value) ? Number(value) : value;
}

/**
 * Returns a copy of the sizes as an array, x first. They are not checked.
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
 * Checks the sizes, and returns their product.
 * @param {number[]} sizes
 * @param {string} what
 * @param {number} least
 * @param {number} [most] The most axes that they may have.
 */
function countCells(sizes, what, least, most = MAX_GRID_RANK) {
  if (sizes.length < 1 || sizes.length > most) {
    const allowed = most === MAX_GRID_RANK ? '1, 2 or 3' : `1 to ${most}`;
    throw new Error(`${what} must have ${allowed} dimensions, but has ${sizes.length}`);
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
 * Returns the sizes as `[x, y, z]`, with 1 for an axis that they lack.
 * @param {ArrayLike<number>} sizes
 */
function threeSizes(sizes) {
  return [sizes[0], sizes[1] ?? 1, sizes[2] ?? 1];
}

module.exports = { MAX_GRID_RANK, MAX_RANK, countCells, numberInText, sizeList, threeSizes };
