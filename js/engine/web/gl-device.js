// Wraps a WebGL 2 context as a device of the engine: it manages the context's state, errors, fences and loss.
'use strict';

const { Arena, failure } = require('./arena');
const { c } = require('./instance');

/**
 * The references are weak, so that a context is collected when nothing on the page uses it. The engine sees it as lost.
 * @type {WeakRef<GlDevice>[]}
 */
const byNumber = [];
/** @type {WeakMap<object, GlDevice>} */
const byContext = new WeakMap();

const TESTS = /** @type {const} */ ([
  'BLEND', 'CULL_FACE', 'DEPTH_TEST', 'DITHER', 'RASTERIZER_DISCARD', 'SAMPLE_ALPHA_TO_COVERAGE', 'SAMPLE_COVERAGE',
  'STENCIL_TEST',
]);
const ZEROED_FOR_TRANSFERS = /** @type {const} */ ([
  'PACK_ROW_LENGTH', 'PACK_SKIP_PIXELS', 'PACK_SKIP_ROWS', 'UNPACK_ROW_LENGTH', 'UNPACK_IMAGE_HEIGHT',
  'UNPACK_SKIP_PIXELS', 'UNPACK_SKIP_ROWS', 'UNPACK_SKIP_IMAGES', 'UNPACK_FLIP_Y_WEBGL',
  'UNPACK_PREMULTIPLY_ALPHA_WEBGL',
]);

// Next to a read of this size, the cost of asking for errors is negligible.
const LARGE_READ_BYTES = 256 << 10;

class GlDevice {
  /** Whether the program has the canvas, and so can change the context's state. */
  isExposed = false;
  /** Whether the program is known to have the context too, and so may leave errors of its own in it. */
  isUsedByProgram = false;
  /** @type {object | null} The screen that uses it, if Weft made it and no two screens have shared it. */
  owner = null;
  /** Whether Weft has released the context on purpose. */
  isReleased = false;
  /** Whether a call may have failed, so that errors must be asked for. Asking waits for the browser's GPU process. */
  mayHaveFailed = false;
  /** Whether a program or a texture has had its first use since a read was last checked. */
  hasUntriedWork = false;
  /** @type {any[]} The WebGL objects, indexed by the GL names that C has for them. */
  objects = [null];
  /** @type {number[]} */
  unusedNames = [];
  /** @type {WebGLFramebuffer | null} The framebuffer that kernels draw on. */
  framebuffer = null;

