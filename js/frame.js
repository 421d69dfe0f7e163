// A frame carries values to the engine in one call: numbers in `fields`, and what is not a number in `objects`.
//
//   value     fields                                                         objects
//   number    NUMBER, the number
//   boolean   BOOLEAN, 0 or 1
//   array     ARRAY, a shape, row stride, plane stride, components, flags    its typed array
//   record    RECORD, count, then the values                                 its names
//   list      LIST, count, then the values
//   a shape   rank, x, y, z
'use strict';

const { Scratch } = require('./scratch');

/** @import { TypedArray } from './objects' */

/**
 * A weft_array. Sizes are x first, and strides count elements.
 * @typedef {object} Layout
 * @property {TypedArray} data
 * @property {ArrayLike<number>} sizes One for each axis.
 * @property {number} rowStride 0 where rows have no gaps between them.
 * @property {number} planeStride
 * @property {number} components
 * @property {number} flags How `data` departs from the user's value, as the flags of weft.h's weft_array.
 */

// weft.h's kinds of value.
const NUMBER = 0;
const BOOLEAN = 1;
const ARRAY = 2;
const RECORD = 4;
const LIST = 5;

/** @type {Frame | null} */
let spare = null;

class Frame {
  fields = new Float64Array(128);
  /** @type {(TypedArray | string)[]} */
  objects = [];
  /** Holds the arrays that had to be flattened. */
  scratch = new Scratch();
  #length = 0;

  /** Gives an empty frame: the last one released, unless a getter on an argument is itself calling a kernel. */
  static acquire() {
    const frame = spare ?? new Frame();
    spare = null;
    return frame;
  }

  release() {
    this.#length = 0;
    this.objects = [];
    this.scratch.reset();
    spare = this;
  }

  /** @param {number} value */
  addNumber(value) {
    this.#addPair(NUMBER, value);
  }

  /** @param {boolean} value */
  addBoolean(value) {
    this.#addPair(BOOLEAN, value ? 1 : 0);
  }

  /** @param {Layout} layout */
  addArray(layout) {
    this.#add(ARRAY);
    this.addShape(layout.sizes);
    this.#addPair(layout.rowStride, layout.planeStride);
    this.#addPair(layout.components, layout.flags);
    this.objects.push(layout.data);
  }

  /** @param {string[]} names Of the values that are added next. */
  beginRecord(names) {
    this.#addPair(RECORD, names.length);
    for (const name of names) this.objects.push(name);
  }

  /** @param {number} count Of the values that are added next. */
  beginList(count) {
    this.#addPair(LIST, count);
  }

  /** @param {ArrayLike<number>} sizes */
  addShape(sizes) {
    this.#add(sizes.length);
    for (let axis = 0; axis < 3; axis++) this.#add(axis < sizes.length ? sizes[axis] : 1);
  }

  /**
   * @param {number} first
   * @param {number} second
   */
  #addPair(first, second) {
    this.#add(first);
    this.#add(second);
  }

  /** @param {number} field */
  #add(field) {
    if (this.#length === this.fields.length) {
      const larger = new Float64Array(2 * this.#length);
      larger.set(this.fields);
      this.fields = larger;
    }
    this.fields[this.#length++] = field;
  }
}

module.exports = { Frame };
