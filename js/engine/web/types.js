// The type of a device, which the files of the WebAssembly engine share.
'use strict';

/** @import { GlDevice } from './gl-device' */

/**
 * @typedef {object} Device
 * @property {number} address The address of the weft_device. For WebGL by name it may change, and reading it
 *   throws if the context is lost.
 * @property {{ find(mayOpen: boolean): GlDevice | null, isOptional: boolean, wasRefused: boolean }} [screen]
 */

module.exports = {};
