// The engine in Node: the addon built from bindings/node.
'use strict';

const { kMaxLength } = require('node:buffer');
const { existsSync, readFileSync } = require('node:fs');
const path = require('node:path');

const { foldCodes, functionFlags, kernelFlags, precisionCode, primitiveCode } = require('./engine-codes');
const { Turns } = require('./turns');

/** @import { DeviceHandle, Engine } from './engine' */
/** @import { Frame } from './frame' */

const ROOT = path.join(__dirname, '..');

// Below this, zeroing costs less than the detour that avoids it.
const LARGE_BYTES = 16 << 10;

/**
 * Loaded with the first device, so that a program that never makes a GPU does not pay for it.
 * @type {Record<string, (...values: unknown[]) => any>}
 */
let addon;

/**
 * Devices stay open, because programs often make a new GPU for each call.
 * @type {Map<string | null, DeviceHandle>}
 */
const devices = new Map();

const turns = new Turns({
  isDone: () => addon.hasDoneTask(),
  finish: () => passOn(addon.finishTask()),
  progress: () => addon.taskProgress(),
  stop: position => addon.stopTask(position),
});
let hasQueue = false;

/** In a checkout, what `make build` made is never older than the prebuilt copy. */
function findAddon() {
  if (process.env.WEFT_ADDON) return path.resolve(process.env.WEFT_ADDON);
  const built = path.join(ROOT, 'build', 'weft.node');
  return existsSync(built) ? built : path.join(ROOT, 'prebuilds', `${process.platform}-${process.arch}`, 'weft.node');
}

/** Says whether there is one. If not, the engine is from now on the WebAssembly build. */
function hasAddon() {
  if (addon) return true;
  const file = findAddon();
  try {
    addon = require(file);
    return true;
  } catch (cause) {
    const fault = existsSync(file) ? `does not load: ${/** @type {Error} */ (cause).message}` : `is not at ${file}`;
    fallBack(`Weft's addon ${fault}`, cause);
    return false;
  }
}

/**
 * @param {string} fault
 * @param {unknown} cause
 */
function fallBack(fault, cause) {
  const advice = process.platform === 'linux'
    ? `To build one for this machine, run "npm run prepare" in ${ROOT}; it names any packages that it lacks`
    : 'The addon is for Linux, so use WSL or a container; or use Weft in a browser, on WebGL 2';
  const binary = path.join(ROOT, 'dist', 'weft.wasm');
  if (process.env.WEFT_ADDON || !existsSync(binary)) throw new Error(`${fault}. ${advice}`, { cause });
  const { warn } = engine;
  Object.assign(engine, require('./web/engine').createEngine({
    isInBrowser: false,
    defaultDevice: process.env.WEFT_DEVICE || 'cpu',
    readBinary: () => readFileSync(binary),
    // Under jsdom none of these is a global.
    codecs: require('node:util'),
    defer: require('node:timers').setImmediate,
    warn,
  }));
  warn(`${fault}. Kernels run as JavaScript on one core, which is many times slower than full speed. ${advice}`);
}

/** @param {string[] | undefined} warnings */
function passOn(warnings) {
  warnings?.forEach(message => engine.warn(message));
}

/**
 * The addon takes up to four objects as arguments, which it reads faster than the elements of an array.
 * @param {Frame} frame
 */
function run({ buffer, objects }) {
  switch (objects.length) {
    case 0: return addon.run(buffer);
    case 1: return addon.run(buffer, objects[0]);
    case 2: return addon.run(buffer, objects[0], objects[1]);
    case 3: return addon.run(buffer, objects[0], objects[1], objects[2]);
    case 4: return addon.run(buffer, objects[0], objects[1], objects[2], objects[3]);
    default: return addon.run(buffer, objects);
  }
}

class Handle {
  /** @type {number} */
  number = addon.claim(this);
}

/**
 * A WeakRef keeps its target until the program next yields, which a long loop never does. The addon's references do
 * not.
 * @template {object} T
 */
class WeakReference {
  /**
   * Tells a reference's target from a later object that has taken over its slot.
   * @type {WeakMap<object, object>}
   */
  static #byTarget = new WeakMap();
  #number;

