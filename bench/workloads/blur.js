// This workload is a Gaussian blur in two passes, across and down, with indices clamped at the edges.
'use strict';

const { padRow, randomArray, rows } = require('./data');

/** @import { KernelThis, Workload } from '.' */

const WIDTH = 1920;
const HEIGHT = 1080;
const RADIUS = 8;
const SETTINGS = { output: [WIDTH, HEIGHT], constants: { width: WIDTH, height: HEIGHT, radius: RADIUS } };

/**
 * @this {KernelThis}
 * @param {number[][]} image
 * @param {number[]} weights
 */
function blurAcross(image, weights) {
  let sum = 0;
  for (let i = -this.constants.radius; i <= this.constants.radius; i++) {
    const x = Math.min(Math.max(this.thread.x + i, 0), this.constants.width - 1);
    sum += image[this.thread.y][x] * weights[i + this.constants.radius];
  }
  return sum;
}

/**
 * @this {KernelThis}
 * @param {number[][]} image
 * @param {number[]} weights
 */
function blurDown(image, weights) {
  let sum = 0;
  for (let i = -this.constants.radius; i <= this.constants.radius; i++) {
    const y = Math.min(Math.max(this.thread.y + i, 0), this.constants.height - 1);
    sum += image[y][this.thread.x] * weights[i + this.constants.radius];
  }
  return sum;
}

function gaussianWeights() {
  const bell = new Float32Array(2 * RADIUS + 1).map((_, i) => Math.exp(-4.5 * (i / RADIUS - 1) ** 2));
  const total = bell.reduce((sum, weight) => sum + weight);
  return bell.map(weight => weight / total);
}

/**
 * @param {Float32Array[]} image
 * @param {Float32Array} weights
 */
function plain(image, weights) {
  const across = image.map(source => {
    const row = new Float32Array(WIDTH), padded = padRow(source, RADIUS);
    for (let x = 0; x < WIDTH; x++) {
      let sum = 0;
      for (let i = 0; i <= 2 * RADIUS; i++) sum += padded[x + i] * weights[i];
      row[x] = sum;
    }
    return row;
  });
  return rows(HEIGHT, y => {
    const row = new Float32Array(WIDTH);
    for (let i = -RADIUS; i <= RADIUS; i++) {
      const source = across[Math.min(Math.max(y + i, 0), HEIGHT - 1)], weight = weights[i + RADIUS];
      for (let x = 0; x < WIDTH; x++) row[x] += source[x] * weight;
    }
    return row;
  });
}

/** @type {Workload} */
module.exports = {
  name: 'blur',
  title: 'Separable blur, 17 taps, 1920×1080',
  makeArguments: () => [rows(HEIGHT, () => randomArray(WIDTH)), gaussianWeights()],
  tolerance: 1e-5,
  program(gpu, settings) {
    const across = gpu.createKernel(blurAcross, { ...SETTINGS, ...settings, pipeline: true });
    const down = gpu.createKernel(blurDown, { ...SETTINGS, ...settings });
    return async (image, weights) => down(await across(image, weights), weights);
  },
  plain,
};
