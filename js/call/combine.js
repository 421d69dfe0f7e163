// Implements combineKernels. The user's function runs at each call, and its kernels pass textures to one another.
'use strict';

const { isRecord } = require('../base/objects');
const { nestCells, present } = require('../values/results');
const { Texture } = require('../values/texture');

/** @import { TypedArray } from '../base/objects' */
/** @import { ResultGrid } from '../engine/types' */
/** @import { Mode } from '../settings/types' */

/**
 * Maps the arrays that stand in for a texture to a function that returns the kernel's result without `pipeline`.
 * @type {WeakMap<object, () => unknown>}
 */
const standIns = new WeakMap();

/**
 * The runners that have run in the current combined call, or null outside one.
 * @type {Set<object> | null}
 */
let used = null;

function isCombining() {
  return used !== null;
}

/**
 * Returns whether a kernel's last result may still be wanted, as the first is in `add(mul(a, b), mul(c, d))`. It must
 * then not be overwritten, even though the kernel is mutable.
 * @param {object} runner The runner of a kernel that is about to run.
 */
function isResultInUse(runner) {
  if (!used) return false;
  return used.has(runner) || !used.add(runner);
}

/**
 * Returns a pipeline kernel's result in a mode without textures: arrays that a kernel reads as it would the texture.
 * @param {TypedArray} data
 * @param {ResultGrid} grid
 */
function standInFor(data, grid) {
  const nested = nestCells(data, grid);
  if (grid.shape !== 'nested') standIns.set(nested, () => present(data.slice(), grid));
  return nested;
}

/**
 * Returns the combined function's result with each texture replaced by arrays, because the next call may overwrite the
 * textures. A list or a record that holds none is returned unchanged.
 * @param {any} result
 * @param {Map<unknown, unknown>} seen The replacement for each object met so far, since an object may contain itself.
 * @returns {unknown}
 */
function readOut(result, seen) {
  if (typeof result !== 'object' || result === null) return result;
  if (result instanceof Texture) return present(Texture.numbersIn(result), Texture.gridOf(result));
  if (typeof result.toArray === 'function') return result.toArray();
  const standIn = standIns.get(result);
  if (standIn) return standIn();
  if (ArrayBuffer.isView(result)) return result;
  if (!seen.has(result)) seen.set(result, result).set(result, readOutMembers(result, seen));
  return seen.get(result);
}

/**
 * @param {any} holder
 * @param {Map<unknown, unknown>} seen
 */
function readOutMembers(holder, seen) {
  const isListed = Array.isArray(holder) || holder instanceof Map;
  const entries = isListed ? [...holder.entries()] : Object.entries(isRecord(holder) ? holder : {});
  /** @type {[any, unknown][]} */
  const read = entries.map(([key, item]) => [key, readOut(item, seen)]);
  if (read.every(([, item], index) => Object.is(item, entries[index][1]))) return holder;
  if (isListed) return holder instanceof Map ? new Map(read) : read.map(([, item]) => item);
  return Object.setPrototypeOf(Object.fromEntries(read), Object.getPrototypeOf(holder));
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
    const name = mode.backend === 'webgpu' ? mode.backend : 'async';
    throw new Error(`mode '${name}' does not yet support combineKernels; use createPipeline, which gives a promise`);
  }
  const passedOn = mode.textures ? kernels : kernels.filter(kernel => kernel.reduce || kernel.flat);
  if (!mode.textures && passedOn.length === 0) return combination;
  for (const kernel of passedOn) if (!kernel.pipeline) kernel.setPipeline(true);
  return /** @this {unknown} */ function (/** @type {unknown[]} */ ...values) {
    const outer = used;
    used ??= new Set();
    try {
      return readOut(combination.apply(this, values), new Map());
    } finally {
      used = outer;
    }
  };
}

module.exports = { combineKernels, isCombining, isResultInUse, standInFor };
