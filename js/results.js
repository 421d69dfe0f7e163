// Results in gpu.js's shapes: true Arrays on the outside, and typed arrays innermost.
'use strict';

const { ELEMENT_TYPES } = require('./elements');
const { typedArrayClass } = require('./objects');

/** @import { ElementType } from './elements' */
/** @import { Grid } from './frame' */
/** @import { TypedArray, TypedArrayClass } from './objects' */
/** @import { CountedGrid } from './storage' */

/** @typedef {TypedArray | TypedArray[] | TypedArray[][] | TypedArray[][][]} Result */

/**
 * Nests a flat array, without copying: the innermost lists are views of it.
 * @param {TypedArray} data
 * @param {ArrayLike<number>} sizes Innermost first.
 * @returns {Result}
 */
function nest(data, sizes) {
  if (sizes.length === 1) return data;
  const Type = /** @type {TypedArrayClass} */ (typedArrayClass(data));
  const { buffer } = data;
  const width = sizes[0];
  const rowBytes = width * Type.BYTES_PER_ELEMENT;
  let nextByte = data.byteOffset;

  /** @type {(level: number) => Result} */
  const build = level => {
    const items = new Array(sizes[level]);
    for (let index = 0; index < items.length; index++) {
      if (level > 1) {
        items[index] = build(level - 1);
      } else {
        items[index] = new Type(buffer, nextByte, width);
        nextByte += rowBytes;
      }
    }
    return items;
  };
  return build(sizes.length - 1);
}

/**
 * @param {TypedArray} data
 * @param {Pick<Grid, 'sizes' | 'components'>} grid
 */
function nestCells(data, { sizes, components }) {
  return nest(data, components === 1 ? sizes : [components, ...Array.from(sizes)]);
}

/**
 * What a call gives for its cells.
 * @param {TypedArray} data
 * @param {CountedGrid} grid
 */
function present(data, grid) {
  if (grid.shape === 'nested') return nestCells(data, grid);
  return grid.shape === 'number' && grid.components === 1 ? data[0] : data;
}

/**
 * @param {number[]} sizes
 * @param {ElementType} type
 * @param {Partial<Pick<CountedGrid, 'components' | 'flags' | 'shape'>>} [details]
 * @returns {CountedGrid}
 */
function gridOf(sizes, type, { components = 1, flags = type.flags, shape = 'nested' } = {}) {
  const elements = sizes.reduce((product, size) => product * size, components);
  return { sizes, components, flags, type, elements, shape };
}

/** Holds how many values a compaction keeps. */
const COUNT_GRID = gridOf([1], ELEMENT_TYPES.float64);

module.exports = { COUNT_GRID, gridOf, nest, nestCells, present };
