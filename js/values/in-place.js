// Recognises arrays that the engine can read where they are: a typed array, or rows that are evenly spaced
// views of one buffer, as Weft's own results are.
'use strict';

const { typedArrayClass } = require('../base/objects');
const { OwnRows } = require('./own-rows');

/** @import { List, TypedArray } from '../base/objects' */
/** @import { Block } from './flatten' */

// Finding out where a row lies takes longer than copying a row that is shorter than this, unless it is a result's.
const MIN_ROW_LENGTH = 64;

/**
 * @param {unknown} list
 * @param {number} level
 * @returns {TypedArray | undefined}
 */
function firstRow(list, level) {
  if (level === 0) return typedArrayClass(list) && /** @type {TypedArray} */ (list);
  return Array.isArray(list) ? firstRow(list[0], level - 1) : undefined;
}

/**
 * Returns whether every row of `list` lies where the block says.
 * @param {unknown} list
 * @param {number} level
 * @param {Block} block The expected layout. Its data is still the first row.
 * @param {ArrayBufferLike} buffer
 * @param {number} byteOffset
 * @returns {boolean}
 */
function liesAt(list, level, block, buffer, byteOffset) {
  if (level === 0) {
    const row = /** @type {TypedArray | undefined} */ (list);
    return (
      row?.constructor === block.data.constructor &&
      row.length === block.sizes[0] &&
      row.byteOffset === byteOffset &&
      row.buffer === buffer
    );
  }
  if (!Array.isArray(list) || list.length !== block.sizes[level]) return false;
  if (level === 1 && block.strides[1] === block.sizes[0] && OwnRows.areIntact(list)) {
    return liesAt(list[0], 0, block, buffer, byteOffset);
  }
  if (level === 1 && block.sizes[0] < MIN_ROW_LENGTH) return false;
  const strideBytes = block.strides[level] * block.data.BYTES_PER_ELEMENT;
  for (let index = 0; index < list.length; index++) {
    if (!liesAt(list[index], level - 1, block, buffer, byteOffset + index * strideBytes)) return false;
  }
  return true;
}

/**
 * Returns a block that views the list's own memory, or null if there is none. It reads the sizes and strides off the
 * first two items at each level, and then checks them against every row.
 * @param {List} list
 * @param {number} depth The number of levels in the list.
 * @returns {Block | null}
 */
function viewInPlace(list, depth) {
  const first = firstRow(list, depth - 1);
  if (!first || first.length === 0) return null;
  if (depth > 1 && first.length < MIN_ROW_LENGTH && !OwnRows.isMarked(depth > 2 ? list[0] : list)) return null;
  const block = { data: first, sizes: [first.length], strides: [1], flags: 0, isTyped: true, isInPlace: true };
  if (depth === 1) return block;

  let extent = first.length;
  for (let level = 1; level < depth; level++) {
    let items = /** @type {unknown[]} */ (list);
    for (let above = depth - 1; above > level; above--) items = /** @type {unknown[]} */ (items[0]);
    const second = items.length > 1 ? firstRow(items[1], level - 1) : undefined;
    const stride = second ? (second.byteOffset - first.byteOffset) / first.BYTES_PER_ELEMENT : extent;
    if (stride < extent) return null;
    block.sizes.push(items.length);
    block.strides.push(stride);
    extent += (items.length - 1) * stride;
  }
  const { buffer, byteOffset } = first;
  const Type = typedArrayClass(first);
  if (!Type || !liesAt(list, depth - 1, block, buffer, byteOffset)) return null;
  block.data = new Type(buffer, byteOffset, extent);
  return block;
}

module.exports = { viewInPlace };
