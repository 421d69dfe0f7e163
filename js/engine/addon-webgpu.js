// Provides the functions of src/runtime/api/webgpu.h over the addon, in which a task is a handle.
'use strict';

/** @import { Addon } from './addon' */
/** @import { Handle } from './types' */
/** @import { Port } from './webgpu/types' */

/**
 * @param {() => Addon} addon
 * @param {(creator: string, ...values: unknown[]) => Handle} filledBy
 * @param {(warnings: string[] | undefined) => void} passOn
 * @returns {Port}
 */
function createPort(addon, filledBy, passOn) {
  return {
    open: () => filledBy('openWebGpu'),
    noteAdapter: (device, limits, description) => addon().noteAdapter(device, ...limits, description),
    noteLoss: device => addon().noteLoss(device),
    importBuffer: (device, buffer) => addon().importBuffer(device, buffer),
    holds: buffer => addon().isOnWebGpu(buffer) === 1,
    request: (device, buffer, wish) => filledBy('request', device, buffer, wish),
    readPart: (task, part) => addon().readPart(task, part),
    readText: (task, part) => addon().readPart(task, part).toString(),
    fillPart: (task, part, bytes) => addon().fillPart(task, part, bytes),
    end: (task, { numbers, message }) => addon().endRecorded(task, ...numbers, message),
    finish: task => passOn(addon().finishRecorded(task)),
  };
}

module.exports = { createPort };
