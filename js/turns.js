'use strict';

/**
 * Who follows an async call.
 * @typedef {object} Watcher
 * @property {((fraction: number) => void) | null} onProgress
 * @property {AbortSignal | null} signal
 */

/**
 * @typedef {object} Turn
 * @property {unknown} results Of its task, which writes to them, so they must stay alive. Null if it has no task.
 * @property {(() => any) | null} finish Null once it has been given up.
 * @property {Watcher['onProgress']} onProgress
 * @property {Watcher['signal']} signal
 * @property {number} fraction The last that was reported.
 * @property {(value: any) => void} resolve
 * @property {(error: unknown) => void} reject
 * @property {Turn | null} next
 */

/**
 * @typedef {object} Tasks The first three speak of the oldest.
 * @property {() => boolean} isDone
 * @property {() => void} finish
 * @property {() => number} progress
 * @property {(position: number) => void} stop The oldest is at 0.
 */

/** @type {Watcher} */
const UNWATCHED = { onProgress: null, signal: null };

/**
 * Promises that settle in the order of their making, some of which wait for a task in the engine's queue. One that
 * is given up rejects at once, and keeps its place until its task has stopped.
 */
class Turns {
  /** @type {Turn | null} */
  #oldest = null;
  /** @type {Turn | null} */
  #newest = null;
  #tasks;
  /**
   * How many turns have each signal. They share one listener, since Node warns of more than ten.
   * @type {Map<AbortSignal, number>}
   */
  #signals = new Map();

  #onAbort = () => {
    let position = 0;
    for (let turn = this.#oldest; turn; turn = turn.next) {
      if (turn.signal?.aborted) this.#giveUp(turn, position, turn.signal.reason);
      if (turn.results !== null) position++;
    }
  };

  /** @param {Tasks} tasks */
  constructor(tasks) {
    this.#tasks = tasks;
  }

  /**
   * @template T
   * @param {unknown} results
   * @param {() => T} finish Gives the promise's value.
   * @param {Watcher} [watcher]
   * @returns {Promise<T>}
   */
  add(results, finish, { onProgress, signal } = UNWATCHED) {
    return new Promise((resolve, reject) => {
      const turn = { results, finish, onProgress, signal, fraction: 0, resolve, reject, next: null };
      if (this.#newest) this.#newest.next = turn;
      else this.#oldest = turn;
      this.#newest = turn;
      if (signal) this.#listen(signal);
      if (results === null && turn === this.#oldest) this.settle();
    });
  }

  /** Settles those whose turn has come, and tells how far the next has got. */
  settle() {
    for (let turn; (turn = this.#oldest) && (turn.results === null || this.#tasks.isDone());) {
      this.#oldest = turn.next;
      if (!turn.next) this.#newest = null;
      this.#stopListening(turn);
      try {
        this.#conclude(turn);
      } catch (error) {
        turn.reject(error);
      }
    }
    if (this.#oldest) this.#report(this.#oldest);
  }

  /** @param {Turn} turn */
  #conclude({ results, finish, onProgress, signal, resolve }) {
    if (results !== null) this.#tasks.finish();
    if (!finish) return;
    onProgress?.(1);
    signal?.throwIfAborted();
    resolve(finish());
  }

  /** @param {Turn} turn The oldest, whose task is under way. */
  #report(turn) {
    const { onProgress, finish } = turn;
    if (!onProgress || !finish) return;
    const fraction = this.#tasks.progress();
    if (fraction <= turn.fraction || fraction >= 1) return;
    turn.fraction = fraction;
    try {
      onProgress(fraction);
    } catch (error) {
      this.#giveUp(turn, 0, error);
    }
  }

  /**
   * @param {Turn} turn
   * @param {number} position Of its task.
   * @param {unknown} reason
   */
  #giveUp(turn, position, reason) {
    if (turn.results !== null) this.#tasks.stop(position);
    this.#stopListening(turn);
    turn.finish = turn.signal = null;
    turn.reject(reason);
  }

  /** @param {AbortSignal} signal */
  #listen(signal) {
    this.#signals.set(signal, (this.#signals.get(signal) ?? 0) + 1);
    signal.addEventListener('abort', this.#onAbort);
  }

  /** @param {Turn} turn */
  #stopListening({ signal }) {
    if (!signal) return;
    const left = /** @type {number} */ (this.#signals.get(signal)) - 1;
    if (left > 0) {
      this.#signals.set(signal, left);
    } else {
      this.#signals.delete(signal);
      signal.removeEventListener('abort', this.#onAbort);
    }
  }
}

module.exports = { Turns, UNWATCHED };
