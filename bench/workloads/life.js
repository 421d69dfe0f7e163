// One generation of Conway's Life, on a grid that wraps around.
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
    const row = new Float32Array(SIZE);
    for (let x = 0; x < SIZE; x++) {
      let neighbours = -cells[y][x];
      for (let j = -1; j <= 1; j++) {
        for (let i = -1; i <= 1; i++) neighbours += cells[(y + j + SIZE) % SIZE][(x + i + SIZE) % SIZE];
      }
      row[x] = neighbours === 3 || (neighbours === 2 && cells[y][x] === 1) ? 1 : 0;
    }
    return row;
  }),
};
