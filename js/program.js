'use strict';

const { isResultInUse } = require('./combine');
const { Constants } = require('./constants');
const { declaredType, returnedComponents } = require('./declared-types');
const { sendFunctions } = require('./definitions');
const { Delivery } = require('./delivery');
const engine = require('./engine');
const { Frame, IMAGE } = require('./frame');
const { flipRows } = require('./images');
const { currentRecording } = require('./recording');
const { countCells } = require('./sizes');
const { Surface } = require('./surface');
const { writeArguments } = require('./values');

/** @import { DeclaredType } from './declared-types' */
/** @import { DeviceHandle } from './engine' */
/** @import { Owner } from './kernel' */
/** @import { Recording } from './recording' */
/** @import { Settings } from './settings' */

const MAX_LOOP_LIMIT = 2 ** 32 - 1;

/** @type {(keyof Settings)[]} */
const FUNCTION_SETTINGS = ['functions', 'nativeFunctions', 'injectedNative', 'subKernels'];

// Taken now, because a pipeline that is recording forbids it.
const { random } = Math;

/**
 * A whole seed gives the stream that it gives in C. Any other counts by its bits.
 * @param {number} seed
 */
function seedBits(seed) {
  return Number.isInteger(seed) ? BigInt(seed) : new BigUint64Array(Float64Array.of(seed).buffer)[0];
}

/** The engine's side of a kernel. It keeps the engine in step with the settings, and runs it. */
class Program {
  #owner;
  #handle;
  #constants = new Constants();
  #surface;

  #settingsStale = true;
  #functionsStale = true;
  #seedStale;

  /** @type {number[]} */
  #sizes = [];
  /** @type {(DeclaredType | undefined)[]} */
  #argumentTypes = [];
  /** @type {Delivery | null} */
  #delivery = null;
  #deliveryKey = '';
  #deliveryStale = true;

