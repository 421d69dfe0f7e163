// gpu.js's cpu mode lets a kernel that has run be exported with no sample arguments. Keeping the real ones for that
// would hold on to their memory, so only their shapes are kept.
'use strict';

const { Input } = require('./input');
const { isList, typedArrayClass } = require('./objects');

// A grid of vectors has the most. It stops a list that contains itself.
const MAX_DEPTH = 4;

/**
 * @param {unknown} value
 * @param {number} depth
 * @returns {(() => any) | null} Makes a value of the same kind and size.
 */
function likenessOf(value, depth) {
  if (typeof value === 'number' || typeof value === 'boolean') return constantly(value);
  if (!isList(value)) return depth === 0 && value instanceof Input ? likenessOfInput(value) : null;
  const Type = typedArrayClass(value);
  if (Type) return zeros(Type, value.length);
  const makeItem = depth < MAX_DEPTH && likenessOf(value.length > 0 ? value[0] : 0, depth + 1);
  return makeItem ? repeated(makeItem, value.length) : null;
}

// These stand apart from likenessOf, where a closure might keep the value alive.

/** @type {(value: unknown) => () => unknown} */
const constantly = value => () => value;

/** @type {(Type: any, length: number) => () => unknown} */
const zeros = (Type, length) => () => new Type(length);

/** @type {(makeItem: () => unknown, length: number) => () => unknown} */
const repeated = (makeItem, length) => () => new Array(length).fill(makeItem());

/** @param {Input} input */
function likenessOfInput({ value, size }) {
  const makeValue = likenessOf(value, 1);
  return makeValue && (() => new Input(makeValue(), size));
}

/**
 * @param {unknown[]} values The arguments of a call.
 * @returns {() => unknown[]} Makes sample arguments like them, or none if one is a texture or an image.
 */
function samplesLike(values) {
  const makers = values.map(value => likenessOf(value, 0));
  return () => (makers.every(make => make !== null) ? makers.map(make => make()) : []);
}

module.exports = { samplesLike };
