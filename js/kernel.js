'use strict';

const engine = require('./engine');
const { isRecord } = require('./objects');
const { Program } = require('./program');
const { REFUSED_NAMES, SETTING_NAMES, UNSET, readSetting, refuseSetting } = require('./settings');
const { addedFunction, addedFunctions, parameterNames } = require('./source');

/** @import { DeviceHandle } from './engine' */
/** @import { GPU } from './gpu' */
/** @import { Mode } from './modes' */
/** @import { Settings } from './settings' */
/** @import { FunctionEntry, FunctionSettings } from './source' */

/** @param {string} name */
function setterName(name) {
  return `set${name[0].toUpperCase()}${name.slice(1)}`;
}

/**
 * As a setting, gpu.js takes `argumentTypes` in order whatever the keys are, so programs get away with keys
 * that a minifier has left behind.
 * @param {unknown} types
 * @param {string} source
 */
function forgiveStrayKeys(types, source) {
  if (!isRecord(types)) return types;
  const parameters = parameterNames(source);
  return Object.keys(types).every(key => parameters.includes(key)) ? types : Object.values(types);
}

/**
 * gpu.js's `kernel.kernel`: a source with its settings. Each setting in settings.js is a property here, and has
 * a chainable setter such as `setOutput`. A change takes effect at the next call.
 */
class Kernel {
  #gpu;
  #mode;
  #device;
  #source;
  /** @type {Settings} */
  #settings = { ...UNSET };
  /** @type {Program | null} */
  #program = null;
  #built = false;
  #destroyed = false;

  /**
   * @param {GPU} gpu
   * @param {Mode} mode
   * @param {DeviceHandle} device
   * @param {string} source
   * @param {Record<string, unknown>} settings
   */
  constructor(gpu, mode, device, source, settings) {
    this.#gpu = gpu;
    this.#mode = mode;
    this.#device = device;
    this.#source = source;
    for (const name of SETTING_NAMES) {
      const value = settings[name];
      if (value !== undefined) this.#set(name, name === 'argumentTypes' ? forgiveStrayKeys(value, source) : value);
    }
  }

  get gpu() {
    return this.#gpu;
  }

  get source() {
    return this.#source;
  }

  get argumentNames() {
    return parameterNames(this.#source);
  }

  /** Whether it has run. */
  get built() {
    return this.#built;
  }

  /** The name of the device that runs it. */
  get device() {
    return engine.deviceName(this.#device);
  }

  /**
   * @param {FunctionEntry} entry
   * @param {FunctionSettings} [settings]
   */
  addFunction(entry, settings) {
    return this.setFunctions([addedFunction(entry, settings)]);
  }

  /**
   * Adds to the functions that the kernel has, as gpu.js does.
   * @param {FunctionEntry[]} entries
   */
  setFunctions(entries) {
    this.#set('functions', [...this.#settings.functions, ...addedFunctions(entries)]);
    return this;
  }

  /** Frees the kernel now, without waiting for the garbage collector. */
  destroy() {
    this.#dropProgram();
    this.#destroyed = true;
    const { kernels } = this.#gpu;
    const index = kernels.lastIndexOf(this);
    if (index >= 0) kernels.splice(index, 1);
  }

  /**
   * What calling the kernel does.
   * @param {Kernel} kernel
   * @param {unknown[]} values
   */
  static invoke(kernel, values) {
    const result = (kernel.#program ?? kernel.#makeProgram()).run(values);
    kernel.#built = true;
    return result;
  }

  #makeProgram() {
    if (this.#destroyed && !this.#mode.cpu) throw new Error('the kernel has been destroyed');
    this.#program = new Program(this.#device, this.#mode, this.#source, this.#settings);
    return this.#program;
  }

  #dropProgram() {
    this.#program?.destroy();
    this.#program = null;
  }

  /**
   * @template {keyof Settings} Name
   * @param {Name} name
   * @param {unknown} value
   */
  #set(name, value) {
    if (name === 'output' && this.#built && !this.#settings.dynamicOutput && !this.#mode.cpu) {
      throw new Error('Resizing a kernel with dynamicOutput: false is not possible');
    }
    this.#settings[name] = readSetting(name, value, this.#source);
    if (name === 'functions') this.#dropProgram();
    else this.#program?.settingChanged(name);
  }

  static {
    /** @type {(name: string, set: (kernel: Kernel, value: unknown) => void) => void} */
    const defineSetter = (name, set) => {
      /** @type {any} */ (Kernel.prototype)[setterName(name)] ??= function (/** @type {unknown} */ value) {
        set(this, value);
        return this;
      };
    };
    for (const name of REFUSED_NAMES) defineSetter(name, (_, value) => refuseSetting(name, value));
    for (const name of SETTING_NAMES) {
      defineSetter(name, (kernel, value) => kernel.#set(name, value));
      Object.defineProperty(Kernel.prototype, name, {
        /** @this {Kernel} */
        get() {
          return this.#settings[name];
        },
        /** @this {Kernel} */
        set(value) {
          this.#set(name, value);
        },
      });
    }
  }
}

module.exports = { Kernel };
