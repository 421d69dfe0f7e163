// Collects the times of one column on one workload, a turn at a time, and checks its results.
'use strict';

const { findFault } = require('./check');
const { Child } = require('./child');

/** @import { Setup } from './columns' */
/** @import { Workload } from './workloads' */

// A first call that takes longer than this counts as the first turn. A shorter one may be mostly warm-up: gpu.js's
// first saxpy on GL can take 2.7 s, and its later ones 0.4 s.
const LONG_CALL_MS = 5000;

class Series {
  /** The milliseconds of a call, in each round. @type {number[]} */
  times = [];
  /** The milliseconds to the first result, in each process. @type {number[]} */
  firstTimes = [];
  /** The time that its turns have taken, apart from starting processes and warming up. */
  spentMs = 0;
  /** @type {'failed' | 'wrong' | undefined} */
  fault;
  /** The reason for a fault, or what a reader should know about how the calls ran. @type {string | undefined} */
  remark;

  #workload;
  #setup;
  #reference;
  #isFirstCallOnly;
  #isFresh;
  /** @type {Child | undefined} */
  #child;

  /**
   * @param {Workload} workload
   * @param {Setup} setup
   * @param {{ numbers?: Float32Array }} reference The expected result. If it is empty, this series' result fills it.
   * @param {{ isFresh?: boolean }} [options] With `isFresh`, each turn runs in a new process.
   */
  constructor(workload, setup, reference, { isFresh = false } = {}) {
    this.#workload = workload;
    this.#setup = setup;
    this.#reference = reference;
    this.#isFirstCallOnly = Boolean(workload.isColdStart || workload.isFirstCall);
    this.#isFresh = isFresh || this.#isFirstCallOnly;
  }

  /** Starts the process that all turns will share, if they share one, and makes the first call in it. */
  async warmUp() {
    if (!this.#isFresh) await this.start();
  }

  /** Starts a process, and makes the first call in it. The first process has its result checked. */
  start() {
    return this.#attempt(async () => {
      this.#child = new Child(this.#setup);
      const job = { workloadName: this.#workload.name, setup: this.#setup };
      this.firstTimes.push(await this.#child.request('start', job));
      if (this.firstTimes.length === 1) await this.#check();
    });
  }

  async takeTurn() {
    if (this.#isFresh) await this.start();
    await this.#attempt(async () => {
      const firstMs = this.firstTimes[this.firstTimes.length - 1];
      const usesFirstCall = this.#isFirstCallOnly || (firstMs > LONG_CALL_MS && this.times.length === 0);
      const { ms, spentMs } = usesFirstCall ? { ms: firstMs, spentMs: firstMs } : await this.#child.request('takeTurn');
      this.times.push(ms);
      this.spentMs += spentMs;
    });
    if (this.#isFresh) await this.close();
  }

  /** Ends the process. If all turns shared it, the last call's result is checked first. */
  async close() {
    if (this.#child && !this.#isFresh && this.times.length > 0) await this.#attempt(() => this.#check());
    await this.#child?.close();
    this.#child = undefined;
  }

  async #check() {
    const { numbers, remark } = await this.#child.request('result');
    this.#reference.numbers ??= numbers;
    const fault = findFault(this.#workload, numbers, this.#reference.numbers);
    this.remark = remark;
    if (fault) this.#fail('wrong', fault);
  }

  /** @param {() => Promise<void>} action */
  async #attempt(action) {
    if (!this.fault) await action().catch(error => this.#fail('failed', error.message));
  }

  /**
   * @param {'failed' | 'wrong'} fault
   * @param {string} remark
   */
  #fail(fault, remark) {
    Object.assign(this, { fault, remark, times: [], firstTimes: [] });
  }
}

module.exports = { Series };
