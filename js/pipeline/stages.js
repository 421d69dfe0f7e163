// Defines the two kinds of stage in a pipeline's plan. A stage starts once the one before it has finished.
'use strict';

const engine = require('../engine');
const { Frame } = require('../engine/frame');
const { fillWithGradient, handleOn } = require('../gradient/gradient-plan');
const { writeArgument } = require('../values/arguments');
const { addResultArray, addResultTexture, prepareResults, withComponents } = require('../values/plan-results');
const { COUNT_GRID, present } = require('../values/results');
const { Snapshot } = require('../values/snapshot');
const { trimmed } = require('../values/storage');
const { Texture } = require('../values/texture');
const { Step } = require('./step');

/** @import { DeviceHandle, Handle, ResultGrid, Watcher } from '../engine/types' */
/** @import { DeclaredType } from '../settings/declared-types' */
/** @import { Mode } from '../settings/types' */
/** @import { Callee, Source } from './step' */

/**
 * The results of the finished stages of one call: arrays, or textures that later stages read.
 * @typedef {Map<Step, unknown>} Results
 */

/**
 * An input of the engine's plan. A value's layout depends on its declared type and on the precision, so one value may
 * be several inputs.
 * @typedef {object} PlanInput
 * @property {Source} source
 * @property {DeclaredType | undefined} type
 * @property {Mode} mode
 * @property {boolean} isPlain Whether it is a step's result, to be passed as a direct call gives it.
 */

/**
 * Returns what a direct call would have given for a step.
 * @param {Results} results
 * @param {Step} step
 */
function plainResult(results, step) {
  const result = results.get(step);
  return result instanceof Texture ? present(Texture.numbersIn(result), Texture.gridOf(result)) : result;
}

/** Steps that the engine runs as one plan. */
class EngineStage {
  #device;
  #source;
  #plan;
  /**
   * Where each step's result, and its count if it has one, are among the steps of the engine's plan.
   * @type {Map<Step, { step: number, count?: number }>}
   */
  #indices = new Map();
  /** @type {PlanInput[]} */
  #inputs = [];
  /** @type {Map<Source, Map<string, number>>} */
  #inputIndices = new Map();
  /**
   * The steps whose results leave the stage, in the order of the plan's results, and whether a later stage reads each.
   * @type {Map<Step, boolean>}
   */
  #outputs = new Map();
  #resultCount = 0;
  /** @type {Map<string, Handle>} */
  #gradientPlans = new Map();
  /** @type {Handle | null} The plan that was run last. */
  #latest = null;

  /**
   * @param {DeviceHandle} device
   * @param {string} source The text of the pipeline's function.
   */
  constructor(device, source) {
    this.#device = device;
    this.#source = source;
    this.#plan = engine.createPlan(device);
  }

  /**
   * @param {Step} step
   * @param {unknown[]} values
   */
  add(step, values) {
    this.#indices.set(step, /** @type {Required<Callee>} */ (step.callee).add(this.#plan, values));
  }

