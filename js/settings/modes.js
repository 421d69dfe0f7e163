// Defines what each value of the `mode` setting means, and opens the device for it.
'use strict';

const { isGpuDevice } = require('../base/objects');
const engine = require('../engine');

/** @import { Mode } from './types' */

/**
 * @param {Mode['backend']} backend
 * @param {string | null} device
 * @returns {Mode}
 */
function mode(backend, device) {
  const dev = backend === 'dev';
  const cpu = dev || backend === 'cpu';
  const textures = backend === 'gpu' || backend === 'webgpu';
  return { backend, device, cpu, float64: cpu, widens: !cpu, textures, dev, async: false };
}

/**
 * @param {Mode} given
 * @returns {Mode}
 */
function inFloat64(given) {
  return { ...given, float64: true, widens: false };
}

/**
 * @param {Mode} given
 * @param {string | null} precision The `precision` setting.
 * @returns {Mode}
 */
function underPrecision(given, precision) {
  return precision === 'double' ? inFloat64(given) : precision === 'single' ? { ...given, widens: false } : given;
}

/** @type {Record<string, Mode>} */
const MODES = {
  gpu: mode('gpu', null),
  async: { ...mode('gpu', null), async: true },
  native: mode('gpu', 'cpu'),
  cuda: mode('gpu', 'cuda'),
  headlessgl: mode('gpu', 'gl'),
  webgl: mode('gpu', 'gl'),
  webgl2: mode('gpu', 'gl'),
  webgpu: { ...mode('webgpu', 'webgpu'), async: true },
  webasm: mode('webasm', 'cpu'),
  cpu: mode('cpu', 'cpu'),
  dev: mode('dev', null),
};

/** @type {Map<string | null, boolean>} */
const devicesTried = new Map();

/**
 * Returns an error with gpu.js's wording, followed by the reason.
 * @param {string} name
 * @param {string} reason
 * @param {ErrorOptions} [options]
 */
function unsupportedMode(name, reason, options) {
  return new Error(`A requested mode of "${String(name)}" and is not supported: ${reason}`, options);
}

/**
 * @param {unknown} error
 * @returns {error is Error}
 */
function isMissingDevice(error) {
  return /** @type {{ code?: string }} */ (error).code === 'WEFT_ERROR_DEVICE';
}

/** @param {string} name */
function modeNamed(name) {
  if (Object.hasOwn(MODES, name)) return MODES[name];
  const names = Object.keys(MODES).map(key => `'${key}'`).join(', ');
  throw unsupportedMode(name, `use one of ${names}`);
}

/**
 * Returns the device that a mode runs on, or null in dev mode.
 * @param {string} name
 * @param {unknown} asked The `device` setting, which chooses among those that the mode allows.
 */
function openDeviceFor(name, asked) {
  const { dev, device } = modeNamed(name);
  const gpuDevice = isGpuDevice(asked) ? asked : null;
  const kind = gpuDevice ? 'webgpu' : asked === 'interpreter' ? 'cpu' : String(asked).split(':')[0];
  if (asked !== null && ((typeof asked !== 'string' && !gpuDevice) || dev || (device && kind !== device))) {
    throw new Error(`mode '${name}' cannot run on the device '${String(asked)}'; see GPU.listDevices()`);
  }
  try {
    if (device === 'webgpu') return engine.openWebGpu(gpuDevice);
    return dev ? null : engine.openDevice(/** @type {string | null} */ (asked) ?? device);
  } catch (cause) {
    throw isMissingDevice(cause) && asked === null ? unsupportedMode(name, cause.message, { cause }) : cause;
  }
}

function listDevices() {
  const names = engine.listDevices();
  names.splice(names.indexOf('cpu'), 0, 'webgpu');
  return names.map(name => {
    try {
      const device = name === 'webgpu' ? engine.openWebGpu(null) : engine.openDevice(name);
      if (device.link?.refusal) return { name, available: false, description: device.link.refusal };
      return { name, available: true, description: engine.describeDevice(device) };
    } catch (error) {
      if (!isMissingDevice(error)) throw error;
      return { name, available: false, description: error.message };
    }
  });
}

/**
 * Returns whether a mode's device opens. Each is tried once, since looking for a driver is slow.
 * @param {string} name
 */
function isModeAvailable(name) {
  const { device } = modeNamed(name);
  if (!devicesTried.has(device)) {
    try {
      engine.openDevice(device);
      devicesTried.set(device, true);
    } catch (error) {
      if (!isMissingDevice(error)) throw error;
      devicesTried.set(device, false);
    }
  }
  return devicesTried.get(device) === true;
}

module.exports = { inFloat64, isModeAvailable, listDevices, modeNamed, openDeviceFor, underPrecision };
