// A filter over an image, with indices clamped at the edges.
'use strict';

const { randomRows, rows } = require('./data');

/** @import { Workload } from '.' */

const SIZE = 2048;
const RADIUS = 3;

/** @type {Workload} */
module.exports = {
  name: 'convolution',
  title: '7×7 convolution, clamped, 2048²',
  isComputeBound: true,
  makeArguments: () => [randomRows(SIZE), randomRows(2 * RADIUS + 1)],
  settings: { output: [SIZE, SIZE], constants: { size: SIZE, radius: RADIUS } },
  tolerance: 1e-4,
  kernel: function (image, weights) {
    let sum = 0;
    for (let j = -this.constants.radius; j <= this.constants.radius; j++) {
      const y = Math.min(Math.max(this.thread.y + j, 0), this.constants.size - 1);
      for (let i = -this.constants.radius; i <= this.constants.radius; i++) {
        const x = Math.min(Math.max(this.thread.x + i, 0), this.constants.size - 1);
        sum += image[y][x] * weights[j + this.constants.radius][i + this.constants.radius];
      }
    }
    return sum;
  },
  plain: (image, weights) => rows(SIZE, y => {
    const row = new Float32Array(SIZE);
    for (let x = 0; x < SIZE; x++) {
      let sum = 0;
      for (let j = -RADIUS; j <= RADIUS; j++) {
        const source = image[Math.min(Math.max(y + j, 0), SIZE - 1)];
        for (let i = -RADIUS; i <= RADIUS; i++) {
          sum += source[Math.min(Math.max(x + i, 0), SIZE - 1)] * weights[j + RADIUS][i + RADIUS];
        }
      }
      row[x] = sum;
    }
    return row;
  }),
};
