// gpu.scan and gpu.compact, which run kernels that the engine has ready.
'use strict';

const { ELEMENT_TYPES, elementTypeOf } = require('./elements');
const engine = require('./engine');
const { Frame } = require('./frame');
const { Kernel } = require('./kernel');
const { inFloat64 } = require('./modes');
const { currentRecording, isRecording, meaningOf } = require('./recording');
const { gridOf } = require('./results');
const { acceptSettings, readSetting, readWatcher } = require('./settings');
const { Storage, freshArray, trimmed } = require('./storage');
const { Texture } = require('./texture');
const { plainTextureForm } = require('./texture-forms');
const { UNWATCHED } = require('./turns');
const { layOutNumbers, textureOf } = require('./upload');
const { writeArguments } = require('./values');

/** @import { DeviceHandle, Handle, Primitive } from './engine' */
/** @import { Place } from './kernel' */
/** @import { TypedArray } from './objects' */
/** @import { Recording } from './recording' */
/** @import { Scratch } from './scratch' */
/** @import { CountedGrid } from './storage' */
/** @import { Watcher } from './turns' */

/**
 * Numbers along one axis.
 * @typedef {{ value: unknown, grid: CountedGrid }} Operand The value is a typed array, a texture or a placeholder.
 */

/**
 * @typedef {object} Call
 * @property {Record<string, any>} settings As given.
 * @property {Scratch} scratch
 * @property {boolean} givesTexture
 * @property {Watcher | null} watcher Null unless it is async.
 */

const { float32, float64, uint8 } = ELEMENT_TYPES;
const COUNT_GRID = gridOf([1], float64);

// It names the arguments in errors.
const SIGNATURE = 'function (values, keep) {}';
const FLAGGER = 'function (values) { return weftKeeps(values[this.thread.x]) ? 1 : 0; }';

/**
 * @param {unknown} value
 * @param {string} name
 * @param {Scratch} scratch
 * @returns {Operand}
 */
