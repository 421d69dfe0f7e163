// Tracks the values that one run of a pipeline's function gives to its steps. A number or an array is built into the
// plan at first. If a later run has another in its place, it becomes an input, so that it may go on changing at no
// cost.
'use strict';

const { isWideElement } = require('../base/float64');
const { Snapshot } = require('../values/snapshot');
const { Texture } = require('../values/texture');
const { isWideData } = require('../values/wide-data');
const { Step } = require('./step');

/** @import { Operand } from './step' */

// This is half the engine's limit on a plan's inputs. Any further values that vary are built into a new plan each time.
const MAX_SLOTS = 1 << 15;

// An array with more elements is not compared with its snapshot at each step that reads it.
const MAX_SMALL_ELEMENTS = 256;

class Operands {
  /**
   * The value of each slot: first the call's arguments, and then the other inputs that the function has given to steps.
   * @type {unknown[]}
   */
  values;
  /** Whether the function has so far not modified the large arrays that it gives to several steps. */
  keepsArrays;

  /**
   * The slots of textures, by their storage, and of arrays, by their snapshot.
   * @type {Map<object, number>}
   */
  #slots = new Map();
  /** @type {boolean[]} */
  #wideSlots = [];
  /** @type {Texture[]} */
  #clones = [];
  /**
   * What each array that the function has given to a step held the last time.
   * @type {Map<object, { snapshot: Snapshot, operand: Operand, isReused: boolean }>}
   */
  #arrays = new Map();
  /** Whether this run has relied on `keepsArrays`. */
  #hasSkippedComparison = false;

  /**
   * @param {unknown[]} values The call's arguments.
   * @param {boolean} keepsArrays
   */
  constructor(values, keepsArrays) {
    this.values = [...values];
    this.keepsArrays = keepsArrays;
  }

  /**
   * Returns whether a slot or a result makes the step that reads it compute in float64.
   * @param {Operand} operand
   */
  isWide(operand) {
    if (operand instanceof Step) return isWideElement(operand.callee.grid.type.Type.BYTES_PER_ELEMENT);
    return typeof operand === 'number' && (this.#wideSlots[operand] ??= isWideData(this.values[operand]));
  }

  /**
   * @param {unknown} value Anything but a handle.
   * @param {Operand | undefined} hint What the earlier run had in this place.
   * @returns {Operand}
   */
  operandFor(value, hint) {
    if (typeof value !== 'object' || value === null) {
      if (hint instanceof Snapshot && Object.is(hint.value, value)) return hint;
      const isData = typeof value === 'number' || typeof value === 'boolean';
      return isData && this.#isVarying(hint) ? this.values.push(value) - 1 : new Snapshot(value);
    }
    return value instanceof Texture ? this.#slotOfTexture(value) : this.#operandForArray(value, hint);
  }

  /**
   * Checks, at the end of the run, that the arrays which were not compared at every step are unchanged.
   * @param {Operands | undefined} earlier The operands of the earlier run, which the next run is compared with if this
   *   one fails.
   */
  finish(earlier) {
    for (const [value, { snapshot, isReused }] of this.#arrays) {
      if (this.keepsArrays && isReused && !snapshot.matches(value)) this.keepsArrays = false;
    }
    if (!earlier || !this.#hasSkippedComparison || this.keepsArrays) return;
    earlier.keepsArrays = false;
    throw new Error(`the pipeline's function has changed an array between the steps that read it, which it did not ` +
      'do before; give each step a copy of the array');
  }

  /** Lets go of the call's values, once the plan has taken them. */
  release() {
    for (const clone of this.#clones.splice(0)) clone.delete();
    this.values = [];
    this.#slots.clear();
    this.#arrays.clear();
  }

  /** @param {Operand | undefined} hint The earlier run's operand, which differs from the current value. */
  #isVarying(hint) {
    return hint !== undefined && this.values.length < MAX_SLOTS;
  }

  /**
   * Returns a texture's slot. That holds a clone, which keeps the values of this step whatever the function does later.
   * @param {Texture} texture
   */
  #slotOfTexture(texture) {
    return this.#slotOf(texture.texture, () => {
      return Texture.isDeleted(texture) ? texture : this.#clones[this.#clones.push(texture.clone()) - 1];
    });
  }

  /**
   * @param {object} key
   * @param {() => unknown} makeValue
   */
  #slotOf(key, makeValue) {
    const slot = this.#slots.get(key) ?? this.values.push(makeValue()) - 1;
    this.#slots.set(key, slot);
    return slot;
  }

  /**
   * Returns the operand for an array. A loop may give one large array to thousands of steps. If neither the function's
   * text nor its earlier runs show it changing an array, that is compared only at the first of those steps and at the
   * end of the run.
   * @param {object} value
   * @param {Operand | undefined} hint
   */
  #operandForArray(value, hint) {
    const last = this.#arrays.get(value);
    const isReused = last !== undefined && last.snapshot.isComparable && last.snapshot.elements > MAX_SMALL_ELEMENTS;
    if (isReused && last.operand === hint && this.keepsArrays) {
      last.isReused = this.#hasSkippedComparison = true;
      return last.operand;
    }
    const isAsBefore = hint instanceof Snapshot && hint.matches(value);
    const snapshot = isAsBefore ? hint : last?.snapshot.matches(value) ? last.snapshot : new Snapshot(value);
    const isInput = !isAsBefore && snapshot.isComparable && this.#isVarying(hint);
    const operand = isInput ? this.#slotOf(snapshot, () => snapshot.value) : snapshot;
    if (isReused && snapshot !== last.snapshot && !last.snapshot.matches(value)) this.keepsArrays = false;
    this.#arrays.set(value, { snapshot, operand, isReused });
    return operand;
  }
}

module.exports = { Operands };
