// Copies nested arrays into one typed array.
'use strict';

const { describe, isDetached, isList, typedArrayClass } = require('../base/objects');
const { MAX_GRID_RANK } = require('../base/sizes');
const { ValueError } = require('../base/value-error');
const engine = require('../engine');
const { KINDS, OF_ROWS } = require('../engine/codes');
const { DeferredArray } = require('../engine/deferred-array');
const { RowCopy } = require('./row-copy');
const { joinShortRows } = require('./typed-rows');

/** @import { List, TypedArray, TypedArrayClass } from '../base/objects' */
/** @import { Scratch } from '../engine/scratch' */
/** @import { Irregularities } from '../engine/types' */

/**
 * Numbers in a typed array, seen as nested lists. Level 0 is the innermost.
 * @typedef {object} StridedData
 * @property {TypedArray} data
 * @property {number[]} sizes The length of the longest list at each level.
 * @property {number[]} strides The number of elements from one item to the next at each level, unless the block is
 *   ragged.
 * @property {number} flags The flags of weft.h's weft_array.
 */

/** @typedef {StridedData & Irregularities} Block */

const MAX_ELEMENTS = 2 ** 31 - 1;

// The addon takes longer to find where a shorter row lies than JavaScript takes to copy it.
const LEAST_BYTES_IN_PLACE = 1024;

// A loop copies a row of at most this length sooner than `set` does.
const MAX_LOOPED_LENGTH = 10;

/**
 * @typedef {object} Measurement
 * @property {number[]} sizes The length of the longest list at each level.
 * @property {number[]} counts The total number of items in the lists at each level.
 * @property {List | undefined} firstRow
 * @property {boolean} uniform Whether every row has the class of the first.
 * @property {boolean} hasFloat64 Whether any row is a Float64Array.
 */

/**
 * Measures the rows at the start of a list that are typed arrays of one class and length, and returns their count. It
 * sees no other kind of list, so V8 makes it much quicker than `measure`.
 * @param {List} list
 * @param {Measurement} found
 */
function measureAlike(list, found) {
  const rows = /** @type {TypedArray[]} */ (list), first = rows[0], Type = typedArrayClass(first);
  if (!Type || first.length === 0) return 0;
  const { constructor, length } = first;
  let count = 1;
  for (; count < rows.length; count++) {
    const row = rows[count];
    if (!ArrayBuffer.isView(row) || row.constructor !== constructor || row.length !== length) break;
  }
  measure(first, 0, found);
  found.counts[0] += (count - 1) * length;
  return count;
}

/**
 * @param {unknown} list
 * @param {number} level
 * @param {Measurement} found
 */
function measure(list, level, found) {
  if (!isList(list)) throw new ValueError(`is ${describe(list)}, but its neighbours are arrays`);
  if (isDetached(list)) throw new ValueError('is a typed array whose buffer has been detached or has shrunk');
  if (list.length > found.sizes[level]) found.sizes[level] = list.length;
  found.counts[level] += list.length;
  if (level === 0) {
    found.firstRow ??= list;
    found.uniform &&= list.constructor === found.firstRow.constructor;
    if (!found.uniform) found.hasFloat64 ||= [list, found.firstRow].some(row => typedArrayClass(row) === Float64Array);
    return;
  }
  let index = level === 1 ? measureAlike(list, found) : 0;
  try {
    for (; index < list.length; index++) measure(list[index], level - 1, found);
  } catch (error) {
    throw ValueError.within(error, `[${index}]`);
  }
}

/**
 * Copies the rows of a list, and returns the offset after its last element.
 * @param {List} list
 * @param {number} level
 * @param {Pick<RowCopy, 'add'>} rows
 * @param {number} offset
 * @returns {number}
 */
function copy(list, level, rows, offset) {
  if (level === 0) {
    rows.add(list, offset);
    return offset + list.length;
  }
  let index = 0;
  try {
    for (; level > 1 && index < list.length; index++) {
      offset = copy(/** @type {List} */ (list[index]), level - 1, rows, offset);
    }
    for (const { length } = list; level === 1 && index < length; index++) {
      const row = /** @type {List} */ (list[index]);
      rows.add(row, offset);
      offset += row.length;
    }
  } catch (error) {
    throw ValueError.within(error, `[${index}]`);
  }
  return offset;
}

/**
 * Returns the strides of a block with no gaps, and after them its length.
 * @param {ArrayLike<number>} sizes
 */
function denseStrides(sizes) {
  const strides = [1];
  for (let level = 0; level < sizes.length; level++) strides.push(strides[level] * sizes[level]);
  return strides;
}

/**
 * @param {TypedArray} data
 * @param {number[]} sizes
 * @param {boolean} isTyped
 * @returns {Block}
 */
function blockOf(data, sizes, isTyped) {
  const strides = denseStrides(sizes);
  return {
    data, sizes, strides, flags: 0, isRounded: false, kinds: undefined, starts: undefined, isTyped, isInPlace: false,
  };
}

