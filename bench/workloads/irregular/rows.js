// In these workloads a cell's result depends on a whole row of numbers.
'use strict';

const { randomArray, randomRows, rows } = require('../data');

const SIDE = 512;
const POINTS = 30000;
const FEATURES = 16;
const CENTRES = 12;

const softmax = {
  name: 'softmax',
  title: 'Softmax under a mask, 512²',
  tolerance: 1e-5,
  settings: { output: [SIDE, SIDE], constants: { size: SIDE } },
  makeArguments: () => [randomRows(SIDE), rows(SIDE, () => Uint8Array.from(randomArray(SIDE), draw => draw < 0.8))],
  spellings: [{
    kernel: function (scores, mask) {
      const { x, y } = this.thread;
      if (!mask[y][x]) return 0;
      let total = 0;
      for (let i = 0; i < this.constants.size; i++) if (mask[y][i]) total += Math.exp(scores[y][i]);
      return Math.exp(scores[y][x]) / total;
    },
  }, {
    kernel: function (scores, mask) {
      const { x, y } = this.thread;
      let total = 0;
      for (let i = 0; i < this.constants.size; i++) total += mask[y][i] * Math.exp(scores[y][i]);
      return mask[y][x] ? Math.exp(scores[y][x]) / total : 0;
    },
  }],
  plain: (scores, mask) => rows(SIDE, y => {
    const result = new Float32Array(SIDE), row = scores[y], kept = mask[y];
    let total = 0;
    for (let x = 0; x < SIDE; x++) if (kept[x]) total += result[x] = Math.exp(row[x]);
    for (let x = 0; x < SIDE; x++) result[x] /= total;
    return result;
  }),
};

const rowsOf = numbers => rows(numbers.length / FEATURES, i => numbers.slice(i * FEATURES, (i + 1) * FEATURES));

const nearestCentre = {
  name: 'nearest-centre',
  title: 'Nearest of 12 centres, 30 K rows of 16',
  outlierShare: 0.001, // Two centres may be equally near.
  settings: { output: [POINTS], constants: { features: FEATURES, centres: CENTRES } },
  makeArguments: () => [randomArray(POINTS * FEATURES), randomArray(CENTRES * FEATURES)],
  spellings: [{
    adapt: (points, centres) => [rowsOf(points), rowsOf(centres)],
    kernel: function (points, centres) {
      let nearest = 0, least = Infinity;
      for (let centre = 0; centre < centres.length; centre++) {
        let sum = 0;
        for (let i = 0; i < this.constants.features; i++) sum += (points[this.thread.x][i] - centres[centre][i]) ** 2;
        if (sum < least) [nearest, least] = [centre, sum];
      }
      return nearest;
    },
  }, {
    kernel: function (points, centres) {
      const { features } = this.constants;
      let nearest = 0, least = Infinity;
      for (let centre = 0; centre < this.constants.centres; centre++) {
        let sum = 0;
        for (let i = 0; i < features; i++) {
          const difference = points[this.thread.x * features + i] - centres[centre * features + i];
          sum += difference * difference;
        }
        if (sum < least) [nearest, least] = [centre, sum];
      }
      return nearest;
    },
  }],
  plain(points, centres) {
    const result = new Float32Array(POINTS);
    for (let point = 0; point < POINTS; point++) {
      for (let centre = 0, least = Infinity; centre < CENTRES; centre++) {
        let sum = 0;
        for (let i = 0; i < FEATURES; i++) {
          const difference = points[point * FEATURES + i] - centres[centre * FEATURES + i];
          sum += difference * difference;
        }
        if (sum >= least) continue;
        least = sum;
        result[point] = centre;
      }
    }
    return result;
  },
};

module.exports = [softmax, nearestCentre];
