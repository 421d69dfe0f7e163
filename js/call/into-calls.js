// Carries out the calls of `kernel.into`. It finds the grid of the result, and has into.js fill the target.
'use strict';

const engine = require('../engine');
const { checkReturnType, resultGrid } = require('../settings/output');
const { Texture } = require('../values/texture');
const { deliver } = require('./in-order');
const { fillFromNoCells, fillTarget, impliedComponents } = require('./into');
const { checkFit, checkOneResult, fits, targetType } = require('./into-checks');

/** @import { ElementType } from '../base/element-types' */
/** @import { Frame } from '../engine/frame' */
/** @import { ResultGrid } from '../engine/types' */
/** @import { Owner } from '../settings/types' */
/** @import { EngineKernel } from './engine-kernel' */
/** @import { Target } from './into-checks' */
/** @import { Preparation } from './preparation' */

class IntoCalls {
  #owner;
  #kernel;
  #prepared;
  /**
   * The grid of the last result, with the kernel's `sizes` at the time.
   * @type {{ sizes: number[], grid: ResultGrid } | null}
   */
  #last = null;

  /**
   * @param {Owner} owner
   * @param {EngineKernel} kernel
   * @param {Preparation} prepared
   */
  constructor(owner, kernel, prepared) {
    this.#owner = owner;
    this.#kernel = kernel;
    this.#prepared = prepared;
  }

  /**
   * Returns the filled target, or a promise of it.
   * @param {unknown} given The target, which has not been checked.
   * @param {unknown[]} values
   * @param {boolean} isAsync
   */
  call(given, values, isAsync) {
    const type = targetType(given, this.#owner.settings);
    const target = /** @type {Target} */ (given);
    const kernel = this.#kernel;
    kernel.updateFor(values);
    if (this.#prepared.isWriting && !kernel.isEmpty) return this.#write(values, target, type, isAsync);
    const frame = kernel.encode(values, null);
    try {
      return this.#fillUnlessWriting(frame, target, type, isAsync) ?? this.#write(values, target, type, isAsync);
    } finally {
      frame.release();
    }
  }

  /**
   * Runs a call, or returns null if it turns out to write to its arguments. It infers the components of a cell from the
   * target, and compiles to find the true number only if the engine rejects the call.
   * @param {Frame} frame
   * @param {Target} target
   * @param {ElementType} type
   * @param {boolean} isAsync
   */
  #fillUnlessWriting(frame, target, type, isAsync) {
    if (this.#kernel.isEmpty) return this.#fillFromNoCells(target, type, isAsync);
    if (this.#prepared.returned.fields && this.#compile(frame, target, type)) return null;
    try {
      return this.#fill(frame, target, type, isAsync);
    } catch (error) {
      if (this.#compile(frame, target, type)) return null;
      throw error;
    }
  }

  /**
   * Runs a call that writes to its arguments.
   * @param {unknown[]} values
   * @param {Target} target
   * @param {ElementType} type
   * @param {boolean} isAsync
   */
  #write(values, target, type, isAsync) {
    return deliver(this.#prepared.writer.call({
      target,
      isPrepared: false,
      encode: writes => this.#kernel.encode(values, writes),
      prepare: frame => this.#compile(frame, target, type),
      run: frame => this.#fill(frame, target, type, false),
    }), isAsync, this.#owner.settings);
  }

  /**
   * Compiles a call, checks its target, and returns whether it writes to its arguments.
   * @param {Frame} frame
   * @param {Target} target
   * @param {ElementType} type
   */
  #compile(frame, target, type) {
    const { components: [components], fields } = this.#prepared.compile(frame, type);
    checkOneResult(components, fields !== null);
    checkFit(target, resultGrid(this.#owner.settings, this.#kernel.sizes, components));
    return this.#prepared.isWriting;
  }

  /**
   * @param {Frame} frame
   * @param {Target} target
   * @param {ElementType} type
   * @param {boolean} isAsync
   */
  #fill(frame, target, type, isAsync) {
    const { sizes } = this.#kernel;
    const last = this.#last;
    const isAsBefore = last?.sizes === sizes && last.grid.type === type && fits(target, last.grid);
    const grid = isAsBefore ? last.grid : this.#gridFilling(target, type);
    const result = fillTarget(frame, target, grid, isAsync ? this.#owner.settings : null);
    this.#prepared.components = grid.components;
    if (!isAsBefore) this.#last = { sizes, grid };
    return result;
  }

  /**
   * In an async call an array is filled last, since an earlier call may still be about to fill it.
   * @param {Target} target
   * @param {ElementType} type
   * @param {boolean} isAsync
   */
  #fillFromNoCells(target, type, isAsync) {
    const [settings, { sizes }] = [{ ...this.#owner.settings }, this.#kernel];
    const fill = () => fillFromNoCells(target, type, settings, sizes);
    if (isAsync && !(target instanceof Texture)) return engine.inOrder(fill, settings);
    return deliver(fill(), isAsync, this.#owner.settings);
  }

  /**
   * @param {Target} target
   * @param {ElementType} type
   */
  #gridFilling(target, type) {
    const { settings } = this.#owner;
    const components = impliedComponents(target, this.#prepared.grid().elements);
    const grid = resultGrid(settings, this.#kernel.sizes, components, type);
    checkFit(target, grid);
    checkReturnType(settings, components);
    return grid;
  }
}

module.exports = { IntoCalls };
