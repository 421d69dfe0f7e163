// Follows the typed arrays that a call writes in place, from the program's memory to the module's and back.
'use strict';

const { elementTypeOf } = require('../../base/element-types');
const { failure } = require('./arena');
const { copyArray, resultViewAt } = require('./instance');

/** @import { TypedArray } from '../../base/objects' */

// The engine says the same, where it sees the program's own memory.
const OVERLAP = 'The kernel writes to an array that shares some of its memory with another argument or a constant; ' +
  'pass the very same array for both, or a copy for one';

class WrittenBlocks {
  #blocks;

  /** @param {TypedArray[]} arrays */
  constructor(arrays) {
    this.#blocks = arrays.map(data => ({ data, address: 0 }));
  }

  /**
   * Returns the block with an array's memory, if that is written. Its address is 0 until the caller has copied it in.
   * All the arrays with that memory must get the one copy, so that the engine sees that they are the same.
   * @param {TypedArray} array
   */
  find(array) {
    const { buffer, byteOffset: start, byteLength } = array;
    for (const block of this.#blocks) {
      const { data } = block;
      if (data.buffer !== buffer || data.byteLength === 0) continue;
      if (data.byteOffset === start && data.byteLength === byteLength) return block;
      if (Math.max(data.byteOffset, start) < Math.min(data.byteOffset + data.byteLength, start + byteLength)) {
        throw failure('ARGUMENT', OVERLAP);
      }
    }
    return null;
  }

  copyBack() {
    for (const { data, address } of this.#blocks) {
      if (address) copyArray(data, resultViewAt(elementTypeOf(data).element, address, data.length));
    }
  }
}

module.exports = { WrittenBlocks };
