// Shows a frame: its picture, its times, and the code that drew it.

import { byId } from './dom.mjs';
import { showListing } from './listing.mjs';

/** @import { Build, Frame } from './worker.mjs' */

// A time that changed with every frame could not be read, so the page shows the median over this period.
const SAMPLE_MS = 400;

// A picture with fewer pixels across is enlarged without smoothing.
const COARSE_WIDTH = 300;

/** @type {HTMLCanvasElement} */
export const canvas = byId('picture');

/** @type {number[]} */
let times = [];
let timesShownAt = -Infinity;

/** @param {number} milliseconds */
function duration(milliseconds) {
  if (milliseconds >= 1000) return `${(milliseconds / 1000).toFixed(1)} s`;
  return `${milliseconds.toFixed(milliseconds < 100 ? 1 : 0)} ms`;
}

/** @param {string} code */
function showCode(code) {
  const pane = byId('shader');
  showListing(pane, code.trimEnd());
  // The kernel itself is the last function, after those of Weft's library.
  const lines = /** @type {HTMLElement[]} */ ([...pane.children]);
  pane.scrollTop = lines.filter(line => /^void \w+\(/.test(line.textContent)).at(-1)?.offsetTop ?? 0;
}

/**
 * @param {Build} build
 * @param {number} milliseconds
 */
function showBuild({ parameters, isOnWebGL, fallbackReason, code }, milliseconds) {
  times = [];
  timesShownAt = -Infinity;
  byId('frame-time').textContent = '–';
  byId('first-time').textContent = duration(milliseconds);
  byId('device').textContent = isOnWebGL ? 'WebGL 2' : 'CPU';
  byId('fallback').textContent = fallbackReason && `Not on WebGL 2: ${fallbackReason}`;
  byId('language').textContent = isOnWebGL ? 'shader' : 'JavaScript';
  byId('choose').hidden = !parameters.includes('image');
  showCode(code);
}

/** @param {number} milliseconds */
function showTime(milliseconds) {
  times.push(milliseconds);
  if (performance.now() - timesShownAt < SAMPLE_MS) return;
  byId('frame-time').textContent = duration(times.sort((a, b) => a - b)[times.length >> 1]);
  times = [];
  timesShownAt = performance.now();
}

/** @param {Frame} frame */
export function showFrame({ picture, milliseconds, build }) {
  canvas.width = picture.width;
  canvas.height = picture.height;
  canvas.classList.toggle('coarse', picture.width < COARSE_WIDTH);
  canvas.getContext('bitmaprenderer')?.transferFromImageBitmap(picture);
  if (build) showBuild(build, milliseconds);
  else showTime(milliseconds);
}
