// This workload finds the spectrum of a signal, by Stockham's radix-2 passes over a texture of complex numbers.
'use strict';

const { randomArray } = require('./data');

/** @import { KernelThis, Workload } from '.' */

const COUNT = 2 ** 18;
const HALF = COUNT / 2;
const SETTINGS = { output: [COUNT], constants: { halfCount: HALF, scale: 1 / Math.sqrt(COUNT) } };

/**
 * @this {KernelThis}
 * @param {number[]} signal
 */
function toComplex(signal) {
  return [signal[this.thread.x], 0];
}

/**
 * @this {KernelThis}
 * @param {number[][]} points
 * @param {number} span The length of the transforms that are joined in pairs.
 */
function butterfly(points, span) {
  const x = this.thread.x;
  const from = Math.floor(x / (2 * span)) * span + x % span;
  const even = points[from];
  const odd = points[from + this.constants.halfCount];
  const angle = -Math.PI * (x % (2 * span)) / span;
  const cosine = Math.cos(angle);
  const sine = Math.sin(angle);
  return [even[0] + cosine * odd[0] - sine * odd[1], even[1] + sine * odd[0] + cosine * odd[1]];
}

/**
 * @this {KernelThis}
 * @param {number[][]} points
 */
function magnitude(points) {
  const point = points[this.thread.x];
  return Math.sqrt(point[0] * point[0] + point[1] * point[1]) * this.constants.scale;
}

/** @param {Float32Array} signal */
function plain(signal) {
  let real = signal.slice(), imaginary = new Float32Array(COUNT);
  let nextReal = new Float32Array(COUNT), nextImaginary = new Float32Array(COUNT);
  const cosines = new Float64Array(HALF), sines = new Float64Array(HALF);
  for (let span = 1; span < COUNT; span *= 2) {
    for (let offset = 0; offset < span; offset++) {
      cosines[offset] = Math.cos(-Math.PI * offset / span);
      sines[offset] = Math.sin(-Math.PI * offset / span);
    }
    for (let from = 0; from < HALF; from++) {
      const offset = from & (span - 1), to = 2 * from - offset, cosine = cosines[offset], sine = sines[offset];
      const turnedReal = cosine * real[from + HALF] - sine * imaginary[from + HALF];
      const turnedImaginary = sine * real[from + HALF] + cosine * imaginary[from + HALF];
      nextReal[to] = real[from] + turnedReal;
      nextImaginary[to] = imaginary[from] + turnedImaginary;
      nextReal[to + span] = real[from] - turnedReal;
      nextImaginary[to + span] = imaginary[from] - turnedImaginary;
    }
    [real, imaginary, nextReal, nextImaginary] = [nextReal, nextImaginary, real, imaginary];
  }
  return real.map((part, i) => Math.sqrt((part * part + imaginary[i] * imaginary[i]) / COUNT));
}

/** @type {Workload} */
module.exports = {
  name: 'fft',
  title: 'FFT, 256 K points, 18 passes',
  makeArguments: () => [randomArray(COUNT, -1, 1)],
  tolerance: 1e-4,
  hasCheaperLoops: true,
  program(gpu, settings) {
    const [first, ...passes] = [toComplex, butterfly, butterfly].map(source =>
      gpu.createKernel(source, { ...SETTINGS, ...settings, pipeline: true }));
    const last = gpu.createKernel(magnitude, { ...SETTINGS, ...settings });
    return async signal => {
      let points = await first(signal);
      for (let pass = 0; 2 ** pass < COUNT; pass++) points = await passes[pass % 2](points, 2 ** pass);
      return last(points);
    };
  },
  plain,
};
