// Settles the promises of async calls in the order of their submission, reports their progress, and handles their abort
// signals. Both engines use it.
'use strict';

/** @import { Watcher } from './types' */

/**
 * @typedef {object} Entry
 * @property {unknown} results The results that its task writes, which must stay alive. It is null if the entry has no
 *   task.
 * @property {Work | null} work How to follow that task, or null if it has none.
 * @property {(() => any) | null} finish Returns the promise's value. It is null once the entry has been abandoned.
 * @property {Watcher['onProgress']} onProgress
 * @property {Watcher['signal']} signal
 * @property {number} fraction The last progress that was reported.
 * @property {(value: any) => void} resolve
 * @property {(error: unknown) => void} reject
 * @property {Entry | null} next
 */

/**
 * @typedef {object} Work One task, or the engine's queue, for which the first three methods apply to its oldest task.
 * @property {() => boolean} isDone
 * @property {() => void} finish
 * @property {() => number} progress
 * @property {(position: number) => void} stop Stops the task, which is at this position in the queue.
 */

/** @type {Watcher} */
const UNWATCHED = { onProgress: null, signal: null };

/**
 * Holds promises that settle in the order of their creation. Some wait for a task in the engine's queue. An entry that
 * is abandoned rejects at once, but keeps its place until its task has stopped.
 */
class CompletionQueue {
  /** @type {Entry | null} */
  #oldest = null;
  /** @type {Entry | null} */
  #newest = null;
  #tasks;
  /**
   * How many entries have each signal. They share one listener, since Node warns of more than ten.
   * @type {Map<AbortSignal, number>}
   */
  #signals = new Map();

  #onAbort = () => {
    let position = 0;
    for (let entry = this.#oldest; entry; entry = entry.next) {
      if (entry.signal?.aborted) this.#abandon(entry, position, entry.signal.reason);
      if (entry.work === this.#tasks) position++;
    }
  };

  /** @param {Work} tasks */
  constructor(tasks) {
    this.#tasks = tasks;
  }

  /**
   * @template T
   * @param {unknown} results
   * @param {() => T} finish Returns the promise's value.
   * @param {Watcher} [watcher]
   * @param {Work | null} [work] It is given for a task that is not in the engine's queue.
   * @returns {Promise<T>}
   */
  add(results, finish, { onProgress, signal } = UNWATCHED, work = results === null ? null : this.#tasks) {
    return new Promise((resolve, reject) => {
      const entry = { results, work, finish, onProgress, signal, fraction: 0, resolve, reject, next: null };
      if (this.#newest) this.#newest.next = entry;
      else this.#oldest = entry;
      this.#newest = entry;
      if (signal) this.#listen(signal);
      if (work !== this.#tasks && entry === this.#oldest) this.settle();
    });
  }

  /** Settles the oldest entries for as long as they are done, and then reports the progress of the next. */
  settle() {
    for (let entry; (entry = this.#oldest) && (!entry.work || entry.work.isDone());) {
      this.#oldest = entry.next;
      if (!entry.next) this.#newest = null;
      this.#stopListening(entry);
      try {
        this.#conclude(entry);
      } catch (error) {
        entry.reject(error);
      }
    }
    if (this.#oldest) this.#report(this.#oldest);
  }

  /** @param {Entry} entry */
  #conclude({ work, finish, onProgress, signal, resolve }) {
    work?.finish();
    if (!finish) return;
    onProgress?.(1);
    signal?.throwIfAborted();
    resolve(finish());
  }

  /** @param {Entry} entry The oldest entry, whose task is running. */
  #report(entry) {
    const { onProgress, finish, work } = entry;
    if (!onProgress || !finish || !work) return;
    const fraction = work.progress();
    if (fraction <= entry.fraction || fraction >= 1) return;
    entry.fraction = fraction;
    try {
      onProgress(fraction);
    } catch (error) {
      this.#abandon(entry, 0, error);
    }
  }

  /**
   * @param {Entry} entry
   * @param {number} position The position of its task in the engine's queue.
   * @param {unknown} reason
   */
  #abandon(entry, position, reason) {
    entry.work?.stop(position);
    this.#stopListening(entry);
    entry.finish = entry.signal = null;
    entry.reject(reason);
  }

  /** @param {AbortSignal} signal */
  #listen(signal) {
    this.#signals.set(signal, (this.#signals.get(signal) ?? 0) + 1);
    signal.addEventListener('abort', this.#onAbort);
  }

  /** @param {Entry} entry */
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

module.exports = { CompletionQueue, UNWATCHED };
