// Implements the engine interface in Node, over the addon built from bindings/node. Without an addon it falls back to
// the WebAssembly build.
'use strict';

const { loadAddon, unlessError } = require('./addon');
const { allocate } = require('./addon-memory');
const { createPort } = require('./addon-webgpu');
const { collectiveCodes, functionFlags, kernelFlags, precisionCode, primitiveCode } = require('./codes');
const { CompletionQueue } = require('./completion-queue');
const { printLines } = require('./print');
const dawn = require('./webgpu/dawn');
const { Links } = require('./webgpu/links');

/** @import { Addon } from './addon' */
/** @import { DeviceHandle, Engine, Message } from './types' */

/**
 * The addon is loaded when it is first needed, so that a program that never makes a GPU does not pay for it.
 * @type {Addon}
 */
let addon;
/** @type {Addon[string]} V8 takes a while to find a function among so many. */
let runOrReturnError;

/**
 * Devices stay open, because programs often make a new GPU for each call.
 * @type {Map<string | null, DeviceHandle>}
 */
const devices = new Map();

const completions = new CompletionQueue({
  isDone: () => addon.hasDoneTask(),
  finish: () => withMessages(() => addon.finishTask()),
  progress: () => addon.taskProgress(),
  stop: position => addon.stopTask(position),
});
let hasQueue = false;

/** Loads the addon, and returns whether it did. If not, the WebAssembly build replaces this engine's methods. */
function hasAddon() {
  const found = addon ?? loadAddon();
  if (typeof found === 'string') Object.assign(engine, require('./node-webassembly').createNodeEngine(found, engine));
  else ({ runOrReturnError } = addon = found);
  return typeof found !== 'string';
}

/** @param {string[] | undefined} warnings It is undefined if there are none, and no lines of a log either. */
function passOn(warnings) {
  if (!warnings) return;
  warnings.forEach(message => engine.warn(message));
  printLines(addon.takeLog());
}

/**
 * Does some work in the addon, and passes on its messages. Work that fails may have logged some lines too.
 * @param {() => string[] | undefined} work
 */
function withMessages(work) {
  let warnings;
  try {
    warnings = work();
  } catch (error) {
    printLines(addon.takeLog());
    throw error;
  }
  passOn(warnings);
}

/**
 * Runs a frame. The addon takes up to four objects as separate arguments, which it reads faster than the elements of an
 * array.
 * @param {Message} frame
 */
function run({ buffer, objects }) {
  const call = runOrReturnError;
  let answer;
  switch (objects.length) {
    case 0: answer = call(buffer); break;
    case 1: answer = call(buffer, objects[0]); break;
    case 2: answer = call(buffer, objects[0], objects[1]); break;
    case 3: answer = call(buffer, objects[0], objects[1], objects[2]); break;
    case 4: answer = call(buffer, objects[0], objects[1], objects[2], objects[3]); break;
    default: answer = call(buffer, objects);
  }
  if (answer !== undefined) withMessages(() => unlessError(answer));
}

class Handle {
  /** @type {number} */
  number = addon.claim(this);
}

/**
 * A weak reference that the addon holds. Unlike a WeakRef, it does not keep its target alive until the program next
 * yields, which a long loop never does.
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

/**
 * Makes a kernel or a plan, which has its device's link.
 * @param {string} creator
 * @param {DeviceHandle} device
 * @param {unknown[]} values
 */
function madeOn(creator, device, ...values) {
  return Object.assign(filledBy(creator, device, ...values), { link: device.link });
}

const port = createPort(() => addon, filledBy, passOn);
const links = new Links(port, dawn);

/** @type {Engine} */
const engine = {
  isInBrowser: false,
  copiesArrays: false,

  openDevice(name) {
    if (!hasAddon()) return engine.openDevice(name);
    const device = devices.get(name) ?? filledBy('openDevice', name);
    devices.set(name, device);
    return device;
  },

  openWebGpu: gpuDevice => (hasAddon() ? links.to(gpuDevice).device : engine.openWebGpu(gpuDevice)),
  whyNoWebGpu: dawn.whyAbsent,

  listDevices() {
    if (!hasAddon()) return engine.listDevices();
    const names = [];
    for (let name; (name = addon.listedDevice(names.length));) names.push(name);
    return names;
  },

  allocate: bytes => allocate(bytes, addon),
  createHandle: () => new Handle(),
  empty: handle => addon.empty(handle),
  referWeakly: target => (addon ? new WeakReference(target) : new WeakRef(target)),
  describeDevice: device => addon.describeDevice(device),
  waitForDevice: device => addon.waitForDevice(device),
  createKernel: (device, source) => madeOn('createKernel', device, source),
  createPrimitive: (device, primitive) => madeOn('createPrimitive', device, primitiveCode(primitive)),
  placementOf: kernel => ({ device: addon.kernelDevice(kernel), fallbackReason: addon.fallbackReason(kernel) ?? null }),
  writes: (kernel, array) => addon.writes(kernel, array) === 1,
  fieldName: (kernel, result) => addon.fieldName(kernel, result) ?? null,
  addFunctions: (kernel, source) => addon.addFunctions(kernel, source),
  clearFunctions: kernel => addon.clearFunctions(kernel),
  setConstants: frame => addon.setConstants(frame.buffer, frame.objects),
  setSeed: (kernel, seed) => addon.setSeed(kernel, seed),
  createBuffer: frame => addon.createBuffer(frame.buffer, frame.objects),
  readBuffer: (buffer, target) => addon.readBuffer(buffer, target),
  isShared: buffer => addon.isShared(buffer) === 1,
  createPlan: device => madeOn('createPlan', device),
  addStep: frame => addon.addStep(frame.buffer, frame.objects),
  addResult: (plan, step) => addon.addResult(plan, step),
  createGradient: frame => addon.createGradient(frame.buffer, frame.objects),
  prepare: (frame, isAsync) => (isAsync ? addon.prepareTask : addon.prepare)(frame.buffer, frame.objects),
  emit: frame => addon.emit(frame.buffer, frame.objects),
  explain: handle => addon.explain(handle),
  run,
  inOrder: (finish, watcher) => completions.add(null, finish, watcher),
  whenReadable: (_buffer, finish) => completions.add(null, finish),
  warn: message => process.emitWarning(message, 'WeftWarning'),
  compileCount: () => addon?.compileCount() ?? 0,

  define(kernel, definition) {
    addon.define(kernel, definition.name, definition.source, functionFlags(definition), definition.integerParameters);
  },

  setOptions(kernel, options) {
    addon.setOptions(kernel, precisionCode(options.precision), kernelFlags(options), options.loopLimit);
  },

  setCollective(kernel, collective, sizes) {
    addon.setCollective(kernel, collective.isScatter, ...collectiveCodes(collective, sizes));
  },

  reductionLayout(collective, sizes, precision) {
    if (!hasAddon()) return engine.reductionLayout(collective, sizes, precision);
    return addon.reductionLayout(precisionCode(precision), ...collectiveCodes(collective, sizes));
  },

  submit(frame, results, finish, watcher) {
    if (!hasQueue) addon.openQueue(() => completions.settle());
    hasQueue = true;
    const { link } = frame.target;
    if (link) {
      const task = new Handle();
      frame.addCount(task.number);
      addon.record(frame.buffer, frame.objects);
      const work = link.submit(task, watcher, () => completions.settle());
      return completions.add(results, finish, watcher, { ...work, finish: () => port.finish(task) });
    }
    frame.addCount(watcher.onProgress ? 1 : 0);
    addon.submit(frame.buffer, frame.objects);
    return completions.add(results, finish, watcher);
  },
};

module.exports = engine;
