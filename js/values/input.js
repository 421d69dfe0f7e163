// Defines the public Input class and its `input` factory.
'use strict';

const { describe, isGpuBuffer, isList, typedArrayClass } = require('../base/objects');
const { MAX_GRID_RANK, MAX_RANK, countCells, sizeList } = require('../base/sizes');
const { nest } = require('./results');

/** @import { List, TypedArray } from '../base/objects' */
/** @import { Sizes } from '../base/sizes' */

/** A flat array with a shape, which a kernel indexes as it would nested arrays. */
class Input {
  /**
   * @param {List} value The elements, with x varying fastest. They are not copied. It may be a GPUBuffer.
   * @param {Sizes} size
   */
  constructor(value, size) {
    const isOnDevice = isGpuBuffer(/** @type {unknown} */ (value));
    if (!isList(value) && !isOnDevice) {
      throw new TypeError(`an Input's value must be an array, but is ${describe(value)}`);
    }
    const sizes = sizeList(size, 'Input size');
    const cells = countCells(sizes, 'Input size', 0, isOnDevice ? MAX_GRID_RANK : MAX_RANK);
    if (!isOnDevice && value.length !== cells) {
      const product = sizes.length > 1 ? `${sizes.join(' * ')} = ` : '';
      throw new Error(`Input size ${value.length} does not match ${product}${cells}`);
    }
    this.value = value;
    this.size = Array.isArray(size) ? sizes : Int32Array.from(sizes);
  }

  /** Returns the value itself if it has one axis, and otherwise nested rows of typed arrays. */
  toArray() {
    const { value, size } = this;
    if (size.length === 1) return value;
    const typed = typedArrayClass(value) ? value : Float32Array.from(/** @type {number[]} */ (value));
    return nest(/** @type {TypedArray} */ (typed), size);
  }
}

/**
 * @param {List} value
 * @param {Sizes} size
 */
function input(value, size) {
  return new Input(value, size);
}

module.exports = { Input, input };
