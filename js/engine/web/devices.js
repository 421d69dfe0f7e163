// Opens the devices of the WebAssembly engine: WebGL, the CPU and the interpreter.
'use strict';

const { Arena, failure } = require('./arena');
const { c } = require('./instance');
const { Screen } = require('./screen');
const { Handle } = require('./slots');

/** @import { CanvasSettings } from '../types' */
/** @import { GlDevice } from './gl-device' */
/** @import { Device } from './types' */

// These are the answers of `find` that src/web/devices.c knows, besides the address of a device.
const [NOT_OPENED, NO_WEBGL, CONTEXT_LOST] = [0, 1, 2];

/** @type {Device | null} The device of the present call. */
let current = null;

/** @type {(name: string | null) => boolean} */
const isGl = name => name === 'gl' || name === 'gl:0';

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

/** @param {string | null} name */
function addressOfDevice(name) {
  return Arena.use(arena => arena.made(c.weft_device_open(arena.text(name), arena.out, arena.error)));
}

/**
 * Makes a device with a screen of its own. A slot lasts until its handle is collected, and a canvas may reach that
 * handle through the program's listeners. So only the handle holds the screen strongly.
 * @param {string | null} name
 */
function onScreen(name) {
  const automatic = isGl(name) ? 0 : addressOfDevice(name);
  const screen = new WeakRef(new Screen(automatic !== 0));
  return new DeviceHandle(name, {
    get screen() {
      return screen.deref();
    },
    get address() {
      if (automatic) return automatic;
      const glDevice = /** @type {GlDevice} */ (screen.deref()?.find(true));
      glDevice.checkAlive();
      return glDevice.device;
    },
  });
}

/**
 * Opens a device. One that may use WebGL is never shared, because each GPU object has its own screen.
 * @param {string | null} name
 * @param {boolean} isInBrowser
 */
function openDevice(name, isInBrowser) {
  if (isInBrowser && isGl(name) && !Screen.isAvailable) {
    throw failure('DEVICE', 'This browser has no WebGL 2, or has it turned off');
  }
  if (isInBrowser && (isGl(name) || name === null || name === 'gpu')) return onScreen(name);
  const device = withoutScreens.get(name) ?? new DeviceHandle(name, { address: addressOfDevice(name) });
  withoutScreens.set(name, device);
  return device;
}

/**
 * Makes a device the one for which C finds a context, and returns its address.
 * @param {Device} device
 */
function enter(device) {
  return (current = device).address;
}

const screenImports = {
  /** @param {boolean} mayOpen */
  find(mayOpen) {
    const screen = current?.screen;
    const glDevice = screen?.find(mayOpen);
    if (glDevice) return glDevice.isLost ? CONTEXT_LOST : glDevice.device;
    return !screen || screen.wasRefused ? NO_WEBGL : NOT_OPENED;
  },
};

module.exports = { enter, openDevice, screenImports };
