// The types of the functions that a program adds to a kernel, as it gives them and as they are stored, and of
// the outer names that they use.
'use strict';

/** @import { OuterKind } from '../engine/types' */
/** @import { Usage } from './scope-text' */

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

/**
 * @typedef {object} Binding
 * @property {string} key
 * @property {Usage} usage
 * @property {boolean} isListed Whether the name is a variable that holds the key's value in JavaScript too.
 */

/**
 * A function, a number or an array of a scope, with the path that leads to it.
 * @typedef {object} Part
 * @property {string} path
 * @property {OuterKind} kind
 * @property {string} source The text of a function, or of one that returns the value; otherwise empty.
 * @property {unknown} value
 */

/**
 * What the texts and the keys say about a scope. It holds while they stay the same.
 * @typedef {object} Layout
 * @property {string[][]} keys The keys of each layer.
 * @property {Map<string, Binding>} bindings
 * @property {Part[]} constants The functions among the constants that a text names.
 * @property {Set<string>} foreign The texts of the functions that must see no short name.
 */

module.exports = {};
