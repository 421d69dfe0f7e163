'use strict';

const { isResultInUse } = require('./combine');
const { Delivery } = require('./delivery');
const engine = require('./engine');
const { EngineKernel } = require('./engine-kernel');
const { Frame } = require('./frame');
const { flipRows } = require('./images');
const { checkReturnType, outputFlags } = require('./output');
const { currentRecording } = require('./recording');
const { Surface } = require('./surface');

/** @import { Owner } from './kernel' */
/** @import { Recording } from './recording' */
/** @import { Settings } from './settings' */

/** Runs a kernel as compiled code. */
class Program {
  #owner;
  #kernel;
  #surface;
  /** @type {Delivery | null} */
  #delivery = null;
  #deliveryKey = '';
  /**
   * The kernel's `sizes` when the delivery was last found to fit.
   * @type {number[] | null}
   */
  #preparedSizes = null;

  #readPicture = () => {
    const picture = this.#delivery?.picture;
    if (!picture) throw new Error('the kernel that drew this picture has since been changed or destroyed');
    return picture.read();
  };

  /** @param {Owner} owner */
  constructor(owner) {
    this.#owner = owner;
    this.#kernel = new EngineKernel(owner);
    this.#surface = new Surface(owner);
  }

  /** Of a cell of the last result, or 0 before there is one. */
  get components() {
    return this.#delivery?.components[0] ?? 0;
  }

  get placement() {
    return engine.placementOf(this.#kernel.handle);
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
    this.#kernel.settingChanged(name);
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

  explain() {
    return engine.explain(this.#kernel.handle);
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
    const height = this.#kernel.sizes[1];
    return engine.inTurn(() => {
      const pixels = picture.read();
      picture.release();
      return flip ? flipRows(pixels, height) : pixels;
    });
  }

  destroy() {
    this.#delivery?.close();
    this.#kernel.destroy();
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
    const kernel = this.#kernel;
    kernel.update();
    if (this.#owner.settings.graphical) this.#surface.begin(kernel.sizes[0], kernel.sizes[1]);
    const frame = Frame.acquire();
    try {
      kernel.write(frame, values);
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
    const assumed = (this.#preparedSizes === this.#kernel.sizes && this.#delivery) || this.#prepare(frame);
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
    const places = delivery.begin(frame, values, isMutable, isAsync);
    if (isAsync) return this.#submit(frame, delivery, places, isMutable);
    engine.run(frame);
    const result = delivery.end(places, isMutable);
    if (this.#owner.settings.graphical) this.#surface.show(this.#readPicture);
    return result;
  }

  /**
   * @param {Frame} frame
   * @param {Delivery} delivery
   * @param {unknown} places
   * @param {boolean} isMutable
   */
  #submit(frame, delivery, places, isMutable) {
    if (delivery.isOfArrays) return engine.submit(frame, places, () => delivery.end(places, false));
    const promise = engine.submit(frame, places, () => {
      if (picture) this.#surface.paint(() => picture.read());
      picture?.release();
      return result;
    });
    const result = delivery.end(places, isMutable);
    const picture = delivery.picture?.retain();
    if (picture) this.#surface.keep(this.#readPicture);
    return promise;
  }

  /** @param {Frame} frame */
  #addGrid(frame) {
    const { settings } = this.#owner;
    frame.addCount(1 + (settings.subKernels?.length ?? 0));
    frame.addGrid(this.#grid());
  }

  /** With as many components as a cell is known to have before compiling. */
  #grid() {
    const { settings } = this.#owner;
    return { sizes: this.#kernel.sizes, components: settings.graphical ? 4 : 1, flags: outputFlags(settings) };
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
    checkReturnType(settings, components[0]);
    const { graphical, pipeline, precision, optimizeFloatMemory } = settings;
    const key = [this.#kernel.sizes, components, graphical, pipeline, precision, optimizeFloatMemory].join(' ');
    if (!this.#delivery || key !== this.#deliveryKey) {
      this.#delivery?.close();
      this.#delivery = new Delivery(this.#owner, this.#kernel.sizes, components);
      this.#deliveryKey = key;
    }
    this.#preparedSizes = this.#kernel.sizes;
    return this.#delivery;
  }

  /**
   * @param {Recording} recording
   * @param {unknown[]} values
   */
  #record(recording, values) {
    recording.admit(this.#owner);
    const kernel = this.#kernel;
    kernel.update();
    recording.watch(kernel.constants.textures);
    return Frame.use(frame => {
      frame.addHandle(recording.plan);
      kernel.write(frame, values);
      frame.addGrid(this.#grid());
      return recording.resultOf(engine.addStep(frame), this.#grid());
    });
  }
}

module.exports = { Program };
