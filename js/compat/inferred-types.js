// Returns gpu.js's name for the type of a value. Programs read these names back, but the engine does not use them.
'use strict';

const { Input } = require('../values/input');
const { Texture } = require('../values/texture');

/** The type of each kind of image, by the name of its class. */
const IMAGE_TYPES = new Map([
  ['HTMLImageElement', 'HTMLImage'],
  ['Image', 'HTMLImage'],
  ['HTMLCanvasElement', 'HTMLImage'],
  ['Canvas', 'HTMLImage'],
  ['HTMLVideoElement', 'HTMLVideo'],
  ['ImageBitmap', 'ImageBitmap'],
  ['ImageData', 'ImageData'],
  ['OffscreenCanvas', 'OffscreenCanvas'],
]);

/** @param {unknown} value */
function imageType(value) {
  if (typeof value !== 'object' || value === null) return undefined;
  return IMAGE_TYPES.get(Object.getPrototypeOf(value)?.constructor?.name);
}

/**
 * @param {unknown} value
 * @param {boolean} [strictIntegers]
 * @returns {string}
 */
function inferredType(value, strictIntegers) {
  if (typeof value === 'number') return strictIntegers && Number.isInteger(value) ? 'Integer' : 'Float';
  if (typeof value === 'boolean') return 'Boolean';
  if (ArrayBuffer.isView(value)) return 'Array';
  if (value instanceof Texture) return value.type;
  if (Array.isArray(value)) return isImageList(value) ? 'HTMLImageArray' : 'Array';
  return value instanceof Input ? 'Input' : imageType(value) ?? 'Unknown';
}

/** @param {unknown[]} list */
function isImageList(list) {
  const first = list[0];
  return !ArrayBuffer.isView(first) && !Array.isArray(first) && imageType(first) !== undefined;
}

module.exports = { inferredType };
