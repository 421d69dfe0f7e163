// These workloads measure the costs that do not grow with the work: starting, calling, and converting plain arrays.
'use strict';

const { randomArray, rows } = require('./data');
const { saxpy } = require('./streaming');

/** @import { Workload } from '.' */

const SIDE = 16;

/** @type {Workload} */
const smallCall = {
  ...saxpy,
  name: 'small-call',
  title: 'One call, 64 cells',
  isOverhead: true,
  callsPerSample: 200,
  warmUpMs: 400,
  makeArguments: () => [2.5, randomArray(64), randomArray(64)],
  settings: { output: [64] },
};

/** @type {Workload} */
const coldStart = { ...smallCall, name: 'cold-start', title: 'From `require` to the first result', isColdStart: true };

/** @type {Workload} */
const nestedArrays = {
  name: 'nested-arrays',
  title: 'Diffusion, 16³, plain arrays in and out',
  isOverhead: true,
  callsPerSample: 20,
  warmUpMs: 400,
  makeArguments: () => [rows(SIDE, () => rows(SIDE, () => Array.from(randomArray(SIDE))))],
  settings: { output: [SIDE, SIDE, SIDE], constants: { last: SIDE - 1 } },
  tolerance: 1e-6,
  kernel: function (grid) {
    const { x, y, z } = this.thread;
    const last = this.constants.last;
    if (x === 0 || y === 0 || z === 0 || x === last || y === last || z === last) return grid[z][y][x];
    const inPlane = grid[z][y][x - 1] + grid[z][y][x + 1] + grid[z][y - 1][x] + grid[z][y + 1][x];
    return (inPlane + grid[z - 1][y][x] + grid[z + 1][y][x]) / 6;
  },
  finish: (/** @type {Float32Array[][]} */ grid) => grid.map(plane => plane.map(row => Array.from(row))),
  plain: (/** @type {number[][][]} */ grid) => grid.map((plane, z) => plane.map((row, y) => row.map((cell, x) => {
    if (Math.min(x, y, z) === 0 || Math.max(x, y, z) === SIDE - 1) return cell;
    return (row[x - 1] + row[x + 1] + plane[y - 1][x] + plane[y + 1][x] + grid[z - 1][y][x] + grid[z + 1][y][x]) / 6;
  }))),
};

module.exports = { coldStart, smallCall, nestedArrays };
