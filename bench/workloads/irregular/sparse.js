// These workloads multiply matrices of which only some entries count.
'use strict';

const { randomArray, randomRows, rows } = require('../data');
const { skewedLists } = require('./lists');

const ROWS = 100000;
const SIDE = 384;

const sparseProduct = {
  name: 'sparse-product',
  title: 'Sparse matrix times vector, 100 K rows',
  tolerance: 0.01,
  settings: { output: [ROWS] },
  makeArguments() {
    const { start, indices } = skewedLists(ROWS);
    return [start, indices, randomArray(indices.length), randomArray(ROWS)];
  },
  spellings: [{
    kernel: function (start, column, value, vector) {
      let sum = 0;
      for (let k = start[this.thread.x]; k < start[this.thread.x + 1]; k++) sum += value[k] * vector[column[k]];
      return sum;
    },
  }, {
    kernel: function (start, column, value, vector) {
      const first = start[this.thread.x], length = start[this.thread.x + 1] - first;
      let sum = 0;
      for (let j = 0; j < length; j++) sum += value[first + j] * vector[column[first + j]];
      return sum;
    },
  }],
  plain(start, column, value, vector) {
    const result = new Float32Array(ROWS);
    for (let row = 0; row < ROWS; row++) {
      let sum = 0;
      for (let k = start[row], end = start[row + 1]; k < end; k++) sum += value[k] * vector[column[k]];
      result[row] = sum;
    }
    return result;
  },
};

const maskedProduct = {
  name: 'masked-product',
  title: 'Matrix product under a mask, 384²',
  tolerance: 0.01,
  settings: { output: [SIDE, SIDE], constants: { size: SIDE } },
  makeArguments: () => [randomRows(SIDE), randomRows(SIDE), rows(SIDE, () => Uint8Array.from(randomArray(SIDE, 0, 2)))],
  spellings: [{
    kernel: function (a, b, mask) {
      if (mask[this.thread.y][this.thread.x] === 0) return 0;
      let sum = 0;
      for (let i = 0; i < this.constants.size; i++) sum += a[this.thread.y][i] * b[i][this.thread.x];
      return sum;
    },
  }, {
    kernel: function (a, b, mask) {
      let sum = 0;
      if (mask[this.thread.y][this.thread.x]) {
        for (let i = 0; i < this.constants.size; i++) sum += a[this.thread.y][i] * b[i][this.thread.x];
      }
      return sum;
    },
  }, {
    kernel: function (a, b, mask) {
      let sum = 0;
      for (let i = 0; i < this.constants.size; i++) sum += a[this.thread.y][i] * b[i][this.thread.x];
      return mask[this.thread.y][this.thread.x] ? sum : 0;
    },
  }],
  plain(a, b, mask) {
    const columns = rows(SIDE, x => Float32Array.from(b, row => row[x]));
    return rows(SIDE, y => {
      const result = new Float32Array(SIDE), row = a[y];
      for (let x = 0; x < SIDE; x++) {
        if (mask[y][x] === 0) continue;
        const column = columns[x];
        let sum = 0;
        for (let i = 0; i < SIDE; i++) sum += row[i] * column[i];
        result[x] = sum;
      }
      return result;
    });
  },
};

module.exports = [sparseProduct, maskedProduct];
