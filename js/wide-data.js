'use strict';

const { ELEMENT_TYPES } = require('./elements');
const { Input } = require('./input');
const { typedArrayClass } = require('./objects');
const { needsFloat64 } = require('./row-copy');
const { Texture } = require('./texture');

// A grid of vectors has the most levels. It stops a list that contains itself.
const MAX_DEPTH = 4;

/**
 * Whether a value makes the call that is given it compute in float64. A direct call learns this as it writes its
 * arguments, but a pipeline has to know before it records a step.
 * @param {unknown} value
 * @param {number} [depth]
 * @returns {boolean}
 */
function isWideData(value, depth = 0) {
  if (typeof value === 'number' || typeof value === 'string') return needsFloat64(Number(value));
  if (value instanceof Texture) return Texture.gridOf(value).type === ELEMENT_TYPES.float64;
  if (value instanceof Input) return isWideData(value.value);
  if (!Array.isArray(value)) return typedArrayClass(value) === Float64Array;
  for (let index = 0; index < value.length && depth < MAX_DEPTH; index++) {
    const item = value[index];
    if (typeof item === 'number' ? needsFloat64(item) : isWideData(item, depth + 1)) return true;
  }
  return false;
}

module.exports = { isWideData };
