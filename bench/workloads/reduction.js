// This workload sums an array with a tree of kernels, each of which halves its length.
'use strict';

const { randomArray, rows } = require('./data');

/** @import { KernelThis, Workload } from '.' */

const LEVELS = 22;
const COUNT = 2 ** LEVELS;

/**
 * @this {KernelThis}
 * @param {number[]} values
 */
function addPairs(values) {
  return values[2 * this.thread.x] + values[2 * this.thread.x + 1];
}

/** @type {Workload} */
module.exports = {
  name: 'reduction',
  title: 'Tree reduction, 4 M numbers, 22 levels',
  makeArguments: () => [randomArray(COUNT, -1, 1)],
  tolerance: 0.05,
  hasCheaperLoops: true,
  program(gpu, settings) {
    const kernels = rows(LEVELS, level =>
      gpu.createKernel(addPairs, { ...settings, output: [COUNT >> (level + 1)], pipeline: level < LEVELS - 1 }));
    return async values => {
      for (const kernel of kernels) values = await kernel(values);
      return values;
    };
  },
  plain(values) {
    let sum = 0;
    for (let i = 0; i < COUNT; i++) sum += values[i];
    return [sum];
  },
};
