'use strict';

const { Constants } = require('./constants');
const { declaredType } = require('./declared-types');
const { sendFunctions } = require('./definitions');
const engine = require('./engine');
const { underPrecision } = require('./modes');
const { outputSizes, reducedAxis } = require('./output');
const { seedBits } = require('./seed');
const { FUNCTION_SETTINGS } = require('./settings');
const { writeArguments } = require('./values');

/** @import { DeclaredType } from './declared-types' */
/** @import { DeviceHandle } from './engine' */
/** @import { Frame } from './frame' */
/** @import { Owner } from './kernel' */
/** @import { Settings } from './settings' */

const MAX_LOOP_LIMIT = 2 ** 32 - 1;

// Taken now, because a pipeline that is recording forbids it.
const { random } = Math;

/** A kernel in the engine, kept in step with its settings. */
class EngineKernel {
  /**
   * Of the grid. It is another array after any change that may call for other results.
   * @type {number[]}
   */
  sizes = [];
  constants = new Constants();

  #owner;
  /** The owner's settings, and its mode under their `precision`. */
  #source;
  #hasFold = false;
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

  /** @param {keyof Settings} name */
  settingChanged(name) {
    if (name === 'signal' || name === 'onProgress') return;
    if (name === 'constants' || name === 'constantTypes') this.constants.wereSet = true;
    else if (name === 'randomSeed') this.#seedStale = true;
    else this.#settingsStale = true;
    if (FUNCTION_SETTINGS.includes(name)) this.#functionsStale = true;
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
   * Adds the kernel and its arguments.
   * @param {Frame} frame
   * @param {unknown[]} values
   */
  write(frame, values) {
    frame.addHandle(this.handle);
    frame.isWide = this.constants.isWide;
    writeArguments(frame, values, this.#argumentTypes, this.#source.mode, this.#owner.source);
    this.constants.suitArguments(this.handle, this.#source, frame.isWide);
  }

  /** Returns a test of whether a call would still find the constants as they are. */
  watchConstants() {
    return this.constants.watch(this.#owner.settings);
  }

  destroy() {
    this.constants.release();
    engine.empty(this.handle);
  }

  #sendSettings() {
    const { settings } = this.#owner;
    const { cpu, float64, widens } = this.#settleMode();
    const { argumentTypes, dynamicOutput, dynamicArguments, loopMaxIterations, tactic } = settings;
    this.sizes = outputSizes(settings);
    this.#argumentTypes = Array.from(argumentTypes ?? [], name => (name ? declaredType(name) : undefined));
    const loopLimit = Math.min(Math.ceil(loopMaxIterations), MAX_LOOP_LIMIT);
    const precision = float64 ? 'double' : widens ? 'automatic' : 'single';
    engine.setOptions(this.handle, {
      precision, likeCpuMode: cpu, fastMath: tactic === 'speed', dynamicOutput, dynamicArguments, loopLimit,
    });
    this.#sendFold();
    this.#settingsStale = false;
  }

  #settleMode() {
    const { mode, settings } = this.#owner;
    const settled = underPrecision(mode, settings.precision);
    const { float64, widens } = this.#source.mode;
    if (settled.float64 !== float64 || settled.widens !== widens) this.constants.wereSet = true;
    return this.#source.mode = settled;
  }

  #sendFold() {
    const { settings } = this.#owner;
    const fold = settings.scatter?.op ?? settings.reduce;
    if (!fold && !this.#hasFold) return;
    const folding = { fold, isScatter: settings.scatter !== null, axis: reducedAxis(settings) };
    engine.setFold(this.handle, folding, this.sizes);
    this.#hasFold = fold !== null;
  }
}

module.exports = { EngineKernel };
