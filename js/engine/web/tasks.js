// Runs async calls on the program's own thread, by advancing the engine's queue a time slice at a time between its
// other work.
'use strict';

const { CompletionQueue } = require('../completion-queue');
const { Arena } = require('./arena');
const { c } = require('./instance');

/** @import { Watcher } from '../types' */
/** @import { GlDevice } from './gl-device' */
/** @import { Host } from './host' */

/**
 * @typedef {object} Task
 * @property {number} address The address of the weft_task, or 0 for a task that only waits for a fence.
 * @property {GlDevice | null} fenced The context whose GPU must catch up before the task counts as done.
 * @property {(status: (error: number) => number) => void} [end] Cleans up. It receives a function that calls
 *   weft_task_finish.
 */

// A slice lasts half of an animation frame.
const SLICE_MILLISECONDS = 8;

// A fence can only be polled. For this long it is polled at every turn of the event loop, and after that by a timer.
const EAGER_MILLISECONDS = 4;

class Tasks {
  /** The progress of the current task. */
  fraction = 0;

  #host;
  #queue = 0;
  /** @type {Task[]} The unfinished tasks, which start at `#finishedCount - #droppedCount`. */
  #tasks = [];
  #droppedCount = 0;
  #finishedCount = 0;
  #doneCount = 0;
  #isScheduled = false;
  #hasSetFence = false;
  /** The time at which the current task last did some work. */
  #workedAt = 0;

  completions = new CompletionQueue({
    isDone: () => this.#doneCount > this.#finishedCount,
    finish: () => this.#finish(),
    progress: () => this.fraction,
    stop: position => {
      const { address } = this.#at(this.#finishedCount + position);
      if (address) c.weft_task_stop(address);
    },
  });

  /** @param {Host} host */
  constructor(host) {
    this.#host = host;
  }

  get queue() {
    return this.#queue ||= Arena.use(arena => arena.made(c.weft_queue_create(0, 0, arena.out, arena.error)));
  }

  /** The number of tasks ever submitted, which is also the number of the latest. */
  get count() {
    return this.#droppedCount + this.#tasks.length;
  }

  /**
   * @template T
   * @param {Task} task
   * @param {() => T} finish
   * @param {Watcher} [watcher]
   */
  add(task, finish, watcher) {
    this.#tasks.push(task);
    this.#schedule(false);
    return this.completions.add(task, finish, watcher);
  }

  /** @param {number} number */
  isDone(number) {
    return this.#doneCount >= number;
  }

  /**
   * Runs the tasks up to this one at once. Their promises still settle on a later tick.
   * @param {number} number
   */
  waitFor(number) {
    while (this.#doneCount < number) this.#advance(0);
  }

  /** @param {number} index The task's index from 0, among all that were ever submitted. */
  #at(index) {
    return this.#tasks[index - this.#droppedCount];
  }

  #finish() {
    const { address, end } = this.#at(this.#finishedCount++);
    if (2 * (this.#finishedCount - this.#droppedCount) >= this.#tasks.length) {
      this.#tasks.splice(0, this.#finishedCount - this.#droppedCount);
      this.#droppedCount = this.#finishedCount;
    }
    end?.(error => c.weft_task_finish(address, error));
  }

  /**
   * Advances the current task, and returns whether it is done.
   * @param {number} milliseconds The time to spend, or 0 to wait until it is done.
   */
  #advance(milliseconds) {
    const { address, fenced } = this.#at(this.#doneCount);
    if (address && !c.weft_task_is_done(address)) c.weft_web_advance(this.#queue, milliseconds);
    if (address && !c.weft_task_is_done(address)) return false;
    if (fenced && milliseconds > 0) {
      if (!this.#hasSetFence) fenced.setFence();
      this.#hasSetFence = true;
      if (!fenced.isPastFence()) return false;
    }
    this.#doneCount++;
    this.#hasSetFence = false;
    this.#workedAt = 0;
    this.fraction = 0;
    return true;
  }

  #runSlice = () => {
    const start = performance.now();
    this.#isScheduled = false;
    const isDue = () => performance.now() - start >= SLICE_MILLISECONDS;
    while (this.#doneCount < this.count && this.#advance(SLICE_MILLISECONDS) && !isDue());
    if (isDue() || this.#workedAt === 0) this.#workedAt = performance.now();
    if (this.#doneCount < this.count) this.#schedule(performance.now() - this.#workedAt > EAGER_MILLISECONDS);
    else this.#workedAt = 0;
    this.completions.settle();
  };

  /** @param {boolean} isWaiting Whether the task has been waiting for the GPU for some time. */
  #schedule(isWaiting) {
    if (this.#isScheduled) return;
    this.#isScheduled = true;
    // In a hidden tab a timer takes a second, and a long draw waits for many fences.
    if (isWaiting && !globalThis.document?.hidden) setTimeout(this.#runSlice);
    else this.#host.defer(this.#runSlice);
  }
}

module.exports = { Tasks };
