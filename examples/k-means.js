// Clusters points by k-means: an argmin along an axis finds each point's nearest centre, and a scatter adds up the
// points of each cluster.
// Usage: node k-means.js [PICTURE.png] [POINTS]
'use strict';

const { GPU } = require('weft-gpu');

const { writePng } = require('./png');

const CLUSTERS = 12;
const SIDE = 800; // of the picture

const [file = 'k-means.png', pointCount = 200000] = process.argv.slice(2);
const count = Number(pointCount);
const gpu = new GPU();

/** Draws clouds of points along a spiral, in the unit square. */
const drawPoints = gpu.createKernel(function (clouds) {
  const cloud = this.thread.x % clouds;
  const [reach, turn] = [0.115 * Math.sqrt(cloud + 0.5), 2.4 * cloud];
  const [distance, angle] = [0.035 * Math.sqrt(-2 * Math.log(1 - Math.random())), 2 * Math.PI * Math.random()];
  return [
    0.5 + reach * Math.cos(turn) + distance * Math.cos(angle),
    0.5 + reach * Math.sin(turn) + distance * Math.sin(angle),
  ];
}, { output: [count], pipeline: true, randomSeed: 1 });

// The grid has a cell for each point and centre, and is never stored.
const findNearest = gpu.createKernel(function (points, centres) {
  const dx = points[this.thread.x][0] - centres[2 * this.thread.y];
  const dy = points[this.thread.x][1] - centres[2 * this.thread.y + 1];
  return dx * dx + dy * dy;
}, { output: [count, CLUSTERS], reduce: 'argmin', reduceAxis: 'y', pipeline: true });

const addUp = gpu.createKernel(function (points, labels) {
  const first = 3 * labels[this.thread.x];
  this.scatter(first, points[this.thread.x][0]);
  this.scatter(first + 1, points[this.thread.x][1]);
  this.scatter(first + 2, 1);
}, { output: [count], scatter: { size: 3 * CLUSTERS } });

const plot = gpu.createKernel(function (points, labels, side) {
  const column = Math.floor(points[this.thread.x][0] * side);
  const row = Math.floor(points[this.thread.x][1] * side);
  if (column >= 0 && column < side) this.scatter(row * side + column, 1 + labels[this.thread.x]);
}, { output: [count], scatter: { size: SIDE * SIDE, op: 'max' }, outputType: 'uint8' });

/** Returns the new centres. Each moves to the mean of its points, if it has any. */
function moved(centres, totals) {
  return centres.map((old, at) => {
    const first = 3 * (at >> 1);
    return totals[first + 2] > 0 ? totals[first + at % 2] / totals[first + 2] : old;
  });
}

function colour(index) {
  if (index === 0) return [16, 16, 24];
  return [0, 1, 2].map(part => Math.round(160 + 95 * Math.cos(2 * Math.PI * (5 * index / CLUSTERS + part / 3))));
}

const points = drawPoints(CLUSTERS);
let centres = points.toArray({ flat: true }).slice(0, 2 * CLUSTERS);
let labels;
let rounds = 0;
for (let shift = Infinity; shift > 1e-5; rounds++) {
  labels = findNearest(points, centres);
  const next = moved(centres, addUp(points, labels));
  shift = Math.max(...next.map((value, at) => Math.abs(value - centres[at])));
  centres = next;
}

const pixels = plot(points, labels, SIDE);
const rows = Array.from({ length: SIDE }, (_, y) => pixels.subarray(y * SIDE, (y + 1) * SIDE));
writePng(file, rows, Array.from({ length: CLUSTERS + 1 }, (_, index) => colour(index)));
console.log(`${count} points settled into ${CLUSTERS} clusters in ${rounds} rounds`);
console.log(`Wrote ${file}`);
