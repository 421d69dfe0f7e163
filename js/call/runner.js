// Carries out the calls of a compiled kernel: it encodes the arguments and the outputs in a frame, and has the engine
// run that. Inside a pipeline's function it records a step instead. js/dev/runner.js is its counterpart in dev mode.
'use strict';

const engine = require('../engine');
const { KernelCallee } = require('../pipeline/kernel-callee');
const { currentRecording } = require('../pipeline/recording');
const { returnedComponents } = require('../settings/declared-types');
const { flipRows } = require('../values/images');
const { somePart } = require('../values/parts');
const { WebGPUBufferResult } = require('../values/webgpu-result');
const { isResultInUse } = require('./combine');
const { EngineKernel } = require('./engine-kernel');
const { FetchedArguments } = require('./fetched-arguments');
const { deliver, rejectInOrder } = require('./in-order');
const { IntoCalls } = require('./into-calls');
const { Outputs } = require('./outputs');
const { Preparation } = require('./preparation');
const { RepeatedCall } = require('./repeated-call');
const { Surface } = require('./surface');

/** @import { Frame } from '../engine/frame' */
/** @import { KernelGradient } from '../gradient/kernel-gradient' */
/** @import { Recording } from '../pipeline/recording' */
/** @import { Owner, Settings } from '../settings/types' */
/** @import { Writes } from '../values/writes' */
/** @import { Returned } from './preparation' */

const CHANGED_WHILE_FETCHING = 'the kernel was changed while this call waited for a WebGPU result to be read back; ' +
  'await the call first, or pass the array that `await result.toArray()` gives';

// Some kernels change before every call, so a call is made ready to be repeated only now and then: at the 2nd, the 4th
// and so on, and then at intervals of this many.
const MOST_CALLS_BETWEEN_EXPECTING = 32;

/** Runs a kernel as compiled code. */
class Runner {
  #owner;
  #kernel;
  #prepared;
  #surface;
  /** @type {Outputs | null} */
  #outputs = null;
  #outputsKey = '';
  /** @type {IntoCalls | null} */
  #intoCalls = null;

  /**
   * The kernel as the callee of pipeline steps, in the state that it had when a pipeline last called it.
   * @type {KernelCallee | null}
   */
  #callee = null;

  /** @type {Promise<void> | null} Settles once the calls that wait for WebGPU's results have been made. */
  #fetching = null;
  #changeCount = 0;
  /** How many plain calls have taken the general path. */
  #callCount = 0;

