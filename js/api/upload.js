// Implements gpu.upload, which copies an array into a texture.
'use strict';

const { elementTypeOf } = require('../base/element-types');
const { describe, isList } = require('../base/objects');
const { MAX_GRID_RANK } = require('../base/sizes');
const { ValueError } = require('../base/value-error');
const { KINDS } = require('../engine/codes');
const { Frame } = require('../engine/frame');
const { FRESH } = require('../engine/scratch');
const { referentOf } = require('../pipeline/handles');
const { Input } = require('../values/input');
const { layOutInput, layOutList } = require('../values/layout');
const { gridOf } = require('../values/results');
const { Storage } = require('../values/storage');
const { Texture } = require('../values/texture');
const { textureTemplate } = require('../values/texture-factory');

/** @import { TypedArrayClass } from '../base/objects' */
/** @import { Scratch } from '../engine/scratch' */
/** @import { DeviceHandle, Layout } from '../engine/types' */

/**
 * @param {unknown} value An array or an Input. Anything else is rejected.
 * @param {string} name The argument's name in error messages.
 * @param {TypedArrayClass} Arithmetic The class that holds the elements of a plain array.
 * @param {Scratch} scratch
 */
function layOutNumbers(value, name, Arithmetic, scratch) {
  try {
    const layout = value instanceof Input
      ? layOutInput(value, null, Arithmetic, scratch)
      : isList(value) && layOutList(value, null, Arithmetic, scratch);
    if (layout && layout.sizes.length <= MAX_GRID_RANK) return layout;
    if (layout) throw new ValueError(`has more than ${MAX_GRID_RANK} dimensions, which only a kernel can take`);
    throw new ValueError(`is ${describe(value)}, but must be an array, an Input or a texture`);
  } catch (error) {
    throw ValueError.named(error, 'argument', name);
  }
}

/**
 * @param {DeviceHandle} device
 * @param {Layout} layout
 * @returns {Texture}
 */
function textureOf(device, layout) {
  const template = textureTemplate(device, gridOf(Array.from(layout.sizes), elementTypeOf(layout.data)));
  const storage = Storage.filled(device, template.grid, { ...layout, flags: template.grid.flags | layout.flags });
  return new template.Class(template, storage);
}

/** @param {Layout} layout */
function checkRegular({ starts, kinds }) {
  const hasNull = typeof kinds === 'object' && kinds.includes(KINDS.NULL);
  const fault = starts ? 'rows of different lengths' : hasNull && 'null';
  if (fault) throw new TypeError(`cannot upload ${fault}, since a texture is a grid of numbers; pass the array itself`);
}

/**
 * @param {DeviceHandle} device
 * @param {unknown} values
 * @param {TypedArrayClass} Arithmetic
 */
function upload(device, values, Arithmetic) {
  if (referentOf(values)) return values;
  if (values instanceof Texture) return values.clone();
  return Frame.use(({ scratch }) => {
    const layout = layOutNumbers(values, 'values', Arithmetic, scratch);
    checkRegular(layout);
    const texture = textureOf(device, layout);
    if (layout.isRounded) texture.texture.unrounded = layOutNumbers(values, 'values', Float64Array, FRESH);
    return texture;
  });
}

module.exports = { layOutNumbers, textureOf, upload };
