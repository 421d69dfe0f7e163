// Makes the opaque handles that stand for arguments and results while a pipeline's function runs.
'use strict';

/** @import { Source } from './step' */

/**
 * The argument or the result that a handle stands for, and the Recording that it belongs to.
 * @typedef {{ recording: object, source: Source }} Referent
 */

/** @type {WeakMap<object, Referent>} */
const referents = new WeakMap();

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
   * @param {object} recording
   * @param {Source} source
   */
  constructor(recording, source) {
    this.#recording = recording;
    this.#source = source;
  }

  /** @param {object} value */
  static referentOf(value) {
    return #source in value ? { recording: value.#recording, source: value.#source } : undefined;
  }

  /**
   * @param {object} value
   * @param {object} recording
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
 * @param {Referent} referent
 * @param {unknown} [value] An argument. Its handle gives the same answers to `instanceof` and `Array.isArray`.
 */
function makeHandle(referent, value = {}) {
  const handle = new Proxy(Array.isArray(value) ? [] : Object.create(Object.getPrototypeOf(value)), OPAQUE);
  referents.set(handle, referent);
  return handle;
}

/**
 * Makes the handle of a record, from which the function can read fields too.
 * @param {Referent} referent
 * @param {object} record
 * @param {Record<string, unknown>} replaced The handles of some of its fields.
 */
function makeRecordHandle(referent, record, replaced) {
  const refuse = () => {
    throw new Error(`a pipeline's function cannot change a record that is in 'wrt'; copy its fields to variables`);
  };
  const copy = Object.setPrototypeOf({ ...record, ...replaced }, Object.getPrototypeOf(record));
  const handle = new Proxy(copy, { set: refuse, defineProperty: refuse, deleteProperty: refuse });
  referents.set(handle, referent);
  return handle;
}

/**
 * Returns what a handle stands for, or undefined for any other value.
 * @param {unknown} value
 */
function referentOf(value) {
  if (typeof value !== 'object' || value === null) return undefined;
  return LightHandle.referentOf(value) ?? referents.get(value);
}

module.exports = { LightHandle, makeHandle, makeRecordHandle, referentOf };
