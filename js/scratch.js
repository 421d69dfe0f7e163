'use strict';

const engine = require('./engine');

/** @import { TypedArray, TypedArrayClass } from './objects' */

const ALIGNMENT_BYTES = 64;

// Storage up to this size is kept, and so are the views of it: making either costs more than filling it.
const KEPT_BYTES = 64 << 10;

/** Storage that is used again by each call, because fresh pages cost more than copying into them. */
class Scratch {
  /**
   * Weak, so that one huge argument does not keep its storage for the life of the process.
   * @type {WeakRef<ArrayBuffer> | undefined}
   */
  #storage;
  #usedBytes = 0;
  /** @type {ArrayBuffer | undefined} */
  #kept;
  #usedKeptBytes = 0;
  /**
   * Of the kept storage, in the order in which they were last taken.
   * @type {{ view: TypedArray, Type: TypedArrayClass, offset: number, length: number }[]}
   */
  #views = [];
  #viewCount = 0;

  /**
   * Gives an array, with unspecified contents, that lasts until `reset`.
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
      // Arrays already taken keep the old buffer. Their room is left in the new one, for the next call.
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

// Gives storage that is never used again, for arrays that outlast a call.
const FRESH = /** @type {Scratch} */ ({
  take: (Type, length) => new Type(new ArrayBuffer(length * Type.BYTES_PER_ELEMENT), 0, length),
});

module.exports = { FRESH, Scratch };
