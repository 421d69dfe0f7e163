// Defines the GPU class, the package's entry point, which makes kernels and pipelines for one device.
'use strict';

const { isGpuDevice } = require('../base/objects');
const { deviceShowingOn } = require('../call/canvas');
const { combineKernels } = require('../call/combine');
const { Context, contextOfScreen } = require('../compat/context');
const { HeadlessGLKernel, WebAssemblyKernel, WebGL2Kernel, WebGLKernel, WebGPUKernel, kernelClassFor } =
  require('../compat/kernel-classes');
const { WebGPUContext } = require('../compat/webgpu-context');
const engine = require('../engine');
const { WeakList } = require('../engine/weak-list');
const { createPipeline } = require('../pipeline/pipeline');
const { isModeAvailable, listDevices, modeNamed } = require('../settings/modes');
const { INHERITED, RECEIVERS } = require('../settings/names');
const { acceptSettings, checkFunctionSettings, readSetting } = require('../settings/settings');
const { addedFunction, mappedFunctions } = require('../source/functions');
const { makeCallable } = require('./callable');
const { grad } = require('./grad');
const { Kernel, environmentFor } = require('./kernel');
const { Primitives } = require('./primitives');
const { upload } = require('./upload');

/** @import { Mode, Settings } from '../settings/types' */
/** @import { AddedFunction, FunctionEntry, FunctionRecord, FunctionSettings, NativeFunction } from '../source/types' */
/** @import { Callable } from './callable' */

// A loop that never yields may destroy any number of GPUs. All but the latest are left to the garbage collector.
const MAX_AWAITING = 32;
/** @type {Set<GPU>} */
const awaitingDestruction = new Set();
/** @type {Promise<void> | null} */
let nextDestruction = null;

/**
 * Returns the settings that a GPU hands on to its kernels. A bad one is refused here, where it is given.
 * @param {Record<string, unknown>} given
 */
function kernelDefaults(given) {
  const names = /** @type {(keyof Settings)[]} */ (INHERITED).filter(name => given[name] !== undefined);
  return Object.fromEntries(names.map(name => [name, readSetting(name, given[name], '')]));
}

/**
 * Returns the mode that a GPU runs in, and its `device` setting. A context outranks the mode, and so does WebGPU as the
 * device of a mode that leaves the choice open.
 * @param {Record<string, any>} given
 * @param {Mode} asked
 */
function chooseMode({ mode, context, device }, asked) {
  if (isGpuDevice(context) && !asked.dev) return { modeName: 'webgpu', device: context };
  const isOpen = !asked.device && !asked.dev;
  if (isOpen && (isGpuDevice(device) || device === 'webgpu')) return { modeName: 'webgpu', device };
  return { modeName: context && !asked.dev ? Context.modeNameFor(context, mode) : mode || 'gpu', device };
}

/** Makes kernels on one device, and holds what they share. */
class GPU {
  /** @type {WeakList<Kernel | Callable>} */
  #kernels = new WeakList();
  /** @type {WeakList<{ destroy(): unknown }>} */
  #pipelines = new WeakList();
  #environment;
  /** @type {Primitives | null} */
  #primitives = null;
  #hasMadeKernel = false;

  /** @param {unknown} [settings] */
  constructor(settings) {
    const given = acceptSettings(settings, RECEIVERS.gpu);
    const asked = modeNamed(given.mode || 'gpu');
    const { modeName, device } = chooseMode(given, asked);
    const environment = environmentFor(modeName, this, device);
    const isAsync = asked.async || modeName === 'webgpu';
    if (environment.mode.async !== isAsync) environment.mode = { ...environment.mode, async: isAsync };
    environment.defaults = kernelDefaults(given);
    environment.kernels = this.#kernels;
    this.#environment = environment;

    /** @type {string} */
    this.mode = given.mode || environment.mode.backend;
    this.Kernel = kernelClassFor(modeName);
    environment.canvas = given.canvas || null;
    environment.context = given.context || (isGpuDevice(device) ? device : null);
    environment.device = deviceShowingOn(environment.device, { context: environment.context });
    /** @type {AddedFunction[]} */
    this.functions = [...readSetting('functions', given.functions || null, '')];
    /** @type {NativeFunction[]} */
    this.nativeFunctions = [...readSetting('nativeFunctions', given.nativeFunctions || null, '')];
    this.injectedNative = readSetting('injectedNative', given.injectedNative, '');
    this.scope = readSetting('scope', given.scope, '');
  }

