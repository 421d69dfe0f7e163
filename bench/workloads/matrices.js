// These workloads multiply a matrix by a matrix, in two layouts, and by a vector.
'use strict';

const { randomArray, randomRows, rows } = require('./data');

/** @import { Workload } from '.' */

/**
 * Multiplies square matrices whose size is a multiple of 4. The inner loop runs along four rows of `b` at once.
 * @param {Float32Array[]} a
 * @param {Float32Array[]} b
 */
function multiply(a, b) {
  const size = a.length, sums = new Float64Array(size);
  return a.map(row => {
    sums.fill(0);
    for (let i = 0; i < size; i += 4) {
      const a0 = row[i], a1 = row[i + 1], a2 = row[i + 2], a3 = row[i + 3];
      const b0 = b[i], b1 = b[i + 1], b2 = b[i + 2], b3 = b[i + 3];
      for (let x = 0; x < size; x++) sums[x] += a0 * b0[x] + a1 * b1[x] + a2 * b2[x] + a3 * b3[x];
    }
    return new Float32Array(sums);
  });
}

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
  plain: multiply,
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
  plain: (a, b, size) => multiply(...[a, b].map(flat => rows(size, y => flat.subarray(y * size, (y + 1) * size)))),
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
