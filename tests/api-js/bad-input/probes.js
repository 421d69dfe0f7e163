// Lists the bad input that users give by accident, and what a good answer to each is.
'use strict';

const { input } = require('weft-gpu');

const ARGUMENT = /argument|parameter|samples|gain/i;
const OUTPUT = /output|dimension/i;
const RANGE = /range|bound|index|outside/i;
const LOOP = /loop|iteration|time/i;
const GONE = /destroy|delet|dispos|releas|freed|closed/i;

// In an expected value, HOLE stands for a read of something that does not exist: NaN or 0, never other data.
const HOLE = Symbol('hole');
const copy = function (samples) { return samples[this.thread.x]; };
const copy2D = function (samples) { return samples[this.thread.y][this.thread.x]; };
const scale = function (samples, gain) { return samples[this.thread.x] * gain; };
const index = function () { return this.thread.x; };
const call = (source, output, ...args) => gpu => gpu.createKernel(source, { output })(...args);
const callTwice = (source, output, first, second) => async gpu => {
  const kernel = gpu.createKernel(source, { output });
  await kernel(...first);
  return kernel(...second);
};

// A probe passes if it throws a message that matches `error`, returns `value`, or gives a matching `warning`.
const PROBES = [
  { name: 'ragged-short-row', good: 'says the rows differ, or keeps every element in place',
    run: call(copy2D, [3, 3], [[1, 2, 3], [4], [7, 8, 9]]),
    error: /ragged|jagged|row|length|rectang|shape/i, value: [[1, 2, 3], [4, HOLE, HOLE], [7, 8, 9]] },
  { name: 'ragged-long-row', good: 'says the rows differ, or keeps every element in place',
    run: call(copy2D, [2, 3], [[1, 2], [3, 4, 5, 6], [7, 8]]),
    error: /ragged|jagged|row|length|rectang|shape/i, value: [[1, 2], [3, 4], [7, 8]] },
  { name: 'empty-array', good: 'says the array is empty, or reads NaN or 0',
    run: call(copy, [2], []), error: /empty|length|element|range|bound/i, value: [HOLE, HOLE] },
  { name: 'missing-argument', good: 'says an argument is missing',
    run: call(scale, [2], [1, 2]), error: ARGUMENT },
  { name: 'missing-argument-on-second-call', good: 'says an argument is missing',
    run: callTwice(scale, [2], [[1, 2], 3], [[1, 2]]), error: ARGUMENT },
  { name: 'extra-argument', good: 'ignores it, or says there are too many',
    run: call(scale, [2], [1, 2], 3, 4), error: ARGUMENT, value: [3, 6] },
  { name: 'undefined-argument', good: 'says the argument is undefined',
    run: call(scale, [2], undefined, 3), error: /argument|parameter|samples|undefined/i },
  { name: 'string-argument', good: 'says the argument is not a number',
    run: call(scale, [2], [1, 2], 'loud'), error: /argument|parameter|gain|string/i },
  { name: 'array-of-objects', good: 'says the elements are not numbers',
    run: call(scale, [2], [{ v: 1 }, { v: 2 }], 2), error: /argument|parameter|samples|object|number/i },
  { name: 'number-for-array', good: 'says an array was expected',
    run: call(copy, [2], 7), error: /argument|parameter|samples|array|index/i },
  { name: 'array-for-number', good: 'says a number was expected',
    run: call(scale, [2], [1, 2], [3, 4]), error: /argument|parameter|gain|array/i },
  { name: 'array-grows-between-calls', good: 'gives the right values, or says the size changed',
    run: callTwice(function (samples, at) { return samples[at]; }, [1], [[1, 2], 1], [[...Array(40).keys()], 39]),
    error: /dynamicArguments|size|length|shape/i, value: [39] },
  { name: 'array-reshaped-between-calls', good: 'gives the right values, or says the shape changed',
    run: callTwice(copy2D, [2, 2], [[[1, 2, 3], [4, 5, 6]]], [[[1, 2], [3, 4], [5, 6]]]),
    error: /dynamicArguments|size|length|shape/i, value: [[1, 2], [3, 4]] },
  { name: 'input-size-mismatch', good: 'says the size does not match the data',
    run: gpu => call(copy2D, [3, 3], input(new Float32Array(4), [3, 3]))(gpu), error: /size|length|match/i },

  { name: 'output-nan', good: 'says the output size is invalid', run: call(index, [NaN]), error: OUTPUT },
  { name: 'output-negative', good: 'says the output size is invalid', run: call(index, [4, -2]), error: OUTPUT },
  { name: 'output-fractional', good: 'says the output size is invalid', run: call(index, [2.5, 2]), error: OUTPUT },
  { name: 'output-huge', good: 'says the output is too large before using up memory',
    run: call(index, [1e6, 1e6]), error: /output|large|too big|exceed|maximum|memory|limit/i },
  { name: 'output-four-dimensions', good: 'says at most three dimensions are allowed',
    run: call(index, [2, 2, 2, 2]), error: /output|dimension|size/i },

  { name: 'read-past-end', good: 'says the index is out of range, or reads NaN or 0',
    run: call(function (a, b) { return a[this.thread.x + 2] + b[0] * 0; }, [6], [1, 2, 3, 4], [9, 9, 9, 9]),
    error: RANGE, value: [3, 4, HOLE, HOLE, HOLE, HOLE] },
  { name: 'read-far-outside', good: 'says the index is out of range, or reads NaN or 0',
    run: call(function (a, at) { return a[at[this.thread.x]]; }, [4], [1, 2, 3, 4], [1, -1, 5e8, -5e8]),
    error: RANGE, value: [2, HOLE, HOLE, HOLE] },
  { name: 'read-past-row-end', good: 'says the index is out of range, or reads NaN or 0 and not the next row',
    run: call(function (a) { return a[0][this.thread.x]; }, [3], [[1, 2], [3, 4]]), error: RANGE, value: [1, 2, HOLE] },
  { name: 'write-to-argument', good: 'says arguments are read-only, or gives the right values',
    run: gpu => call(function (samples) { return ++samples[this.thread.x]; }, [2], [1, 2])(gpu),
    error: /read.?only|assign|writ|modif|mutat/i, value: [2, 3] },

  { name: 'call-after-kernel-destroy', good: 'says the kernel was destroyed, or still gives the right values',
    async run(gpu) {
      const kernel = gpu.createKernel(copy, { output: [2] });
      await kernel([1, 2]);
      await kernel.destroy();
      return kernel([3, 4]);
    }, error: GONE, value: [3, 4] },
  { name: 'call-after-gpu-destroy', good: 'says the instance was destroyed, or still gives the right values',
    async run(gpu) {
      const kernel = gpu.createKernel(copy, { output: [2] });
      await kernel([1, 2]);
      await gpu.destroy();
      return kernel([3, 4]);
    }, error: GONE, value: [3, 4] },
  { name: 'deleted-texture', good: 'says the texture was deleted, or still gives its values',
    async run(gpu) {
      const upload = gpu.createKernel(copy, { output: [2], pipeline: true, immutable: true });
      const texture = await upload([1, 2]);
      texture.delete?.();
      await upload([8, 9]);
      return call(copy, [2], texture)(gpu);
    }, error: GONE, value: [1, 2] },
  { name: 'result-fed-back', good: 'gives the right values, or says input and output are the same',
    async run(gpu) {
      const settings = { output: [4], pipeline: true };
      const rotate = gpu.createKernel(function (a) { return a[(this.thread.x + 3) % 4]; }, settings);
      let state = [1, 2, 3, 4];
      for (let i = 0; i < 3; i++) state = await rotate(state);
      return state.toArray ? state.toArray() : state;
    }, error: /immutable|same/i, value: [2, 3, 4, 1] },
  { name: 'results-never-deleted', good: 'frees 5,000 dropped results of 256 KB, or says they must be deleted',
    async run(gpu) {
      const fill = gpu.createKernel(function (v) { return v; }, { output: [65536], pipeline: true, immutable: true });
      let last;
      for (let i = 1; i <= 5000; i++) {
        last = await fill(i);
        if (i % 50 === 0) await new Promise(setImmediate);
      }
      return call(copy, [1], last)(gpu);
    }, error: /delete/i, value: [5000] },

  { name: 'closure-variable', good: 'names the variable that the kernel cannot see',
    run(gpu) {
      const outerOffset = 5;
      return call(function () { return this.thread.x + outerOffset; }, [2])(gpu);
    }, error: /outerOffset/ },
  { name: 'unknown-function', good: 'names the function that was never added',
    run: call('function () { return smoothen(this.thread.x); }', [2]), error: /smoothen/ },
  { name: 'unknown-constant', good: 'names the constant that was never set',
    run: gpu => gpu.createKernel('() => this.constants.widht', { output: [2], constants: { width: 3 } })(),
    error: /widht/ },
  { name: 'no-return', good: 'says the kernel returns nothing',
    run: call('function (samples) { const doubled = samples[this.thread.x] * 2; }', [2], [1, 2]), error: /return/i },
  { name: 'recursion', good: 'gives the right values, or says recursion is not supported',
    run(gpu) {
      gpu.addFunction(function sumTo(n) { if (n <= 0) return 0; return n + sumTo(n - 1); });
      return call('function () { return sumTo(this.thread.x); }', [4])(gpu);
    }, error: /recurs|itself|circ[lu]|cycl/i, value: [0, 1, 3, 6] },
  { name: 'deep-nesting', good: 'gives the right values for 10,000 nested levels, or says it is too deep',
    run: call(`function () { return ${'(1 + '.repeat(10000)}this.thread.x${')'.repeat(10000)}; }`, [2]),
    error: /nest|deep|depth|complex|too (large|long|big)|stack space/i, value: [10000, 10001] },
  { name: 'infinite-loop', good: 'stops and says that a loop did not end',
    run: call(function (step) { let n = 0; while (n >= 0) n += step; return n; }, [2], 1),
    error: LOOP },
  { name: 'loop-of-2000-trips', good: 'runs every trip, or says the loop limit was reached',
    run: call(function (trips) { let n = 0; for (let i = 0; i < trips; i++) n++; return n; }, [2], 2000),
    error: LOOP, value: [2000, 2000] },
];

module.exports = { HOLE, PROBES };
