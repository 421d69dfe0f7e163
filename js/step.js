// One call in a pipeline's function.
'use strict';

/** @import { Handle } from './engine' */
/** @import { Snapshot } from './snapshot' */
/** @import { CountedGrid } from './storage' */
/** @import { Watcher } from './turns' */

/**
 * What a step calls, in the state that it had at the time. It has either `add` or `call`.
 * @typedef {object} Callee
 * @property {CountedGrid} grid Of its result. If it has `call`, only the type of the elements is known in advance.
 * @property {boolean} [isCounted] Whether its result is padded to the grid, and has to be cut to a count.
 * @property {CountedGrid['shape']} [plainShape] What a direct call gives, if a kernel would read that otherwise than it
 *   reads the grid: a number, or a flat array.
 * @property {(index: number, shape: CountedGrid['shape']) => boolean} [expectsPlain]
 *   Whether it wants an argument in that shape.
 * @property {(plan: Handle, values: unknown[]) => { step: number, count?: number }} [add]
 *   Adds it to one of the engine's plans, and returns the indices there of its result and of that result's count.
 * @property {(values: unknown[], watcher: Watcher) => unknown} [call] Computes it in the background.
 */

/**
 * Where a value comes from at each call: a step, or a slot, which is an index into the `values` of the run's Operands.
 * @typedef {Step | number} Source
 */

/**
 * An argument of a step. A snapshot is a value that is built into the plan.
 * @typedef {Source | Snapshot} Operand
 */

class Step {
  /** Whether one of its slots, or a result that it reads, makes it compute in float64. */
  isWide = false;

  /**
   * @param {Callee} callee
   * @param {Operand[]} operands
   */
  constructor(callee, operands) {
    this.callee = callee;
    this.operands = operands;
  }

  /**
   * Whether it takes the result of another step as a direct call gives it, and not as a grid.
   * @param {Operand} operand
   */
  takesPlain(operand) {
    const shape = operand instanceof Step ? operand.callee.plainShape : undefined;
    return shape !== undefined && this.callee.expectsPlain?.(this.operands.indexOf(operand), shape) === true;
  }
}

module.exports = { Step };
