// The columns of the table.
'use strict';

/** @import { Workload } from './workloads' */

/**
 * @typedef {object} Runner
 * @property {(...args: any[]) => any} call Gives the result as the caller wants it, or a promise of that.
 * @property {() => string | undefined} [remark] What a reader should know about how the calls ran.
 */

/**
 * @typedef {object} Contender
 * @property {string} name
 * @property {string} title
 * @property {(workload: Workload) => Runner} load Requires the library, and makes the kernel.
 * @property {boolean} [isPeer]
 * @property {boolean} [needsDisplay]
 */

/**
 * @param {string} library A package with gpu.js's API.
 * @param {string} [mode]
 * @param {{ asyncMode?: boolean }} [settings]
 * @returns {Contender['load']}
 */
function kernelLoader(library, mode, settings = {}) {
  return ({ kernel: source, functions, settings: ownSettings, finish }) => {
    const { GPU } = require(library);
    const kernel = new GPU({ mode, functions }).createKernel(source, { ...ownSettings, ...settings });
    const remark = () => (kernel.fallbackReason ? `fell back to cpu mode: ${kernel.fallbackReason}` : undefined);
    if (!finish) return { call: kernel, remark };
    if (settings.asyncMode) return { call: (...args) => kernel(...args).then(finish), remark };
    return { call: (...args) => finish(kernel(...args)), remark };
  };
}

/**
 * Its results are the ones that all others are checked against.
 * @type {Contender}
 */
const REFERENCE = { name: 'js', title: 'JavaScript', load: ({ plain }) => ({ call: plain }) };

/** @type {Contender[]} */
const CONTENDERS = [
  { name: 'weft', title: 'Weft', load: kernelLoader('..') },
  { name: 'cpu', title: 'gpu.js cpu', isPeer: true, load: kernelLoader('gpu.js', 'cpu') },
  // gpu.js uses its worker threads only for asynchronous calls.
  { name: 'webasm', title: 'gpu.js webasm', isPeer: true, load: kernelLoader('gpu.js', 'webasm', { asyncMode: true }) },
  {
    name: 'headlessgl',
    title: 'gpu.js headlessgl',
    isPeer: true,
    needsDisplay: true,
    load: kernelLoader('gpu.js', 'headlessgl'),
  },
  REFERENCE,
];

module.exports = { CONTENDERS, REFERENCE };
