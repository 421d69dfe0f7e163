// Loads the preset kernels.

import { Draft } from './drafts.mjs';

/** @typedef {{ name: string, width: number, draft: Draft }} Preset */

// Without a graphics card, a large picture would crawl.
const hasCard = Boolean(new OffscreenCanvas(1, 1).getContext('webgl2', { failIfMajorPerformanceCaveat: true }));
const FINE = hasCard ? 800 : 400;

const WIDTHS = { Mandelbrot: FINE, Life: 200, Filter: FINE, Ripples: FINE };

/** @returns {Promise<Preset[]>} */
export function loadPresets() {
  return Promise.all(Object.entries(WIDTHS).map(async ([name, width]) => {
    const response = await fetch(`kernels/${name.toLowerCase()}.js`);
    const original = (await response.text()).trimEnd().replaceAll('\r', '');
    return { name, width, draft: new Draft(name, original) };
  }));
}
