// Makes the function that `gpu.grad` returns.
'use strict';

const { describe } = require('../base/objects');
const { differentiatePipeline } = require('../pipeline/pipeline');
const { isRecording } = require('../pipeline/recording');
const { Kernel } = require('./kernel');

/** @import { Environment } from '../settings/types' */

/**
 * @param {Environment} environment
 * @param {any} forward A kernel or a pipeline.
 * @param {unknown} settings
 */
function grad({ mode }, forward, settings) {
  if (mode.dev) throw new Error('grad is not supported in dev mode');
  const kernel = forward?.kernel ?? forward;
  const gradient = kernel instanceof Kernel
    ? Kernel.differentiate(kernel, settings)
    : differentiatePipeline(forward, settings);
  if (!gradient) {
    throw new TypeError(`grad takes what createKernel or createPipeline has made, but was given ${describe(forward)}`);
  }
  /** @param {unknown[]} given */
  const callable = (...given) => {
    if (isRecording()) throw new Error('a gradient cannot be called inside a pipeline; differentiate the pipeline');
    return gradient.call(given);
  };
  return Object.assign(callable, { explain: gradient.explain, destroy: gradient.destroy });
}

module.exports = { grad };
