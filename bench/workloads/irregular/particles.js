// These workloads pass values between particles and a grid, and between particles that are near each other.
'use strict';

const { randomArray, randomRows } = require('../data');

const SIDE = 1024;
const FEW = 5000;
const MANY = 200000;
const BOXES = 128;
const CROWD = 60000;

const deposit = {
  name: 'deposit',
  title: 'Splatting 5,000 particles on 1024²',
  tolerance: 1e-3,
  settings: { output: [FEW], constants: { side: SIDE }, scatter: { size: SIDE * SIDE } },
  makeArguments: () => [randomArray(FEW, 0, SIDE - 2), randomArray(FEW, 0, SIDE - 2)],
  spellings: [{
    kernel: function (xs, ys) {
      const x = xs[this.thread.x], y = ys[this.thread.x];
      const u = x - Math.floor(x), v = y - Math.floor(y), at = Math.floor(y) * this.constants.side + Math.floor(x);
      this.scatter(at, (1 - u) * (1 - v));
      this.scatter(at + 1, u * (1 - v));
      this.scatter(at + this.constants.side, (1 - u) * v);
      this.scatter(at + this.constants.side + 1, u * v);
    },
  }, {
    kernel: function (xs, ys) {
      const x = xs[this.thread.x], y = ys[this.thread.x];
      for (let dy = 0; dy < 2; dy++) {
        for (let dx = 0; dx < 2; dx++) {
          const column = Math.floor(x) + dx, row = Math.floor(y) + dy;
          this.scatter(row * this.constants.side + column, (1 - Math.abs(x - column)) * (1 - Math.abs(y - row)));
        }
      }
    },
  }],
  plain(xs, ys) {
    const grid = new Float32Array(SIDE * SIDE);
    for (let i = 0; i < FEW; i++) {
      const column = xs[i] | 0, row = ys[i] | 0, u = xs[i] - column, v = ys[i] - row, at = row * SIDE + column;
      grid[at] += (1 - u) * (1 - v);
      grid[at + 1] += u * (1 - v);
      grid[at + SIDE] += (1 - u) * v;
      grid[at + SIDE + 1] += u * v;
    }
    return grid;
  },
};

const interpolation = {
  name: 'interpolation',
  title: 'A field at 200 K particles, from 256²',
  tolerance: 1e-4,
  settings: { output: [MANY] },
  makeArguments: () => [randomRows(256), randomArray(MANY, 0, 254), randomArray(MANY, 0, 254)],
  spellings: [{
    kernel: function (field, xs, ys) {
      const column = Math.floor(xs[this.thread.x]), row = Math.floor(ys[this.thread.x]);
      const u = xs[this.thread.x] - column, v = ys[this.thread.x] - row;
      return (1 - v) * ((1 - u) * field[row][column] + u * field[row][column + 1]) +
        v * ((1 - u) * field[row + 1][column] + u * field[row + 1][column + 1]);
    },
  }, {
    kernel: function (field, xs, ys) {
      const x = xs[this.thread.x], y = ys[this.thread.x];
      let sum = 0;
      for (let row = Math.floor(y); row <= Math.floor(y) + 1; row++) {
        for (let column = Math.floor(x); column <= Math.floor(x) + 1; column++) {
          sum += field[row][column] * (1 - Math.abs(x - column)) * (1 - Math.abs(y - row));
        }
      }
      return sum;
    },
  }],
  plain(field, xs, ys) {
    const result = new Float32Array(MANY);
    for (let i = 0; i < MANY; i++) {
      const column = xs[i] | 0, row = ys[i] | 0, u = xs[i] - column, v = ys[i] - row;
      const below = field[row], above = field[row + 1];
      result[i] = (1 - v) * ((1 - u) * below[column] + u * below[column + 1]) +
        v * ((1 - u) * above[column] + u * above[column + 1]);
    }
    return result;
  },
};

/** Returns particles that are sorted by the unit box that each is in, and where each box's start. */
function sortedParticles() {
  const [xs, ys] = [0, 1].map(() => randomArray(CROWD, 1, BOXES - 1.01));
  const boxOf = i => Math.floor(ys[i]) * BOXES + Math.floor(xs[i]);
  const order = Array.from(xs.keys()).sort((i, j) => boxOf(i) - boxOf(j));
  const start = new Int32Array(BOXES * BOXES + 1);
  for (const i of order) start[boxOf(i) + 1]++;
  for (let box = 1; box < start.length; box++) start[box] += start[box - 1];
  return [Float32Array.from(order, i => xs[i]), Float32Array.from(order, i => ys[i]), start];
}

const density = {
  name: 'density',
  title: 'Density of a fluid, 60 K particles',
  tolerance: 1e-3,
  settings: { output: [CROWD], constants: { boxes: BOXES } },
  makeArguments: sortedParticles,
  spellings: [{
    kernel: function (xs, ys, start) {
      const x = xs[this.thread.x], y = ys[this.thread.x];
      let sum = 0;
      for (let dy = -1; dy <= 1; dy++) {
        for (let dx = -1; dx <= 1; dx++) {
          const box = (Math.floor(y) + dy) * this.constants.boxes + Math.floor(x) + dx;
          for (let j = start[box]; j < start[box + 1]; j++) {
            const square = (xs[j] - x) ** 2 + (ys[j] - y) ** 2;
            if (square >= 1) continue;
            sum += (1 - square) ** 3;
          }
        }
      }
      return sum;
    },
  }, {
    kernel: function (xs, ys, start) {
      const x = xs[this.thread.x], y = ys[this.thread.x];
      let sum = 0;
      for (let dy = -1; dy <= 1; dy++) {
        const box = (Math.floor(y) + dy) * this.constants.boxes + Math.floor(x);
        for (let j = start[box - 1]; j < start[box + 2]; j++) {
          const weight = Math.max(1 - (xs[j] - x) * (xs[j] - x) - (ys[j] - y) * (ys[j] - y), 0);
          sum += weight * weight * weight;
        }
      }
      return sum;
    },
  }],
  plain(xs, ys, start) {
    const result = new Float32Array(CROWD);
    for (let i = 0; i < CROWD; i++) {
      const x = xs[i], y = ys[i];
      let sum = 0;
      for (let dy = -1; dy <= 1; dy++) {
        const box = ((y | 0) + dy) * BOXES + (x | 0);
        for (let j = start[box - 1], end = start[box + 2]; j < end; j++) {
          const weight = 1 - (xs[j] - x) * (xs[j] - x) - (ys[j] - y) * (ys[j] - y);
          if (weight > 0) sum += weight * weight * weight;
        }
      }
      result[i] = sum;
    }
    return result;
  },
};

module.exports = [deposit, interpolation, density];
