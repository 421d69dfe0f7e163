// combineKernels: the user's function runs at each call, with its kernels giving textures.
'use strict';

/** @import { Mode } from './modes' */

/**
 * Those that have run in the combined call that is under way, if one is.
 * @type {Set<object> | null}
 */
let used = null;

/**
 * Whether a program's last result may still be wanted, as the first is in `add(mul(a, b), mul(c, d))`. It must
 * then not be overwritten, even though the kernel is mutable.
 * @param {object} program One that is about to run.
 */
function isResultInUse(program) {
  if (!used) return false;
  return used.has(program) || !used.add(program);
}

/**
 * @param {Mode} mode
 * @param {any[]} kernels
 * @param {(...values: any[]) => any} combination
 */
function combineKernels(mode, kernels, combination) {
  if (typeof combination !== 'function' || !kernels.every(kernel => typeof kernel?.setPipeline === 'function')) {
    throw new TypeError('combineKernels takes kernels, and then the function that calls them');
  }
  if (mode.async || kernels.some(kernel => kernel.asyncMode)) {
    throw new Error(`mode 'async' does not yet support combineKernels; use createPipeline, which gives a promise`);
  }
  if (!mode.textures) return combination;
  for (const kernel of kernels) if (!kernel.pipeline) kernel.setPipeline(true);
  return /** @this {unknown} */ function (/** @type {unknown[]} */ ...values) {
    const outer = used;
    used ??= new Set();
    try {
      const result = combination.apply(this, values);
      return typeof result?.toArray === 'function' ? result.toArray() : result;
    } finally {
      used = outer;
    }
  };
}

module.exports = { combineKernels, isResultInUse };
