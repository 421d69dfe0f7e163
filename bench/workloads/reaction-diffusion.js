// This workload runs the Gray-Scott model of two chemicals, on a grid that wraps around. Each cell holds both.
'use strict';

const { randomRows, rows } = require('./data');

/** @import { KernelThis, Workload } from '.' */

const SIZE = 256;
const STEPS = 100;
const FEED = 0.035;
const KILL = 0.06;
const SETTINGS = { output: [SIZE, SIZE], constants: { size: SIZE, feed: FEED, kill: KILL } };

/**
 * @this {KernelThis}
 * @param {number[][]} seeds
 */
function sow(seeds) {
  const seed = seeds[this.thread.y][this.thread.x];
  return [1 - seed, 0.5 * seed];
}

/**
 * @this {KernelThis}
 * @param {number[][][]} grid
 */
function react(grid) {
  const { x, y } = this.thread;
  const size = this.constants.size;
  const here = grid[y][x];
  const left = grid[y][(x + size - 1) % size];
  const right = grid[y][(x + 1) % size];
  const up = grid[(y + size - 1) % size][x];
  const down = grid[(y + 1) % size][x];
  const u = here[0];
  const v = here[1];
  const spreadU = left[0] + right[0] + up[0] + down[0] - 4 * u;
  const spreadV = left[1] + right[1] + up[1] + down[1] - 4 * v;
  const reaction = u * v * v;
  return [
    u + 0.16 * spreadU - reaction + this.constants.feed * (1 - u),
    v + 0.08 * spreadV + reaction - (this.constants.feed + this.constants.kill) * v,
  ];
}

/**
 * @this {KernelThis}
 * @param {number[][][]} grid
 */
function shade(grid) {
  const cell = grid[this.thread.y][this.thread.x];
  return cell[0] - cell[1];
}

/** @param {Float32Array[]} seeds */
function plain(seeds) {
  const us = [0, 1].map(() => seeds.map(row => row.map(seed => 1 - seed)));
  const vs = [0, 1].map(() => seeds.map(row => row.map(seed => 0.5 * seed)));
  for (let i = 0; i < STEPS; i++) {
    const u = us[i % 2], v = vs[i % 2], nextU = us[(i + 1) % 2], nextV = vs[(i + 1) % 2];
    for (let y = 0; y < SIZE; y++) {
      const up = (y + SIZE - 1) % SIZE, down = (y + 1) % SIZE;
      const upU = u[up], rowU = u[y], downU = u[down], toU = nextU[y];
      const upV = v[up], rowV = v[y], downV = v[down], toV = nextV[y];
      for (let x = 0; x < SIZE; x++) {
        const left = (x - 1) & (SIZE - 1), right = (x + 1) & (SIZE - 1), ownU = rowU[x], ownV = rowV[x];
        const spreadU = rowU[left] + rowU[right] + upU[x] + downU[x] - 4 * ownU;
        const spreadV = rowV[left] + rowV[right] + upV[x] + downV[x] - 4 * ownV;
        const reaction = ownU * ownV * ownV;
        toU[x] = ownU + 0.16 * spreadU - reaction + FEED * (1 - ownU);
        toV[x] = ownV + 0.08 * spreadV + reaction - (FEED + KILL) * ownV;
      }
    }
  }
  return rows(SIZE, y => us[STEPS % 2][y].map((u, x) => u - vs[STEPS % 2][y][x]));
}

/** @type {Workload} */
module.exports = {
  name: 'reaction-diffusion',
  title: 'Reaction-diffusion, 256², 100 steps',
  makeArguments: () => [randomRows(SIZE)],
  tolerance: 1e-4,
  program(gpu) {
    const [first, step, last] = [sow, react, shade].map(source => gpu.createKernel(source, SETTINGS));
    return gpu.createPipeline((/** @type {unknown} */ seeds) => {
      let grid = first(seeds);
      for (let i = 0; i < STEPS; i++) grid = step(grid);
      return last(grid);
    });
  },
  plain,
};