  /**
   * Lists the kernels that have been neither destroyed nor collected, oldest first. In dev mode it lists their
   * callables, as gpu.js does.
   */
  get kernels() {
    return this.#kernels.items();
  }

  /** Returns the canvas that the GPU was given, or else that of its first kernel. */
  get canvas() {
    const { canvas, mode } = this.#environment;
    return canvas ?? this.#screen?.canvas ?? (this.#hasMadeKernel && mode.backend === 'cpu' ? undefined : null);
  }

  set canvas(canvas) {
    this.#environment.canvas = canvas;
  }

  get context() {
    return this.#environment.context ?? (this.#screen ? contextOfScreen(this.#environment.device) : null);
  }

  set context(context) {
    this.#environment.context = context;
  }

  get #screen() {
    return this.#hasMadeKernel ? this.#environment.device?.screen : null;
  }

  /**
   * Makes a kernel. Errors in its source are reported by its first call.
   * @param {unknown} source A function, its text, or what a kernel's `toJSON` gave. Outside dev mode only the
   *   text is used, so it sees only the variables around it that `scope` lists.
   * @param {unknown} [settings]
   */
  createKernel(source, settings) {
    const kernel = new (this.Kernel ?? Kernel)(source, settings, this.#environment);
    const callable = makeCallable(kernel);
    this.#hasMadeKernel = true;
    this.#kernels.add(this.#environment.mode.dev ? callable : kernel, kernel);
    return callable;
  }

  /**
   * Makes a kernel whose result is an object: `result`, and what each mapped function returned in each cell.
   * @param {unknown} map
   * @param {unknown} source
   * @param {unknown} [settings]
   */
  createKernelMap(map, source, settings) {
    for (const entry of Object.values(map ?? {})) checkFunctionSettings(entry);
    const mapped = readSetting('subKernels', mappedFunctions(map), '') ?? [];
    const callable = this.createKernel(source, settings);
    callable.subKernels = [...callable.subKernels ?? [], ...mapped];
    return callable;
  }

  /** @param {any[]} parts The kernels, followed by a function that calls them. */
  combineKernels(...parts) {
    return combineKernels(this.#environment.mode, parts.slice(0, -1), parts.at(-1));
  }

  /**
   * @param {Function} orchestrate Calls kernels once, to record what each later call is to do.
   * @param {any} [settings]
   */
  createPipeline(orchestrate, settings) {
    const pipeline = createPipeline(this.#environment, orchestrate, settings);
    this.#pipelines.add(pipeline);
    return pipeline;
  }

  /**
   * Returns a function that gives the value of a kernel or a pipeline, and its gradients.
   * @param {unknown} forward
   * @param {unknown} [settings]
   */
  grad(forward, settings) {
    return grad(this.#environment, forward, settings);
  }

  /**
   * Returns a texture that holds a copy of an array or an Input.
   * @param {unknown} values
   */
  upload(values) {
    const { mode, defaults } = this.#environment;
    return upload(this.#device, values, mode.float64 || defaults.precision === 'double' ? Float64Array : Float32Array);
  }

  /**
   * Returns the prefix sums, which are inclusive unless the settings say otherwise.
   * @param {unknown} values
   * @param {unknown} [settings]
   */
  scan(values, settings) {
    return this.#openPrimitives().scan(values, settings);
  }

  /**
   * Returns the values that are to be kept, in order.
   * @param {unknown} values
   * @param {unknown} keep A flag for each value, or a predicate.
   * @param {unknown} [settings]
   */
  compact(values, keep, settings) {
    return this.#openPrimitives().compact(values, keep, settings);
  }

  /**
   * Returns a copy of the values in ascending order, as a typed array sorts them.
   * @param {unknown} values
   * @param {unknown} [settings]
   */
  sort(values, settings) {
    return this.#openPrimitives().sort(values, settings);
  }

  /**
   * Returns the indices of the values in sorted order. Equal values keep their order.
   * @param {unknown} values
   * @param {unknown} [settings]
   */
  argsort(values, settings) {
    return this.#openPrimitives().argsort(values, settings);
  }

  #openPrimitives() {
    return this.#primitives ??= new Primitives(this.#environment, this.#device);
  }

  /** Returns the device for uploads and the primitives. Dev mode has no device, so it opens the CPU for them. */
  get #device() {
    return this.#environment.device ?? engine.openDevice('cpu');
  }

  /**
   * Lets the kernels made from now on call a function.
   * @param {FunctionEntry} entry
   * @param {FunctionSettings} [settings]
   */
  addFunction(entry, settings) {
    checkFunctionSettings(entry, settings);
    this.functions.push(addedFunction(entry, settings));
    return this;
  }

  /**
   * Replaces the functions that kernels made from now on may call.
   * @param {FunctionEntry[]} entries
   */
  setFunctions(entries) {
    this.functions = [...readSetting('functions', entries, '')];
    return this;
  }

  /**
   * @param {string} name
   * @param {string} source JavaScript or GLSL.
   * @param {FunctionSettings} [settings]
   */
  addNativeFunction(name, source, settings) {
    if (this.#kernels.count > 0) {
      throw new Error('Cannot call "addNativeFunction" after "createKernels" has been called.');
    }
    this.nativeFunctions.push(...readSetting('nativeFunctions', [{ ...settings, name, source }], ''));
    return this;
  }

  /** @param {FunctionRecord[]} entries */
  setNativeFunctions(entries) {
    this.nativeFunctions = [...readSetting('nativeFunctions', entries, '')];
    return this;
  }

  /** @param {string} text Declarations for the kernels made from now on. It replaces any earlier text. */
  injectNative(text) {
    this.injectedNative = readSetting('injectedNative', text, '');
    return this;
  }

  /** @param {unknown} scope The outer names of the kernels made from now on. It replaces any earlier scope. */
  setScope(scope) {
    this.scope = readSetting('scope', scope, '');
    return this;
  }

  /** Destroys every pipeline and kernel, on a later tick: gpu.js programs go on using them until they next yield. */
  destroy() {
    awaitingDestruction.add(this);
    if (awaitingDestruction.size > MAX_AWAITING) {
      const [oldest] = awaitingDestruction;
      awaitingDestruction.delete(oldest);
      oldest.#kernels.takeAll();
    }
    return nextDestruction ??= GPU.#destroyAwaiting();
  }

  static async #destroyAwaiting() {
    await new Promise(resolve => setTimeout(resolve));
    const gpus = [...awaitingDestruction];
    awaitingDestruction.clear();
    nextDestruction = null;
    await Promise.all(gpus.flatMap(gpu => gpu.#pipelines.takeAll().map(pipeline => pipeline.destroy())));
    for (const kernel of gpus.flatMap(gpu => gpu.#kernels.takeAll())) kernel.destroy();
    for (const gpu of gpus) {
      const { screen, link } = gpu.#environment.device ?? {};
      gpu.#primitives?.destroy();
      link?.trim();
      if (screen) engine.inOrder(() => screen.close());
    }
  }

  /** Keeps frameworks such as Vue from taking the object for plain data and wrapping it in a Proxy. */
  get [Symbol.toStringTag]() {
    return 'GPU';
  }

  /** Lists every device, the best first. It opens each one, to describe it or to say why it is not available. */
  static listDevices() {
    return listDevices();
  }

  static get isGPUSupported() {
    return isModeAvailable('gpu');
  }

  static get isKernelMapSupported() {
    return GPU.isGPUSupported;
  }

  static get isSinglePrecisionSupported() {
    return GPU.isGPUSupported;
  }

  static get isHeadlessGLSupported() {
    return HeadlessGLKernel.isSupported;
  }

  static get isWebAssemblySupported() {
    return WebAssemblyKernel.isSupported;
  }

  static get isWebGLSupported() {
    return WebGLKernel.isSupported;
  }

  static get isWebGL2Supported() {
    return WebGL2Kernel.isSupported;
  }

  static get isGPUHTMLImageArraySupported() {
    return WebGL2Kernel.isSupported;
  }

  static get isWebGPUSupported() {
    return WebGPUKernel.isSupported;
  }

  static async isWebGPUAvailable() {
    return WebGPUKernel.isSupported && WebGPUContext.acquire().then(() => true, () => false);
  }

  static get isCanvasSupported() {
    return 'HTMLCanvasElement' in globalThis;
  }

  static get isOffscreenCanvasSupported() {
    return 'OffscreenCanvas' in globalThis;
  }

  /** Does nothing. In gpu.js it saves time by skipping checks, but Weft's checks are cheap and stay on. */
  static disableValidation() {}

  static enableValidation() {}
}

module.exports = { GPU };
