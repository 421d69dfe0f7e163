// Follows the grids among the arguments of one call that writes in place, as they are added to its frame.
//
// A grid that is written takes another form in the frame, but only the engine can tell which those are, and it needs
// the frame for that. So they are added by a guess, which is checked afterwards.
'use strict';

const { isList } = require('../base/objects');
const { isTextureLike } = require('./data');
const { Input } = require('./input');
const { checkApart } = require('./overlap');
const { Texture } = require('./texture');
const { WritableArray, WritableTexture } = require('./writable');

/** @import { TypedArray } from '../base/objects' */
/** @import { Frame } from '../engine/frame' */
/** @import { VectorType } from '../settings/declared-types' */

/**
 * @typedef {object} Entry
 * @property {unknown} value
 * @property {VectorType | null} vector
 * @property {number} firstArray The index of its first array among the frame's.
 * @property {WritableArray | WritableTexture | null} writable
 */

/**
 * Returns whether the engine sees the value's own memory, and so finds any overlap itself.
 * @param {Entry} entry
 */
function isSeenInPlace({ value }) {
  return ArrayBuffer.isView(value) || value instanceof Texture ||
    (value instanceof Input && ArrayBuffer.isView(value.value));
}

class Writes {
  /** @type {TypedArray[]} The typed arrays in the frame that the engine writes to. */
  blocks = [];

  #guess;
  /** @type {Entry[]} */
  #entries = [];
  /** @type {Entry[]} The first entry for each value that is written. These last when the frame is written again. */
  #written = [];

  /** @param {boolean[]} guess For each grid in turn, whether it is written. */
  constructor(guess) {
    this.#guess = guess;
  }

  /** Says that the arguments are added to the frame from the first again. */
  restart() {
    this.#entries = [];
  }

  /**
   * Notes a value that is about to be added to the frame, and that cannot be written.
   * @param {Frame} frame
   * @param {unknown} value
   * @param {VectorType | null} [vector]
   */
  note(frame, value, vector = null) {
    /** @type {Entry} */
    const entry = { value, vector, firstArray: frame.arrayCount, writable: null };
    this.#entries.push(entry);
    return entry;
  }

  /**
   * Notes a value if it is a grid. Adds it to the frame if it is guessed to be written, and returns whether it has.
   * @param {Frame} frame
   * @param {unknown} value
   * @param {VectorType | null} vector
   */
  add(frame, value, vector) {
    if (!isList(value) && !isTextureLike(value)) return false;
    const isGuessed = this.#guess[this.#entries.length];
    const entry = this.note(frame, value, vector);
    if (!isGuessed) return false;
    const earlier = this.#written.find(each => each.value === value && each.vector?.name === vector?.name);
    entry.writable = earlier?.writable ??
      (value instanceof Texture ? new WritableTexture(frame, value) : new WritableArray(frame, value, vector));
    if (!earlier) this.#written.push(entry);
    if (!earlier && entry.writable instanceof WritableArray) entry.writable.listBlocks(this.blocks);
    entry.writable.addTo(frame);
    return true;
  }

  /**
   * Returns the guess that would have been right. A value that is passed twice is written in both places.
   * @param {number[]} arrays The indices of the frame's arrays that the engine writes to.
   */
  rightGuess(arrays) {
    const entries = this.#entries;
    /** @type {unknown[]} */
    const values = [];
    for (let at = 0, next = 0; at < entries.length; at++) {
      const end = at + 1 < entries.length ? entries[at + 1].firstArray : Infinity;
      for (; next < arrays.length && arrays[next] < end; next++) values.push(entries[at].value);
    }
    return entries.map(entry => values.includes(entry.value));
  }

  /** @param {number[]} arrays */
  isGuessRight(arrays) {
    return this.rightGuess(arrays).every((isWritten, at) => isWritten === (this.#entries[at].writable !== null));
  }

  /** @param {unknown} target The target of `into`, or undefined. */
  checkApart(target) {
    if (target === undefined && this.#entries.every(isSeenInPlace)) return;
    const others = this.#entries.filter(entry => !entry.writable).map(entry => entry.value);
    checkApart(this.#written.map(entry => entry.value), [...others, target]);
  }

  copyBack() {
    for (const { writable } of this.#written) if (writable instanceof WritableArray) writable.copyBack();
  }
}

module.exports = { Writes };
