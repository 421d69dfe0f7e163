// Implements gpu.scan, compact, sort and argsort, which run kernels that are built into the engine.
'use strict';

const { ELEMENT_TYPES, elementTypeOf } = require('../base/element-types');
const engine = require('../engine');
const { UNWATCHED } = require('../engine/completion-queue');
const { Frame } = require('../engine/frame');
const { referentOf } = require('../pipeline/handles');
const { currentRecording, isRecording } = require('../pipeline/recording');
const { Step } = require('../pipeline/step');
const { inFloat64 } = require('../settings/modes');
const { RECEIVERS } = require('../settings/names');
const { acceptSettings, readSetting, readWatcher } = require('../settings/settings');
const { writeArguments } = require('../values/arguments');
const { copyConstants } = require('../values/members');
const { COUNT_GRID, gridOf } = require('../values/results');
const { Snapshot } = require('../values/snapshot');
const { freshArray, trimmed } = require('../values/storage');
const { Texture } = require('../values/texture');
const { blankTexture } = require('../values/texture-factory');
const { Kernel } = require('./kernel');
const { layOutNumbers, textureOf } = require('./upload');

/** @import { TypedArray } from '../base/objects' */
/** @import { Scratch } from '../engine/scratch' */
/** @import { DeviceHandle, Handle, Primitive, ResultGrid, Watcher } from '../engine/types' */
/** @import { Recording } from '../pipeline/recording' */
/** @import { Callee } from '../pipeline/step' */
/** @import { Receiver } from '../settings/names' */
/** @import { Environment, GpuState } from '../settings/types' */

/**
 * A one-dimensional array of numbers.
 * @typedef {{ value: unknown, grid: ResultGrid }} Operand The value is a typed array, a texture or a placeholder.
 */

/**
 * @typedef {object} Call
 * @property {Record<string, any>} settings The settings, as the user gave them.
 * @property {Scratch} scratch
 * @property {boolean} givesTexture
 * @property {Watcher | null} watcher It is null unless the call is async.
 */

const { float32, float64, int32, uint8 } = ELEMENT_TYPES;

// Error messages take the names of the arguments from this text.
const SIGNATURE = 'function (values, keep) {}';
const PREDICATE_KERNEL = 'function (values) { return weftKeeps(values[this.thread.x]) ? 1 : 0; }';

/**
 * @param {unknown} value
 * @param {string} name
 * @param {Scratch} scratch
 * @returns {Operand}
 */
function readOperand(value, name, scratch) {
  const referent = referentOf(value);
  const recording = currentRecording();
  if (referent && referent.recording !== recording) {
    throw new TypeError(`argument '${name}' is a pipeline's handle, which has no value outside its function`);
  }
  if (referent && recording) {
    const { source } = referent;
    if (source instanceof Step) return checked({ value, grid: source.callee.grid }, name);
    return { value, grid: readOperand(recording.operands.values[source], name, scratch).grid };
  }
  if (value instanceof Texture) {
    if (Texture.isDeleted(value)) throw new TypeError(`argument '${name}' is a texture that has been deleted`);
    return checked({ value, grid: Texture.gridOf(value) }, name);
  }
  const { data, sizes } = layOutNumbers(value, name, Float64Array, scratch);
  return checked({ value: data, grid: gridOf(Array.from(sizes), elementTypeOf(data)) }, name);
}

/**
 * @param {Operand} operand
 * @param {string} name
 */
function checked(operand, name) {
  const { sizes, components } = operand.grid;
  if (sizes.length === 1 && components === 1) return operand;
  const fault = sizes.length > 1 ? `has ${sizes.length} dimensions` : 'holds vectors';
  throw new TypeError(`argument '${name}' ${fault}, but must be numbers along one axis`);
}

/**
 * Returns whether a value is the handle of a result whose length is not known until the pipeline runs.
 * @param {unknown} value
 */
function isOfUnknownLength(value) {
  const source = referentOf(value)?.source;
  return source instanceof Step && (source.callee.isCounted === true || source.callee.call !== undefined);
}

/**
 * Runs a synchronous action, and then reports its progress as complete.
 * @param {() => unknown} action
 * @param {Watcher} watcher
 */
function reportingEnd(action, { onProgress }) {
  const result = action();
  onProgress?.(1);
  return result;
}

/**
 * Ignores this rejection, because the next queued call reports the error.
 * @param {unknown} result
 */
