// Finds the potential of four charges in an earthed box by conjugate gradients, and stops when the residual is small.
// The grids stay in textures, and only the dot products come back.
// Usage: node poisson.js [PICTURE.png] [SIDE]
'use strict';

const { GPU } = require('weft-gpu');

const { writePng } = require('./png');

const TOLERANCE = 1e-8;
const CHARGES = [[0.3, 0.35, 1], [0.68, 0.3, -1], [0.35, 0.72, -0.6], [0.72, 0.68, 0.8]]; // Each is x, y and strength.

const [file = 'poisson.png', side = 600] = process.argv.slice(2);
const gpu = new GPU();
const onGrid = { output: [Number(side), Number(side)], precision: 'double' };
const toTexture = { ...onGrid, pipeline: true, immutable: true };

const spread = gpu.createKernel(function (charges) {
  let density = 0;
  for (let i = 0; i < charges.length; i++) {
    const dx = this.thread.x / this.output.x - charges[i][0];
    const dy = this.thread.y / this.output.y - charges[i][1];
    density += charges[i][2] * Math.exp(-800 * (dx * dx + dy * dy));
  }
  return density;
}, toTexture);

/** Computes minus the Laplacian. A read outside the grid gives 0, which earths the walls. */
const applyOperator = gpu.createKernel(function (u) {
  const { x, y } = this.thread;
  return 4 * u[y][x] - u[y][x - 1] - u[y][x + 1] - u[y - 1][x] - u[y + 1][x];
}, toTexture);

const addScaled = gpu.createKernel(function (a, scale, b) {
  return a[this.thread.y][this.thread.x] + scale * b[this.thread.y][this.thread.x];
}, toTexture);

const dot = gpu.createKernel(function (a, b) {
  return a[this.thread.y][this.thread.x] * b[this.thread.y][this.thread.x];
}, { ...onGrid, reduce: 'sum' });

const peak = gpu.createKernel(function (u) {
  return Math.abs(u[this.thread.y][this.thread.x]);
}, { ...onGrid, reduce: 'max' });

const toBands = gpu.createKernel(function (u, most) {
  return Math.round(16 + 16 * u[this.thread.y][this.thread.x] / most);
}, { ...onGrid, outputType: 'uint8' });

function solve(density) {
  let [potential, residual, direction] = [addScaled(density, -1, density), density.clone(), density.clone()];
  const start = dot(residual, residual);
  let steps = 0;
  for (let square = start; square > start * TOLERANCE ** 2; steps++) {
    const pushed = applyOperator(direction);
    const spent = [potential, residual, direction, pushed];
    const length = square / dot(direction, pushed);
    potential = addScaled(potential, length, direction);
    residual = addScaled(residual, -length, pushed);
    const nextSquare = dot(residual, residual);
    direction = addScaled(residual, nextSquare / square, direction);
    square = nextSquare;
    for (const texture of spent) texture.delete();
  }
  return { potential, steps };
}

/** Returns a band's colour, on a scale from blue through white to red. */
function colour(band) {
  const pale = 250 - 14 * Math.abs(band - 16);
  return band < 16 ? [pale, pale + 3 * (16 - band), 250] : [250, pale + 2 * (band - 16), pale];
}

const density = spread(CHARGES);
const { potential, steps } = solve(density);
const error = addScaled(density, -1, applyOperator(potential));
const share = Math.sqrt(dot(error, error) / dot(density, density));
console.log(`The residual is ${share.toExponential(1)} after ${steps} steps`);
writePng(file, toBands(potential, peak(potential)), Array.from({ length: 33 }, (_, band) => colour(band)));
console.log(`Wrote ${file}`);
