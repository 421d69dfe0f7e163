// Makes a workload's kernels with a library that has gpu.js's API, in Node or in a page.
'use strict';

/** @import { Setup } from './columns' */
/** @import { Workload } from './workloads' */

/**
 * @typedef {object} Runner
 * @property {(...args: any[]) => any} call Returns the result in the form that a caller wants, or a promise of it.
 * @property {() => string | undefined} [remark] Returns what a reader should know about how the calls ran.
 */

/**
 * @param {any} gpu
 * @param {Workload} workload
 * @param {{ asyncMode?: boolean }} settings
 * @returns {Runner['call']}
 */
function kernelCall(gpu, { kernel: source, settings: ownSettings, finish }, settings) {
  const kernel = gpu.createKernel(source, { ...ownSettings, ...settings });
  if (!finish) return kernel;
  if (settings.asyncMode) return (...args) => kernel(...args).then(finish);
  return (...args) => finish(kernel(...args));
}

/**
 * @param {any} GPU
 * @param {Workload} workload
 * @param {Setup} setup
 * @returns {Runner}
 */
function runnerOf(GPU, workload, { mode, isPeer, isTwin, settings = {} }) {
  const gpu = new GPU({ mode, functions: workload.functions });
  const program = (isPeer && workload.peerProgram) || (isTwin && workload.twinProgram) || workload.program;
  const call = program?.(gpu, settings) ?? kernelCall(gpu, workload, settings);
  const remark = () => {
    const reason = gpu.kernels.find((/** @type {any} */ kernel) => kernel.fallbackReason)?.fallbackReason;
    return reason ? `fell back to cpu mode: ${reason}` : undefined;
  };
  return isPeer ? { call, remark } : { call };
}

/**
 * @param {NonNullable<Workload['train']>} train
 * @param {unknown} brain
 * @returns {Runner}
 */
const trainerOf = (train, brain) => ({ call: (...args) => train(brain, ...args) });

module.exports = { runnerOf, trainerOf };
