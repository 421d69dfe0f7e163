'use strict';

const { deviceShowingOn, supplyCanvasAndContext } = require('./context');
const { defineDeprecatedMethods } = require('./deprecated');
const { DevProgram } = require('./dev/program');
const engine = require('./engine');
const { exportKernel } = require('./export');
const { inferredType } = require('./inferred-types');
const { fromJSON, isStoredKernel, toJSON } = require('./json');
const { copyConstants } = require('./members');
const { modeNamed, openDeviceFor } = require('./modes');
const { isRecord } = require('./objects');
const { Program } = require('./program');
const { readBack } = require('./read-back');
const { currentRecording, isRecording } = require('./recording');
const { samplesLike } = require('./samples');
const { TAKERS } = require('./setting-names');
const {
  SETTING_NAMES, acceptSettings, checkFunctionSettings, checkKeysAreInPlace, readSetting, readSettings,
} = require('./settings');
const { argumentRange, parameterNames, signatureOf } = require('./signature');
const { texelSizes, threeSizes } = require('./sizes');
const { addedFunction, functionText } = require('./source');
const { Texture } = require('./texture');

/** @import { DeviceHandle } from './engine' */
/** @import { GPU } from './gpu' */
/** @import { Mode } from './modes' */
/** @import { Settings } from './settings' */
/** @import { FunctionEntry, FunctionRecord, FunctionSettings } from './source' */
/** @import { WeakList } from './weak-list' */

/**
 * What a program knows of the kernel that it runs.
 * @typedef {object} Owner
 * @property {Kernel} kernel
 * @property {GPU | null} gpu Null for a kernel that was made from its class.
 * @property {Mode} mode
 * @property {DeviceHandle | null} device Null in dev mode.
 * @property {string} source
 * @property {Function | null} original The object that the text came from.
 * @property {Settings} settings Live. The program is told of each change.
 */

/**
 * What a GPU's kernels have in common.
 * @typedef {object} Shared
 * @property {string} modeName
 * @property {unknown} deviceName The `device` setting, or null.
 * @property {Record<string, unknown>} defaults The settings that the GPU was given for its kernels.
 * @property {WeakList<any> | null} kernels The GPU's list of them.
 */

/**
 * Where a kernel is to run. The canvas and the context are those given to its GPU, or else to the first kernel.
 * @typedef {Pick<Owner, 'gpu' | 'mode' | 'device'> & Pick<Settings, 'canvas' | 'context'> & Shared} Place
 */

/** The key of a static: the name of the mode that a kernel runs in when it is made from its class. */
const DIRECT_MODE = Symbol('direct mode');

/**
 * @param {string} modeName
 * @param {GPU | null} [gpu]
 * @param {unknown} [deviceName]
 * @returns {Place}
 */
function placeIn(modeName, gpu = null, deviceName = null) {
  const device = openDeviceFor(modeName, deviceName);
  const mode = modeNamed(modeName);
  return { gpu, modeName, mode, deviceName, device, canvas: null, context: null, defaults: {}, kernels: null };
}

/**
 * What a kernel takes from its GPU, unless it is given its own.
 * @param {Place} place
 */
function inheritedFrom({ gpu, canvas, context, defaults }) {
  if (!gpu) return null;
  const { functions, injectedNative } = gpu;
  return { ...defaults, functions, nativeFunctions: gpu.nativeFunctions, injectedNative, canvas, context };
}

/**
 * A kernel runs where its GPU does. Programs give one settings object to both, so it may repeat the GPU's choice.
 * @param {Record<string, unknown>} settings
 * @param {Place} place
 */
function checkPlace({ mode, device }, place) {
  if (device && device !== place.deviceName) {
    throw new Error(`'device' is a setting of a GPU, and a kernel cannot have another; use new GPU({ device })`);
  }
  // gpu.js once took a mode here and has passed over it since, so programs that still give one do run.
  if (mode && mode !== place.modeName && mode !== place.gpu?.mode) {
    engine.warn(`a kernel runs in the mode of its GPU, '${place.modeName}', and not in '${String(mode)}'`);
  }
}

/**
 * gpu.js's `kernel.kernel`: a source with its settings. Each setting in settings.js is a property here, and has
 * a chainable setter such as `setOutput`. A change takes effect at the next call.
 */
class Kernel {
  static [DIRECT_MODE] = 'gpu';

