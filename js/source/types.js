// The types of the functions that a program adds to a kernel, as it gives them and as they are stored.
'use strict';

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
 * @property {string} [name] The name by which kernels call it, if that is not the name in its text.
 * @property {string} source
 * @property {Function} [original] The object that the text came from.
 * @property {string} [returnType]
 * @property {(string | undefined)[]} [argumentTypes] The type of each parameter, in order.
 */

/** @typedef {AddedFunction & { name: string }} NativeFunction Its source is GLSL or JavaScript. */

/** @typedef {AddedFunction & { name: string, property: string | number }} SubKernel */

/**
 * A function's text, and the object that it came from unless it was given as text.
 * @typedef {{ source: string, original?: Function | null }} FunctionOrigin
 */

module.exports = {};