  #readPicture = () => {
    const picture = this.#outputs?.picture;
    if (!picture) throw new Error('the kernel that drew this picture has since been changed or destroyed');
    return picture.read();
  };

  /** @param {Owner} owner */
  constructor(owner) {
    this.#owner = owner;
    this.#kernel = new EngineKernel(owner);
    this.#prepared = new Preparation(owner, this.#kernel);
    this.#surface = new Surface(owner);
  }

  /** The components in a cell of the last result, or 0 before the first call. */
  get components() {
    return this.#prepared.components;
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
    if (this.#prepared.isWriting && !this.#kernel.isEmpty) return this.#write(values, isAsync);
    const frame = this.#encode(values, null);
    try {
      return this.#compute(frame, values, isAsync);
    } finally {
      frame.release();
    }
  }

  /**
   * Sets up the fast path for calls like the one that `run` has just made, if its arguments are all that it depends on.
   * @param {unknown[]} values
   */
  expectRepeats(values) {
    const count = ++this.#callCount;
    if (count === 1 || ((count & count - 1) !== 0 && count % MOST_CALLS_BETWEEN_EXPECTING !== 0)) return;
    const [kernel, outputs, { scope, settings }] = [this.#kernel, this.#outputs, this.#owner];
    if (!outputs || !kernel.isSettled || this.#prepared.sizes !== kernel.sizes || this.#prepared.isWriting) return;
    if (scope.isActive || settings.graphical || settings.strictIntegers || !RepeatedCall.suits(values)) return;
    const isMutable = this.#mayOverwrite(false);
    /** @type {(given: unknown[], error: unknown) => unknown} */
    const recover = (given, error) =>
      this.#withCall(given, frame => this.#recover(frame, outputs, given, isMutable, false, error));
    this.#owner.repeatedCall = new RepeatedCall(values, { kernel: kernel.handle, outputs, isMutable, recover });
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
      return { result: this.#call(this.#prepared.isWriting ? fetched.originals() : copies, true) };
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
    this.#intoCalls ??= new IntoCalls(this.#owner, this.#kernel, this.#prepared);
    try {
      return this.#intoCalls.call(target, values, isAsync);
    } catch (error) {
      if (!isAsync) throw error;
      return rejectInOrder(error);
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
    const grid = this.#prepared.grid();
    const forward = { kernel, grid, version: this.#changeCount, call: () => this.#call(values, isAsync) };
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
      this.#prepared.addGrid(frame);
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
    return kernel.encode(values, writes);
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
      return deliver(this.#prepareEmpty(frame, values, isAsync).endWithNoCells(), isAsync, this.#owner.settings);
    }
    const assumed = (this.#prepared.sizes === this.#kernel.sizes && this.#outputs) ||
      this.#prepare(frame, isAsync);
    if (this.#prepared.isWriting) return this.#write(values, isAsync);
    const isMutable = this.#isMutable(isAsync);
    try {
      return this.#fill(frame, assumed, values, isMutable, isAsync);
    } catch (error) {
      return this.#recover(frame, assumed, values, isMutable, isAsync, error);
    }
  }

  /**
   * Makes a call again after an error, if the outputs that it assumed were the wrong ones. Otherwise it throws that.
   * @param {Frame} frame
   * @param {Outputs} assumed
   * @param {unknown[]} values
   * @param {boolean} isMutable
   * @param {boolean} isAsync
   * @param {unknown} error
   */
  #recover(frame, assumed, values, isMutable, isAsync, error) {
    const found = this.#prepare(frame, isAsync);
    if (this.#prepared.isWriting) return this.#write(values, isAsync);
    if (found === assumed) throw error;
    return this.#fill(frame, found, values, isMutable, isAsync);
  }

  /**
   * Returns whether the settings have a call overwrite the last results. The user could detach an array while a task
   * writes to it, so an async call always gets fresh arrays.
   * @param {boolean} isAsync
   */
  #mayOverwrite(isAsync) {
    const { mode, settings: { pipeline, graphical, immutable } } = this.#owner;
    return pipeline && (mode.textures || (mode.cpu && !isAsync && !graphical)) ? !immutable : graphical;
  }

  /**
   * Returns whether this call does so.
   * @param {boolean} isAsync
   */
  #isMutable(isAsync) {
    const { mode, settings: { pipeline, graphical } } = this.#owner;
    const isPassedOn = pipeline && (mode.textures || !graphical);
    return this.#mayOverwrite(isAsync) && !(isPassedOn && isResultInUse(this));
  }

  /**
   * Runs a call that writes to its arguments. An async one runs at once too, since every call reads its arguments when
   * it is made, and the next must see these writes.
   * @param {unknown[]} values
   * @param {boolean} isAsync
   */
  #write(values, isAsync) {
    const isMutable = this.#isMutable(isAsync);
    return deliver(this.#prepared.writer.call({
      isPrepared: this.#prepared.sizes === this.#kernel.sizes,
      encode: writes => this.#encode(values, writes),
      prepare: frame => this.#outputs !== this.#prepare(frame),
      run: frame => this.#fill(frame, /** @type {Outputs} */ (this.#outputs), values, isMutable, false),
    }), isAsync, this.#owner.settings);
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
   * Compiles the call, and returns the outputs for its results.
   * @param {Frame} frame
   * @param {boolean} [isAsync]
   */
  #prepare(frame, isAsync) {
    return this.#outputsFor(this.#prepared.compile(frame, undefined, isAsync));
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
      const { returned, resultCount } = this.#prepared;
      if (returned.fields || returned.components[0] === 0) return this.#outputsFor(returned);
      const { returnType } = this.#owner.settings;
      const components = returnType === null ? this.components || 1 : returnedComponents(returnType);
      return this.#outputsFor({ components: new Array(resultCount).fill(components), fields: null });
    }
  }

  /**
   * Returns the outputs for results with these components in a cell. The last outputs are reused if they still fit.
   * @param {Returned} returned
   */
  #outputsFor({ components, fields }) {
    const { sizes, flags, type, shape } = this.#prepared.grid();
    const key = [sizes, components, flags, type.name, shape, this.#owner.settings.pipeline, JSON.stringify(fields)]
      .join(' ');
    if (!this.#outputs || key !== this.#outputsKey) {
      this.#outputs?.close();
      this.#outputs = new Outputs(this.#owner, this.#kernel.sizes, components, fields);
      this.#outputsKey = key;
    }
    this.#prepared.components = components[0] || 1;
    this.#prepared.sizes = this.#kernel.sizes;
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
    return this.#callee = new KernelCallee(this.#kernel, this.#owner, this.#prepared.grid());
  }
}

module.exports = { Runner };
