// A screen chooses the WebGL context in which one GPU object's kernels run.
//
// A page may have only about 16 contexts, each compiles its own shaders, and programs often make a new GPU for each
// call. So GPUs share one hidden context, until a GPU draws a picture or the program asks for its canvas or context.
// From then on it has one of its own, as in gpu.js. Textures follow when they are next read.
//
// The screen of the automatic device makes no context until one is needed, and does without if there is none.
'use strict';

const { Arena, failure } = require('./arena');
const { abandon, contextAmong, glDeviceFor, newCanvas, newGlDevice, reclaim } = require('./contexts');
const { GlDevice } = require('./gl-device');
const { c } = require('./instance');
const { slotAt } = require('./slots');

/** @import { CanvasSettings, Handle } from '../types' */

/** @type {{ glDevice: GlDevice, userCount: number } | null} */
let shared = null;

/** Returns the hidden context's record, after making that if need be. It is null if the browser refuses. */
function openShared() {
  if (shared && !shared.glDevice.isLost) return shared;
  const glDevice = newGlDevice();
  return shared = glDevice && { glDevice, userCount: 0 };
}

class Screen {
  /** @type {GlDevice | null} */
  #glDevice = null;
  #wasRefused = false;
  /** @type {object | null} The canvas of a screen that could not have a context. */
  #plainCanvas = null;

  /** @param {boolean} isOptional Whether the CPU does the work when there is no WebGL. */
  constructor(isOptional) {
    this.isOptional = isOptional;
  }

  static get isAvailable() {
    return Boolean(openShared());
  }

  /** Whether the browser has refused the screen a context. */
  get wasRefused() {
    return this.#wasRefused;
  }

  /**
   * Returns the screen's context, which may be lost, or null if it has none.
   * @param {boolean} mayOpen Whether to make one if need be.
   */
  find(mayOpen) {
    if (this.#glDevice && !this.#glDevice.isReleased) return this.isOptional ? this.#restored() : this.#glDevice;
    const found = shared?.glDevice.isLost === false ? shared : mayOpen && !this.#wasRefused ? openShared() : null;
    if (found) found.userCount++;
    else if (mayOpen) this.#refuse();
    return this.#glDevice = found && found.glDevice;
  }

  get canvas() {
    return this.#plainCanvas ?? this.#ownGlDevice()?.gl.canvas ?? (this.#plainCanvas = newCanvas());
  }

  get context() {
    const glDevice = this.#plainCanvas ? null : this.#ownGlDevice();
    if (glDevice) glDevice.isUsedByProgram = true;
    return glDevice?.gl;
  }

  /**
   * Switches to the program's canvas or context, unless the screen already draws on another. Returns whether it serves
   * them.
   * @param {CanvasSettings} given
   */
  adopt(given) {
    if (this.#glDevice?.isReleased) this.#glDevice = null;
    if (this.isOptional && contextAmong(given)?.isContextLost?.()) return true;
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

  /**
   * Draws a picture on the canvas. One whose context is lost stays blank until the browser restores it.
   * @param {Handle} image An image buffer of the size of the canvas.
   */
  show(image) {
    const glDevice = /** @type {GlDevice} */ (this.find(true));
    if (this.isOptional && (!glDevice || glDevice.isLost)) return;
    const { gl, device } = glDevice;
    glDevice.checkAlive();
    if (gl.drawingBufferWidth !== gl.canvas.width || gl.drawingBufferHeight !== gl.canvas.height) {
      throw failure('LIMIT', `The browser will not show a canvas of ${gl.canvas.width} by ${gl.canvas.height}`);
    }
    Arena.use(arena => arena.check(c.weft_web_show(slotAt(image.number, 'buffer').address, device, arena.error)));
  }

  close() {
    if (this.#glDevice) abandon(this.#glDevice, this);
  }

  #refuse() {
    if (!this.isOptional) throw failure('DEVICE', 'The browser will not make another WebGL 2 context');
    this.#wasRefused = true;
    return null;
  }

  /** Returns the screen's device, or a new one in its place if its context has been lost and restored. */
  #restored() {
    const before = /** @type {GlDevice} */ (this.#glDevice);
    if (!before.isLost || before.gl.isContextLost()) return before;
    const { owner, isUsedByProgram } = before;
    const after = GlDevice.of(before.gl) ?? Object.assign(new GlDevice(before.gl), { owner, isUsedByProgram });
    return this.#glDevice = after.expose();
  }

  #ownGlDevice() {
    if (this.#glDevice?.isExposed) return this.#glDevice;
    const hasOtherUsers = shared?.userCount !== (this.#glDevice === shared?.glDevice ? 1 : 0);
    const glDevice = shared && !hasOtherUsers && !shared.glDevice.isLost ? shared.glDevice : newGlDevice();
    if (!glDevice) return this.#refuse();
    if (glDevice === shared?.glDevice) shared = null;
    glDevice.owner = this;
    return this.#glDevice = glDevice.expose();
  }
}

module.exports = { Screen };
