// Writes a kernel's arguments to a frame, and the kinds of value that its constants share with them.
'use strict';

const { ELEMENT_TYPES } = require('./elements');
const { IMAGE } = require('./frame');
const { imageOf, picturesOf } = require('./images');
const { Input } = require('./input');
const { layOutInput, layOutList } = require('./layout');
const { inFloat64 } = require('./modes');
const { describe, isList, typedArrayClass } = require('./objects');
const { currentRecording, meaningOf } = require('./recording');
const { RowCopy } = require('./row-copy');
const { parameterNames } = require('./signature');
const { Texture } = require('./texture');
const { ValueError } = require('./value-error');

/** @import { DeclaredType } from './declared-types' */
/** @import { Frame, Layout } from './frame' */
/** @import { Mode } from './modes' */
/** @import { TypedArray } from './objects' */

// A longer list hides the cost of finding its layout.
const MAX_SHORT_LENGTH = 1024;

const PIXELS = { components: 4, flags: IMAGE, type: ELEMENT_TYPES.uint8 };

const KINDS = 'a number, a boolean, an array, an Input, a texture';

/**
 * @param {Frame} frame
 * @param {Layout} layout
 */
function writeLayout(frame, layout) {
  if (layout.kinds === undefined && !layout.starts?.length) frame.addArray(layout);
  else frame.addIrregular(layout);
}

/**
 * @param {Frame} frame
 * @param {Texture} texture
 * @param {Mode} mode
 */
function writeTexture(frame, { texture: storage }, mode) {
  if (storage.references === 0) throw new ValueError('is a texture that has been deleted');
  if (mode.float64 && storage.unrounded) frame.addArray(storage.unrounded);
  else storage.addAsInput(frame);
}

/**
 * Says whether the value is an image.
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
 * Writes the kinds of value that arguments and constants share, and says whether this is one.
 * @param {Frame} frame
 * @param {any} value
 * @param {DeclaredType | undefined} type
 * @param {Mode} mode
 * @returns {boolean}
 */
function writeData(frame, value, type, mode) {
  const vector = type?.vector ?? null;
  const Arithmetic = mode.float64 ? Float64Array : Float32Array;
  if (typeof value === 'number' && !vector) frame.addNumber(type?.integer && !mode.cpu ? Math.trunc(value) : value);
  else if (typeof value === 'boolean' && !vector) frame.addBoolean(value);
  else if (value instanceof Texture) writeTexture(frame, value, mode);
  else if (isList(value)) writeLayout(frame, layOutList(value, vector, Arithmetic, frame.scratch));
  else if (value instanceof Input) writeLayout(frame, layOutInput(value, vector, Arithmetic, frame.scratch));
  else if (isTextureLike(value)) writeLayout(frame, layOutList(listFrom(value), vector, Arithmetic, frame.scratch));
  else if (vector) throw new ValueError(`is ${describe(value)}, but is declared as ${vector.name}`);
  else return false;
  return true;
}

/**
 * Such as the result of an exported kernel, or a texture or an Input from another copy of the library.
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

/**
 * Writes a pipeline's placeholder or an image, and says whether the value is one.
 * @param {Frame} frame
 * @param {unknown} value
 * @param {DeclaredType | undefined} type
 * @param {Mode} mode
 */
function writeRarity(frame, value, type, mode) {
  const meaning = meaningOf(value);
  if (!meaning) return writeImage(frame, value, type);
  if (meaning.recording !== currentRecording()) {
    throw new ValueError(`is a pipeline's handle, which has no value outside that pipeline's function`);
  }
  meaning.recording.write(frame, meaning, type, mode);
  return true;
}

/**
 * @param {Frame} frame
 * @param {unknown[]} values
 * @param {number} index
 * @param {DeclaredType | undefined} type
 * @param {Mode} mode
 * @param {string} source The function's, to name an argument that is refused.
 */
function writeArgument(frame, values, index, type, mode, source) {
  const value = values[index];
  const isCommon = typeof value !== 'object' || value instanceof Texture || ArrayBuffer.isView(value);
  try {
    if ((isCommon || !writeRarity(frame, value, type, mode)) && !writeData(frame, value, type, mode)) {
      throw new ValueError(`is ${describe(value)}, but must be ${KINDS} or an image`);
    }
  } catch (error) {
    throw ValueError.named(error, 'argument', parameterNames(source)[index] ?? `arguments[${index}]`);
  }
}

/** @param {unknown} value */
function isFilledTypedArray(value) {
  return ArrayBuffer.isView(value) && typedArrayClass(value) && /** @type {TypedArray} */ (value).length > 0;
}

/**
 * Writes an array if it is a short list of ordinary numbers, and says whether it is.
 * @param {Frame} frame
 * @param {unknown[]} list
 * @param {Mode} mode
 */
function writeShortList(frame, list, mode) {
  const { length } = list;
  if (length === 0 || length > MAX_SHORT_LENGTH) return false;
  const data = frame.scratch.take(mode.float64 ? Float64Array : Float32Array, length);
  const copy = new RowCopy(data);
  if (!copy.addIfUsual(list)) return false;
  frame.addTypedArray(data, copy.flags);
  frame.isRounded ||= copy.hasFraction;
  return true;
}

/**
 * Writes a value with no declared type if it is of a kind that needs no adapting, and says whether it is.
 * @param {Frame} frame
 * @param {any} value
 * @param {Mode} mode
 */
function writeSimply(frame, value, mode) {
  if (typeof value === 'number') frame.addNumber(value);
  else if (isFilledTypedArray(value)) frame.addTypedArray(value);
  else if (value instanceof Texture && value.texture.references > 0) writeTexture(frame, value, mode);
  else return Array.isArray(value) && writeShortList(frame, value, mode);
  return true;
}

/**
 * If the call turns out to be in float64, plain arrays are written again, with nothing rounded.
 * @param {Frame} frame
 * @param {unknown[]} values
 * @param {(DeclaredType | undefined)[]} types
 * @param {Mode} mode
 * @param {string} source
 */
function writeArguments(frame, values, types, mode, source) {
  frame.mark();
  frame.beginList(values.length);
  for (let index = 0; index < values.length; index++) {
    const type = index < types.length ? types[index] : undefined;
    if (type || !writeSimply(frame, values[index], mode)) writeArgument(frame, values, index, type, mode, source);
  }
  if (frame.isWide && frame.isRounded && mode.widens) {
    frame.rewind();
    writeArguments(frame, values, types, inFloat64(mode), source);
  }
}

module.exports = { isTextureLike, writeArgument, writeArguments, writeData, writeImage, writeLayout };
