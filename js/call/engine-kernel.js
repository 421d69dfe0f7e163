// Wraps one weft_kernel, and sends it the settings, functions, seed and constants that have changed since its last
// call.
'use strict';

const engine = require('../engine');
const { seedBits } = require('../engine/codes');
const { Frame } = require('../engine/frame');
const { declaredType } = require('../settings/declared-types');
const { underPrecision } = require('../settings/modes');
const { collectiveOf, isDynamic, outputSizes, withoutZeros } = require('../settings/output');
const { followArguments } = require('../settings/output-function');
const { FUNCTION_SETTINGS } = require('../settings/settings');
const { writeArguments } = require('../values/arguments');
const { Constants } = require('./constant-cache');
const { sendFunctions } = require('./definitions');

/** @import { DeviceHandle, Handle } from '../engine/types' */
/** @import { DeclaredType } from '../settings/declared-types' */
/** @import { Owner, Settings } from '../settings/types' */
/** @import { Writes } from '../values/writes' */

const MAX_LOOP_LIMIT = 2 ** 32 - 1;

// Math.random is saved here, because it is replaced while a pipeline records.
const { random } = Math;

/** A kernel in the engine, kept in step with its settings. */
class EngineKernel {
  /**
   * The sizes of the grid. The array is replaced after any change of settings, so its identity serves as a version.
   * @type {number[]}
   */
  sizes = [];
  /** Whether the grid has no cells. */
  isEmpty = false;
  constants = new Constants();

  #owner;
  /** The owner's settings, and its mode as modified by their `precision`. */
  #source;
  #hasCollective = false;
  #writesInPlace = false;
  #settingsStale = true;
  #functionsStale = true;
  #seedStale;
  /** @type {(DeclaredType | undefined)[]} */
  #argumentTypes = [];

  /** @param {Owner} owner */
  constructor(owner) {
    this.#owner = owner;
    this.#source = { mode: owner.mode, settings: owner.settings };
    this.#seedStale = owner.settings.randomSeed !== null;
    this.handle = engine.createKernel(/** @type {DeviceHandle} */ (owner.device), owner.source);
  }

  /** Whether the next call has nothing to send but its arguments as they are, on a grid that has cells. */
  get isSettled() {
    return !this.#settingsStale && !this.#functionsStale && !this.#seedStale && !this.isEmpty &&
      this.constants.areSettled && !this.#argumentTypes.some(Boolean) &&
      typeof this.#owner.settings.output !== 'function';
  }

  /** @param {keyof Settings} name */
  settingChanged(name) {
    this.#owner.repeatedCall = null;
    if (name === 'signal' || name === 'onProgress') return;
    if (name === 'constants' || name === 'constantTypes') this.constants.wereSet = true;
    else if (name === 'randomSeed') this.#seedStale = true;
    else this.#settingsStale = true;
    if (FUNCTION_SETTINGS.includes(name)) this.#functionsStale = true;
  }

  /**
   * Works like `update`, for a call whose arguments may decide the sizes.
   * @param {unknown[]} values
   */
  updateFor(values) {
    if (followArguments(this.#owner, values)) this.#settingsStale = true;
    this.update();
  }

  update() {
    if (this.#settingsStale) this.#sendSettings();
    if (this.#functionsStale) {
      engine.clearFunctions(this.handle);
      sendFunctions(this.handle, this.#owner);
      this.#functionsStale = false;
    }
    if (this.#seedStale) engine.setSeed(this.handle, seedBits(this.#owner.settings.randomSeed ?? random()));
    this.#seedStale = false;
    this.constants.update(this.handle, this.#source);
  }

  /**
   * Returns a frame with the kernel and its arguments, which the caller must release.
   * @param {unknown[]} values
   * @param {Writes | null} writes
   */
  encode(values, writes) {
    const frame = Frame.acquire();
    frame.writes = writes;
    try {
      this.write(frame, values);
    } catch (error) {
      frame.release();
      throw error;
    }
    frame.mark();
    return frame;
  }

  /**
   * Writes the kernel and its arguments to a frame.
   * @param {Frame} frame
   * @param {unknown[]} values
   * @param {Handle} target What is to be called, which may be a plan that was made from the kernel.
   */
  write(frame, values, target = this.handle) {
    this.#owner.repeatedCall = null;
    frame.addHandle(target);
    frame.isWide = this.constants.isWide;
    const { scope, source } = this.#owner;
    const count = values.length - scope.argumentCount;
    const hasOuter = scope.argumentCount > 0;
    // Declared types are for the kernel's own arguments only.
    const types = hasOuter ? this.#argumentTypes.slice(0, count) : this.#argumentTypes;
    writeArguments(frame, values, types, this.#source.mode, hasOuter ? scope.signatureOf(source, count) : source);
    this.constants.suitArguments(this.handle, this.#source, frame.isWide);
  }

  /**
   * Returns what the call that was last prepared does: the indices of the arrays that it writes to, and the fields of
   * the record that it returns, or null. The kernel may write from then on, if the call does.
   * @param {number} arrayCount The number of arrays in its arguments.
   */
  findEffects(arrayCount) {
    const arrays = [];
    /** @type {string[]} */
    const fields = [];
    for (let array = 0; array < arrayCount; array++) if (engine.writes(this.handle, array)) arrays.push(array);
    for (let name; (name = engine.fieldName(this.handle, fields.length)) !== null;) fields.push(name);
    if (arrays.length > 0 && !this.#writesInPlace) {
      this.#writesInPlace = true;
      this.#sendOptions();
    }
    return { arrays, fields: fields.length > 0 ? fields : null };
  }

  /** Returns a function that tests whether the constants are unchanged. */
  watchConstants() {
    return this.constants.watch(this.#owner.settings);
  }

  destroy() {
    this.#owner.repeatedCall = null;
    this.constants.release();
    engine.empty(this.handle);
  }

  #sendSettings() {
    const { argumentTypes } = this.#owner.settings;
    this.#settleMode();
    this.sizes = outputSizes(this.#owner);
    this.isEmpty = this.sizes.includes(0);
    this.#argumentTypes = Array.from(argumentTypes ?? [], name => (name ? declaredType(name) : undefined));
    this.#sendOptions();
    this.#sendCollective();
    this.#settingsStale = false;
  }

  #sendOptions() {
    const { mode: { cpu, float64, widens }, settings } = this.#source;
    const { loopMaxIterations, tactic } = settings;
    const loopLimit = Math.min(Math.ceil(loopMaxIterations), MAX_LOOP_LIMIT);
    const precision = float64 ? 'double' : widens ? 'automatic' : 'single';
    engine.setOptions(this.handle, {
      precision, likeCpuMode: cpu, fastMath: tactic === 'speed', loopLimit,
      dynamicOutput: isDynamic(settings, 'dynamicOutput'), dynamicArguments: isDynamic(settings, 'dynamicArguments'),
      emulatesFloat64: Boolean(this.#owner.mode.emulatesFloat64), writesInPlace: this.#writesInPlace,
    });
  }

  #settleMode() {
    const { mode, settings } = this.#owner;
    const settled = underPrecision(mode, settings.precision);
    const { float64, widens } = this.#source.mode;
    if (settled.float64 !== float64 || settled.widens !== widens) this.constants.wereSet = true;
    this.#source.mode = settled;
  }

  #sendCollective() {
    const collective = collectiveOf(this.#owner.settings);
    if (!collective.operator && !this.#hasCollective) return;
    engine.setCollective(this.handle, collective, withoutZeros(this.sizes));
    this.#hasCollective = collective.operator !== null;
  }
}

module.exports = { EngineKernel };
