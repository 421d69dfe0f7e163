// Decides when a pipeline's function must run again, and caches the plans that its runs have made.
'use strict';

const { isRecord } = require('../base/objects');
const { isTextureLike } = require('../values/arguments');
const { Input } = require('../values/input');
const { copyMembers } = require('../values/members');
const { Snapshot } = require('../values/snapshot');
const { isWideData } = require('../values/wide-data');
const { callsOfClosedFunction, mayWriteArrays } = require('./free-variables');
const { KernelCallee } = require('./kernel-callee');
const { Plan } = require('./plan');
const { Recording } = require('./recording');
const { PipelineResult } = require('./result');
const { NO_PLAN, checkSameSteps } = require('./same-steps');

/** @import { DeviceHandle, Watcher } from '../engine/types' */
/** @import { Backward } from '../gradient/backward' */
/** @import { Environment } from '../settings/types' */
/** @import { VariedSlots } from './types' */

/**
 * The latest run of the function for one cache key.
 * @typedef {object} Run
 * @property {Recording} recording
 * @property {Plan} plan
 * @property {PipelineResult} result
 * @property {((values: unknown[]) => boolean) | null} guard Tests whether a run with these arguments would make the
 *   same steps.
 */

// A program that switches among this many kinds of arguments, as with flags, keeps a plan for each.
const MAX_RUNS = 8;

/** @param {unknown} value */
function isPrimitive(value) {
  return Object(value) !== value;
}

/**
 * Returns whether a value may be an array, a texture or an image, and is not a record of options.
 * @param {any} value
 */
function isGrid(value) {
  if (typeof value !== 'object' || value === null) return false;
  if (!isRecord(value) || value instanceof Input || isTextureLike(value)) return true;
  return 'width' in value && ('data' in value || 'getContext' in value);
}

/**
 * Returns the cache key of a call. It differs for arguments that are likely to take the function along different paths,
 * or to make its steps compute in float64.
 * @param {unknown[]} values
 * @param {boolean[]} [isPassedOn] For each argument, whether the function only passes it on.
 */
function keyOf(values, isPassedOn) {
  /** @type {Map<unknown, number>} */
  const grids = new Map();
  let key = '';
  for (const [index, value] of values.entries()) {
    if (isWideData(value)) key += 'wide ';
    if (isGrid(value)) key += `grid ${grids.get(value) ?? grids.set(value, grids.size).get(value)},`;
    else if (typeof value === 'number') key += value || isPassedOn?.[index] ? 'number,' : 'zero,';
    else key += `${typeof value} ${isPrimitive(value) ? String(value) : ''},`;
  }
  return key;
}

class Orchestration {
  /** @type {Plan | null} */
  latestPlan = null;

  #function;
  /** What each recording needs to know. */
  #pipeline;
  #calls;
  #kernels;
  /** @type {Record<string, unknown>} */
  #constants = {};
  /** @type {Map<string, Run>} */
  #runs = new Map();
  /** Whether a run has shown that each name which the function calls is a kernel. */
  #callsOnlyKernels = false;
  /** @type {Promise<unknown>} */
  #plansDestroyed = Promise.resolve();

  /**
   * @param {Environment} environment
   * @param {Function} orchestrate
   */
  constructor({ gpu, device, kernels }, orchestrate) {
    const source = Function.prototype.toString.call(orchestrate);
    const makePlan = () => new Plan(/** @type {DeviceHandle} */ (device), source);
    this.#function = orchestrate;
    this.#kernels = kernels;
    this.#pipeline = { gpu, makePlan, writesArrays: mayWriteArrays(source) };
    this.#calls = callsOfClosedFunction(source);
  }

