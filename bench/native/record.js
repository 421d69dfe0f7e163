// Runs a workload on a stand-in for gpu.js, which records its kernels and their calls for write-jobs.js.
'use strict';

/** @import { Workload } from '../workloads' */

/** @typedef {{ source: string, settings: Record<string, any> }} Kernel */
/** @typedef {{ kernel: number, operands: unknown[] }} Step A call. Later steps have it as an operand. */
/** @typedef {{ args: unknown[], kernels: Kernel[], steps: Step[], isPlan: boolean }} Recording */

/**
 * @param {Workload} workload
 * @returns {Promise<Recording>}
 */
async function record(workload) {
  /** @type {Recording} */
  const recording = { args: workload.makeArguments(), kernels: [], steps: [], isPlan: false };
  const gpu = {
    /** @param {unknown} source @param {Kernel['settings']} settings */
    createKernel(source, settings = {}) {
      const kernel = recording.kernels.push({ source: String(source), settings }) - 1;
      return (/** @type {unknown[]} */ ...operands) => {
        const step = { kernel, operands };
        recording.steps.push(step);
        return step;
      };
    },
    /** @param {Function} describe */
    createPipeline(describe) {
      recording.isPlan = true;
      return describe;
    },
  };
  const call = workload.program?.(gpu, {}) ?? gpu.createKernel(workload.kernel, workload.settings);
  const result = await call(...recording.args);
  if (result !== recording.steps.at(-1)) throw new Error(`The result of ${workload.name} must be its last call's`);
  return recording;
}

module.exports = { record };
