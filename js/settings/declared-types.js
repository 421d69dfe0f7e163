// Parses gpu.js's names for types. The engine infers types from values, so a name matters only if it says that the
// numbers in an array form vectors, that a number is to be truncated, or that an object is an image.
'use strict';

const { MAX_COMPONENTS } = require('../base/element-types');
const { describe } = require('../base/objects');

/**
 * @typedef {object} VectorType
 * @property {string} name
 * @property {number} rank The number of axes in the grid, or 0 for one vector.
 * @property {number} components
 */

/**
 * @typedef {object} DeclaredType
 * @property {boolean} integer
 * @property {VectorType | null} vector
 * @property {boolean} image
 */

const VECTOR = /^Array(?:([123])D)?\(([2-9]|[1-9]\d+)\)$/;
const IMAGE = /^(?:HTML(?:Image|ImageArray|Canvas|Video)|ImageBitmap|ImageData|OffscreenCanvas)$/;
const TEXTURE = /^(?:(?:MemoryOptimized)?NumberTexture|ArrayTexture\([1-9]\d*\))$/;
const OTHER = /^(?:Number|Float|Integer|LiteralInteger|Boolean|Array|Array[23]D|Input|Matrix\([234]\))$/;

/**
 * @param {unknown} name
 * @returns {DeclaredType}
 */
function declaredType(name) {
  if (typeof name !== 'string') throw new TypeError(`a type is named by a string, not by ${describe(name)}`);
  const match = VECTOR.exec(name);
  const image = IMAGE.test(name);
  if (!match && !image && !TEXTURE.test(name) && !OTHER.test(name)) {
    throw new Error(
      `type '${name}' is not supported; use 'Number', 'Integer', 'Boolean', 'Array', 'Input', ` +
        `a vector such as 'Array(3)', or a grid of vectors such as 'Array2D(3)'`,
    );
  }
  const vector = match && { name, rank: Number(match[1] ?? 0), components: Number(match[2]) };
  if (vector && vector.components > MAX_COMPONENTS) {
    throw new Error(`type '${name}' is not supported; a vector has at most ${MAX_COMPONENTS} numbers`);
  }
  return { integer: name === 'Integer', vector, image };
}

/**
 * Returns how many components a cell has under a `returnType`.
 * @param {unknown} name
 */
function returnedComponents(name) {
  if (name === 'Number' || name === 'Float' || name === 'Integer' || name === 'LiteralInteger') return 1;
  const { vector } = declaredType(name);
  if (vector?.rank === 0) return vector.components;
  throw new Error(`returnType '${name}' is not supported; a kernel returns 'Number', or a vector such as 'Array(4)'`);
}

module.exports = { declaredType, returnedComponents };