  /** @param {Record<string, unknown> | null} constants A constant that is left out keeps its value. */
  setConstants(constants) {
    this.#constants = { ...this.#constants, ...copyMembers(constants) };
    for (const run of this.#runs.values()) run.guard = null;
  }

  /**
   * @param {unknown[]} values
   * @param {Watcher} watcher
   * @param {Backward} [backward] It is set for the call of a gradient.
   */
  submit(values, watcher, backward) {
    const varied = backward?.slots;
    const key = keyOf(values, this.#calls?.isPassedOn) + (varied?.key ?? '');
    const known = this.#runs.get(key);
    const run = known?.guard?.(values) ? known : this.#keep(key, this.#runFunction(values, known, varied));
    this.latestPlan = run.plan;
    try {
      const slots = run === known ? values : run.recording.operands.values;
      const finish = run.result.begin(values);
      if (!backward) return run.plan.submit(slots, finish, watcher);
      backward.plant(run.result, run.recording.steps);
      return run.plan.submit(slots, results => backward.finish(finish(results)), watcher, backward);
    } finally {
      if (run !== known) run.recording.operands.release();
    }
  }

  /** Resolves once the calls that are under way have no further use for any kernel. */
  destroy() {
    for (const { plan } of this.#runs.values()) this.#discard(plan);
    this.#runs.clear();
    this.latestPlan = null;
    return this.#plansDestroyed;
  }

  /** @param {Plan} plan */
  #discard(plan) {
    this.#plansDestroyed = Promise.all([this.#plansDestroyed, plan.destroy()]).then(() => {});
  }

  /**
   * @param {string} key
   * @param {Run} run
   */
  #keep(key, run) {
    const [oldest] = this.#runs.keys();
    const evicted = this.#runs.has(key) || this.#runs.size < MAX_RUNS ? key : oldest;
    const plan = this.#runs.get(evicted)?.plan;
    if (plan && plan !== run.plan) this.#discard(plan);
    this.#runs.delete(evicted);
    this.#runs.set(key, run);
    return run;
  }

  /**
   * Runs the function. A number that it only passes on is replaced by a handle, so that one run serves every value.
   * That is right only if the number is passed to kernels, which the first run shows. If not, the run is repeated with
   * the number itself.
   * @param {unknown[]} values
   * @param {Run | undefined} known
   * @param {VariedSlots | undefined} varied
   */
  #runFunction(values, known, varied) {
    const grids = values.map(isGrid);
    const hidden = values.map((value, index) =>
      grids[index] || (typeof value === 'number' && this.#calls?.isPassedOn[index] === true));
    if (this.#callsOnlyKernels) return this.#runOnce(values, known, hidden, varied);
    const hidesNumbers = hidden.some((isHidden, index) => isHidden && !grids[index]);
    if (known || !hidesNumbers) return this.#runOnce(values, known, grids, varied);
    try {
      const run = this.#runOnce(values, known, hidden, varied);
      if (this.#callsOnlyKernels) return run;
      run.recording.operands.release();
    } catch {
      // If the fault has nothing to do with the handles, the next run throws it again.
    }
    return this.#runOnce(values, known, grids, varied);
  }

  /**
   * @param {unknown[]} values
   * @param {Run | undefined} known
   * @param {boolean[]} hidden
   * @param {VariedSlots | undefined} varied
   * @returns {Run}
   */
  #runOnce(values, known, hidden, varied) {
    const recording = new Recording(this.#pipeline, known?.recording ?? null, values);
    const constants = this.#calls && Object.values(this.#constants).every(isPrimitive) && new Snapshot(this.#constants);
    try {
      const isProbed = this.#calls !== null && !this.#callsOnlyKernels && !known;
      const returned = recording.record(this.#function, { constants: this.#constants }, hidden, isProbed, varied);
      this.#callsOnlyKernels ||= recording.probe?.areAllKernels(this.#calls?.callees.size ?? 0) === true;
      const result = new PipelineResult(recording, returned, values);
      if (varied) this.#checkPath(recording, values, hidden, varied);
      const isRepeatable = constants && constants.matches(this.#constants) && this.#isRepeatable(recording, values);
      const guard = isRepeatable ? this.#makeGuard(recording, values, hidden) : null;
      return { recording, plan: /** @type {Plan} */ (recording.plan), result, guard };
    } catch (error) {
      recording.operands.release();
      throw error;
    }
  }

  /**
   * Runs the function again with the numbers that have gradients, if handles have hidden them, and compares the steps.
   * @param {Recording} recording
   * @param {unknown[]} values
   * @param {boolean[]} hidden
   * @param {VariedSlots} varied
   */
  #checkPath(recording, values, hidden, varied) {
    if ([...varied.shapes.keys()].every(slot => hidden[slot])) return;
    const plain = new Recording({ ...this.#pipeline, makePlan: () => NO_PLAN }, null, values);
    try {
      plain.record(this.#function, { constants: this.#constants }, hidden, false, undefined);
      checkSameSteps(recording, plain);
    } finally {
      plain.operands.release();
    }
  }

  /**
   * Returns whether the run has taken nothing from outside but its arguments, its constants and its kernels.
   * @param {Recording} recording
   * @param {unknown[]} values
   */
  #isRepeatable(recording, values) {
    const isFixed = (/** @type {unknown} */ operand) => !(operand instanceof Snapshot) || isPrimitive(operand.value);
    return recording.operands.values.length === values.length && this.#callsOnlyKernels && !recording.hasReadList &&
      values.every(value => isPrimitive(value) || isGrid(value)) &&
      recording.steps.every(({ callee, operands }) =>
        callee instanceof KernelCallee && !callee.readsScope && operands.every(isFixed));
  }

  /**
   * @param {Recording} recording
   * @param {unknown[]} values
   * @param {boolean[]} hidden
   * @returns {Run['guard']}
   */
  #makeGuard({ steps }, values, hidden) {
    const callees = /** @type {KernelCallee[]} */ ([...new Set(steps.map(step => step.callee))]);
    const seen = values.map((value, index) => (hidden[index] ? null : value));
    // A kernel that is made later may have taken the place of one that the function calls.
    const kernelsMade = this.#kernels?.additions;
    return given => this.#kernels?.additions === kernelsMade && callees.every(callee => callee.isCurrent()) &&
      given.every((value, index) => hidden[index] || Object.is(value, seen[index]));
  }
}

module.exports = { Orchestration };
