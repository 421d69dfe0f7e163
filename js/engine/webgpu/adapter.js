// Asks for a WebGPU adapter, and for a device with that adapter's real limits.
'use strict';

/** @import { Provider } from './types' */

// A device has the specification's defaults for any limit that is not asked for.
const LIMITS = [
  'maxBufferSize', 'maxStorageBufferBindingSize', 'maxStorageBuffersPerShaderStage', 'maxComputeWorkgroupsPerDimension',
];

/** @param {Provider} provider */
async function requestDevice(provider) {
  const reason = provider.whyAbsent();
  if (reason) throw new Error(reason);
  const gpu = await provider.load();
  const adapter = await gpu.requestAdapter({ powerPreference: 'high-performance' });
  if (!adapter) throw new Error('WebGPU has no adapter here: the GPU or its driver is missing, or has been blocked');
  const requiredLimits = Object.fromEntries(LIMITS.map(name => [name, adapter.limits[name]]));
  return { adapter, device: await adapter.requestDevice({ label: 'Weft', requiredLimits }) };
}

/**
 * Returns what the engine needs to know of a device: the numbers of weft_webgpu_note_adapter, and a description.
 * @param {any} device
 * @param {any} adapter It is null for the program's own device.
 * @returns {[number[], string]}
 */
function describeDevice(device, adapter) {
  const info = device.adapterInfo ?? adapter?.info ?? {};
  const { maxStorageBuffersPerShaderStage, maxComputeWorkgroupsPerDimension } = device.limits;
  const isFallback = Boolean(info.isFallbackAdapter ?? adapter?.isFallbackAdapter);
  const words = [info.vendor, info.architecture, info.device, info.description].filter(Boolean);
  return [[maxStorageBuffersPerShaderStage, maxComputeWorkgroupsPerDimension, Number(isFallback)],
    words.join(', ') || 'an unnamed adapter'];
}

module.exports = { describeDevice, requestDevice };
