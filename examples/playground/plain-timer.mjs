// Has a worker time the kernel as plain JavaScript, and gives up on one that takes too long.

/** @import { Job, Timing } from './plain-worker.mjs' */

const LIMIT_MS = 5000;

export class PlainTimer {
  #onTiming;
  /** @type {Worker | null} */
  #worker = null;
  #deadline = 0;
  #hasFailed = false;

  /** @param {(timing: Timing) => void} onTiming */
  constructor(onTiming) {
    this.#onTiming = onTiming;
  }

  get isBusy() {
    return this.#deadline !== 0;
  }

  /**
   * Starts a timing, unless one of this kernel has failed.
   * @param {Job} job
   */
  start(job) {
    if (this.#hasFailed) return;
    this.#worker ??= new Worker(new URL('plain-worker.mjs', import.meta.url), { type: 'module' });
    this.#worker.onmessage = ({ data }) => this.#finish(data);
    this.#worker.onerror = () => this.#finish({ failure: 'its worker did not load' });
    this.#worker.postMessage(job);
    const failure = `a few rows took over ${LIMIT_MS / 1000} s`;
    this.#deadline = window.setTimeout(() => this.#finish({ failure }), LIMIT_MS);
  }

  /** Forgets the kernel, and any timing of it that is under way. */
  reset() {
    this.#worker?.terminate();
    this.#worker = null;
    clearTimeout(this.#deadline);
    this.#deadline = 0;
    this.#hasFailed = false;
  }

  /** @param {Timing} timing */
  #finish(timing) {
    clearTimeout(this.#deadline);
    this.#deadline = 0;
    if ('failure' in timing) this.reset();
    this.#hasFailed = 'failure' in timing;
    this.#onTiming(timing);
  }
}
