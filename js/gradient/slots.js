// Gives a slot of a pipeline's call to each argument in `wrt`, and to each field of one that is a record, so that the
// pipeline's function sees them only as handles. A value that it saw would be built into its steps, with no gradient.
'use strict';

const { makeHandle, makeRecordHandle } = require('../pipeline/handles');
const { membersOf } = require('../values/records');
const { isFieldRecord } = require('./targets');

/** @import { Shape } from './targets' */

class Slots {
  /** @type {Map<number, Shape>} The shape of the gradient of each slot that has one. */
  shapes = new Map();
  /** @type {Map<number, Map<string, number>>} The slots of the fields of each record. */
  #fields = new Map();

  /**
   * @param {unknown[]} values The call's arguments.
   * @param {number[]} positions
   * @param {Shape[]} shapes The shape at each of those.
   */
  constructor(values, positions, shapes) {
    this.argumentCount = values.length;
    /** The arguments, and then the fields. */
    this.values = [...values];
    positions.forEach((position, index) => this.#add(position, shapes[index]));
  }

  /** It differs for calls that differ in their slots. */
  get key() {
    return `wrt ${[...this.shapes.keys()]} of ${this.argumentCount},`;
  }

  /**
   * Returns a handle that stands for a slot and no other, even if that has the same value.
   * @param {object} recording
   * @param {number} source
   * @param {(object | null)[]} handles Those of the later slots.
   */
  makeHandle(recording, source, handles) {
    const fields = this.#fields.get(source);
    if (!fields) return makeHandle({ recording, source }, this.values[source]);
    const replaced = Object.fromEntries([...fields].map(([name, slot]) => [name, handles[slot]]));
    return makeRecordHandle({ recording, source }, /** @type {object} */ (this.values[source]), replaced);
  }

  /**
   * @param {number} slot
   * @param {Shape} shape
   */
  #add(slot, shape) {
    const value = /** @type {Record<string, unknown>} */ (this.values[slot]);
    this.shapes.set(slot, shape);
    if (!(shape instanceof Map && isFieldRecord(value))) return;
    const fields = new Map();
    this.#fields.set(slot, fields);
    for (const [name, member] of membersOf(value)) {
      if (!shape.get(name)) continue;
      fields.set(name, this.values.push(member) - 1);
      this.#add(fields.get(name), /** @type {Shape} */ (shape.get(name)));
    }
  }
}

module.exports = { Slots };
