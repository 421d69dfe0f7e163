// Splits a pipeline's steps into stages, and runs them.
//
// Most pipelines are one stage, which is one plan in the engine. But the engine fixes every size and every number
// before it starts. So a step begins a new stage if it reads a compaction, whose length is known only afterwards, or
// takes the result of a reduction as a number, or a flat result as one long row.
'use strict';

const engine = require('../engine');
const { inFloat64 } = require('../settings/modes');
const { copyOf, deleteCopy } = require('../values/copy');
const { Texture } = require('../values/texture');
const { WebGPUBufferResult } = require('../values/webgpu-result');
const { CallStage, EngineStage } = require('./stages');
const { Step } = require('./step');

/** @import { Frame } from '../engine/frame' */
/** @import { DeviceHandle, Watcher } from '../engine/types' */
/** @import { Backward } from '../gradient/backward' */
/** @import { DeclaredType } from '../settings/declared-types' */
/** @import { Mode } from '../settings/types' */
/** @import { Results } from './stages' */
/** @import { Callee, Source } from './step' */

class Plan {
  /**
   * The step that is being added, if one is.
   * @type {Step | null}
   */
  currentStep = null;

  #device;
  #source;
  /** @type {(EngineStage | CallStage)[]} */
  #stages = [];
  /** @type {Map<Step, EngineStage | CallStage>} */
  #stageByStep = new Map();
  /**
   * The steps whose results JavaScript reads.
   * @type {Set<Step>}
   */
  #readByHost = new Set();
  /**
   * The slots that any stage but the first reads.
   * @type {Set<number>}
   */
  #lateSlots = new Set();
  /**
   * The callees that give a number, and whether any of the results of each is used.
   * @type {Map<Callee, boolean>}
   */
  #reductions = new Map();
  /**
   * The calls that have stages still to start.
   * @type {Set<Promise<unknown>>}
   */
  #unfinished = new Set();

  /**
   * @param {DeviceHandle} device
   * @param {string} source The function's text, from which errors take the names of its arguments.
   */
  constructor(device, source) {
    this.#device = device;
    this.#source = source;
  }

