// Describes an array or an Input in the engine's terms, copying it only if it cannot be read in place.
'use strict';

const { isList } = require('../base/objects');
const { MAX_GRID_RANK, MAX_RANK } = require('../base/sizes');
const { ValueError } = require('../base/value-error');
const { denseStrides, flatten } = require('./flatten');
const { viewInPlace } = require('./in-place');

/** @import { List, TypedArrayClass } from '../base/objects' */
/** @import { Scratch } from '../engine/scratch' */
/** @import { Layout } from '../engine/types' */
/** @import { VectorType } from '../settings/declared-types' */
/** @import { Block } from './flatten' */
/** @import { Input } from './input' */

/**
 * Returns how deeply lists are nested, going by the first element. It stops past `most`, as a list may contain itself.
 * @param {List} list
 * @param {number} most
 * @returns {number}
 */
function depthOf(list, most) {
  if (most === 0 || !Array.isArray(list)) return 1;
  let depth = 1;
  for (let index = 0; index < list.length; index++) {
    const item = list[index];
    if (!isList(item)) break;
    if (item.length > 0) return 1 + depthOf(item, most - 1);
    depth = 2;
  }
  return depth;
}

/**
 * @param {Block} block
 * @returns {Layout}
 */
function asNumbers({ data, sizes, strides, flags, isRounded, kinds, starts, isTyped, isInPlace }) {
  const rowStride = sizes.length > 1 && !starts ? strides[1] : 0;
  const planeStride = sizes.length > 2 && !starts ? strides[2] : 0;
  return { data, sizes, rowStride, planeStride, components: 1, flags, isRounded, kinds, starts, isTyped, isInPlace };
}

/**
 * Returns a block as a grid of vectors. They are its innermost lists or, failing that, lie end to end within those.
 * Lists as short as vectors are copied unless they lie end to end, so there are no gaps between them.
 * @param {Block} block
 * @param {VectorType} type
 * @returns {Layout}
 */
function asVectors(block, { name, rank, components }) {
  const { data, sizes, strides, starts } = block;
  /** @type {Layout} */
  let layout;
  if (rank > 0 && data.length === 0) {
    layout = asNumbers({ data, sizes: new Array(rank).fill(0), strides: [0, 0, 0], flags: 0 });
  } else if (starts && data.length !== components * (starts[0].length - 1)) {
    throw new ValueError(`is declared as ${name}, but its innermost arrays do not all have ${components} elements`);
  } else if (sizes.length === rank + 1 && sizes[0] === components) {
    layout = asNumbers({ ...block, sizes: sizes.slice(1), strides: strides.slice(1), starts: starts?.slice(1) });
  } else if (sizes.length === rank && sizes[0] % components === 0 && !starts) {
    layout = asNumbers({ ...block, sizes: [sizes[0] / components, ...sizes.slice(1)] });
  } else {
    throw new ValueError(`is declared as ${name}, but is an array of size ${[...sizes].reverse().join(' by ')}`);
  }
  layout.components = components;
  return layout;
}

/**
 * @param {List} list
 * @param {VectorType | null} vector The declared type of its cells, if they are not numbers.
 * @param {TypedArrayClass} Arithmetic The class that holds the elements of a plain array.
 * @param {Scratch} scratch
 * @param {boolean} [mayDefer] Whether the layout's data may be a DeferredArray.
 */
function layOutList(list, vector, Arithmetic, scratch, mayDefer) {
  const depth = depthOf(list, MAX_RANK);
  if (depth > MAX_RANK) throw new ValueError(`has more than ${MAX_RANK} dimensions`);
  const block = (depth <= MAX_GRID_RANK && viewInPlace(list, depth)) ||
    flatten(list, depth, Arithmetic, scratch, mayDefer, vector !== null);
  return vector ? asVectors(block, vector) : asNumbers(block);
}

/**
 * @param {Input} input
 * @param {VectorType | null} vector
 * @param {TypedArrayClass} Arithmetic
 * @param {Scratch} scratch
 */
function layOutInput({ value, size }, vector, Arithmetic, scratch) {
  const block = viewInPlace(value, 1) ?? flatten(value, 1, Arithmetic, scratch);
  block.sizes = [...size];
  block.strides = denseStrides(size);
  if (block.strides[size.length] !== value.length) {
    throw new ValueError(`is an Input of size ${size.join(' * ')}, but now has ${value.length} elements`);
  }
  return vector ? asVectors(block, vector) : asNumbers(block);
}

module.exports = { layOutInput, layOutList };