  /** @type {Owner} */
  #owner;
  #argumentRange;
  /** @type {Program | DevProgram | null} */
  #program = null;
  /**
   * Of the latest call's arguments, or null until the kernel is built.
   * @type {string[] | null}
   */
  #argumentTypes = null;
  /** @type {ReturnType<typeof samplesLike> | null} */
  #makeSamples = null;
  #destroyed = false;
  #listedIn;
  /** Whether a pipeline has called it, which leaves it unbuilt. */
  #isRecorded = false;
  /** After `setGraphical`, gpu.js reports a precision of 'single' as 'unsigned'. It stays what the user asked for. */
  #readsAsUnsigned = false;

  /**
   * @param {unknown} source A function, its text, or what `toJSON` gave.
   * @param {unknown} [settings]
   * @param {Place} [place]
   */
  constructor(source, settings, place = placeIn(new.target[DIRECT_MODE])) {
    const { gpu, mode } = place;
    const stored = isStoredKernel(source) ? fromJSON(source) : null;
    const complaint = source ? 'source parameter not a function' : 'Missing source parameter';
    const text = functionText(stored ? stored.source : source, complaint);
    const signature = signatureOf(text);
    if (!signature) throw new Error('source not a function string: it has no list of parameters');
    this.#argumentRange = argumentRange(text, signature);

    const given = acceptSettings(settings, TAKERS.kernel);
    checkPlace(given, place);
    const original = typeof source === 'function' ? source : null;
    const read = readSettings([inheritedFrom(place), stored?.settings, given], text, original);
    read.asyncMode ||= mode.async;
    supplyCanvasAndContext(read, place);
    const device = deviceShowingOn(place.device, read);
    if (device === place.device) {
      place.canvas ??= read.canvas;
      place.context ??= read.context;
    }
    this.#listedIn = place.kernels;
    this.#owner = { kernel: this, gpu, mode, device, source: text, original, settings: read };
  }

  /** See GPU's. */
  get [Symbol.toStringTag]() {
    return 'Kernel';
  }

  get gpu() {
    return this.#owner.gpu;
  }

  get source() {
    return this.#owner.source;
  }

