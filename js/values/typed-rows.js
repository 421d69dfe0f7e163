// Copies a list of short Float32Arrays of one length, and checks them as it goes. Reaching each row is a good part of
// the cost, so this takes one pass where flatten.js takes two. It sees no other class, which keeps V8's code fast.
'use strict';

const { typedArrayClass } = require('../base/objects');

/** @import { List, TypedArray } from '../base/objects' */
/** @import { Scratch } from '../engine/scratch' */

// `set` copies a longer row sooner than the loop here does.
const MAX_WIDTH = 32;

// With no more rows than this, there are not too many elements for the engine.
const MAX_ROWS = 2 ** 31 / MAX_WIDTH - 1;

const isView = /** @type {(value: unknown) => value is TypedArray} */ (ArrayBuffer.isView);

/**
 * Returns whether all the rows were alike, and have been copied. V8 unrolls no loop, and `| 0` spares it a test for
 * overflow.
 * @param {List} rows
 * @param {TypedArray} data
 * @param {number} width
 */
function copyAlike(rows, data, width) {
  for (let index = 0, to = 0, end = data.length; to < end; index++) {
    const row = rows[index];
    if (!isView(row) || row.constructor !== Float32Array || row.length !== width) return false;
    let at = 0;
    for (; at + 8 <= width; at = at + 8 | 0, to = to + 8 | 0) {
      const a = row[at], b = row[at + 1 | 0], c = row[at + 2 | 0], d = row[at + 3 | 0];
      const e = row[at + 4 | 0], f = row[at + 5 | 0], g = row[at + 6 | 0], h = row[at + 7 | 0];
      data[to] = a;
      data[to + 1 | 0] = b;
      data[to + 2 | 0] = c;
      data[to + 3 | 0] = d;
      data[to + 4 | 0] = e;
      data[to + 5 | 0] = f;
      data[to + 6 | 0] = g;
      data[to + 7 | 0] = h;
    }
    for (; at < width; at++) data[to++] = row[at];
  }
  return true;
}

/**
 * Returns the rows as one array, or null unless they are all short Float32Arrays of one length.
 * @param {any[]} rows
 * @param {Scratch} scratch
 */
function joinShortRows(rows, scratch) {
  const count = rows.length, first = rows[0];
  const width = typedArrayClass(first) === Float32Array ? first.length : 0;
  if (width === 0 || width > MAX_WIDTH || count > MAX_ROWS) return null;
  // Most ragged lists show it here, before any copying.
  if (rows[count >> 1]?.length !== width || rows[count - 1]?.length !== width) return null;
  const data = scratch.take(Float32Array, count * width);
  return copyAlike(rows, data, width) ? { data, sizes: [width, count] } : null;
}

module.exports = { joinShortRows };
