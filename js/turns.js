'use strict';

/**
 * @typedef {object} Turn
 * @property {unknown} results Of its task, which writes to them, so they must stay alive. Null if it has no task.
 * @property {() => any} finish
 * @property {(value: any) => void} resolve
 * @property {(error: unknown) => void} reject
 * @property {Turn | null} next
 */

/** Promises that settle in the order of their making, some of which wait for a task in the engine's queue. */
class Turns {
  /** @type {Turn | null} */
  #oldest = null;
  /** @type {Turn | null} */
  #newest = null;
  #tasks;

  /** @param {{ isDone: () => boolean, finish: () => void }} tasks Each speaks of the oldest task. */
  constructor(tasks) {
    this.#tasks = tasks;
  }

  /**
   * @template T
   * @param {unknown} results
   * @param {() => T} finish Gives the promise's value.
   * @returns {Promise<T>}
   */
  add(results, finish) {
    return new Promise((resolve, reject) => {
      const turn = { results, finish, resolve, reject, next: null };
      if (this.#newest) this.#newest.next = turn;
      else this.#oldest = turn;
      this.#newest = turn;
      if (results === null && turn === this.#oldest) this.settle();
    });
  }

  /** Settles those whose turn has come. */
  settle() {
    for (let turn; (turn = this.#oldest) && (turn.results === null || this.#tasks.isDone());) {
      this.#oldest = turn.next;
      if (!turn.next) this.#newest = null;
      try {
        if (turn.results !== null) this.#tasks.finish();
        turn.resolve(turn.finish());
      } catch (error) {
        turn.reject(error);
      }
    }
  }
}

module.exports = { Turns };
