// Provides the members of gpu.js's `utils` that programs use.
'use strict';

const { describe, isList } = require('../base/objects');
const { threeSizes } = require('../base/sizes');
const { bodyOf, declaredName, parameterNames, signatureOf, withoutComments } = require('../source/signature');
const { Input } = require('../values/input');
const { Texture } = require('../values/texture');
const { inferredType } = require('./inferred-types');

/** @import { List, TypedArray } from '../base/objects' */

// The text before the `return` is ignored, because it may be a directive or a coverage tool's counters.
const RETURNED_NAME = /\breturn[\s(]+([\p{ID_Start}$_][\p{ID_Continue}$]*)[\s);]*$/u;

/**
 * Returns the name that a variable has after minifying, from the text of `() => variable`.
 * @param {Function} reference
 */
function getMinifySafeName(reference) {
  const name = RETURNED_NAME.exec(withoutComments(getFunctionBodyFromString(String(reference))))?.[1];
  if (name) return name;
  throw new Error('Unrecognized function type. Write `() => name` or `function () { return name; }`');
}

/** @param {unknown} value */
function isFunction(value) {
  return typeof value === 'function';
}

/** @param {unknown} value */
function isFunctionString(value) {
  return typeof value === 'string' && /^function/i.test(value);
}

/** @param {string} source */
function getFunctionNameFromString(source) {
  return declaredName(source) ?? null;
}

/** @param {string} source */
function getFunctionBodyFromString(source) {
  const signature = signatureOf(source);
  return signature ? bodyOf(source, signature) : '';
}

/** @param {any} value */
function isArray(value) {
  return typeof value?.length === 'number';
}

/**
 * Returns the sizes of a nested array, an Input or a texture, x first.
 * @param {unknown} value
 * @param {boolean} [pad] Whether to give three, with 1 for a missing axis.
 */
function getDimensions(value, pad) {
  /** @type {number[]} */
  const sizes = [];
  if (value instanceof Input) sizes.push(...value.size);
  else if (value instanceof Texture) sizes.push(...value.output);
  else for (let level = value; isList(level); level = level[0]) sizes.unshift(level.length);
  if (sizes.length === 0) throw new Error(`Unknown dimensions of ${describe(value)}`);
  return Int32Array.from(pad && sizes.length < 3 ? threeSizes(sizes) : sizes);
}

/**
 * @param {List} nested
 * @param {TypedArray} target
 */
function flattenTo(nested, target) {
  let offset = 0;
  /** @param {any} list */
  const append = list => {
    if (isList(list[0])) {
      list.forEach(append);
    } else {
      target.set(list, offset);
      offset += list.length;
    }
  };
  append(nested);
}

/**
 * Cuts an array into rows. Those of a typed array are views of it.
 * @param {List} array
 * @param {number} width
 */
function splitArray(array, width) {
  return Array.from({ length: Math.ceil(array.length / width) }, (_, row) => {
    const start = row * width;
    return Array.isArray(array) ? array.slice(start, start + width) : array.subarray(start, start + width);
  });
}

/**
 * Returns a copy of RGBA pixels, upside down.
 * @param {Uint8Array | Uint8ClampedArray} pixels
 * @param {number} width
 * @param {number} height
 */
function flipPixels(pixels, width, height) {
  const rowBytes = 4 * width;
  // Unlike `slice`, this copies a Buffer too.
  const flipped = Uint8Array.prototype.slice.call(pixels);
  for (let row = 0; row < height; row++) {
    flipped.set(pixels.subarray(row * rowBytes, (row + 1) * rowBytes), (height - 1 - row) * rowBytes);
  }
  return flipped;
}

function systemEndianness() {
  return new Uint8Array(Uint16Array.of(1).buffer)[0] === 1 ? 'LE' : 'BE';
}

const utils = {
  flattenTo,
  flipPixels,
  getArgumentNamesFromString: parameterNames,
  getDimensions,
  getFunctionBodyFromString,
  getFunctionNameFromString,
  getMinifySafeName,
  getVariableType: inferredType,
  isArray,
  isFunction,
  isFunctionString,
  splitArray,
  systemEndianness,
};

module.exports = { utils };
