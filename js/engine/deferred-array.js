// Stands in a frame for a typed array that has not been put together yet. The WebAssembly engine has to copy every
// argument into its own memory, and this lets it copy an argument's rows straight there. The addon is given
// the rows themselves.
'use strict';

/** @import { TypedArray, TypedArrayClass } from '../base/objects' */

class DeferredArray {
  /**
   * @param {TypedArrayClass} Type
   * @param {number} length
   * @param {(add: (row: TypedArray, offset: number) => void) => void} copyTo Gives each part of the array to `add`. It
   *   may run the user's getters in between.
   */
  constructor(Type, length, copyTo) {
    this.Type = Type;
    this.length = length;
    this.BYTES_PER_ELEMENT = Type.BYTES_PER_ELEMENT;
    this.copyTo = copyTo;
  }
}

module.exports = { DeferredArray };
