'use strict';

const { makeCallable } = require('./callable');
const engine = require('./engine');
const { Kernel } = require('./kernel');
const { modeNamed } = require('./modes');
const { acceptSettings } = require('./settings');
const { addedFunction, addedFunctions, functionText } = require('./source');

/** @import { AddedFunction, FunctionEntry, FunctionSettings } from './source' */

/** Makes kernels on one device, and holds the functions that they share. */
class GPU {
  /**
   * Those not yet destroyed, oldest first.
   * @type {Kernel[]}
   */
  kernels = [];
  #mode;
  #device;

  /** @param {{ mode?: string | null, functions?: FunctionEntry[] } | null} [settings] */
  constructor(settings) {
    const { functions } = acceptSettings(settings);
    this.mode = settings?.mode ?? 'gpu';
    /** @type {AddedFunction[]} */
    this.functions = addedFunctions(functions ?? []);
    this.#mode = modeNamed(this.mode);
    this.#device = engine.openDevice(this.#mode.device);
  }

  /**
   * Faults in the source are reported by the first call.
   * @param {Function | string} source Only its text is used, so it cannot see the variables around it.
   * @param {Record<string, unknown> | null} [settings]
   */
  createKernel(source, settings) {
    const text = functionText(source, source ? 'source parameter not a function' : 'Missing source parameter');
    const given = acceptSettings(settings);
    const functions = given.functions ?? this.functions;
    const kernel = new Kernel(this, this.#mode, this.#device, text, { ...given, functions });
    this.kernels.push(kernel);
    return makeCallable(kernel);
  }

  /**
   * Lets the kernels made from now on call a function.
   * @param {FunctionEntry} entry
   * @param {FunctionSettings} [settings]
   */
  addFunction(entry, settings) {
    this.functions.push(addedFunction(entry, settings));
    return this;
  }

  /**
   * Replaces the functions that kernels made from now on may call.
   * @param {FunctionEntry[]} entries
   */
  setFunctions(entries) {
    this.functions = addedFunctions(entries);
    return this;
  }

  /** Destroys every kernel, on a later tick: gpu.js programs go on using them until they next yield. */
  async destroy() {
    await new Promise(resolve => setTimeout(resolve));
    for (const kernel of [...this.kernels].reverse()) kernel.destroy();
  }
}

module.exports = { GPU };