  get argumentNames() {
    return parameterNames(this.#owner.source);
  }

  /** Whether it has been compiled, by a call or by `build`. */
  get built() {
    return this.#argumentTypes !== null;
  }

  /** The name of the device that ran it last, or that is its first choice. */
  get device() {
    return this.#placement?.device ?? null;
  }

  /** Why a better device did not. */
  get fallbackReason() {
    return this.#placement?.fallbackReason ?? null;
  }

  get #placement() {
    return (this.#destroyed ? this.#program : this.#openProgram())?.placement;
  }

  get threadDim() {
    const { output } = this.#owner.settings;
    return this.built && output ? threeSizes(output) : null;
  }

  get texSize() {
    const { output, optimizeFloatMemory, graphical } = this.#owner.settings;
    return this.built && output ? texelSizes(output, Boolean(optimizeFloatMemory) && !graphical) : null;
  }

  get texture() {
    return this.#program?.texture ?? null;
  }

  get mappedTextures() {
    return this.#program?.mappedTextures ?? null;
  }

  /** @param {unknown} output */
  setOutput(output) {
    const { mode, settings } = this.#owner;
    if (this.built && !settings.dynamicOutput && !mode.cpu) {
      throw new Error('Resizing a kernel with dynamicOutput: false is not possible');
    }
    return this.#set('output', output);
  }

  /**
   * Once the kernel has run, a constant that is left out keeps its value: in gpu.js it has been compiled in.
   * @param {unknown} constants
   */
  setConstants(constants) {
    const earlier = copyConstants(this.built || this.#isRecorded ? this.#owner.settings.constants : null);
    const isPartial = isRecord(constants) && Object.keys(earlier).some(name => !(name in constants));
    return this.#set('constants', isPartial ? { ...earlier, ...copyConstants(constants) } : constants);
  }

  /** @param {unknown} flag */
  setGraphical(flag) {
    this.#readsAsUnsigned ||= Boolean(flag) && this.#owner.settings.precision === 'single';
    return this.#set('graphical', flag);
  }

  /**
   * @param {FunctionEntry} entry
   * @param {FunctionSettings} [settings]
   */
  addFunction(entry, settings) {
    checkFunctionSettings(entry, settings);
    return this.setFunctions([addedFunction(entry, settings)]);
  }

  /**
   * Adds to the functions that the kernel has, as gpu.js does.
   * @param {FunctionEntry[]} entries
   */
  setFunctions(entries) {
    return this.#set('functions', [...this.#owner.settings.functions, ...readSetting('functions', entries, '')]);
  }

  /**
   * @param {string} name
   * @param {string} source
   * @param {FunctionSettings} [settings]
   */
  addNativeFunction(name, source, settings) {
    return this.setNativeFunctions([{ ...settings, name, source }]);
  }

  /**
   * Adds to the native functions that the kernel has, as gpu.js does.
   * @param {FunctionRecord[]} entries
   */
  setNativeFunctions(entries) {
    const added = readSetting('nativeFunctions', entries, '');
    return this.#set('nativeFunctions', [...this.#owner.settings.nativeFunctions, ...added]);
  }

  /** @param {FunctionRecord & { property: string | number }} entry */
  addSubKernel(entry) {
    return this.#set('subKernels', [...this.#owner.settings.subKernels ?? [], entry]);
  }

  /**
   * Compiles for such arguments, and computes nothing.
   * @param {unknown[]} values
   */
  build(...values) {
    this.#programFor(values).build(values);
    this.#noteCall(values);
  }

  /**
   * Tells how the code for such arguments runs; or given none, the last call's.
   * @param {unknown[]} values
   */
  explain(...values) {
    if (values.length > 0 || (this.#argumentRange.least === 0 && !this.built)) this.build(...values);
    return this.#openProgram().explain();
  }

  /**
   * The code for such arguments, as text.
   * @param {string} format
   * @param {unknown[]} values
   */
  emit(format, ...values) {
    if (typeof format !== 'string') throw new TypeError(`emit takes a format, such as 'glsl', and then the arguments`);
    return this.#programFor(values).emit(values, format);
  }

  /**
   * Computes, and keeps the result for `renderOutput`.
   * @param {unknown[]} values
   */
  run(...values) {
    if (isRecording()) throw new Error('run() is not supported inside pipelines; call the kernel, and use its result');
    const result = this.#programFor(values).draw(values);
    this.#noteCall(values);
    return result;
  }

  /**
   * Computes into a typed array or a texture, and gives that.
   * @param {unknown} target
   * @param {unknown[]} values
   */
  into(target, ...values) {
    if (isRecording()) throw new Error('into() is not supported inside pipelines; call the kernel, and use its result');
    if (this.#isAsync()) return this.#invokeAsync(values, program => program.into(target, values, true));
    this.#programFor(values).into(target, values, false);
    this.#noteCall(values);
    return target;
  }

  /** @param {unknown[]} values */
  async exec(...values) {
    const { onProgress, signal } = this.#owner.settings;
    return onProgress || signal ? this.#invokeAsync(values) : Kernel.invoke(this, values);
  }

  renderOutput() {
    return this.#openProgram().renderOutput();
  }

  renderRawOutput() {
    return this.#openProgram().renderRawOutput();
  }

  /** @param {boolean} [flip] Whether the first row is `thread.y = 0`, the bottom of the picture. */
  getPixels(flip) {
    return this.#isAsync() ? this.#getPixelsAsync(Boolean(flip)) : this.#openProgram().getPixels(Boolean(flip));
  }

  toJSON() {
    return toJSON(this.#owner);
  }

  /**
   * The text of a function that makes this kernel and needs no library.
   * @param {unknown[]} samples Arguments of the kinds to come. Without any, the first call's stand in.
   */
  toString(...samples) {
    const values = samples.length === 0 && this.#makeSamples ? this.#makeSamples() : samples;
    return exportKernel(this.#owner, this.#programFor(values), values);
  }

  /** Frees the kernel now, without waiting for the garbage collector. */
  destroy() {
    this.#prepareForChange();
    this.#program?.destroy();
    this.#program = null;
    this.#destroyed = true;
    this.#listedIn?.delete(this);
  }

  /**
   * What calling the kernel does.
   * @param {Kernel} kernel
   * @param {unknown[]} values
   */
  static invoke(kernel, values) {
    currentRecording()?.noteCall(kernel);
    if (kernel.#isAsync()) return kernel.#invokeAsync(values);
    const result = kernel.#programFor(values).run(values);
    kernel.#noteCall(values);
    return result;
  }

  #isAsync() {
    return this.#owner.settings.asyncMode || this.#owner.mode.async;
  }

  /**
   * Not an async function, since a pipeline that is recording gets a handle in place of the promise.
   * @param {unknown[]} values
   * @param {(program: Program | DevProgram) => unknown} [start]
   */
  #invokeAsync(values, start = program => program.runAsync(values)) {
    try {
      if (!isRecording()) this.#owner.settings.signal?.throwIfAborted();
      const program = this.#programFor(values);
      const result = start(program);
      // A call that failed to compile has only its rejection to show it, and must leave the kernel unbuilt.
      if (program.components > 0) this.#noteCall(values);
      return result;
    } catch (error) {
      if (isRecording()) throw error;
      return Promise.reject(error);
    }
  }

  /** @param {boolean} flip */
  async #getPixelsAsync(flip) {
    return this.#openProgram().getPixelsAsync(flip);
  }

  /**
   * Readies the kernel for a call. As in gpu.js, only the first has its arguments counted.
   * @param {unknown[]} values Loses any that the function has no parameter for.
   */
  #programFor(values) {
    const program = this.#openProgram();
    if (!this.#argumentTypes) this.#checkFirstCall(values);
    else if (values.length > this.#argumentRange.most) values.length = this.#argumentRange.most;
    return program;
  }

  #openProgram() {
    if (this.#program) return this.#program;
    const { mode } = this.#owner;
    if (this.#destroyed && mode.backend === 'gpu') throw new Error('the kernel has been destroyed');
    return this.#program = mode.dev ? new DevProgram(this.#owner) : new Program(this.#owner);
  }

  /** @param {unknown[]} values */
  #checkFirstCall(values) {
    const { mode, settings } = this.#owner;
    const { least, most } = this.#argumentRange;
    if (!mode.dev && (values.length < least || values.length > most)) {
      const fault = values.length < least ? 'not enough' : 'too many';
      const parameters = this.argumentNames.join(', ');
      throw new Error(`${fault} arguments for kernel: it takes (${parameters}), but was given ${values.length}`);
    }
    // The one case in which gpu.js works out an output.
    if (!settings.output && mode.cpu && values.length === 1 && values[0] instanceof Texture) {
      this.#set('output', values[0].output);
    }
  }

  /** @param {unknown[]} values */
  #noteCall(values) {
    // A pipeline leaves its kernels as it found them.
    if (isRecording()) {
      this.#isRecorded = true;
      return;
    }
    const types = this.#argumentTypes ?? this.#noteFirstCall(values);
    const { strictIntegers } = this.#owner.settings;
    for (let index = 0; index < values.length; index++) {
      const type = inferredType(values[index], strictIntegers);
      if (types[index] !== type) types[index] = type;
    }
  }

  /** @param {unknown[]} values */
  #noteFirstCall(values) {
    const { mode, settings } = this.#owner;
    this.#argumentTypes = [];
    this.#makeSamples = samplesLike(values);
    if (!mode.cpu && settings.canvas && settings.canvas.width === undefined && this.texSize) {
      [settings.canvas.width, settings.canvas.height] = this.texSize;
    }
    // eslint-disable-next-line no-console -- This is what the setting asks for.
    if (settings.debug && !mode.dev) console.log(this.#openProgram().emit(values, 'ir'));
    return this.#argumentTypes;
  }

  /**
   * @template {keyof Settings} Name
   * @param {Name} name
   * @param {unknown} value
   */
  #set(name, value) {
    const owner = this.#owner;
    if (name === 'argumentTypes') checkKeysAreInPlace(value, owner);
    const read = readSetting(name, value, owner.source);
    this.#prepareForChange(name);
    if (name === 'canvas' || name === 'context') owner.device = deviceShowingOn(owner.device, { [name]: read });
    if (name === 'precision') this.#readsAsUnsigned = false;
    owner.settings[name] = read;
    this.#program?.settingChanged(name);
    return this;
  }

  /**
   * A pipeline whose function has called the kernel must first take down the state that it had then.
   * @param {keyof Settings} [name] The setting that is about to change.
   */
  #prepareForChange(name) {
    const recording = currentRecording();
    if (!recording || !(this.#program instanceof Program && this.#program.isCalledIn(recording))) return;
    if (name === 'randomSeed') throw new Error(`a pipeline cannot set a kernel's randomSeed once it has called it`);
    recording.diverge();
  }

  static {
    const { prototype } = Kernel;
    for (const name of SETTING_NAMES) {
      Object.defineProperty(prototype, name, {
        configurable: true,
        /** @this {Kernel} */
        get() {
          if (name === 'precision' && this.#readsAsUnsigned) return 'unsigned';
          return readBack(name, this.#owner, this.#argumentTypes, this.#program?.components ?? 0);
        },
        /** @this {Kernel} */
        set(value) {
          this.#set(name, value);
        },
      });
      const setter = `set${name[0].toUpperCase()}${name.slice(1)}`;
      if (setter in prototype || name === 'subKernels') continue;
      Object.defineProperty(prototype, setter, {
        configurable: true,
        writable: true,
        /** @this {Kernel} */
        value(/** @type {unknown} */ value) {
          return this.#set(name, value);
        },
      });
    }
    defineDeprecatedMethods(prototype);
  }
}

module.exports = { DIRECT_MODE, Kernel, placeIn };
