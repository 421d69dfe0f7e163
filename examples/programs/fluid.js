// A dam breaks. The water is particles that push on their neighbours. Each step sorts them by the cell of a grid, so
// that a particle's neighbours lie in three short runs. In the playground, drag to stir.
'use strict';

// The unit of length is a cell, which is as far as a particle reaches. The unit of time is a step.
const WATER = { spacing: 0.4, restDensity: 3.2, stiffness: 0.012, nearStiffness: 0.004, viscosity: 0.02 };
const COHESION = 0.4; // Thin water pulls together no harder than at this shortfall in density.
const GRAVITY = 0.0005;
const STEPS_PER_FRAME = 8;

/** Returns a tank, and a block of water at rest against its left wall, as a record of arrays. */
function makeDam(count) {
  const across = Math.ceil(Math.sqrt(0.6 * count));
  const columns = Math.ceil(3 * across * WATER.spacing) + 2;
  const field = valueOf => Float32Array.from({ length: count }, (_, i) => valueOf(i));
  const particles = {
    x: field(i => 1 + WATER.spacing * (i % across + 0.5 + 0.1 * Math.sin(i))),
    y: field(i => 1 + WATER.spacing * (Math.floor(i / across) + 0.5)),
    vx: field(() => 0),
    vy: field(() => 0),
  };
  return { tank: { columns, rows: Math.ceil(0.75 * columns) + 2 }, particles };
}

/** Returns functions that give the particles a step later, and that make a kernel which draws the latest. */
function makeFluid(gpu, { tank, particles }) {
  const counts = new Int32Array(tank.columns * tank.rows + 1);
  let starts; // The particles of a cell run from its start to that of the next.

  const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
  const cellAt = (x, y) => Math.floor(y) * tank.columns + Math.floor(x);

  /** Visits each particle within reach of a point, with its offset and its closeness, which runs from 0 to 1. */
  function forEachNear(x, y, visit) {
    for (let row = -1; row <= 1; row++) {
      const middle = cellAt(x, y) + row * tank.columns;
      for (let j = starts[middle - 1]; j < starts[middle + 2]; j++) {
        const [dx, dy] = [particles.x[j] - x, particles.y[j] - y];
        const square = dx * dx + dy * dy;
        if (square < 1) visit(j, 1 - Math.sqrt(square), dx, dy);
      }
    }
  }

  const scope = () => ({ WATER, COHESION, GRAVITY, tank, particles, starts, clamp, cellAt, forEachNear });
  const forParticles = { output: [particles.x.length], scope };

  const findCells = gpu.createKernel(function (tally) {
    const cell = cellAt(particles.x[this.thread.x], particles.y[this.thread.x]);
    tally[cell]++;
    return cell;
  }, { ...forParticles, outputType: 'int32' });

  const reorder = gpu.createKernel(function (order) {
    const i = order[this.thread.x];
    return { x: particles.x[i], y: particles.y[i], vx: particles.vx[i], vy: particles.vy[i] };
  }, forParticles);

  // The second, sharper pressure keeps particles from gathering in clumps.
  const findPressures = gpu.createKernel(function () {
    let [density, nearDensity] = [0, 0];
    forEachNear(particles.x[this.thread.x], particles.y[this.thread.x], (j, closeness) => {
      density += closeness ** 2;
      nearDensity += closeness ** 3;
    });
    const excess = Math.max(density - WATER.restDensity, -COHESION);
    return { far: WATER.stiffness * excess, near: WATER.nearStiffness * nearDensity };
  }, forParticles);

  const findForces = gpu.createKernel(function ({ far, near }) {
    const i = this.thread.x;
    const { x, y, vx, vy } = particles;
    const force = { x: 0, y: -GRAVITY };
    forEachNear(x[i], y[i], (j, closeness, dx, dy) => {
      const push = closeness * (far[i] + far[j] + closeness * (near[i] + near[j])) / (1.0001 - closeness);
      force.x += WATER.viscosity * closeness * (vx[j] - vx[i]) - push * dx;
      force.y += WATER.viscosity * closeness * (vy[j] - vy[i]) - push * dy;
    });
    return force;
  }, forParticles);

  // The walls are springs, and the tank's outermost cells stay empty.
  const move = gpu.createKernel(function ({ x, y, vx, vy }, force, spoon) {
    const i = this.thread.x;
    const [dx, dy] = [x[i] - spoon.x * tank.columns, y[i] - spoon.y * tank.rows];
    const stir = spoon.strength * Math.exp(-(dx * dx + dy * dy) / 30);
    vx[i] += force.x[i] + stir * dx + 0.2 * (clamp(x[i], 1.5, tank.columns - 1.5) - x[i]);
    vy[i] += force.y[i] + stir * dy + 0.2 * (clamp(y[i], 1.5, tank.rows - 1.5) - y[i]);
    x[i] = clamp(x[i] + vx[i], 1, tank.columns - 1.001);
    y[i] = clamp(y[i] + vy[i], 1, tank.rows - 1.001);
  }, forParticles);

  function step(before, spoon = { x: 0, y: 0, strength: 0 }) {
    particles = before;
    const cells = findCells(counts.fill(0));
    starts = gpu.scan(counts, { exclusive: true, outputType: 'int32' });
    particles = reorder(gpu.argsort(cells));
    move(particles, findForces(findPressures()), spoon);
    return particles;
  }

  // Water is blue at rest, and white where it is fast.
  const makeDrawing = (width, height) => gpu.createKernel(function () {
    const x = 1 + (tank.columns - 2) * this.thread.x / this.output.x;
    const y = 1 + (tank.rows - 2) * this.thread.y / this.output.y;
    let [density, motion] = [0, 0];
    forEachNear(x, y, (j, closeness) => {
      density += closeness ** 2;
      motion += closeness ** 2 * (particles.vx[j] ** 2 + particles.vy[j] ** 2);
    });
    const wet = clamp(3 * density - 1.2, 0, 1);
    const foam = Math.min(25 * motion / (density + 0.01), 1);
    this.color(0.04 + wet * 0.9 * foam ** 2, 0.05 + wet * (0.25 + 0.7 * foam), 0.1 + wet * (0.6 + 0.3 * foam));
  }, { output: [width, height], graphical: true, scope });

  return { step, makeDrawing };
}

function start(gpu, width, height, count = 5000) {
  const dam = makeDam(count);
  const fluid = makeFluid(gpu, dam);
  let { particles } = dam;
  function advance({ pointerX = 0, pointerY = 0, pressed = false }) {
    const spoon = { x: pointerX, y: pointerY, strength: pressed ? 0.002 : 0 };
    for (let i = 0; i < STEPS_PER_FRAME; i++) particles = fluid.step(particles, spoon);
    return particles;
  }
  return { advance, draw: fluid.makeDrawing(width, height) };
}

module.exports = { COHESION, GRAVITY, WATER, makeDam, makeFluid, start };
