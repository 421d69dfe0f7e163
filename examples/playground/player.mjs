// The playground's animation loop. It decides when to draw, and has the worker draw one frame at a time.

import { PlainTimer } from './plain-timer.mjs';

/** @import { Timing } from './plain-worker.mjs' */
/** @import { Frame, Mode, Problem, Reply, Request } from './worker.mjs' */

/** @typedef {{ source: string, mode: Mode, width: number, image: ImageBitmap }} Scene */

/**
 * @typedef {object} Listener
 * @property {(frame: Frame) => void} onFrame
 * @property {(timing: Timing) => void} onPlainTiming
 * @property {(error: Problem) => void} onError
 * @property {() => void} onState The player has paused, resumed, or been kept waiting.
 */

// The player pauses after one very slow frame, or after several slow ones in a row, since any may have been compiling.
const VERY_SLOW_MS = 3000;
const SLOW_MS = 500;
const SLOW_FRAMES = 3;

// After this long the player says that it is waiting, and a newer kernel replaces the running one at once.
const PATIENCE_MS = 1500;

// A new kernel is drawn a few more times before its time is reported, since its first frames are slower than the rest.
const WARM_UP_FRAMES = 6;
const WARM_UP_MS = 300;

// Drawing waits while plain JavaScript is timed, so that neither slows the other. Timings are this far apart, and
// farther if that would hold up the picture for more than a small share of the time.
const REPORT_MS = 2000;
const REPORT_SHARE = 0.05;

const STEPPING = ['frame', 'previous'];
const MOVING = ['time', ...STEPPING];

export class Player {
  isPaused = matchMedia('(prefers-reduced-motion: reduce)').matches;
  /** Whether the player paused by itself because frames were slow. */
  isTooSlow = false;
  isWaiting = false;

  #listener;
  #pointer;
  #plain;
  /** @type {Worker | null} */
  #worker = null;
  /** @type {ImageBitmap | undefined} The image that the worker already has. */
  #sentImage;
  /** @type {Scene | null} */
  #scene = null;
  /** @type {{ scene: object, timer: number } | null} The frame that the worker is drawing. */
  #pending = null;
  /** @type {string[] | null} The kernel's parameters, or null while it has an error. */
  #parameters = [];
  #isDue = false;
  #mayBeSlow = false;
  #slowFrames = 0;
  #time = 0;
  #frame = 0;
  #warmUpFrames = 0;
  #reportedAt = 0;
  #nextReportAt = 0;

