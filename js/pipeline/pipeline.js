// Implements createPipeline, which records a function's kernel calls as a plan that the engine runs in the background.
'use strict';

const engine = require('../engine');
const { RECEIVERS } = require('../settings/names');
const { acceptSettings, readSetting, readWatcher } = require('../settings/settings');
const { Orchestration } = require('./orchestration');
const { isRecording } = require('./recording');

/** @import { Environment } from '../settings/types' */

/**
 * @param {Environment} environment
 * @param {unknown} orchestrate
 * @param {unknown} [given] The settings.
 */
function createPipeline(environment, orchestrate, given) {
  const { mode } = environment;
  if (typeof orchestrate !== 'function') throw new Error('createPipeline requires an orchestration function');
  if (mode.dev) throw new Error('createPipeline is not supported in dev mode');
  const settings = acceptSettings(given, RECEIVERS.pipeline);
  const watcher = readWatcher(settings);
  const orchestration = new Orchestration(environment, orchestrate);
  orchestration.setConstants(readSetting('constants', settings.constants, ''));
  let isDestroyed = false;

  /** @param {unknown[]} values */
  function pipeline(...values) {
    if (isRecording()) throw new Error('a pipeline cannot be called inside another; call its function instead');
    if (watcher.signal?.aborted) return Promise.reject(watcher.signal.reason);
    try {
      if (isDestroyed) throw new Error('pipeline has been destroyed');
      const promise = orchestration.submit(values, watcher);
      pipeline.backend = mode.backend;
      return promise;
    } catch (error) {
      return engine.inOrder(() => {
        throw error;
      });
    }
  }

  /** @type {string | null} */
  pipeline.backend = null;
  const threading = settings.threads === false ? 'fused-sync' : 'fused-threaded';
  pipeline.executorKind = mode.backend === 'webasm'
    ? threading
    : mode.backend === 'webgpu' ? 'fused-encoder' : 'generic';
  pipeline.fallbackReason = /** @type {string | null} */ (null);

  /** @param {unknown} constants */
  pipeline.setConstants = constants => {
    orchestration.setConstants(readSetting('constants', constants, ''));
    return pipeline;
  };

  /** @param {unknown} handler */
  pipeline.setOnProgress = handler => {
    watcher.onProgress = readSetting('onProgress', handler, '');
    return pipeline;
  };

  /** @param {unknown} signal */
  pipeline.setSignal = signal => {
    watcher.signal = readSetting('signal', signal, '');
    return pipeline;
  };

  pipeline.explain = () => {
    const plan = orchestration.latestPlan;
    if (!plan) throw new Error('the pipeline has no steps to explain yet; call it first');
    return plan.explain();
  };

  pipeline.destroy = async () => {
    isDestroyed = true;
    await Promise.all([orchestration.destroy(), engine.inOrder(() => {})]);
  };
  return pipeline;
}

module.exports = { createPipeline };
