// These workloads, a transpose and saxpy, do little but move memory.
'use strict';

const { randomArray, randomRows, rows } = require('./data');

/** @import { Workload } from '.' */

const SIZE = 2048;
const BAND = 16;
const COUNT = 2 ** 24;

/** @type {Workload} */
const transpose = {
  name: 'transpose',
  title: 'Transpose, 2048²',
  makeArguments: () => [randomRows(SIZE)],
  settings: { output: [SIZE, SIZE] },
  kernel: function (matrix) {
    return matrix[this.thread.x][this.thread.y];
  },
  // It fills a band of rows at a time, so that it uses every cache line that it reads in full.
  plain(matrix) {
    const result = rows(SIZE, () => new Float32Array(SIZE));
    for (let top = 0; top < SIZE; top += BAND) {
      for (let x = 0; x < SIZE; x++) {
        const source = matrix[x];
        for (let y = top; y < top + BAND; y++) result[y][x] = source[y];
      }
    }
    return result;
  },
};

/** @type {Workload} */
const saxpy = {
  name: 'saxpy',
  title: 'Saxpy, 16 M cells',
  makeArguments: () => [2.5, randomArray(COUNT), randomArray(COUNT)],
  settings: { output: [COUNT] },
  tolerance: 1e-6,
  kernel: function (a, x, y) {
    return a * x[this.thread.x] + y[this.thread.x];
  },
  plain(a, x, y) {
    const result = new Float32Array(x.length);
    for (let i = 0; i < x.length; i++) result[i] = a * x[i] + y[i];
    return result;
  },
};

module.exports = { transpose, saxpy };
