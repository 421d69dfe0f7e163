// Shows the pictures of a graphical kernel on its canvas, and reads them back for `getPixels`.
'use strict';

const engine = require('../engine');
const { drawings, flipRows } = require('../values/images');
const { canvasOf } = require('./canvas');

/** @import { TypedArray } from '../base/objects' */
/** @import { Handle, WebGpuLink } from '../engine/types' */
/** @import { Owner } from '../settings/types' */
/** @import { Storage } from '../values/storage' */

/**
 * Where pictures of one size are shown: through a 2D context if `image` is set, or else through a screen or a WebGPU
 * context if there is one.
 * @typedef {{ canvas: any, width: number, height: number, isOnScreen: boolean, context: any, image: any }} Target
 */

/** @type {WeakMap<object, number>} The sequence number of the picture that each canvas shows. */
const shownOn = new WeakMap();
let pictureCount = 0;

/**
 * Resizes the canvas only if it must, because setting either size clears it.
 * @param {Target} target
 */
function fit({ canvas, width, height }) {
  if (canvas.width !== width) canvas.width = width;
  if (canvas.height !== height) canvas.height = height;
}

/** Holds the last picture of a graphical kernel, and the canvas that shows it. */
class Surface {
  #owner;
  #width = 0;
  #height = 0;
  /** @type {(() => TypedArray) | null} */
  #read = null;
  /** @type {Target | null} */
  #target = null;

  /** @param {Owner} owner */
  constructor(owner) {
    this.#owner = owner;
  }

  /**
   * Prepares for a picture of this size. The canvas is left alone, since it may be an argument.
   * @param {number} width
   * @param {number} height
   */
  begin(width, height) {
    const { mode, device, settings } = this.#owner;
    if (!engine.isInBrowser && settings.context?.createShader && !settings.pipeline) {
      throw new Error('in Node, Weft cannot draw into a WebGL context; leave out the context setting, and read the ' +
        'picture with getPixels()');
    }
    const canvas = (device?.screen || device?.link) && settings.pipeline ? null : canvasOf(this.#owner);
    if (!canvas && mode.cpu && !mode.dev) throw new Error('no canvas available for using graphical output');
    const isResized = width !== this.#width || height !== this.#height;
    if (isResized || canvas !== this.#target?.canvas) this.#target = canvas && this.#targetOn(canvas, width, height);
    if (isResized) this.#read = null;
    this.#width = width;
    this.#height = height;
  }

  fitCanvas() {
    if (this.#target) fit(this.#target);
  }

  /**
   * @param {any} canvas
   * @param {number} width
   * @param {number} height
   * @returns {Target}
   */
  #targetOn(canvas, width, height) {
    const gpuContext = this.#owner.device?.link && canvas.getContext?.('webgpu');
    if (gpuContext?.configure) return { canvas, width, height, isOnScreen: false, context: gpuContext, image: null };
    const isOnScreen = Boolean(this.#owner.device?.screen?.showsOn(canvas));
    const context = isOnScreen ? null : canvas.getContext?.('2d');
    if (engine.isInBrowser && !isOnScreen && !context) {
      throw new Error(canvas.getContext
        ? 'the CPU paints through a 2D context, and the canvas has one of another kind; pass a fresh canvas'
        : 'the canvas setting is not a canvas; pass the element itself, or an OffscreenCanvas');
    }
    return { canvas, width, height, isOnScreen, context, image: context?.createImageData?.(width, height) };
  }

  /**
   * @param {TypedArray | (() => TypedArray)} picture The pixels with the top row first, or a function that returns a
   *   fresh copy of them.
   * @param {Handle} [buffer] The engine's buffer that holds the picture.
   */
  show(picture, buffer) {
    const read = typeof picture === 'function' ? picture : () => picture.slice();
    this.keep(read)(read, buffer);
  }

  /**
   * Makes a picture the one that is read from now on. Returns a function that puts it on the canvas, unless a later one
   * has got there first.
   * @param {() => TypedArray} read
   * @returns {(read: () => TypedArray, buffer?: Handle) => void}
   */
  keep(read) {
    const [target, number] = [this.#target, ++pictureCount];
    this.#read = read;
    if (!target) return () => {};
    const { canvas, width, height, context, image } = target;
    const screen = target.isOnScreen ? this.#owner.device?.screen : null;
    drawings.set(canvas, () => ({ data: read(), width, height }));
    return (readOwn, buffer) => {
      if ((shownOn.get(canvas) ?? 0) > number) return;
      shownOn.set(canvas, number);
      fit(target);
      if (buffer) screen?.show(buffer);
      if (!image) return;
      if (image.data.set) image.data.set(readOwn());
      else readOwn().forEach((byte, index) => image.data[index] = byte);
      context.putImageData(image, 0, 0);
    };
  }

  /**
   * Makes a picture that is on a WebGPU device the one that is read from now on, and puts it on the canvas.
   * @param {() => TypedArray} read
   * @param {Storage} picture
   */
  async showFromWebGpu(read, picture) {
    const link = /** @type {WebGpuLink} */ (this.#owner.device?.link);
    const target = this.#target;
    const paint = this.keep(read);
    if (target?.image) {
      const pixels = await picture.fetch(link);
      return paint(() => pixels);
    }
    paint(read);
    if (target?.context?.configure) await link.show(picture.handle, target.context, target.width);
  }

  /** @param {boolean} [flip] Whether the first row is `thread.y = 0`, the bottom of the picture. */
  getPixels(flip) {
    if (!this.#owner.settings.graphical) throw new Error('getPixels needs a graphical kernel; set graphical: true');
    if (!this.#width) throw new Error('the kernel has drawn nothing yet; call it before getPixels');
    if (!this.#read) return new Uint8ClampedArray(this.#width * this.#height * 4);
    return flip ? flipRows(this.#read(), this.#height) : this.#read();
  }
}

module.exports = { Surface };
