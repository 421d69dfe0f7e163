// createPipeline: a function's kernel calls, recorded as a plan and run in the background in one call to the engine.
'use strict';

const { ArrayChannel } = require('./channels');
const engine = require('./engine');
const { Frame } = require('./frame');
const { isRecord } = require('./objects');
const { Recording, isRecording, meaningOf } = require('./recording');
const { gridOf } = require('./results');
const { readSetting, readWatcher } = require('./settings');
const { trimmed } = require('./storage');
const { writeArgument } = require('./values');

/** @import { DeviceHandle } from './engine' */
/** @import { Place } from './kernel' */
/** @import { Meaning } from './recording' */
/** @import { CountedGrid } from './storage' */
/** @import { Watcher } from './turns' */

/** @typedef {(results: any[], values: unknown[]) => unknown} Picker Gives what a placeholder stood for. */

const BAD_RETURN = 'a pipeline must return a handle, or an Array or plain object of handles';

/** @param {any} value An argument that the pipeline returns. */
function asPlain(value) {
  return typeof value?.toArray === 'function' ? value.toArray() : structuredClone(value);
}

/** A recorded plan, and how to make what the function returned out of its results. */
class Plan {
  #recording;
  #source;
  /** @type {Meaning[]} */
  #results = [];
  /** @type {number[]} */
  #returnedArguments = [];
  #pick;

  /**
   * @param {Recording} recording
   * @param {unknown} returned
   * @param {string} source The function's.
   */
  constructor(recording, returned, source) {
    this.#recording = recording;
    this.#source = source;
    this.#pick = this.#pickerOfAll(returned);
  }

  /**
   * @param {unknown[]} values
   * @param {Watcher} watcher
   */
  submit(values, watcher) {
    const { plan, inputs } = this.#recording;
    const returned = this.#returnedArguments.map(argument => asPlain(values[argument]));
    return Frame.use(frame => {
      frame.addHandle(plan);
      frame.beginList(inputs.length);
      for (const { argument, type, mode } of inputs) writeArgument(frame, values, argument, type, mode, this.#source);
      frame.addCount(this.#results.length);
      const channels = engine.prepare(frame).map((components, index) => {
        const { sizes, type, flags, shape } = /** @type {CountedGrid} */ (this.#results[index].grid);
        return new ArrayChannel(gridOf(sizes, type, { components, flags, shape }));
      });
      const places = channels.map(channel => channel.begin(frame, values, false, true));
      const results = () => channels.map((channel, index) => channel.end(places[index], false));
      return engine.submit(frame, places, () => this.#pick(results(), returned), watcher);
    });
  }

  /** @param {unknown[]} values */
  isStaleFor(values) {
    return this.#recording.isStaleFor(values);
  }

  explain() {
    return engine.explain(this.#recording.plan);
  }

  destroy() {
    this.#recording.destroy();
  }

  /**
   * @param {unknown} returned
   * @returns {Picker}
   */
  #pickerOfAll(returned) {
    if (meaningOf(returned)) return this.#pickerOf(returned);
    if (Array.isArray(returned)) {
      const pickers = Array.from(returned, item => this.#pickerOf(item));
      return (...sources) => pickers.map(pick => pick(...sources));
    }
    if (!isRecord(returned)) throw new Error(BAD_RETURN);
    const pickers = Object.entries(returned).map(([key, item]) => ({ key, pick: this.#pickerOf(item) }));
    return (...sources) => Object.fromEntries(pickers.map(({ key, pick }) => [key, pick(...sources)]));
  }

  /**
   * @param {unknown} placeholder
   * @returns {Picker}
   */
  #pickerOf(placeholder) {
    const meaning = meaningOf(placeholder);
    if (meaning?.recording !== this.#recording) throw new Error(BAD_RETURN);
    if (meaning.argument >= 0) {
      const index = this.#returnedArguments.push(meaning.argument) - 1;
      return (_, values) => values[index];
    }
    const { step, grid, count } = meaning;
    if (step < 0 && grid) return () => new grid.type.Type(0);
    const index = this.#indexOfResult(meaning);
    if (!count) return results => results[index];
    const countIndex = this.#indexOfResult(count);
    return results => trimmed(results[index], results[countIndex][0]);
  }

  /** @param {Meaning} meaning */
  #indexOfResult(meaning) {
    if (!this.#results.includes(meaning)) {
      engine.addResult(this.#recording.plan, meaning.step);
      this.#results.push(meaning);
    }
    return this.#results.indexOf(meaning);
  }
}

/**
 * @param {Place} place
 * @param {unknown} orchestration
 * @param {{ constants?: object | null, threads?: unknown, onProgress?: unknown, signal?: unknown } | null} [settings]
 */
function createPipeline({ gpu, mode, device }, orchestration, settings) {
  if (typeof orchestration !== 'function') throw new Error('createPipeline requires an orchestration function');
  if (mode.dev) throw new Error('createPipeline is not supported in dev mode');
  let constants = { ...settings?.constants };
  const watcher = readWatcher(settings ?? {});
  /** @type {Plan | null} */
  let plan = null;
  let isDestroyed = false;

  const forget = () => {
    plan?.destroy();
    plan = null;
  };

  const record = (/** @type {unknown[]} */ values) => {
    const recording = new Recording(gpu, /** @type {DeviceHandle} */ (device));
    const returned = recording.record(orchestration, { constants }, values);
    return new Plan(recording, returned, Function.prototype.toString.call(orchestration));
  };

  /** @param {unknown[]} values */
  function pipeline(...values) {
    if (isRecording()) throw new Error('a pipeline cannot be called inside another; call its function instead');
    if (watcher.signal?.aborted) return Promise.reject(watcher.signal.reason);
    try {
      if (isDestroyed) throw new Error('pipeline has been destroyed');
      if (plan?.isStaleFor(values)) forget();
      plan ??= record(values);
      pipeline.backend = mode.backend;
      return plan.submit(values, watcher);
    } catch (error) {
      return engine.inTurn(() => {
        throw error;
      });
    }
  }

  /** @type {string | null} */
  pipeline.backend = null;
  const threading = settings?.threads === false ? 'fused-sync' : 'fused-threaded';
  pipeline.executorKind = mode.backend === 'webasm' ? threading : 'generic';
  pipeline.fallbackReason = /** @type {string | null} */ (null);

  /** @param {object | null} [given] */
  pipeline.setConstants = given => {
    constants = { ...given };
    forget();
    return pipeline;
  };

  /** @param {unknown} handler */
  pipeline.setOnProgress = handler => {
    watcher.onProgress = readSetting('onProgress', handler, '');
    return pipeline;
  };

  /** @param {unknown} signal */
  pipeline.setSignal = signal => {
    watcher.signal = readSetting('signal', signal, '');
    return pipeline;
  };

  pipeline.explain = () => {
    if (!plan) throw new Error('the pipeline has no steps to explain yet; call it first');
    return plan.explain();
  };

  pipeline.destroy = async () => {
    isDestroyed = true;
    forget();
    await engine.inTurn(() => {});
  };
  return pipeline;
}

module.exports = { createPipeline };
