// Defines a step, which is one recorded call in a pipeline's function.
'use strict';

/** @import { Handle, ResultGrid, Watcher } from '../engine/types' */
/** @import { Snapshot } from '../values/snapshot' */

/**
 * What a step calls, in the state that it had at the time. It has either `add` or `call`.
 * @typedef {object} Callee
 * @property {ResultGrid} grid The grid of its result. If the callee has `call`, only the element type is known in
 *   advance.
 * @property {boolean} [isCounted] Whether its result is padded to the grid, and has to be cut to a count.
 * @property {boolean} [mayDraw] Whether it may call Math.random.
 * @property {ResultGrid['shape']} [plainShape] The form that a direct call returns, if a kernel would read that
 *   differently from the grid: a number, or a flat array.
 * @property {(index: number, shape: ResultGrid['shape']) => boolean} [expectsPlain]
 *   Whether it wants an argument in that shape.
 * @property {(plan: Handle, values: unknown[]) => { step: number, count?: number }} [add]
 *   Adds it to one of the engine's plans, and returns the indices there of its result and of that result's count.
 * @property {(values: unknown[], watcher: Watcher) => unknown} [call] Computes the step as an ordinary async call.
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
   * Returns whether the step takes another's result in the form that a direct call returns, and not as a grid.
   * @param {Operand} operand
   */
  takesPlain(operand) {
    const shape = operand instanceof Step ? operand.callee.plainShape : undefined;
    return shape !== undefined && this.callee.expectsPlain?.(this.operands.indexOf(operand), shape) === true;
  }
}

module.exports = { Step };
