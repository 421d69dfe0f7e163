// This workload convolves an image with a square filter, with indices clamped at the edges.
'use strict';

const { padRow, randomRows, rows } = require('./data');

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
  plain(image, weights) {
    const padded = image.map(row => padRow(row, RADIUS));
    return rows(SIZE, y => {
      const row = new Float32Array(SIZE);
      for (let j = 0; j <= 2 * RADIUS; j++) {
        const from = padded[Math.min(Math.max(y + j - RADIUS, 0), SIZE - 1)];
        const [w0, w1, w2, w3, w4, w5, w6] = weights[j];
        for (let x = 0; x < SIZE; x++) {
          row[x] += from[x] * w0 + from[x + 1] * w1 + from[x + 2] * w2 + from[x + 3] * w3 +
            from[x + 4] * w4 + from[x + 5] * w5 + from[x + 6] * w6;
        }
      }
      return row;
    });
  },
};
