// Records one run of a pipeline's function, in which each call of a kernel becomes a step and computes nothing.
//
// A run is compared with an earlier one as it goes. While the steps are the same, the engine is told nothing, and if
// they all are, the earlier plan is reused. At the first that differs the run diverges: it starts a plan of its own.
'use strict';

const { somePart } = require('../values/parts');
const { Snapshot } = require('../values/snapshot');
const { CallerProbe } = require('./caller-probe');
const { LightHandle, isListOfRecords, makeHandle, makeListHandle, referentOf } = require('./handles');
const { Operands } = require('./operands');
const { Step } = require('./step');

/** @import { Frame } from '../engine/frame' */
/** @import { DeclaredType } from '../settings/declared-types' */
/** @import { Mode } from '../settings/types' */
/** @import { Referent } from './handles' */
/** @import { Callee, Operand } from './step' */
/** @import { PlanBuilder, VariedSlots } from './types' */

/** @type {Recording | null} */
let current = null;
let runCount = 0;

function refuseRandom() {
  throw new Error('Math.random() is not allowed during pipeline orchestration; orchestration must be deterministic');
}

class Recording {
  /** A number that identifies this run. */
  number = ++runCount;
  /**
   * The run's steps. Until it diverges they are those of the earlier run, of which it may have reached only the first
   * few.
   * @type {Step[]}
   */
  steps;
  /**
   * The plan, which is null while the run is under way and has not diverged.
   * @type {PlanBuilder | null}
   */
  plan = null;
  /** @type {Operands} */
  operands;
  /** @type {CallerProbe | null} */
  probe = null;
  /** Whether the function has looked into a list that it was given, so that its steps may depend on what is there. */
  hasReadList = false;

  #gpu;
  #makePlan;
  /** @type {Recording | null} */
  #earlier;
  #position = 0;
  /**
   * The handle of each argument, or null for one that the function is given as it is.
   * @type {(object | null)[]}
   */
  #handles = [];
  /** @type {{ identity: Snapshot, made: any }[]} */
  #remembered = [];

  /**
   * @param {{ gpu: unknown, makePlan: () => PlanBuilder, writesArrays: boolean }} pipeline
   * @param {Recording | null} earlier
   * @param {unknown[]} values The call's arguments.
   */
  constructor({ gpu, makePlan, writesArrays }, earlier, values) {
    this.#gpu = gpu;
    this.#makePlan = makePlan;
    this.#earlier = earlier;
    this.steps = earlier?.steps ?? [];
    this.operands = new Operands(values, earlier?.operands.keepsArrays ?? !writesArrays);
  }

