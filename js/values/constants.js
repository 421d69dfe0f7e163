// Writes a kernel's constants to a frame.
'use strict';

const { describe, isRecord } = require('../base/objects');
const { ValueError } = require('../base/value-error');
const { KINDS } = require('../engine/codes');
const { inFloat64 } = require('../settings/modes');
const { writeData, writeImage, writeLayout } = require('./arguments');
const { isPlainRecord } = require('./images');
const { layOutList } = require('./layout');
const { Columns, MAX_DEPTH, OPAQUE, columnsOf, holdsRecords, membersOf } = require('./records');
const { Texture } = require('./texture');

/** @import { Frame } from '../engine/frame' */
/** @import { DeclaredType } from '../settings/declared-types' */
/** @import { Mode } from '../settings/types' */

/**
 * @typedef {object} Writing
 * @property {Frame} frame
 * @property {Mode} mode
 * @property {Texture[]} textures Receives the textures that are met.
 */

/**
 * Writes one field of a list of records. If it is always whole it is stored as integers, so that it stays exact as any
 * whole constant does.
 * @param {Writing} writing
 * @param {unknown[]} column
 */
function writeColumn({ frame, mode }, column) {
  const layout = layOutList(column, null, mode.float64 ? Float64Array : Float32Array, frame.scratch);
  const fitting = layout.flags && [Int16Array, Int32Array].map(Type => new Type(layout.data))
    .find(data => data.every((element, index) => Object.is(element, layout.data[index])));
  writeLayout(frame, fitting ? { ...layout, data: fitting, flags: 0 } : layout);
}

/**
 * @param {Writing} writing
 * @param {unknown} value The result of `columnsOf`, or a part of that.
 */
function writeColumns(writing, value) {
  if (value instanceof Columns) {
    writing.frame.beginColumns();
    writeColumns(writing, value.item);
  } else if (value instanceof Map) {
    writeMembers(writing, value, column => writeColumns(writing, column));
  } else if (Array.isArray(value)) {
    writeColumn(writing, value);
  } else {
    writing.frame.addCount(KINDS.OPAQUE);
  }
}

/**
 * @param {Writing} writing
 * @param {Map<string, unknown>} members
 * @param {(member: unknown) => void} write
 */
function writeMembers({ frame }, members, write) {
  frame.beginRecord([...members.keys()]);
  for (const [name, member] of members) within(`.${name}`, () => write(member));
}

/**
 * @param {string} step
 * @param {() => void} write
 */
function within(step, write) {
  try {
    write();
  } catch (error) {
    throw ValueError.within(error, step);
  }
}

/**
 * @param {Writing} writing
 * @param {unknown[]} list
 * @param {number} depth
 */
function writeRecords(writing, list, depth) {
  const columns = columnsOf(list);
  if (columns) return writeColumns(writing, columns);
  writing.frame.beginList(list.length);
  for (const [index, item] of list.entries()) within(`[${index}]`, () => writeConstant(writing, item, depth + 1));
}

/**
 * @param {Writing} writing
 * @param {unknown} value
 * @param {number} depth
 * @param {DeclaredType} [type]
 */
function writeConstant(writing, value, depth, type) {
  const { frame, mode } = writing;
  if (depth > MAX_DEPTH) throw new ValueError(`is nested more than ${MAX_DEPTH} deep, or contains itself`);
  if (value === OPAQUE) return frame.addCount(KINDS.OPAQUE);
  if (value === null || value === undefined) return frame.addCount(value === null ? KINDS.NULL : KINDS.UNDEFINED);
  if (value instanceof Texture) writing.textures.push(value);
  else if ((type?.image || !isPlainRecord(value)) && writeImage(frame, value, type)) return;
  if (holdsRecords(value)) return writeRecords(writing, value, depth);
  if (writeData(frame, value, type, mode)) return;
  if (!isRecord(value)) {
    const kinds = 'a number, a boolean, an array, an Input, a texture, an image or a record';
    throw new ValueError(`is ${describe(value)}, but must be ${kinds}`);
  }
  writeMembers(writing, membersOf(value), member => writeConstant(writing, member, depth + 1));
}

/**
 * @param {Writing} writing
 * @param {Map<string, unknown>} constants
 * @param {Map<string, DeclaredType>} types
 */
function writeEach(writing, constants, types) {
  writing.frame.beginRecord([...constants.keys()]);
  for (const [name, value] of constants) {
    try {
      writeConstant(writing, value, 0, types.get(name));
    } catch (error) {
      throw ValueError.named(error, 'constant', name);
    }
  }
  return writing.textures;
}

/**
 * Writes the record of a kernel's constants. Plain arrays keep all their digits if the constants, or the arguments,
 * make the call compute in float64.
 * @param {Frame} frame
 * @param {Record<string, unknown>} constants
 * @param {Map<string, DeclaredType>} types
 * @param {Mode} mode
 * @param {boolean} hasWideArguments
 */
function writeConstants(frame, constants, types, mode, hasWideArguments) {
  const members = membersOf(constants);
  frame.mark();
  const textures = writeEach({ frame, mode, textures: [] }, members, types);
  const { isWide, isRounded } = frame;
  if (mode.widens && isRounded && (isWide || hasWideArguments)) {
    frame.rewind();
    writeEach({ frame, mode: inFloat64(mode), textures: [] }, members, types);
  }
  return { textures, isWide, followsArguments: mode.widens && isRounded && !isWide };
}

module.exports = { writeConstants };
