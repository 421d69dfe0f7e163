// The engine in Node: the addon built from bindings/node.
'use strict';

const { kMaxLength } = require('node:buffer');
const { existsSync } = require('node:fs');
const path = require('node:path');

/** @import { DeviceHandle, Engine } from './engine' */

// weft.h's flags for a kernel.
const DYNAMIC_OUTPUT = 1;
const DYNAMIC_ARGUMENTS = 2;
const CPU_MODE_LOOPS = 4;

// Below this, zeroing costs less than the detour that avoids it.
const LARGE_BYTES = 16 << 10;

/**
 * Loaded with the first device, so that a program that never makes a GPU does not pay for it.
 * @type {Record<string, (...values: unknown[]) => any>}
 */
let addon;

/**
 * Devices stay open, because programs often make a new GPU for each call.
 * @type {Map<string | null, DeviceHandle>}
 */
const devices = new Map();

function loadAddon() {
  const root = path.join(__dirname, '..');
  const file = path.resolve(process.env.WEFT_ADDON || path.join(root, 'build', 'weft.node'));
  if (!existsSync(file)) throw new Error(`Weft's addon is not at ${file}; run "make build" in ${root}`);
  return require(file);
}

/** @type {Engine} */
const engine = {
  openDevice(name) {
    addon ??= loadAddon();
    const device = devices.get(name) ?? addon.openDevice(name);
    devices.set(name, device);
    return device;
  },

  deviceName: device => addon.deviceName(device),
  createKernel: (device, source) => addon.createKernel(device, source),
  destroyKernel: kernel => addon.destroyKernel(kernel),
  addFunction: (kernel, name, source) => addon.addFunction(kernel, name, source),
  setConstants: (kernel, frame) => addon.setConstants(kernel, frame.fields, frame.objects),
  setSeed: (kernel, seed) => addon.setSeed(kernel, seed),
  prepare: (kernel, frame) => addon.prepare(kernel, frame.fields, frame.objects),
  compileCount: () => addon?.compileCount() ?? 0,

  setOptions(kernel, options) {
    const flags =
      (options.dynamicOutput ? DYNAMIC_OUTPUT : 0) |
      (options.dynamicArguments ? DYNAMIC_ARGUMENTS : 0) |
      (options.cpuModeLoops ? CPU_MODE_LOOPS : 0);
    addon.setOptions(kernel, options.float64, flags, options.loopLimit);
  },

  run(kernel, frame, result, components) {
    /** @type {string[] | undefined} */
    const warnings = addon.run(kernel, frame.fields, frame.objects, result, components);
    warnings?.forEach(message => process.emitWarning(message, 'WeftWarning'));
  },

  allocate(bytes) {
    if (bytes < LARGE_BYTES) return new ArrayBuffer(bytes);
    if (bytes > kMaxLength) throw new RangeError(`an array of ${bytes} bytes is too large for this version of Node`);
    const buffer = /** @type {ArrayBuffer} */ (Buffer.allocUnsafeSlow(bytes).buffer);
    addon.preferHugePages(buffer);
    return buffer;
  },
};

module.exports = engine;