function ignoreRejection(result) {
  if (result instanceof Promise) result.catch(() => {});
}

class Primitives {
  /** @type {Map<Primitive, Handle>} */
  #kernels = new Map();
  #environment;
  #device;

  /**
   * @param {Environment} environment
   * @param {DeviceHandle} device
   */
  constructor(environment, device) {
    this.#environment = environment;
    this.#device = device;
  }

  /**
   * @param {unknown} values
   * @param {unknown} settings
   */
  scan(values, settings) {
    return this.#withCall(values, settings, RECEIVERS.scan, call => {
      const { exclusive } = call.settings;
      const outputType = readSetting('outputType', call.settings.outputType, '');
      const { value, grid: { sizes, type, elements } } = readOperand(values, 'values', call.scratch);
      const usual = type === float32 && this.#environment.defaults.precision !== 'double' ? float32 : float64;
      const grid = gridOf(sizes, outputType ? ELEMENT_TYPES[outputType] : usual);
      if (isRecording() && (elements === 0 || isOfUnknownLength(values))) {
        return this.#defer('scan', grid, [value], [], { exclusive, outputType });
      }
      return this.#produce(exclusive ? 'exclusiveScan' : 'scan', [value], grid, call);
    });
  }

  /**
   * @param {unknown} values
   * @param {unknown} keep
   * @param {unknown} settings
   */
  compact(values, keep, settings) {
    return this.#withCall(values, settings, RECEIVERS.compact, call => {
      const operand = readOperand(values, 'values', call.scratch);
      const { value, grid } = operand;
      if (isRecording() && (grid.elements === 0 || [values, keep].some(isOfUnknownLength))) {
        if (typeof keep !== 'function') return this.#defer('compact', grid, [value, keep], [], {});
        return this.#defer('compact', grid, [value], [keep], { constants: this.#constantsOf(call) });
      }
      if (typeof keep === 'function') {
        return this.#withFlags(operand, keep, call, flags => this.#compact(operand, flags, call));
      }
      const flags = readOperand(keep, 'keep', call.scratch);
      const [wanted, found] = [grid.elements, flags.grid.elements];
      if (found !== wanted) throw new RangeError(`compact was given ${wanted} values, but ${found} flags in 'keep'`);
      return this.#compact(operand, flags.value, call);
    });
  }

  /**
   * @param {unknown} values
   * @param {unknown} settings
   */
  sort(values, settings) {
    return this.#sort('sort', values, settings);
  }

  /**
   * @param {unknown} values
   * @param {unknown} settings
   */
  argsort(values, settings) {
    return this.#sort('argsort', values, settings);
  }

  /**
   * @param {'sort' | 'argsort'} primitive
   * @param {unknown} values
   * @param {unknown} settings
   */
  #sort(primitive, values, settings) {
    const isComparison = typeof settings === 'function';
    return this.#withCall(values, isComparison ? undefined : settings, RECEIVERS[primitive], call => {
      if (isComparison) {
        throw new TypeError(`${primitive}() takes no comparison function; make keys with a kernel, and argsort those`);
      }
      const { value, grid: { sizes, type, elements } } = readOperand(values, 'values', call.scratch);
      const grid = gridOf(sizes, primitive === 'sort' ? type : int32);
      if (isRecording() && (elements === 0 || isOfUnknownLength(values))) {
        return this.#defer(primitive, grid, [value], [], {});
      }
      return this.#produce(primitive, [value], grid, call);
    });
  }

  destroy() {
    this.#kernels.forEach(kernel => engine.empty(kernel));
    this.#kernels.clear();
  }

  /**
   * @param {unknown} values
   * @param {unknown} given The settings.
   * @param {Receiver} receiver
   * @param {(call: Call) => unknown} action
   */
  #withCall(values, given, receiver, action) {
    const { mode } = this.#environment;
    const recording = currentRecording();
    const isAsync = (mode.async || /** @type {any} */ (given)?.asyncMode) && !recording;
    try {
      const settings = acceptSettings(given, receiver);
      const isTexture = values instanceof Texture;
      const givesTexture = Boolean(settings.pipeline ?? isTexture) && (mode.textures || isTexture);
      const watcher = readWatcher(settings);
      recording?.admitFrom(this.#environment.gpu);
      if (recording && (watcher.onProgress || watcher.signal)) {
        const { title } = receiver;
        throw new Error(`inside a pipeline, ${title} takes no onProgress or signal; give them to the pipeline`);
      }
      watcher.signal?.throwIfAborted();
      const act = () => Frame.use(({ scratch }) => {
        return action({ settings, scratch, givesTexture, watcher: isAsync ? watcher : null });
      });
      return isAsync ? act() : reportingEnd(act, watcher);
    } catch (error) {
      if (!isAsync) throw error;
      return Promise.reject(error);
    }
  }

  /**
   * @param {Operand} operand
   * @param {Function} keep
   * @param {Call} call
   * @param {(flags: unknown) => unknown} action Receives the flags that the predicate gives for the values.
   */
  #withFlags({ value, grid: { sizes, elements } }, keep, call, action) {
    // A predicate that was written for Array's `filter` would get no index, and would keep the wrong values.
    if (keep.length > 1) {
      throw new TypeError(`the function 'keep' takes ${keep.length} parameters, but is given only a value; ` +
        'to keep by index, make the flags with a kernel');
    }
    if (elements === 0) return action([]);
    const constants = this.#constantsOf(call);
    const makePredicate = () => this.#makePredicate(keep, sizes, constants, call.watcher !== null);
    const recording = currentRecording();
    if (recording) {
      const { functions, nativeFunctions, injectedNative, scope } = /** @type {GpuState} */ (this.#environment.gpu);
      const identity = [String(keep), sizes, constants, functions, nativeFunctions, injectedNative, scope];
      return action(Kernel.invoke(recording.remember(identity, makePredicate), [value]));
    }
    const kernel = makePredicate();
    const flags = blankTexture(this.#device, gridOf(sizes, uint8));
    try {
      // Building first throws an error in the predicate here, where an async call would put it in an ignored promise.
      kernel.build(value);
      ignoreRejection(kernel.into(flags, value));
      return action(flags);
    } finally {
      flags.delete();
      kernel.destroy();
    }
  }

  /**
   * Returns a copy of the constants for a `keep` function, which may not run until later.
   * @param {Call} call
   */
  #constantsOf({ settings }) {
    const constants = readSetting('constants', settings.constants, '');
    return constants && isRecording() ? new Snapshot(copyConstants(constants)).value : constants;
  }

  /**
   * Makes a kernel that applies the predicate to each value. It computes in float64, which holds every element type
   * exactly.
   * @param {Function} keep
   * @param {number[]} output
   * @param {unknown} constants
   * @param {boolean} isAsync
   */
  #makePredicate(keep, output, constants, isAsync) {
    const { mode } = this.#environment;
    const own = { async: isAsync && !mode.dev, emulatesFloat64: mode.backend === 'webgpu' };
    const environment = { ...this.#environment, mode: { ...mode, ...own } };
    return new Kernel(PREDICATE_KERNEL, {
      output, constants, outputType: 'uint8', precision: 'double', dynamicOutput: true, dynamicArguments: true,
    }, environment).addFunction(keep, { name: 'weftKeeps' });
  }

  /**
   * @param {Operand} operand
   * @param {unknown} flags
   * @param {Call} call
   */
  #compact({ value, grid: { sizes, type, elements } }, flags, call) {
    const values = [value, flags];
    const whole = gridOf(sizes, type);
    if (elements === 0) return this.#produce('compact', values, whole, call);
    const recording = currentRecording();
    if (recording) return this.#record(recording, 'compact', values, whole);
    if (call.watcher) return this.#compactLater(values, whole, call);
    const [count] = this.#toArray('count', [flags], COUNT_GRID, null, data => data);
    return this.#produce('compact', values, gridOf([count], type), call);
  }

  /**
   * Compacts in the background. The count is not known in advance, so the result is trimmed to it afterwards.
   * @param {unknown[]} values
   * @param {ResultGrid} whole
   * @param {Call} call
   */
  #compactLater(values, whole, { givesTexture, watcher }) {
    let count = -1;
    ignoreRejection(this.#toArray('count', values.slice(1), COUNT_GRID, UNWATCHED, data => count = data[0]));
    return this.#toArray('compact', values, whole, watcher, data => {
      if (count < 0) throw new Error('compact could not count the values to keep');
      return givesTexture ? this.#textureFrom(data.subarray(0, count)) : trimmed(data, count);
    });
  }

  /**
   * @param {Primitive} primitive
   * @param {unknown[]} values
   * @param {ResultGrid} grid
   * @param {Call} call
   */
  #produce(primitive, values, grid, { givesTexture, watcher }) {
    const recording = currentRecording();
    if (grid.elements === 0) {
      const empty = givesTexture ? this.#textureFrom(freshArray(grid)) : freshArray(grid);
      return watcher ? engine.inOrder(() => empty, watcher) : empty;
    }
    if (recording) return this.#record(recording, primitive, values, grid);
    if (!givesTexture) return this.#toArray(primitive, values, grid, watcher, data => data);
    const texture = blankTexture(this.#device, grid);
    return Frame.use(frame => {
      this.#write(frame, primitive, values);
      frame.addCount(1);
      texture.texture.addAsResult(frame);
      if (watcher) return engine.submit(frame, texture, () => texture, watcher);
      engine.run(frame);
      return texture;
    });
  }

  /**
   * @param {Primitive} primitive
   * @param {unknown[]} values
   * @param {ResultGrid} grid
   * @param {Watcher | null} watcher
   * @param {(data: TypedArray) => unknown} finish
   * @returns {any} What `finish` gives, or a promise of it.
   */
  #toArray(primitive, values, grid, watcher, finish) {
    const data = freshArray(grid);
    return Frame.use(frame => {
      this.#write(frame, primitive, values);
      frame.addCount(1);
      frame.addResultArray(data.buffer, grid);
      if (watcher) return engine.submit(frame, data, () => finish(data), watcher);
      engine.run(frame);
      return finish(data);
    });
  }

  /**
   * @param {Recording} recording
   * @param {Primitive} primitive
   * @param {unknown[]} values
   * @param {ResultGrid} grid
   */
  #record(recording, primitive, values, grid) {
    const isCounted = primitive === 'compact';
    /** @type {Callee['add']} */
    const add = (plan, given) => ({
      step: this.#addStep(plan, primitive, given, grid),
      ...(isCounted && { count: this.#addStep(plan, 'count', given.slice(1), COUNT_GRID) }),
    });
    const callee = recording.remember([primitive, grid.elements, grid.type.name], () => ({ grid, isCounted, add }));
    return recording.call(callee, values);
  }

  /**
   * @param {Handle} plan
   * @param {Primitive} primitive
   * @param {unknown[]} values
   * @param {ResultGrid} grid
   */
  #addStep(plan, primitive, values, grid) {
    return Frame.use(frame => {
      frame.addHandle(plan);
      this.#write(frame, primitive, values);
      frame.addGrid(grid);
      return engine.addStep(frame);
    });
  }

  /**
   * Records a step that the engine cannot plan, because its result is empty or of a length that is not yet known. It is
   * called with its operands once they have been computed.
   * @param {'scan' | 'compact' | 'sort' | 'argsort'} method
   * @param {ResultGrid} grid A grid with the element type of the result.
   * @param {unknown[]} operands
   * @param {Function[]} functions The method's arguments after the operands.
   * @param {Record<string, unknown>} settings
   * @returns {unknown}
   */
  #defer(method, grid, operands, functions, settings) {
    const recording = /** @type {Recording} */ (currentRecording());
    /** @type {Callee['call']} */
    const call = (given, watcher) => Reflect.apply(this[method], this, [
      ...given, ...functions, { ...settings, ...watcher, asyncMode: true, pipeline: false },
    ]);
    const identity = [method, grid.type.name, functions.map(String), settings];
    return recording.call(recording.remember(identity, () => ({ grid, call })), operands);
  }

  /**
   * @param {Frame} frame
   * @param {Primitive} primitive
   * @param {unknown[]} values
   */
  #write(frame, primitive, values) {
    const kernel = this.#kernels.get(primitive) ?? engine.createPrimitive(this.#device, primitive);
    this.#kernels.set(primitive, kernel);
    frame.addHandle(kernel);
    // A sort keeps the element type, so it orders the numbers that a texture holds, and not those that were uploaded.
    const mode = { ...inFloat64(this.#environment.mode), readsAsStored: primitive.endsWith('sort') };
    writeArguments(frame, values, [], mode, SIGNATURE);
  }

  /** @param {TypedArray} data */
  #textureFrom(data) {
    const layout = { data, sizes: [data.length], components: 1, flags: 0, rowStride: 0, planeStride: 0 };
    return textureOf(this.#device, layout);
  }
}

module.exports = { Primitives };
