'use strict';

const { Constants } = require('./constants');
const { declaredType } = require('./declared-types');
const { sendFunctions } = require('./definitions');
const engine = require('./engine');
const { outputSizes } = require('./output');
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
  #settingsStale = true;
  #functionsStale = true;
  #seedStale;
  /** @type {(DeclaredType | undefined)[]} */
  #argumentTypes = [];

  /** @param {Owner} owner */
  constructor(owner) {
    this.#owner = owner;
    this.#seedStale = owner.settings.randomSeed !== null;
    this.handle = engine.createKernel(/** @type {DeviceHandle} */ (owner.device), owner.source);
  }

  /** @param {keyof Settings} name */
  settingChanged(name) {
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
    this.constants.update(this.handle, this.#owner);
  }

  /**
   * Adds the kernel and its arguments.
   * @param {Frame} frame
   * @param {unknown[]} values
   */
  write(frame, values) {
    frame.addHandle(this.handle);
    writeArguments(frame, values, this.#argumentTypes, this.#owner.mode, this.#owner.source);
  }

  destroy() {
    this.constants.release();
    engine.empty(this.handle);
  }

  #sendSettings() {
    const { mode: { cpu }, settings } = this.#owner;
    const { argumentTypes, dynamicOutput, dynamicArguments, loopMaxIterations, tactic } = settings;
    this.sizes = outputSizes(settings);
    this.#argumentTypes = Array.from(argumentTypes ?? [], name => (name ? declaredType(name) : undefined));
    const loopLimit = Math.min(Math.ceil(loopMaxIterations), MAX_LOOP_LIMIT);
    engine.setOptions(this.handle, {
      float64: cpu, likeCpuMode: cpu, fastMath: tactic === 'speed', dynamicOutput, dynamicArguments, loopLimit,
    });
    this.#settingsStale = false;
  }
}

module.exports = { EngineKernel };
