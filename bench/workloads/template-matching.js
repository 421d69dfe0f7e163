// This workload compares a patch with each place in an image, by the sum of their squared differences.
'use strict';

const { randomArray, randomRows, rows } = require('./data');

/** @import { Workload } from '.' */

const WIDTH = 640;
const HEIGHT = 480;
const SIDE = 16;
const ACROSS = WIDTH - SIDE + 1;
const DOWN = HEIGHT - SIDE + 1;

/** @type {Workload} */
module.exports = {
  name: 'template-matching',
  title: 'Template matching, 16² in 640×480',
  isComputeBound: true,
  makeArguments: () => [rows(HEIGHT, () => randomArray(WIDTH)), randomRows(SIDE)],
  settings: { output: [ACROSS, DOWN], constants: { side: SIDE } },
  tolerance: 2e-4,
  kernel: function (image, pattern) {
    let sum = 0;
    for (let j = 0; j < this.constants.side; j++) {
      for (let i = 0; i < this.constants.side; i++) {
        const difference = image[this.thread.y + j][this.thread.x + i] - pattern[j][i];
        sum += difference * difference;
      }
    }
    return sum;
  },
  plain: (image, pattern) => rows(DOWN, y => {
    const row = new Float32Array(ACROSS);
    for (let x = 0; x < ACROSS; x++) {
      let sum = 0;
      for (let j = 0; j < SIDE; j++) {
        const source = image[y + j], wanted = pattern[j];
        for (let i = 0; i < SIDE; i++) {
          const difference = source[x + i] - wanted[i];
          sum += difference * difference;
        }
      }
      row[x] = sum;
    }
    return row;
  }),
};
