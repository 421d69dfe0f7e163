// Recognises images among arguments and constants, and reads their pixels. An image is an ImageData or an object like
// it, a canvas, or an array of those.
'use strict';

const { isList, isRecord, typedArrayClass } = require('../base/objects');
const { ValueError } = require('../base/value-error');
const engine = require('../engine');
const { isPicture, pixelsOfPicture, sizeOfPicture } = require('../engine/web/pictures');

/** @import { TypedArray } from '../base/objects' */

/** @typedef {{ data: TypedArray, sizes: number[] }} Image RGBA bytes, with the top row first. */

const PIXEL_BYTES = 4;

/**
 * Maps a canvas that has no pixels of its own to a function that reads what a kernel last drew on it.
 * @type {WeakMap<object, () => { data: TypedArray, width: number, height: number }>}
 */
const drawings = new WeakMap();

/**
 * Turns a picture upside down, in place.
 * @template {TypedArray} Pixels
 * @param {Pixels} pixels
 * @param {number} height
 */
function flipRows(pixels, height) {
  const length = pixels.length / height;
  const spare = pixels.slice(0, length);
  for (let top = 0, bottom = pixels.length - length; top < bottom; top += length, bottom -= length) {
    spare.set(pixels.subarray(top, top + length));
    pixels.copyWithin(top, bottom, bottom + length);
    pixels.set(spare, bottom);
  }
  return pixels;
}

/** @param {any} value */
function pixelsOf(value) {
  if (engine.isInBrowser && isPicture(value)) return pixelsOfPicture(value);
  const context = typeof value.getContext === 'function' ? value.getContext('2d') : null;
  if (typeof context?.getImageData === 'function') return context.getImageData(0, 0, value.width, value.height);
  return drawings.get(value)?.() ?? value;
}

/**
 * @param {unknown} value
 * @param {boolean} isDeclared
 * @returns {Image | null}
 */
function singleImage(value, isDeclared) {
  if (typeof value !== 'object' || value === null || isList(value)) return null;
  const { data, width, height } = pixelsOf(value);
  if (!isList(data) || !Number.isInteger(width) || !Number.isInteger(height)) return null;
  if (data.length !== PIXEL_BYTES * width * height) {
    throw new ValueError(`is an image of ${width} by ${height} RGBA pixels, but its data has ${data.length} elements`);
  }
  const Type = typedArrayClass(data);
  const sizes = [width, height];
  if (Type === Uint8Array || Type === Uint8ClampedArray) return { data: /** @type {TypedArray} */ (data), sizes };
  if (!isDeclared) throw new ValueError('is an image, so its data must be a Uint8ClampedArray or a Uint8Array');
  return { data: Uint8ClampedArray.from(/** @type {number[]} */ (data)), sizes };
}

/**
 * @param {unknown[]} list
 * @param {Image} first
 * @param {boolean} isDeclared
 * @returns {Image}
 */
function stackOf(list, first, isDeclared) {
  const [width, height] = first.sizes;
  const data = new Uint8Array(first.data.length * list.length);
  for (const [index, item] of list.entries()) {
    const image = index === 0 ? first : singleImage(item, isDeclared);
    if (image?.sizes[0] !== width || image.sizes[1] !== height) {
      const fault = new ValueError(`is not an image of ${width} by ${height}, as the first is`);
      throw ValueError.within(fault, `[${index}]`);
    }
    data.set(image.data, index * first.data.length);
  }
  return { data, sizes: [width, height, list.length] };
}

/**
 * Returns the pixels of an image or of a list of images, or null for any other value.
 * @param {unknown} value
 * @param {boolean} isDeclared Whether the program has given it the type of an image.
 * @returns {Image | null}
 */
function imageOf(value, isDeclared) {
  if (!Array.isArray(value)) return singleImage(value, isDeclared);
  const first = singleImage(value[0], isDeclared);
  return first && stackOf(value, first, isDeclared);
}

/**
 * Returns the browser's pictures in a value and their sizes, or null unless it is one picture or a list of pictures of
 * one size.
 * @param {unknown} value
 */
function picturesOf(value) {
  const pictures = Array.isArray(value) ? value : [value];
  if (!engine.isInBrowser || !isPicture(pictures[0]) || !pictures.every(isPicture)) return null;
  const sizes = sizeOfPicture(pictures[0]);
  if (pictures.some(picture => String(sizeOfPicture(picture)) !== String(sizes))) return null;
  return { pictures: [...pictures], sizes: pictures === value ? [...sizes, pictures.length] : sizes };
}

/**
 * Returns whether a constant is a record, or a list of them, even if it has an image's fields.
 * @param {unknown} value
 */
function isPlainRecord(value) {
  const first = Array.isArray(value) ? value[0] : value;
  if (!isRecord(first) || first.getContext || drawings.has(first)) return false;
  return (first.constructor?.name ?? 'Object') === 'Object';
}

/**
 * Returns whether an argument is surely a record, or a list of them. One with an image's fields is an image, unless its
 * data is neither bytes nor four numbers for each pixel.
 * @param {any} value
 */
function isRecordArgument(value) {
  const first = Array.isArray(value) ? value[0] : value;
  if (typeof first !== 'object' || first === null || Object.getPrototypeOf(first) !== Object.prototype) return false;
  if (first.toArray || first.mapAsync) return false;
  if (first.width === undefined) return true;
  const { data, width, height } = first;
  const isBytes = typedArrayClass(data)?.name.startsWith('Uint8');
  return !isBytes && !(isList(data) && data.length === PIXEL_BYTES * width * height) && isPlainRecord(first);
}

module.exports = { drawings, flipRows, imageOf, isPlainRecord, isRecordArgument, picturesOf };
