// Running createPipeline's function once, with placeholders for its values, to record its kernel calls as a plan.
'use strict';

const engine = require('./engine');

/** @import { DeclaredType } from './declared-types' */
/** @import { DeviceHandle } from './engine' */
/** @import { Frame, Grid } from './frame' */
/** @import { Owner } from './kernel' */
/** @import { Storage } from './storage' */
/** @import { Texture } from './texture' */

/**
 * What a placeholder stands for: an argument of the pipeline, or the result of a step.
 * @typedef {{ recording: Recording, argument: number, step: number, grid: Grid | null }} Meaning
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
   * The plan's inputs. How an argument is laid out depends on its declared type, so it is one input for each.
   * @type {{ argument: number, type: DeclaredType | undefined }[]}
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
   * @param {number} argumentCount
   */
  record(orchestration, self, argumentCount) {
    const placeholders = Array.from({ length: argumentCount }, (_, argument) => this.#placeholder(argument, -1, null));
    const { random } = Math;
    const outer = current;
    current = this;
    Math.random = /** @type {() => never} */ (refuseRandom);
    try {
      return orchestration.apply(self, placeholders);
    } finally {
      current = outer;
      Math.random = random;
    }
  }

  /** @param {Owner} owner Of a kernel that is being called. */
  admit({ gpu, settings }) {
    if (gpu !== this.#gpu) throw new Error('pipelines can only call kernels created by the same GPU instance');
    if (settings.graphical) throw new Error('graphical kernels are not supported inside pipelines');
    if (settings.subKernels) throw new Error('kernel maps are not supported inside pipelines');
  }

  /** @param {readonly { texture: Texture, storage: Storage }[]} textures */
  watch(textures) {
    for (const { texture, storage } of textures) {
      if (!this.#textures.has(texture)) this.#textures.set(texture, storage.retain());
    }
  }

  /** Whether a texture that is a constant has been overwritten since. */
  get isStale() {
    for (const [texture, storage] of this.#textures) if (texture.texture !== storage) return true;
    return false;
  }

  destroy() {
    for (const storage of this.#textures.values()) storage.release();
    engine.empty(this.plan);
  }

  /**
   * @param {number} step
   * @param {Grid} grid
   */
  resultOf(step, grid) {
    return this.#placeholder(-1, step, grid);
  }

  /**
   * @param {Frame} frame
   * @param {Meaning} meaning
   * @param {DeclaredType | undefined} type
   */
  write(frame, { argument, step }, type) {
    if (argument < 0) {
      frame.addPlaceholder(false, step);
      return;
    }
    const key = `${argument} ${type?.integer ?? false} ${type?.image ?? false} ${type?.vector?.name}`;
    const index = this.#inputIndices.get(key) ?? this.inputs.push({ argument, type }) - 1;
    this.#inputIndices.set(key, index);
    frame.addPlaceholder(true, index);
  }

  /**
   * @param {number} argument
   * @param {number} step
   * @param {Grid | null} grid
   */
  #placeholder(argument, step, grid) {
    const placeholder = new Proxy({}, OPAQUE);
    meanings.set(placeholder, { recording: this, argument, step, grid });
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
