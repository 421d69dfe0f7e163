// Reads the records among a kernel's constants: their members, and the columns of a long list of them.
'use strict';

const { isList, isRecord, typedArrayClass } = require('../base/objects');
const { isPlainRecord } = require('./images');
const { Input } = require('./input');
const { MAX_RANK } = require('./layout');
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
 * Returns all that JavaScript could read from a record, but for its methods and what every object has.
 * @param {Record<string, unknown>} record
 */
function membersOf(record) {
  const members = new Map(Object.entries(copyMembers(record, dataOrOpaque)));
  for (const [name, value] of members) {
    if (['string', 'function', 'symbol', 'bigint'].includes(typeof value)) members.set(name, OPAQUE);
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
 * Turns lists of records into a record of lists. It returns undefined if the items differ in kind, are too deep, or
 * hold a value that cannot be part of a column.
 * @param {any[]} lists
 * @param {number} rank How many levels of lists lie around the items.
 * @param {number} depth
 * @returns {unknown}
 */
function transpose(lists, rank, depth) {
  const items = mapItems(lists, rank, item => [item]).flat(rank - 1).map((/** @type {unknown[]} */ [item]) => item);
  if (depth > MAX_DEPTH || rank > MAX_RANK) return undefined;
  if (items.includes(OPAQUE)) return OPAQUE;
  if (items.every((/** @type {unknown} */ item) => item === null || typeof item !== 'object')) return lists;
  if (items.every(isList)) {
    const inner = transpose(lists, rank + 1, depth + 1);
    return inner instanceof Map || inner instanceof Columns ? new Columns(inner) : inner;
  }
  return items.every(isOnlyRecord) ? transposeRecords(mapItems(lists, rank, membersOf), rank, depth) : undefined;
}

/**
 * @param {any[]} lists Lists of the records' members.
 * @param {number} rank
 * @param {number} depth
 */
function transposeRecords(lists, rank, depth) {
  /** @type {Map<string, unknown>} */
  const columns = new Map();
  for (const members of lists.flat(rank - 1)) {
    for (const name of members.keys()) {
      if (columns.has(name)) continue;
      columns.set(name, transpose(mapItems(lists, rank, each => each.get(name)), rank, depth + 1));
    }
  }
  const all = [...columns.values()];
  return all.includes(undefined) || all.every(column => column === OPAQUE) ? undefined : columns;
}

/**
 * Returns a list of records as columns, if it is long and can be; otherwise null.
 * @param {unknown[]} list
 */
function columnsOf(list) {
  const item = list.flat(MAX_RANK - 1).length > MAX_UNROLLED_LENGTH && transpose(list, 1, 0);
  return item instanceof Map || item instanceof Columns ? new Columns(item) : null;
}

module.exports = { Columns, MAX_DEPTH, OPAQUE, columnsOf, holdsRecords, membersOf };
