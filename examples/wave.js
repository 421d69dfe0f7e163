// Recovers how a pond's surface started from how it ended, by differentiating a whole simulation of its waves. The
// picture shows the true start, the end that it led to, and the start that was recovered from that end alone.
// Usage: node wave.js [PICTURE.png] [SIDE] [ROUNDS]
'use strict';

const { GPU } = require('weft-gpu');

const { writeDrawing } = require('./png');
const { makeAdam } = require('./programs/adam');

const [file = 'wave.png', ...numbers] = process.argv.slice(2);
const [side = 96, rounds = 200] = numbers.map(Number);
const STEPS = side;
const ZOOM = 4;

const gpu = new GPU();
const forCells = { output: [side, side] };

const makeFace = gpu.createKernel(function () {
  const [x, y] = [2 * this.thread.x / this.output.x - 1, 2 * this.thread.y / this.output.y - 1];
  const ridge = distance => Math.exp(-250 * distance ** 2);
  const [radius, eye] = [Math.hypot(x, y), Math.hypot(Math.abs(x) - 0.22, y - 0.2)];
  return ridge(radius - 0.65) - ridge(0.7 * eye) - ridge(Math.hypot(radius - 0.36, Math.max(y + 0.15, 0)));
}, forCells);

// Waves are slower to the left, where the pond is shallow, and faster on their crests. Its banks reflect them.
const step = gpu.createKernel(function (before, now) {
  const { x, y } = this.thread;
  const around = (now[y][x - 1] ?? 0) + (now[y][x + 1] ?? 0) + (now[y - 1]?.[x] ?? 0) + (now[y + 1]?.[x] ?? 0);
  const stiffness = (0.15 + 0.2 * x / this.output.x) * (1 + 0.01 * now[y][x]);
  return 2 * now[y][x] - before[y][x] + stiffness * (around - 4 * now[y][x]);
}, forCells);

/** The water starts at rest. */
function simulate(start) {
  let [before, now] = [start, start];
  for (let i = 0; i < STEPS; i++) [before, now] = [now, step(before, now)];
  return { before, now };
}

// The last two surfaces give both the height of the water and its speed.
const mismatch = gpu.createKernel(function (before, now, end) {
  const { x, y } = this.thread;
  const [high, wasHigh] = [now[y][x] - end.now[y][x], before[y][x] - end.before[y][x]];
  return (high ** 2 + 4 * (high - wasHigh) ** 2) / (this.output.x * this.output.y);
}, { ...forCells, reduce: 'sum' });

const loss = gpu.createPipeline((start, end) => {
  const { before, now } = simulate(start);
  return mismatch(before, now, end);
});

const draw = gpu.createKernel(function (panels, zoom) {
  const [x, y] = [Math.floor(this.thread.x / zoom), Math.floor(this.thread.y / zoom)];
  const height = panels[Math.floor(x / panels[0].length)][y][x % panels[0].length];
  this.color(0.1 + Math.max(0.6 * height, -0.9 * height), 0.3 + 0.3 * height + 0.7 * height ** 2, 0.5 + 0.5 * height);
}, { output: [3 * ZOOM * side, ZOOM * side], graphical: true });

async function main() {
  const truth = makeFace();
  const end = simulate(truth);
  const guess = truth.map(() => new Float32Array(side));
  const [lossAndGradient, descend] = [gpu.grad(loss, { wrt: ['start'] }), makeAdam(guess)];
  const losses = [];
  while (losses.length < rounds) {
    const { value, gradients } = await lossAndGradient(guess, end);
    descend(gradients[0], 0.1 * (1 - losses.length / rounds));
    losses.push(value);
  }
  const [first, last] = [losses[0], losses.at(-1)].map(value => value.toPrecision(3));
  const worst = Math.max(...guess.map((row, y) => Math.max(...row.map((height, x) => Math.abs(height - truth[y][x])))));
  console.log(`In ${rounds} rounds through ${STEPS} steps, the loss fell from ${first} to ${last}`);
  console.log(`No height of the recovered start is off by more than ${worst.toPrecision(2)}`);
  draw([truth, end.now, guess], ZOOM);
  writeDrawing(file, draw);
  console.log(`Wrote ${file}`);
}

main();
