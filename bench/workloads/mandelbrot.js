// This workload finds the escape times of the Mandelbrot set. Neighbouring cells leave its loop at different times.
'use strict';

const { rows } = require('./data');

/** @import { Workload } from '.' */

const SIZE = 1024;

/**
 * @param {number} real
 * @param {number} imaginary
 * @param {number} limit
 */
function escapeTime(real, imaginary, limit) {
  let x = 0;
  let y = 0;
  let trips = 0;
  while (trips < limit && x * x + y * y <= 4) {
    const nextX = x * x - y * y + real;
    y = 2 * x * y + imaginary;
    x = nextX;
    trips++;
  }
  return trips;
}

/** @type {Workload} */
module.exports = {
  name: 'mandelbrot',
  title: 'Mandelbrot, 1024², 256 trips',
  isComputeBound: true,
  makeArguments: () => [-2.25, -1.5, 3 / SIZE, 256],
  settings: { output: [SIZE, SIZE] },
  functions: [escapeTime],
  outlierShare: 0.005, // Orbits near the set's edge are chaotic.
  kernel: function (left, bottom, step, limit) {
    return escapeTime(left + step * this.thread.x, bottom + step * this.thread.y, limit);
  },
  plain: (left, bottom, step, limit) => rows(SIZE, y => {
    const row = new Float32Array(SIZE);
    for (let x = 0; x < SIZE; x++) row[x] = escapeTime(left + step * x, bottom + step * y, limit);
    return row;
  }),
};
