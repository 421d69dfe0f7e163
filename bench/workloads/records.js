// Lists the rows of `bench/run --records`. Each has a kernel on records, and as its twin the same arithmetic on
// separate arrays.
'use strict';

const { randomArray } = require('./data');

/** @import { Workload } from '.' */

const TIME = 0.01;

const makeBodies = (/** @type {number} */ count) =>
  ({ x: randomArray(count), y: randomArray(count), vx: randomArray(count, -1, 1), vy: randomArray(count, -1, 1) });

/** @type {(count: number, label: string, callsPerSample: number) => Workload} */
const energy = (count, label, callsPerSample) => ({
  name: `record-argument-${count}`,
  title: `A record of four arrays, ${label} cells`,
  makeArguments: () => [makeBodies(count)],
  tolerance: 1e-5,
  callsPerSample,
  program: gpu => gpu.createKernel(function (bodies) {
    const i = this.thread.x;
    return 0.5 * (bodies.vx[i] ** 2 + bodies.vy[i] ** 2) + bodies.x[i] * bodies.y[i];
  }, { output: [count] }),
  twinProgram(gpu) {
    const kernel = gpu.createKernel(function (x, y, vx, vy) {
      const i = this.thread.x;
      return 0.5 * (vx[i] ** 2 + vy[i] ** 2) + x[i] * y[i];
    }, { output: [count] });
    return ({ x, y, vx, vy }) => kernel(x, y, vx, vy);
  },
  plain: ({ x, y, vx, vy }) => x.map((_, i) => 0.5 * (vx[i] ** 2 + vy[i] ** 2) + x[i] * y[i]),
});

/** @type {(count: number, label: string, callsPerSample: number) => Workload} */
const motion = (count, label, callsPerSample) => ({
  name: `record-result-${count}`,
  title: `The same, and a record of two as the result, ${label} cells`,
  makeArguments: () => [makeBodies(count)],
  tolerance: 1e-5,
  callsPerSample,
  program(gpu) {
    const kernel = gpu.createKernel(function ({ x, y, vx, vy }, time) {
      const i = this.thread.x;
      return { x: x[i] + time * vx[i], y: y[i] + time * vy[i] };
    }, { output: [count] });
    return bodies => Object.values(kernel(bodies, TIME));
  },
  // Without records, each array of the result has a call of its own.
  twinProgram(gpu) {
    const kernel = gpu.createKernel(function (places, speeds, time) {
      return places[this.thread.x] + time * speeds[this.thread.x];
    }, { output: [count] });
    return ({ x, y, vx, vy }) => [kernel(x, vx, TIME), kernel(y, vy, TIME)];
  },
  plain: ({ x, y, vx, vy }) => [x.map((at, i) => at + TIME * vx[i]), y.map((at, i) => at + TIME * vy[i])],
});

const RECORDS = [energy, motion].flatMap(row => [row(2 ** 20, '1 M', 1), row(2 ** 14, '16 K', 20)]);

module.exports = { RECORDS };