  /** @param {T} target */
  constructor(target) {
    this.#number = addon.referWeakly(target);
    WeakReference.#byTarget.set(target, this);
  }

  /** @returns {T | undefined} */
  deref() {
    const target = addon.dereference(this.#number);
    return WeakReference.#byTarget.get(target) === this ? target : undefined;
  }
}

/**
 * @param {string} creator The addon's function that fills a handle.
 * @param {unknown[]} values
 */
function filledBy(creator, ...values) {
  const handle = new Handle();
  addon[creator](handle, ...values);
  return handle;
}

/** @type {Engine} */
const engine = {
  isInBrowser: false,

  openDevice(name) {
    if (!hasAddon()) return engine.openDevice(name);
    const device = devices.get(name) ?? filledBy('openDevice', name);
    devices.set(name, device);
    return device;
  },

  listDevices() {
    if (!hasAddon()) return engine.listDevices();
    const names = [];
    for (let name; (name = addon.listedDevice(names.length));) names.push(name);
    return names;
  },

  createHandle: () => new Handle(),
  empty: handle => addon.empty(handle),
  referWeakly: target => (addon ? new WeakReference(target) : new WeakRef(target)),
  describeDevice: device => addon.describeDevice(device),
  waitForDevice: device => addon.waitForDevice(device),
  createKernel: (device, source) => filledBy('createKernel', device, source),
  createPrimitive: (device, primitive) => filledBy('createPrimitive', device, primitiveCode(primitive)),
  placementOf: kernel => ({ device: addon.kernelDevice(kernel), fallbackReason: addon.fallbackReason(kernel) ?? null }),
  addFunctions: (kernel, source) => addon.addFunctions(kernel, source),
  clearFunctions: kernel => addon.clearFunctions(kernel),
  setConstants: frame => addon.setConstants(frame.buffer, frame.objects),
  setSeed: (kernel, seed) => addon.setSeed(kernel, seed),
  createBuffer: frame => addon.createBuffer(frame.buffer, frame.objects),
  readBuffer: (buffer, target) => addon.readBuffer(buffer, target),
  createPlan: device => filledBy('createPlan', device),
  addStep: frame => addon.addStep(frame.buffer, frame.objects),
  addResult: (plan, step) => addon.addResult(plan, step),
  prepare: frame => addon.prepare(frame.buffer, frame.objects),
  emit: frame => addon.emit(frame.buffer, frame.objects),
  explain: handle => addon.explain(handle),
  run: frame => passOn(run(frame)),
  inTurn: (finish, watcher) => turns.add(null, finish, watcher),
  whenReadable: (_buffer, finish) => turns.add(null, finish),
  warn: message => process.emitWarning(message, 'WeftWarning'),
  compileCount: () => addon?.compileCount() ?? 0,

  define(kernel, definition) {
    addon.define(kernel, definition.name, definition.source, functionFlags(definition), definition.integerParameters);
  },

  setOptions(kernel, options) {
    addon.setOptions(kernel, precisionCode(options), kernelFlags(options), options.loopLimit);
  },

  setFold(kernel, folding, sizes) {
    const [x, y = 1, z = 1] = sizes;
    const { fold, axis } = foldCodes(folding);
    addon.setFold(kernel, folding.isScatter, fold, axis, sizes.length, x, y, z);
  },

  submit(frame, results, finish, watcher) {
    if (!hasQueue) addon.openQueue(() => turns.settle());
    hasQueue = true;
    frame.addCount(watcher.onProgress ? 1 : 0);
    addon.submit(frame.buffer, frame.objects);
    return turns.add(results, finish, watcher);
  },

  allocate(bytes) {
    if (bytes < LARGE_BYTES) return new ArrayBuffer(bytes);
    if (bytes > kMaxLength) throw new RangeError(`an array of ${bytes} bytes is too large for this version of Node`);
    const buffer = /** @type {ArrayBuffer} */ (Buffer.allocUnsafeSlow(bytes).buffer);
    addon.preferHugePages(buffer);
    return buffer;
  },
};

module.exports = engine;
