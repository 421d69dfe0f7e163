// In these workloads each cell searches a whole array: linearly for a histogram, and by halving for a sorted lookup.
'use strict';

const { randomArray } = require('./data');

/** @import { Workload } from '.' */

const BINS = 256;
const SAMPLES = 60000; // Mesa's software renderer ends a loop after 65,535 trips.
const COUNT = 2 ** 20;

/** @type {Workload} */
const histogram = {
  name: 'histogram',
  title: 'Histogram, 256 bins, 60,000 samples',
  isComputeBound: true,
  hasCheaperLoops: true,
  makeArguments: () => [randomArray(SAMPLES)],
  settings: { output: [BINS], constants: { bins: BINS, count: SAMPLES } },
  kernel: function (samples) {
    let total = 0;
    for (let i = 0; i < this.constants.count; i++) {
      if (Math.floor(samples[i] * this.constants.bins) === this.thread.x) total++;
    }
    return total;
  },
  plain(samples) {
    const totals = new Float32Array(BINS);
    for (let i = 0; i < SAMPLES; i++) totals[Math.floor(samples[i] * BINS)]++;
    return totals;
  },
};

/** @type {Workload} */
const binarySearch = {
  name: 'binary-search',
  title: 'Binary search, 1 M keys in 1 M',
  makeArguments: () => [randomArray(COUNT).sort(), randomArray(COUNT)],
  settings: { output: [COUNT], constants: { count: COUNT } },
  kernel: function (sorted, keys) {
    const key = keys[this.thread.x];
    let low = 0;
    let high = this.constants.count;
    while (low < high) {
      const middle = Math.floor((low + high) / 2);
      if (sorted[middle] < key) low = middle + 1;
      else high = middle;
    }
    return low;
  },
  plain(sorted, keys) {
    const places = new Float32Array(COUNT);
    for (let i = 0; i < COUNT; i++) {
      const key = keys[i];
      let low = 0, high = COUNT;
      while (low < high) {
        const middle = (low + high) >> 1;
        if (sorted[middle] < key) low = middle + 1;
        else high = middle;
      }
      places[i] = low;
    }
    return places;
  },
};

module.exports = { histogram, binarySearch };
