// Reads an image for an exported kernel. ../export-parts.js says what a file here may use.
'use strict';

/** @import { CoreInput, Grid } from './types' */

/** @typedef {{ data: ArrayLike<number>, width: number, height: number }} Pixels RGBA pixels, with the top row first. */

/**
 * @param {any} value An image, a list of them, or the result of a graphical pipeline kernel.
 * @param {CoreInput} input
 * @returns {Grid}
 */
function readImage(value, { label, rank }) {
  const images = (rank === 3 && Array.isArray(value) ? value : [value]).map(pixelsOf);
  const { width, height } = images[0] ?? { width: 0, height: 0 };
  const length = 4 * width * height;
  const fits = images.every(image => image?.width === width && image.height === height && image.data.length === length);
  if (!fits || Array.isArray(value) !== (rank === 3)) {
    const kind = rank === 3 ? 'an array of images of one size' : 'an image';
    throw new TypeError(`${label} must be ${kind}, as when the kernel was exported`);
  }
  const data = new Uint8ClampedArray(length * images.length);
  images.forEach((image, index) => data.set(/** @type {Pixels} */ (image).data, index * length));
  return { data, size: [width, height, images.length].slice(0, rank) };
}

/**
 * @param {any} image
 * @returns {Pixels | null}
 */
function pixelsOf(image) {
  if (typeof image?.toArray === 'function') return pixelsOfColors(image.toArray());
  if (image?.data?.BYTES_PER_ELEMENT === 1 || Array.isArray(image?.data)) return image;
  const width = image?.naturalWidth ?? image?.videoWidth ?? image?.width;
  const height = image?.naturalHeight ?? image?.videoHeight ?? image?.height;
  if (!(width > 0 && height > 0)) return null;
  const context = image.getContext?.('2d') ?? drawnCopy(image, width, height);
  return context?.getImageData ? { data: context.getImageData(0, 0, width, height).data, width, height } : null;
}

/**
 * Returns a context that holds the picture, where the host can make one.
 * @param {unknown} image
 * @param {number} width
 * @param {number} height
 */
function drawnCopy(image, width, height) {
  const { OffscreenCanvas } = /** @type {any} */ (globalThis);
  const context = OffscreenCanvas ? new OffscreenCanvas(width, height).getContext('2d') : null;
  context?.drawImage(image, 0, 0);
  return context;
}

/**
 * @param {any} rows Rows of colours from 0 to 1, with the bottom row first.
 * @returns {Pixels | null} The pixels, or null unless each channel stands for a byte.
 */
function pixelsOfColors(rows) {
  if (!Array.isArray(rows) || !rows.every(Array.isArray)) return null;
  const channels = [...rows].reverse().flat().flatMap(color => Array.from(color, Number));
  const data = Uint8ClampedArray.from(channels, channel => channel * 255);
  const areBytes = channels.every((channel, index) => Math.fround(channel) === Math.fround(data[index] / 255));
  return areBytes ? { data, width: rows[0]?.length, height: rows.length } : null;
}

module.exports = { readImage, pixelsOf, drawnCopy, pixelsOfColors };