  /**
   * @param {Frame} frame
   * @param {PlanInput} input
   */
  write(frame, input) {
    const { source, type, mode, isPlain } = input;
    const own = source instanceof Step && this.#indices.get(source);
    if (own) return frame.addPlaceholder(false, own.step);
    const key = [isPlain, !type?.integer, !type?.image, type?.vector?.name, ...Object.values(mode)].join();
    const indices = this.#inputIndices.get(source) ?? new Map();
    if (!indices.has(key)) indices.set(key, this.#inputs.push(input) - 1);
    this.#inputIndices.set(source, indices);
    frame.addPlaceholder(true, indices.get(key));
  }

  /**
   * @param {Step} step
   * @param {boolean} isPassedOn
   */
  addOutput(step, isPassedOn) {
    const indices = this.#outputs.has(step) ? {} : this.#indices.get(step);
    for (const index of Object.values(indices ?? {})) {
      engine.addResult(this.#plan, index);
      this.#resultCount++;
    }
    this.#outputs.set(step, isPassedOn || this.#outputs.get(step) === true);
  }

  /**
   * @template T
   * @param {unknown[]} values The value of each slot.
   * @param {Results} results Receives this stage's results.
   * @param {() => T} finish
   * @param {Watcher} watcher
   */
  submit(values, results, finish, watcher) {
    return Frame.use(frame => {
      this.writeInputs(frame, this.#latest = this.#plan, values, results);
      const takeResults = this.addResults(frame, prepareResults(frame, this.#resultCount, true), results);
      return engine.submit(frame, takeResults, () => (takeResults(), finish()), watcher);
    });
  }

  /** The steps that it runs. */
  get steps() {
    return [...this.#indices.keys()];
  }

  get inputs() {
    return this.#inputs;
  }

  /** The step of each of the plan's results, or null for one that is a count. */
  get resultSteps() {
    return [...this.#outputs.keys()].flatMap(step => (step.callee.isCounted ? [step, null] : [step]));
  }

  /**
   * Returns the plan for its gradient with respect to some of its inputs.
   * @param {number[]} wrt
   */
  gradientPlan(wrt) {
    const key = `${this.#resultCount} ${wrt}`;
    let plan = this.#gradientPlans.get(key);
    if (!plan) fillWithGradient(plan = handleOn(this.#device), this.#plan, this.#inputs.length, wrt);
    this.#gradientPlans.set(key, plan);
    return this.#latest = plan;
  }

  /**
   * @param {Frame} frame
   * @param {Handle} plan
   * @param {unknown[]} values The value of each slot.
   * @param {Results} results
   */
  writeInputs(frame, plan, values, results) {
    frame.addHandle(plan);
    frame.mark();
    frame.beginList(this.#inputs.length);
    for (const { source, type, mode, isPlain } of this.#inputs) {
      if (typeof source === 'number') writeArgument(frame, values, source, type, mode, this.#source);
      else writeArgument(frame, [isPlain ? plainResult(results, source) : results.get(source)], 0, type, mode, '');
    }
  }

  /**
   * Adds a destination for each result to the frame, and returns a function to call once they are filled. A result
   * that is already known is left as it is.
   * @param {Frame} frame
   * @param {ResultGrid[]} found The grid of each, as compiling has found it.
   * @param {Results} results
   */
  addResults(frame, found, results) {
    let index = 0;
    const outputs = [...this.#outputs].map(([step, isPassedOn]) => {
      const { isCounted } = step.callee;
      const grid = withComponents(step.callee.grid, found[index]);
      const destination = (isPassedOn && !isCounted ? addResultTexture : addResultArray)(frame, grid, this.#device);
      index += isCounted ? 2 : 1;
      return { step, grid, destination, count: isCounted ? addResultArray(frame, COUNT_GRID) : null };
    });
    return () => {
      for (const { step, grid, destination, count } of outputs) {
        const isTexture = destination instanceof Texture;
        if (isTexture && results.has(step)) destination.delete();
        if (results.has(step)) continue;
        if (isTexture) results.set(step, destination);
        else results.set(step, count ? trimmed(destination, count[0]) : present(destination, grid));
      }
    };
  }

  explain() {
    return engine.explain(this.#latest ?? this.#plan);
  }

  destroy() {
    for (const plan of [this.#plan, ...this.#gradientPlans.values()]) engine.empty(plan);
  }
}

/** One step that is an ordinary async call, since the size of its result is not known in advance. */
class CallStage {
  /** @type {Step | null} */
  #step = null;

  /** @param {Step} step */
  add(step) {
    this.#step = step;
  }

  get steps() {
    return this.#step ? [this.#step] : [];
  }

  /** Does nothing, because the stage's only result is always an output. */
  addOutput() {}

  /**
   * @template T
   * @param {unknown[]} values The value of each slot.
   * @param {Results} results Receives this stage's results.
   * @param {() => T} finish
   * @param {Watcher} watcher
   */
  async submit(values, results, finish, watcher) {
    const step = /** @type {Step} */ (this.#step);
    const given = step.operands.map(operand => {
      if (operand instanceof Snapshot) return operand.value;
      return operand instanceof Step ? results.get(operand) : values[operand];
    });
    results.set(step, await step.callee.call?.(given, watcher));
    return finish();
  }

  explain() {
    return '';
  }

  destroy() {}
}

module.exports = { CallStage, EngineStage, plainResult };
