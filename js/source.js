// The text of kernels and of the functions that they call.
'use strict';

const { describe, isRecord } = require('./objects');

/** @typedef {{ name?: string }} FunctionSettings gpu.js's types are accepted too; the engine infers them. */
/** @typedef {Function | string} Source */
/** @typedef {Source | { source: Source, name?: string, settings?: FunctionSettings }} FunctionEntry */

/**
 * @typedef {object} AddedFunction
 * @property {string | undefined} name What kernels call it, if not the name in its text.
 * @property {string} source
 */

const NATIVE_CODE = /^function[^{]*\{\s*\[native code\]\s*\}$/;
const NAMED_FUNCTION = /^function\s+[^\s(]/;
const COMMENTS = /\/\*[^]*?\*\/|\/\/.*/g;
const PATTERN = /[[{][^[\]{}]*[\]}]/;
const PARAMETERS = /^\s*([^\s(=]+)\s*=>|\(([^)]*)\)/;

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
 * @param {FunctionEntry} entry
 * @param {FunctionSettings} [settings]
 * @returns {AddedFunction}
 */
function addedFunction(entry, settings) {
  if (typeof entry === 'object' && isRecord(entry)) {
    return addedFunction(entry.source, { name: entry.name, ...entry.settings, ...settings });
  }
  const source = functionText(entry, 'function not properly defined');
  // `const half = x => x / 2` has a name that its text lacks.
  const givenName = typeof entry === 'function' && !NAMED_FUNCTION.test(source) ? entry.name : '';
  const name = settings?.name || givenName || undefined;
  if (name !== undefined && typeof name !== 'string') {
    throw new TypeError(`a function's name must be a string, but is ${describe(name)}`);
  }
  return { name, source };
}

/**
 * @param {unknown} entries
 * @returns {AddedFunction[]}
 */
function addedFunctions(entries) {
  if (!Array.isArray(entries)) throw new TypeError(`functions must be an array, but is ${describe(entries)}`);
  return Array.from(entries, entry => addedFunction(entry));
}

/**
 * The names of a function's parameters, for matching `argumentTypes` and for error messages.
 * @param {string} source
 */
function parameterNames(source) {
  const match = PARAMETERS.exec(source.replace(COMMENTS, ' '));
  let parameters = match?.[1] ?? match?.[2] ?? '';
  while (PATTERN.test(parameters)) parameters = parameters.replace(PATTERN, '(pattern)');
  return parameters.split(',').map(parameter => parameter.split('=')[0].trim()).filter(Boolean);
}

module.exports = { addedFunction, addedFunctions, functionText, parameterNames };
