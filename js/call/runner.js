// Carries out the calls of a compiled kernel: it encodes the arguments and the outputs in a frame, and has the engine
// run that. Inside a pipeline's function it records a step instead. js/dev/runner.js is its counterpart in dev mode.
'use strict';

const engine = require('../engine');
const { Frame } = require('../engine/frame');
const { KernelCallee } = require('../pipeline/kernel-callee');
const { currentRecording } = require('../pipeline/recording');
const { returnedComponents } = require('../settings/declared-types');
const { checkReturnType, resultGrid, withoutZeros } = require('../settings/output');
const { flipRows } = require('../values/images');
const { somePart } = require('../values/parts');
const { Texture } = require('../values/texture');
const { WebGPUBufferResult } = require('../values/webgpu-result');
const { isResultInUse } = require('./combine');
const { EngineKernel } = require('./engine-kernel');
const { FetchedArguments } = require('./fetched-arguments');
const { fillFromNoCells, fillTarget, impliedComponents } = require('./into');
const { checkFit, checkOneResult, fits, targetType } = require('./into-checks');
const { Outputs } = require('./outputs');
const { Surface } = require('./surface');
const { Writer } = require('./writer');

/** @import { ElementType } from '../base/element-types' */
/** @import { ResultGrid } from '../engine/types' */
/** @import { KernelGradient } from '../gradient/kernel-gradient' */
/** @import { Recording } from '../pipeline/recording' */
/** @import { Owner, Settings } from '../settings/types' */
/** @import { Writes } from '../values/writes' */
/** @import { Target } from './into-checks' */

const CHANGED_WHILE_FETCHING = 'the kernel was changed while this call waited for a WebGPU result to be read back; ' +
  'await the call first, or pass the array that `await result.toArray()` gives';

/** @param {unknown} error */
function rejectInOrder(error) {
  return engine.inOrder(() => {
    throw error;
  });
}

/** Runs a kernel as compiled code. */
class Runner {
  /** The components in a cell of the last result, or 0 before the first call. */
  components = 0;

  #owner;
  #kernel;
  #surface;
  /** @type {Outputs | null} */
  #outputs = null;
  #outputsKey = '';
  #writer = new Writer();
  /**
   * What the call that was last compiled returns: the components in a cell of each result, and the fields that those
   * are, or null.
   * @type {{ components: number[], fields: string[] | null }}
   */
  #returned = { components: [1], fields: null };
  /** Whether that call writes to its arguments, or at least returns nothing. */
  #isWriting = false;
  /**
   * The kernel's `sizes` when the outputs were last checked against its settings.
   * @type {number[] | null}
   */
  #preparedSizes = null;
  /**
   * The grid of the last result of `into`, with the kernel's `sizes` at the time.
   * @type {{ sizes: number[], grid: ResultGrid } | null}
   */
  #lastFilled = null;

  /**
   * The kernel as the callee of pipeline steps, in the state that it had when a pipeline last called it.
   * @type {KernelCallee | null}
   */
  #callee = null;

  /** @type {Promise<void> | null} Settles once the calls that wait for WebGPU's results have been made. */
  #fetching = null;
  #changeCount = 0;

