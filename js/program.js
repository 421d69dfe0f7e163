'use strict';

const { isResultInUse } = require('./combine');
const { Delivery } = require('./delivery');
const engine = require('./engine');
const { EngineKernel } = require('./engine-kernel');
const { Frame } = require('./frame');
const { flipRows } = require('./images');
const { fillTarget, impliedComponents } = require('./into');
const { KernelCallee } = require('./kernel-callee');
const { checkReturnType, resultGrid } = require('./output');
const { currentRecording } = require('./recording');
const { Surface } = require('./surface');
const { checkFit, fits, targetType } = require('./target');

/** @import { ElementType } from './elements' */
/** @import { Owner } from './kernel' */
/** @import { Recording } from './recording' */
/** @import { Settings } from './settings' */
/** @import { CountedGrid } from './storage' */
/** @import { Target } from './target' */

/** @param {unknown} error */
function rejectInTurn(error) {
  return engine.inTurn(() => {
    throw error;
  });
}

/** Runs a kernel as compiled code. */
class Program {
  /** Of a cell of the last result, or 0 before there is one. */
  components = 0;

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
  /**
   * Of the last result that went to a target, with the kernel's `sizes` at the time.
   * @type {{ sizes: number[], grid: CountedGrid } | null}
   */
  #lastFilled = null;

  /**
   * What pipelines know the kernel by, in the state that it had when one last called it.
   * @type {KernelCallee | null}
   */
  #callee = null;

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
    if (name !== 'signal' && name !== 'onProgress') this.#callee?.retire();
    if (name === 'subKernels') this.#deliveryKey = '';
  }

  /** @param {Recording} recording */
  isCalledIn(recording) {
    return this.#callee?.lastRun === recording.number;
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
      return rejectInTurn(error);
    }
  }

  /**
   * @param {unknown} target
   * @param {unknown[]} values
   * @param {boolean} isAsync
   */
  into(target, values, isAsync) {
    let frame;
    try {
      const type = targetType(target, values, this.#owner.settings);
      frame = this.#beginCall(values);
      return this.#fillTarget(frame, /** @type {Target} */ (target), type, isAsync);
    } catch (error) {
      if (!isAsync) throw error;
      return rejectInTurn(error);
    } finally {
      frame?.release();
    }
  }

  /** @param {unknown[]} values */
  build(values) {
    this.#withCall(values, frame => this.#prepare(frame));
    this.#surface.fitCanvas();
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
    return engine.whenReadable(picture.handle, () => {
      const pixels = picture.read();
      picture.release();
      return flip ? flipRows(pixels, height) : pixels;
    });
  }

  destroy() {
    this.#callee?.retire();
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
    if (this.#owner.settings.graphical) this.#surface.show(this.#readPicture, delivery.picture?.handle);
    return result;
  }

  /**
   * @param {Frame} frame
   * @param {Delivery} delivery
   * @param {unknown} places
   * @param {boolean} isMutable
   */
  #submit(frame, delivery, places, isMutable) {
    const { settings } = this.#owner;
    if (delivery.isOfArrays) return engine.submit(frame, places, () => delivery.end(places, false), settings);
    const promise = engine.submit(frame, places, () => {
      if (picture) paint?.(() => picture.read(), picture.handle);
      picture?.release();
      return result;
    }, settings);
    const result = delivery.end(places, isMutable);
    const picture = delivery.picture?.retain();
    const paint = picture && this.#surface.keep(this.#readPicture);
    return promise;
  }

  /**
   * As in `#compute`, the engine is left to object to the width of a cell.
   * @param {Frame} frame
   * @param {Target} target
   * @param {ElementType} type
   * @param {boolean} isAsync
   */
  #fillTarget(frame, target, type, isAsync) {
    const { settings } = this.#owner;
    const { sizes } = this.#kernel;
    const last = this.#lastFilled;
    const isAsBefore = last?.sizes === sizes && last.grid.type === type && fits(target, last.grid);
    try {
      const grid = isAsBefore ? last.grid : this.#gridFilling(target, type);
      const result = fillTarget(frame, target, grid, isAsync ? settings : null);
      this.components = grid.components;
      if (!isAsBefore) this.#lastFilled = { sizes, grid };
      return result;
    } catch (error) {
      checkFit(target, resultGrid(settings, sizes, this.#compile(frame, type)[0]));
      throw error;
    }
  }

  /**
   * @param {Target} target
   * @param {ElementType} type
   */
  #gridFilling(target, type) {
    const { settings } = this.#owner;
    const components = impliedComponents(target, this.#grid().elements);
    const grid = resultGrid(settings, this.#kernel.sizes, components, type);
    checkFit(target, grid);
    checkReturnType(settings, components);
    return grid;
  }

  /**
   * @param {Frame} frame
   * @param {ElementType} [type]
   */
  #addGrid(frame, type) {
    const { settings } = this.#owner;
    frame.addCount(1 + (settings.subKernels?.length ?? 0));
    frame.addGrid(this.#grid(type));
  }

  /**
   * Of the result, with as many components as a cell is known to have before compiling.
   * @param {ElementType} [type]
   */
  #grid(type) {
    const { settings } = this.#owner;
    return resultGrid(settings, this.#kernel.sizes, settings.graphical ? 4 : 1, type);
  }

  /**
   * Gives the components in a cell of each result.
   * @param {Frame} frame
   * @param {ElementType} [type]
   */
  #compile(frame, type) {
    frame.rewind();
    this.#addGrid(frame, type);
    const components = engine.prepare(frame);
    frame.rewind();
    checkReturnType(this.#owner.settings, components[0]);
    return components;
  }

  /**
   * Compiles, and gives the delivery for the results: the last one, if it still fits.
   * @param {Frame} frame
   */
  #prepare(frame) {
    const components = this.#compile(frame);
    const { sizes, flags, type, shape } = this.#grid();
    const key = [sizes, components, flags, type.name, shape, this.#owner.settings.pipeline].join(' ');
    if (!this.#delivery || key !== this.#deliveryKey) {
      this.#delivery?.close();
      this.#delivery = new Delivery(this.#owner, this.#kernel.sizes, components);
      this.#deliveryKey = key;
    }
    this.components = components[0];
    this.#preparedSizes = this.#kernel.sizes;
    return this.#delivery;
  }

  /**
   * @param {Recording} recording
   * @param {unknown[]} values
   */
  #record(recording, values) {
    recording.admitFrom(this.#owner.gpu);
    const callee = this.#callee?.isCurrentIn(recording) ? this.#callee : this.#makeCallee(recording);
    callee.lastRun = recording.number;
    return recording.call(callee, values);
  }

  /** @param {Recording} recording */
  #makeCallee(recording) {
    const { graphical, subKernels } = this.#owner.settings;
    if (graphical) throw new Error('graphical kernels are not supported inside pipelines');
    if (subKernels) throw new Error('kernel maps are not supported inside pipelines');
    recording.diverge();
    this.#kernel.update();
    return this.#callee = new KernelCallee(this.#kernel, this.#owner, this.#grid());
  }
}

module.exports = { Program };
