// A screen chooses the WebGL context in which one GPU object's kernels run.
//
// A page may have only about 16 contexts, each compiles its own shaders, and programs often make a new GPU for each
// call. So GPUs share one hidden context, until a GPU draws a picture or the program asks for its canvas or context.
// From then on it has one of its own, as in gpu.js. Textures follow when they are next read.
'use strict';

const { Arena, failure } = require('./arena');
const { glDeviceFor, abandon, newGlDevice, newContext, reclaim } = require('./contexts');
const { c } = require('./instance');
const { slotAt } = require('./slots');

/** @import { CanvasSettings, Handle } from '../types' */
/** @import { GlDevice } from './gl-device' */

/** @type {{ glDevice: GlDevice, userCount: number } | null} */
let shared = null;
/** @type {boolean | undefined} */
let hasWebGL2;

class Screen {
  /** @type {GlDevice | null} */
  #glDevice = null;

  static get isAvailable() {
    if (hasWebGL2 !== undefined) return hasWebGL2;
    const gl = newContext();
    if (gl) shared = { glDevice: newGlDevice(gl), userCount: 0 };
    return hasWebGL2 = Boolean(gl);
  }

  get glDevice() {
    if (this.#glDevice && !this.#glDevice.isReleased) return this.#glDevice;
    if (!shared || shared.glDevice.isLost) shared = { glDevice: newGlDevice(), userCount: 0 };
    shared.userCount++;
    return this.#glDevice = shared.glDevice;
  }

  get canvas() {
    return this.#ownGlDevice().gl.canvas;
  }

  get context() {
    const glDevice = this.#ownGlDevice();
    glDevice.isUsedByProgram = true;
    return glDevice.gl;
  }

  /**
   * Switches to the program's canvas or context, unless the screen already draws on another. Returns whether it serves
   * them.
   * @param {CanvasSettings} given
   */
  adopt(given) {
    if (this.#glDevice?.isReleased) this.#glDevice = null;
    const wanted = glDeviceFor(given, this);
    if (this.#glDevice && !wanted) reclaim(this.#glDevice);
    if (wanted && !this.#glDevice?.isExposed) this.#glDevice = wanted;
    return !wanted || wanted === this.#glDevice;
  }

  /**
   * Returns whether `show` draws on this canvas.
   * @param {unknown} canvas
   */
  showsOn(canvas) {
    return Boolean(this.#glDevice?.isExposed) && canvas === this.#glDevice?.gl.canvas;
  }

  /** @param {Handle} image An image buffer of the size of the canvas. */
  show(image) {
    const { gl, device } = this.glDevice;
    this.glDevice.checkAlive();
    if (gl.drawingBufferWidth !== gl.canvas.width || gl.drawingBufferHeight !== gl.canvas.height) {
      throw failure('LIMIT', `The browser will not show a canvas of ${gl.canvas.width} by ${gl.canvas.height}`);
    }
    Arena.use(arena => arena.check(c.weft_web_show(slotAt(image.number, 'buffer').address, device, arena.error)));
  }

  close() {
    if (this.#glDevice) abandon(this.#glDevice, this);
  }

  #ownGlDevice() {
    if (this.#glDevice?.isExposed) return this.#glDevice;
    const hasOtherUsers = shared?.userCount !== (this.#glDevice === shared?.glDevice ? 1 : 0);
    const glDevice = shared && !hasOtherUsers && !shared.glDevice.isLost ? shared.glDevice : newGlDevice();
    if (glDevice === shared?.glDevice) shared = null;
    glDevice.owner = this;
    return this.#glDevice = glDevice.expose();
  }
}

module.exports = { Screen };
