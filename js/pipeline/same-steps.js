// Checks that a pipeline's function makes the same steps with the values of its arguments as with handles for them.
// A handle cannot trap `===`, `typeof` or a truth test, so any of those could take the function along another path.
'use strict';

const { Snapshot } = require('../values/snapshot');
const { KernelCallee } = require('./kernel-callee');
const { Step } = require('./step');

/** @import { Recording } from './recording' */
/** @import { Operand } from './step' */
/** @import { PlanBuilder } from './types' */

const ignore = () => {};

/** @type {PlanBuilder} It is for a run whose steps are only compared. */
const NO_PLAN = { currentStep: null, add: ignore, write: ignore, addResult: ignore, checkUses: ignore };

/**
 * Lists each step's kernel and operands. A result is given by its step's position, and all arrays are alike.
 * @param {Recording} recording
 */
function outlineOf({ steps, operands: { values } }) {
  const positions = new Map(steps.map((step, index) => [step, `step ${index}`]));
  /** @param {Operand} operand */
  const outline = operand => {
    if (operand instanceof Step) return positions.get(operand);
    const value = operand instanceof Snapshot ? operand.value : values[operand];
    return typeof value === 'object' ? 'object' : value;
  };
  return steps.flatMap(({ callee, operands }) =>
    [callee instanceof KernelCallee && callee.kernel, ...operands.map(outline)]);
}

/**
 * @param {Recording} withHandles
 * @param {Recording} withValues
 */
function checkSameSteps(withHandles, withValues) {
  const [first, second] = [withHandles, withValues].map(outlineOf);
  if (first.length === second.length && first.every((part, index) => Object.is(part, second[index]))) return;
  throw new Error(`the pipeline's function tests an argument that is in 'wrt'; it may only pass such an argument to ` +
    'kernels, so move the test into one');
}

module.exports = { NO_PLAN, checkSameSteps };