  /**
   * @param {Step} step
   * @param {unknown[]} values Its operands, with a handle for each that is not built in.
   */
  add(step, values) {
    const stage = this.#stageFor(step);
    this.currentStep = step;
    try {
      stage.add(step, values);
    } finally {
      this.currentStep = null;
    }
    this.#stageByStep.set(step, stage);
    const { callee } = step;
    if (callee.plainShape === 'number' && !this.#reductions.has(callee)) this.#reductions.set(callee, false);
    for (const operand of step.operands) {
      if (typeof operand === 'number' && this.#stages.length > 1) this.#lateSlots.add(operand);
      if (!(operand instanceof Step)) continue;
      this.#noteUse(operand);
      const producer = this.#stageByStep.get(operand);
      if (producer !== stage) producer?.addOutput(operand, true);
      if (step.takesPlain(operand)) this.#readByHost.add(operand);
    }
  }

  /**
   * @param {Frame} frame
   * @param {Source} source
   * @param {DeclaredType | undefined} type
   * @param {Mode} mode
   */
  write(frame, source, type, mode) {
    const step = /** @type {Step} */ (this.currentStep);
    // As in a direct call, a step that computes in float64 is given every digit of its plain arrays.
    frame.isWide ||= step.isWide;
    frame.isRounded ||= typeof source === 'number';
    const settled = frame.isWide && mode.widens ? inFloat64(mode) : mode;
    const input = { source, type, mode: settled, isPlain: step.takesPlain(source) };
    /** @type {EngineStage} */ (this.#stages.at(-1)).write(frame, input);
  }

  /** @param {Step} step A step whose result each call is to return. */
  addResult(step) {
    this.#noteUse(step);
    this.#readByHost.add(step);
    this.#stageByStep.get(step)?.addOutput(step, false);
  }

  /**
   * Throws if a reduction's result is never used. A handle cannot trap a truth test, as in `if (sum(a))`, so an unused
   * number is the only sign of one.
   */
  checkUses() {
    if (![...this.#reductions.values()].includes(false)) return;
    throw new Error('the result of a reduction is neither given to a kernel nor returned; pipeline intermediate ' +
      'results cannot be used in arithmetic or conditions during orchestration');
  }

  /**
   * @template T
   * @param {unknown[]} values The value of each slot. They are read before this returns.
   * @param {(results: Results) => T} finish
   * @param {Watcher} watcher
   * @param {Backward} [backward] It is set for the call of a gradient.
   * @returns {Promise<T>}
   */
  submit(values, finish, watcher, backward) {
    /** @type {Results} */
    const results = new Map();
    const [first] = this.#stages;
    if (!first) return engine.inOrder(() => finish(results), watcher);
    if (this.#stages.length === 1) {
      const end = () => finish(results);
      const reversed = backward?.submit(first, values, results, end, watcher, true);
      return reversed ?? first.submit(values, results, end, watcher);
    }
    backward?.checkStages(this.#stages);
    const promise = this.#runStages(values, results, finish, { ...watcher }, backward);
    /** @type {Promise<unknown>} */
    const settled = promise.catch(() => {}).then(() => this.#unfinished.delete(settled));
    this.#unfinished.add(settled);
    // The caller gets a separate promise, so that an unhandled rejection is still reported.
    return promise.then();
  }

  explain() {
    return this.#stages.map(stage => stage.explain()).join('');
  }

  /** Frees the stages, once the calls that are under way have finished. */
  async destroy() {
    if (this.#unfinished.size > 0) await Promise.all(this.#unfinished);
    for (const stage of this.#stages) stage.destroy();
  }

  /** @param {Results} results */
  async #bringToHost(results) {
    for (const [step, result] of results) {
      if (!(result instanceof WebGPUBufferResult && this.#readByHost.has(step))) continue;
      results.set(step, await WebGPUBufferResult.onHost(result));
      result.delete();
    }
  }

  /** @param {Step} step */
  #noteUse({ callee }) {
    if (callee.plainShape === 'number') this.#reductions.set(callee, true);
  }

  /** @param {Step} step */
  #stageFor(step) {
    const { callee, operands } = step;
    const last = this.#stages.at(-1);
    const mustWait = operands.some(operand => operand instanceof Step && this.#stageByStep.get(operand) === last &&
      (operand.callee.isCounted || step.takesPlain(operand)));
    if (callee.add && last instanceof EngineStage && !mustWait) return last;
    const stage = callee.add ? new EngineStage(this.#device, this.#source) : new CallStage();
    this.#stages.push(stage);
    return stage;
  }

  /**
   * @template T
   * @param {unknown[]} given
   * @param {Results} results
   * @param {(results: Results) => T} finish
   * @param {Watcher} watcher
   * @param {Backward | undefined} backward It takes each stage but the last a second time, from last to first.
   */
  async #runStages(given, results, finish, { onProgress, signal }, backward) {
    const last = this.#stages.length - 1;
    const turns = backward ? [...this.#stages, ...this.#stages.slice(0, last).reverse()] : this.#stages;
    const isLate = (/** @type {number} */ slot) => backward || this.#lateSlots.has(slot);
    const values = given.map((value, slot) => (isLate(slot) ? copyOf(value, this.#device.link) : value));
    const copies = values.filter((value, slot) => value !== given[slot]);
    try {
      for (const [index, stage] of turns.entries()) {
        signal?.throwIfAborted();
        const report = onProgress && ((/** @type {number} */ share) => onProgress((index + share) / turns.length));
        const watcher = { onProgress: report, signal };
        const reversed = index >= last && backward?.submit(stage, values, results, () => {}, watcher, false);
        await (reversed || (index <= last && stage.submit(values, results, () => {}, watcher)));
        if (this.#device.link) await this.#bringToHost(results);
      }
      return finish(results);
    } finally {
      copies.forEach(deleteCopy);
      for (const value of results.values()) if (value instanceof Texture) value.delete();
    }
  }
}

module.exports = { Plan };
