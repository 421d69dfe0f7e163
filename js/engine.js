// The one interface through which the rest of js/ reaches the engine. It follows include/weft.h.
'use strict';

/** @import { Frame } from './frame' */
/** @import { TypedArray } from './objects' */
/** @import { Watcher } from './turns' */
/** @import { Given } from './web/contexts' */
/** @import { Screen } from './web/screen' */

/**
 * Owns a device, a kernel, a plan or a buffer, or nothing yet. What it owns is freed when it is dropped.
 * @typedef {{ readonly number: number }} Handle
 */
/**
 * Only one that runs on a browser's WebGL has a screen.
 * @typedef {Handle & { screen?: Screen, showingOn?(given: Given): DeviceHandle }} DeviceHandle
 */
/** @typedef {{ device: string, fallbackReason: string | null }} Placement */
/** @typedef {'scan' | 'compact' | 'count' | 'exclusiveScan'} Primitive */

/**
 * @typedef {object} Folding
 * @property {string | null} fold As the `reduce` setting has it. Null for a kernel that folds nothing.
 * @property {boolean} isScatter
 * @property {number} axis Of a reduction, or -1 for all.
 */

/**
 * @typedef {object} KernelOptions
 * @property {'single' | 'double' | 'automatic'} precision
 * @property {boolean} dynamicOutput
 * @property {boolean} dynamicArguments
 * @property {boolean} likeCpuMode
 * @property {boolean} fastMath
 * @property {number} loopLimit Trips, or 0 for none.
 */

/**
 * @typedef {object} Definition
 * @property {string | null} name
 * @property {string} source
 * @property {boolean} isMapped
 * @property {boolean} isGlsl
 * @property {boolean} [isUnqualified] A call through a module is refused.
 * @property {boolean} [isAmbiguous] Every call is refused.
 * @property {boolean} returnsInteger
 * @property {bigint} integerParameters A bit for each.
 */

/**
 * A failure is thrown as an Error whose `code` names a weft_status, with `line` and `column` if it has a
 * position. A "call" is a frame that holds a kernel or a plan, the list of its arguments and the number of its
 * results.
 *
 * @typedef {object} Engine
 * @property {boolean} isInBrowser
 * @property {() => Handle} createHandle
 * @property {(handle: Handle) => void} empty Frees what it owns.
 * @property {<T extends object>(target: T) => { deref(): T | undefined }} referWeakly An object may have only one.
 *
 * @property {(name: string | null) => DeviceHandle} openDevice Null opens the best there is.
 * @property {() => string[]} listDevices
 * @property {(device: DeviceHandle) => string} describeDevice
 * @property {(device: DeviceHandle) => void} waitForDevice
 *
 * @property {(device: DeviceHandle, source: string) => Handle} createKernel
 * @property {(device: DeviceHandle, primitive: Primitive) => Handle} createPrimitive
 * @property {(kernel: Handle) => Placement} placementOf
 * @property {(kernel: Handle, definition: Definition) => void} define
 * @property {(kernel: Handle, source: string) => void} addFunctions
 * @property {(kernel: Handle) => void} clearFunctions
 * @property {(frame: Frame) => void} setConstants The frame holds a kernel, and a record that is copied.
 * @property {(kernel: Handle, options: KernelOptions) => void} setOptions
 * @property {(kernel: Handle, folding: Folding, sizes: number[]) => void} setFold The sizes are the grid's.
 * @property {(kernel: Handle, seed: bigint) => void} setSeed
 *
 * @property {(frame: Frame) => void} createBuffer
 *   The frame holds a device, the handle to fill, and then an array to copy, or 0 and a grid of zeros.
 * @property {(buffer: Handle, target: TypedArray) => void} readBuffer
 *
 * @property {(device: DeviceHandle) => Handle} createPlan
 * @property {(frame: Frame) => number} addStep The frame holds a plan, a kernel, its arguments and a grid.
 * @property {(plan: Handle, step: number) => void} addResult
 *
 * @property {(frame: Frame) => number[]} prepare
 *   Compiles a call, followed by the grid of a kernel's result, and gives the components in a cell of each result.
 * @property {(frame: Frame) => string} emit The frame is as for `prepare`, followed by the format.
 * @property {(kernelOrPlan: Handle) => string} explain
 * @property {(frame: Frame) => void} run Runs a kernel's call, followed by its results.
 * @property {<T>(frame: Frame, results: unknown, finish: () => T, watcher: Watcher, isReadAtOnce?: boolean)
 *   => Promise<T>} submit
 *   The same in the background, for a plan too. `results` holds their arrays, which nobody may touch until
 *   `finish` is called. `isReadAtOnce` says that `finish` reads their buffers.
 * @property {<T>(finish: () => T, watcher?: Watcher) => Promise<T>} inTurn
 *   Calls `finish` once all earlier submissions have settled.
 * @property {<T>(buffer: Handle, finish: () => T) => Promise<T>} whenReadable
 *   The same, once reading the buffer would not wait for a GPU either.
 *
 * @property {(bytes: number) => ArrayBuffer} allocate Fresh storage, whose contents are unspecified.
 * @property {(message: string) => void} warn
 * @property {() => number} compileCount How many times this process has compiled a kernel.
 */

/** @type {Engine} */
const engine = require('./engine-node');

module.exports = engine;
