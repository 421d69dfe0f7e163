// Checks the target of `kernel.into`, for compiled code and dev mode alike.
'use strict';

const { elementTypeOf } = require('../base/element-types');
const { describe, typedArrayClass } = require('../base/objects');
const { IMAGE } = require('../engine/codes');
const { Texture } = require('../values/texture');

/** @import { TypedArray } from '../base/objects' */
/** @import { ResultGrid } from '../engine/types' */
/** @import { Settings } from '../settings/types' */

/** @typedef {TypedArray | Texture} Target */

/**
 * Checks all that can be known of a target without the kernel's result, and returns the type of its elements.
 * @param {unknown} target
 * @param {Settings} settings
 */
function targetType(target, { graphical, subKernels, outputType }) {
  if (graphical || subKernels) throw new Error(`into() is not for a ${graphical ? 'graphical kernel' : 'kernel map'}`);
  if (target instanceof Texture) {
    if (Texture.isDeleted(target)) throw new TypeError('the target of into() is a texture that has been deleted');
    if (Texture.gridOf(target).flags & IMAGE) throw new TypeError('the target of into() is a texture of colours');
  } else if (!typedArrayClass(target)) {
    throw new TypeError(`the target of into() must be a typed array or a texture, but is ${describe(target)}`);
  }
  const { type } = target instanceof Texture
    ? Texture.gridOf(target)
    : { type: elementTypeOf(/** @type {TypedArray} */ (target)) };
  if (outputType === null || outputType === type.name) return type;
  throw new TypeError(`outputType is '${outputType}', but the target of into() holds '${type.name}'`);
}

/**
 * @param {Target} target
 * @param {ResultGrid} result
 */
function fits(target, { sizes, components, elements }) {
  if (!(target instanceof Texture)) return target.length === elements;
  const held = Texture.gridOf(target);
  return held.components === components && held.sizes.length === sizes.length &&
    held.sizes.every((size, axis) => size === sizes[axis]);
}

/** @param {ResultGrid} grid */
function inWords({ sizes, components }) {
  return `[${sizes.join(', ')}]${components > 1 ? ` with ${components} numbers a cell` : ''}`;
}

/**
 * @param {Target} target
 * @param {ResultGrid} result
 */
function checkFit(target, result) {
  if (fits(target, result)) return;
  const [has, needed] = target instanceof Texture
    ? [`is of size ${inWords(Texture.gridOf(target))}`, `is of size ${inWords(result)}`]
    : [`has ${target.length} elements`, `has ${result.elements}`];
  throw new RangeError(`the target of into() ${has}, but the result ${needed}`);
}

/**
 * Throws unless the kernel has one result.
 * @param {number} components The components in a cell of its first, or 0 if it has none.
 * @param {boolean} isRecord
 */
function checkOneResult(components, isRecord) {
  if (components > 0 && !isRecord) return;
  throw new Error(`into() is not for a kernel that returns ${isRecord ? 'a record' : 'nothing'}; call the kernel`);
}

module.exports = { checkFit, checkOneResult, fits, targetType };
