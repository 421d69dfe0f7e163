// The types that the files for WebGPU share. WebGPU's own objects are typed as `any`.
'use strict';

/** @import { DeviceHandle, Handle } from '../types' */
/** @import { Objects } from './objects' */

/**
 * The counterpart of a weft_webgpu_ending.
 * @typedef {object} Ending
 * @property {number[]} numbers Its members but the last, in order.
 * @property {string} message
 */

/**
 * The functions of src/runtime/api/webgpu.h, as an engine provides them. A task is whatever the engine makes it.
 * @typedef {object} Port
 * @property {() => DeviceHandle} open
 * @property {(device: DeviceHandle, limits: number[], description: string) => void} noteAdapter
 * @property {(device: DeviceHandle) => void} noteLoss
 * @property {(device: DeviceHandle, buffer: Handle) => number} importBuffer
 * @property {(buffer: Handle) => boolean} holds
 * @property {(device: DeviceHandle, buffer: Handle, wish: number) => unknown} request
 * @property {(task: any, part: number) => Uint8Array} readPart The bytes may be good only until the next call.
 * @property {(task: any, part: number) => string} readText
 * @property {(task: any, part: number, bytes: Uint8Array) => void} fillPart
 * @property {(task: any, ending: Ending, job: Job) => Promise<void> | void} end Gives a promise if the CPU is running
 *   the task again.
 * @property {(task: any) => void} finish
 */

/**
 * Where `navigator.gpu`, or what stands for it, comes from.
 * @typedef {object} Provider
 * @property {() => string | null} whyAbsent Answers at once, and loads nothing.
 * @property {() => any} load It may give a promise.
 */

/**
 * A task on its way through a link.
 * @typedef {object} Job
 * @property {unknown} task
 * @property {() => void} onChange It is called when the job has made progress or is done.
 * @property {(given: any, objects: Objects) => void} [receive] Takes what a request asked for: bytes that are good only
 *   until it returns, or a GPUBuffer.
 * @property {boolean} isWatched Whether it may be stopped or tells its progress, and so must not run far ahead.
 * @property {(() => void)[]} sequels What to do once its commands have been submitted.
 * @property {boolean} isStopped
 * @property {boolean} isDone
 * @property {number} fraction
 */

module.exports = {};
