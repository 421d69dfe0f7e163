// createPipeline: a function's kernel calls, recorded as a plan and run in the background in one call to the engine.
'use strict';

const { ArrayChannel } = require('./channels');
const engine = require('./engine');
const { Frame } = require('./frame');
const { isRecord } = require('./objects');
const { Recording, isRecording, meaningOf } = require('./recording');
const { writeArgument } = require('./values');

/** @import { DeviceHandle } from './engine' */
/** @import { Grid } from './frame' */
/** @import { Place } from './kernel' */
/** @import { Mode } from './modes' */
/** @import { Meaning } from './recording' */

/** @typedef {(results: unknown[], values: unknown[]) => unknown} Picker Gives what a placeholder stood for. */

const BAD_RETURN = 'a pipeline must return a handle, or an Array or plain object of handles';

/** @param {any} value An argument that the pipeline returns. */
function asPlain(value) {
  return typeof value?.toArray === 'function' ? value.toArray() : structuredClone(value);
}

/** A recorded plan, and how to make what the function returned out of its results. */
class Plan {
  #recording;
  #mode;
  #source;
  /** @type {Meaning[]} */
  #results = [];
  /** @type {number[]} */
  #returnedArguments = [];
  #pick;

  /**
   * @param {Recording} recording
   * @param {unknown} returned
   * @param {Mode} mode
   * @param {string} source The function's.
   */
  constructor(recording, returned, mode, source) {
    this.#recording = recording;
    this.#mode = mode;
    this.#source = source;
    this.#pick = this.#pickerOfAll(returned);
  }

  /** @param {unknown[]} values */
  submit(values) {
    const { plan, inputs } = this.#recording;
    const returned = this.#returnedArguments.map(argument => asPlain(values[argument]));
    return Frame.use(frame => {
      frame.addHandle(plan);
      frame.beginList(inputs.length);
      for (const { argument, type } of inputs) writeArgument(frame, values, argument, type, this.#mode, this.#source);
      frame.addCount(this.#results.length);
      const channels = engine.prepare(frame).map((components, index) => {
        const { sizes, flags } = /** @type {Grid} */ (this.#results[index].grid);
        const elements = Array.from(sizes).reduce((product, size) => product * size, components);
        return new ArrayChannel({ sizes, components, flags, elements });
      });
      const places = channels.map(channel => channel.begin(frame, values, false, true));
      const results = () => channels.map((channel, index) => channel.end(places[index], false));
      return engine.submit(frame, places, () => this.#pick(results(), returned));
    });
  }

  get isStale() {
    return this.#recording.isStale;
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
    if (!this.#results.includes(meaning)) {
      engine.addResult(this.#recording.plan, meaning.step);
      this.#results.push(meaning);
    }
    const index = this.#results.indexOf(meaning);
    return results => results[index];
  }
}

/**
 * @param {Place} place
 * @param {unknown} orchestration
 * @param {{ constants?: object | null, threads?: unknown } | null} [settings]
 */
function createPipeline({ gpu, mode, device }, orchestration, settings) {
  if (typeof orchestration !== 'function') throw new Error('createPipeline requires an orchestration function');
  if (mode.dev) throw new Error('createPipeline is not supported in dev mode');
  let constants = { ...settings?.constants };
  /** @type {Plan | null} */
  let plan = null;
  let isDestroyed = false;

  const forget = () => {
    plan?.destroy();
    plan = null;
  };

  const record = (/** @type {number} */ argumentCount) => {
    const recording = new Recording(gpu, /** @type {DeviceHandle} */ (device));
    const returned = recording.record(orchestration, { constants }, argumentCount);
    return new Plan(recording, returned, mode, Function.prototype.toString.call(orchestration));
  };

  /** @param {unknown[]} values */
  function pipeline(...values) {
    if (isRecording()) throw new Error('a pipeline cannot be called inside another; call its function instead');
    try {
      if (isDestroyed) throw new Error('pipeline has been destroyed');
      if (plan?.isStale) forget();
      plan ??= record(Math.max(values.length, /** @type {Function} */ (orchestration).length));
      pipeline.backend = mode.backend;
      return plan.submit(values);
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
