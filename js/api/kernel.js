// Defines the Kernel class, which holds a function's text and its settings, checks each call, and hands it to a runner.
'use strict';

const { isRecord } = require('../base/objects');
const { threeSizes } = require('../base/sizes');
const { deviceShowingOn } = require('../call/canvas');
const { UNLIKE } = require('../call/repeated-call');
const { Runner } = require('../call/runner');
const { Scope } = require('../call/scope');
const { captureShapes } = require('../compat/argument-shapes');
const { supplyCanvasAndContext } = require('../compat/context');
const { defineDeprecatedMethods } = require('../compat/deprecated');
const { inferredType } = require('../compat/inferred-types');
const { readBack } = require('../compat/read-back');
const { texelSizes } = require('../compat/texels');
const engine = require('../engine');
const { Wrt } = require('../gradient/wrt');
const { currentRecording, isRecording } = require('../pipeline/recording');
const { fromJSON, isStoredKernel, toJSON } = require('../serialize/json');
const { modeNamed, openDeviceFor } = require('../settings/modes');
const { RECEIVERS } = require('../settings/names');
const { currentOutput, isDynamic } = require('../settings/output');
const { FUNCTION_SETTINGS, SETTING_NAMES, acceptSettings, checkFunctionSettings, readSetting, readSettings } =
  require('../settings/settings');
const { checkKernelTypeKeys } = require('../source/argument-types');
const { addedFunction, functionText } = require('../source/functions');
const { argumentRange, parameterNames, signatureOf } = require('../source/signature');
const { copyConstants } = require('../values/members');
const { writtenPath } = require('../values/outer-parts');
const { Texture } = require('../values/texture');

/** @import { Differentiator } from '../gradient/wrt' */
/** @import { Environment, GpuState, Owner, Settings } from '../settings/types' */
/** @import { FunctionEntry, FunctionRecord, FunctionSettings } from '../source/types' */
/** @import { DevRunner } from '../dev/runner' */

// Most programs use none of these, and loading them would delay a first result by several milliseconds.
const onDemand = {
  devMode: () => require('../dev/runner'),
  exporting: () => require('../serialize/export'),
  gradients: () => require('../gradient/kernel-gradient'),
};

/** This static property names the mode of a kernel that is made directly from its class, without a GPU. */
const DIRECT_MODE = Symbol('direct mode');

/**
 * @param {string} modeName
 * @param {GpuState | null} [gpu]
 * @param {unknown} [deviceName]
 * @returns {Environment}
 */
function environmentFor(modeName, gpu = null, deviceName = null) {
  const device = openDeviceFor(modeName, deviceName);
  const mode = modeNamed(modeName);
  return { gpu, modeName, mode, deviceName, device, canvas: null, context: null, defaults: {}, kernels: null };
}

/**
 * Returns what a kernel takes from its GPU, unless it is given its own.
 * @param {Environment} environment
 */
function inheritedFrom({ gpu, canvas, context, defaults }) {
  if (!gpu) return null;
  const { functions, injectedNative } = gpu;
  return { ...defaults, functions, nativeFunctions: gpu.nativeFunctions, injectedNative, canvas, context };
}

/**
 * Rejects a `device` and warns of a `mode` that differ from the GPU's. Programs give one settings object to both, so a
 * kernel may repeat the GPU's choice.
 * @param {Record<string, unknown>} settings
 * @param {Environment} environment
 */
