// Fits a picture with Gaussian blobs. One kernel measures the error, and gpu.grad finds how it changes with the place,
// the shape and the colour of every blob. In the playground, drag the sun, and the blobs follow it.
'use strict';

const { makeAdam } = require('./adam');

/** Returns the colour of the scene to be fitted, where x and y run from 0 to 1. */
function sceneAt(x, y, sun) {
  const isInBoat = y > 0.1 && y < 0.15 && Math.abs(x - 0.3) < y - 0.02;
  const isInSail = y > 0.17 && x > 0.24 && x < 0.4 - 0.5 * (y - 0.17);
  if (isInBoat) return [0.5, 0.1, 0.1];
  if (isInSail) return [1, 0.97, 0.9];
  if (y < 0.3) {
    const glitter = Math.exp(-150 * (x - sun.x) ** 2) * (0.6 + 0.3 * Math.sin(90 * y));
    return [0.05 + glitter, 0.2 + 0.6 * glitter, 0.35 + 0.5 * y];
  }
  if (y < 0.36 + 0.06 * Math.sin(7 * x + 4)) return [0.1, 0.25, 0.2];
  if (y < 0.62 - 0.25 * x - 0.15 * Math.abs(Math.sin(6 * x))) return [0.35, 0.25, 0.45];
  if (Math.hypot(4 / 3 * (x - sun.x), y - sun.y) < 0.13) return [1, 0.92, 0.5];
  return [1.35 - 1.1 * y, 0.75 - 0.45 * y, 0.15 + 0.5 * y];
}

/** Returns round grey blobs that are spread evenly, as a record of arrays. */
function makeBlobs(count) {
  const field = valueOf => Float32Array.from({ length: count }, (_, i) => valueOf(i));
  return {
    x: field(i => (i + 0.5) / count), y: field(i => i * 0.618034 % 1),
    narrowness: field(() => 1), flatness: field(() => 1), slant: field(() => 0),
    red: field(() => 0.5), green: field(() => 0.5), blue: field(() => 0.5),
  };
}

/** Returns the mean of the blobs' colours at a point, in which each blob weighs as much as its Gaussian. */
function blend(blobs, x, y) {
  const scale = 1.5 * Math.sqrt(blobs.x.length);
  let [red, green, blue, total] = [0, 0, 0, 1e-6];
  for (let i = 0; i < blobs.x.length; i++) {
    const [dx, dy] = [scale * (x - blobs.x[i]), scale * (y - blobs.y[i])];
    const [u, v] = [blobs.narrowness[i] * dx, blobs.flatness[i] * dy + blobs.slant[i] * dx];
    const weight = Math.exp(-Math.min(u * u + v * v, 40));
    red += weight * blobs.red[i];
    green += weight * blobs.green[i];
    blue += weight * blobs.blue[i];
    total += weight;
  }
  return [red / total, green / total, blue / total];
}

// The error is measured at this many points. Each step shifts them a little, so that it sees between the last ones.
const SAMPLES = [64, 48];

function start(gpu, width, height, count = 200) {
  const blobs = makeBlobs(count);
  const sun = { x: 0.68, y: 0.62 };
  const scope = { blend, sceneAt, sun };

  const error = gpu.createKernel(function (guess, shift) {
    const [x, y] = [(this.thread.x + shift[0]) / this.output.x, (this.thread.y + shift[1]) / this.output.y];
    const [actual, wanted] = [blend(guess, x, y), sceneAt(x, y, sun)];
    const square = actual.reduce((sum, level, channel) => sum + (level - wanted[channel]) ** 2, 0);
    return square / (3 * this.output.x * this.output.y);
  }, { output: SAMPLES, reduce: 'sum', scope });
  const errorAndGradient = gpu.grad(error, { wrt: ['guess'] });

  // A blob is small, so its place takes shorter steps than its shape and its colour.
  const { x, y, ...looks } = blobs;
  const [move, restyle] = [makeAdam({ x, y }), makeAdam(looks)];
  let steps = 0;

  async function advance({ pointerX = 0, pointerY = 0, pressed = false }) {
    if (pressed) Object.assign(sun, { x: pointerX, y: pointerY });
    steps++;
    const { value, gradients } = await errorAndGradient(blobs, [steps * 0.754878 % 1, steps * 0.56984 % 1]);
    const { x: alongX, y: alongY, ...ofLooks } = gradients[0];
    move({ x: alongX, y: alongY }, 0.001);
    restyle(ofLooks, 0.02);
    return value;
  }

  const draw = gpu.createKernel(function () {
    this.color(...blend(blobs, (this.thread.x + 0.5) / this.output.x, (this.thread.y + 0.5) / this.output.y));
  }, { output: [width, height], graphical: true, scope: { blend, blobs } });

  return { advance, draw };
}

module.exports = { start };
