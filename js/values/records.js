// Reads the records among a kernel's arguments and constants: their members, and the columns of a list of them.
'use strict';

const { isList, isRecord, typedArrayClass } = require('../base/objects');
const { MAX_GRID_RANK, MAX_RANK } = require('../base/sizes');
const { isPlainRecord } = require('./images');
const { Input } = require('./input');
const { copyMembers } = require('./members');
const { Texture } = require('./texture');

// This is the engine's limit on nested records and lists. Here it stops one that contains itself.
const MAX_DEPTH = 16;

// Up to this length a list is compiled item by item, so its items may differ in shape and its numbers are compiled in.
const MAX_UNROLLED_LENGTH = 16;

// This symbol replaces a member that a kernel may have but not read.
const OPAQUE = Symbol('opaque');

/** A list of records by field, as weft.h's WEFT_COLUMNS. */
class Columns {
  /** @param {Columns | Map<string, unknown>} item */
  constructor(item) {
    this.item = item;
  }
}

/**
 * Returns the first element, at any depth, that is neither missing nor a list. The lists before it may be empty.
 * @param {unknown} value
 * @param {number} depth
 * @returns {unknown}
 */
function firstElement(value, depth) {
  if (!Array.isArray(value)) return value;
  if (depth === MAX_DEPTH) return value;
  let element;
  for (let index = 0; index < value.length; index++) {
    element = firstElement(value[index], depth + 1);
    if (element !== null && element !== undefined) break;
  }
  return element;
}

/**
 * Returns whether a value is an array whose elements, at any depth, are records.
 * @param {unknown} value
 * @returns {value is unknown[]}
 */
function holdsRecords(value) {
  const element = firstElement(value, 0);
  return element !== value && (isRecord(element) || element instanceof Texture);
}

/**
 * Returns a hidden member if it is data, and otherwise OPAQUE. A getter's record is not followed, since the getter may
 * make a new one each time, without end.
 * @param {unknown} value The value of a member that is inherited, or is not enumerable.
 */
function dataOrOpaque(value) {
  if (value === null || typeof value !== 'object' || value instanceof Texture || value instanceof Input) return value;
  return [value].flat(MAX_RANK).every(item => typeof item === 'number' || typedArrayClass(item)) ? value : OPAQUE;
}

/**
 * Returns whether a member is of a type that no kernel can read.
 * @param {unknown} value
 */
function isOpaque(value) {
  return typeof value !== 'object' && typeof value !== 'number' && typeof value !== 'boolean' && value !== undefined;
}

/**
 * Returns all that JavaScript could read from a record, but for its methods and what every object has.
 * @param {Record<string, unknown>} record
 */
function membersOf(record) {
  const members = new Map(Object.entries(copyMembers(record, dataOrOpaque)));
  for (const [name, value] of members) {
    if (isOpaque(value)) members.set(name, OPAQUE);
  }
  return members;
}

/**
 * @param {any} lists
 * @param {number} rank How many levels of lists lie around the items.
 * @param {(item: any) => unknown} change
 * @returns {any}
 */
function mapItems(lists, rank, change) {
  return rank === 0 ? change(lists) : Array.from(lists, item => mapItems(item, rank - 1, change));
}

/**
 * Returns whether a value is a record that cannot be an image, an Input or another library's texture.
 * @param {unknown} value
 */
function isOnlyRecord(value) {
  return isRecord(value) && !('toArray' in value && ('output' in value || 'size' in value)) &&
    (isPlainRecord(value) || !('width' in value && 'height' in value && ('data' in value || 'getContext' in value)));
}

/**
 * @param {any[]} lists
 * @param {number} rank How many levels of lists lie around the items.
 * @param {(item: any) => boolean} test
 * @returns {boolean}
 */
function everyItem(lists, rank, test) {
  for (let index = 0; index < lists.length; index++) {
    if (!(rank > 1 ? everyItem(lists[index], rank - 1, test) : test(lists[index]))) return false;
  }
  return true;
}

