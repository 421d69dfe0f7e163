'use strict';

const { makeCallable } = require('./callable');
const { combineKernels } = require('./combine');
const { Context, deviceShowingOn } = require('./context');
const engine = require('./engine');
const { Kernel, placeIn } = require('./kernel');
const { HeadlessGLKernel, WebAssemblyKernel, WebGL2Kernel, WebGLKernel, WebGPUKernel, kernelClassFor } =
  require('./kernel-classes');
const { isModeAvailable, listDevices, modeNamed } = require('./modes');
const { createPipeline } = require('./pipeline');
const { Primitives } = require('./primitives');
const { INHERITED, TAKERS } = require('./setting-names');
const { acceptSettings, checkFunctionSettings, readSetting } = require('./settings');
const { addedFunction, mappedFunctions } = require('./source');
const { upload } = require('./upload');
const { WeakList } = require('./weak-list');

/** @import { Callable } from './callable' */
/** @import { Settings } from './settings' */
/** @import { AddedFunction, FunctionEntry, FunctionRecord, FunctionSettings, NativeFunction } from './source' */

// A loop that never yields may destroy any number of GPUs. All but the latest are left to the garbage collector.
const MAX_AWAITING = 32;
/** @type {Set<GPU>} */
const awaitingDestruction = new Set();
/** @type {Promise<void> | null} */
let nextDestruction = null;

/**
 * The settings that a GPU hands on to its kernels. A bad one is refused here, where it is given.
 * @param {Record<string, unknown>} given
 */
function kernelDefaults(given) {
  const names = /** @type {(keyof Settings)[]} */ (INHERITED).filter(name => given[name] !== undefined);
  return Object.fromEntries(names.map(name => [name, readSetting(name, given[name], '')]));
}

/** Makes kernels on one device, and holds what they share. */
class GPU {
  /** @type {WeakList<Kernel | Callable>} */
  #kernels = new WeakList();
  /** @type {WeakList<{ destroy(): unknown }>} */
  #pipelines = new WeakList();
  #place;
  /** @type {Primitives | null} */
  #primitives = null;
  #hasMadeKernel = false;

  /** @param {unknown} [settings] */
  constructor(settings) {
    const given = acceptSettings(settings, TAKERS.gpu);
    const asked = modeNamed(given.mode || 'gpu');
    const modeName = given.context && !asked.dev ? Context.modeNameFor(given.context, given.mode) : given.mode || 'gpu';
    const place = placeIn(modeName, this, given.device);
    if (place.mode.async !== asked.async) place.mode = { ...place.mode, async: asked.async };
    place.defaults = kernelDefaults(given);
    place.kernels = this.#kernels;
    this.#place = place;

    /** @type {string} */
    this.mode = given.mode || place.mode.backend;
    this.Kernel = kernelClassFor(modeName);
    place.canvas = given.canvas || null;
    place.context = given.context || null;
    place.device = deviceShowingOn(place.device, { context: place.context });
    /** @type {AddedFunction[]} */
    this.functions = [...readSetting('functions', given.functions || null, '')];
    /** @type {NativeFunction[]} */
    this.nativeFunctions = [...readSetting('nativeFunctions', given.nativeFunctions || null, '')];
    this.injectedNative = readSetting('injectedNative', given.injectedNative, '');
  }

  /**
   * Those that have been neither destroyed nor collected, oldest first. In dev mode they are the callables, as in
   * gpu.js.
   */
  get kernels() {
    return this.#kernels.items();
  }

  /** As given, or else the first kernel's. */
  get canvas() {
    const { canvas, mode } = this.#place;
    return canvas ?? this.#screen?.canvas ?? (this.#hasMadeKernel && mode.backend === 'cpu' ? undefined : null);
  }

  set canvas(canvas) {
    this.#place.canvas = canvas;
  }

  get context() {
    return this.#place.context ?? this.#screen?.context ?? null;
  }

  set context(context) {
    this.#place.context = context;
  }

  get #screen() {
    return this.#hasMadeKernel ? this.#place.device?.screen : null;
  }

  /**
   * Faults in the source are reported by the first call.
   * @param {unknown} source A function, its text, or what a kernel's `toJSON` gave. Outside dev mode only the
   *   text is used, so it cannot see the variables around it.
   * @param {unknown} [settings]
   */
  createKernel(source, settings) {
    const kernel = new (this.Kernel ?? Kernel)(source, settings, this.#place);
    const callable = makeCallable(kernel);
    this.#hasMadeKernel = true;
    this.#kernels.add(this.#place.mode.dev ? callable : kernel, kernel);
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

  /** @param {any[]} parts Kernels, and last a function that calls them. */
  combineKernels(...parts) {
    return combineKernels(this.#place.mode, parts.slice(0, -1), parts.at(-1));
  }

  /**
   * @param {Function} orchestrate Calls kernels once, to record what each later call is to do.
   * @param {any} [settings]
   */
  createPipeline(orchestrate, settings) {
    const pipeline = createPipeline(this.#place, orchestrate, settings);
    this.#pipelines.add(pipeline);
    return pipeline;
  }

  /**
   * A texture that holds a copy of an array or an Input.
   * @param {unknown} values
   */
  upload(values) {
    const { mode, defaults } = this.#place;
    return upload(this.#device, values, mode.float64 || defaults.precision === 'double' ? Float64Array : Float32Array);
  }

  /**
   * The prefix sums, which are inclusive unless the settings say otherwise.
   * @param {unknown} values
   * @param {unknown} [settings]
   */
  scan(values, settings) {
    return this.#openPrimitives().scan(values, settings);
  }

  /**
   * The values that are to be kept, in order.
   * @param {unknown} values
   * @param {unknown} keep A flag for each, or a function of a value.
   * @param {unknown} [settings]
   */
  compact(values, keep, settings) {
    return this.#openPrimitives().compact(values, keep, settings);
  }

  #openPrimitives() {
    return this.#primitives ??= new Primitives(this.#place, this.#device);
  }

  /** Dev mode has none of its own, and needs one only for what runs no function of the user's. */
  get #device() {
    return this.#place.device ?? engine.openDevice('cpu');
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
      const { screen } = gpu.#place.device ?? {};
      gpu.#primitives?.destroy();
      if (screen) engine.inTurn(() => screen.close());
    }
  }

  /** With a tag of its own it is not taken for plain data, which frameworks such as Vue wrap in a Proxy. */
  get [Symbol.toStringTag]() {
    return 'GPU';
  }

  /** Every device, the best first. It opens each, to describe it or to say why it is not available. */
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
    return WebGPUKernel.isSupported;
  }

  static get isCanvasSupported() {
    return 'HTMLCanvasElement' in globalThis;
  }

  static get isOffscreenCanvasSupported() {
    return 'OffscreenCanvas' in globalThis;
  }

  /** In gpu.js this saves time by skipping checks. Weft's are cheap, and stay on. */
  static disableValidation() {}

  static enableValidation() {}
}

module.exports = { GPU };
