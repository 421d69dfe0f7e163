// Converts constants and settings to and from a form that survives JSON. A value that JSON lacks becomes an object
// whose `$type` says what it stands for. docs/stored-kernels.md describes these forms, and every release must read them
// all.
'use strict';

const { ELEMENT_TYPES, MAX_COMPONENTS, elementTypeOf } = require('../base/element-types');
const { describe, isDetached, isList, isRecord, typedArrayClass } = require('../base/objects');
const { MAX_RANK, countCells } = require('../base/sizes');
const { ValueError } = require('../base/value-error');
const { isTextureLike } = require('../values/arguments');
const { imageOf, isPlainRecord } = require('../values/images');
const { Input } = require('../values/input');
const { UNREADABLE, copyConstants } = require('../values/members');
const { nest } = require('../values/results');
const { Texture } = require('../values/texture');

/** @import { TypedArray } from '../base/objects' */

const NUMBER_NAMES = ['NaN', 'Infinity', '-Infinity', '-0'];
const CHANNELS = 4;

// The limit is above the engine's own on nesting. It stops a value that contains itself.
const MAX_DEPTH = 32;

/** A restored image needs a class, because a plain object with these fields would be taken for a record. */
class StoredImage {
  /**
   * @param {number} width
   * @param {number} height
   * @param {TypedArray} data
   */
  constructor(width, height, data) {
    this.width = width;
    this.height = height;
    this.data = data;
  }
}

/** @param {number} number */
function storeElement(number) {
  if (Object.is(number, -0)) return '-0';
  return Number.isFinite(number) ? number : String(number);
}

/** @param {unknown} stored */
function restoreElement(stored) {
  if (typeof stored === 'number' || NUMBER_NAMES.includes(/** @type {string} */ (stored))) return Number(stored);
  throw new ValueError(`holds ${describe(stored)} in place of a number`);
}

/**
 * Converts each item of an array or a record, and adds its key to the path of any error.
 * @param {unknown[] | Record<string, unknown>} items
 * @param {(item: any, depth: number) => unknown} convert
 * @param {number} depth
 * @returns {any}
 */
function convertEach(items, convert, depth) {
  if (depth > MAX_DEPTH) throw new ValueError(`is nested more than ${MAX_DEPTH} deep, or contains itself`);
  /** @type {(item: unknown, key: string | number) => unknown} */
  const convertOne = (item, key) => {
    try {
      return convert(item, depth + 1);
    } catch (error) {
      throw ValueError.within(error, typeof key === 'number' ? `[${key}]` : `.${key}`);
    }
  };
  if (Array.isArray(items)) return Array.from(items, convertOne);
  return Object.fromEntries(Object.entries(items).map(([key, item]) => [key, convertOne(item, key)]));
}

/**
 * @param {any} value
 * @returns {unknown}
 */
function asPlainArrays(value) {
  return isList(value) ? Array.from(value, asPlainArrays) : value;
}

/**
 * @param {Texture} texture
 * @param {number} depth
 */
function storeTexture(texture, depth) {
  if (Texture.isDeleted(texture)) throw new ValueError('is a texture that has been deleted');
  // A call in float64 reads the fractions that were uploaded, as it does those of a plain array.
  const { unrounded } = texture.texture;
  if (unrounded) return storeValue(asPlainArrays(nest(unrounded.data, unrounded.sizes)), depth);
  const data = Texture.numbersIn(texture);
  const { sizes, components } = Texture.gridOf(texture);
  const { name } = elementTypeOf(data);
  // A texture comes back as arrays, and only a whole constant can be declared to hold vectors.
  if (components > 1 && depth > 0) throw new ValueError('is a texture of vectors; make it a constant of its own');
  const values = Array.from(data, storeElement);
  return { $type: 'Texture', size: [...sizes], components, ...(name !== 'float32' && { element: name }), values };
}

/** @param {Record<string, unknown>} members Members that are already in stored form. */
function asStoredRecord(members) {
  return Object.hasOwn(members, '$type') ? { $type: 'Object', members } : members;
}

/**
 * @param {Record<string, unknown>} record
 * @param {number} depth
 */
function storeRecord(record, depth) {
  // A kernel cannot use a method.
  const data = Object.entries(copyConstants(record)).filter(([, item]) => typeof item !== 'function');
  return asStoredRecord(convertEach(Object.fromEntries(data), storeValue, depth));
}

/**
 * @param {unknown} value
 * @param {number} [depth]
 * @param {boolean} [isImage] Whether it is declared to be one.
 * @returns {any}
 */