/** @param {number} count */
function zeros(count) {
  const list = [0];
  while (list.length < count) list.push(0);
  return list;
}

/**
 * @param {List} list
 * @param {number} depth
 */
function startsOf(list, depth) {
  const levels = [];
  for (let lists = /** @type {List[]} */ (list), level = depth - 2; level >= 0; level--) {
    const starts = levels[level] = new Int32Array(lists.length + 1);
    lists.forEach((each, index) => void (starts[index + 1] = starts[index] + each.length));
    if (level > 0) lists = /** @type {List[]} */ (lists.flat());
  }
  return levels;
}

/**
 * Fills a block from rows that are not all typed arrays of one class.
 * @param {List} list
 * @param {Block} block
 * @param {Scratch} scratch
 */
function copyElements(list, block, scratch) {
  const { data, sizes } = block;
  const rows = new RowCopy(data);
  copy(list, sizes.length - 1, rows, 0);
  const isSingle = data.BYTES_PER_ELEMENT === Float32Array.BYTES_PER_ELEMENT;
  if (isSingle && rows.isWide) {
    block.data = scratch.take(Float64Array, data.length);
    copyElements(list, block, scratch);
    return;
  }
  block.flags = isSingle ? rows.flags : 0;
  block.isRounded = isSingle && rows.hasFraction;
  if (rows.kinds) block.kinds = rows.booleanCount === data.length ? KINDS.BOOLEAN : rows.kinds;
}

/**
 * Returns typed rows as one array. Without a scratch, the copying is left to the engine.
 * @param {List} list
 * @param {number} depth
 * @param {TypedArrayClass} Type
 * @param {number} length
 * @param {Scratch | null} scratch
 * @returns {TypedArray}
 */
function joinRows(list, depth, Type, length, scratch) {
  /** @param {(row: any, offset: number) => void} add */
  const copyTo = add => {
    const end = copy(list, depth - 1, { add }, 0);
    if (end < length) throw new TypeError('an array has shrunk while the call was reading its arguments');
  };
  if (!scratch) return /** @type {any} */ (new DeferredArray(Type, length, copyTo));
  const data = scratch.take(Type, length);
  copyTo((row, offset) => {
    const count = row.length;
    if (count > MAX_LOOPED_LENGTH) data.set(row, offset);
    else for (let at = 0; at < count; at++) data[offset + at] = row[at];
  });
  return data;
}

/**
 * Copies nested lists into a block. If the rows are all typed arrays of one class, the block has that class.
 * @param {List} list
 * @param {number} depth The number of levels in the list.
 * @param {TypedArrayClass} Otherwise The class for all other rows, unless an element needs float64.
 * @param {Scratch} scratch
 * @param {boolean} [mayDefer] Whether the block's data may be a DeferredArray.
 * @param {boolean} [holdsVectors] Whether its cells are declared to be vectors.
 * @returns {Block}
 */
function flatten(list, depth, Otherwise, scratch, mayDefer, holdsVectors = false) {
  const joined = depth === 2 && joinShortRows(/** @type {unknown[]} */ (list), scratch);
  if (joined) return blockOf(joined.data, joined.sizes, true);
  /** @type {Measurement} */
  const found = { sizes: zeros(depth), counts: zeros(depth), firstRow: undefined, uniform: true, hasFloat64: false };
  measure(list, depth - 1, found);
  const { sizes, counts } = found;
  if (counts[0] > MAX_ELEMENTS) {
    throw new ValueError(`is too large: it has ${counts[0]} elements, and the limit is ${MAX_ELEMENTS}`);
  }
  const Type = found.uniform ? typedArrayClass(found.firstRow) : undefined;
  const isRagged = counts.some((count, level) => level < depth - 1 && count < sizes[level] * counts[level + 1]);
  if (isRagged && depth > MAX_GRID_RANK + Number(holdsVectors)) {
    throw new ValueError(`has ${depth} dimensions, so the lists along each must be of one length; only an array of ` +
      `up to ${MAX_GRID_RANK} may be ragged`);
  }
  const isInPlace = Type && mayDefer && !engine.copiesArrays && !isRagged &&
    sizes[0] * Type.BYTES_PER_ELEMENT >= LEAST_BYTES_IN_PLACE;
  const data = Type
    ? joinRows(list, depth, Type, counts[0], isInPlace || (mayDefer && engine.copiesArrays) ? null : scratch)
    : scratch.take(found.hasFloat64 ? Float64Array : Otherwise, counts[0]);
  const block = blockOf(data, sizes, Type !== undefined);
  if (isInPlace) block.flags = OF_ROWS;
  if (isRagged) block.starts = startsOf(list, depth);
  if (!Type) copyElements(list, block, scratch);
  return block;
}

module.exports = { denseStrides, flatten };
