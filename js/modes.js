'use strict';

/**
 * @typedef {object} Mode
 * @property {string | null} device The engine's name for it, or null for the best there is.
 * @property {boolean} cpu Whether to follow gpu.js's cpu mode, float64 included, where that differs from its GL.
 */

/** @type {Record<string, Mode>} */
const MODES = {
  gpu: { device: null, cpu: false },
  native: { device: 'cpu', cpu: false },
  cpu: { device: 'cpu', cpu: true },
};

/** @param {string} name */
function modeNamed(name) {
  if (Object.hasOwn(MODES, name)) return MODES[name];
  const offered = Object.keys(MODES).map(key => `'${key}'`).join(', ');
  throw new Error(`mode '${String(name)}' is not supported; use one of ${offered}`);
}

module.exports = { modeNamed };
