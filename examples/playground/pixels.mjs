// Prepares the pixels that go into a kernel and come out of it.

// Black and white both show against either of these.
const LIGHT_BACKDROP = '#ddd';
const DARK_BACKDROP = '#444';

/**
 * Returns the context of a new canvas, on which the picture has been drawn at this size.
 * @param {ImageBitmap | OffscreenCanvas} picture
 * @param {number} width
 * @param {number} height
 */
function drawnAt(picture, width, height) {
  const canvas = new OffscreenCanvas(width, height);
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext('2d', { willReadFrequently: true }));
  pen.imageSmoothingQuality = 'high';
  pen.drawImage(picture, 0, 0, width, height);
  return pen;
}

/** @param {OffscreenCanvas} canvas */
export function pixelsOf(canvas) {
  const { width, height } = canvas;
  return drawnAt(canvas, width, height).getImageData(0, 0, width, height);
}

/**
 * Returns whether what can be seen of a picture is nearer to white than to black.
 * @param {ImageData} picture
 */
function isLight({ data }) {
  let balance = 0;
  for (let at = 0; at < data.length; at += 4) {
    balance += data[at + 3] * (0.3 * data[at] + 0.59 * data[at + 1] + 0.11 * data[at + 2] - 128);
  }
  return balance > 0;
}

/**
 * Returns the image, scaled so that its longer side has this length. A kernel would read its transparent parts as
 * black, so it is laid on a backdrop that it stands out from.
 * @param {ImageBitmap} image
 * @param {number} length
 */
export function fitImage(image, length) {
  const scale = length / Math.max(image.width, image.height);
  const [width, height] = [image.width, image.height].map(side => Math.round(side * scale) || 1);
  const pen = drawnAt(image, width, height);
  pen.fillStyle = isLight(pen.getImageData(0, 0, width, height)) ? DARK_BACKDROP : LIGHT_BACKDROP;
  pen.globalCompositeOperation = 'destination-over';
  pen.fillRect(0, 0, width, height);
  return pen.getImageData(0, 0, width, height);
}

/**
 * Returns a picture without its alpha, which is how WebGL shows it, so that both devices look alike.
 * @param {Uint8ClampedArray} bytes
 * @param {number} width
 * @param {number} height
 */
export function opaqueImage(bytes, width, height) {
  const picture = new ImageData(width, height);
  const { data } = picture;
  data.set(bytes);
  for (let at = 3; at < data.length; at += 4) data[at] = 255;
  return picture;
}
