// Remembers the shapes of a call's arguments. gpu.js's cpu mode lets a kernel that has run be exported with no example
// arguments, and keeping the real ones for that would hold on to their memory.
'use strict';

const { isList, typedArrayClass } = require('../base/objects');
const { Input } = require('../values/input');

// No array has more levels than a grid of vectors. The limit stops a list that contains itself.
const MAX_DEPTH = 4;

/**
 * @param {unknown} value
 * @param {number} depth
 * @returns {(() => any) | null} A function that makes a value of the same kind and size.
 */
function makerLike(value, depth) {
  if (typeof value === 'number' || typeof value === 'boolean') return constantly(value);
  if (!isList(value)) return depth === 0 && value instanceof Input ? inputMakerLike(value) : null;
  const Type = typedArrayClass(value);
  if (Type) return zeros(Type, value.length);
  const makeItem = depth < MAX_DEPTH && makerLike(value.length > 0 ? value[0] : 0, depth + 1);
  return makeItem ? repeated(makeItem, value.length) : null;
}

// These are outside makerLike, where a closure might keep the value alive.

/** @type {(value: unknown) => () => unknown} */
const constantly = value => () => value;

/** @type {(Type: any, length: number) => () => unknown} */
const zeros = (Type, length) => () => new Type(length);

/** @type {(makeItem: () => unknown, length: number) => () => unknown} */
const repeated = (makeItem, length) => () => new Array(length).fill(makeItem());

/** @param {Input} input */
function inputMakerLike({ value, size }) {
  const makeValue = makerLike(value, 1);
  return makeValue && (() => new Input(makeValue(), size));
}

/**
 * @param {unknown[]} values The arguments of a call.
 * @returns {() => unknown[]} A function that makes arguments like them. It makes none if one was a texture or an image.
 */
function captureShapes(values) {
  const makers = values.map(value => makerLike(value, 0));
  return () => (makers.every(make => make !== null) ? makers.map(make => make()) : []);
}

module.exports = { captureShapes };
