'use strict';

const { declaredType, returnedComponents } = require('./declared-types');
const engine = require('./engine');
const { Frame } = require('./frame');
const { nest } = require('./results');
const { countCells } = require('./sizes');
const { writeArguments, writeConstants } = require('./values');

/** @import { DeclaredType } from './declared-types' */
/** @import { DeviceHandle } from './engine' */
/** @import { Mode } from './modes' */
/** @import { Settings } from './settings' */

const MAX_LOOP_LIMIT = 2 ** 32 - 1;

/**
 * A whole seed gives the stream that it gives in C. Any other counts by its bits.
 * @param {number} seed
 */
function seedBits(seed) {
  return Number.isInteger(seed) ? BigInt(seed) : new BigUint64Array(Float64Array.of(seed).buffer)[0];
}

/** The engine's side of a kernel. It keeps the engine in step with the settings, and runs it. */
class Program {
  #handle;
  #source;
  #mode;
  #settings;

  #settingsStale = true;
  #constantsStale = true;
  #seedStale;

  /** @type {number[]} */
  #grid = [];
  #cells = 0;
  /** @type {(DeclaredType | undefined)[]} */
  #argumentTypes = [];
  /** Of a cell of the last result, or 0 before there is one. */
  #components = 0;

  /**
   * @param {DeviceHandle} device
   * @param {Mode} mode
   * @param {string} source
   * @param {Settings} settings Shared with the caller, who reports changes through `settingChanged`.
   */
  constructor(device, mode, source, settings) {
    this.#handle = engine.createKernel(device, source);
    this.#source = source;
    this.#mode = mode;
    this.#settings = settings;
    this.#seedStale = settings.randomSeed !== null;
    for (const added of settings.functions) engine.addFunction(this.#handle, added.name ?? null, added.source);
  }

  /** @param {keyof Settings} name Any but `functions`, which the engine cannot take back. */
  settingChanged(name) {
    if (name === 'constants' || name === 'constantTypes') this.#constantsStale = true;
    else if (name === 'randomSeed') this.#seedStale = true;
    else this.#settingsStale = true;
    if (name === 'returnType' || name === 'output') this.#components = 0;
  }

  /** @param {unknown[]} values The arguments. */
  run(values) {
    if (this.#settingsStale) this.#sendSettings();
    if (this.#constantsStale) this.#sendConstants();
    if (this.#seedStale) this.#sendSeed();
    const frame = Frame.acquire();
    try {
      writeArguments(frame, values, this.#argumentTypes, this.#mode, this.#source);
      frame.addShape(this.#grid);
      const data = this.#compute(frame);
      return nest(data, this.#components === 1 ? this.#grid : [this.#components, ...this.#grid]);
    } finally {
      frame.release();
    }
  }

  destroy() {
    engine.destroyKernel(this.#handle);
  }

  /**
   * The width of a cell is known only by compiling, and other arguments may change it. That is rare, so assume
   * the last width and let the engine object.
   * @param {Frame} frame
   */
  #compute(frame) {
    this.#components ||= this.#prepare(frame);
    try {
      return this.#fill(frame);
    } catch (error) {
      const assumed = this.#components;
      this.#components = this.#prepare(frame);
      if (this.#components === assumed) throw error;
      return this.#fill(frame);
    }
  }

  /** @param {Frame} frame */
  #prepare(frame) {
    const components = engine.prepare(this.#handle, frame);
    const { returnType } = this.#settings;
    if (returnType !== null && returnedComponents(returnType) !== components) {
      const actual = components === 1 ? 'a number' : `an Array(${components})`;
      throw new Error(`returnType is '${returnType}', but the kernel returns ${actual}`);
    }
    return components;
  }

  /** @param {Frame} frame */
  #fill(frame) {
    const data = new Float32Array(engine.allocate(this.#cells * this.#components * Float32Array.BYTES_PER_ELEMENT));
    engine.run(this.#handle, frame, data, this.#components);
    return data;
  }

  #sendSettings() {
    const { output, argumentTypes, dynamicOutput, dynamicArguments, loopMaxIterations } = this.#settings;
    if (!output) throw new Error('the kernel has no output; give it a size with setOutput([x, y, z])');
    this.#cells = countCells(output, 'output', 1);
    this.#grid = [...output];
    this.#argumentTypes = Array.from(argumentTypes ?? [], name => (name ? declaredType(name) : undefined));
    const { cpu } = this.#mode;
    const loopLimit = Math.min(Math.ceil(loopMaxIterations), MAX_LOOP_LIMIT);
    engine.setOptions(this.#handle, { float64: cpu, cpuModeLoops: cpu, dynamicOutput, dynamicArguments, loopLimit });
    this.#settingsStale = false;
  }

  #sendConstants() {
    const constants = this.#settings.constants ?? {};
    const declared = Object.entries(this.#settings.constantTypes ?? {});
    const types = new Map(declared.map(([name, type]) => [name, declaredType(type)]));
    const frame = Frame.acquire();
    try {
      writeConstants(frame, constants, types, this.#mode);
      engine.setConstants(this.#handle, frame);
    } finally {
      frame.release();
    }
    // gpu.js's cpu mode sees changes made inside a constant, so there the engine's copy is never up to date.
    this.#constantsStale = this.#mode.cpu && Object.values(constants).some(value => typeof value === 'object');
  }

  #sendSeed() {
    engine.setSeed(this.#handle, seedBits(this.#settings.randomSeed ?? Math.random()));
    this.#seedStale = false;
  }
}

module.exports = { Program };
