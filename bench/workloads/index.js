// Lists the workloads, which are the rows of the main table, and defines what a workload consists of.
'use strict';

/** @typedef {{ x: number, y: number, z: number }} Point */
/** @typedef {{ thread: Point, output: Point, constants: Record<string, any> }} KernelThis */

/**
 * One way to write a workload.
 * @typedef {object} Spelling
 * @property {Workload['kernel']} kernel
 * @property {Workload['settings']} [settings]
 * @property {(...args: any[]) => unknown[]} [adapt] Gives its arguments from the workload's, before anything is timed.
 * @property {(...args: any[]) => object} [toConstants] Gives constants that take the place of the arguments.
 */

/**
 * A task that every library runs in the same way. It has exactly one of `kernel`, `program` and `train`.
 * @typedef {object} Workload
 * @property {string} name
 * @property {string} title
 * @property {() => unknown[]} makeArguments Returns the same values in every process.
 * @property {(this: KernelThis, ...args: any[]) => number | number[]} [kernel]
 * @property {Spelling[]} [spellings] Several ways to write `kernel`, which take its place.
 * @property {Function[]} [functions] The functions that the kernel calls.
 * @property {Record<string, unknown>} [settings]
 * @property {(result: any) => unknown} [finish] Converts a kernel's result, as a part of the timed call.
 * @property {(gpu: any, settings: object) => (...args: any[]) => Promise<unknown>} [program] Makes several kernels, and
 *   returns a function that runs them. `settings` are for the kernels that it calls outside a pipeline.
 * @property {Workload['program']} [peerProgram] The program for gpu.js, where it lacks a feature that Weft's uses.
 * @property {Workload['program']} [twinProgram] The program on separate arrays, where `program` has records.
 * @property {(...args: any[]) => unknown} [plain] Does the same task in JavaScript loops, and returns a new result.
 * @property {(brain: any, ...args: any[]) => unknown} [train] Trains a network of brain.js.
 * @property {(brain: any, ...args: any[]) => unknown} [trainPlainly] Trains the equivalent network that has no kernels.
 * @property {number} [tolerance] The absolute error allowed for float32 arithmetic.
 * @property {number} [outlierShare] The share of cells that may miss the tolerance, where rounding is amplified.
 * @property {number} [callsPerSample] The number of calls that are timed together, if one is too short for the clock.
 * @property {number} [warmUpMs] How long every column calls before its first turn. Weft compiles a kernel whose
 *   launches are tiny with a baseline tier, and optimises it only after it has run for a while.
 * @property {Workload['kernel']} [sweep] The kernel of a stencil.
 * @property {number} [sweeps] How many times a stencil is applied.
 * @property {number} [resultComponents] The number of components in a cell of the result, if more than one.
 * @property {boolean} [isComputeBound] Whether its time goes to arithmetic, so that more threads should cut it.
 * @property {boolean} [hasCheaperLoops] Whether a loop, which may write anywhere, does less work than its kernels.
 * @property {boolean} [isColdStart] Whether it is timed from before `require` to the first result.
 * @property {boolean} [isFirstCall] Whether it is timed on a process's first call, with compiling but not `require`.
 * @property {boolean} [isOverhead] Whether it measures a fixed cost, and so is left out of the means beside gpu.js.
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
  require('./bitonic-sort').bitonicSort,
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

/** The rows for a mode in which every call gives a promise. brain.js makes synchronous calls. */
const ASYNC_WORKLOADS = [...WORKLOADS.filter(({ train }) => !train), ...require('./small-steps')];

module.exports = { ASYNC_WORKLOADS, WORKLOADS };
