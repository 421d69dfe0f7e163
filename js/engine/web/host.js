// The type of what a browser or Node provides to the WebAssembly engine.
'use strict';

/** @import { TypedArray } from '../../base/objects' */
/** @import { Provider } from '../webgpu/types' */

/** @typedef {{ terminate(): unknown }} HostWorker */

/**
 * @typedef {object} Host
 * @property {boolean} isInBrowser
 * @property {string | null} defaultDevice
 * @property {() => Uint8Array} readBinary
 * @property {{ TextEncoder: new () => any, TextDecoder: new () => any }} codecs
 * @property {string[]} environment The variables that the engine reads, each as `NAME=value`.
 * @property {string} remark Tells users why this engine runs, or why it has only one thread. It may be empty.
 * @property {number} coreCount It is 1 where workers cannot share memory.
 * @property {boolean} mayBlock Whether this thread may sleep.
 * @property {(text: string, data: object, onEnd: () => void) => HostWorker} startWorker Starts a worker that calls the
 *   function with this text on `data`, and does not keep the program running. It throws if it may not.
 * @property {Provider} webGpu
 * @property {(bytes: number) => ArrayBuffer} allocate
 * @property {(target: TypedArray, source: TypedArray, offset: number) => void} [copyShared] Does what `target.set`
 *   does for arrays of one class, and sooner if they are long and one is in shared memory.
 * @property {(message: string) => void} warn
 * @property {(action: () => void) => void} defer Calls an action on a later turn of the event loop. Only one may be
 *   pending.
 */

module.exports = {};
