// This workload computes one generation of Conway's Life, on a grid that wraps around.
'use strict';

const { randomRows, rows } = require('./data');

/** @import { Workload } from '.' */

const SIZE = 2048;

/** @type {Workload} */
module.exports = {
  name: 'life',
  title: 'Life, wrapping, 2048²',
  makeArguments: () => [randomRows(SIZE).map(row => row.map(Math.round))],
  settings: { output: [SIZE, SIZE], constants: { size: SIZE } },
  kernel: function (cells) {
    const size = this.constants.size;
    let neighbours = 0;
    for (let j = -1; j <= 1; j++) {
      for (let i = -1; i <= 1; i++) {
        neighbours += cells[(this.thread.y + j + size) % size][(this.thread.x + i + size) % size];
      }
    }
    const alive = cells[this.thread.y][this.thread.x];
    neighbours -= alive;
    if (neighbours === 3 || (neighbours === 2 && alive === 1)) return 1;
    return 0;
  },
  plain: cells => rows(SIZE, y => {
    const up = cells[(y + SIZE - 1) % SIZE], row = cells[y], down = cells[(y + 1) % SIZE];
    const next = new Float32Array(SIZE);
    // These are the sums of three columns of the neighbourhood, which slide along the row.
    let left = up[SIZE - 1] + row[SIZE - 1] + down[SIZE - 1], middle = up[0] + row[0] + down[0];
    for (let x = 0; x < SIZE; x++) {
      const ahead = x + 1 < SIZE ? x + 1 : 0, right = up[ahead] + row[ahead] + down[ahead];
      // A cell lives if it has 3 neighbours, or has 2 and is alive. This test has no branch to mispredict.
      next[x] = Number(((left + middle + right - row[x]) | row[x]) === 3);
      left = middle;
      middle = right;
    }
    return next;
  }),
};
