// gpu.upload: an array as a texture.
'use strict';

const { elementTypeOf } = require('./elements');
const { KINDS } = require('./engine-codes');
const { Frame } = require('./frame');
const { Input } = require('./input');
const { layOutInput, layOutList } = require('./layout');
const { describe, isList } = require('./objects');
const { meaningOf } = require('./recording');
const { gridOf } = require('./results');
const { FRESH } = require('./scratch');
const { Storage } = require('./storage');
const { Texture } = require('./texture');
const { plainTextureForm } = require('./texture-forms');
const { ValueError } = require('./value-error');

/** @import { DeviceHandle } from './engine' */
/** @import { Layout } from './frame' */
/** @import { TypedArrayClass } from './objects' */
/** @import { Scratch } from './scratch' */

/**
 * @param {unknown} value An array or an Input, or else it is refused.
 * @param {string} name What errors call it.
 * @param {TypedArrayClass} Arithmetic The class that holds the elements of a plain array.
 * @param {Scratch} scratch
 */
function layOutNumbers(value, name, Arithmetic, scratch) {
  try {
    if (value instanceof Input) return layOutInput(value, null, Arithmetic, scratch);
    if (isList(value)) return layOutList(value, null, Arithmetic, scratch);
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
  const form = plainTextureForm(device, gridOf(Array.from(layout.sizes), elementTypeOf(layout.data)));
  const storage = Storage.filled(device, form.grid, { ...layout, flags: form.grid.flags | layout.flags });
  return new form.Class(form, storage);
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
  if (meaningOf(values)) return values;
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
