// The type by which a recording knows the plan that it fills. Plan, in plan.js, implements it.
'use strict';

/** @import { Frame } from '../engine/frame' */
/** @import { DeclaredType } from '../settings/declared-types' */
/** @import { Mode } from '../settings/types' */
/** @import { Source, Step } from './step' */

/**
 * @typedef {object} PlanBuilder
 * @property {Step | null} currentStep The step that is being added, if there is one.
 * @property {(step: Step, values: unknown[]) => void} add
 * @property {(frame: Frame, source: Source, type: DeclaredType | undefined, mode: Mode) => void} write
 * @property {(step: Step) => void} addResult
 * @property {() => void} checkUses
 */

module.exports = {};
