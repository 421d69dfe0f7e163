// Trains a small network to tell two spirals apart, and draws what it would answer at each point of the plane.
// Usage: node network.js [PICTURE.png] [STEPS]
'use strict';

const { GPU } = require('weft-gpu');

const { writeDrawing } = require('./png');
const { makeAdam } = require('./programs/adam');

const WIDTHS = [2, 32, 32, 1];
const POINT_COUNT = 400;
const SIDE = 400;

let seed = 1;
const noise = () => 2 * (seed = seed * 16807 % 2147483647) / 2147483647 - 1;

/** Returns points from -1 to 1, and the spiral of each, which is 1 or -1. */
function makeSpirals() {
  const labels = Float32Array.from({ length: POINT_COUNT }, (_, i) => (i % 2 ? 1 : -1));
  const points = Array.from(labels, (label, i) => {
    const radius = 0.9 * Math.sqrt((i + 4) / POINT_COUNT);
    return [Math.cos, Math.sin].map(wave => label * radius * wave(11 * radius) + 0.03 * noise());
  });
  return { points, labels };
}

function makeLayer(inputCount, outputCount, spread) {
  const randoms = length => Float32Array.from({ length }, () => spread * noise());
  return { weights: Array.from({ length: inputCount }, () => randoms(outputCount)), biases: randoms(outputCount) };
}

const gpu = new GPU();

// Each row of `inputs` belongs to one point.
function dense({ weights, biases }, inputs, isLast) {
  let sum = biases[this.thread.x];
  for (let i = 0; i < weights.length; i++) sum += inputs[this.thread.y][i] * weights[i][this.thread.x];
  return isLast ? sum : Math.tanh(sum);
}

/** Returns a function that runs the network on so many points, inside a pipeline or outside one. */
function makeScorer(count) {
  const kernels = WIDTHS.slice(1).map(width => gpu.createKernel(dense, { output: [width, count] }));
  return (layers, points) =>
    layers.reduce((inputs, layer, index) => kernels[index](layer, inputs, index === layers.length - 1), points);
}

const scoresOf = makeScorer(POINT_COUNT);

const crossEntropy = gpu.createKernel(function (scores, labels) {
  return Math.log1p(Math.exp(-labels[this.thread.x] * scores[this.thread.x][0])) / this.output.x;
}, { output: [POINT_COUNT], reduce: 'sum' });

const loss = gpu.createPipeline((layers, points, labels) => crossEntropy(scoresOf(layers, points), labels));

const draw = gpu.createKernel(function (scores, { points, labels }) {
  const [x, y] = [2 * this.thread.x / this.output.x - 1, 2 * this.thread.y / this.output.y - 1];
  let lean = 0.35 * Math.tanh(scores[this.thread.y * this.output.x + this.thread.x][0] / 2);
  for (let i = 0; i < labels.length; i++) if (Math.hypot(points[i][0] - x, points[i][1] - y) < 0.014) lean = labels[i];
  this.color(1 + Math.min(lean, 0), 1 - 0.55 * Math.abs(lean), 1 - Math.max(lean, 0));
}, { output: [SIDE, SIDE], graphical: true });

async function main([file = 'network.png', steps = 600]) {
  const { points, labels } = makeSpirals();
  const layers = WIDTHS.slice(1).map((width, index) => makeLayer(WIDTHS[index], width, index === 0 ? 3 : 0.3));
  const [lossAndGradient, descend] = [gpu.grad(loss, { wrt: ['layers'] }), makeAdam(layers)];
  const losses = [];
  while (losses.length < steps) {
    const { value, gradients } = await lossAndGradient(layers, points, labels);
    descend(gradients[0], 0.01);
    losses.push(value);
  }
  const [first, last] = [losses[0], losses.at(-1)].map(value => value.toPrecision(3));
  const right = scoresOf(layers, points).filter(([score], i) => score * labels[i] > 0).length;
  console.log(`In ${steps} steps, the loss fell from ${first} to ${last}`);
  console.log(`The network is right about ${right} of ${POINT_COUNT} points`);

  const pointAt = pixel => [pixel % SIDE, Math.floor(pixel / SIDE)].map(at => 2 * at / SIDE - 1);
  const plane = Array.from({ length: SIDE ** 2 }, (_, pixel) => pointAt(pixel));
  draw(makeScorer(plane.length)(layers, plane), { points, labels });
  writeDrawing(file, draw);
  console.log(`Wrote ${file}`);
}

main(process.argv.slice(2));