function checkEnvironment({ mode, device }, environment) {
  if (device && device !== environment.deviceName) {
    throw new Error(`'device' is a setting of a GPU, and a kernel cannot have another; use new GPU({ device })`);
  }
  // gpu.js once took a mode here and has ignored it since, so programs that still give one do run.
  if (mode && mode !== environment.modeName && mode !== environment.gpu?.mode) {
    engine.warn(`a kernel runs in the mode of its GPU, '${environment.modeName}', and not in '${String(mode)}'`);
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
  /** @type {Runner | DevRunner | null} */
  #runner = null;
  /**
   * The types of the latest call's arguments, or null until the kernel is built.
   * @type {string[] | null}
   */
  #argumentTypes = null;
  /** @type {ReturnType<typeof captureShapes> | null} */
  #makeExampleArguments = null;
  #destroyed = false;
  #listedIn;
  /** Whether a pipeline has called the kernel. Such a call does not count as building it. */
  #isRecorded = false;
  /** After `setGraphical`, gpu.js reports a precision of 'single' as 'unsigned'. The setting itself does not change. */
  #readsAsUnsigned = false;

  /**
   * @param {unknown} source A function, its text, or what `toJSON` gave.
   * @param {unknown} [settings]
   * @param {Environment} [environment]
   */
  constructor(source, settings, environment = environmentFor(new.target[DIRECT_MODE])) {
    const { gpu, mode } = environment;
    const stored = isStoredKernel(source) ? fromJSON(source) : null;
    const complaint = source ? 'source parameter not a function' : 'Missing source parameter';
    const text = functionText(stored ? stored.source : source, complaint);
    const signature = signatureOf(text);
    if (!signature) throw new Error('source not a function string: it has no list of parameters');
    this.#argumentRange = argumentRange(text, signature);

    const given = acceptSettings(settings, RECEIVERS.kernel);
    checkEnvironment(given, environment);
    const original = typeof source === 'function' ? source : null;
    const read = readSettings([inheritedFrom(environment), stored?.settings, given], text, original);
    read.asyncMode ||= mode.async;
    supplyCanvasAndContext(read, environment);
    const device = deviceShowingOn(environment.device, read);
    if (device === environment.device) {
      environment.canvas ??= read.canvas;
      environment.context ??= read.context;
    }
    this.#listedIn = environment.kernels;
    const scope = new Scope(gpu?.scope ?? null);
    this.#owner = {
      kernel: this, gpu, mode, device, source: text, original, settings: read, scope, computedOutput: null,
      repeatedCall: null,
    };
  }

  /** Keeps frameworks such as Vue from wrapping the object in a Proxy. */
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

  /** Returns whether it has been compiled, by a call or by `build`. */
  get built() {
    return this.#argumentTypes !== null;
  }

  /** Returns the name of the device that ran it last, or that is its first choice. */
  get device() {
    return this.#placement?.device ?? null;
  }

  /** Returns why the kernel did not run on a better device, or null. */
  get fallbackReason() {
    return this.#placement?.fallbackReason ?? null;
  }

  get #placement() {
    return (this.#destroyed ? this.#runner : this.#openRunner())?.placement;
  }

  get threadDim() {
    const output = currentOutput(this.#owner);
    return this.built && output ? threeSizes(output) : null;
  }

  get texSize() {
    const { optimizeFloatMemory, graphical } = this.#owner.settings;
    const output = currentOutput(this.#owner);
    return this.built && output ? texelSizes(output, Boolean(optimizeFloatMemory) && !graphical) : null;
  }

  get texture() {
    return this.#runner?.texture ?? null;
  }

  get mappedTextures() {
    return this.#runner?.mappedTextures ?? null;
  }

  /** @param {unknown} output */
  setOutput(output) {
    const { mode, settings } = this.#owner;
    if (this.built && !isDynamic(settings, 'dynamicOutput') && typeof output !== 'function' && !mode.cpu) {
      throw new Error('Resizing a kernel with dynamicOutput: false is not possible');
    }
    return this.#set('output', output);
  }

  /**
   * Replaces the constants. Once the kernel has run, one that is left out keeps its value, because gpu.js has compiled
   * it in.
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
   * Compiles the kernel for arguments like these, without running it.
   * @param {unknown[]} values
   */
  build(...values) {
    this.#runnerFor(values).build(this.#withScope(values));
    this.#noteCall(values);
  }

  /**
   * Describes how the kernel's code runs for these arguments, or for those of the last call if there are none.
   * @param {unknown[]} values
   */
  explain(...values) {
    if (values.length > 0 || (this.#argumentRange.least === 0 && !this.built)) this.build(...values);
    return this.#openRunner().explain();
  }

  /**
   * Returns the code for arguments like these, as text.
   * @param {string} format
   * @param {unknown[]} values
   */
  emit(format, ...values) {
    if (typeof format !== 'string') throw new TypeError(`emit takes a format, such as 'glsl', and then the arguments`);
    return this.#runnerFor(values).emit(this.#withScope(values), format);
  }

  /**
   * Runs the kernel, and keeps the result for `renderOutput`.
   * @param {unknown[]} values
   */
  run(...values) {
    if (isRecording()) throw new Error('run() is not supported inside pipelines; call the kernel, and use its result');
    if (this.#owner.device?.link) return this.#invokeAsync(values);
    const result = this.#runnerFor(values).draw(this.#withScope(values));
    this.#noteCall(values);
    return result;
  }

  /**
   * Runs the kernel, writes its result into a typed array or a texture, and returns that target.
   * @param {unknown} target
   * @param {unknown[]} values
   */
  into(target, ...values) {
    if (isRecording()) throw new Error('into() is not supported inside pipelines; call the kernel, and use its result');
    if (this.#isAsync()) return this.#invokeAsync(values, (runner, all) => runner.into(target, all, true));
    this.#runnerFor(values).into(target, this.#withScope(values), false);
    this.#noteCall(values);
    return target;
  }

  /** @param {unknown[]} values */
  async exec(...values) {
    const { onProgress, signal } = this.#owner.settings;
    return onProgress || signal ? this.#invokeAsync(values) : Kernel.invoke(this, values);
  }

  renderOutput() {
    return this.#openRunner().renderOutput();
  }

  renderRawOutput() {
    return this.#openRunner().renderRawOutput();
  }

  /** @param {boolean} [flip] Whether the first row is `thread.y = 0`, the bottom of the picture. */
  getPixels(flip) {
    return this.#isAsync() ? this.#getPixelsAsync(Boolean(flip)) : this.#openRunner().getPixels(Boolean(flip));
  }

  toJSON() {
    this.#withScope([]);
    const [part] = this.#owner.scope.parts;
    if (part) {
      throw new Error(`a kernel that uses '${writtenPath(part.path)}' cannot be stored, since stored kernels have ` +
        'no scope and no functions among their constants; use `constants` for data, and `functions` for functions');
    }
    return toJSON(this.#owner);
  }

  /**
   * Returns the text of a function that makes this kernel and needs no library.
   * @param {unknown[]} examples Arguments of the kinds that the exported kernel will get. They default to those of the
   *   first call.
   */
  toString(...examples) {
    const values = examples.length === 0 && this.#makeExampleArguments ? this.#makeExampleArguments() : examples;
    const runner = this.#runnerFor(values);
    this.#withScope(values);
    const part = this.#owner.scope.parts.find(({ kind }) => kind === 'argument');
    if (part) {
      throw new Error(`a kernel that reads '${writtenPath(part.path)}' from its scope cannot be exported, since an ` +
        'exported kernel sees nothing around it; make that an argument or a constant');
    }
    return onDemand.exporting().exportKernel(this.#owner, runner, values);
  }

  /** Frees the kernel now, without waiting for the garbage collector. */
  destroy() {
    this.#prepareForChange();
    this.#runner?.destroy();
    this.#runner = null;
    this.#destroyed = true;
    this.#listedIn?.delete(this);
  }

  /**
   * Returns what `gpu.grad` needs of a kernel.
   * @param {Kernel} kernel
   * @param {unknown} settings
   * @returns {Differentiator}
   */
  static differentiate(kernel, settings) {
    const wrt = new Wrt(settings, kernel.source);
    const { KernelGradient } = onDemand.gradients();
    const gradient = new KernelGradient(kernel.#owner, wrt);
    /** @type {(given: unknown[], isAsync: boolean) => unknown} */
    const start = (given, isAsync) => {
      const { values, seed } = wrt.split(given);
      const runner = /** @type {Runner} */ (kernel.#runnerFor(values));
      return runner.differentiate(gradient, kernel.#withScope(values), seed, isAsync);
    };
    return {
      call(given) {
        if (!kernel.#isAsync()) return start(given, false);
        try {
          kernel.#owner.settings.signal?.throwIfAborted();
          return start(given, true);
        } catch (error) {
          return Promise.reject(error);
        }
      },
      explain: () => gradient.explain(),
      destroy: () => gradient.destroy(),
    };
  }

  /**
   * Performs a call of the kernel.
   * @param {Kernel} kernel
   * @param {unknown[]} values
   */
  static invoke(kernel, values) {
    const { repeatedCall } = kernel.#owner, recording = currentRecording();
    recording?.noteCall(kernel);
    const result = repeatedCall === null || recording !== null ? UNLIKE : repeatedCall.call(values);
    return result === UNLIKE ? kernel.#call(values) : result;
  }

  /** @param {unknown[]} values */
  #call(values) {
    if (this.#isAsync()) return this.#invokeAsync(values);
    const runner = this.#runnerFor(values);
    const result = runner.run(this.#withScope(values));
    this.#noteCall(values);
    if (runner instanceof Runner && !isRecording()) runner.expectRepeats(values);
    return result;
  }

  #isAsync() {
    return this.#owner.settings.asyncMode || this.#owner.mode.async;
  }

  /**
   * Starts an async call. This is not an async function, because a pipeline that is recording gets a handle in place of
   * the promise.
   * @param {unknown[]} values
   * @param {(runner: Runner | DevRunner, all: unknown[]) => unknown} [start]
   */
  #invokeAsync(values, start = (runner, all) => runner.runAsync(all)) {
    try {
      if (!isRecording()) this.#owner.settings.signal?.throwIfAborted();
      const runner = this.#runnerFor(values);
      const result = start(runner, this.#withScope(values));
      // A call that failed to compile reports that through its promise, and must leave the kernel unbuilt.
      if (runner.components > 0) this.#noteCall(values);
      return result;
    } catch (error) {
      if (isRecording()) throw error;
      return Promise.reject(error);
    }
  }

  /** @param {boolean} flip */
  async #getPixelsAsync(flip) {
    return this.#openRunner().getPixelsAsync(flip);
  }

  /**
   * Returns the runner for a call. As in gpu.js, the number of arguments is checked only at the first call.
   * @param {unknown[]} values The arguments. Any that the function has no parameter for are removed.
   */
  #runnerFor(values) {
    const runner = this.#openRunner();
    if (!this.#argumentTypes) this.#checkFirstCall(values);
    else if (values.length > this.#argumentRange.most) values.length = this.#argumentRange.most;
    return runner;
  }

  /**
   * Returns a call's arguments, followed by the numbers and arrays that the scope has now.
   * @param {unknown[]} values
   */
  #withScope(values) {
    return this.#owner.scope.isActive ? this.#readScope(values) : values;
  }

  /** @param {unknown[]} values */
  #readScope(values) {
    return this.#owner.scope.read(this.#owner, values, () => {
      this.#prepareForChange('scope');
      this.#runner?.settingChanged('scope');
    });
  }

  #openRunner() {
    if (this.#runner) return this.#runner;
    const { mode } = this.#owner;
    if (this.#destroyed && mode.backend === 'gpu') throw new Error('the kernel has been destroyed');
    const Class = mode.dev ? onDemand.devMode().DevRunner : Runner;
    return this.#runner = new Class(this.#owner);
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
    // This is the only case in which gpu.js infers an output.
    if (!settings.output && mode.cpu && values.length === 1 && values[0] instanceof Texture) {
      this.#set('output', values[0].output);
    }
  }

  /** @param {unknown[]} values */
  #noteCall(values) {
    // A call inside a pipeline does not build the kernel.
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
    this.#makeExampleArguments = captureShapes(values);
    if (!mode.cpu && settings.canvas && settings.canvas.width === undefined && this.texSize) {
      [settings.canvas.width, settings.canvas.height] = this.texSize;
    }
    // eslint-disable-next-line no-console -- This is what the setting asks for.
    if (settings.debug && !mode.dev) console.log(this.#openRunner().emit(this.#withScope(values), 'ir'));
    return this.#argumentTypes;
  }

  /**
   * @template {keyof Settings} Name
   * @param {Name} name
   * @param {unknown} value
   */
  #set(name, value) {
    const owner = this.#owner;
    if (name === 'argumentTypes') checkKernelTypeKeys(value, owner);
    const read = readSetting(name, value, owner.source);
    this.#prepareForChange(name);
    if (name === 'canvas' || name === 'context') owner.device = deviceShowingOn(owner.device, { [name]: read });
    if (name === 'precision') this.#readsAsUnsigned = false;
    owner.settings[name] = read;
    if (name === 'constants' || FUNCTION_SETTINGS.includes(name)) owner.scope.invalidate();
    this.#runner?.settingChanged(name);
    return this;
  }

  /**
   * If a pipeline that is recording has called the kernel, has it put those steps in a plan before the kernel changes.
   * @param {keyof Settings} [name] The setting that is about to change.
   */
  #prepareForChange(name) {
    const recording = currentRecording();
    if (!recording || !(this.#runner instanceof Runner && this.#runner.isCalledIn(recording))) return;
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
          return readBack(name, this.#owner, this.#argumentTypes, this.#runner?.components ?? 0);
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

module.exports = { DIRECT_MODE, Kernel, environmentFor };
