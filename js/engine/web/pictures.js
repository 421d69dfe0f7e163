// Reads the browser's own pictures, such as images, videos, canvases and bitmaps, whose pixels only the browser can
// give.
'use strict';

const { ValueError } = require('../../base/value-error');

const KINDS = new Set([
  'HTMLImageElement', 'HTMLVideoElement', 'HTMLCanvasElement', 'OffscreenCanvas', 'ImageBitmap', 'VideoFrame',
]);

/**
 * @type {OffscreenCanvasRenderingContext2D[]} Two 2D contexts: one that WebGL uploads from, and one that pixels are
 *   read from.
 */
const scratchContexts = [];

/** @param {any} value */
function isPicture(value) {
  return KINDS.has(value?.[Symbol.toStringTag]);
}

/**
 * Returns a picture's size. As in gpu.js, its `width` and `height` win where they are set. A video that has no frame
 * yet is empty.
 * @param {any} picture
 * @returns {[number, number]}
 */
function sizeOfPicture(picture) {
  const { naturalWidth, naturalHeight, videoWidth, videoHeight, displayWidth, displayHeight, width, height } = picture;
  if (naturalWidth === 0) {
    const state = picture.complete ? 'no picture; did it fail to load?' : 'not loaded yet; await its decode()';
    throw new ValueError(`is an image that has ${state}`);
  }
  if (picture.readyState < picture.HAVE_CURRENT_DATA && !picture.played.length) return [0, 0];
  if (width && height) return [width, height];
  return [naturalWidth ?? videoWidth ?? displayWidth ?? width, naturalHeight ?? videoHeight ?? displayHeight ?? height];
}

/**
 * Returns a 2D canvas that holds a copy.
 * @param {any} picture
 * @param {boolean} willReadFrequently
 */
function drawCopy(picture, willReadFrequently) {
  const [width, height] = sizeOfPicture(picture);
  const context = scratchContexts[Number(willReadFrequently)] ??= /** @type {OffscreenCanvasRenderingContext2D} */ (
    new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently })
  );
  Object.assign(context.canvas, { width, height });
  context.imageSmoothingEnabled = false;
  context.drawImage(picture, 0, 0, width, height);
  return context;
}

/**
 * Runs an action that reads pixels. A picture from another origin taints a canvas for good, so the scratch contexts are
 * dropped after a failure.
 * @template T
 * @param {() => T} action
 */
function readingPixels(action) {
  try {
    return action();
  } catch (/** @type {any} */ cause) {
    scratchContexts.length = 0;
    if (cause.name !== 'SecurityError') throw cause;
    throw new Error('a picture is from another origin, so the browser hides its pixels; serve it with CORS headers, ' +
      `and set its crossOrigin to 'anonymous'`, { cause });
  }
}

/** @param {any} picture */
function pixelsOfPicture(picture) {
  const [width, height] = sizeOfPicture(picture);
  if (width === 0 || height === 0) return { data: new Uint8ClampedArray(0), width, height };
  return readingPixels(() => drawCopy(picture, true).getImageData(0, 0, width, height));
}

/**
 * Has `upload` pass a picture to WebGL, and returns whether WebGL accepted it. WebGL takes a bitmap's colours
 * premultiplied by alpha, does not scale, and rejects some SVG images, so those go by way of a canvas.
 * @param {any} picture
 * @param {(source: TexImageSource, width: number, height: number) => boolean} upload
 */
function uploadPicture(picture, upload) {
  const [width, height] = sizeOfPicture(picture);
  const { naturalWidth, naturalHeight, videoWidth, videoHeight, srcset, src, currentSrc } = picture;
  const isScaled = (naturalWidth ?? videoWidth ?? width) !== width ||
    (naturalHeight ?? videoHeight ?? height) !== height || (naturalWidth && (srcset || src !== currentSrc));
  const isExact = !isScaled && picture[Symbol.toStringTag] !== 'ImageBitmap';
  return readingPixels(() =>
    (isExact && upload(picture, width, height)) || upload(drawCopy(picture, false).canvas, width, height));
}

module.exports = { isPicture, pixelsOfPicture, sizeOfPicture, uploadPicture };
