// These workloads find the edges in a colour image in five stages: grey, blur across, blur down, Sobel, and a tone
// curve. One passes textures between the stages, and the other makes them a pipeline.
'use strict';

const { randomRows, rows } = require('./data');

/** @import { KernelThis, Workload } from '.' */

const SIZE = 1024;
const LAST = SIZE - 1;
const SETTINGS = { output: [SIZE, SIZE], constants: { last: LAST } };

/** @type {((this: KernelThis, image: any) => number)[]} */
const STAGES = [
  function (planes) {
    const { x, y } = this.thread;
    return 0.299 * planes[0][y][x] + 0.587 * planes[1][y][x] + 0.114 * planes[2][y][x];
  },
  function (image) {
    const { x, y } = this.thread;
    const left = Math.max(x - 1, 0);
    const right = Math.min(x + 1, this.constants.last);
    return 0.25 * (image[y][left] + 2 * image[y][x] + image[y][right]);
  },
  function (image) {
    const { x, y } = this.thread;
    const up = Math.max(y - 1, 0);
    const down = Math.min(y + 1, this.constants.last);
    return 0.25 * (image[up][x] + 2 * image[y][x] + image[down][x]);
  },
  function (image) {
    const { x, y } = this.thread;
    const left = Math.max(x - 1, 0);
    const right = Math.min(x + 1, this.constants.last);
    const up = Math.max(y - 1, 0);
    const down = Math.min(y + 1, this.constants.last);
    const falling = image[down][right] - image[up][left];
    const rising = image[up][right] - image[down][left];
    const dx = falling + rising + 2 * (image[y][right] - image[y][left]);
    const dy = falling - rising + 2 * (image[down][x] - image[up][x]);
    return Math.sqrt(dx * dx + dy * dy);
  },
  function (image) {
    const level = Math.min(2 * image[this.thread.y][this.thread.x], 1);
    return level * level * (3 - 2 * level);
  },
];

/**
 * Returns an image that `fill` writes a row at a time. A callback for each pixel would be slower than the loop that
 * a programmer would write.
 * @param {(row: Float32Array, y: number) => void} fill
 */
function makeImage(fill) {
  return rows(SIZE, y => {
    const row = new Float32Array(SIZE);
    fill(row, y);
    return row;
  });
}

/** @param {Float32Array[][]} planes */
function plain([red, green, blue]) {
  const grey = makeImage((row, y) => {
    const reds = red[y], greens = green[y], blues = blue[y];
    for (let x = 0; x < SIZE; x++) row[x] = 0.299 * reds[x] + 0.587 * greens[x] + 0.114 * blues[x];
  });
  const across = makeImage((row, y) => {
    const from = grey[y];
    for (let x = 0; x < SIZE; x++) {
      row[x] = 0.25 * (from[Math.max(x - 1, 0)] + 2 * from[x] + from[Math.min(x + 1, LAST)]);
    }
  });
  const blurred = makeImage((row, y) => {
    const up = across[Math.max(y - 1, 0)], middle = across[y], down = across[Math.min(y + 1, LAST)];
    for (let x = 0; x < SIZE; x++) row[x] = 0.25 * (up[x] + 2 * middle[x] + down[x]);
  });
  return makeImage((row, y) => {
    const up = blurred[Math.max(y - 1, 0)], middle = blurred[y], down = blurred[Math.min(y + 1, LAST)];
    for (let x = 0; x < SIZE; x++) {
      const left = Math.max(x - 1, 0), right = Math.min(x + 1, LAST);
      const falling = down[right] - up[left], rising = up[right] - down[left];
      const dx = falling + rising + 2 * (middle[right] - middle[left]);
      const dy = falling - rising + 2 * (down[x] - up[x]);
      const level = Math.min(2 * Math.sqrt(dx * dx + dy * dy), 1);
      row[x] = level * level * (3 - 2 * level);
    }
  });
}

const shared = { makeArguments: () => [rows(3, () => randomRows(SIZE))], tolerance: 1e-5, plain };

/** @type {Workload} */
const filterTextures = {
  ...shared,
  name: 'filter-textures',
  title: 'Five-stage filter, 1024², textures',
  program(gpu, settings) {
    const kernels = STAGES.map((stage, index) =>
      gpu.createKernel(stage, { ...SETTINGS, ...settings, pipeline: index < STAGES.length - 1 }));
    return async image => {
      for (const kernel of kernels) image = await kernel(image);
      return image;
    };
  },
};

/** @type {Workload} */
const filterPipeline = {
  ...shared,
  name: 'filter-pipeline',
  title: 'Five-stage filter, 1024², pipeline',
  program(gpu) {
    const kernels = STAGES.map(stage => gpu.createKernel(stage, SETTINGS));
    return gpu.createPipeline(planes => kernels.reduce((image, kernel) => kernel(image), planes));
  },
};

module.exports = { filterTextures, filterPipeline };
