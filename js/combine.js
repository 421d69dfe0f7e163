// combineKernels: the user's function runs at each call, with its kernels giving textures.
'use strict';

const { isRecord } = require('./objects');
const { nestCells, present } = require('./results');
const { Texture } = require('./texture');

/** @import { Mode } from './modes' */
/** @import { TypedArray } from './objects' */
/** @import { CountedGrid } from './storage' */

/**
 * For arrays that stand in for a texture: what their kernel would have given without `pipeline`.
 * @type {WeakMap<object, () => unknown>}
 */
const standIns = new WeakMap();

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
 * What a pipeline kernel gives in the modes without textures: arrays that a kernel reads as it would the texture.
 * @param {TypedArray} data
 * @param {CountedGrid} grid
 */
function standInFor(data, grid) {
  const nested = nestCells(data, grid);
  if (grid.shape !== 'nested') standIns.set(nested, () => present(data.slice(), grid));
  return nested;
}

/**
 * Returns what the combined function gave with arrays in the place of its textures, which the next call may overwrite.
 * A list or a record that holds none is returned itself.
 * @param {any} result
 * @param {Map<unknown, unknown>} seen What has been made of each object, since one may contain itself.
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
    throw new Error(`mode 'async' does not yet support combineKernels; use createPipeline, which gives a promise`);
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

module.exports = { combineKernels, isResultInUse, standInFor };
