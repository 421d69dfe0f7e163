// What each of gpu.js's modes, and each of Weft's own, stands for.
'use strict';

/**
 * @typedef {object} Mode
 * @property {'gpu' | 'webasm' | 'cpu' | 'dev'} backend The backend of gpu.js that it behaves as.
 * @property {string | null} device The engine's name for it, or null for the best there is. Dev mode opens none.
 * @property {boolean} cpu Whether to follow gpu.js's cpu mode, float64 included, where that differs from its GL.
 * @property {boolean} textures Whether the results of a pipeline kernel are Textures.
 * @property {boolean} dev Whether the user's own function runs, in place of compiled code.
 * @property {boolean} async Whether every kernel is in `asyncMode`.
 */

/**
 * @param {Mode['backend']} backend
 * @param {string | null} device
 * @returns {Mode}
 */
function mode(backend, device) {
  const dev = backend === 'dev';
  return { backend, device, cpu: dev || backend === 'cpu', textures: backend === 'gpu', dev, async: false };
}

/** @type {Record<string, Mode>} */
const MODES = {
  gpu: mode('gpu', null),
  async: { ...mode('gpu', null), async: true },
  native: mode('gpu', 'cpu'),
  cuda: mode('gpu', 'cuda'),
  headlessgl: mode('gpu', 'gl'),
  webgl: mode('gpu', 'gl'),
  webgl2: mode('gpu', 'gl'),
  webasm: mode('webasm', 'cpu'),
  cpu: mode('cpu', 'cpu'),
  dev: mode('dev', null),
};

/** @param {string} name */
function modeNamed(name) {
  if (Object.hasOwn(MODES, name)) return MODES[name];
  const offered = Object.keys(MODES).map(key => `'${key}'`).join(', ');
  throw new Error(`mode '${String(name)}' is not supported; use one of ${offered}`);
}

module.exports = { modeNamed };
