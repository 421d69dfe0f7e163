// Runs 2,000 steps that each do next to nothing, as calls and as a pipeline, to show what a step costs.
'use strict';

/** @import { KernelThis, Workload } from '.' */

const STEPS = 2000;
const SETTINGS = { output: [64] };

/**
 * @this {KernelThis}
 * @param {number[]} values
 */
function step(values) {
  return values[this.thread.x] + 1;
}

const shared = {
  isOverhead: true,
  makeArguments: () => [new Float32Array(64)],
  plain: (/** @type {Float32Array} */ values) => values.map(value => value + STEPS),
};

/** @type {Workload[]} */
module.exports = [
  {
    ...shared,
    name: 'steps-called',
    title: '2,000 steps of 64 cells, textures',
    program(gpu, settings) {
      const kernels = [0, 1].map(() => gpu.createKernel(step, { ...SETTINGS, ...settings, pipeline: true }));
      return async values => {
        for (let i = 0; i < STEPS; i++) values = await kernels[i % 2](values);
        return values.toArray?.() ?? values;
      };
    },
  },
  {
    ...shared,
    name: 'steps-pipeline',
    title: '2,000 steps of 64 cells, pipeline',
    program(gpu) {
      const kernel = gpu.createKernel(step, SETTINGS);
      return gpu.createPipeline((/** @type {unknown} */ values) => {
        for (let i = 0; i < STEPS; i++) values = kernel(values);
        return values;
      });
    },
  },
];
