// Provides gpu.js's kernel classes. gpu.js has a class of kernel for each backend. Programs compare them, read their
// statics, and now and then make a kernel from one. Here they differ only in the mode that they stand for.
'use strict';

const { DIRECT_MODE, Kernel } = require('../api/kernel');
const engine = require('../engine');
const { isModeAvailable, modeNamed } = require('../settings/modes');

/** Programs size their work by this limit on a texture's side, although Weft has no such limit. */
const MAX_TEXTURE_SIZE = 16384;

// Every tactic gets the same types.
const INT32 = Object.freeze({ rangeMin: 31, rangeMax: 30, precision: 0 });
const FLOAT32 = Object.freeze({ rangeMin: 127, rangeMax: 127, precision: 23 });

const CPU_FEATURES = Object.freeze({ kernelMap: true, isIntegerDivisionAccurate: true });

const FEATURES = Object.freeze({
  ...CPU_FEATURES,
  isFloatRead: true,
  isTextureFloat: true,
  isDrawBuffers: true,
  isSpeedTacticSupported: true,
  channelCount: 8,
  maxTextureSize: MAX_TEXTURE_SIZE,
  lowIntPrecision: INT32,
  lowFloatPrecision: FLOAT32,
  mediumIntPrecision: INT32,
  mediumFloatPrecision: FLOAT32,
  highIntPrecision: INT32,
  highFloatPrecision: FLOAT32,
});

class CPUKernel extends Kernel {
  static mode = 'cpu';
  static features = CPU_FEATURES;
  static [DIRECT_MODE] = 'cpu';

  static get isSupported() {
    return isModeAvailable('cpu');
  }
}

class WebAssemblyKernel extends Kernel {
  static mode = 'webasm';
  static features = FEATURES;
  static [DIRECT_MODE] = 'webasm';

  static get isSupported() {
    return isModeAvailable('webasm');
  }
}

class WebGPUKernel extends Kernel {
  static mode = 'webgpu';
  static features = FEATURES;
  static [DIRECT_MODE] = 'webgpu';

  static get isSupported() {
    return !engine.whyNoWebGpu();
  }
}

class GLKernel extends Kernel {
  static mode = 'gpu';
  static features = FEATURES;
}

class WebGLKernel extends GLKernel {
  static [DIRECT_MODE] = 'webgl';

  /** Programs use this to detect a browser, so it is false in Node. */
  static get isSupported() {
    return engine.isInBrowser && isModeAvailable('webgl2');
  }
}

class WebGL2Kernel extends WebGLKernel {
  static [DIRECT_MODE] = 'webgl2';
}

/** This is gpu.js's default class in Node. There it serves every mode that has textures and no class of its own. */
class HeadlessGLKernel extends WebGLKernel {
  static [DIRECT_MODE] = 'gpu';

  static get isSupported() {
    return !engine.isInBrowser && isModeAvailable('headlessgl');
  }
}

/**
 * Returns the class of a mode's kernels. As in gpu.js, dev mode has none.
 * @param {string} modeName
 */
function kernelClassFor(modeName) {
  if (modeNamed(modeName).dev) return null;
  const named = [CPUKernel, WebAssemblyKernel, WebGLKernel, WebGL2Kernel, WebGPUKernel];
  return named.find(Class => Class[DIRECT_MODE] === modeName) ?? (engine.isInBrowser ? WebGL2Kernel : HeadlessGLKernel);
}

module.exports = {
  CPUKernel, GLKernel, HeadlessGLKernel, WebAssemblyKernel, WebGL2Kernel, WebGLKernel, WebGPUKernel, kernelClassFor,
};
