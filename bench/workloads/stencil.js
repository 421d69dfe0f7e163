// These workloads spread heat over a plate whose edges are held fixed, in many sweeps that each read the one before.
'use strict';

const { randomRows, rows } = require('./data');

/** @import { KernelThis, Workload } from '.' */

const SIZE = 512;
const SWEEPS = 256;
const SETTINGS = { output: [SIZE, SIZE], constants: { last: SIZE - 1 } };

/**
 * @this {KernelThis}
 * @param {number[][]} plate
 */
function sweep(plate) {
  const { x, y } = this.thread;
  if (x === 0 || y === 0 || x === this.constants.last || y === this.constants.last) return plate[y][x];
  return 0.2 * (plate[y][x] + plate[y][x - 1] + plate[y][x + 1] + plate[y - 1][x] + plate[y + 1][x]);
}

/** @param {Float32Array[]} start */
function plain(start) {
  const plates = [0, 1].map(() => rows(SIZE, y => start[y].slice()));
  for (let i = 0; i < SWEEPS; i++) {
    const from = plates[i % 2];
    for (let y = 1; y < SIZE - 1; y++) {
      const above = from[y - 1], row = from[y], below = from[y + 1];
      const to = plates[(i + 1) % 2][y];
      for (let x = 1; x < SIZE - 1; x++) to[x] = 0.2 * (row[x] + row[x - 1] + row[x + 1] + above[x] + below[x]);
    }
  }
  return plates[SWEEPS % 2];
}

// One sweep more would change some cells by seven times the tolerance.
const shared = { makeArguments: () => [randomRows(SIZE)], tolerance: 2e-5, plain, sweep, sweeps: SWEEPS };

/** @type {Workload} */
const stencilTextures = {
  ...shared,
  name: 'stencil-textures',
  title: 'Stencil, 512², 256 sweeps, textures',
  program(gpu, settings) {
    // Two kernels take turns, so that each reuses its texture.
    const kernels = [0, 1].map(() => gpu.createKernel(sweep, { ...SETTINGS, ...settings, pipeline: true }));
    return async plate => {
      for (let i = 0; i < SWEEPS; i++) plate = await kernels[i % 2](plate);
      return plate.toArray?.() ?? plate;
    };
  },
};

/** @type {Workload} */
const stencilPipeline = {
  ...shared,
  name: 'stencil-pipeline',
  title: 'Stencil, 512², 256 sweeps, pipeline',
  program(gpu) {
    const kernel = gpu.createKernel(sweep, SETTINGS);
    return gpu.createPipeline((/** @type {unknown} */ plate) => {
      for (let i = 0; i < SWEEPS; i++) plate = kernel(plate);
      return plate;
    });
  },
};

module.exports = { stencilTextures, stencilPipeline };
