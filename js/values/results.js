// Puts flat results into gpu.js's shapes, which have true Arrays on the outside and typed arrays innermost.
'use strict';

const { ELEMENT_TYPES } = require('../base/element-types');
const { typedArrayClass } = require('../base/objects');
const { OwnRows } = require('./own-rows');

/** @import { ElementType } from '../base/element-types' */
/** @import { TypedArray, TypedArrayClass } from '../base/objects' */
/** @import { Grid, ResultGrid } from '../engine/types' */

/** @typedef {TypedArray | TypedArray[] | TypedArray[][] | TypedArray[][][]} Result */

/**
 * Nests a flat array, without copying: the innermost lists are views of it.
 * @param {TypedArray} data
 * @param {ArrayLike<number>} sizes The sizes, innermost first.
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
    if (level === 1) OwnRows.mark(items);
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
 * Returns a result in the shape that the user gets: nested arrays, a flat array, or a number.
 * @param {TypedArray} data
 * @param {ResultGrid} grid
 */
function present(data, grid) {
  if (grid.shape === 'nested') return nestCells(data, grid);
  return grid.shape === 'number' && grid.components === 1 ? data[0] : data;
}

/**
 * @param {number[]} sizes
 * @param {ElementType} type
 * @param {Partial<Pick<ResultGrid, 'components' | 'flags' | 'shape'>>} [details]
 * @returns {ResultGrid}
 */
function gridOf(sizes, type, { components = 1, flags = type.flags, shape = 'nested' } = {}) {
  const elements = sizes.reduce((product, size) => product * size, components);
  return { sizes, components, flags, type, elements, shape };
}

/**
 * Puts a result in an object, and makes the objects on the way to it.
 * @param {Record<string, any>} record
 * @param {(string | number)[]} path
 * @param {unknown} value
 */
function setAt(record, path, value) {
  const last = path.length - 1;
  for (let at = 0; at < last; at++) record = Object.hasOwn(record, path[at]) ? record[path[at]] : record[path[at]] = {};
  record[path[last]] = value;
}

/** The grid of the count of values that a compaction keeps. */
const COUNT_GRID = gridOf([1], ELEMENT_TYPES.float64);

module.exports = { COUNT_GRID, gridOf, nest, nestCells, present, setAt };