  /**
   * @param {Omit<Request['values'], 'time' | 'frame'>} pointer
   * @param {Listener} listener
   */
  constructor(pointer, listener) {
    this.#pointer = pointer;
    this.#listener = listener;
    this.#plain = new PlainTimer(timing => {
      const now = performance.now();
      this.#nextReportAt = now + Math.max(REPORT_MS, (now - this.#reportedAt) / REPORT_SHARE);
      listener.onPlainTiming(timing);
    });
    let last = performance.now();
    const tick = (/** @type {number} */ now) => {
      // A hidden tab gets no ticks, and should not jump ahead on its return.
      if (!this.isPaused && this.#parameters) this.#time += Math.min(Math.max(now - last, 0), SLOW_MS) / 1000;
      last = now;
      this.#drawIfDue();
      requestAnimationFrame(tick);
    };
    requestAnimationFrame(tick);
  }

  get usesPointer() {
    return Boolean(this.#parameters?.some(name => name in this.#pointer));
  }

  /**
   * Draws the scene from its first frame, even while paused. Time runs on, so that an edit does not jolt the picture.
   * @param {Scene} scene
   */
  load(scene) {
    this.#scene = scene;
    this.#parameters = [];
    this.#frame = this.#slowFrames = this.#nextReportAt = 0;
    this.#plain.reset();
    this.#isDue = true;
    this.#mayBeSlow = false;
    if (this.isWaiting) this.#endWorker();
    if (this.isTooSlow) this.isPaused = this.isTooSlow = false;
    this.#listener.onState();
  }

  rewind() {
    this.#time = 0;
  }

  togglePause() {
    this.#mayBeSlow ||= this.isTooSlow;
    this.isPaused = !this.isPaused;
    this.isTooSlow = false;
    this.#listener.onState();
  }

  pointerChanged() {
    this.#isDue ||= this.usesPointer && !this.isPaused;
  }

  #drawIfDue() {
    const scene = this.#scene;
    const isMoving = !this.isPaused && this.#parameters?.some(name => MOVING.includes(name));
    if (!scene || this.#pending || this.#plain.isBusy || !(this.#isDue || isMoving)) return;
    this.#isDue = false;
    this.#worker ??= this.#newWorker();
    const isReported = this.#frame > 0 && this.#warmUpFrames === 0 && performance.now() >= this.#nextReportAt;
    const values = { time: this.#time, frame: this.#frame++, ...this.#pointer };
    const image = scene.image === this.#sentImage ? undefined : scene.image;
    this.#worker.postMessage({ ...scene, values, isReported, image });
    this.#sentImage = scene.image;
    this.#pending = { scene, timer: window.setTimeout(() => this.#onLongWait(), PATIENCE_MS) };
  }

  #onLongWait() {
    if (this.#pending?.scene === this.#scene) this.isWaiting = true;
    else this.#endWorker();
    this.#listener.onState();
  }

  #newWorker() {
    const worker = new Worker(new URL('worker.mjs', import.meta.url), { type: 'module' });
    worker.onmessage = ({ data }) => this.#receive(data);
    worker.onerror = ({ message = 'Cannot load `dist/weft.mjs`. Build it with `make playground`' }) =>
      this.#receive({ error: { kind: 'error', cause: message }, isFatal: true });
    return worker;
  }

  #endWorker() {
    this.#worker?.terminate();
    this.#worker = null;
    this.#sentImage = undefined;
    this.#settle();
  }

  #settle() {
    clearTimeout(this.#pending?.timer);
    this.#pending = null;
    this.isWaiting = false;
  }

  /** @param {Reply} reply */
  #receive(reply) {
    const isCurrent = this.#pending?.scene === this.#scene;
    this.#settle();
    if ('error' in reply && reply.isFatal) this.#endWorker();
    if (!isCurrent) return;
    if ('error' in reply) {
      this.#parameters = null;
      this.#isDue = false;
      this.#listener.onError(reply.error);
    } else {
      this.#recordFrame(reply);
      this.#listener.onFrame(reply);
    }
    this.#listener.onState();
  }

  /** @param {Frame} frame */
  #recordFrame({ build, report, milliseconds }) {
    this.#parameters = build?.parameters ?? this.#parameters;
    this.#slowFrames = milliseconds > SLOW_MS ? this.#slowFrames + 1 : 0;
    if ((milliseconds > VERY_SLOW_MS || this.#slowFrames >= SLOW_FRAMES) && !this.#mayBeSlow) {
      this.isTooSlow ||= !this.isPaused;
      this.isPaused = true;
      this.#isDue = false;
    } else if (build || this.#warmUpFrames > 0) {
      this.#isDue = true; // Even a still picture is drawn again, to time it without compiling.
    }
    this.#countWarmUp(Boolean(build), milliseconds);
    if (!report) return;
    this.#reportedAt = performance.now();
    this.#nextReportAt = this.#reportedAt + REPORT_MS;
    if (report.job) this.#plain.start(report.job);
    else this.#listener.onPlainTiming({ failure: 'a whole program calls Weft itself' });
  }

  /**
   * @param {boolean} isFirst
   * @param {number} milliseconds
   */
  #countWarmUp(isFirst, milliseconds) {
    // Further frames would move a paused simulation on.
    const isHeld = this.isPaused && this.#parameters?.some(name => STEPPING.includes(name));
    if (isFirst) this.#warmUpFrames = isHeld ? 0 : WARM_UP_FRAMES;
    else this.#warmUpFrames = milliseconds > WARM_UP_MS / WARM_UP_FRAMES ? 0 : Math.max(this.#warmUpFrames - 1, 0);
  }
}
