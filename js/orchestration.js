// Runs a pipeline's function when a call needs that, and keeps the plans that its runs have made.
'use strict';

const { callsOfClosedFunction, mayWriteArrays } = require('./closure');
const { Input } = require('./input');
const { KernelCallee } = require('./kernel-callee');
const { copyMembers } = require('./members');
const { isRecord } = require('./objects');
const { PipelineResult } = require('./pipeline-result');
const { Plan } = require('./plan');
const { Recording } = require('./recording');
const { Snapshot } = require('./snapshot');
const { isTextureLike } = require('./values');
const { isWideData } = require('./wide-data');

/** @import { DeviceHandle } from './engine' */
/** @import { Place } from './kernel' */
/** @import { Watcher } from './turns' */

/**
 * The latest run for one form of arguments.
 * @typedef {object} Run
 * @property {Recording} recording
 * @property {Plan} plan
 * @property {PipelineResult} result
 * @property {((values: unknown[]) => boolean) | null} serves Tells whether another run would make the same steps.
 */

// A program that switches among this many forms of arguments, as with flags, keeps a plan for each.
const MAX_RUNS = 8;

/** @param {unknown} value */
function isPrimitive(value) {
  return Object(value) !== value;
}

/**
 * Whether a value may be an array, a texture or an image, and is not a record of options.
 * @param {any} value
 */
function isGrid(value) {
  if (typeof value !== 'object' || value === null) return false;
  if (!isRecord(value) || value instanceof Input || isTextureLike(value)) return true;
  return 'width' in value && ('data' in value || 'getContext' in value);
}

/**
 * Text that differs for arguments that are likely to take the function along different paths, or its steps into
 * float64.
 * @param {unknown[]} values
 * @param {boolean[]} [isPassedOn] By argument: whether the function does not look at it.
 */
function formOf(values, isPassedOn) {
  /** @type {Map<unknown, number>} */
  const grids = new Map();
  let form = '';
  for (const [index, value] of values.entries()) {
    if (isWideData(value)) form += 'wide ';
    if (isGrid(value)) form += `grid ${grids.get(value) ?? grids.set(value, grids.size).get(value)},`;
    else if (typeof value === 'number') form += value || isPassedOn?.[index] ? 'number,' : 'zero,';
    else form += `${typeof value} ${isPrimitive(value) ? String(value) : ''},`;
  }
  return form;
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
   * @param {Place} place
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

  /** @param {Record<string, unknown> | null} constants One that is left out keeps its value. */
  setConstants(constants) {
    this.#constants = { ...this.#constants, ...copyMembers(constants) };
    for (const run of this.#runs.values()) run.serves = null;
  }

  /**
   * @param {unknown[]} values
   * @param {Watcher} watcher
   */
  submit(values, watcher) {
    const form = formOf(values, this.#calls?.isPassedOn);
    const known = this.#runs.get(form);
    const run = known?.serves?.(values) ? known : this.#keep(form, this.#runFunction(values, known));
    this.latestPlan = run.plan;
    if (run === known) return run.plan.submit(values, run.result.begin(values), watcher);
    try {
      return run.plan.submit(run.recording.operands.values, run.result.begin(values), watcher);
    } finally {
      run.recording.operands.release();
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
   * @param {string} form
   * @param {Run} run
   */
  #keep(form, run) {
    const [oldest] = this.#runs.keys();
    const ousted = this.#runs.has(form) || this.#runs.size < MAX_RUNS ? form : oldest;
    const plan = this.#runs.get(ousted)?.plan;
    if (plan && plan !== run.plan) this.#discard(plan);
    this.#runs.delete(ousted);
    this.#runs.set(form, run);
    return run;
  }

  /**
   * A handle in the place of a number that is only passed on lets one run serve every value. That is right only if it
   * is passed to kernels, which a first run shows. If it is not, the run is made again with the number itself.
   * @param {unknown[]} values
   * @param {Run | undefined} known
   */
  #runFunction(values, known) {
    const grids = values.map(isGrid);
    const hidden = values.map((value, index) =>
      grids[index] || (typeof value === 'number' && this.#calls?.isPassedOn[index] === true));
    if (this.#callsOnlyKernels) return this.#runOnce(values, known, hidden);
    const hidesNumbers = hidden.some((isHidden, index) => isHidden && !grids[index]);
    if (known || !hidesNumbers) return this.#runOnce(values, known, grids);
    try {
      const run = this.#runOnce(values, known, hidden);
      if (this.#callsOnlyKernels) return run;
      run.recording.operands.release();
    } catch {
      // If the fault has nothing to do with the handles, the next run throws it again.
    }
    return this.#runOnce(values, known, grids);
  }

  /**
   * @param {unknown[]} values
   * @param {Run | undefined} known
   * @param {boolean[]} hidden
   * @returns {Run}
   */
  #runOnce(values, known, hidden) {
    const recording = new Recording(this.#pipeline, known?.recording ?? null, values);
    const constants = this.#calls && Object.values(this.#constants).every(isPrimitive) && new Snapshot(this.#constants);
    try {
      const isProbed = this.#calls !== null && !this.#callsOnlyKernels && !known;
      const returned = recording.record(this.#function, { constants: this.#constants }, hidden, isProbed);
      this.#callsOnlyKernels ||= recording.probe?.areAllKernels(this.#calls?.callees.size ?? 0) === true;
      const result = new PipelineResult(recording, returned, values);
      const isRepeatable = constants && constants.matches(this.#constants) && this.#isRepeatable(recording, values);
      const serves = isRepeatable ? this.#guard(recording, values, hidden) : null;
      return { recording, plan: /** @type {Plan} */ (recording.plan), result, serves };
    } catch (error) {
      recording.operands.release();
      throw error;
    }
  }

  /**
   * Whether the run has taken nothing from outside but its arguments, its constants and its kernels.
   * @param {Recording} recording
   * @param {unknown[]} values
   */
  #isRepeatable(recording, values) {
    const isFixed = (/** @type {unknown} */ operand) => !(operand instanceof Snapshot) || isPrimitive(operand.value);
    return recording.operands.values.length === values.length && this.#callsOnlyKernels &&
      values.every(value => isPrimitive(value) || isGrid(value)) &&
      recording.steps.every(step => step.callee instanceof KernelCallee && step.operands.every(isFixed));
  }

  /**
   * @param {Recording} recording
   * @param {unknown[]} values
   * @param {boolean[]} hidden
   * @returns {Run['serves']}
   */
  #guard({ steps }, values, hidden) {
    const callees = /** @type {KernelCallee[]} */ ([...new Set(steps.map(step => step.callee))]);
    const seen = values.map((value, index) => (hidden[index] ? null : value));
    // A kernel that is made later may have taken the place of one that the function calls.
    const kernelsMade = this.#kernels?.additions;
    return given => this.#kernels?.additions === kernelsMade && callees.every(callee => callee.isCurrent()) &&
      given.every((value, index) => hidden[index] || Object.is(value, seen[index]));
  }
}

module.exports = { Orchestration };
