// Supplies the `canvas` and the `context` that gpu.js programs expect every GPU and kernel to have.
'use strict';

const engine = require('../engine');
const { modeNamed } = require('../settings/modes');

/** @import { DeviceHandle } from '../engine/types' */
/** @import { Environment } from '../settings/types' */

/**
 * Stands in for a WebGL context. Programs call these methods around their timings, and hand the object to
 * another GPU so as to share textures.
 */
class Context {
  NO_ERROR = 0;
  #modeName;
  #device;

  /**
   * @param {string} modeName
   * @param {DeviceHandle} device
   */
  constructor(modeName, device) {
    this.#modeName = modeName;
    this.#device = device;
  }

  /** Does nothing, because a call has submitted its work by the time it returns. */
  flush() {}

  finish() {
    engine.waitForDevice(this.#device);
  }

  /** Reports no error, because Weft throws errors where they happen. */
  getError() {
    return this.NO_ERROR;
  }

  /**
   * Returns the name of the mode that a GPU with this context runs in.
   * @param {any} context
   * @param {string | undefined} asked The `mode` setting. As in gpu.js, a context that can hold textures overrides it.
   */
  static modeNameFor(context, asked) {
    if (context instanceof Context) {
      return asked && !modeNamed(context.#modeName).textures ? asked : context.#modeName;
    }
    // In Node, Weft cannot draw with another library's WebGL context, but the kernels' values are the same without it.
    if (typeof context.createShader === 'function') {
      return engine.isInBrowser && asked && modeNamed(asked).device === 'gl' ? asked : 'gpu';
    }
    if (typeof context.putImageData === 'function' && asked === 'cpu') return asked;
    throw new Error('unknown Context: expected the context of another GPU, a WebGL context or a GPUDevice');
  }
}

/**
 * Makes a real canvas if the host can, because gpu.js's cpu mode paints on one.
 * @returns {object | null}
 */
function hostCanvas() {
  const { document, OffscreenCanvas } = /** @type {any} */ (globalThis);
  return document?.createElement?.('canvas') ?? (OffscreenCanvas ? new OffscreenCanvas(0, 0) : null);
}

/**
 * Gives a new kernel the canvas and the context that it lacks. A screen makes those only when they are asked for.
 * @param {{ canvas: any, context: any }} settings
 * @param {Pick<Environment, 'mode' | 'modeName' | 'device'>} environment
 */
function supplyCanvasAndContext(settings, { mode, modeName, device }) {
  if (device?.screen) return;
  if (!mode.cpu) {
    settings.canvas ??= (engine.isInBrowser && hostCanvas()) || {};
    settings.context ??= new Context(modeName, /** @type {DeviceHandle} */ (device));
  } else if (!mode.dev) {
    settings.canvas ??= settings.context?.canvas ?? hostCanvas();
    settings.context ??= settings.canvas?.getContext?.('2d') ?? null;
  }
}

/** @type {WeakMap<DeviceHandle, object>} */
const standIns = new WeakMap();

/**
 * Returns the context of a device's screen, or a stand-in if the browser gives it none.
 * @param {DeviceHandle | null} device
 */
function contextOfScreen(device) {
  if (!device?.screen) return null;
  const context = standIns.get(device) ?? device.screen.context;
  return context ?? standIns.set(device, new Context('gpu', device)).get(device);
}

module.exports = { Context, contextOfScreen, supplyCanvasAndContext };
