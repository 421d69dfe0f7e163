// Shows a frame: its picture, its times, and the code that drew it.

import { byId } from './dom.mjs';
import { showListing } from './listing.mjs';

/** @import { Timing } from './plain-worker.mjs' */
/** @import { Build, Frame, Report } from './worker.mjs' */

// The time on show is the median of this many frames, which end with the one that plain JavaScript draws too.
const SAMPLE_FRAMES = 5;

// A picture with fewer pixels across is enlarged without smoothing.
const COARSE_WIDTH = 300;

/** @type {HTMLCanvasElement} */
export const canvas = byId('picture');

/** @type {number[]} */
let times = [];
let frameTime = 0;

/** @param {number} milliseconds */
function duration(milliseconds) {
  if (milliseconds >= 1000) return `${(milliseconds / 1000).toFixed(1)} s`;
  return `${milliseconds.toFixed(milliseconds < 100 ? 1 : 0)} ms`;
}

function clearFigures() {
  times = [];
  for (const id of ['frame-time', 'plain-time', 'first-time', 'device']) byId(id).textContent = '–';
  for (const id of ['comparison', 'device-note']) byId(id).textContent = '';
}

/** Takes away all that a kernel has put on the page. */
export function clearView() {
  clearFigures();
  canvas.getContext('bitmaprenderer')?.transferFromImageBitmap(null);
  byId('language').textContent = 'code';
  byId('shader').replaceChildren();
  byId('choose').hidden = true;
}

/** @param {string} code */
function showCode(code) {
  const pane = byId('shader');
  showListing(pane, code.trimEnd());
  // The kernel itself is the last function, after those of Weft's library.
  const lines = /** @type {HTMLElement[]} */ ([...pane.children]);
  pane.scrollTop = lines.filter(line => /^(?:void|entry) \w+\(/.test(line.textContent)).at(-1)?.offsetTop ?? 0;
}

/**
 * @param {Build} build
 * @param {number} milliseconds
 */
function showBuild({ parameters, device, code }, milliseconds) {
  clearFigures();
  byId('first-time').textContent = duration(milliseconds);
  byId('device').textContent = { gl: 'WebGL 2', webgpu: 'WebGPU' }[device] ?? 'CPU';
  byId('language').textContent = { gl: 'shader', webgpu: 'WGSL' }[device] ?? 'SIMD code';
  byId('choose').hidden = !parameters.includes('image');
  showCode(code);
}

/** @param {Report} report */
function showReport({ device, fallbackReason }) {
  frameTime = [...times].sort((a, b) => a - b)[times.length >> 1];
  byId('frame-time').textContent = duration(frameTime);
  const notes = [device, fallbackReason, !crossOriginIsolated && 'Threads need a server that sends COOP and COEP'];
  byId('device-note').textContent = `${notes.filter(Boolean).join('. ')}.`;
}

/** @param {Timing} timing */
export function showPlainTiming(timing) {
  if ('failure' in timing) {
    byId('plain-time').textContent = '–';
    byId('comparison').textContent = `Plain JavaScript has no time: ${timing.failure}.`;
    return;
  }
  const { milliseconds, rows, height } = timing;
  const isWhole = rows === height;
  const ratio = milliseconds / frameTime;
  const verdict = ratio >= 1 ? `is ${ratio.toFixed(1)} times as fast` : `takes ${(1 / ratio).toFixed(1)} times as long`;
  const basis = isWhole ? `timed on all ${height} rows` : `estimated from ${rows} of ${height} rows`;
  byId('plain-time').textContent = `${isWhole ? '' : '≈ '}${duration(milliseconds)}`;
  byId('comparison').textContent = `Weft ${verdict} as the same function in ordinary loops, ${basis}.`;
}

/** @param {Frame} frame */
export function showFrame({ picture, milliseconds, build, report }) {
  canvas.width = picture.width;
  canvas.height = picture.height;
  canvas.classList.toggle('coarse', picture.width < COARSE_WIDTH);
  canvas.getContext('bitmaprenderer')?.transferFromImageBitmap(picture);
  if (build) showBuild(build, milliseconds);
  else times = [...times, milliseconds].slice(-SAMPLE_FRAMES);
  if (report) showReport(report);
}
