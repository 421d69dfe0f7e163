// Loads the presets: single kernels, and the examples that are whole programs.

import { Draft } from './drafts.mjs';

/** @typedef {{ name: string, width: number, draft: Draft }} Preset */

// Without a graphics card, a large picture would crawl.
const hasCard = Boolean(new OffscreenCanvas(1, 1).getContext('webgl2', { failIfMajorPerformanceCaveat: true }));
const FINE = hasCard ? 800 : 400;

/** @type {[name: string, file: string, width: number][]} */
const PRESETS = [
  ['Mandelbrot', 'kernels/mandelbrot.js', FINE],
  ['Life', 'kernels/life.js', 200],
  ['Filter', 'kernels/filter.js', FINE],
  ['Ripples', 'kernels/ripples.js', FINE],
  ['Fluid', '../programs/fluid.js', 400],
  ['Rays', '../programs/ray-tracer.js', hasCard ? 400 : 200],
  ['PageRank', '../programs/pagerank.js', 400],
  ['Blobs', '../programs/blobs.js', 200],
];

/** @returns {Promise<Preset[]>} */
export function loadPresets() {
  return Promise.all(PRESETS.map(async ([name, file, width]) => {
    const response = await fetch(file);
    const original = (await response.text()).trimEnd().replaceAll('\r', '');
    return { name, width, draft: new Draft(name, original) };
  }));
}
