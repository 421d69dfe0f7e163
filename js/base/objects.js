// Classifies JavaScript values as lists, typed arrays or records. Nothing here uses `instanceof`, which fails across
// realms.
'use strict';

/**
 * @typedef {Float32Array | Float64Array | Int8Array | Uint8Array | Uint8ClampedArray | Int16Array | Uint16Array
 *   | Int32Array | Uint32Array} TypedArray
 */

/**
 * @typedef {object} TypedArrayStatics
 * @property {string} name
 * @property {number} BYTES_PER_ELEMENT
 * @typedef {TypedArrayStatics & (new (buffer: any, byteOffset: number, length: number) => TypedArray)} TypedArrayClass
 */

/** @typedef {unknown[] | TypedArray} List */

/** @type {Map<string, TypedArrayClass>} */
const TYPED_ARRAY_CLASSES = new Map(
  [
    Float32Array, Float64Array, Int8Array, Uint8Array, Uint8ClampedArray,
    Int16Array, Uint16Array, Int32Array, Uint32Array,
  ].map(Type => [Type.name, Type]),
);

/** Returns the class name of a typed array, and undefined for every other value. */
const typedArrayName = /** @type {(this: unknown) => string | undefined} */ (
  Object.getOwnPropertyDescriptor(Object.getPrototypeOf(Int8Array.prototype), Symbol.toStringTag)?.get
);

/**
 * Returns this realm's class for a typed array whose elements the engine can read.
 * @param {unknown} value
 */
function typedArrayClass(value) {
  const name = typedArrayName.call(value);
  if (name === undefined) return undefined;
  return name === 'Float32Array' ? Float32Array : TYPED_ARRAY_CLASSES.get(name);
}

/**
 * @param {unknown} value
 * @returns {value is List}
 */
function isList(value) {
  return Array.isArray(value) || typedArrayName.call(value) !== undefined;
}

/**
 * @param {unknown} value
 * @returns {value is Record<string, unknown>}
 */
function isRecord(value) {
  return Object.prototype.toString.call(value) === '[object Object]';
}

/**
 * Returns whether a list is a typed array that has lost its memory. Such an array passes for an empty one.
 * @param {List} list
 */
function isDetached(list) {
  if (list.length > 0 || Array.isArray(list)) return false;
  try {
    list.at(0);
    return false;
  } catch {
    return true;
  }
}

/**
 * Describes a value for an error message, as in "null", "2.5", "a string" or "a Map".
 * @param {unknown} value
 */
function describe(value) {
  if (value === null || ['undefined', 'number', 'boolean'].includes(typeof value)) return String(value);
  const tag = Object.prototype.toString.call(value).slice('[object '.length, -1);
  const kind = typeof value === 'object' && tag !== 'Object' && tag !== 'Array' ? tag : tag.toLowerCase();
  return `${/^[aeio]/i.test(kind) ? 'an' : 'a'} ${kind}`;
}

/**
 * @param {any} value
 * @returns {value is object}
 */
function isGpuDevice(value) {
  return typeof value?.createComputePipeline === 'function';
}

/**
 * @param {any} value
 * @returns {value is { size: number, usage: number }}
 */
function isGpuBuffer(value) {
  return typeof value?.mapAsync === 'function';
}

module.exports = { describe, isDetached, isGpuBuffer, isGpuDevice, isList, isRecord, typedArrayClass, typedArrayName };
