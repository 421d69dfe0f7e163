// Predicts, without copying a value, whether it will make a call compute in float64.
'use strict';

const { isWideElement, needsFloat64 } = require('../base/float64');
const { typedArrayClass } = require('../base/objects');
const { Input } = require('./input');
const { Texture } = require('./texture');

// No array has more levels than a grid of vectors. The limit stops a list that contains itself.
const MAX_DEPTH = 4;

/**
 * Returns whether a value makes the call that is given it compute in float64. A direct call learns this as it writes
 * its arguments, but a pipeline has to know before it records a step.
 * @param {unknown} value
 * @param {number} [depth]
 * @returns {boolean}
 */
function isWideData(value, depth = 0) {
  if (typeof value === 'number' || typeof value === 'string') return needsFloat64(Number(value));
  if (value instanceof Texture) return isWideElement(Texture.gridOf(value).type.Type.BYTES_PER_ELEMENT);
  if (value instanceof Input) return isWideData(value.value);
  if (!Array.isArray(value)) return isWideElement(typedArrayClass(value)?.BYTES_PER_ELEMENT);
  for (let index = 0; index < value.length && depth < MAX_DEPTH; index++) {
    const item = value[index];
    if (typeof item === 'number' ? needsFloat64(item) : isWideData(item, depth + 1)) return true;
  }
  return false;
}

module.exports = { isWideData };
