// Tests `output` as a function of the arguments.
'use strict';
const assert = require('node:assert/strict');
const { describe, it } = require('node:test');
const { GPU, input } = require('weft-gpu');
const { COPIES, MODES, makeKernel, plain } = require('./support.js');

const alongList = a => [a.length];
const alongRows = m => [m[0].length, m.length];
const ROWS = [[1, 2, 3], [4, 5, 6]];

for (const mode of MODES) {
  const make = (source, output, settings) => makeKernel(source, output, { mode, ...settings });

  describe(`an output function in ${mode} mode`, () => {
    it('sizes each call, and the kernel sees those sizes', () => {
      const kernel = make(function (a, times) {
        return a[this.thread.x % a.length] * times + this.output.x;
      }, (a, times) => [a.length * times]);
      assert.deepEqual(kernel([1, 2], 2), Float32Array.of(6, 8, 6, 8));
      assert.deepEqual(kernel([7], 1), Float32Array.of(8));
      assert.deepEqual(kernel([], 3), new Float32Array(0));
      assert.deepEqual(kernel([1, 2, 3], 1), Float32Array.of(4, 5, 6));
      assert.deepEqual([kernel.dynamicOutput, kernel.dynamicArguments], [true, true]);
      assert.deepEqual([Object.values(kernel.output), kernel.threadDim], [[3], [3, 1, 1]]);
    });

    it('can replace fixed sizes, be replaced by them, and come from the GPU', () => {
      const kernel = make(COPIES[1], [1]);
      assert.deepEqual(plain(kernel([1, 2, 3])), [1]);
      assert.deepEqual(plain(kernel.setOutput(alongList)([1, 2, 3])), [1, 2, 3]);
      assert.deepEqual(plain(kernel.setOutput([2])([1, 2, 3])), [1, 2]);
      assert.deepEqual(plain(new GPU({ mode, output: alongList }).createKernel(COPIES[1])([4, 5])), [4, 5]);
    });

    it('sees a texture and an Input as nested arrays', () => {
      const kernel = make(COPIES[2], alongRows);
      const texture = new GPU().upload(ROWS);
      for (const grid of [ROWS, texture, input(ROWS.flat(), [3, 2])]) assert.deepEqual(plain(kernel(grid)), ROWS);
      assert.deepEqual(plain(make(COPIES[2], grid => grid.output)(texture)), ROWS);
      assert.throws(() => make(COPIES[2], grid => [grid[0][0]])(texture), /not its elements/);
      const pairs = makeKernel(() => [8, 9], [3], { pipeline: true })();
      assert.deepEqual(plain(make(COPIES[2], alongRows)(pairs)), [[8, 9], [8, 9], [8, 9]]);
    });

    it('gives empty results of the right shape and type for sizes of 0', () => {
      const kernel = make(() => 1, () => sizes, { outputType: 'int16' });
      let sizes = [0, 2];
      assert.deepEqual(kernel(), [new Int16Array(0), new Int16Array(0)]);
      sizes = { x: 2, y: 0 };
      assert.deepEqual(kernel(), []);
      assert.deepEqual(kernel.renderOutput(), []);
      assert.deepEqual(kernel.setFlat(true)(), new Int16Array(0));
    });

    it('takes [] for an array of no rows', () => {
      const kernel = make(function (m) {
        return m[this.thread.x].reduce((sum, e) => sum + e, 0);
      }, alongList);
      assert.deepEqual(plain(kernel([])), []);
      assert.deepEqual(plain(kernel(ROWS)), [6, 15]);
    });

    it('reduces, also over no cells', () => {
      const answers = { sum: [9, 0], min: [1, Infinity], max: [5, -Infinity], argmin: [1, -1], argmax: [2, -1] };
      for (const [reduce, expected] of Object.entries(answers)) {
        const kernel = make(COPIES[1], alongList, { reduce });
        assert.deepEqual([kernel([3, 1, 5]), kernel([])], expected);
      }
      const kernel = make(COPIES[2], alongRows, { reduce: 'min', reduceAxis: 'x' });
      assert.deepEqual([ROWS, [[], []]].map(rows => plain(kernel(rows))), [[1, 4], [Infinity, Infinity]]);
      assert.deepEqual(plain(kernel.setReduceAxis('y')([[], []])), []);
    });

    it('scatters, also from no cells', () => {
      const kernel = make(function (a) {
        this.scatter(a[this.thread.x], 1);
      }, alongList, { scatter: { size: 3 } });
      assert.deepEqual([[2, 0, 2], [], [1]].map(a => plain(kernel(a))), [[1, 0, 2], [0, 0, 0], [0, 1, 0]]);
    });

    it('sizes every result of a kernel map', () => {
      function twice(value) {
        return 2 * value;
      }
      const kernel = new GPU({ mode }).createKernelMap({ doubled: twice }, function (a) {
        return twice(a[this.thread.x]) + 1;
      }, { output: alongList });
      for (const a of [[1, 2], [], [3]]) {
        const { result, doubled } = kernel(a);
        assert.deepEqual([plain(result), plain(doubled)], [a.map(e => 2 * e + 1), a.map(twice)]);
      }
    });

    it('fills a target of the size that the arguments call for', () => {
      const kernel = make(COPIES[1], alongList);
      for (const a of [[1, 2], [], [3]]) assert.deepEqual(plain(kernel.into(new Int8Array(a.length), a)), a);
      assert.throws(() => kernel.into(new Int8Array(1), [1, 2]), /has 1 elements, but the result has 2/);
      assert.throws(() => kernel.into(new Int8Array(1), []), /has 1 elements, but the result has 0/);
      assert.deepEqual(plain(kernel.setReduce('argmax').into(Int32Array.of(7), [])), [-1]);
    });

    it('keeps the size of each async call, and their order', async () => {
      const kernel = make(COPIES[1], alongList, { asyncMode: true });
      const lists = [[1, 2, 3], [], [4]];
      const settled = [];
      await Promise.all(lists.map(async a => settled.push(plain(await kernel(a)))));
      assert.deepEqual(settled, lists);
      kernel.setReduce('sum');
      const target = new Float32Array(1);
      await Promise.all([kernel.into(target, [1, 2]), kernel.into(target, [])]);
      assert.equal(target[0], 0);
    });

    it('passes results of changing sizes from kernel to kernel', () => {
      const gpu = new GPU({ mode });
      const [first, second] = [0, 1].map(() => gpu.createKernel(COPIES[1], { output: alongList, pipeline: true }));
      const both = gpu.combineKernels(first, second, a => second(first(a)));
      for (const a of [[1, 2], [], [3, 4, 5]]) assert.deepEqual(plain(both(a)), a);
    });

    it('reports what is no size, and then goes on working', async () => {
      const kernel = make(n => n, n => [n]);
      assert.throws(() => kernel(-1), /output\[0\] is .*-1, but must be a whole number, 0 or more/);
      assert.deepEqual(plain(kernel(2)), [2, 2]);
      assert.throws(() => make(COPIES[1], a => a.length)([1]), /the result of the output function must be \[x\]/);
      await assert.rejects(make(COPIES[2], alongRows, { asyncMode: true })([]), TypeError);
    });

    it('cannot be stored or exported', () => {
      const kernel = make(COPIES[1], alongList);
      assert.throws(() => kernel.toJSON(), /output is a function cannot be stored/);
      assert.throws(() => kernel.toString([1]), /output is a function cannot be exported/);
    });
  });
}

