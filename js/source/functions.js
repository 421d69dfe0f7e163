// Normalises the ways in which a program can give a kernel, an added function or a kernel map: as a function, as text,
// or as a record.
'use strict';

const { describe, isRecord } = require('../base/objects');
const { typesOfAdded } = require('./argument-types');
const { declaredName } = require('./signature');

/** @import { AddedFunction, FunctionEntry, FunctionRecord, FunctionSettings } from './types' */
/** @import { NativeFunction, SubKernel } from './types' */

const NATIVE_CODE = /^function[^{]*\{\s*\[native code\]\s*\}$/;

/** @param {string} text */
function isNativeText(text) {
  return NATIVE_CODE.test(text);
}

/**
 * @param {unknown} source A function or its text.
 * @param {string} complaint How to begin the error if it is neither.
 */
function functionText(source, complaint) {
  if (typeof source === 'string') return source;
  if (typeof source !== 'function') {
    throw new TypeError(`${complaint}: expected a function or its text, but got ${describe(source)}`);
  }
  const text = Function.prototype.toString.call(source);
  if (isNativeText(text)) {
    throw new TypeError(`${complaint}: '${source.name}' is bound or built in, so it has no text to compile`);
  }
  return text;
}

/**
 * @param {FunctionEntry} entry
 * @param {FunctionSettings | null} [settings]
 * @returns {AddedFunction}
 */
function addedFunction(entry, settings) {
  const record = typeof entry === 'object' && isRecord(entry) ? entry : { source: entry };
  const given = { ...record, ...record.settings, ...settings };
  const source = functionText(record.source, 'function not properly defined');
  const original = typeof record.source === 'function' ? record.source : record.original;
  // `const half = x => x / 2` has a name that its text lacks.
  const name = given.name || declaredName(source) || original?.name || undefined;
  if (name !== undefined && typeof name !== 'string') {
    throw new TypeError(`a function's name must be a string, but is ${describe(name)}`);
  }
  const argumentTypes = given.argumentTypes ? typesOfAdded(given.argumentTypes, { source, original }) : undefined;
  return { name, source, original, returnType: given.returnType ?? undefined, argumentTypes };
}

/**
 * @param {FunctionRecord} entry
 * @returns {NativeFunction}
 */
function nativeFunction(entry) {
  const added = addedFunction(entry);
  if (!added.name) throw new Error('a native function needs a name');
  return { ...added, name: added.name };
}

/**
 * @param {FunctionRecord & { property?: string | number }} entry
 * @returns {SubKernel}
 */
function subKernel(entry) {
  if (!entry?.source) throw new Error('subKernel missing "source" property');
  const added = addedFunction(entry);
  const { property } = entry;
  if (property === undefined || property === null) throw new Error('subKernel missing "property" property');
  if (!added.name) throw new Error('subKernel missing "name" property');
  return { ...added, name: added.name, property };
}

/**
 * Makes the reader of a setting that is a list of functions, or an object that has them by name.
 * @template T
 * @param {string} name
 * @param {(entry: any) => T} read
 * @returns {(entries: unknown) => T[]}
 */
function listOf(name, read) {
  return entries => {
    if (Array.isArray(entries)) return [...entries].map(entry => read(entry));
    if (isRecord(entries)) return Object.entries(entries).map(([key, source]) => read({ name: key, source }));
    throw new TypeError(`${name} must be an array, but is ${describe(entries)}`);
  };
}

const addedFunctions = listOf('functions', addedFunction);
const nativeFunctions = listOf('nativeFunctions', nativeFunction);
const subKernels = listOf('subKernels', subKernel);

/**
 * Returns the `subKernels` of a kernel map.
 * @param {unknown} map Functions in an array, or by the keys that their results are to have.
 */
function mappedFunctions(map) {
  if (Array.isArray(map)) return Array.from(map, (entry, property) => subKernel({ ...addedFunction(entry), property }));
  if (!isRecord(map)) throw new TypeError(`a kernel map must be an array or an object, but is ${describe(map)}`);
  return Object.entries(/** @type {Record<string, FunctionEntry>} */ (map)).map(([property, entry]) => {
    const added = addedFunction(entry);
    const name = typeof entry === 'object' ? added.name : declaredName(added.source);
    return subKernel({ ...added, name: name ?? property, property });
  });
}

module.exports = {
  addedFunction, addedFunctions, functionText, isNativeText, mappedFunctions, nativeFunctions, subKernels,
};
