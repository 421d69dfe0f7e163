// The one interface through which the rest of js/ reaches the engine. It follows include/weft.h.
'use strict';

/** @import { Frame } from './frame' */

/** @typedef {{ readonly brand: 'device' }} DeviceHandle */
/** @typedef {{ readonly brand: 'kernel' }} KernelHandle */

/**
 * @typedef {object} KernelOptions
 * @property {boolean} float64 The arithmetic type.
 * @property {boolean} dynamicOutput
 * @property {boolean} dynamicArguments
 * @property {boolean} cpuModeLoops Whether `loopLimit` caps the loops that gpu.js's cpu mode does.
 * @property {number} loopLimit Trips, or 0 for none.
 */

/**
 * A failure is thrown as an Error whose `code` names a weft_status, with `line` and `column` if it has a
 * position. A handle that is dropped is freed.
 *
 * @typedef {object} Engine
 * @property {(name: string | null) => DeviceHandle} openDevice Null opens the best there is.
 * @property {(device: DeviceHandle) => string} deviceName
 * @property {(device: DeviceHandle, source: string) => KernelHandle} createKernel
 * @property {(kernel: KernelHandle) => void} destroyKernel
 * @property {(kernel: KernelHandle, name: string | null, source: string) => void} addFunction
 * @property {(kernel: KernelHandle, frame: Frame) => void} setConstants
 *   Replaces them all with a copy of the frame's record.
 * @property {(kernel: KernelHandle, options: KernelOptions) => void} setOptions
 * @property {(kernel: KernelHandle, seed: bigint) => void} setSeed
 * @property {(kernel: KernelHandle, frame: Frame) => number} prepare
 *   Compiles for the frame's list of arguments and grid, and gives the number of components in a cell.
 * @property {(kernel: KernelHandle, frame: Frame, result: Float32Array, components: number) => void} run
 *   Fills `result`, and passes any warnings on to the user.
 * @property {(bytes: number) => ArrayBuffer} allocate Fresh storage, whose contents are unspecified.
 * @property {() => number} compileCount How many times this process has compiled a kernel.
 */

/** @type {Engine} */
const engine = require('./engine-node');

module.exports = engine;
