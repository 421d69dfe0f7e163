// This workload sorts with a bitonic network. In each pass, a cell keeps the lesser or the greater of itself and one
// partner.
'use strict';

const { randomArray } = require('./data');

/** @import { KernelThis, Workload } from '.' */

const COUNT = 2 ** 16;

/**
 * @this {KernelThis}
 * @param {number[]} values
 * @param {number} run The length of the runs that are being sorted, up and down in turn.
 * @param {number} gap
 */
function compare(values, run, gap) {
  const i = this.thread.x;
  const partner = i ^ gap;
  const lesser = Math.min(values[i], values[partner]);
  const greater = Math.max(values[i], values[partner]);
  if ((i & run) === 0) return i < partner ? lesser : greater;
  return i < partner ? greater : lesser;
}

/**
 * @param {number} count The number of values, which is a power of two.
 * @returns {Workload['program']}
 */
const bitonicProgram = count => (gpu, settings) => {
  const kernels = [0, 1].map(() => gpu.createKernel(compare, { ...settings, output: [count], pipeline: true }));
  return async values => {
    let pass = 0;
    for (let run = 2; run <= count; run *= 2) {
      for (let gap = run / 2; gap >= 1; gap /= 2) values = await kernels[pass++ % 2](values, run, gap);
    }
    return values.toArray?.() ?? values;
  };
};

/** @type {Workload} */
const bitonicSort = {
  name: 'bitonic-sort',
  title: 'Bitonic sort, 64 K numbers, 136 passes',
  makeArguments: () => [randomArray(COUNT)],
  hasCheaperLoops: true,
  program: bitonicProgram(COUNT),
  plain: values => values.slice().sort(),
};

module.exports = { bitonicProgram, bitonicSort };
