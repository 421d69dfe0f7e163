// Links one of the engine's WebGPU devices to a GPUDevice: it gets that, plays recordings on it in order, and gets
// another when it is lost.
'use strict';

const { describeDevice, requestDevice } = require('./adapter');
const { Objects } = require('./objects');
const { DEVICE, OK, Player, bufferGivenBy } = require('./player');
const { present } = require('./presenter');

/** @import { TypedArray } from '../../base/objects' */
/** @import { Work } from '../completion-queue' */
/** @import { Handle, Watcher } from '../types' */
/** @import { Job, Port, Provider } from './types' */

/**
 * A GPUDevice, with all that lasts as long as it does.
 * @typedef {object} Session
 * @property {any} adapter
 * @property {Objects} objects
 * @property {number} lossCount How many were lost before it.
 * @property {string | null} loss Why it was lost.
 */

// These are the values of weft_webgpu_wish.
const [CONTENTS, VIEW, SHARE, TRIM] = [0, 1, 2, 3];

// A program may get this many calls ahead of the device.
const MAX_UNAWAITED = 64;

// A read fails on a lost device, perhaps a little before the device says why.
const LOSS_MILLISECONDS = 50;

class Link {
  /** @type {Session | null} */
  session = null;
  /** @type {string | null} Why the last attempt to get a GPUDevice failed. */
  refusal = null;

  #port;
  #provider;
  /** @type {Promise<Session> | null} */
  #opening = null;
  #lossCount = 0;
  /** @type {Map<number, any>} The program's buffers that recordings may name, until they are first played. */
  #imported = new Map();
  /** @type {Job[]} */
  #waiting = [];
  /** @type {Job | null} The last job that has yet to be played to its end. */
  #newest = null;
  #isPlaying = false;
  /** @type {Promise<void> | null} Settles when every job that has been played has ended. */
  #ending = null;
  #endedAt = 0;
  #unawaitedCount = 0;

  /**
   * @param {Port} port
   * @param {Provider | null} provider It is null if the program has given its own device, which cannot be replaced.
   * @param {any} [gpuDevice]
   */
  constructor(port, provider, gpuDevice) {
    this.#port = port;
    this.#provider = provider;
    this.device = Object.assign(port.open(), { link: this });
    if (gpuDevice) this.#begin({ adapter: null, device: gpuDevice });
  }

  /** @returns {Promise<Session>} */
  open() {
    if (this.session) return Promise.resolve(this.session);
    return this.#opening ??= requestDevice(/** @type {Provider} */ (this.#provider))
      .then(found => this.#begin(found), cause => {
        this.refusal = cause.message;
        throw Object.assign(new Error(cause.message, { cause }), { code: 'WEFT_ERROR_DEVICE' });
      })
      .finally(() => this.#opening = null);
  }

  /**
   * Plays a call's task, and returns how a CompletionQueue can follow it.
   * @param {unknown} task
   * @param {Watcher} watcher
   * @param {() => void} onChange
   * @returns {Omit<Work, 'finish'>}
   */
  submit(task, { onProgress, signal }, onChange) {
    const job = this.play({ task, onChange, isWatched: Boolean(onProgress ?? signal) });
    return { isDone: () => job.isDone, progress: () => job.fraction, stop: () => job.isStopped = true };
  }

  /**
   * Returns whether a buffer's contents can be had only through `fetch`.
   * @param {Handle} buffer
   */
  holds(buffer) {
    return this.#port.holds(buffer);
  }

  /**
   * @template {TypedArray} T
   * @param {Handle} buffer
   * @param {T} target
   */
  async fetch(buffer, target) {
    const bytes = new Uint8Array(target.buffer, target.byteOffset, target.byteLength);
    await this.#request(buffer, CONTENTS, given => bytes.set(given.subarray(0, bytes.length)));
    return target;
  }

