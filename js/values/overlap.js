// Finds the rows of an array, and checks that those which a kernel writes are reached in only one way. The engine
// checks the memory that it is given, but it cannot see through a copy.
'use strict';

const { isList } = require('../base/objects');
const { Input } = require('./input');
const { somePart } = require('./parts');

/** @import { List, TypedArray } from '../base/objects' */

/** @typedef {{ start: number, end: number, isWritten: boolean }} Span */

/**
 * Returns the innermost lists of an array or an Input, in order, but for those that are empty.
 * @param {any} value
 * @param {List[]} [rows] The list to add them to.
 */
function rowsOf(value, rows = []) {
  if (value instanceof Input) rowsOf(value.value, rows);
  else if (Array.isArray(value) && isList(value[0])) for (const item of value) rowsOf(item, rows);
  else if (isList(value) && value.length > 0) rows.push(value);
  return rows;
}

/** @param {Span[]} spans */
function isWrittenOverlapped(spans) {
  let [end, writtenEnd] = [0, 0];
  for (const span of spans.sort((a, b) => a.start - b.start)) {
    if (span.start < (span.isWritten ? end : writtenEnd)) return true;
    end = Math.max(end, span.end);
    if (span.isWritten) writtenEnd = Math.max(writtenEnd, span.end);
  }
  return false;
}

/** @returns {never} */
function refuse() {
  throw new TypeError('the kernel writes to an array that repeats a row, or shares some of its memory with another ' +
    'argument or the target of into(); give it rows of its own, or pass the very same array for both arguments');
}

/**
 * @param {unknown[]} written The arrays, Inputs and textures that the kernel writes, each once.
 * @param {unknown[]} others The call's other values.
 */
function checkApart(written, others) {
  const objects = new Set(written.filter(value => !isList(value)));
  /** @type {Map<ArrayBufferLike, Span[]>} */
  const spans = new Map();
  /** @type {(row: List, isWritten: boolean) => void} */
  const add = (row, isWritten) => {
    if (Array.isArray(row)) {
      if (objects.has(row)) refuse();
      if (isWritten) objects.add(row);
      return;
    }
    const { buffer, byteOffset: start, byteLength } = /** @type {TypedArray} */ (row);
    if (isWritten && !spans.has(buffer)) spans.set(buffer, []);
    spans.get(buffer)?.push({ start, end: start + byteLength, isWritten });
  };
  for (const value of written) for (const row of rowsOf(value)) add(row, true);
  /** @param {unknown} part */
  const check = part => {
    if (objects.has(part)) refuse();
    for (const row of rowsOf(part)) add(row, false);
  };
  for (const value of others) somePart(value, check);
  for (const each of spans.values()) if (isWrittenOverlapped(each)) refuse();
}

module.exports = { checkApart, rowsOf };
