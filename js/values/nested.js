// Writes a value that may be a record or a list of them to a frame, with all that it holds.
'use strict';

const { describe, isRecord } = require('../base/objects');
const { ValueError } = require('../base/value-error');
const { KINDS, PLAIN } = require('../engine/codes');
const { writeCommonValue, writeData, writeImage, writeLayout } = require('./data');
const { isPlainRecord } = require('./images');
const { layOutList } = require('./layout');
const { Columns, MAX_DEPTH, OPAQUE, columnsOf, holdsRecords, isOpaque, isUnrolled, membersOf } = require('./records');
const { Texture } = require('./texture');

/** @import { Frame } from '../engine/frame' */
/** @import { DeclaredType } from '../settings/declared-types' */
/** @import { Mode } from '../settings/types' */

/**
 * @typedef {object} Writing
 * @property {Frame} frame
 * @property {Mode} mode
 * @property {Texture[] | null} textures Receives the textures in a constant. It is null for an argument.
 */

/**
 * Writes one field of a list of records. If a constant's is always whole it is stored as integers, so that it stays
 * exact as any whole constant does. An argument's is stored as the same numbers would be in an array of their own.
 * @param {Writing} writing
 * @param {unknown[]} column
 */
function writeColumn({ frame, mode, textures }, column) {
  const layout = layOutList(column, null, mode.float64 ? Float64Array : Float32Array, frame.scratch);
  const fitting = textures && layout.flags && [Int16Array, Int32Array].map(Type => new Type(layout.data))
    .find(data => data.every((element, index) => Object.is(element, layout.data[index])));
  writeLayout(frame, fitting ? { ...layout, data: fitting, flags: PLAIN } : layout);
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
    writeFields(writing, [...value.keys()], Object.fromEntries(value), 0, writeColumns);
  } else if (Array.isArray(value)) {
    writeColumn(writing, value);
  } else {
    writing.frame.addCount(KINDS.OPAQUE);
  }
}

/**
 * @param {Writing} writing
 * @param {string[]} names
 * @param {Record<string, unknown>} record
 * @param {number} depth The depth of the fields.
 * @param {(writing: Writing, field: unknown, depth: number) => void} write
 */
function writeFields(writing, names, record, depth, write) {
  writing.frame.beginRecord(names);
  let at = 0;
  try {
    for (; at < names.length; at++) {
      const field = record[names[at]];
      write(writing, isOpaque(field) ? OPAQUE : field, depth);
    }
  } catch (error) {
    throw ValueError.within(error, `.${names[at]}`);
  }
}

/**
 * An argument is written at every call, so a plain one is read as it stands.
 * @param {Writing} writing
 * @param {Record<string, unknown>} record
 * @param {number} depth
 */
function writeRecord(writing, record, depth) {
  const isPlain = !writing.textures && Object.getPrototypeOf(record) === Object.prototype;
  const members = isPlain ? record : Object.fromEntries(membersOf(record));
  writeFields(writing, Object.getOwnPropertyNames(members), members, depth + 1, writeNested);
}

/**
 * A short list among the constants is compiled item by item. An argument's length may change, so it is never.
 * @param {Writing} writing
 * @param {unknown[]} list
 * @param {number} depth
 */
function writeRecords(writing, list, depth) {
  const { frame, textures } = writing;
  const columns = !(textures && isUnrolled(list)) && columnsOf(list);
  if (columns) {
    frame.writes?.note(frame, list);
    return writeColumns(writing, columns);
  }
  frame.beginList(list.length);
  for (const [index, item] of list.entries()) {
    try {
      writeNested(writing, item, depth + 1);
    } catch (error) {
      throw ValueError.within(error, `[${index}]`);
    }
  }
}

/**
 * @param {Writing} writing
 * @param {unknown} value
 * @param {number} depth
 * @param {DeclaredType} [type]
 */
function writeNested(writing, value, depth, type) {
  const { frame, mode, textures } = writing;
  if (depth > MAX_DEPTH) throw new ValueError(`is nested more than ${MAX_DEPTH} deep, or contains itself`);
  if (!textures && writeCommonValue(frame, value, mode)) return;
  if (value === OPAQUE) return frame.addCount(KINDS.OPAQUE);
  if (value === null || value === undefined) return frame.addCount(value === null ? KINDS.NULL : KINDS.UNDEFINED);
  if (value instanceof Texture) textures?.push(value);
  else if ((type?.image || !isPlainRecord(value)) && writeImage(frame, value, type)) return;
  if (holdsRecords(value)) return writeRecords(writing, value, depth);
  if (writeData(frame, value, type, mode)) return;
  if (!isRecord(value)) {
    const kinds = 'a number, a boolean, an array, an Input, a texture, an image or a record';
    throw new ValueError(`is ${describe(value)}, but must be ${kinds}`);
  }
  writeRecord(writing, value, depth);
}

module.exports = { writeNested, writeRecord };