describe('an output function in compiled code', () => {
  it('is refused inside a pipeline', async () => {
    const gpu = new GPU();
    const kernel = gpu.createKernel(COPIES[1], { output: alongList });
    await assert.rejects(gpu.createPipeline(a => kernel(a))([1]), /not supported inside pipelines/);
  });

  it('gives an empty texture, which keeps its axes', () => {
    const texture = makeKernel(COPIES[2], alongRows, { pipeline: true })([[], []]);
    assert.deepEqual([texture.output, plain(texture.toArray())], [[0, 2], [[], []]]);
  });

  it('knows the components of a cell, and the faults of a kernel, when there are no cells', () => {
    const sum = makeKernel(function (a) {
      return [a[this.thread.x], 1];
    }, alongList, { reduce: 'sum' });
    assert.deepEqual(plain(sum([])), [0, 0]);
    assert.throws(() => makeKernel('a => a[missing]', alongList)(new Float32Array(0)), /missing/);
  });

  it('sizes a picture, which cannot be empty', () => {
    const kernel = makeKernel(function (width) {
      this.color(width / 255, 0, 0);
    }, width => [width, 1], { graphical: true });
    kernel(3);
    assert.equal(kernel.getPixels().length, 12);
    assert.throws(() => kernel(0), /1 or more/);
  });
});
