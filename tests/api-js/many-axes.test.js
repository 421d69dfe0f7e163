// Tests arguments and constants with 4 to 6 axes.
'use strict';

const assert = require('node:assert/strict');
const { describe, it } = require('node:test');

const { GPU, input } = require('weft-gpu');
const { MODES, plain } = require('./support.js');

/** Returns nested arrays that count from 1. The sizes are outermost first, and `makeRow` converts each row. */
function counting(sizes, makeRow = row => row) {
  let next = 1;
  const build = depth => (depth === sizes.length - 1
    ? makeRow(Array.from({ length: sizes[depth] }, () => next++))
    : Array.from({ length: sizes[depth] }, () => build(depth + 1)));
  return build(0);
}

const flatInput = sizes => input(Float32Array.from(counting(sizes).flat(5)), [...sizes].reverse());
const FORMS = [counting, sizes => counting(sizes, row => Int16Array.from(row)), flatInput];

for (const mode of MODES) {
  const gpu = new GPU({ mode });
  const make = (source, output, settings) => gpu.createKernel(source, { output, ...settings });

  describe(mode, () => {
    it('six axes are indexed and measured, at any sizes', () => {
      function source(a) {
        const block = a[a.length - 1][this.thread.x];
        let sum = 0;
        for (const cube of block) for (const plane of cube) for (const row of plane) sum += row[row.length - 1];
        return [sum, a[0][1][0][1][0][this.thread.x], block.length, block[0][0].length];
      }
      const kernel = make(source, [2]);
      for (const sizes of [[1, 2, 1, 2, 1, 2], [3, 2, 5, 2, 3, 7]]) {
        const expected = [0, 1].map(x => source.call({ thread: { x } }, counting(sizes)));
        for (const form of FORMS) assert.deepEqual(plain(kernel(form(sizes))), expected);
      }
    });

    it('an index outside an outer axis reaches no neighbour', () => {
      const kernel = make(function (a) { return a[0][this.thread.x - 1]?.[0][0] ?? -1; }, [4]);
      assert.deepEqual(plain(kernel(counting([2, 2, 1, 600], row => Float32Array.from(row)))), [-1, 1, 601, -1]);
      assert.deepEqual(plain(make(a => a.length + a[0].length, [1])(flatInput([2, 0, 3, 3]))), [2]);
    });

    it('constants have them, and are stored', () => {
      for (const form of FORMS) {
        const kernel = make(function () { return this.constants.a[1][0][2][this.thread.x][1]; }, [2],
          { constants: { a: form([2, 1, 3, 2, 2]) } });
        const stored = gpu.createKernel(JSON.parse(JSON.stringify(kernel.toJSON())));
        assert.deepEqual(plain([kernel(), stored()]), [[22, 24], [22, 24]]);
      }
    });

    it('they are written', { skip: mode === 'gpu' && 'WebGPU cannot write in place' }, () => {
      const kernel = make(function (a) {
        const { x, y, z } = this.thread;
        for (let batch = 0; batch < a.length; batch++) a[batch][z][y][x] *= 2;
      }, [3, 1, 2]);
      for (const form of FORMS) {
        const a = form([2, 2, 1, 3]);
        kernel(a);
        assert.deepEqual(plain(a.value ?? a).flat(3), [2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24]);
      }
    });

    it('more axes and ragged lists are refused', () => {
      const kernel = make(a => a.length, [1]);
      assert.throws(() => kernel(counting([1, 1, 1, 1, 1, 1, 1])), /more than 6 dimensions/);
      assert.throws(() => flatInput([1, 1, 1, 1, 1, 1, 1]), /1 to 6 dimensions/);
      assert.throws(() => kernel([[[[1], [2, 3]]]]), /only an array of up to 3 may be ragged/);
    });
  });
}

it('a texture cannot have them', () => {
  assert.throws(() => new GPU({ mode: MODES[0] }).upload(counting([1, 1, 1, 2])), /more than 3 dimensions/);
});
