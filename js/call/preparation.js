// Compiles a kernel's call, and remembers what only compiling shows: what it returns, and which arguments it writes to.
'use strict';

const engine = require('../engine');
const { checkReturnType, resultGrid, withoutZeros } = require('../settings/output');
const { Writer } = require('./writer');

/** @import { ElementType } from '../base/element-types' */
/** @import { Frame } from '../engine/frame' */
/** @import { Owner } from '../settings/types' */
/** @import { EngineKernel } from './engine-kernel' */

/**
 * @typedef {object} Returned
 * @property {number[]} components The components in a cell of each result.
 * @property {string[] | null} fields The fields that the results are, if the kernel returns a record.
 */

/** What is known of a kernel's last call, which the next call assumes. */
class Preparation {
  /** The components in a cell of the last result, or 0 before the first call. */
  components = 0;
  /** @type {Returned} What the call that was last compiled returns. */
  returned = { components: [1], fields: null };
  /** Whether that call writes to its arguments, or at least returns nothing. */
  isWriting = false;
  writer = new Writer();
  /**
   * The kernel's `sizes` when its outputs were last checked against its settings. Compiling sets it to null.
   * @type {number[] | null}
   */
  sizes = null;

  #owner;
  #kernel;

  /**
   * @param {Owner} owner
   * @param {EngineKernel} kernel
   */
  constructor(owner, kernel) {
    this.#owner = owner;
    this.#kernel = kernel;
  }

  /** The number of results, unless the kernel returns a record. */
  get resultCount() {
    return 1 + (this.#owner.settings.subKernels?.length ?? 0);
  }

  /**
   * Returns the grid of the result, with the number of components that can be assumed before compiling.
   * @param {ElementType} [type]
   */
  grid(type, sizes = this.#kernel.sizes) {
    const { settings } = this.#owner;
    return resultGrid(settings, sizes, settings.graphical ? 4 : 1, type);
  }

  /**
   * @param {Frame} frame
   * @param {number} count The number of results.
   * @param {ElementType} [type]
   */
  addGrid(frame, count = this.resultCount, type = undefined) {
    frame.addCount(count);
    frame.addGrid(this.grid(type, withoutZeros(this.#kernel.sizes)));
  }

  /**
   * Compiles the call, and returns what it gives.
   * @param {Frame} frame
   * @param {ElementType} [type]
   * @param {boolean} [isAsync]
   */
  compile(frame, type, isAsync) {
    /** @param {number} count */
    const prepare = count => {
      frame.rewind();
      this.addGrid(frame, count, type);
      const found = engine.prepare(frame, isAsync);
      frame.rewind();
      return found;
    };
    const components = prepare(this.resultCount);
    const { arrays, fields } = this.#kernel.findEffects(frame.arrayCount);
    this.sizes = null;
    this.writer.arrays = arrays;
    this.isWriting = arrays.length > 0 || components[0] === 0;
    this.returned = { components: fields ? prepare(fields.length) : components, fields };
    if (components[0] > 0 && !fields) checkReturnType(this.#owner.settings, components[0]);
    return this.returned;
  }
}

module.exports = { Preparation };
