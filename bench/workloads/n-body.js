// This workload finds the acceleration of each body under the gravity of all the others.
'use strict';

const { randomArray, rows } = require('./data');

/** @import { Workload } from '.' */

const COUNT = 4096;
const SOFTENING = 0.01;

/** @type {Workload} */
module.exports = {
  name: 'n-body',
  title: 'N-body, 4096 bodies',
  isComputeBound: true,
  makeArguments: () => [...rows(3, () => randomArray(COUNT, -1, 1)), randomArray(COUNT, 0, 2 / COUNT)],
  settings: { output: [COUNT], constants: { count: COUNT, softening: SOFTENING } },
  resultComponents: 3,
  tolerance: 1e-4,
  kernel: function (x, y, z, mass) {
    let ax = 0;
    let ay = 0;
    let az = 0;
    for (let i = 0; i < this.constants.count; i++) {
      const dx = x[i] - x[this.thread.x];
      const dy = y[i] - y[this.thread.x];
      const dz = z[i] - z[this.thread.x];
      const squared = dx * dx + dy * dy + dz * dz + this.constants.softening;
      const pull = mass[i] / (squared * Math.sqrt(squared));
      ax += dx * pull;
      ay += dy * pull;
      az += dz * pull;
    }
    return [ax, ay, az];
  },
  plain: (x, y, z, mass) => rows(COUNT, body => {
    const ownX = x[body], ownY = y[body], ownZ = z[body];
    let ax = 0, ay = 0, az = 0;
    for (let i = 0; i < COUNT; i++) {
      const dx = x[i] - ownX, dy = y[i] - ownY, dz = z[i] - ownZ;
      const squared = dx * dx + dy * dy + dz * dz + SOFTENING;
      const pull = mass[i] / (squared * Math.sqrt(squared));
      ax += dx * pull;
      ay += dy * pull;
      az += dz * pull;
    }
    return [ax, ay, az];
  }),
};
