// Products of matrices and vectors.
'use strict';

const { randomArray, randomRows, rows } = require('./data');

/** @import { Workload } from '.' */

/** @type {Workload} */
const product = {
  name: 'matmul',
  title: 'Matrix product, 1024², rows',
  isComputeBound: true,
  makeArguments: () => [randomRows(1024), randomRows(1024)],
  settings: { output: [1024, 1024] },
  tolerance: 0.005,
  kernel: function (a, b) {
    let sum = 0;
    for (let i = 0; i < 1024; i++) sum += a[this.thread.y][i] * b[i][this.thread.x];
    return sum;
  },
  plain: (a, b) => rows(1024, y => {
    const row = new Float32Array(1024);
    for (let x = 0; x < 1024; x++) {
      let sum = 0;
      for (let i = 0; i < 1024; i++) sum += a[y][i] * b[i][x];
      row[x] = sum;
    }
    return row;
  }),
};

/** @type {Workload} */
const flatProduct = {
  name: 'matmul-flat',
  title: 'Matrix product, 1000², flat arrays',
  isComputeBound: true,
  makeArguments: () => [randomArray(1000 * 1000), randomArray(1000 * 1000), 1000],
  settings: { output: [1000, 1000], loopMaxIterations: 1000 },
  tolerance: 0.005,
  kernel: function (a, b, size) {
    let sum = 0;
    for (let i = 0; i < size; i++) sum += a[this.thread.y * size + i] * b[i * size + this.thread.x];
    return sum;
  },
  plain(a, b, size) {
    const result = new Float32Array(size * size);
    for (let y = 0; y < size; y++) {
      for (let x = 0; x < size; x++) {
        let sum = 0;
        for (let i = 0; i < size; i++) sum += a[y * size + i] * b[i * size + x];
        result[y * size + x] = sum;
      }
    }
    return result;
  },
};

/** @type {Workload} */
const timesVector = {
  name: 'matvec',
  title: 'Matrix times vector, 2048²',
  makeArguments: () => [randomRows(2048), randomArray(2048)],
  settings: { output: [2048], constants: { size: 2048 } },
  tolerance: 0.01,
  kernel: function (matrix, vector) {
    let sum = 0;
    for (let i = 0; i < this.constants.size; i++) sum += matrix[this.thread.x][i] * vector[i];
    return sum;
  },
  plain(matrix, vector) {
    const result = new Float32Array(matrix.length);
    for (let y = 0; y < matrix.length; y++) {
      const row = matrix[y];
      let sum = 0;
      for (let i = 0; i < vector.length; i++) sum += row[i] * vector[i];
      result[y] = sum;
    }
    return result;
  },
};

module.exports = { product, flatProduct, timesVector };
