// Lists the columns of the tables: which library each one runs, in which mode, and which ratios are printed.
'use strict';

const path = require('node:path');

/** @import { Workload } from './workloads' */

/**
 * What worker.js needs in order to run a column.
 * @typedef {object} Setup
 * @property {string} library The folder of a package with gpu.js's API.
 * @property {string} packages The node_modules folder that has brain.js.
 * @property {string} [script] The library's browser build, within its folder. With it, the column runs in Chromium.
 * @property {string} [mode]
 * @property {{ asyncMode?: boolean }} [settings] Settings for every kernel.
 * @property {boolean} [isPeer] Whether the library is gpu.js.
 * @property {boolean} [isPlain] Whether it runs the workload's plain JavaScript in place of its kernels.
 * @property {boolean} [needsDisplay]
 */

/** @typedef {Setup & { name: string, title: string, isWeft?: boolean }} Column */

const PACKAGES = path.join(__dirname, 'node_modules');
const WEFT = { library: path.join(__dirname, '..'), packages: PACKAGES, isWeft: true };
const GPU_JS = { library: path.join(PACKAGES, 'gpu.js'), packages: PACKAGES, isPeer: true };

/** @type {Column} */
const PLAIN = { ...GPU_JS, name: 'js', title: 'JavaScript', isPeer: false, isPlain: true };

/** @type {Column} */
const CPU_MODE = { ...GPU_JS, name: 'cpu', title: 'gpu.js cpu', mode: 'cpu' };

/** @type {Column[]} */
const COLUMNS = [
  { ...WEFT, name: 'weft', title: 'Weft' },
  { ...WEFT, name: 'weft-gl', title: 'Weft headlessgl', mode: 'headlessgl' },
  CPU_MODE,
  { ...GPU_JS, name: 'webasm', title: 'gpu.js webasm', mode: 'webasm' },
  { ...GPU_JS, name: 'headlessgl', title: 'gpu.js headlessgl', mode: 'headlessgl', needsDisplay: true },
  PLAIN,
];

const NODE_PEERS = COLUMNS.filter(({ isPeer }) => isPeer).map(({ name }) => name);
const BROWSER_MODES = ['webgl2', 'cpu'];

/** @type {Column[]} */
const BROWSER_COLUMNS = BROWSER_MODES.flatMap(mode => [
  { ...WEFT, name: `weft-${mode}`, title: `Weft ${mode}`, mode, script: 'dist/weft.js' },
  { ...GPU_JS, name: `peer-${mode}`, title: `gpu.js ${mode}`, mode, script: 'dist/gpu-browser.min.js' },
]);

/**
 * The time of the fastest of some peers over that of one of Weft's columns.
 * @typedef {{ title: string, meaning: string, own: string, peers: string[] }} Ratio
 */

/** @type {Ratio[]} */
const RATIOS = [
  { title: 'Speed-up', meaning: `gpu.js's fastest mode over Weft`, own: 'weft', peers: NODE_PEERS },
  { title: 'On GL', meaning: `gpu.js's headlessgl over Weft's`, own: 'weft-gl', peers: ['headlessgl'] },
  ...BROWSER_MODES.map(mode => ({
    title: `In ${mode}`, meaning: `gpu.js's ${mode} mode over Weft's`, own: `weft-${mode}`, peers: [`peer-${mode}`],
  })),
];

/** @type {Ratio} */
const PLAIN_RATIO = { title: 'Over JavaScript', meaning: 'plain JavaScript over Weft', own: 'weft', peers: ['js'] };

/**
 * Returns the ways in which a column can run a workload, of which the fastest counts. gpu.js's webasm mode uses its
 * threads only in async mode, which always pays for heavy arithmetic, may not for other work, and cannot serve
 * brain.js's synchronous calls.
 * @param {Column} column
 * @param {Workload} workload
 * @returns {Setup[]}
 */
function setupsOf(column, workload) {
  if (column === PLAIN && !workload.plain && !workload.trainPlainly) return [];
  if (column.mode !== 'webasm' || workload.train) return [column];
  const threaded = { ...column, settings: { asyncMode: true } };
  return workload.isComputeBound ? [threaded] : [threaded, column];
}

/**
 * Returns the column against whose result all others are checked.
 * @param {Workload} workload
 */
const referenceFor = workload => (setupsOf(PLAIN, workload).length > 0 ? PLAIN : CPU_MODE);

module.exports = { BROWSER_COLUMNS, COLUMNS, PLAIN_RATIO, RATIOS, referenceFor, setupsOf };
