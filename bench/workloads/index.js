// The rows of the table.
'use strict';

/** @typedef {{ x: number, y: number, z: number }} Point */
/** @typedef {{ thread: Point, output: Point, constants: Record<string, any> }} KernelThis */

/**
 * The same for every library. It has one of `kernel`, `program` and `train`.
 * @typedef {object} Workload
 * @property {string} name
 * @property {string} title
 * @property {() => unknown[]} makeArguments The same values in every process.
 * @property {(this: KernelThis, ...args: any[]) => number | number[]} [kernel]
 * @property {Function[]} [functions] Those that the kernel calls.
 * @property {Record<string, unknown>} [settings]
 * @property {(result: any) => unknown} [finish] What the caller must still do to a kernel's result.
 * @property {(gpu: any, settings: object) => (...args: any[]) => Promise<unknown>} [program] Makes several kernels, and
 *   gives what runs them. `settings` are for the kernels that it calls itself.
 * @property {Workload['program']} [peerProgram] For gpu.js, where it lacks what Weft's form uses.
 * @property {(...args: any[]) => unknown} [plain] The same job as a JavaScript loop, into a fresh result.
 * @property {(brain: any, ...args: any[]) => unknown} [train] A job for brain.js.
 * @property {(brain: any, ...args: any[]) => unknown} [trainPlainly] The same job on a network that has no kernels.
 * @property {number} [tolerance] The absolute error allowed for float32 arithmetic.
 * @property {number} [strayShare] The share of cells that may miss the tolerance, where rounding is amplified.
 * @property {number} [callsPerSample] For calls that are too short to time singly.
 * @property {number} [longCallMs] A first call that takes longer is the only sample.
 * @property {number} [resultComponents] The numbers in a cell of the result, if more than one.
 * @property {boolean} [isComputeBound] Its time goes to arithmetic, so more threads should cut it.
 * @property {boolean} [isChain] Its program calls kernels one after another, each on the last one's texture.
 * @property {boolean} [isColdStart] Timed from before `require` to the first result.
 * @property {boolean} [isFirstCall] Timed on a process's first call, so with compiling but without `require`.
 * @property {boolean} [isOverhead] Measures a fixed cost, and so is left out of the mean.
 */

/** @type {Workload[]} */
const WORKLOADS = [
  ...Object.values(require('./matrices')),
  require('./convolution'),
  require('./life'),
  require('./mandelbrot'),
  require('./n-body'),
  require('./black-scholes'),
  require('./ray-marcher'),
  ...Object.values(require('./streaming')),
  ...Object.values(require('./stencil')),
  ...Object.values(require('./image-filter')),
  require('./bitonic-sort'),
  require('./fft'),
  require('./reduction'),
  ...Object.values(require('./searches')),
  require('./blur'),
  require('./reaction-diffusion'),
  require('./template-matching'),
  require('./wavefront'),
  ...require('./brain'),
  ...Object.values(require('./overheads')),
];

module.exports = { WORKLOADS };
