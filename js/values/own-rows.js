// Marks the lists of rows that Weft makes for results, so that one which comes back as an argument is known to lie in
// one block without asking each row where it lies. The mark says nothing of the numbers, which are read where they are.
'use strict';

/** @import { TypedArray } from '../base/objects' */

// For fewer rows, marking a list costs more than it may save.
const LEAST_MARKED_ROWS = 16;

/** A constructor that returns an object has its subclass add private fields to that object. */
class Adopting {
  /** @param {object} object */
  constructor(object) {
    return object;
  }
}

/**
 * The mark is a private field, which the program cannot see. The values of a WeakMap would outlive each minor garbage
 * collection, and so would the memory of every result.
 */
class OwnRows extends Adopting {
  #rows;

  /** @param {TypedArray[]} list */
  constructor(list) {
    super(list);
    this.#rows = list.slice();
  }

  /** @param {TypedArray[]} list Views of one class and length that lie end to end in one buffer. */
  static mark(list) {
    if (list.length >= LEAST_MARKED_ROWS) new OwnRows(list);
  }

  /** @param {any} list */
  static isMarked(list) {
    return #rows in list;
  }

  /**
   * Returns whether a list is marked, and still has the rows that it was made with.
   * @param {unknown[]} list
   */
  static areIntact(list) {
    if (!(#rows in list)) return false;
    const rows = /** @type {OwnRows} */ (list).#rows;
    if (rows.length !== list.length) return false;
    for (let index = 0; index < rows.length; index++) if (list[index] !== rows[index]) return false;
    return true;
  }
}

module.exports = { OwnRows };
