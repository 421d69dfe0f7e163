// Loads the preset kernels, and stores the user's edits to them in the browser between visits.

/** @typedef {{ name: string, width: number, original: string, source: string }} Preset */

// Without a graphics card, a large picture would crawl.
const hasCard = Boolean(new OffscreenCanvas(1, 1).getContext('webgl2', { failIfMajorPerformanceCaveat: true }));
const FINE = hasCard ? 800 : 400;

const WIDTHS = { Mandelbrot: FINE, Life: 200, Filter: FINE, Ripples: FINE };

/**
 * A browser may refuse to store anything. Edits then last as long as the page.
 * @param {(storage: Storage) => string | null | void} action
 */
function withStorage(action) {
  try {
    return action(localStorage) ?? null;
  } catch {
    return null;
  }
}

/** @param {string} name */
function keyOf(name) {
  return `weft-playground:${name}`;
}

/** @returns {Promise<Preset[]>} */
export function loadPresets() {
  return Promise.all(Object.entries(WIDTHS).map(async ([name, width]) => {
    const response = await fetch(`kernels/${name.toLowerCase()}.js`);
    const original = (await response.text()).trimEnd().replaceAll('\r', '');
    return { name, width, original, source: withStorage(storage => storage.getItem(keyOf(name))) ?? original };
  }));
}

/**
 * @param {Preset} preset
 * @param {string} source
 */
export function saveEdit(preset, source) {
  const key = keyOf(preset.name);
  preset.source = source;
  withStorage(storage => (source === preset.original ? storage.removeItem(key) : storage.setItem(key, source)));
}
