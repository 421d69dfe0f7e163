// Copies a call's argument, for work that starts after the call has returned.
'use strict';

const { isGpuBuffer, isList } = require('../base/objects');
const { isTextureLike } = require('./data');
const { imageOf, isRecordArgument } = require('./images');
const { Input } = require('./input');
const { replaceParts, somePart } = require('./parts');
const { Snapshot } = require('./snapshot');
const { Texture } = require('./texture');

/** @import { WebGpuLink } from '../engine/types' */

/**
 * The caller deletes the textures in a copy.
 * @param {any} value
 * @param {WebGpuLink} [link] That of the device which will read it.
 * @returns {any}
 */
function copyOf(value, link) {
  if (isGpuBuffer(value)) return link?.copy(value) ?? value;
  if (value instanceof Input && isGpuBuffer(value.value)) return new Input(copyOf(value.value, link), value.size);
  if (value instanceof Texture) return Texture.isDeleted(value) ? value : value.clone();
  const snapshot = new Snapshot(value);
  if (snapshot.isComparable) return snapshot.value;
  if (isTextureLike(value)) return copyOf(value.toArray({ flat: false }));
  const image = !isRecordArgument(value) && imageOf(value, false);
  if (!image) return copyOfFields(value, link);
  if (Array.isArray(value)) return value.map(item => copyOf(item));
  return { data: image.data.slice(), width: image.sizes[0], height: image.sizes[1] };
}

/**
 * Copies a record or a list that a Snapshot cannot, because of its class or a texture in it.
 * @param {unknown} value
 * @param {WebGpuLink} [link]
 */
function copyOfFields(value, link) {
  /** @param {unknown} part */
  const isGrid = part => part !== value && (isList(part) || isTextureLike(part) || isGpuBuffer(part));
  /** @param {unknown} part */
  const isField = part => typeof part === 'number' || typeof part === 'boolean' || isGrid(part);
  return replaceParts(value, isField, part => copyOf(part, link));
}

/** @param {unknown} copy */
function deleteCopy(copy) {
  somePart(copy, part => void (part instanceof Texture && part.delete()));
}

module.exports = { copyOf, deleteCopy };
