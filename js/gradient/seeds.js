// Reads the gradient of a result, which the caller passes, and writes it to a frame.
'use strict';

const { describe, isList } = require('../base/objects');
const { ValueError } = require('../base/value-error');
const { KINDS } = require('../engine/codes');
const { flatten } = require('../values/flatten');
const { Input } = require('../values/input');
const { layOutList } = require('../values/layout');
const { Texture } = require('../values/texture');

/** @import { List, TypedArray } from '../base/objects' */
/** @import { Frame } from '../engine/frame' */
/** @import { ResultGrid } from '../engine/types' */

/**
 * The result that a seed is for. The components of its grid are not known yet. A compaction's grid has room for all.
 * @typedef {{ grid: ResultGrid, isCounted?: boolean }} Seeded
 */

/** This stands for a seed that was left out. */
const NO_SEED = Symbol('no seed');

/** @param {ResultGrid} grid */
function cellsOf({ sizes }) {
  return sizes.reduce((product, size) => product * size);
}

/**
 * Returns the seed of the only result, which may be left out if that is one number.
 * @param {unknown} seed
 * @param {ResultGrid | undefined} grid
 */
function seedOrOne(seed, grid) {
  if (seed !== NO_SEED) return seed;
  if (grid && cellsOf(grid) === 1) return 1;
  throw new TypeError('the result is not one number, so pass its gradient as a last argument, after one for each ' +
    `parameter; or reduce it, as \`reduce: 'sum'\` does`);
}

/**
 * Returns the numbers of a seed with no gaps between them. It must be flat, or be nested as the result is.
 * @param {Frame} frame
 * @param {unknown} seed
 * @param {Seeded} seeded
 * @returns {TypedArray}
 */
function numbersOfSeed({ scratch, isWide }, seed, { grid, isCounted }) {
  if (seed instanceof Texture) return Texture.numbersIn(seed);
  let list = seed instanceof Input ? seed.value : typeof seed === 'number' ? [seed] : seed;
  if (!isList(list)) throw new TypeError(`the gradient of the result is ${describe(seed)}, but must have its shape`);
  if (isCounted) list = Array.from({ length: grid.elements }, (_, index) => /** @type {List} */ (list)[index] ?? 0);
  const Type = isWide ? Float64Array : Float32Array;
  try {
    const { data, sizes, starts, kinds } = layOutList(/** @type {List} */ (list), null, Type, scratch);
    const given = Array.from(sizes), elements = given.reduce((product, size) => product * size);
    const isNested = given.length - grid.sizes.length < 2 && `${given.slice(-grid.sizes.length)}` === `${grid.sizes}`;
    if (starts || kinds !== undefined || !(isNested || given.length === 1) || elements % cellsOf(grid) !== 0) {
      throw new TypeError(`the gradient of the result must be numbers in its shape, which is ` +
        `${[...grid.sizes].reverse().join(' by ')} cells, but is an array of size ${given.reverse().join(' by ')}`);
    }
    return data.length === elements ? data : flatten(/** @type {List} */ (list), given.length, Type, scratch).data;
  } catch (error) {
    throw ValueError.named(error, 'argument', 'the gradient of the result');
  }
}

/**
 * @param {Frame} frame
 * @param {unknown} seed Null says that the result has no part in the gradient.
 * @param {Seeded | undefined} seeded
 */
function writeSeed(frame, seed, seeded) {
  if (seed === null || !seeded) return frame.addCount(KINDS.NULL);
  if (typeof seed === 'number') return frame.addNumber(seed);
  if (seed instanceof Texture) return Texture.storageOf(seed).addAsInput(frame);
  const { grid } = seeded;
  const data = numbersOfSeed(frame, seed, seeded);
  const components = data.length / cellsOf(grid);
  frame.addArray({ data, sizes: grid.sizes, components, flags: 0, rowStride: 0, planeStride: 0 });
}

module.exports = { NO_SEED, numbersOfSeed, seedOrOne, writeSeed };
