// Copies nested arrays into one typed array. This is done here, not in C, because reading an element costs
// JavaScript a few nanoseconds and Node-API many times that.
'use strict';

const { describe, isDetached, isList, typedArrayClass } = require('./objects');
const { ValueError } = require('./value-error');

/** @import { List, TypedArray, TypedArrayClass } from './objects' */
/** @import { Scratch } from './scratch' */

/**
 * Numbers in a typed array, seen as nested lists. Level 0 is the innermost.
 * @typedef {object} Block
 * @property {TypedArray} data
 * @property {number[]} sizes The length of the lists at each level.
 * @property {number[]} strides The elements from one item to the next at each level.
 * @property {number} flags How `data` departs from the user's value, as the flags of weft.h's weft_array.
 */

// The engine's limit, applied here before ragged rows are padded to it.
const MAX_ELEMENTS = 2 ** 31 - 1;

// weft.h's flags for an array.
const ROUNDED = 1;
const PADDED = 2;

// Float32 holds every whole number up to this.
const EXACT_IN_FLOAT32 = 2 ** 24;

/**
 * @typedef {object} Survey
 * @property {number[]} sizes The longest list at each level.
 * @property {List | undefined} firstRow
 * @property {boolean} uniform Whether every row is of the first's class.
 */

/**
 * @param {unknown} list
 * @param {number} level
 * @param {Survey} found
 */
function survey(list, level, found) {
  if (!isList(list)) throw new ValueError(`is ${describe(list)}, but its neighbours are arrays`);
  if (isDetached(list)) throw new ValueError('is a typed array whose buffer has been detached or has shrunk');
  if (list.length > found.sizes[level]) found.sizes[level] = list.length;
  if (level === 0) {
    found.firstRow ??= list;
    found.uniform &&= list.constructor === found.firstRow.constructor;
    return;
  }
  let index = 0;
  try {
    for (; index < list.length; index++) survey(list[index], level - 1, found);
  } catch (error) {
    throw ValueError.within(error, `[${index}]`);
  }
}

/**
 * What arithmetic makes of an element, so that an array may be partly filled, or come from a text file.
 * @param {unknown} element
 * @param {number} index
 */
function asNumber(element, index) {
  if (typeof element === 'boolean' || element === undefined || element === null) return Number(element);
  if (typeof element === 'string' && !Number.isNaN(Number(element))) return Number(element);
  const expected = isList(element) ? 'its neighbours are numbers' : 'an element must be a number or a boolean';
  throw ValueError.within(new ValueError(`is ${describe(element)}, but ${expected}`), `[${index}]`);
}

/**
 * Copies as long as the elements are numbers that need no care, and gives how many were.
 * @param {unknown[]} row
 * @param {TypedArray} data
 * @param {number} offset
 */
function copyNumbers(row, data, offset) {
  const { length } = row;
  for (let index = 0; index < length; index++) {
    const element = row[index];
    if (typeof element !== 'number' || Math.abs(element) > EXACT_IN_FLOAT32) return index;
    data[offset + index] = element;
  }
  return length;
}

/**
 * @param {unknown[]} row
 * @param {Block} block
 * @param {number} offset
 */
function copyElements(row, block, offset) {
  const { data } = block;
  for (let index = copyNumbers(row, data, offset), { length } = row; index < length; index++) {
    const given = row[index];
    const element = typeof given === 'number' ? given : asNumber(given, index);
    data[offset + index] = element;
    if (Math.abs(element) > EXACT_IN_FLOAT32 && data[offset + index] !== element && Number.isInteger(element)) {
      block.flags |= ROUNDED;
    }
  }
}

/**
 * @param {List} list
 * @param {number} level
 * @param {Block} block
 * @param {number} offset
 * @param {boolean} sameType Whether every row is a typed array of the block's class.
 */
function copy(list, level, block, offset, sameType) {
  const stride = block.strides[level];
  const size = block.sizes[level];
  if (list.length < size) {
    block.data.fill(0, offset + list.length * stride, offset + size * stride);
    block.flags |= PADDED;
  }
  if (level === 0) {
    if (sameType) block.data.set(/** @type {TypedArray} */ (list), offset);
    else copyElements(/** @type {unknown[]} */ (list), block, offset);
    return;
  }
  let index = 0;
  try {
    for (; index < list.length; index++) {
      copy(/** @type {List} */ (list[index]), level - 1, block, offset + index * stride, sameType);
    }
  } catch (error) {
    throw ValueError.within(error, `[${index}]`);
  }
}

/**
 * The strides of a block with no gaps, and after them its length.
 * @param {ArrayLike<number>} sizes
 */
function denseStrides(sizes) {
  const strides = [1];
  for (let level = 0; level < sizes.length; level++) strides.push(strides[level] * sizes[level]);
  return strides;
}

/** @param {number} count */
function zeros(count) {
  const list = [0];
  while (list.length < count) list.push(0);
  return list;
}

/**
 * Pads short lists with 0. Rows that are all typed arrays of one class keep it.
 * @param {List} list
 * @param {number} depth How many levels it has.
 * @param {TypedArrayClass} Otherwise The class for all other rows.
 * @param {Scratch} scratch
 * @returns {Block}
 */
function flatten(list, depth, Otherwise, scratch) {
  /** @type {Survey} */
  const found = { sizes: zeros(depth), firstRow: undefined, uniform: true };
  survey(list, depth - 1, found);
  const { sizes } = found;
  const Type = found.uniform ? typedArrayClass(found.firstRow) : undefined;
  const strides = denseStrides(sizes);
  if (strides[depth] > MAX_ELEMENTS) {
    throw new ValueError(`is too large: it has ${strides[depth]} elements, and the limit is ${MAX_ELEMENTS}`);
  }
  const block = { data: scratch.take(Type ?? Otherwise, strides[depth]), sizes, strides, flags: 0 };
  copy(list, depth - 1, block, 0, Boolean(Type));
  return block;
}

module.exports = { copyNumbers, denseStrides, flatten };