function storeValue(value, depth = 0, isImage = false) {
  if (value === undefined) return { $type: 'Undefined' };
  if (value === null || typeof value === 'boolean' || typeof value === 'string') return value;
  if (typeof value === 'symbol' || typeof value === 'bigint') return UNREADABLE;
  if (typeof value === 'number') {
    const element = storeElement(value);
    return typeof element === 'number' ? element : { $type: 'Number', value: element };
  }
  if (value instanceof Texture) return storeTexture(value, depth);
  if (value instanceof Input) return { $type: 'Input', size: [...value.size], value: storeValue(value.value, depth) };
  if (isTextureLike(value)) return storeValue(/** @type {any} */ (value).toArray({ flat: false }), depth + 1);
  const image = (isImage || !isPlainRecord(value)) && imageOf(value, isImage);
  if (image) return { $type: 'Image', size: [...image.sizes], values: Array.from(image.data) };
  if (isList(value) && isDetached(value)) throw new ValueError('is a typed array whose buffer has been detached');
  const Type = /** @type {Function | undefined} */ (typedArrayClass(value));
  if (Type) return { $type: Type.name, values: Array.from(/** @type {TypedArray} */ (value), storeElement) };
  if (Array.isArray(value)) return convertEach(value, storeValue, depth);
  if (isRecord(value)) return storeRecord(value, depth);
  throw new ValueError(`is ${describe(value)}, which cannot be stored`);
}

/**
 * @param {{ values?: unknown }} stored
 * @param {new (numbers: number[]) => TypedArray} Type
 */
function restoreElements({ values }, Type) {
  if (!Array.isArray(values)) throw new ValueError('has no list of values');
  const numbers = Array.from(values, restoreElement);
  const data = new Type(numbers);
  const misfit = numbers.find((number, index) => !Object.is(number, data[index]));
  if (misfit !== undefined) throw new ValueError(`holds ${misfit}, which does not fit its type`);
  return data;
}

/**
 * @param {unknown} size
 * @param {number} components
 * @param {number} length
 * @param {number} [most] The most axes that it may have.
 * @returns {asserts size is number[]}
 */
function checkSize(size, components, length, most) {
  if (!Array.isArray(size) || countCells(size, 'a stored size', 0, most) * components !== length) {
    throw new ValueError(`has ${length} elements, which does not match its size`);
  }
}

/** @type {Record<string, (stored: any, depth: number) => unknown>} */
const RESTORERS = {
  ...Object.fromEntries(
    Object.values(ELEMENT_TYPES).map(({ Type }) => [Type.name, stored => restoreElements(stored, Type)]),
  ),

  Number: ({ value }) => restoreElement(value),

  Undefined: () => undefined,

  Object({ members }, depth) {
    if (!isRecord(members)) throw new ValueError('has no members');
    return convertEach(members, restoreValue, depth);
  },

  Input({ size, value }, depth) {
    const [list] = convertEach([value], restoreValue, depth);
    if (!isList(list)) throw new ValueError('has no list of values');
    checkSize(size, 1, list.length, MAX_RANK);
    return new Input(list, size);
  },

  // A texture belongs to a GPU, so it comes back as the arrays that it held.
  Texture(stored) {
    const { size, components, element = 'float32' } = stored;
    if (!Object.hasOwn(ELEMENT_TYPES, element)) throw new ValueError(`has the unknown element type '${element}'`);
    const data = restoreElements(stored, ELEMENT_TYPES[element].Type);
    if (!Number.isInteger(components) || components < 1 || components > MAX_COMPONENTS) {
      throw new ValueError(`has ${describe(components)} components in a cell`);
    }
    checkSize(size, components, data.length);
    return nest(data, components === 1 ? size : [components, ...size]);
  },

  Image(stored) {
    const data = restoreElements(stored, Uint8ClampedArray);
    checkSize(stored.size, CHANNELS, data.length);
    const [width, height, count] = stored.size;
    if (!(width * height > 0)) throw new ValueError('is an image with no pixels');
    const length = width * height * CHANNELS;
    /** @type {(start: number) => StoredImage} */
    const imageAt = start => new StoredImage(width, height, data.subarray(start, start + length));
    return count === undefined ? imageAt(0) : Array.from({ length: count }, (_, index) => imageAt(index * length));
  },
};

/**
 * @param {unknown} stored
 * @param {number} [depth]
 * @returns {any}
 */
function restoreValue(stored, depth = 0) {
  if (Array.isArray(stored)) return convertEach(stored, restoreValue, depth);
  if (!isRecord(stored)) return stored;
  if (!Object.hasOwn(stored, '$type')) return convertEach(stored, restoreValue, depth);
  const type = String(stored.$type);
  if (!Object.hasOwn(RESTORERS, type)) throw new ValueError(`has the unknown $type '${type}'`);
  return RESTORERS[type](stored, depth);
}

module.exports = { asStoredRecord, restoreValue, storeValue };
