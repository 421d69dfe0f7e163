// The types by which a recording knows the plan that it fills, and the slots that have gradients.
'use strict';

/** @import { Frame } from '../engine/frame' */
/** @import { DeclaredType } from '../settings/declared-types' */
/** @import { Mode } from '../settings/types' */
/** @import { Source, Step } from './step' */

/**
 * Plan, in plan.js, implements it.
 * @typedef {object} PlanBuilder
 * @property {Step | null} currentStep The step that is being added, if there is one.
 * @property {(step: Step, values: unknown[]) => void} add
 * @property {(frame: Frame, source: Source, type: DeclaredType | undefined, mode: Mode) => void} write
 * @property {(step: Step) => void} addResult
 * @property {() => void} checkUses
 */

/**
 * The slots of a call that have gradients. js/gradient/slots.js implements it.
 * @typedef {object} VariedSlots
 * @property {string} key
 * @property {Map<number, unknown>} shapes
 * @property {(recording: SlotHolder) => Map<number, object>} makeHandles It forgets the slots of any earlier run.
 */

/**
 * A recording, as its handles know it. They may add slots to it.
 * @typedef {{ operands: { values: unknown[] }, hasReadList: boolean }} SlotHolder
 */

module.exports = {};
