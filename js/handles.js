// The opaque objects that stand for arguments and results while a pipeline's function runs.
'use strict';

/** @import { Recording } from './recording' */
/** @import { Source } from './step' */

/**
 * What a handle stands for.
 * @typedef {{ recording: Recording, source: Source }} Meaning
 */

/** @type {WeakMap<object, Meaning>} */
const meanings = new WeakMap();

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

/**
 * A handle that costs a tenth as much to make as a Proxy, for steps that have been recorded before. It refuses all
 * that the other kind does, except the listing of its keys.
 */
class LightHandle {
  #recording;
  #source;

  /**
   * @param {Recording} recording
   * @param {Source} source
   */
  constructor(recording, source) {
    this.#recording = recording;
    this.#source = source;
  }

  /** @param {object} value */
  static meaningOf(value) {
    return #source in value ? { recording: value.#recording, source: value.#source } : undefined;
  }

  /**
   * @param {object} value
   * @param {Recording} recording
   * @param {unknown} source
   */
  static standsFor(value, recording, source) {
    return #source in value && value.#source === source && value.#recording === recording;
  }

  static {
    Object.setPrototypeOf(LightHandle.prototype, new Proxy({}, OPAQUE));
  }
}

/**
 * @param {Meaning} meaning
 * @param {unknown} [value] An argument. Its handle gives the same answers to `instanceof` and `Array.isArray`.
 */
function makeHandle(meaning, value = {}) {
  const handle = new Proxy(Array.isArray(value) ? [] : Object.create(Object.getPrototypeOf(value)), OPAQUE);
  meanings.set(handle, meaning);
  return handle;
}

/**
 * Returns undefined for any value but a handle.
 * @param {unknown} value
 */
function meaningOf(value) {
  if (typeof value !== 'object' || value === null) return undefined;
  return LightHandle.meaningOf(value) ?? meanings.get(value);
}

module.exports = { LightHandle, makeHandle, meaningOf };
