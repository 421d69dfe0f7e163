// The text of kernels and of the functions that they call.
'use strict';

const { describe, isRecord } = require('./objects');
const { mayBeMinified } = require('./renaming');
const { declaredName, parameterNames } = require('./signature');

/**
 * @typedef {object} FunctionSettings
 * @property {string} [name]
 * @property {string} [returnType]
 * @property {(string | undefined)[] | Record<string, string>} [argumentTypes]
 */

/** @typedef {Function | string} Source */
/** @typedef {FunctionSettings & { source: Source, original?: Function, settings?: FunctionSettings }} FunctionRecord */
/** @typedef {Source | FunctionRecord} FunctionEntry */

/**
 * @typedef {object} AddedFunction
 * @property {string} [name] What kernels call it, if not the name in its text.
 * @property {string} source
 * @property {Function} [original] The object that the text came from.
 * @property {string} [returnType]
 * @property {(string | undefined)[]} [argumentTypes] By position.
 */

/** @typedef {AddedFunction & { name: string }} NativeFunction Its source is GLSL or JavaScript. */
/** @typedef {AddedFunction & { name: string, property: string | number }} SubKernel */

const NATIVE_CODE = /^function[^{]*\{\s*\[native code\]\s*\}$/;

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
  if (NATIVE_CODE.test(text)) {
    throw new TypeError(`${complaint}: '${source.name}' is bound or built in, so it has no text to compile`);
  }
  return text;
}

/**
 * @param {unknown} types In order, or by the parameters' names.
 * @param {string} source
 * @returns {(string | undefined)[]}
 */
function typesByPosition(types, source) {
  if (Array.isArray(types)) return [...types];
  if (!isRecord(types)) throw new TypeError(`argumentTypes must be an array or an object, but is ${describe(types)}`);
  const byName = new Map(Object.entries(/** @type {Record<string, string>} */ (types)));
  return parameterNames(source).map(parameter => byName.get(parameter));
}

/**
 * A minifier renames parameters but not keys, so afterwards a key names no parameter, or by chance the wrong one.
 * Only 'Integer' changes what an added function computes, and it is safe where every parameter has it.
 * @param {unknown} types
 * @param {{ source: string, original?: Function }} given
 */
function typesOfAdded(types, given) {
  const positional = typesByPosition(types, given.source);
  const integers = Object.entries(isRecord(types) ? types : {}).filter(([, type]) => type === 'Integer');
  const parameters = parameterNames(given.source);
  const [doubtful] = integers.find(([key]) => !parameters.includes(key) || mayBeMinified(key, given)) ?? [];
  if (doubtful === undefined) return positional;
  if (integers.length === parameters.length) return parameters.map(() => 'Integer');
  throw new Error(
    `unable to find argument ${doubtful} of a function that takes (${parameters.join(', ')}); give its ` +
      `argumentTypes as an array, since a minifier renames parameters`,
  );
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
 * The `subKernels` of a kernel map.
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
  addedFunction, addedFunctions, declaredName, functionText, mappedFunctions, nativeFunction, nativeFunctions,
  parameterNames, subKernel, subKernels, typesByPosition,
};
