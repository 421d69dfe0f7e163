// The programs whose gradients are timed. peer.py has the same for JAX.
'use strict';

const fractions = (length, phase) => Float32Array.from({ length }, (_, index) => Math.sin(phase + 0.37 * index ** 1.1));

// Returns nested arrays whose rows are views of one block, as a kernel gives them. The outermost size comes first.
function filled(sizes, phase, change = number => number) {
  const data = fractions(sizes.reduce((product, size) => product * size), phase).map(change);
  let end = 0;
  const take = ([size, ...inner]) =>
    (inner.length > 0 ? Array.from({ length: size }, () => take(inner)) : data.subarray(end, end += size));
  return take(sizes);
}

// Each `make` gives the kernel or the pipeline, its arguments, those in `wrt`, and the gradient of a result that is not
// one number. `byHand` gives the value and the gradients from backward kernels, as a user would write them.
const PROGRAMS = [{
  name: 'Matrix product, 512²',
  make(gpu) {
    const settings = { output: [512, 512] };
    const forward = gpu.createKernel(function (a, b) {
      let sum = 0;
      for (let i = 0; i < 512; i++) sum += a[this.thread.y][i] * b[i][this.thread.x];
      return sum;
    }, settings);
    const toLeft = gpu.createKernel(function (g, b) {
      let sum = 0;
      for (let i = 0; i < 512; i++) sum += g[this.thread.y][i] * b[this.thread.x][i];
      return sum;
    }, settings);
    const toRight = gpu.createKernel(function (g, a) {
      let sum = 0;
      for (let i = 0; i < 512; i++) sum += a[i][this.thread.y] * g[i][this.thread.x];
      return sum;
    }, settings);
    const [seed, ...values] = [1, 2, 3].map(phase => filled([512, 512], phase));
    const byHand = (a, b, g) => ({ value: forward(a, b), gradients: [toLeft(g, b), toRight(g, a)] });
    return { forward, values, wrt: [0, 1], seed, byHand };
  },
}, {
  name: 'Convolution, 3×3, 32 channels of 64²',
  make(gpu) {
    const forward = gpu.createKernel(function (image, weights) {
      const { x, y, z } = this.thread;
      let sum = 0;
      for (let c = 0; c < 32; c++) {
        for (let j = 0; j < 3; j++) {
          for (let i = 0; i < 3; i++) sum += image[c][y + j][x + i] * weights[z][c][3 * j + i];
        }
      }
      return sum;
    }, { output: [64, 64, 32] });
    const toImage = gpu.createKernel(function (g, weights) {
      const { x, y, z } = this.thread;
      let sum = 0;
      for (let c = 0; c < 32; c++) {
        for (let j = 0; j < 3; j++) {
          for (let i = 0; i < 3; i++) sum += (g[c][y - j]?.[x - i] ?? 0) * weights[c][z][3 * j + i];
        }
      }
      return sum;
    }, { output: [66, 66, 32] });
    const toWeights = gpu.createKernel(function (g, image) {
      const { x, y, z } = this.thread;
      let sum = 0;
      for (let j = 0; j < 64; j++) {
        for (let i = 0; i < 64; i++) sum += g[z][j][i] * image[y][j + Math.floor(x / 3)][i + x % 3];
      }
      return sum;
    }, { output: [9, 32, 32] });
    const byHand = (image, weights, g) =>
      ({ value: forward(image, weights), gradients: [toImage(g, weights), toWeights(g, image)] });
    const values = [filled([32, 66, 66], 1), filled([32, 32, 9], 2)];
    return { forward, values, wrt: [0, 1], seed: filled([32, 64, 64], 3), byHand };
  },
}, {
  name: 'N-body, 2,048',
  jax: 'n_body',
  make(gpu) {
    const forward = gpu.createKernel(function (position, mass) {
      const own = this.thread.x;
      let ax = 0, ay = 0, az = 0;
      for (let other = 0; other < 2048; other++) {
        const dx = position[0][other] - position[0][own];
        const dy = position[1][other] - position[1][own];
        const dz = position[2][other] - position[2][own];
        const squared = dx * dx + dy * dy + dz * dz + 0.01;
        const pull = mass[other] / (squared * Math.sqrt(squared));
        ax += pull * dx;
        ay += pull * dy;
        az += pull * dz;
      }
      return [ax, ay, az];
    }, { output: [2048], flat: true });
    const values = [filled([3, 2048], 1), filled([2048], 2, number => 1 + number / 2)];
    return { forward, values, wrt: [0, 1], seed: filled([3 * 2048], 3) };
  },
}, {
  name: '256 blobs on 128²',
  jax: 'blobs',
  make(gpu) {
    const forward = gpu.createKernel(function (blobs, picture) {
      const { x, y } = this.thread;
      let red = 0, green = 0, blue = 0;
      for (let i = 0; i < 256; i++) {
        const dx = x / 64 - 1 - blobs[0][i], dy = y / 64 - 1 - blobs[1][i];
        const weight = Math.exp(-(dx * dx + dy * dy) * (20 + 10 * blobs[2][i]));
        red += weight * blobs[3][i];
        green += weight * blobs[4][i];
        blue += weight * blobs[5][i];
      }
      return (red - picture[0][y][x]) ** 2 + (green - picture[1][y][x]) ** 2 + (blue - picture[2][y][x]) ** 2;
    }, { output: [128, 128], reduce: 'sum' });
    return { forward, values: [filled([6, 256], 1), filled([3, 128, 128], 2)], wrt: [0] };
  },
}, {
  name: 'Stencil, 256 steps on 256²',
  jax: 'stencil',
  make(gpu) {
    const step = gpu.createKernel(function (u) {
      const { x, y } = this.thread;
      const own = u[y][x];
      const around = (u[y - 1]?.[x] ?? 0) + (u[y + 1]?.[x] ?? 0) + (u[y][x - 1] ?? 0) + (u[y][x + 1] ?? 0);
      return own + 0.2 * (around - 4 * own) + 0.01 * own * (1 - own * own);
    }, { output: [256, 256] });
    const distance = gpu.createKernel(function (u, goal) {
      return (u[this.thread.y][this.thread.x] - goal[this.thread.y][this.thread.x]) ** 2;
    }, { output: [256, 256], reduce: 'sum' });
    const forward = gpu.createPipeline((start, goal) => {
      let u = start;
      for (let i = 0; i < 256; i++) u = step(u);
      return distance(u, goal);
    });
    return { forward, values: [filled([256, 256], 1), filled([256, 256], 2)], wrt: [0] };
  },
}];

module.exports = { PROGRAMS };
