'use strict';

// From the frame that makes a probe to the one that tells it of a call: the pipeline's function, the kernel's callable,
// `Kernel.invoke`, and `Recording.noteCall`.
const DIRECT_FRAMES = 4;

/** Where stack traces are cut short or rewritten, this does not follow the real depth, and no call seems direct. */
function stackDepth() {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = Infinity;
  const { stack } = new Error();
  Error.stackTraceLimit = stackTraceLimit;
  return String(stack).split('\n').length;
}

/**
 * Finds which kernels a pipeline's function calls itself. Any function that stood between the two could read variables
 * of its own, and nothing but the depth of the stack shows that there is one.
 */
class CallerProbe {
  #depth;
  /**
   * Whether the first call of each kernel was direct.
   * @type {Map<object, boolean>}
   */
  #kernels = new Map();

  constructor() {
    this.#depth = stackDepth();
  }

  /** @param {object} kernel */
  noteCall(kernel) {
    if (!this.#kernels.has(kernel)) this.#kernels.set(kernel, stackDepth() - this.#depth === DIRECT_FRAMES);
  }

  /** @param {number} count How many different names the function calls. */
  areAllKernels(count) {
    return this.#kernels.size === count && ![...this.#kernels.values()].includes(false);
  }
}

module.exports = { CallerProbe };