  /**
   * Runs the pipeline's function, and returns its result.
   * @param {Function} orchestration
   * @param {unknown} self
   * @param {boolean[]} isHidden For each argument, whether the function gets a handle in its place.
   * @param {boolean} isProbed Whether to find out which kernels it calls itself.
   * @param {VariedSlots | undefined} varied
   */
  record(orchestration, self, isHidden, isProbed, varied) {
    /** @type {Map<unknown, object>} */
    const byValue = new Map();
    const values = [...this.operands.values];
    const variedHandles = varied?.makeHandles(this);
    this.#handles = values.map((value, source) => {
      if (!isHidden[source] || variedHandles?.has(source)) return variedHandles?.get(source) ?? null;
      const referent = { recording: this, source };
      const handle = byValue.get(value) ??
        (isListOfRecords(value) ? makeListHandle(referent, value, index => value[index]) : makeHandle(referent, value));
      if (typeof value === 'object') byValue.set(value, handle);
      return handle;
    });
    const given = values.map((value, index) => this.#handles[index] ?? value);
    if (isProbed) this.probe = new CallerProbe();
    const { random } = Math;
    current = this;
    Math.random = /** @type {() => never} */ (refuseRandom);
    try {
      const returned = orchestration.apply(self, given);
      this.#finish();
      return returned;
    } finally {
      current = null;
      Math.random = random;
      this.#earlier = null;
    }
  }

  /** @param {object} kernel The kernel that is being called. */
  noteCall(kernel) {
    this.probe?.noteCall(kernel);
  }

  /** @param {unknown} gpu */
  admitFrom(gpu) {
    if (gpu !== this.#gpu) throw new Error('pipelines can only call kernels created by the same GPU instance');
  }

  /**
   * Returns what the earlier run made at this point if that was for the same identity, and otherwise makes it. Steps
   * are the same only if they have the very same callee.
   * @template T
   * @param {unknown[]} identity Plain data.
   * @param {() => T} make
   * @returns {T}
   */
  remember(identity, make) {
    const known = this.#earlier ? this.#earlier.#remembered[this.#remembered.length] : undefined;
    const entry = known?.identity.matches(identity) ? known : { identity: new Snapshot(identity), made: make() };
    this.#remembered.push(entry);
    return entry.made;
  }

  /**
   * Adds a step, and returns a handle for its result.
   * @param {Callee} callee
   * @param {unknown[]} values
   */
  call(callee, values) {
    const known = this.#earlier?.steps[this.#position];
    const hints = known?.callee === callee && known.operands.length === values.length ? known.operands : null;
    if (!this.plan && hints && this.#areAsBefore(values, hints)) return this.#repeatStep();
    const step = new Step(callee, values.map((value, index) => this.#operandFor(value, hints?.[index])));
    step.isWide = step.operands.some(operand => this.operands.isWide(operand) && !step.takesPlain(operand));
    const isSame = hints?.every((hint, index) => hint === step.operands[index]) && step.isWide === known?.isWide;
    if (!this.plan && isSame) return this.#repeatStep();
    this.diverge();
    this.#addToPlan(step);
    this.#position = this.steps.push(step);
    return makeHandle({ recording: this, source: step });
  }

  /** Starts a plan with the steps so far, which must be done before any of their kernels is changed. */
  diverge() {
    if (this.plan) return;
    this.plan = this.#makePlan();
    this.steps = this.steps.slice(0, this.#position);
    for (const step of this.steps) this.#addToPlan(step);
  }

  /**
   * Writes a handle as an argument of the step that is being added to the plan.
   * @param {Frame} frame
   * @param {Referent} referent
   * @param {DeclaredType | undefined} type
   * @param {Mode} mode
   */
  write(frame, { source }, type, mode) {
    if (!this.plan?.currentStep) throw new Error(`a pipeline's handle can only be given to a call, or returned`);
    this.plan.write(frame, source, type, mode);
  }

  /** @param {Step} step */
  #addToPlan(step) {
    const values = step.operands.map(source =>
      (source instanceof Snapshot ? source.value : new LightHandle(this, source)));
    this.plan?.add(step, values);
  }

  #finish() {
    const earlier = this.#earlier;
    this.operands.finish(earlier?.operands);
    if (!earlier || this.#position < this.steps.length) this.diverge();
    this.plan ??= earlier?.plan ?? null;
  }

  /**
   * Quickly tests whether a step that takes only handles and fixed numbers is the same as in the earlier run.
   * @param {unknown[]} values
   * @param {Operand[]} hints
   */
  #areAsBefore(values, hints) {
    for (let index = 0; index < values.length; index++) {
      const value = values[index];
      const hint = hints[index];
      if (typeof value !== 'object' || value === null) {
        if (!(hint instanceof Snapshot && Object.is(hint.value, value))) return false;
      } else if (typeof hint === 'number' ? value !== this.#handles[hint] : !LightHandle.standsFor(value, this, hint)) {
        return false;
      }
    }
    return true;
  }

  #repeatStep() {
    return new LightHandle(this, this.steps[this.#position++]);
  }

  /**
   * @param {unknown} value
   * @param {Operand | undefined} hint What the earlier run had in this place.
   */
  #operandFor(value, hint) {
    const referent = referentOf(value);
    if (!referent && somePart(value, referentOf)) {
      throw new TypeError(`a step cannot take a record or a list that holds a pipeline's handle; give it the handle ` +
        'as an argument of its own');
    }
    if (!referent) return this.operands.operandFor(value, hint);
    if (referent.recording === this) return referent.source;
    throw new TypeError(`a pipeline's handle has no value outside the run of the function that it was made in`);
  }
}

function currentRecording() {
  return current;
}

function isRecording() {
  return current !== null;
}

module.exports = { Recording, currentRecording, isRecording };
