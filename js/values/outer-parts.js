// Takes the values of a scope apart, into functions and into the numbers and arrays that can be passed as arguments.
// Each part has a path, from which the engine puts the value together again; docs/scope.md describes the paths.
'use strict';

const { isList, isRecord } = require('../base/objects');
const { referentOf } = require('../pipeline/handles');
const { isNativeText } = require('../source/functions');
const { isTextureLike } = require('./arguments');
const { isPlainRecord } = require('./images');
const { Input } = require('./input');
const { copyMembers } = require('./members');
const { Columns, MAX_DEPTH, columnsOf, holdsRecords } = require('./records');
const { isPlainObject } = require('./snapshot');

/** @import { OuterKind } from '../engine/types' */
/** @import { Usage } from '../source/scope-text' */
/** @import { Part } from '../source/types' */

/** @type {Usage} */
const WHOLE = { isWhole: true, members: new Map() };

/**
 * Returns whether a value has members that a kernel reads by name, and is not an image, a texture or the like.
 * @param {any} value
 */
function hasFields(value) {
  if (typeof value !== 'object' || value === null) return false;
  if (!isRecord(value)) return value[Symbol.toStringTag] === 'Module';
  if (value instanceof Input || isTextureLike(value)) return false;
  return isPlainRecord(value) || !('width' in value && 'height' in value && ('data' in value || 'getContext' in value));
}

/** @param {unknown[]} list */
function needsItems(list) {
  if (typeof list[0] === 'function') return true;
  return holdsRecords(list) && (!isRecord(list[0]) || hasFields(list[0]) || isTextureLike(list[0]));
}

/**
 * @param {string} path
 * @param {Function} value
 * @returns {Part}
 */
function functionPart(path, value) {
  const source = Function.prototype.toString.call(value);
  if (!isNativeText(source)) return { path, kind: 'function', source, value };
  // Math.random is not compared, because it is replaced while a pipeline records.
  const isOfMath = value.name === 'random' || /** @type {any} */ (Math)[value.name] === value;
  return { path, kind: isOfMath ? 'value' : 'opaque', source: isOfMath ? `() => Math.${value.name}` : '', value };
}

/**
 * Returns a path as JavaScript would write it.
 * @param {string} path
 */
function writtenPath(path) {
  return path.replaceAll('/[', '[').replaceAll('/', '.');
}

class Parts {
  /** @type {Part[]} */
  list = [];
  #usesColumns;

  /** @param {boolean} usesColumns Whether a long list of records becomes an array for each field. */
  constructor(usesColumns) {
    this.#usesColumns = usesColumns;
  }

  /**
   * @param {string} path
   * @param {any} value
   * @param {Usage} usage
   * @param {number} [depth]
   */
  add(path, value, usage, depth = 0) {
    const type = typeof value;
    if (type === 'number' || type === 'boolean' || referentOf(value)) this.#push(path, 'argument', value);
    else if (type === 'function') this.list.push(functionPart(path, value));
    else if (value === null || value === undefined) this.#push(path, 'value', value, `() => ${value}`);
    else if (value === Math) this.#push(path, 'value', value, '() => Math');
    else if (type !== 'object') this.#push(path, 'opaque', value);
    else if (Array.isArray(value) && needsItems(value)) this.#addItems(path, value, depth + 1);
    else if (!isList(value) && hasFields(value)) this.#addFields(path, value, usage, depth + 1);
    else this.#push(path, 'argument', value);
  }

  /**
   * @param {string} path
   * @param {OuterKind} kind
   * @param {unknown} value
   */
  #push(path, kind, value, source = '') {
    this.list.push({ path, kind, source, value });
  }

  /**
   * Adds the fields that may be read. The others may be anything, such as a canvas or a link back to the record.
   * @param {string} path
   * @param {Record<string, unknown>} record
   * @param {Usage} usage
   * @param {number} depth
   */
  #addFields(path, record, { isWhole, members }, depth) {
    checkDepth(path, depth);
    const count = this.list.length;
    const all = isWhole ? copyMembers(record) : {};
    for (const key in all) this.add(fieldPath(path, key), all[key], WHOLE, depth);
    for (const [key, usage] of members) {
      const isNew = key in record && !(key in all);
      if (isNew) this.add(fieldPath(path, key), record[key], isWhole ? WHOLE : usage, depth);
    }
    if (this.list.length === count) this.#push(path, 'value', {}, '() => ({})');
  }

  /**
   * @param {string} path
   * @param {unknown[]} items
   * @param {number} depth
   */
  #addItems(path, items, depth) {
    checkDepth(path, depth);
    const columns = this.#usesColumns && columnsOf(items);
    if (columns) return this.#addColumns(path, columns);
    for (const [index, item] of items.entries()) this.add(`${path}/[${index}]`, item, WHOLE, depth);
  }

  /**
   * @param {string} path
   * @param {unknown} value The result of `columnsOf`, or a part of that.
   */
  #addColumns(path, value) {
    if (value instanceof Columns) this.#addColumns(`${path}/[]`, value.item);
    else if (value instanceof Map) value.forEach((column, key) => this.#addColumns(fieldPath(path, key), column));
    else this.#push(path, isList(value) ? 'argument' : 'opaque', value);
  }
}

/**
 * @param {string} path
 * @param {string} key
 */
function fieldPath(path, key) {
  if (key[0] !== '[' && !key.includes('/')) return `${path}/${key}`;
  throw new TypeError(`the scope's '${writtenPath(path)}' has the key '${key}', which a kernel cannot take; rename it`);
}

/**
 * @param {string} path
 * @param {number} depth
 */
function checkDepth(path, depth) {
  if (depth < MAX_DEPTH) return;
  throw new TypeError(`the scope's '${path.split('/')[0]}' is nested ${MAX_DEPTH} deep, or contains itself`);
}

/**
 * Returns the functions among a kernel's constants, and in their records.
 * @param {Record<string, any> | null} record
 * @param {string} [path]
 * @param {unknown[]} [outer] The records around this one.
 * @returns {Part[]}
 */
function functionsAmong(record, path = 'this.constants', outer = []) {
  const found = [];
  for (const key of Object.keys(record ?? {})) {
    const value = record?.[key];
    if (typeof value !== 'function' && !isPlainObject(value)) continue;
    if (key[0] === '[' || key.includes('/')) continue;
    if (typeof value === 'function') found.push(functionPart(`${path}/${key}`, value));
    else if (hasFields(value) && outer.length < MAX_DEPTH && !outer.includes(value)) {
      found.push(...functionsAmong(value, `${path}/${key}`, [...outer, record]));
    }
  }
  return found;
}

module.exports = { Parts, functionsAmong, writtenPath };
