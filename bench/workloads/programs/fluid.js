// Runs the example of a particle fluid for some steps, from the same state each time.
'use strict';

const { COHESION, GRAVITY, WATER, makeDam, makeFluid } = require('../../../examples/programs/fluid');

const COUNT = 2 ** 16;
const STEPS = 8;

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const floats = count => new Float32Array(count);
const newParticles = count => ({ x: floats(count), y: floats(count), vx: floats(count), vy: floats(count) });

/** Returns the particles in the order of their cells, by a counting sort, and fills in where each cell starts. */
function sortByCell({ x, y, vx, vy }, columns, starts) {
  const cells = new Int32Array(x.length), sorted = newParticles(x.length);
  starts.fill(0);
  for (let i = 0; i < x.length; i++) starts[cells[i] = (y[i] | 0) * columns + (x[i] | 0)]++;
  for (let cell = 1; cell < starts.length; cell++) starts[cell] += starts[cell - 1];
  for (let i = x.length - 1; i >= 0; i--) {
    const to = --starts[cells[i]];
    sorted.x[to] = x[i];
    sorted.y[to] = y[i];
    sorted.vx[to] = vx[i];
    sorted.vy[to] = vy[i];
  }
  return sorted;
}

// This loop and the next meet each pair once, from its first particle, and add to both.
function findPressures({ x, y }, columns, starts, far, near) {
  far.fill(1);
  near.fill(1);
  for (let i = 0; i < x.length; i++) {
    const ownX = x[i], ownY = y[i], cell = (ownY | 0) * columns + (ownX | 0);
    let density = far[i], nearDensity = near[i];
    for (let row = 0; row < 2; row++) {
      const end = starts[cell + row * columns + 2];
      for (let j = row ? starts[cell + columns - 1] : i + 1; j < end; j++) {
        const dx = x[j] - ownX, dy = y[j] - ownY, square = dx * dx + dy * dy;
        if (square >= 1) continue;
        const closeness = 1 - Math.sqrt(square), weight = closeness * closeness;
        density += weight;
        far[j] += weight;
        nearDensity += weight * closeness;
        near[j] += weight * closeness;
      }
    }
    far[i] = WATER.stiffness * Math.max(density - WATER.restDensity, -COHESION);
    near[i] = WATER.nearStiffness * nearDensity;
  }
}

function findForces({ x, y, vx, vy }, columns, starts, far, near, forceX, forceY) {
  const { viscosity } = WATER;
  forceX.fill(0);
  forceY.fill(-GRAVITY);
  for (let i = 0; i < x.length; i++) {
    const ownX = x[i], ownY = y[i], ownVx = vx[i], ownVy = vy[i], ownFar = far[i], ownNear = near[i];
    const cell = (ownY | 0) * columns + (ownX | 0);
    let sumX = 0, sumY = 0;
    for (let row = 0; row < 2; row++) {
      const end = starts[cell + row * columns + 2];
      for (let j = row ? starts[cell + columns - 1] : i + 1; j < end; j++) {
        const dx = x[j] - ownX, dy = y[j] - ownY, square = dx * dx + dy * dy;
        if (square >= 1) continue;
        const closeness = 1 - Math.sqrt(square);
        const push = closeness * (ownFar + far[j] + closeness * (ownNear + near[j])) / (1.0001 - closeness);
        const partX = viscosity * closeness * (vx[j] - ownVx) - push * dx;
        const partY = viscosity * closeness * (vy[j] - ownVy) - push * dy;
        sumX += partX;
        sumY += partY;
        forceX[j] -= partX;
        forceY[j] -= partY;
      }
    }
    forceX[i] += sumX;
    forceY[i] += sumY;
  }
}

function moveAlong(places, speeds, forces, side) {
  for (let i = 0; i < places.length; i++) {
    speeds[i] += forces[i] + 0.2 * (clamp(places[i], 1.5, side - 1.5) - places[i]);
    places[i] = clamp(places[i] + speeds[i], 1, side - 1.001);
  }
}

/** Returns the particles' sums for each column of the tank, which do not depend on the particles' order. */
function summarise({ x, vx, vy }, columns) {
  const sums = [new Float32Array(columns), new Float32Array(columns)];
  for (let i = 0; i < x.length; i++) {
    sums[0][x[i] | 0] += vx[i];
    sums[1][x[i] | 0] += vy[i];
  }
  return sums;
}

/** @type {import('..').Workload} */
module.exports = {
  name: 'fluid',
  title: `Fluid, 64 K particles, ${STEPS} steps`,
  makeArguments: () => [makeDam(COUNT)],
  tolerance: 0.05,
  program(gpu) {
    let step;
    return dam => {
      step ??= makeFluid(gpu, dam).step;
      let { particles } = dam;
      for (let i = 0; i < STEPS; i++) particles = step(particles);
      return summarise(particles, dam.tank.columns);
    };
  },
  plain({ tank: { columns, rows }, particles }) {
    const starts = new Int32Array(columns * rows + 1);
    const [far, near, forceX, forceY] = Array.from({ length: 4 }, () => floats(COUNT));
    for (let i = 0; i < STEPS; i++) {
      particles = sortByCell(particles, columns, starts);
      findPressures(particles, columns, starts, far, near);
      findForces(particles, columns, starts, far, near, forceX, forceY);
      moveAlong(particles.x, particles.vx, forceX, columns);
      moveAlong(particles.y, particles.vy, forceY, rows);
    }
    return summarise(particles, columns);
  },
};
