// Copies the elements of plain arrays into a typed array, and notes what the engine must know of them. This is done
// here, not in C, because reading an element costs JavaScript a few nanoseconds and Node-API many times that.
'use strict';

const { EXACT_IN_FLOAT32, needsFloat64 } = require('../base/float64');
const { describe, isList } = require('../base/objects');
const { ValueError } = require('../base/value-error');
const { KINDS } = require('../engine/codes');

/** @import { TypedArray } from '../base/objects' */

// weft.h's WEFT_ARRAY_WHOLES is a count of bits with this shift. Only a few counts are used, since each may cost a
// compile.
const WHOLES_SHIFT = 8;
const UNBOUNDED = 128;

/**
 * Returns the weft_kind of an element. A numeric string counts as a number, so that an array may come from a text file.
 * @param {unknown} element
 * @param {number} index
 */
function kindOf(element, index) {
  if (typeof element === 'number') return KINDS.NUMBER;
  if (typeof element === 'string' && !Number.isNaN(Number(element))) return KINDS.NUMBER;
  if (typeof element === 'boolean') return KINDS.BOOLEAN;
  if (element === undefined || element === null) return element === null ? KINDS.NULL : KINDS.UNDEFINED;
  const expected = isList(element) ? 'its neighbours are numbers' : 'an element must be a number or a boolean';
  throw ValueError.within(new ValueError(`is ${describe(element)}, but ${expected}`), `[${index}]`);
}

class RowCopy {
  /** Whether some element needs float64. */
  isWide = false;
  hasFraction = false;
  /**
   * The kind of each element. It is null until an element is met that is not a number.
   * @type {Uint8Array | null}
   */
  kinds = null;
  booleanCount = 0;
  /** The OR of the whole elements' magnitudes, so that none exceeds the next power of two. */
  #bits = 0;

  /** @param {TypedArray} data */
  constructor(data) {
    this.data = data;
  }

  /** Returns what may be promised of the elements, as the flags of a weft_array. */
  get flags() {
    if (this.hasFraction) return 0;
    const bits = this.#bits;
    return (bits < 2 ** 8 ? 8 : bits < 2 ** 15 ? 15 : bits < EXACT_IN_FLOAT32 ? 24 : UNBOUNDED) << WHOLES_SHIFT;
  }

  /**
   * @param {ArrayLike<unknown>} row
   * @param {number} offset
   */
  add(row, offset) {
    for (let index = 0, { length } = row; index < length; index++) {
      index = this.hasFraction ? this.#addOrdinary(row, offset, index) : this.#addWholes(row, offset, index);
      if (index < length) this.#addAny(row[index], offset, index);
    }
  }

  /**
   * Copies a single row if all its elements are numbers that do not need float64, and returns whether it did.
   * @param {ArrayLike<unknown>} row
   */
  addIfOrdinary(row) {
    const index = this.#addWholes(row, 0, 0);
    if (index === row.length) return true;
    const element = row[index];
    this.hasFraction = typeof element === 'number' && Math.trunc(element) !== element;
    return this.hasFraction && this.#addOrdinary(row, 0, index) === row.length;
  }

  /**
   * Copies small whole numbers, and returns the index of the first other element. `#addOrdinary` does the same for
   * numbers that do not need float64.
   * @param {ArrayLike<unknown>} row
   * @param {number} offset
   * @param {number} index
   */
  #addWholes(row, offset, index) {
    const { data } = this;
    let bits = this.#bits;
    for (const { length } = row; index < length; index++) {
      const element = row[index];
      if (typeof element !== 'number' || element << 7 >> 7 !== element) break;
      bits |= element ^ element >> 31;
      data[offset + index] = element;
    }
    this.#bits = bits;
    return index;
  }

  /**
   * @param {ArrayLike<unknown>} row
   * @param {number} offset
   * @param {number} index
   */
  #addOrdinary(row, offset, index) {
    const { data } = this;
    for (const { length } = row; index < length; index++) {
      const element = row[index];
      if (typeof element !== 'number' || needsFloat64(element)) break;
      data[offset + index] = element;
    }
    return index;
  }

  /**
   * @param {unknown} element
   * @param {number} offset
   * @param {number} index
   */
  #addAny(element, offset, index) {
    const kind = kindOf(element, index);
    const number = Number(element);
    this.data[offset + index] = number;
    if (kind !== KINDS.NUMBER) (this.kinds ??= new Uint8Array(this.data.length))[offset + index] = kind;
    if (kind === KINDS.BOOLEAN) this.booleanCount++;
    this.isWide ||= needsFloat64(number);
    this.hasFraction ||= Math.trunc(number) !== number;
    this.#bits |= Math.min(Math.abs(number), EXACT_IN_FLOAT32);
  }
}

module.exports = { RowCopy };
