// Makes the opaque handles that stand for arguments and results while a pipeline's function runs.
'use strict';

const { isList, isRecord } = require('../base/objects');
const { Texture } = require('../values/texture');

/** @import { List } from '../base/objects' */
/** @import { Source } from './step' */
/** @import { SlotHolder } from './types' */

/**
 * The argument or the result that a handle stands for, and the Recording that it belongs to.
 * @typedef {{ recording: object, source: Source }} Referent
 */

/** @type {WeakMap<object, Referent>} */
const referents = new WeakMap();

const UNREADABLE = 'pipeline intermediate results cannot be read during orchestration';

/** @returns {never} */
function refuseRead() {
  throw new Error(UNREADABLE);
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

/** @type {ProxyHandler<object>} */
const OPAQUE_ROWS = {
  ...OPAQUE,
  get(target, key, handle) {
    if (key === Symbol.toPrimitive || key === 'valueOf' || key === 'toString') return OPAQUE.get?.(target, key, handle);
    throw new Error(`${UNREADABLE}, nor can an argument that is an array; to read the items of a list of arrays, ` +
      'pass it as a field of a record');
  },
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
 * Returns an empty object that gives the same answers as an argument to `instanceof` and `Array.isArray`.
 * @param {unknown} value
 */
function standInFor(value) {
  return Array.isArray(value) ? [] : Object.create(Object.getPrototypeOf(value));
}

/**
 * @param {Referent} referent
 * @param {unknown} [value] An argument.
 */
function makeHandle(referent, value = {}) {
  const handle = new Proxy(standInFor(value), Array.isArray(value) && isList(value[0]) ? OPAQUE_ROWS : OPAQUE);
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
 * Returns whether an argument is a list whose items the function may read, as it may the layers of a network.
 * @param {unknown} value
 * @returns {value is unknown[]}
 */
function isListOfRecords(value) {
  return Array.isArray(value) && (isRecord(value[0]) || value[0] instanceof Texture);
}

/**
 * Makes the handle of a list, from which the function can read the length and the items too.
 * @param {Referent & { recording: SlotHolder }} referent
 * @param {List} list
 * @param {(index: number) => unknown} itemAt
 */
function makeListHandle(referent, list, itemAt) {
  const refuse = () => {
    throw new Error(`a pipeline's function cannot change a list that it is given; change a copy, as \`slice\` makes`);
  };
  const isIndex = (/** @type {string | symbol} */ key) =>
    typeof key === 'string' && /^(0|[1-9]\d*)$/.test(key) && Number(key) < list.length;
  /** @type {(target: any, key: string | symbol) => unknown} */
  const get = (target, key) => {
    referent.recording.hasReadList = true;
    if (key === 'length') return list.length;
    if (isIndex(key)) return itemAt(Number(key));
    // A typed array's methods refuse a Proxy, and those of Array take any list.
    return key in target && key !== 'constructor' ? Reflect.get([], key) ?? refuseRead() : target[key];
  };
  const handle = new Proxy(standInFor(list), {
    get,
    has(target, key) {
      referent.recording.hasReadList = true;
      return isIndex(key) || key in target;
    },
    ownKeys: refuseRead, set: refuse, defineProperty: refuse, deleteProperty: refuse,
  });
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

module.exports = { LightHandle, isListOfRecords, makeHandle, makeListHandle, makeRecordHandle, referentOf };
