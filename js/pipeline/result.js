// Rebuilds the value that a pipeline's function returned, with each handle replaced by its result.
'use strict';

const { isPlainObject } = require('../values/snapshot');
const { referentOf } = require('./handles');
const { plainResult } = require('./stages');
const { Step } = require('./step');

/** @import { Recording } from './recording' */
/** @import { Results } from './stages' */
/** @import { Source } from './step' */
/** @import { PlanBuilder } from './types' */

/** @typedef {(results: Results, copies: unknown[]) => unknown} Picker */

const BAD_RETURN = 'a pipeline must return a handle, or an Array or plain object of handles';

// The limit stops a result that contains itself.
const MAX_DEPTH = 32;

/** @param {any} value An argument that the pipeline returns. */
function asPlain(value) {
  return typeof value?.toArray === 'function' ? value.toArray() : structuredClone(value);
}

class PipelineResult {
  /**
   * Each result or argument that is returned, and the keys that lead to it.
   * @type {{ source: Source, path: (string | number)[] }[]}
   */
  parts = [];

  #recording;
  /**
   * The slots of the arguments that are returned.
   * @type {number[]}
   */
  #slots = [];
  #pick;

  /**
   * Tells the recording's plan which results are wanted.
   * @param {Recording} recording
   * @param {unknown} returned
   * @param {unknown[]} values The call's arguments.
   */
  constructor(recording, returned, values) {
    this.#recording = recording;
    this.#pick = this.#pickerOf(returned, values, []);
    recording.plan?.checkUses();
  }

  /**
   * Copies the arguments that are returned, and returns the function that makes the call's result.
   * @param {unknown[]} values
   */
  begin(values) {
    const copies = this.#slots.map(slot => asPlain(values[slot]));
    const isWaiting = copies.some(copy => copy instanceof Promise);
    if (!isWaiting) return (/** @type {Results} */ results) => this.#pick(results, copies);
    return (/** @type {Results} */ results) => {
      const plain = new Map([...results.keys()].map(step => [step, plainResult(results, step)]));
      return Promise.all(copies).then(arrays => this.#pick(plain, arrays));
    };
  }

  /**
   * @param {any} returned
   * @param {unknown[]} values
   * @param {(string | number)[]} path
   * @returns {Picker}
   */
  #pickerOf(returned, values, path) {
    const referent = referentOf(returned);
    if (path.length > MAX_DEPTH || (referent && referent.recording !== this.#recording)) throw new Error(BAD_RETURN);
    if (referent) this.parts.push({ source: referent.source, path });
    if (referent?.source instanceof Step) return this.#pickerOfStep(referent.source);
    if (referent) return this.#pickerOfArgument(referent.source);
    if (Array.isArray(returned)) {
      const pickers = Array.from(returned, (item, index) => this.#pickerOf(item, values, [...path, index]));
      return (results, copies) => pickers.map(pick => pick(results, copies));
    }
    // An argument that is not an array has no handle.
    if (values.includes(returned)) return this.#pickerOfArgument(values.findIndex(value => Object.is(value, returned)));
    if (!isPlainObject(returned)) throw new Error(BAD_RETURN);
    const keys = Object.keys(returned);
    const pickers = keys.map(key => this.#pickerOf(returned[key], values, [...path, key]));
    return (results, copies) => Object.fromEntries(keys.map((key, index) => [key, pickers[index](results, copies)]));
  }

  /**
   * @param {Step} step
   * @returns {Picker}
   */
  #pickerOfStep(step) {
    /** @type {PlanBuilder} */ (this.#recording.plan).addResult(step);
    return results => plainResult(results, step);
  }

  /**
   * @param {number} slot
   * @returns {Picker}
   */
  #pickerOfArgument(slot) {
    const index = this.#slots.push(slot) - 1;
    return (_, copies) => copies[index];
  }
}

module.exports = { PipelineResult };
