// Finds the canvas that a kernel draws on, and the device that can draw on a given canvas.
'use strict';

/** @import { CanvasSettings, DeviceHandle } from '../engine/types' */
/** @import { Owner } from '../settings/types' */

/**
 * Returns the device for kernels that have been given this canvas and context.
 * @param {DeviceHandle | null} device
 * @param {CanvasSettings} given
 */
function deviceShowingOn(device, given) {
  return device?.showingOn?.(given) ?? device;
}

/** @param {Owner} owner */
function canvasOf({ settings, device }) {
  return settings.canvas ?? device?.screen?.canvas ?? null;
}

module.exports = { canvasOf, deviceShowingOn };
