// Implements createPipeline, which records a function's kernel calls as a plan that the engine runs in the background.
'use strict';

const engine = require('../engine');
const { Backward } = require('../gradient/backward');
const { Wrt } = require('../gradient/wrt');
const { RECEIVERS } = require('../settings/names');
const { acceptSettings, readSetting, readWatcher } = require('../settings/settings');
const { Orchestration } = require('./orchestration');
const { isRecording } = require('./recording');

/** @import { DeviceHandle } from '../engine/types' */
/** @import { Differentiator } from '../gradient/wrt' */
/** @import { Environment } from '../settings/types' */
/** @import { Plan } from './plan' */

/** @type {WeakMap<object, (settings: unknown) => Differentiator>} */
const differentiators = new WeakMap();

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
    return start(() => orchestration.submit(values, watcher));
  }

  /** @param {() => Promise<unknown>} submit */
  function start(submit) {
    if (watcher.signal?.aborted) return Promise.reject(watcher.signal.reason);
    try {
      if (isDestroyed) throw new Error('pipeline has been destroyed');
      const promise = submit();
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

  differentiators.set(pipeline, own => {
    const wrt = new Wrt(own, Function.prototype.toString.call(orchestrate));
    const device = /** @type {DeviceHandle} */ (environment.device);
    /** @type {Plan | null} */
    let plan = null;
    return {
      call: values => start(() => {
        const backward = new Backward(wrt, values, device);
        const promise = orchestration.submit(backward.values, watcher, backward);
        plan = orchestration.latestPlan;
        return promise;
      }),
      explain() {
        if (!plan) throw new Error('the gradient has no steps to explain yet; call it first');
        return plan.explain();
      },
      // The pipeline owns the plans.
      destroy: () => void (plan = null),
    };
  });
  return pipeline;
}

/**
 * Returns undefined if the value is no pipeline.
 * @param {any} pipeline
 * @param {unknown} settings
 */
function differentiatePipeline(pipeline, settings) {
  return differentiators.get(pipeline)?.(settings);
}

module.exports = { createPipeline, differentiatePipeline };
