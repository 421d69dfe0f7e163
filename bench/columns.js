// Lists the columns of the tables: which library each one runs, in which mode, and which ratios are printed.
'use strict';

const path = require('node:path');
const { INTRINSICS } = require('./intrinsics');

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
 * @property {boolean} [isIntrinsics] Whether it runs hand-written WebAssembly in place of the kernels.
 * @property {boolean} [isTwin] Whether it runs the workload's twin on separate arrays.
 * @property {number} [spelling] Which of a workload's spellings it runs.
 * @property {boolean} [needsDisplay]
 * @property {boolean} [opensGpu] Whether the process has already had a use for its GPU.
 * @property {boolean} [isUnisolated] Whether its page lacks the headers that let workers share memory.
 * @property {Record<string, string>} [environment]
 */

/** @typedef {Setup & { name: string, title: string, isWeft?: boolean }} Column */

const PACKAGES = path.join(__dirname, 'node_modules');
const WEFT = { library: path.join(__dirname, '..'), packages: PACKAGES, isWeft: true };
const GPU_JS = { library: path.join(PACKAGES, 'gpu.js'), packages: PACKAGES, isPeer: true };

/** @type {Column} */
const PLAIN = { ...GPU_JS, name: 'js', title: 'JavaScript', isPeer: false, isPlain: true };

/** @type {Column} */
const CPU_MODE = { ...GPU_JS, name: 'cpu', title: 'gpu.js cpu', mode: 'cpu' };

/** @type {Column} */
const WITHOUT_ADDON = { ...WEFT, name: 'wasm', title: 'Weft, no addon', environment: { WEFT_ADDON: 'off' } };

/** @type {Column[]} */
const ONE_THREAD_COLUMNS = [
  { ...WEFT, name: 'wasm-1', title: 'No addon, 1 thread', environment: { WEFT_ADDON: 'off', WEFT_THREADS: '1' } },
  WITHOUT_ADDON,
  { ...PLAIN, name: 'intrinsics', title: 'Intrinsics', isIntrinsics: true },
  PLAIN,
];

/** @type {Column[]} */
const COLUMNS = [
  { ...WEFT, name: 'weft', title: 'Weft' },
  WITHOUT_ADDON,
  { ...WEFT, name: 'weft-gl', title: 'Weft headlessgl', mode: 'headlessgl' },
  CPU_MODE,
  { ...GPU_JS, name: 'webasm', title: 'gpu.js webasm', mode: 'webasm' },
  { ...GPU_JS, name: 'headlessgl', title: 'gpu.js headlessgl', mode: 'headlessgl', needsDisplay: true },
  PLAIN,
];

const PROGRAM_COLUMNS = COLUMNS.filter(({ name }) => ['weft', 'wasm', 'js'].includes(name));

/** @type {Column[]} */
const RECORD_COLUMNS = [
  { ...WEFT, name: 'records', title: 'Records' },
  { ...WEFT, name: 'arrays', title: 'Separate arrays', isTwin: true },
];

/** @type {Column[]} */
const SPELLINGS = [0, 1, 2].map(spelling => ({
  ...WEFT, name: `spelling-${spelling + 1}`, title: `Spelling ${spelling + 1}`, spelling,
  environment: { WEFT_THREADS: '1' },
}));
const SPELLING_COLUMNS = [...SPELLINGS, PLAIN];
const SPELLING_NAMES = SPELLINGS.map(({ name }) => name);

const NODE_PEERS = COLUMNS.filter(({ isPeer }) => isPeer).map(({ name }) => name);
const WEFT_IN_PAGE = { ...WEFT, script: 'dist/weft.js' };
const GPU_JS_IN_PAGE = { ...GPU_JS, script: 'dist/gpu-browser.min.js' };

/** @type {Column[]} */
const BROWSER_COLUMNS = [
  { ...WEFT_IN_PAGE, name: 'weft-default', title: 'Weft' },
  { ...WEFT_IN_PAGE, name: 'weft-cpu', title: 'Weft CPU', mode: 'native' },
  { ...GPU_JS_IN_PAGE, name: 'peer-webasm', title: 'gpu.js webasm', mode: 'webasm' },
  { ...WEFT_IN_PAGE, name: 'weft-alone', title: 'Weft, not isolated', mode: 'native', isUnisolated: true },
  { ...GPU_JS_IN_PAGE, name: 'peer-alone', title: 'webasm, not isolated', mode: 'webasm', isUnisolated: true },
  { ...WEFT_IN_PAGE, name: 'weft-webgl2', title: 'Weft webgl2', mode: 'webgl2' },
  { ...GPU_JS_IN_PAGE, name: 'peer-webgl2', title: 'gpu.js webgl2', mode: 'webgl2' },
];