  #readPicture = () => {
    const picture = this.#outputs?.picture;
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
    return this.#owner.mode.textures ? this.#outputs?.textures : undefined;
  }

  /** @param {keyof Settings} name */
  settingChanged(name) {
    this.#kernel.settingChanged(name);
    this.#changeCount++;
    if (name !== 'signal' && name !== 'onProgress') this.#callee?.retire();
    if (name === 'subKernels') this.#outputsKey = '';
  }

  /** @param {Recording} recording */
  isCalledIn(recording) {
    return this.#callee?.lastRun === recording.number;
  }

  /** @param {unknown[]} values The arguments. */
  run(values) {
    const recording = currentRecording();
    if (recording) return this.#record(recording, values);
    return this.#call(values, false);
  }

  /**
   * @param {unknown[]} values
   * @param {boolean} isAsync
   */
  #call(values, isAsync) {
    this.#kernel.updateFor(values);
    if (this.#isWriting && !this.#kernel.isEmpty) return this.#write(values, isAsync);
    const frame = this.#encode(values, null);
    try {
      return this.#compute(frame, values, isAsync);
    } finally {
      frame.release();
    }
  }

  /** @param {unknown[]} values */
  runAsync(values) {
    const recording = currentRecording();
    if (recording) return this.#record(recording, values);
    try {
      if (this.#fetching || values.some(this.#needsFetch)) return this.#runOnceFetched(values);
      return this.#call(values, true);
    } catch (error) {
      return rejectInOrder(error);
    }
  }

  /** @param {unknown} value */
  #isOutOfReach = value => WebGPUBufferResult.isOutOfReach(value, this.#owner.device?.link);

  /** @param {unknown} value */
  #needsFetch = value => somePart(value, this.#isOutOfReach);

  /**
   * Makes a call once the results of another GPU's WebGPU device have been read back, and after the calls that are
   * already waiting for that.
   * @param {unknown[]} values
   * @returns {Promise<unknown>}
   */
  #runOnceFetched(values) {
    const link = this.#owner.device?.link;
    this.#kernel.updateFor(values);
    const [changes, areConstantsSame] = [this.#changeCount, this.#kernel.watchConstants()];
    const fetched = new FetchedArguments(values, link);
    const start = () => {
      if (changes !== this.#changeCount || !areConstantsSame()) throw new Error(CHANGED_WHILE_FETCHING);
      const copies = fetched.copies();
      this.#withCall(copies, frame => this.#kernel.isEmpty || this.#prepare(frame, true));
      return { result: this.#call(this.#isWriting ? fetched.originals() : copies, true) };
    };
    const started = Promise.all([fetched.ready, this.#fetching]).then(start).finally(() => fetched.release());
    const waiting = this.#fetching = Promise.allSettled([started, this.#fetching]).then(() => {
      if (this.#fetching === waiting) this.#fetching = null;
    });
    return started.then(({ result }) => result);
  }

  /**
   * @param {unknown} target
   * @param {unknown[]} values
   * @param {boolean} isAsync
   */
  into(target, values, isAsync) {
    let frame;
    try {
      const type = targetType(target, this.#owner.settings);
      const place = /** @type {Target} */ (target);
      this.#kernel.updateFor(values);
      if (this.#kernel.isEmpty || !this.#isWriting) {
        frame = this.#encode(values, null);
        const result = this.#fillUnlessWriting(frame, place, type, isAsync);
        if (result) return result;
      }
      return this.#writeInto(values, place, type, isAsync);
    } catch (error) {
      if (!isAsync) throw error;
      return rejectInOrder(error);
    } finally {
      frame?.release();
    }
  }

  /**
   * @param {KernelGradient} gradient
   * @param {unknown[]} values
   * @param {unknown} seed
   * @param {boolean} isAsync
   */
  differentiate(gradient, values, seed, isAsync) {
    const kernel = this.#kernel;
    kernel.updateFor(values);
    const forward = { kernel, grid: this.#grid(), version: this.#changeCount, call: () => this.#call(values, isAsync) };
    return gradient.call(forward, values, seed, isAsync);
  }

  /** @param {unknown[]} values */
  build(values) {
    this.#withCall(values, frame => (this.#kernel.isEmpty ? this.#prepareEmpty(frame, values) : this.#prepare(frame)));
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
      this.#addGrid(frame, this.#resultCount);
      frame.addText(format);
      return engine.emit(frame);
    });
  }

  explain() {
    return engine.explain(this.#kernel.handle);
  }

  renderOutput() {
    return this.#lastOutputs().latest();
  }

  renderRawOutput() {
    if (this.#owner.settings.graphical) return new Uint8Array(this.getPixels(true).buffer);
    return this.#lastOutputs().rawTexels();
  }

  /** @param {boolean} flip */
  getPixels(flip) {
    return this.#surface.getPixels(flip);
  }

  /** @param {boolean} flip */
  async getPixelsAsync(flip) {
    const picture = this.#outputs?.picture;
    if (!picture) return this.getPixels(flip);
    const height = this.#kernel.sizes[1];
    const pixels = await picture.fetch(this.#owner.device?.link);
    return flip ? flipRows(pixels, height) : pixels;
  }

  destroy() {
    this.#callee?.retire();
    this.#outputs?.close();
    this.#kernel.destroy();
  }

  #lastOutputs() {
    if (!this.#outputs) throw new Error('the kernel has no result to read; call run() first');
    return this.#outputs;
  }

  /**
   * Returns a frame with the kernel and its arguments, which the caller must release.
   * @param {unknown[]} values
   * @param {Writes | null} writes
   */
  #encode(values, writes) {
    const kernel = this.#kernel;
    if (this.#owner.settings.graphical) this.#surface.begin(kernel.sizes[0], kernel.sizes[1]);
    const frame = Frame.acquire();
    frame.writes = writes;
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
    this.#kernel.updateFor(values);
    const frame = this.#encode(values, null);
    try {
      return action(frame);
    } finally {
      frame.release();
    }
  }

  /**
   * Runs a call. The number of components in a cell is known only by compiling, and other arguments may change it. That
   * is rare, so the call assumes the last number, and is repeated if the engine rejects that.
   * @param {Frame} frame
   * @param {unknown[]} values
   * @param {boolean} isAsync
   */
  #compute(frame, values, isAsync) {
    if (this.#kernel.isEmpty) {
      return this.#deliver(this.#prepareEmpty(frame, values, isAsync).endWithNoCells(), isAsync);
    }
    const assumed = (this.#preparedSizes === this.#kernel.sizes && this.#outputs) ||
      this.#prepare(frame, isAsync);
    if (this.#isWriting) return this.#write(values, isAsync);
    const isMutable = this.#isMutable(isAsync);
    try {
      return this.#fill(frame, assumed, values, isMutable, isAsync);
    } catch (error) {
      const found = this.#prepare(frame, isAsync);
      if (this.#isWriting) return this.#write(values, isAsync);
      if (found === assumed) throw error;
      return this.#fill(frame, found, values, isMutable, isAsync);
    }
  }

  /**
   * Returns whether a call overwrites the last results. The user could detach an array while a task writes to it, so an
   * async call always gets fresh arrays.
   * @param {boolean} isAsync
   */
  #isMutable(isAsync) {
    const { mode, settings: { pipeline, graphical, immutable } } = this.#owner;
    return pipeline && (mode.textures || (mode.cpu && !isAsync && !graphical))
      ? !immutable && !isResultInUse(this)
      : graphical;
  }

  /**
   * Runs a call that writes to its arguments. An async one runs at once too, since every call reads its arguments when
   * it is made, and the next must see these writes.
   * @param {unknown[]} values
   * @param {boolean} isAsync
   */
  #write(values, isAsync) {
    const isMutable = this.#isMutable(isAsync);
    return this.#deliver(this.#writer.call({
      isPrepared: this.#preparedSizes === this.#kernel.sizes,
      encode: writes => this.#encode(values, writes),
      prepare: frame => this.#outputs !== this.#prepare(frame),
      run: frame => this.#fill(frame, /** @type {Outputs} */ (this.#outputs), values, isMutable, false),
    }), isAsync);
  }

  /**
   * Returns a result that is ready, or a promise of it that settles after those of earlier calls.
   * @param {unknown} result
   * @param {boolean} isAsync
   */
  #deliver(result, isAsync) {
    return isAsync ? engine.inOrder(() => result, this.#owner.settings) : result;
  }

  /**
   * @param {Frame} frame
   * @param {Outputs} outputs
   * @param {unknown[]} values
   * @param {boolean} isMutable
   * @param {boolean} isAsync
   */
  #fill(frame, outputs, values, isMutable, isAsync) {
    const destinations = outputs.begin(frame, values, isMutable, isAsync);
    if (isAsync) return this.#submit(frame, outputs, destinations, isMutable);
    engine.run(frame);
    const result = outputs.end(destinations, isMutable);
    if (this.#owner.settings.graphical) this.#surface.show(this.#readPicture, outputs.picture?.handle);
    return result;
  }

  /**
   * @param {Frame} frame
   * @param {Outputs} outputs
   * @param {unknown} destinations
   * @param {boolean} isMutable
   */
  #submit(frame, outputs, destinations, isMutable) {
    const { settings } = this.#owner;
    if (outputs.isOfArrays) return engine.submit(frame, destinations, () => outputs.end(destinations, false), settings);
    if (this.#owner.device?.link) return this.#submitToWebGpu(frame, outputs, destinations, isMutable);
    const promise = engine.submit(frame, destinations, () => {
      if (picture) paint?.(() => picture.read(), picture.handle);
      picture?.release();
      return result;
    }, settings);
    const result = outputs.end(destinations, isMutable);
    const picture = outputs.picture?.retain();
    const paint = picture && this.#surface.keep(this.#readPicture);
    return promise;
  }

  /**
   * WebGPU does its work in order, so a picture is sent to the canvas at once. The task may also be done at once.
   * @param {Frame} frame
   * @param {Outputs} outputs
   * @param {unknown} destinations
   * @param {boolean} isMutable
   */
  #submitToWebGpu(frame, outputs, destinations, isMutable) {
    const done = engine.submit(frame, destinations, () => {}, this.#owner.settings);
    const result = outputs.end(destinations, isMutable);
    const shown = outputs.picture && this.#surface.showFromWebGpu(this.#readPicture, outputs.picture);
    return (shown ? Promise.all([done, shown]) : done).then(() => result);
  }

  /**
   * Runs a call of `into`, or returns null if it turns out to write to its arguments. It infers the components of a
   * cell from the target, and compiles to find the true number only if the engine rejects the call.
   * @param {Frame} frame
   * @param {Target} target
   * @param {ElementType} type
   * @param {boolean} isAsync
   */
  #fillUnlessWriting(frame, target, type, isAsync) {
    if (this.#kernel.isEmpty) return this.#fillFromNoCells(target, type, isAsync);
    if (this.#returned.fields && this.#compileInto(frame, target, type)) return null;
    try {
      return this.#fillTarget(frame, target, type, isAsync);
    } catch (error) {
      if (this.#compileInto(frame, target, type)) return null;
      throw error;
    }
  }

  /**
   * @param {unknown[]} values
   * @param {Target} target
   * @param {ElementType} type
   * @param {boolean} isAsync
   */
  #writeInto(values, target, type, isAsync) {
    return this.#deliver(this.#writer.call({
      target,
      isPrepared: false,
      encode: writes => this.#encode(values, writes),
      prepare: frame => this.#compileInto(frame, target, type),
      run: frame => this.#fillTarget(frame, target, type, false),
    }), isAsync);
  }

  /**
   * Compiles a call of `into`, checks its target, and returns whether it writes to its arguments.
   * @param {Frame} frame
   * @param {Target} target
   * @param {ElementType} type
   */
  #compileInto(frame, target, type) {
    const { components: [components], fields } = this.#compile(frame, type);
    checkOneResult(components, fields !== null);
    checkFit(target, resultGrid(this.#owner.settings, this.#kernel.sizes, components));
    return this.#isWriting;
  }

  /**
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
    const grid = isAsBefore ? last.grid : this.#gridFilling(target, type);
    const result = fillTarget(frame, target, grid, isAsync ? settings : null);
    this.components = grid.components;
    if (!isAsBefore) this.#lastFilled = { sizes, grid };
    return result;
  }

  /**
   * In an async call an array is filled last, since an earlier call may still be about to fill it.
   * @param {Target} target
   * @param {ElementType} type
   * @param {boolean} isAsync
   */
  #fillFromNoCells(target, type, isAsync) {
    const [settings, { sizes }] = [{ ...this.#owner.settings }, this.#kernel];
    const fill = () => fillFromNoCells(target, type, settings, sizes);
    return isAsync && !(target instanceof Texture) ? engine.inOrder(fill, settings) : this.#deliver(fill(), isAsync);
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

  /** The number of results, unless the kernel returns a record. */
  get #resultCount() {
    return 1 + (this.#owner.settings.subKernels?.length ?? 0);
  }

  /**
   * @param {Frame} frame
   * @param {number} count The number of results.
   * @param {ElementType} [type]
   */
  #addGrid(frame, count, type) {
    frame.addCount(count);
    frame.addGrid(this.#grid(type, withoutZeros(this.#kernel.sizes)));
  }

  /**
   * Returns the grid of the result, with the number of components that can be assumed before compiling.
   * @param {ElementType} [type]
   */
  #grid(type, sizes = this.#kernel.sizes) {
    const { settings } = this.#owner;
    return resultGrid(settings, sizes, settings.graphical ? 4 : 1, type);
  }

  /**
   * Compiles the call, and returns what it gives.
   * @param {Frame} frame
   * @param {ElementType} [type]
   * @param {boolean} [isAsync]
   */
  #compile(frame, type, isAsync) {
    /** @param {number} count */
    const prepare = count => {
      frame.rewind();
      this.#addGrid(frame, count, type);
      const found = engine.prepare(frame, isAsync);
      frame.rewind();
      return found;
    };
    const components = prepare(this.#resultCount);
    const { arrays, fields } = this.#kernel.findEffects(frame.arrayCount);
    this.#preparedSizes = null;
    this.#writer.arrays = arrays;
    this.#isWriting = arrays.length > 0 || components[0] === 0;
    this.#returned = { components: fields ? prepare(fields.length) : components, fields };
    if (components[0] > 0 && !fields) checkReturnType(this.#owner.settings, components[0]);
    return this.#returned;
  }

  /**
   * Compiles the call, and returns the outputs for its results.
   * @param {Frame} frame
   * @param {boolean} [isAsync]
   */
  #prepare(frame, isAsync) {
    return this.#outputsFor(this.#compile(frame, undefined, isAsync));
  }

  /**
   * Works like `#prepare`, for a grid with no cells. `[]` does not show how many axes it stands for, so a sound kernel
   * may not compile for it. A cell is then taken to be as declared, or as it was in the last call.
   * @param {Frame} frame
   * @param {unknown[]} values
   * @param {boolean} [isAsync]
   */
  #prepareEmpty(frame, values, isAsync) {
    try {
      return this.#prepare(frame, isAsync);
    } catch (error) {
      const isInSource = /** @type {{ code?: string }} */ (error).code === 'WEFT_ERROR_SOURCE';
      if (!isInSource || !values.some(value => Array.isArray(value) && value.flat(2).length === 0)) throw error;
      if (this.#returned.fields || this.#returned.components[0] === 0) return this.#outputsFor(this.#returned);
      const { returnType } = this.#owner.settings;
      const components = returnType === null ? this.components || 1 : returnedComponents(returnType);
      return this.#outputsFor({ components: new Array(this.#resultCount).fill(components), fields: null });
    }
  }

  /**
   * Returns the outputs for results with these components in a cell. The last outputs are reused if they still fit.
   * @param {{ components: number[], fields: string[] | null }} returned
   */
  #outputsFor({ components, fields }) {
    const { sizes, flags, type, shape } = this.#grid();
    const key = [sizes, components, flags, type.name, shape, this.#owner.settings.pipeline, JSON.stringify(fields)]
      .join(' ');
    if (!this.#outputs || key !== this.#outputsKey) {
      this.#outputs?.close();
      this.#outputs = new Outputs(this.#owner, this.#kernel.sizes, components, fields);
      this.#outputsKey = key;
    }
    this.components = components[0] || 1;
    this.#preparedSizes = this.#kernel.sizes;
    return this.#outputs;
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
    const { graphical, subKernels, output } = this.#owner.settings;
    if (typeof output === 'function') {
      throw new Error('a kernel whose output is a function is not supported inside pipelines, which fix every size ' +
        'before they run; give it sizes with setOutput, or use combineKernels');
    }
    if (graphical) throw new Error('graphical kernels are not supported inside pipelines');
    if (subKernels) throw new Error('kernel maps are not supported inside pipelines');
    recording.diverge();
    this.#kernel.update();
    return this.#callee = new KernelCallee(this.#kernel, this.#owner, this.#grid());
  }
}

module.exports = { Runner };
