// These are the workloads of `bench/run --folds`: a scatter, a scan, a compaction and a sort. Weft has a feature for
// each, and gpu.js must build each from kernels that only gather.
'use strict';

const { bitonicProgram } = require('./bitonic-sort');
const { randomArray, rows } = require('./data');

/** @import { KernelThis, Workload } from '.' */

const COUNT = 2 ** 24;
const SORTED_COUNT = 2 ** 22;
const BINS = 256;
const CHUNK = 2 ** 15; // Mesa's software renderer ends a loop after 65,535 trips.
const LEVELS = 11; // A four-way tree over COUNT values has this many levels between its leaves and its root.

/**
 * @this {KernelThis}
 * @param {number[]} values
 */
function addFours(values) {
  const first = 4 * this.thread.x;
  return values[first] + values[first + 1] + values[first + 2] + values[first + 3];
}

/**
 * @this {KernelThis}
 * @param {number[]} values
 * @param {number[]} groupScan The prefix sums of addFours(values).
 */
function scanFours(values, groupScan) {
  const group = this.thread.x >> 2;
  const place = this.thread.x - 4 * group;
  let sum = values[this.thread.x];
  if (group > 0) sum += groupScan[group - 1];
  if (place > 0) sum += values[this.thread.x - 1];
  if (place > 1) sum += values[this.thread.x - 2];
  if (place > 2) sum += values[this.thread.x - 3];
  return sum;
}

/**
 * Returns a scan that sums up a tree and then distributes down it. It computes under three times COUNT cells, where
 * a log-step scan would compute 24 times as many as COUNT.
 * @param {any} gpu
 * @param {object} settings
 * @param {boolean} pipeline Whether the result stays a texture.
 */
function treeScan(gpu, settings, pipeline) {
  const at = (/** @type {number} */ level) =>
    ({ ...settings, output: [COUNT / 4 ** level], pipeline: pipeline || level > 0 });
  const ups = rows(LEVELS, level => gpu.createKernel(addFours, at(level + 1)));
  const downs = rows(LEVELS + 1, level => gpu.createKernel(scanFours, at(level)));
  /** @type {(values: unknown, level?: number) => Promise<any>} */
  const scan = async (values, level = 0) =>
    downs[level](values, level < LEVELS ? await scan(await ups[level](values), level + 1) : [0]);
  return scan;
}

/** @type {Workload} */
const histogram = {
  name: 'scatter',
  title: 'Histogram, 256 bins, 16 M values',
  makeArguments: () => [randomArray(COUNT)],
  settings: { output: [COUNT], constants: { bins: BINS }, scatter: { size: BINS } },
  kernel: function (values) {
    this.scatter(Math.floor(values[this.thread.x] * this.constants.bins), 1);
  },
  // Each chunk has a histogram of its own, so that the chunk stays in the cache while every bin reads it.
  peerProgram(gpu, settings) {
    const toBins = gpu.createKernel(function (values) {
      return Math.floor(values[this.thread.x] * this.constants.bins);
    }, { ...settings, output: [COUNT], constants: { bins: BINS }, pipeline: true });
    const count = gpu.createKernel(function (bins) {
      const first = this.thread.y * this.constants.chunk;
      let total = 0;
      for (let i = 0; i < this.constants.chunk; i++) {
        if (bins[first + i] === this.thread.x) total++;
      }
      return total;
    }, { ...settings, output: [BINS, COUNT / CHUNK], constants: { chunk: CHUNK } });
    return async values => {
      const partials = await count(await toBins(values));
      return rows(BINS, bin => partials.reduce((total, partial) => total + partial[bin], 0));
    };
  },
  plain(values) {
    const totals = new Uint32Array(BINS);
    for (let i = 0; i < COUNT; i++) totals[(values[i] * BINS) | 0]++;
    return totals;
  },
};

/** @type {Workload} */
const scan = {
  name: 'scan',
  title: 'Prefix sums, 16 M values',
  makeArguments: () => [randomArray(COUNT, -1, 1)],
  tolerance: 0.05,
  program: gpu => values => gpu.scan(values),
  peerProgram: (gpu, settings) => treeScan(gpu, settings, false),
  plain(values) {
    const sums = new Float32Array(COUNT);
    let sum = 0;
    for (let i = 0; i < COUNT; i++) sums[i] = sum += values[i];
    return sums;
  },
};

/** @type {Workload} */
const compaction = {
  name: 'compact',
  title: 'Compaction, a random half of 16 M values',
  makeArguments: () => [randomArray(COUNT), new Uint8Array(randomArray(COUNT, 0, 2))],
  program: gpu => (values, keep) => gpu.compact(values, keep),
  // Each cell of the result searches the prefix sums of the flags for its value's place.
  peerProgram(gpu, settings) {
    const countUp = treeScan(gpu, settings, true);
    const last = gpu.createKernel(function (counts) {
      return counts[this.constants.count - 1];
    }, { ...settings, output: [1], constants: { count: COUNT } });
    const gather = gpu.createKernel(function (values, counts) {
      let place = 0;
      let step = this.constants.count / 2;
      for (let i = 0; i < 24; i++) {
        if (counts[place + step - 1] <= this.thread.x) place += step;
        step /= 2;
      }
      return values[place];
    }, { ...settings, output: [1], dynamicOutput: true, constants: { count: COUNT } });
    return async (values, keep) => {
      const counts = await countUp(keep);
      const [kept] = await last(counts);
      return gather.setOutput([kept])(values, counts);
    };
  },
  // This loop has no branch to mispredict, and needs no first pass to count.
  plain(values, keep) {
    const kept = new Float32Array(COUNT);
    let length = 0;
    for (let i = 0; i < COUNT; i++) {
      kept[length] = values[i];
      length += keep[i];
    }
    return kept.subarray(0, length);
  },
};

/** @type {Workload} */
const sort = {
  name: 'sort',
  title: 'Sort, 4 M values',
  makeArguments: () => [randomArray(SORTED_COUNT, -1, 1)],
  program: gpu => values => gpu.sort(values),
  peerProgram: bitonicProgram(SORTED_COUNT),
  plain: values => values.slice().sort(),
};

const COLLECTIVES = [histogram, scan, compaction, sort];

module.exports = { COLLECTIVES };