  /**
   * Returns the GPUBuffer that holds a buffer's contents.
   * @param {Handle} buffer
   */
  share(buffer) {
    if (!this.session) throw new Error('there is no WebGPU device yet; await a call, or WebGPUContext.acquire()');
    const { objects } = this.session;
    const task = this.#port.request(this.device, buffer, SHARE);
    let shared = objects.buffers.get(bufferGivenBy(this.#port, task));
    // A failure that is not known yet shows in whatever reads the contents.
    this.#complete(task, given => shared = given).catch(() => {});
    if (shared) return objects.exposed.add(shared), shared;
    throw new Error(this.#isPlaying
      ? 'the WebGPU device is not ready for the buffer to be taken; await the calls that are under way'
      : 'the result has no buffer, because the call that was to fill it failed or its device has been lost');
  }

  /**
   * Makes a buffer's contents those that one of the program's GPUBuffers has now.
   * @param {Handle} buffer
   * @param {any} gpuBuffer
   */
  import(buffer, gpuBuffer) {
    const isRead = !this.#isPlaying || this.session?.objects.made.has(gpuBuffer);
    this.#imported.set(this.#port.importBuffer(this.device, buffer), isRead ? gpuBuffer : this.copy(gpuBuffer));
  }

  /**
   * Returns a copy of a GPUBuffer, for work that starts later. One of Weft's own is copied after the calls that are
   * under way have written it.
   * @param {any} gpuBuffer
   */
  copy(gpuBuffer) {
    const objects = this.session?.objects;
    if (!objects) return gpuBuffer;
    const { copy, fill } = objects.prepareCopy(gpuBuffer);
    const last = objects.made.has(gpuBuffer) ? this.#newest : null;
    if (last) last.sequels.push(fill);
    else fill();
    return copy;
  }

  /**
   * Draws an image on a canvas of its size.
   * @param {Handle} image
   * @param {any} context A GPUCanvasContext.
   * @param {number} width
   */
  show(image, context, width) {
    return this.#request(image, VIEW, (given, { device }) => present(device, given, context, width));
  }

  /** Frees what is kept for reuse. */
  trim() {
    if (this.session) this.#request(this.device, TRIM).then(() => this.session?.objects.dropCaches(), () => {});
  }

  /** @param {{ adapter: any, device: any }} found */
  #begin({ adapter, device }) {
    const [limits, description] = describeDevice(device, adapter);
    /** @type {Session} */
    const session = { adapter, objects: new Objects(device, description), lossCount: this.#lossCount, loss: null };
    this.#port.noteAdapter(this.device, limits, description);
    device.lost.then((/** @type {any} */ { reason, message }) => this.lose(session, message || reason));
    this.refusal = null;
    return this.session = session;
  }

  /**
   * @param {Session} session
   * @param {string} cause
   */
  lose(session, cause) {
    if (session.loss) return;
    session.loss = `The WebGPU device has been lost: ${cause}`;
    this.#lossCount++;
    this.#port.noteLoss(this.device);
    if (this.#provider) this.session = null;
  }

  /**
   * @param {Handle} buffer
   * @param {number} wish
   * @param {Job['receive']} [receive]
   * @returns {Promise<void>}
   */
  async #request(buffer, wish, receive) {
    return this.#complete(this.#port.request(this.device, buffer, wish), receive);
  }

  /**
   * @param {unknown} task A request's.
   * @param {Job['receive']} [receive]
   */
  async #complete(task, receive) {
    await new Promise(resolve => this.play({ task, receive, isWatched: false, onChange: () => resolve(null) }));
    this.#port.finish(task);
  }

  /** @param {Pick<Job, 'task' | 'onChange' | 'isWatched' | 'receive'>} given */
  play(given) {
    /** @type {Job} */
    const job = this.#newest = { ...given, sequels: [], isStopped: false, isDone: false, fraction: 0 };
    this.#waiting.push(job);
    if (!this.#isPlaying) this.#playAll();
    return job;
  }

  /** This awaits nothing unless it must, so that a call has usually been submitted by the time that it returns. */
  async #playAll() {
    this.#isPlaying = true;
    while (this.#waiting.length > 0) {
      const session = this.session ?? await this.open().catch(error => String(error.message));
      for (const job of this.#waiting.splice(0)) {
        const startedAt = performance.now();
        const player = typeof session === 'string' || session.loss ? null : this.#playerFor(session, job);
        for (let wait; (wait = player?.advance());) await wait;
        if (job === this.#newest) this.#newest = null;
        for (const sequel of job.sequels) sequel();
        if (player && ++this.#unawaitedCount >= MAX_UNAWAITED) {
          this.#unawaitedCount = 0;
          player.awaitWork();
        }
        this.#endInOrder(job, session, player, startedAt);
      }
    }
    this.#isPlaying = false;
  }

  /**
   * @param {Session} session
   * @param {Job} job
   */
  #playerFor({ objects }, job) {
    for (const [number, gpuBuffer] of this.#imported) {
      objects.buffers.set(number, gpuBuffer);
      objects.exposed.add(gpuBuffer);
    }
    this.#imported.clear();
    const player = new Player(objects, this.#port, job);
    // What an earlier recording made may yet turn out to be invalid.
    if (this.#ending) player.check();
    return player;
  }

  /**
   * @param {Job} job
   * @param {Session | string} session Or why there is none.
   * @param {Player | null} player
   * @param {number} startedAt
   */
  #endInOrder(job, session, player, startedAt) {
    const end = () => this.#end(job, session, player, startedAt);
    if (!this.#ending && !player?.pending.length) return end();
    const ending = this.#ending = Promise.all([this.#ending, ...player?.pending ?? []]).then(async () => {
      const mayBeLost = player?.status === DEVICE && typeof session !== 'string' && !session.loss;
      if (mayBeLost) await new Promise(resolve => setTimeout(resolve, LOSS_MILLISECONDS));
      if (this.#ending === ending) this.#ending = null;
      end();
    });
  }

  /**
   * @param {Job} job
   * @param {Session | string} session
   * @param {Player | null} player
   * @param {number} startedAt
   */
  #end(job, session, player, startedAt) {
    const [loss, lossCount] = typeof session === 'string' ? [session, 0] : [session.loss, session.lossCount];
    const now = performance.now();
    const microseconds = player?.hasCompiled ? 0 : Math.ceil(1000 * (now - Math.max(startedAt, this.#endedAt)));
    this.#endedAt = now;
    const [fault, launch] = player?.statusWords ?? [0, 0];
    const numbers = [loss ? DEVICE : player?.status ?? OK, lossCount, fault, launch, microseconds];
    const rerun = this.#port.end(job.task, { numbers, message: loss ?? player?.message ?? '' }, job);
    const conclude = () => {
      job.isDone = true;
      job.onChange();
    };
    if (rerun) rerun.then(conclude);
    else conclude();
  }
}

module.exports = { Link };
