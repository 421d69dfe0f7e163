// Writes a number, an array, a texture or an image to a frame, be it an argument, a constant or a field of one.
'use strict';

const { ELEMENT_TYPES, elementTypeOfClass } = require('../base/element-types');
const { describe, isGpuBuffer, isList, typedArrayClass } = require('../base/objects');
const { MAX_GRID_RANK } = require('../base/sizes');
const { ValueError } = require('../base/value-error');
const { IMAGE, TYPED } = require('../engine/codes');
const { DeferredArray } = require('../engine/deferred-array');
const { writeGpuBuffer } = require('./gpu-buffer');
const { imageOf, picturesOf } = require('./images');
const { Input } = require('./input');
const { layOutInput, layOutList } = require('./layout');
const { RowCopy } = require('./row-copy');
const { Texture } = require('./texture');

/** @import { TypedArray } from '../base/objects' */
/** @import { Frame } from '../engine/frame' */
/** @import { Layout } from '../engine/types' */
/** @import { DeclaredType } from '../settings/declared-types' */
/** @import { Mode } from '../settings/types' */

// Up to this length a list takes the fast path. For a longer one, the cost of finding its layout is negligible.
const MAX_SHORT_LENGTH = 1024;

const PIXELS = { components: 4, flags: IMAGE, type: ELEMENT_TYPES.uint8 };

/**
 * Returns the flag that tells a Uint8ClampedArray from a Uint8Array, which matters to the copies that a kernel makes.
 * @param {TypedArray} data
 */
function classFlags(data) {
  if (data.BYTES_PER_ELEMENT > 1) return 0;
  return elementTypeOfClass(data instanceof DeferredArray ? data.Type : typedArrayClass(data)).flags;
}

/** @param {TypedArray} data */
function typedArrayFlags(data) {
  return classFlags(data) | TYPED;
}

/**
 * @param {Frame} frame
 * @param {Layout} layout
 */
function writeLayout(frame, layout) {
  layout.flags |= classFlags(layout.data) | (layout.isTyped ? TYPED : 0);
  const isRegular = layout.kinds === undefined && !layout.starts?.length && layout.sizes.length <= MAX_GRID_RANK;
  if (isRegular) frame.addArray(layout);
  else frame.addIrregular(layout);
}

/**
 * @param {Frame} frame
 * @param {Texture} texture
 * @param {Mode} mode
 */
function writeTexture(frame, { texture: storage }, mode) {
  if (storage.references === 0) throw new ValueError('is a texture that has been deleted');
  if (mode.float64 && storage.unrounded && !mode.readsAsStored) frame.addArray(storage.unrounded);
  else storage.addAsInput(frame);
}

/**
 * Writes the value if it is an image, and returns whether it is.
 * @param {Frame} frame
 * @param {unknown} value
 * @param {DeclaredType | undefined} type
 */
function writeImage(frame, value, type) {
  const found = picturesOf(value);
  const image = found ? null : imageOf(value, type?.image ?? false);
  if (found) frame.addPictures(found.pictures, { ...PIXELS, sizes: found.sizes });
  if (image) frame.addArray({ ...PIXELS, ...image, rowStride: 0, planeStride: 0 });
  return Boolean(found ?? image);
}

/**
 * Writes the value if it is of a kind that both arguments and constants can have, and returns whether it is.
 * @param {Frame} frame
 * @param {any} value
 * @param {DeclaredType | undefined} type
 * @param {Mode} mode
 * @returns {boolean}
 */
function writeData(frame, value, type, mode) {
  const { scratch } = frame;
  const vector = type?.vector ?? null;
  const Arithmetic = mode.float64 ? Float64Array : Float32Array;
  if (frame.writes?.add(frame, value, vector)) return true;
  if (typeof value === 'number' && !vector) frame.addNumber(type?.integer && !mode.cpu ? Math.trunc(value) : value);
  else if (typeof value === 'boolean' && !vector) frame.addBoolean(value);
  else if (value instanceof Texture) writeTexture(frame, value, mode);
  else if (isList(value)) writeLayout(frame, layOutList(value, vector, Arithmetic, scratch, !vector));
  else if (isGpuBuffer(value)) writeGpuBuffer(frame, value, null, vector);
  else if (value instanceof Input && isGpuBuffer(value.value)) writeGpuBuffer(frame, value.value, value.size, vector);
  else if (value instanceof Input) writeLayout(frame, layOutInput(value, vector, Arithmetic, scratch));
  else if (isTextureLike(value)) writeLayout(frame, layOutList(listFrom(value), vector, Arithmetic, scratch));
  else if (vector) throw new ValueError(`is ${describe(value)}, but is declared as ${vector.name}`);
  else return false;
  return true;
}

/**
 * Returns whether a value is a grid from elsewhere, such as the result of an exported kernel, or a texture or an Input
 * from another copy of the library.
 * @param {any} value
 */
function isTextureLike(value) {
  return typeof value?.toArray === 'function' && isList(value.output ?? value.size);
}

/** @param {{ toArray: (settings: { flat: boolean }) => unknown }} value */
function listFrom(value) {
  const list = value.toArray({ flat: false });
  if (!isList(list)) throw new ValueError(`has a toArray method that gives ${describe(list)}`);
  return list;
}

/** @param {unknown} value */
function isFilledTypedArray(value) {
  return ArrayBuffer.isView(value) && typedArrayClass(value) && /** @type {TypedArray} */ (value).length > 0;
}

/**
 * Writes an array if it is a short list of ordinary numbers, and returns whether it is.
 * @param {Frame} frame
 * @param {unknown[]} list
 * @param {Mode} mode
 */
function writeShortList(frame, list, mode) {
  const { length } = list;
  if (length === 0 || length > MAX_SHORT_LENGTH) return false;
  const data = frame.scratch.take(mode.float64 ? Float64Array : Float32Array, length);
  const copy = new RowCopy(data);
  if (!copy.addIfOrdinary(list)) return false;
  frame.addTypedArray(data, copy.flags);
  frame.isRounded ||= copy.hasFraction;
  return true;
}

/**
 * Writes a value with no declared type if it is of a kind that needs no adapting, and returns whether it is.
 * @param {Frame} frame
 * @param {any} value
 * @param {Mode} mode
 */
function writeCommonValue(frame, value, mode) {
  if (typeof value === 'number') frame.addNumber(value);
  else if (frame.writes) return false;
  else if (isFilledTypedArray(value)) frame.addTypedArray(value, typedArrayFlags(value));
  else if (value instanceof Texture && value.texture.references > 0) writeTexture(frame, value, mode);
  else return Array.isArray(value) && writeShortList(frame, value, mode);
  return true;
}

module.exports = { isTextureLike, typedArrayFlags, writeCommonValue, writeData, writeImage, writeLayout };