  #readPicture = () => {
    const picture = this.#delivery?.picture;
    if (!picture) throw new Error('the kernel that drew this picture has since been changed or destroyed');
    return picture.read();
  };

  /** @param {Owner} owner */
  constructor(owner) {
    this.#owner = owner;
    this.#handle = engine.createKernel(/** @type {DeviceHandle} */ (owner.device), owner.source);
    this.#surface = new Surface(owner);
    this.#seedStale = owner.settings.randomSeed !== null;
  }

  /** Of a cell of the last result, or 0 before there is one. */
  get components() {
    return this.#delivery?.components[0] ?? 0;
  }

  get texture() {
    return this.#textures?.[0] ?? null;
  }

  get mappedTextures() {
    return this.#owner.settings.subKernels && (this.#textures?.slice(1) ?? null);
  }

  get #textures() {
    return this.#owner.mode.textures ? this.#delivery?.textures : undefined;
  }

  /** @param {keyof Settings} name */
  settingChanged(name) {
    if (name === 'constants' || name === 'constantTypes') this.#constants.isStale = true;
    else if (name === 'randomSeed') this.#seedStale = true;
    else this.#settingsStale = true;
    if (FUNCTION_SETTINGS.includes(name)) this.#functionsStale = true;
    if (name === 'subKernels') this.#deliveryKey = '';
  }

  /** @param {unknown[]} values The arguments. */
  run(values) {
    const recording = currentRecording();
    if (recording) return this.#record(recording, values);
    const frame = this.#beginCall(values);
    try {
      return this.#compute(frame, values, false);
    } finally {
      frame.release();
    }
  }

  /** @param {unknown[]} values */
  runAsync(values) {
    const recording = currentRecording();
    if (recording) return this.#record(recording, values);
    try {
      return this.#withCall(values, frame => this.#compute(frame, values, true));
    } catch (error) {
      return engine.inTurn(() => {
        throw error;
      });
    }
  }

  /** @param {unknown[]} values */
  build(values) {
    this.#withCall(values, frame => this.#prepare(frame));
  }

  /** @param {unknown[]} values */
  draw(values) {
    const result = this.run(values);
    return this.#owner.mode.textures ? undefined : result;
  }

  /**
   * @param {unknown[]} values
   * @param {string} format
   */
  emit(values, format) {
    return this.#withCall(values, frame => {
      this.#addGrid(frame);
      frame.addText(format);
      return engine.emit(frame);
    });
  }

  renderOutput() {
    return this.#lastDelivery().latest();
  }

  renderRawOutput() {
    if (this.#owner.settings.graphical) return new Uint8Array(this.getPixels(true).buffer);
    return this.#lastDelivery().rawTexels();
  }

  /** @param {boolean} flip */
  getPixels(flip) {
    return this.#surface.getPixels(flip);
  }

  /** @param {boolean} flip */
  async getPixelsAsync(flip) {
    const picture = this.#delivery?.picture?.retain();
    if (!picture) return this.getPixels(flip);
    const height = this.#sizes[1];
    return engine.inTurn(() => {
      const pixels = picture.read();
      picture.release();
      return flip ? flipRows(pixels, height) : pixels;
    });
  }

  destroy() {
    this.#delivery?.close();
    this.#constants.release();
    engine.empty(this.#handle);
  }

  #lastDelivery() {
    if (!this.#delivery) throw new Error('the kernel has no result to read; call run() first');
    return this.#delivery;
  }

  /**
   * Gives a frame with the kernel and its arguments, which the caller must release.
   * @param {unknown[]} values
   */
  #beginCall(values) {
    this.#update();
    const frame = Frame.acquire();
    try {
      frame.addHandle(this.#handle);
      writeArguments(frame, values, this.#argumentTypes, this.#owner.mode, this.#owner.source);
    } catch (error) {
      frame.release();
      throw error;
    }
    frame.mark();
    return frame;
  }

  /**
   * @template T
   * @param {unknown[]} values
   * @param {(frame: Frame) => T} action
   */
  #withCall(values, action) {
    const frame = this.#beginCall(values);
    try {
      return action(frame);
    } finally {
      frame.release();
    }
  }

  /**
   * The width of a cell is known only by compiling, and other arguments may change it. That is rare, so assume
   * the last width and let the engine object.
   * @param {Frame} frame
   * @param {unknown[]} values
   * @param {boolean} isAsync
   */
  #compute(frame, values, isAsync) {
    const { mode, settings: { pipeline, graphical, immutable } } = this.#owner;
    const assumed = this.#delivery && !this.#deliveryStale ? this.#delivery : this.#prepare(frame);
    // The user could detach arrays that are theirs while a task writes to them, so a task gets fresh ones.
    const isMutable = pipeline && (mode.textures || (mode.cpu && !isAsync && !graphical))
      ? !immutable && !isResultInUse(this)
      : graphical;
    try {
      return this.#fill(frame, assumed, values, isMutable, isAsync);
    } catch (error) {
      const found = this.#prepare(frame);
      if (found === assumed) throw error;
      return this.#fill(frame, found, values, isMutable, isAsync);
    }
  }

  /**
   * @param {Frame} frame
   * @param {Delivery} delivery
   * @param {unknown[]} values
   * @param {boolean} isMutable
   * @param {boolean} isAsync
   */
  #fill(frame, delivery, values, isMutable, isAsync) {
    const places = delivery.begin(frame, values, isMutable);
    if (isAsync) return this.#submit(frame, delivery, places, isMutable);
    engine.run(frame);
    const result = delivery.end(places, isMutable);
    if (this.#owner.settings.graphical) this.#surface.show(this.#readPicture);
    return result;
  }

  /**
   * @param {Frame} frame
   * @param {Delivery} delivery
   * @param {unknown[]} places
   * @param {boolean} isMutable
   */
  #submit(frame, delivery, places, isMutable) {
    const promise = engine.submit(frame, places, () => {
      if (picture) this.#surface.paint(() => picture.read());
      picture?.release();
      return result;
    });
    const result = delivery.end(places, isMutable);
    const picture = delivery.picture?.retain();
    if (picture) this.#surface.keep(this.#readPicture);
    delivery.forgetArrays();
    return promise;
  }

  /** @param {Frame} frame */
  #addGrid(frame) {
    const { graphical, subKernels } = this.#owner.settings;
    frame.addCount(1 + (subKernels?.length ?? 0));
    frame.addGrid({ sizes: this.#sizes, components: graphical ? 4 : 1, flags: graphical ? IMAGE : 0 });
  }

  /**
   * Compiles, and gives the delivery for the results: the last one, if it still fits.
   * @param {Frame} frame
   */
  #prepare(frame) {
    const { settings } = this.#owner;
    frame.rewind();
    this.#addGrid(frame);
    const components = engine.prepare(frame);
    frame.rewind();
    const { returnType, graphical, pipeline, precision, optimizeFloatMemory } = settings;
    if (returnType !== null && !graphical && returnedComponents(returnType) !== components[0]) {
      const actual = components[0] === 1 ? 'a number' : `an Array(${components[0]})`;
      throw new Error(`returnType is '${returnType}', but the kernel returns ${actual}`);
    }
    const key = [this.#sizes, components, graphical, pipeline, precision, optimizeFloatMemory].join(' ');
    if (!this.#delivery || key !== this.#deliveryKey) {
      this.#delivery?.close();
      this.#delivery = new Delivery(this.#owner, this.#sizes, components);
      this.#deliveryKey = key;
    }
    this.#deliveryStale = false;
    return this.#delivery;
  }

  /**
   * @param {Recording} recording
   * @param {unknown[]} values
   */
  #record(recording, values) {
    recording.admit(this.#owner);
    this.#update();
    return Frame.use(frame => {
      frame.addHandle(recording.plan);
      frame.addHandle(this.#handle);
      writeArguments(frame, values, this.#argumentTypes, this.#owner.mode, this.#owner.source);
      frame.addGrid({ sizes: this.#sizes, components: 1, flags: 0 });
      return recording.resultOf(engine.addStep(frame), this.#sizes);
    });
  }

  #update() {
    const { settings } = this.#owner;
    if (this.#settingsStale) this.#sendSettings();
    if (this.#functionsStale) {
      engine.clearFunctions(this.#handle);
      sendFunctions(this.#handle, this.#owner);
      this.#functionsStale = false;
    }
    if (this.#seedStale) engine.setSeed(this.#handle, seedBits(settings.randomSeed ?? random()));
    this.#seedStale = false;
    this.#constants.update(this.#handle, this.#owner);
    if (settings.graphical) this.#surface.begin(this.#sizes[0], this.#sizes[1]);
  }

  #sendSettings() {
    const { mode: { cpu }, settings } = this.#owner;
    const { output, graphical, argumentTypes, dynamicOutput, dynamicArguments, loopMaxIterations } = settings;
    if (!output) throw new Error('the kernel has no output; give it a size with setOutput([x, y, z])');
    countCells(output, 'output', 1);
    if (graphical && output.length !== 2) throw new Error('Output must have 2 dimensions on graphical mode');
    this.#sizes = [...output];
    this.#argumentTypes = Array.from(argumentTypes ?? [], name => (name ? declaredType(name) : undefined));
    const loopLimit = Math.min(Math.ceil(loopMaxIterations), MAX_LOOP_LIMIT);
    engine.setOptions(this.#handle, { float64: cpu, likeCpuMode: cpu, dynamicOutput, dynamicArguments, loopLimit });
    this.#settingsStale = false;
    this.#deliveryStale = true;
  }
}

module.exports = { FUNCTION_SETTINGS, Program, seedBits };
