// Copies a call's argument, for work that starts after the call has returned.
'use strict';

const { isGpuBuffer } = require('../base/objects');
const { isTextureLike } = require('./arguments');
const { imageOf } = require('./images');
const { Input } = require('./input');
const { Snapshot } = require('./snapshot');
const { Texture } = require('./texture');

/** @import { WebGpuLink } from '../engine/types' */

/**
 * The caller deletes a copy that is a texture.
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
  const image = imageOf(value, false);
  if (!image) return value;
  if (Array.isArray(value)) return value.map(item => copyOf(item));
  return { data: image.data.slice(), width: image.sizes[0], height: image.sizes[1] };
}

module.exports = { copyOf };
