// Provides temporary typed arrays, into which a call copies the arguments that the engine cannot read in place.
'use strict';

const engine = require('../engine');

/** @import { TypedArray, TypedArrayClass } from '../base/objects' */

const ALIGNMENT_BYTES = 64;

// Storage up to this size is kept between calls, and so are its views, because making either costs more than filling
// it.
const KEPT_BYTES = 64 << 10;

/** An arena that every call reuses, because fresh pages cost more than copying into them. */
class Scratch {
  /**
   * The storage for large arrays. It is held weakly, so that one huge argument does not keep it for the life of the
   * process.
   * @type {WeakRef<ArrayBuffer> | undefined}
   */
  #storage;
  #usedBytes = 0;
  /** @type {ArrayBuffer | undefined} */
  #kept;
  #usedKeptBytes = 0;
  /**
   * The views of the kept storage, in the order in which they were last taken.
   * @type {{ view: TypedArray, Type: TypedArrayClass, offset: number, length: number }[]}
   */
  #views = [];
  #viewCount = 0;

  /**
   * Returns an array, with unspecified contents, that lasts until `reset`.
   * @param {TypedArrayClass} Type
   * @param {number} length
   * @returns {TypedArray}
   */
  take(Type, length) {
    const bytes = Math.ceil((length * Type.BYTES_PER_ELEMENT) / ALIGNMENT_BYTES) * ALIGNMENT_BYTES;
    if (this.#usedKeptBytes + bytes <= KEPT_BYTES) return this.#takeKept(Type, length, bytes);
    const offset = this.#usedBytes;
    this.#usedBytes += bytes;
    let buffer = this.#storage?.deref();
    if (!buffer || buffer.byteLength < this.#usedBytes) {
      // Arrays already taken keep the old buffer. The new one has room for them too, so that the next call fits in it.
      buffer = engine.allocate(Math.max(this.#usedBytes, 2 * (buffer?.byteLength ?? 0)));
      this.#storage = new WeakRef(buffer);
    }
    return new Type(buffer, offset, length);
  }

  reset() {
    this.#usedBytes = this.#usedKeptBytes = this.#viewCount = 0;
  }

  /**
   * @param {TypedArrayClass} Type
   * @param {number} length
   * @param {number} bytes
   */
  #takeKept(Type, length, bytes) {
    const offset = this.#usedKeptBytes;
    this.#usedKeptBytes += bytes;
    const at = this.#viewCount++;
    const last = at < this.#views.length ? this.#views[at] : null;
    if (last && last.Type === Type && last.offset === offset && last.length === length) return last.view;
    const view = new Type(this.#kept ??= new ArrayBuffer(KEPT_BYTES), offset, length);
    this.#views[at] = { view, Type, offset, length };
    return view;
  }
}

// This allocator never reuses its storage, so its arrays may outlast a call.
const FRESH = /** @type {Scratch} */ ({
  take: (Type, length) => new Type(new ArrayBuffer(length * Type.BYTES_PER_ELEMENT), 0, length),
});

module.exports = { FRESH, Scratch };
