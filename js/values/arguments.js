// Writes a kernel's arguments to a frame.
'use strict';

const { describe, isRecord } = require('../base/objects');
const { ValueError } = require('../base/value-error');
const { referentOf } = require('../pipeline/handles');
const { currentRecording } = require('../pipeline/recording');
const { inFloat64 } = require('../settings/modes');
const { parameterNames } = require('../source/signature');
const { isTextureLike, writeCommonValue, writeData, writeImage } = require('./data');
const { isRecordArgument } = require('./images');
const { writeNested, writeRecord } = require('./nested');
const { holdsRecords } = require('./records');
const { Texture } = require('./texture');

/** @import { Frame } from '../engine/frame' */
/** @import { DeclaredType } from '../settings/declared-types' */
/** @import { Mode } from '../settings/types' */

const KINDS = 'a number, a boolean, an array, an Input, a texture, an image or a record';

/**
 * Writes a pipeline's handle, and returns whether the value is one.
 * @param {Frame} frame
 * @param {unknown} value
 * @param {DeclaredType | undefined} type
 * @param {Mode} mode
 */
function writeHandle(frame, value, type, mode) {
  const referent = referentOf(value);
  if (!referent) return false;
  const recording = currentRecording();
  if (!recording || referent.recording !== recording) {
    throw new ValueError(`is a pipeline's handle, which has no value outside that pipeline's function`);
  }
  recording.write(frame, referent, type, mode);
  return true;
}

/**
 * Writes any object but a typed array or a texture, and returns whether a kernel can take it.
 * @param {Frame} frame
 * @param {any} value
 * @param {DeclaredType | undefined} type
 * @param {Mode} mode
 */
function writeObject(frame, value, type, mode) {
  if (writeHandle(frame, value, type, mode)) return true;
  const isPlain = !type?.image && !type?.vector && isRecordArgument(value);
  if (!isPlain && writeImage(frame, value, type)) return true;
  if (holdsRecords(value) && !type?.vector) writeNested({ frame, mode, textures: null }, value, 0);
  else if (!isPlain && writeData(frame, value, type, mode)) return true;
  else if (isPlain || isRecord(value)) writeRecord({ frame, mode, textures: null }, value, 0);
  else return false;
  return true;
}

/**
 * @param {Frame} frame
 * @param {unknown[]} values
 * @param {number} index
 * @param {DeclaredType | undefined} type
 * @param {Mode} mode
 * @param {string} source The function's text, from which an error takes the argument's name.
 */
function writeArgument(frame, values, index, type, mode, source) {
  const value = values[index];
  const isCommon = typeof value !== 'object' || value instanceof Texture || ArrayBuffer.isView(value);
  try {
    if (!(isCommon ? writeData : writeObject)(frame, value, type, mode)) {
      throw new ValueError(`is ${describe(value)}, but must be ${KINDS}`);
    }
  } catch (error) {
    throw ValueError.named(error, 'argument', parameterNames(source)[index] ?? `arguments[${index}]`);
  }
}

/**
 * Writes the list of a call's arguments. If they turn out to need float64, it writes them again without rounding the
 * plain arrays.
 * @param {Frame} frame
 * @param {unknown[]} values
 * @param {(DeclaredType | undefined)[]} types
 * @param {Mode} mode
 * @param {string} source
 */
function writeArguments(frame, values, types, mode, source) {
  frame.mark();
  frame.writes?.restart();
  frame.beginList(values.length);
  for (let index = 0; index < values.length; index++) {
    const type = index < types.length ? types[index] : undefined;
    if (type || !writeCommonValue(frame, values[index], mode)) writeArgument(frame, values, index, type, mode, source);
  }
  if (frame.isWide && frame.isRounded && mode.widens) {
    frame.rewind();
    writeArguments(frame, values, types, inFloat64(mode), source);
  }
}

module.exports = { isTextureLike, writeArgument, writeArguments };
