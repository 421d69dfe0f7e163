// Writes a kernel's arguments and constants to a frame.
'use strict';

const { Input } = require('./input');
const { layOutInput, layOutList } = require('./layout');
const { describe, isList, isRecord } = require('./objects');
const { parameterNames } = require('./source');
const { ValueError } = require('./value-error');

/** @import { DeclaredType } from './declared-types' */
/** @import { Frame } from './frame' */
/** @import { Mode } from './modes' */

// The engine's limit on records and lists within each other. Here it stops one that contains itself.
const MAX_DEPTH = 16;

/**
 * Writes the kinds of value that arguments and constants share, and says whether this is one.
 * @param {Frame} frame
 * @param {unknown} value
 * @param {DeclaredType | undefined} type
 * @param {Mode} mode
 */
function writeData(frame, value, type, mode) {
  const vector = type?.vector ?? null;
  const Arithmetic = mode.cpu ? Float64Array : Float32Array;
  if (typeof value === 'number' && !vector) frame.addNumber(type?.integer && !mode.cpu ? Math.trunc(value) : value);
  else if (typeof value === 'boolean' && !vector) frame.addBoolean(value);
  else if (isList(value)) frame.addArray(layOutList(value, vector, Arithmetic, frame.scratch));
  else if (value instanceof Input) frame.addArray(layOutInput(value, vector, Arithmetic, frame.scratch));
  else if (vector) throw new ValueError(`is ${describe(value)}, but is declared as ${vector.name}`);
  else return false;
  return true;
}

/**
 * @param {Frame} frame
 * @param {unknown[]} values
 * @param {(DeclaredType | undefined)[]} types
 * @param {Mode} mode
 * @param {string} source The kernel's, to name an argument that is refused.
 */
function writeArguments(frame, values, types, mode, source) {
  frame.beginList(values.length);
  let index = 0;
  try {
    for (; index < values.length; index++) {
      if (!writeData(frame, values[index], types[index], mode)) {
        throw new ValueError(`is ${describe(values[index])}, but must be a number, a boolean, an array or an Input`);
      }
    }
  } catch (error) {
    throw ValueError.named(error, 'argument', parameterNames(source)[index] ?? `arguments[${index}]`);
  }
}

/**
 * Whether a value is an array whose elements, at any depth, are records.
 * @param {unknown} value
 * @returns {value is unknown[]}
 */
function holdsRecords(value) {
  let element = value;
  for (let depth = 0; depth < MAX_DEPTH && Array.isArray(element); depth++) element = element[0];
  return element !== value && isRecord(element);
}

/**
 * @param {Frame} frame
 * @param {unknown} value
 * @param {DeclaredType | undefined} type
 * @param {Mode} mode
 * @param {number} depth
 */
function writeConstant(frame, value, type, mode, depth) {
  /** @type {(item: unknown, step: string) => void} */
  const writeItem = (item, step) => {
    try {
      writeConstant(frame, item, undefined, mode, depth + 1);
    } catch (error) {
      throw ValueError.within(error, step);
    }
  };
  if (depth > MAX_DEPTH) throw new ValueError(`is nested more than ${MAX_DEPTH} deep, or contains itself`);
  if (holdsRecords(value)) {
    frame.beginList(value.length);
    for (const [index, item] of value.entries()) writeItem(item, `[${index}]`);
  } else if (!writeData(frame, value, type, mode)) {
    if (!isRecord(value)) {
      throw new ValueError(`is ${describe(value)}, but must be a number, a boolean, an array, an Input or a record`);
    }
    // Labels and methods are of no use to a kernel, and are refused only if it asks for one.
    const names = Object.keys(value).filter(name => !['string', 'function'].includes(typeof value[name]));
    frame.beginRecord(names);
    for (const name of names) writeItem(value[name], `.${name}`);
  }
}

/**
 * @param {Frame} frame
 * @param {Record<string, unknown>} constants
 * @param {Map<string, DeclaredType>} types
 * @param {Mode} mode
 */
function writeConstants(frame, constants, types, mode) {
  const names = Object.keys(constants);
  frame.beginRecord(names);
  for (const name of names) {
    try {
      writeConstant(frame, constants[name], types.get(name), mode, 0);
    } catch (error) {
      throw ValueError.named(error, 'constant', name);
    }
  }
}

module.exports = { writeArguments, writeConstants };