/** @type {Column[]} */
const WEBGPU_COLUMNS = [
  { ...WEFT_IN_PAGE, name: 'weft-webgpu', title: 'Weft webgpu', mode: 'webgpu', settings: { asyncMode: true } },
  { ...GPU_JS_IN_PAGE, name: 'peer-webgpu', title: 'gpu.js webgpu', mode: 'webgpu', settings: { asyncMode: true } },
];

/**
 * The time of the fastest of some peers over that of one of Weft's columns.
 * @typedef {object} Ratio
 * @property {string} title
 * @property {string} meaning
 * @property {string | string[]} own Of several, the slowest counts.
 * @property {string[]} peers
 */

/** @type {Ratio[]} */
const RATIOS = [
  { title: 'Speed-up', meaning: `gpu.js's fastest mode over Weft`, own: 'weft', peers: NODE_PEERS },
  { title: 'On GL', meaning: `gpu.js's headlessgl over Weft's`, own: 'weft-gl', peers: ['headlessgl'] },
  { title: 'With no addon', meaning: `gpu.js's webasm over Weft with no addon`, own: 'wasm', peers: ['webasm'] },
  { title: 'Over JavaScript', meaning: 'plain JavaScript over Weft on one thread', own: 'wasm-1', peers: ['js'] },
  { title: 'Over intrinsics', meaning: 'the intrinsics over Weft on one thread', own: 'wasm-1', peers: ['intrinsics'] },
  { title: 'From threads', meaning: 'Weft on one thread over Weft on all', own: 'wasm', peers: ['wasm-1'] },
  { title: 'Isolated', meaning: `gpu.js's webasm over Weft's CPU`, own: 'weft-cpu', peers: ['peer-webasm'] },
  { title: 'Not isolated', meaning: 'the same without isolation', own: 'weft-alone', peers: ['peer-alone'] },
  {
    title: 'By default', meaning: `the faster of Weft's CPU and its webgl2 over its default mode`,
    own: 'weft-default', peers: ['weft-cpu', 'weft-webgl2'],
  },
  { title: 'In webgl2', meaning: `gpu.js's webgl2 mode over Weft's`, own: 'weft-webgl2', peers: ['peer-webgl2'] },
  { title: 'In webgpu', meaning: `gpu.js's webgpu mode over Weft's`, own: 'weft-webgpu', peers: ['peer-webgpu'] },
  { title: 'Over JavaScript', meaning: 'plain JavaScript over the slowest spelling', own: SPELLING_NAMES,
    peers: ['js'] },
  { title: 'Evenness', meaning: 'the fastest spelling over the slowest', own: SPELLING_NAMES, peers: SPELLING_NAMES },
  { title: 'Cost', meaning: 'the time on records over that on separate arrays', own: 'arrays', peers: ['records'] },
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
  if (column.isIntrinsics && !INTRINSICS[workload.name]) return [];
  if (column.spelling >= workload.spellings?.length) return [];
  if (column === PLAIN && !workload.plain && !workload.trainPlainly) return [];
  if (column.mode !== 'webasm' || workload.train || column.isUnisolated) return [column];
  const threaded = { ...column, settings: { asyncMode: true } };
  return workload.isComputeBound ? [threaded] : [threaded, column];
}

/**
 * Returns the column against whose result all others are checked.
 * @param {Workload} workload
 */
const referenceFor = workload => (setupsOf(PLAIN, workload).length > 0 ? PLAIN : CPU_MODE);

module.exports = {
  BROWSER_COLUMNS, COLUMNS, ONE_THREAD_COLUMNS, PLAIN_RATIO, PROGRAM_COLUMNS, RATIOS, RECORD_COLUMNS, SPELLING_COLUMNS,
  WEBGPU_COLUMNS, referenceFor, setupsOf,
};
