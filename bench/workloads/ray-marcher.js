// This workload draws a ball and a ring over a floor by marching rays through a distance field. It uses vectors and
// helper functions. A helper with several callers calls no other, or gpu.js would define them in an order that GL
// rejects.
'use strict';

const { rows } = require('./data');

/** @import { Workload } from '.' */

const SIZE = 512;

/** @param {number[]} u @param {number[]} v */
function dotProduct(u, v) {
  return u[0] * v[0] + u[1] * v[1] + u[2] * v[2];
}

/** @param {number[]} v */
function unit(v) {
  const size = Math.sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
  return [v[0] / size, v[1] / size, v[2] / size];
}

/** @param {number[]} from @param {number[]} direction @param {number} distance */
function along(from, direction, distance) {
  return [from[0] + direction[0] * distance, from[1] + direction[1] * distance, from[2] + direction[2] * distance];
}

/** @param {number[]} p */
function sceneDistance(p) {
  const ball = Math.sqrt(p[0] * p[0] + p[1] * p[1] + p[2] * p[2]) - 0.8;
  const fromCircle = Math.sqrt(p[0] * p[0] + p[2] * p[2]) - 1.4;
  const ring = Math.sqrt(fromCircle * fromCircle + p[1] * p[1]) - 0.2;
  return Math.min(Math.min(ball, ring), p[1] + 1);
}

/** @param {number[]} p */
function surfaceNormal(p) {
  const here = sceneDistance(p);
  return unit([
    sceneDistance([p[0] + 0.01, p[1], p[2]]) - here,
    sceneDistance([p[0], p[1] + 0.01, p[2]]) - here,
    sceneDistance([p[0], p[1], p[2] + 0.01]) - here,
  ]);
}

/** @param {number} u @param {number} v @param {number} eyeHeight */
function brightness(u, v, eyeHeight) {
  const eye = [0, eyeHeight, -4];
  const direction = unit([u, v - 0.25, 1]);
  let travelled = 0;
  for (let i = 0; i < 64; i++) {
    const p = along(eye, direction, travelled);
    const gap = sceneDistance(p);
    if (gap < 0.001) return 0.1 + 0.9 * Math.max(dotProduct(surfaceNormal(p), unit([1, 2, -1])), 0);
    travelled += gap;
    if (travelled > 20) break;
  }
  return 0;
}

/** @type {Workload} */
module.exports = {
  name: 'ray-marcher',
  title: 'Ray marcher, 512², 64 steps',
  isComputeBound: true,
  makeArguments: () => [1.25],
  settings: { output: [SIZE, SIZE], constants: { size: SIZE } },
  functions: [dotProduct, unit, along, sceneDistance, surfaceNormal, brightness],
  tolerance: 0.002,
  outlierShare: 0.001, // A ray that grazes a surface may hit or miss.
  kernel: function (eyeHeight) {
    return brightness(this.thread.x / this.constants.size - 0.5, this.thread.y / this.constants.size - 0.5, eyeHeight);
  },
  plain: eyeHeight => rows(SIZE, y => {
    const row = new Float32Array(SIZE);
    for (let x = 0; x < SIZE; x++) row[x] = brightness(x / SIZE - 0.5, y / SIZE - 0.5, eyeHeight);
    return row;
  }),
};
