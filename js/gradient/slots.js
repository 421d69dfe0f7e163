// Gives a slot of a pipeline's call to each argument in `wrt`, to each field of one that is a record, and to each item
// that the pipeline's function reads from a list, so that it sees them only as handles. A value that it saw would be
// built into its steps, with no gradient.
'use strict';

const { isList } = require('../base/objects');
const { isListOfRecords, makeHandle, makeListHandle, makeRecordHandle } = require('../pipeline/handles');
const { membersOf } = require('../values/records');
const { gradientOf, isFieldRecord, shapeOf, targetsIn } = require('./targets');

/** @import { List } from '../base/objects' */
/** @import { DeviceHandle } from '../engine/types' */
/** @import { SlotHolder } from '../pipeline/types' */
/** @import { Shape } from './targets' */

/** @typedef {(string | number)[]} Path The keys that lead from the list of all the gradients to a part of one. */

/**
 * Returns the sum of what an item has been given on its own and as a part of its list. It reuses the first.
 * @param {any} own
 * @param {any} shared
 * @returns {any}
 */
function sumOf(own, shared) {
  if (typeof own === 'number') return typeof shared === 'number' ? own + shared : own;
  if (own === null || typeof shared !== 'object' || shared === null) return own;
  const keys = isList(own) ? /** @type {unknown[]} */ (own).keys() : Object.keys(own);
  for (const key of keys) own[key] = sumOf(own[key], shared[key]);
  return own;
}

class Slots {
  /** @type {Map<number, Shape>} The shape of the gradient of each slot that has one. */
  shapes = new Map();
  #positions;
  #argumentShapes;
  /** @type {{ path: Path, shape: Shape, whole: Shape }[]} The items that also have a part in their list's targets. */
  #items = [];

  /**
   * @param {number[]} positions
   * @param {Shape[]} shapes The shape at each of those.
   */
  constructor(positions, shapes) {
    this.#positions = positions;
    this.#argumentShapes = shapes;
    this.#reset();
  }

  /** It differs for calls that differ in their slots. */
  get key() {
    return `wrt ${this.#positions},`;
  }

  /**
   * Returns a handle for each position in `wrt`. It stands for that slot and no other, even if that has the same value.
   * @param {SlotHolder} recording
   */
  makeHandles(recording) {
    this.#reset();
    return new Map(this.#positions.map((slot, index) => [slot, this.#handleOf(recording, slot, [index])]));
  }

  /**
   * Adds the gradients of the items that were read on their own to those of their lists.
   * @param {unknown[]} gradients
   * @param {DeviceHandle} device
   */
  addItems(gradients, device) {
    const wholes = new Set(this.#items.map(({ whole }) => whole));
    const isAnyPassedWhole = [...wholes].flatMap(targetsIn).some(({ gradient }) => gradient);
    for (const { path, shape } of this.#items) {
      const list = path.slice(0, -1).reduce((/** @type {any} */ part, key) => part[key], gradients);
      const index = path[path.length - 1];
      const own = gradientOf(shape, device);
      list[index] = isAnyPassedWhole ? sumOf(own, list[index]) : own;
    }
  }

  #reset() {
    this.shapes = new Map(this.#positions.map((slot, index) => [slot, this.#argumentShapes[index]]));
    this.#items = [];
  }

  /**
   * @param {SlotHolder} recording
   * @param {number} source
   * @param {Path} path
   * @returns {object}
   */
  #handleOf(recording, source, path) {
    const value = /** @type {any} */ (recording.operands.values[source]);
    const shape = this.shapes.get(source);
    const referent = { recording, source };
    if (path.length === 1 ? isListOfRecords(value) : isList(value)) {
      /** @type {unknown[]} */
      const items = [];
      return makeListHandle(referent, value, index => items[index] ??= this.#itemOf(recording, source, path, index));
    }
    if (!(shape instanceof Map && isFieldRecord(value))) return makeHandle(referent, value);
    const fields = [...membersOf(value)].filter(([name]) => shape.get(name))
      .map(([name, member]) => [name, this.#add(recording, member, shape.get(name), [...path, name])]);
    return makeRecordHandle(referent, value, Object.fromEntries(fields));
  }

  /**
   * @param {SlotHolder} recording
   * @param {number} source The slot of the list.
   * @param {Path} path
   * @param {number} index
   */
  #itemOf(recording, source, path, index) {
    const item = /** @type {List} */ (recording.operands.values[source])[index];
    const whole = this.shapes.get(source) ?? null;
    const shape = Array.isArray(whole) ? whole[index] : shapeOf(item, path.length);
    if (!shape) return item;
    if (!Array.isArray(whole)) this.#items.push({ path: [...path, index], shape, whole });
    return this.#add(recording, item, shape, [...path, index]);
  }

  /**
   * Gives a slot to a part of an argument, and returns its handle.
   * @param {SlotHolder} recording
   * @param {unknown} value
   * @param {Shape} shape
   * @param {Path} path
   */
  #add(recording, value, shape, path) {
    const slot = recording.operands.values.push(value) - 1;
    this.shapes.set(slot, shape);
    return this.#handleOf(recording, slot, path);
  }
}

module.exports = { Slots };
