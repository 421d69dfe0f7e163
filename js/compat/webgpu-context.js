// Provides gpu.js's WebGPUContext, through which a program reaches the GPUDevice that all GPUs share.
'use strict';

const engine = require('../engine');

/** @import { WebGpuLink } from '../engine/types' */

/** @type {WeakMap<object, object>} The context of each session. */
const contexts = new WeakMap();

const ownLink = () => /** @type {WebGpuLink} */ (engine.openWebGpu(null).link);

class WebGPUContext {
  static get isSupported() {
    return !engine.whyNoWebGpu();
  }

  /** @returns {Promise<object>} */
  static async acquire() {
    const session = await ownLink().open();
    const context = contexts.get(session) ?? {
      adapter: session.adapter,
      device: session.objects.device,
      get isLost() {
        return session.loss !== null;
      },
    };
    contexts.set(session, context);
    return context;
  }

  /** Destroys the device, with all that is on it. The next call gets another. */
  static async destroy() {
    const link = WebGPUContext.isSupported ? ownLink() : null;
    const session = link?.session;
    if (!session) return;
    link.lose(session, 'WebGPUContext.destroy() was called');
    session.objects.device.destroy();
  }
}

module.exports = { WebGPUContext };
