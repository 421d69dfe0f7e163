// Running createPipeline's function once, with placeholders for its values, to record its kernel calls as a plan.
'use strict';

const engine = require('./engine');

/** @import { DeclaredType } from './declared-types' */
/** @import { DeviceHandle } from './engine' */
/** @import { Frame } from './frame' */
/** @import { Owner } from './kernel' */
/** @import { Mode } from './modes' */
/** @import { CountedGrid, Storage } from './storage' */
/** @import { Texture } from './texture' */

/**
 * What a placeholder stands for: an argument of the pipeline, or the result of a step.
 * @typedef {object} Meaning
 * @property {Recording} recording
 * @property {number} argument Or -1.
 * @property {number} step Or -1, as it also is for an empty result, which takes no step.
 * @property {CountedGrid | null} grid Of a result.
 * @property {Meaning} [count] Of the values in a compacted result.
 */

/** @type {WeakMap<object, Meaning>} */
const meanings = new WeakMap();

/** @type {Recording | null} */
let current = null;

/** @returns {never} */
function refuseRead() {
  throw new Error('pipeline intermediate results cannot be read during orchestration');
}

/** @type {ProxyHandler<object>} */
const OPAQUE = {
  get(_, key) {
    if (key !== Symbol.toPrimitive && key !== 'valueOf' && key !== 'toString') refuseRead();
    return () => {
      throw new Error('pipeline intermediate results cannot be used in arithmetic or conditions during orchestration');
    };
  },
  set: refuseRead,
  has: refuseRead,
  ownKeys: refuseRead,
};

function refuseRandom() {
  throw new Error('Math.random() is not allowed during pipeline orchestration; orchestration must be deterministic');
}

class Recording {
  /**
   * The plan's inputs. How an argument is laid out depends on its declared type and on the arithmetic, so it is one
   * input for each.
   * @type {{ argument: number, type: DeclaredType | undefined, mode: Mode }[]}
   */
  inputs = [];
  /**
   * The textures among the kernels' constants, with the storage that each had, which is held here.
   * @type {Map<Texture, Storage>}
   */
  #textures = new Map();
  /** @type {Map<string, number>} */
  #inputIndices = new Map();
  #gpu;
  /**
   * The arguments of the call that is being recorded.
   * @type {unknown[]}
   */
  #values = [];
  /**
   * The arguments whose size or type a step has been made for.
   * @type {Map<number, { measure: (value: unknown) => CountedGrid, grid: CountedGrid }>}
   */
  #measured = new Map();

  /**
   * @param {unknown} gpu
   * @param {DeviceHandle} device
   */
  constructor(gpu, device) {
    this.#gpu = gpu;
    this.plan = engine.createPlan(device);
  }

  /**
   * Gives what the function returns.
   * @param {Function} orchestration
   * @param {unknown} self
   * @param {unknown[]} values
   */
  record(orchestration, self, values) {
    const length = Math.max(values.length, orchestration.length);
    const placeholders = Array.from({ length }, (_, argument) => this.#placeholder({ argument, step: -1, grid: null }));
    this.#values = values;
    const { random } = Math;
    const outer = current;
    current = this;
    Math.random = /** @type {() => never} */ (refuseRandom);
    try {
      return orchestration.apply(self, placeholders);
    } finally {
      this.#values = [];
      current = outer;
      Math.random = random;
    }
  }

  /** @param {unknown} gpu */
  admitFrom(gpu) {
    if (gpu !== this.#gpu) throw new Error('pipelines can only call kernels created by the same GPU instance');
  }

  /** @param {Owner} owner Of a kernel that is being called. */
  admit({ gpu, settings }) {
    this.admitFrom(gpu);
    if (settings.graphical) throw new Error('graphical kernels are not supported inside pipelines');
    if (settings.subKernels) throw new Error('kernel maps are not supported inside pipelines');
  }

  /** @param {readonly { texture: Texture, storage: Storage }[]} textures */
  watch(textures) {
    for (const { texture, storage } of textures) {
      if (!this.#textures.has(texture)) this.#textures.set(texture, storage.retain());
    }
  }

  /**
   * The record is good only for as long as the argument keeps this grid.
   * @param {number} argument
   * @param {(value: unknown) => CountedGrid} measure
   */
  gridOfArgument(argument, measure) {
    const measured = this.#measured.get(argument) ?? { measure, grid: measure(this.#values[argument]) };
    this.#measured.set(argument, measured);
    return measured.grid;
  }

  /**
   * Whether a texture that is a constant has been overwritten since, or an argument has another grid.
   * @param {unknown[]} values
   */
  isStaleFor(values) {
    for (const [texture, storage] of this.#textures) if (texture.texture !== storage) return true;
    for (const [argument, { measure, grid }] of this.#measured) {
      const { elements, type } = measure(values[argument]);
      if (elements !== grid.elements || type !== grid.type) return true;
    }
    return false;
  }

  destroy() {
    for (const storage of this.#textures.values()) storage.release();
    engine.empty(this.plan);
  }

  /**
   * @param {number} step
   * @param {CountedGrid} grid
   * @param {Meaning} [count]
   */
  resultOf(step, grid, count) {
    return this.#placeholder({ argument: -1, step, grid, count });
  }

  /**
   * @param {Frame} frame
   * @param {Meaning} meaning
   * @param {DeclaredType | undefined} type
   * @param {Mode} mode
   */
  write(frame, { argument, step, grid }, type, mode) {
    if (grid) {
      if (step < 0) frame.addTypedArray(new grid.type.Type(0));
      else frame.addPlaceholder(false, step);
      return;
    }
    const key = `${argument} ${type?.integer ?? false} ${type?.image ?? false} ${type?.vector?.name} ${mode.float64}`;
    const index = this.#inputIndices.get(key) ?? this.inputs.push({ argument, type, mode }) - 1;
    this.#inputIndices.set(key, index);
    frame.addPlaceholder(true, index);
  }

  /** @param {Omit<Meaning, 'recording'>} meaning */
  #placeholder(meaning) {
    const placeholder = new Proxy({}, OPAQUE);
    meanings.set(placeholder, { recording: this, ...meaning });
    return placeholder;
  }
}

/**
 * Undefined for any value but a placeholder.
 * @param {any} value
 */
function meaningOf(value) {
  return meanings.get(value);
}

function currentRecording() {
  return current;
}

function isRecording() {
  return current !== null;
}

module.exports = { Recording, currentRecording, isRecording, meaningOf };
