// Makes deep copies of values, so that pipelines and constants can detect a later change.
'use strict';

const { isDetached, isRecord, typedArrayClass } = require('../base/objects');
const { Input } = require('./input');

// The limit is above the engine's own on nesting. It stops a value that contains itself.
const MAX_DEPTH = 32;

/** @param {unknown} value */
function isPlainObject(value) {
  const prototype = isRecord(value) && Object.getPrototypeOf(value);
  return prototype !== false && (prototype === null || Object.getPrototypeOf(prototype) === null);
}

/**
 * @param {any} copy
 * @param {any} value
 * @returns {boolean}
 */
function isSame(copy, value) {
  if (typeof copy !== 'object' || copy === null) return Object.is(copy, value);
  if (copy instanceof Input) {
    return value instanceof Input && isSame(copy.size, value.size) && isSame(copy.value, value.value);
  }
  if (Array.isArray(copy)) return Array.isArray(value) && haveSameItems(copy, value);
  const Type = typedArrayClass(copy);
  if (Type) return typedArrayClass(value) === Type && haveSameNumbers(copy, value);
  return isPlainObject(value) && haveSameItems(Object.entries(copy), Object.entries(value));
}

/** @type {(a: unknown[], b: unknown[]) => boolean} */
function haveSameItems(a, b) {
  if (a.length !== b.length) return false;
  for (let index = 0; index < a.length; index++) if (!isSame(a[index], b[index])) return false;
  return true;
}

/** @type {(a: ArrayLike<number>, b: ArrayLike<number>) => boolean} */
function haveSameNumbers(a, b) {
  if (a.length !== b.length) return false;
  for (let index = 0; index < a.length; index++) if (!Object.is(a[index], b[index])) return false;
  return true;
}

/** A deep copy of a value, which can tell later whether a value is the same. */
class Snapshot {
  /** False if the value holds an object whose state cannot be seen, such as a canvas. That object is not copied. */
  isComparable = true;
  /** How many elements its arrays have. */
  elements = 0;

  /** @param {unknown} value */
  constructor(value) {
    this.value = this.#copy(value, 0);
  }

  /** @param {unknown} value */
  matches(value) {
    return this.isComparable && isSame(this.value, value);
  }

  /**
   * @param {any} value
   * @param {number} depth
   * @returns {any}
   */
  #copy(value, depth) {
    if (typeof value !== 'object' || value === null) return value;
    const copyItem = (/** @type {unknown} */ item) => this.#copy(item, depth + 1);
    const Type = /** @type {any} */ (typedArrayClass(value));
    this.isComparable &&= depth <= MAX_DEPTH;
    if (this.isComparable) {
      if (Type || Array.isArray(value)) this.elements += value.length;
      if (Type && !isDetached(value)) return new Type(value);
      if (Array.isArray(value)) return Array.from(value, copyItem);
      if (value instanceof Input) return Object.assign(Object.create(Input.prototype), copyItem({ ...value }));
      if (isPlainObject(value) && typeof value.toArray !== 'function' && typeof value.getContext !== 'function') {
        return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, copyItem(item)]));
      }
    }
    this.isComparable = false;
    return value;
  }
}

module.exports = { Snapshot, isPlainObject };