/** @param {ArrayLike<unknown>} row */
function areElements(row) {
  for (let index = 0; index < row.length; index++) {
    const item = row[index];
    if (typeof item !== 'number' && typeof item !== 'boolean' && item !== null && item !== undefined) return false;
  }
  return true;
}

/**
 * Turns lists of records into a record of lists. It returns undefined if the items differ in kind, are too deep, or
 * hold a value that cannot be part of a column.
 * @param {any[]} lists
 * @param {number} rank How many levels of lists lie around the items.
 * @param {number} depth
 * @returns {unknown}
 */
function transpose(lists, rank, depth) {
  if (depth > MAX_DEPTH || rank > MAX_GRID_RANK) return undefined;
  if (rank === 1 ? areElements(lists) : everyItem(lists, rank - 1, areElements)) return lists;
  const alike = rank === 1 && columnsOfAlike(lists);
  if (alike) return transposeColumns(alike, rank, depth);
  if (!everyItem(lists, rank, item => !isOpaque(item))) return OPAQUE;
  if (everyItem(lists, rank, isList)) {
    const inner = transpose(lists, rank + 1, depth + 1);
    return inner instanceof Map || inner instanceof Columns ? new Columns(inner) : inner;
  }
  if (!everyItem(lists, rank, isOnlyRecord)) return undefined;
  return transposeColumns(columnsOfAny(mapItems(lists, rank, membersOf), rank), rank, depth);
}

/**
 * Returns the values of each field, if the items are records of one class with the same fields in the same order, as
 * most lists have. It makes nothing for each item, so it is many times as fast as `columnsOfAny`.
 * @param {any[]} list
 */
function columnsOfAlike(list) {
  const [first] = list;
  if (!isOnlyRecord(first)) return null;
  const { constructor } = first, names = Object.keys(first);
  if (membersOf(first).size !== names.length) return null;
  const columns = names.map(() => new Array(list.length));
  for (let index = 0; index < list.length; index++) {
    const item = list[index];
    if (typeof item !== 'object' || item === null || item.constructor !== constructor) return null;
    let field = 0;
    for (const name in item) {
      if (name !== names[field]) return null;
      columns[field++][index] = item[name];
    }
    if (field < names.length) return null;
  }
  return new Map(names.map((name, field) => [name, columns[field]]));
}

/**
 * @param {any[]} lists Lists of the records' members.
 * @param {number} rank
 */
function columnsOfAny(lists, rank) {
  /** @type {Map<string, unknown[]>} */
  const columns = new Map();
  for (const members of lists.flat(rank - 1)) {
    for (const name of members.keys()) {
      if (!columns.has(name)) columns.set(name, mapItems(lists, rank, each => each.get(name)));
    }
  }
  return columns;
}

/**
 * @param {Map<string, unknown[]>} columns
 * @param {number} rank
 * @param {number} depth
 */
function transposeColumns(columns, rank, depth) {
  const transposed = new Map();
  for (const [name, column] of columns) {
    if (transposed.set(name, transpose(column, rank, depth + 1)).get(name) === undefined) return undefined;
  }
  return [...transposed.values()].every(column => column === OPAQUE) ? undefined : transposed;
}

/**
 * Returns whether a constant list of records is short enough to be compiled item by item.
 * @param {unknown[]} list
 */
function isUnrolled(list) {
  return list.flat(MAX_GRID_RANK - 1).length <= MAX_UNROLLED_LENGTH;
}

/**
 * Returns a list of records as columns, or null if it cannot be.
 * @param {unknown[]} list
 */
function columnsOf(list) {
  const item = transpose(list, 1, 0);
  return item instanceof Map || item instanceof Columns ? new Columns(item) : null;
}

module.exports = { Columns, MAX_DEPTH, OPAQUE, columnsOf, holdsRecords, isOpaque, isUnrolled, membersOf };
