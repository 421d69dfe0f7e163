// The types that the files of the WebAssembly engine share.
'use strict';

/** @import { GlDevice } from './gl-device' */
/** @import { Codecs } from './instance' */

/**
 * @typedef {object} Host
 * @property {boolean} isInBrowser
 * @property {string | null} defaultDevice
 * @property {() => Uint8Array} readBinary
 * @property {Codecs} codecs
 * @property {(message: string) => void} warn
 * @property {(action: () => void) => void} defer Calls an action on a later turn of the event loop. Only one may be
 *   pending.
 */

/**
 * @typedef {object} Device
 * @property {number} address The address of the weft_device. With a screen it may change, and reading it throws if the
 *   context is lost.
 * @property {{ glDevice: GlDevice }} [screen]
 */

module.exports = {};