  #hasBeenLost = false;
  #hasFailedToRead = false;
  #heldError = 0;
  /** Whether some work has been taken to have succeeded, without asking. */
  #hasUncheckedWork = false;
  /** @type {WebGLSync | null} */
  #fence = null;
  /** @type {WebGLFramebuffer | null} */
  #pixel = null;
  #noVertices;

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.gl = gl;
    this.#noVertices = gl.createVertexArray();
    this.checkAlive();
    gl.canvas.addEventListener('webglcontextlost', event => {
      this.#hasBeenLost = true;
      if (this.owner && !this.isReleased) event.preventDefault(); // The browser may then restore the canvas.
    });
    gl.getError();
    const number = byNumber.push(new WeakRef(this)) - 1;
    this.device = Arena.use(arena => arena.made(c.weft_web_open_context(number, arena.out, arena.error)));
    byContext.set(gl, this);
  }

  /**
   * Returns the device of a context. It is null for a new context, and for a restored one, which has lost its objects.
   * @param {WebGL2RenderingContext} gl
   */
  static of(gl) {
    const known = byContext.get(gl);
    return known && !known.isLost ? known : null;
  }

  /** @param {number} number */
  static at(number) {
    return byNumber[number].deref();
  }

  get isLost() {
    return this.#hasBeenLost ||= this.gl.isContextLost();
  }

  checkAlive() {
    if (!this.isLost) return;
    throw failure('DEVICE', 'The WebGL context has been lost, with all the textures in it. The GPU may have been ' +
    'reset, or the page may have too many contexts; make a new GPU, and its kernels, or use the default mode');
  }

  /** Sets all the state that the engine relies on, which the program may have changed. */
  enter() {
    const { gl } = this;
    if (!this.isExposed) return;
    if (this.isUsedByProgram) this.#drainErrors();
    this.mayHaveFailed ||= this.isUsedByProgram;
    for (const name of TESTS) gl.disable(gl[name]);
    for (const name of ZEROED_FOR_TRANSFERS) gl.pixelStorei(gl[name], 0);
    gl.pixelStorei(gl.PACK_ALIGNMENT, 4);
    gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);
    gl.pixelStorei(gl.UNPACK_COLORSPACE_CONVERSION_WEBGL, gl.BROWSER_DEFAULT_WEBGL);
    gl.bindBuffer(gl.PIXEL_PACK_BUFFER, null);
    gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, null);
    gl.bindVertexArray(this.#noVertices);
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.drawBuffers([gl.BACK]);
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.framebuffer);
    gl.colorMask(true, true, true, true);
    gl.enable(gl.SCISSOR_TEST);
  }

  /** Restores the canvas as the framebuffer, for the program's own drawing and reading. */
  leave() {
    const { gl } = this;
    if (!this.isExposed) return;
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.bindVertexArray(null);
    gl.disable(gl.SCISSOR_TEST);
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
  }

  /**
   * Returns and clears the pending error. GL keeps an error until it is asked for, so one in a draw is found at the
   * next read. If it may belong to work that was taken to have succeeded, no texture can be trusted, and the context
   * counts as lost.
   */
  takeError() {
    const { gl } = this;
    if (this.isLost) return gl.CONTEXT_LOST_WEBGL;
    const error = this.#heldError || (this.mayHaveFailed ? gl.getError() : gl.NO_ERROR);
    this.#hasBeenLost = error === gl.NO_ERROR ? this.#hasFailedToRead : this.#hasUncheckedWork;
    this.#hasUncheckedWork = !this.mayHaveFailed;
    this.#heldError = 0;
    this.mayHaveFailed = error !== gl.NO_ERROR || this.isUsedByProgram;
    this.#hasFailedToRead = false;
    return this.#hasBeenLost ? gl.CONTEXT_LOST_WEBGL : error;
  }

  /** Asks for the errors of earlier work, so that they are not confused with those of a call that may well fail. */
  settle() {
    if (this.#hasUncheckedWork && this.gl.getError()) this.#hasBeenLost = true;
    this.#hasUncheckedWork = false;
  }

  /**
   * Makes some calls, and returns whether GL accepted them. Any earlier error is kept for `takeError`.
   * @param {() => void} calls
   */
  accepts(calls) {
    this.#heldError = this.#drainErrors() || this.#heldError;
    calls();
    return !this.#drainErrors();
  }

  /** Clears the context's errors, and returns one of them, or 0. */
  #drainErrors() {
    let last = 0;
    for (let error; (error = this.gl.getError()) && !this.isLost;) last = error;
    return last;
  }

  /**
   * Decides, after a read, whether to ask for errors. That is skipped for a small job that has worked before, in a
   * context that only Weft can change, because such a job can fail only in its read.
   * @param {boolean} isRead
   * @param {number} bytes
   */
  noteRead(isRead, bytes) {
    this.#hasFailedToRead ||= !isRead;
    this.mayHaveFailed ||= !isRead || this.hasUntriedWork || this.isExposed || bytes >= LARGE_READ_BYTES;
    this.hasUntriedWork = false;
  }

  release() {
    this.isReleased = true;
    this.gl.getExtension('WEBGL_lose_context')?.loseContext();
  }

  expose() {
    this.isExposed = true;
    this.leave();
    return this;
  }

  setFence() {
    const { gl } = this;
    gl.deleteSync(this.#fence);
    this.#fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    gl.flush();
  }

  isPastFence() {
    const { gl } = this;
    return this.isLost || !this.#fence || gl.clientWaitSync(this.#fence, 0, 0) !== gl.TIMEOUT_EXPIRED;
  }

  /**
   * Waits for the GPU. The browsers' own `finish` does not wait, so this reads a pixel that is written after all else.
   */
  finish() {
    const { gl } = this;
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.#pixel ??= this.#makePixel());
    gl.scissor(0, 0, 1, 1);
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.framebuffer);
    this.mayHaveFailed = true;
  }

  #makePixel() {
    const { gl } = this;
    const [framebuffer, storage] = [gl.createFramebuffer(), gl.createRenderbuffer()];
    gl.bindRenderbuffer(gl.RENDERBUFFER, storage);
    gl.renderbufferStorage(gl.RENDERBUFFER, gl.RGBA8, 1, 1);
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.RENDERBUFFER, storage);
    return framebuffer;
  }
}

module.exports = { GlDevice };
