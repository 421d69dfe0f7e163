// Predicts, without copying a value, whether it will make a call compute in float64.
'use strict';

const { isWideElement, needsFloat64 } = require('../base/float64');
const { typedArrayClass } = require('../base/objects');
const { MAX_RANK } = require('../base/sizes');
const { Input } = require('./input');
const { somePart } = require('./parts');
const { Texture } = require('./texture');

/**
 * Works like `isWideData`, but does not look into records.
 * @param {unknown} value
 * @param {number} [depth]
 * @returns {boolean}
 */
function isWideGrid(value, depth = 0) {
  if (typeof value === 'number' || typeof value === 'string') return needsFloat64(Number(value));
  if (value instanceof Texture) return isWideElement(Texture.gridOf(value).type.Type.BYTES_PER_ELEMENT);
  if (value instanceof Input) return isWideGrid(value.value);
  if (!Array.isArray(value)) return isWideElement(typedArrayClass(value)?.BYTES_PER_ELEMENT);
  // The limit stops a list that contains itself.
  for (let index = 0; index < value.length && depth < MAX_RANK; index++) {
    const item = value[index];
    if (typeof item === 'number' ? needsFloat64(item) : isWideGrid(item, depth + 1)) return true;
  }
  return false;
}

/**
 * Returns whether a value makes the call that is given it compute in float64. A direct call learns this as it writes
 * its arguments, but a pipeline has to know before it records a step. A string in a record is never read.
 * @param {unknown} value
 */
function isWideData(value) {
  return somePart(value, part => typeof part !== 'string' && isWideGrid(part));
}

module.exports = { isWideData };
