// Copies a call's argument, for work that starts after the call has returned.
'use strict';

const { isTextureLike } = require('./arguments');
const { imageOf } = require('./images');
const { Snapshot } = require('./snapshot');
const { Texture } = require('./texture');

/**
 * The caller deletes a copy that is a texture.
 * @param {any} value
 * @returns {unknown}
 */
function copyOf(value) {
  if (value instanceof Texture) return Texture.isDeleted(value) ? value : value.clone();
  const snapshot = new Snapshot(value);
  if (snapshot.isComparable) return snapshot.value;
  if (isTextureLike(value)) return copyOf(value.toArray({ flat: false }));
  const image = imageOf(value, false);
  if (!image) return value;
  if (Array.isArray(value)) return value.map(copyOf);
  return { data: image.data.slice(), width: image.sizes[0], height: image.sizes[1] };
}

module.exports = { copyOf };
