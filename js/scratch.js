'use strict';

const engine = require('./engine');

/** @import { TypedArray, TypedArrayClass } from './objects' */

const ALIGNMENT_BYTES = 64;

/** Storage that is used again by each call, because fresh pages cost more than copying into them. */
class Scratch {
  /**
   * Weak, so that one huge argument does not keep its storage for the life of the process.
   * @type {WeakRef<ArrayBuffer> | undefined}
   */
  #storage;
  #usedBytes = 0;

  /**
   * Gives an array, with unspecified contents, that lasts until `reset`.
   * @param {TypedArrayClass} Type
   * @param {number} length
   * @returns {TypedArray}
   */
  take(Type, length) {
    const offset = this.#usedBytes;
    this.#usedBytes += Math.ceil((length * Type.BYTES_PER_ELEMENT) / ALIGNMENT_BYTES) * ALIGNMENT_BYTES;
    let buffer = this.#storage?.deref();
    if (!buffer || buffer.byteLength < this.#usedBytes) {
      // Arrays already taken keep the old buffer. Their room is left in the new one, for the next call.
      buffer = engine.allocate(Math.max(this.#usedBytes, 2 * (buffer?.byteLength ?? 0)));
      this.#storage = new WeakRef(buffer);
    }
    return new Type(buffer, offset, length);
  }

  reset() {
    this.#usedBytes = 0;
  }
}

module.exports = { Scratch };
