// Finds, by the depth of the stack, whether a pipeline's function calls its kernels directly. Only then may its
// recording be reused without running it again.
'use strict';

// A direct call has this many stack frames between making the probe and noting the call: the pipeline's function, the
// kernel's callable, `Kernel.invoke`, and `Recording.noteCall`.
const DIRECT_FRAMES = 4;

/**
 * Returns the depth of the stack. Where stack traces are cut short or rewritten it is wrong, and no call then seems
 * direct.
 */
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
