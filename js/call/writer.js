// Makes the calls of a kernel that writes to its arguments. Each takes the same arguments to be written as the last
// did. The engine refuses it if they are not, so a call in a loop is encoded once and is not prepared.
'use strict';

const { Writes } = require('../values/writes');

/** @import { Frame } from '../engine/frame' */

/**
 * @template T
 * @typedef {object} WritingCall
 * @property {(writes: Writes) => Frame} encode
 * @property {boolean} isPrepared Whether the last preparation may still hold.
 * @property {(frame: Frame) => boolean} prepare Sets the writer's `arrays`, and returns whether the results have
 *   changed their form.
 * @property {(frame: Frame) => T} run
 * @property {unknown} [target] The target of `into`.
 */

// A call may try the last guess, no guess, and the right one. It needs more only if a getter keeps changing its answer.
const MAX_TRIES = 5;

class Writer {
  /** @type {number[]} The indices of the arrays that the call which was last prepared writes to. */
  arrays = [];
  /** @type {boolean[]} */
  #guess = [];

  /**
   * @template T
   * @param {WritingCall<T>} call
   */
  call(call) {
    for (let tries = 0; tries < MAX_TRIES; tries++) {
      const writes = new Writes(this.#guess);
      let frame;
      try {
        frame = call.encode(writes);
      } catch (error) {
        // An argument that cannot be written is no fault if it was only guessed to be.
        if (tries > 0 || this.#guess.length === 0) throw error;
        this.#guess = [];
        continue;
      }
      try {
        const outcome = this.#attempt(call, frame, writes, tries === 0 && call.isPrepared);
        if (outcome) return outcome.result;
      } finally {
        frame.release();
      }
    }
    throw new TypeError('the arguments of a kernel that writes to them must be the same each time that they are read');
  }

  /**
   * Runs the call, or returns null if it has to be encoded again. Nothing has been written then.
   * @template T
   * @param {WritingCall<T>} call
   * @param {Frame} frame
   * @param {Writes} writes
   * @param {boolean} mayAssume
   */
  #attempt(call, frame, writes, mayAssume) {
    const assumed = mayAssume && writes.isGuessRight(this.arrays) ? this.arrays : null;
    if (!assumed) call.prepare(frame);
    if (!assumed && !writes.isGuessRight(this.arrays)) {
      this.#guess = writes.rightGuess(this.arrays);
      return null;
    }
    let result;
    try {
      writes.checkApart(call.target);
      result = call.run(frame);
    } catch (error) {
      if (assumed && (call.prepare(frame) || String(assumed) !== String(this.arrays))) return null;
      throw error;
    }
    writes.copyBack();
    return { result };
  }
}

module.exports = { Writer };
