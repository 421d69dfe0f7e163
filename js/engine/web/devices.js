// Opens the devices of the WebAssembly engine: WebGL, the CPU and the interpreter.
'use strict';

const { Arena, failure } = require('./arena');
const { c } = require('./instance');
const { Screen } = require('./screen');
const { Handle } = require('./slots');

/** @import { CanvasSettings } from '../types' */
/** @import { Device } from './types' */

/** @type {Map<string | null, DeviceHandle>} */
const withoutScreens = new Map();

class DeviceHandle extends Handle {
  #name;

  /**
   * @param {string | null} name
   * @param {Device & { screen?: Screen }} device
   */
  constructor(name, device) {
    super({ kind: 'device', device });
    this.#name = name;
    this.screen = device.screen;
  }

  /**
   * Returns a device that draws on the program's canvas or context: this one, or a new one if this already draws
   * elsewhere.
   * @param {CanvasSettings} given
   * @returns {DeviceHandle}
   */
  showingOn(given) {
    return !this.screen || this.screen.adopt(given) ? this : onScreen(this.#name).showingOn(given);
  }
}

/**
 * Makes a WebGL device with a screen of its own. A slot lasts until its handle is collected, and a canvas may reach
 * that handle through the program's listeners. So only the handle holds the screen strongly.
 * @param {string | null} name
 */
function onScreen(name) {
  const screen = new WeakRef(new Screen());
  return new DeviceHandle(name, {
    get screen() {
      return screen.deref();
    },
    get address() {
      const { glDevice } = /** @type {Screen} */ (screen.deref());
      glDevice.checkAlive();
      return name === null ? glDevice.automaticDevice : glDevice.device;
    },
  });
}

/**
 * Opens a device. A WebGL device is never shared, because each GPU object has its own screen.
 * @param {string | null} name
 * @param {boolean} isInBrowser
 */
function openDevice(name, isInBrowser) {
  const isGl = name === 'gl' || name === 'gl:0';
  if (isInBrowser && (isGl || name === null) && Screen.isAvailable) return onScreen(name);
  if (isInBrowser && isGl) throw failure('DEVICE', 'This browser has no WebGL 2, or has it turned off');
  const device = withoutScreens.get(name) ?? new DeviceHandle(name, {
    address: Arena.use(arena => arena.made(c.weft_device_open(arena.text(name), arena.out, arena.error))),
  });
  withoutScreens.set(name, device);
  return device;
}

module.exports = { openDevice };