function readOperand(value, name, scratch) {
  const meaning = meaningOf(value);
  if (meaning && meaning.recording !== currentRecording()) {
    throw new TypeError(`argument '${name}' is a pipeline's handle, which has no value outside its function`);
  }
  if (meaning?.grid) return checked({ value, grid: meaning.grid }, name);
  if (meaning) {
    const measure = (/** @type {unknown} */ given) => Frame.use(frame => readOperand(given, name, frame.scratch).grid);
    return { value, grid: meaning.recording.gridOfArgument(meaning.argument, measure) };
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
 * A promise that has a later one to speak for it.
 * @param {unknown} result
 */
function overlook(result) {
  if (result instanceof Promise) result.catch(() => {});
}

class Primitives {
  /** @type {Map<Primitive, Handle>} */
  #kernels = new Map();
  #place;
  #device;

  /**
   * @param {Place} place
   * @param {DeviceHandle} device
   */
  constructor(place, device) {
    this.#place = place;
    this.#device = device;
  }

  /**
   * @param {unknown} values
   * @param {unknown} settings
   */
  scan(values, settings) {
    return this.#withCall(values, settings, call => {
      const { value, grid: { sizes, type } } = readOperand(values, 'values', call.scratch);
      const named = readSetting('outputType', call.settings.outputType, '');
      const usual = type === float32 ? float32 : float64;
      return this.#produce('scan', [value], gridOf(sizes, named ? ELEMENT_TYPES[named] : usual), call);
    });
  }

  /**
   * @param {unknown} values
   * @param {unknown} keep
   * @param {unknown} settings
   */
  compact(values, keep, settings) {
    return this.#withCall(values, settings, call => {
      const operand = readOperand(values, 'values', call.scratch);
      if (typeof keep === 'function') {
        return this.#withFlags(operand, keep, call, flags => this.#compact(operand, flags, call));
      }
      const flags = readOperand(keep, 'keep', call.scratch);
      const [wanted, found] = [operand.grid.elements, flags.grid.elements];
      if (found !== wanted) throw new RangeError(`compact was given ${wanted} values, but ${found} flags in 'keep'`);
      return this.#compact(operand, flags.value, call);
    });
  }

  destroy() {
    this.#kernels.forEach(kernel => engine.empty(kernel));
    this.#kernels.clear();
  }

  /**
   * @param {unknown} values
   * @param {unknown} given The settings.
   * @param {(call: Call) => unknown} action
   */
  #withCall(values, given, action) {
    const { mode } = this.#place;
    const settings = acceptSettings(given);
    const isAsync = (mode.async || settings.asyncMode) && !isRecording();
    const isTexture = values instanceof Texture;
    const givesTexture = Boolean(settings.pipeline ?? isTexture) && (mode.textures || isTexture);
    try {
      const watcher = isAsync ? readWatcher(settings) : null;
      watcher?.signal?.throwIfAborted();
      return Frame.use(({ scratch }) => action({ settings, scratch, givesTexture, watcher }));
    } catch (error) {
      if (!isAsync) throw error;
      return Promise.reject(error);
    }
  }

  /**
   * @param {Operand} operand
   * @param {Function} keep
   * @param {Call} call
   * @param {(flags: unknown) => unknown} action Is given what the function says of each value.
   */
  #withFlags({ value, grid: { sizes, elements } }, keep, { settings, watcher }, action) {
    // One written for Array's `filter` would be given no index, and would keep the wrong values.
    if (keep.length > 1) {
      throw new TypeError(`the function 'keep' takes ${keep.length} parameters, but is given only a value; ` +
        'to keep by index, make the flags with a kernel');
    }
    if (elements === 0) return action([]);
    const place = { ...this.#place, mode: { ...this.#place.mode, async: watcher !== null && !this.#place.mode.dev } };
    // In doubles the function sees every type of value exactly.
    const kernel = new Kernel(FLAGGER, {
      output: sizes, outputType: 'uint8', precision: 'double', constants: settings.constants,
      dynamicOutput: true, dynamicArguments: true,
    }, place).addFunction(keep, { name: 'weftKeeps' });
    const flags = isRecording() ? null : this.#blankTexture(gridOf(sizes, uint8));
    try {
      if (!flags) return action(Kernel.invoke(kernel, [value]));
      // An async call would keep a fault in the function for its promise.
      kernel.build(value);
      overlook(kernel.into(flags, value));
      return action(flags);
    } finally {
      flags?.delete();
      kernel.destroy();
    }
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
    if (recording) {
      const count = meaningOf(this.#record(recording, 'count', [flags], COUNT_GRID));
      return this.#record(recording, 'compact', values, whole, count);
    }
    if (call.watcher) return this.#compactLater(values, whole, call);
    const [count] = this.#toArray('count', [flags], COUNT_GRID, null, data => data);
    return this.#produce('compact', values, gridOf([count], type), call);
  }

  /**
   * The count is not known in time, so the result is cut to it afterwards.
   * @param {unknown[]} values
   * @param {CountedGrid} whole
   * @param {Call} call
   */
  #compactLater(values, whole, { givesTexture, watcher }) {
    let count = -1;
    overlook(this.#toArray('count', values.slice(1), COUNT_GRID, UNWATCHED, data => count = data[0]));
    return this.#toArray('compact', values, whole, watcher, data => {
      if (count < 0) throw new Error('compact could not count the values to keep');
      return givesTexture ? this.#textureFrom(data.subarray(0, count)) : trimmed(data, count);
    });
  }

  /**
   * @param {Primitive} primitive
   * @param {unknown[]} values
   * @param {CountedGrid} grid
   * @param {Call} call
   */
  #produce(primitive, values, grid, { givesTexture, watcher }) {
    const recording = currentRecording();
    if (grid.elements === 0) {
      if (recording) return recording.resultOf(-1, grid);
      const empty = givesTexture ? this.#textureFrom(freshArray(grid)) : freshArray(grid);
      return watcher ? engine.inTurn(() => empty, watcher) : empty;
    }
    if (recording) return this.#record(recording, primitive, values, grid);
    if (!givesTexture) return this.#toArray(primitive, values, grid, watcher, data => data);
    const texture = this.#blankTexture(grid);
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
   * @param {CountedGrid} grid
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
   * @param {CountedGrid} grid
   * @param {ReturnType<typeof meaningOf>} [count]
   */
  #record(recording, primitive, values, grid, count) {
    recording.admitFrom(this.#place.gpu);
    return Frame.use(frame => {
      frame.addHandle(recording.plan);
      this.#write(frame, primitive, values);
      frame.addGrid(grid);
      return recording.resultOf(engine.addStep(frame), grid, count);
    });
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
    writeArguments(frame, values, [], inFloat64(this.#place.mode), SIGNATURE);
  }

  /**
   * It has no contents until it has been a result.
   * @param {CountedGrid} grid
   */
  #blankTexture(grid) {
    const form = plainTextureForm(this.#device, grid);
    return new form.Class(form, new Storage(grid));
  }

  /** @param {TypedArray} data */
  #textureFrom(data) {
    const layout = { data, sizes: [data.length], components: 1, flags: 0, rowStride: 0, planeStride: 0 };
    return textureOf(this.#device, layout);
  }
}

module.exports = { Primitives };
