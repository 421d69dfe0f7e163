// These workloads test each cell of a picture against every shape in a list.
'use strict';

const { randomArray, rows } = require('../data');

const SIDE = 256;
const SHAPES = 200;
const SETTINGS = { output: [SIDE, SIDE], constants: { side: SIDE } };

/** Returns the distance along a unit ray from the origin to a sphere, or Infinity. */
function distanceTo(dx, dy, dz, x, y, z, radius) {
  const along = dx * x + dy * y + dz * z;
  const square = along * along - (x * x + y * y + z * z - radius * radius);
  return square > 0 ? along - Math.sqrt(square) : Infinity;
}

const quadruples = numbers => rows(SHAPES, i => Array.from(numbers.subarray(4 * i, 4 * i + 4)));

const spheres = {
  name: 'spheres',
  title: 'Rays through 200 spheres, 256²',
  tolerance: 0.01,
  outlierShare: 0.002, // A ray that grazes a sphere may hit or miss.
  settings: SETTINGS,
  functions: [distanceTo],
  makeArguments: () =>
    [randomArray(4 * SHAPES).map((draw, at) => [8 * draw - 4, 8 * draw - 4, 6 + 6 * draw, 0.1 + 0.3 * draw][at % 4])],
  spellings: [{
    toConstants: numbers => ({ scene: quadruples(numbers).map(([x, y, z, radius]) => ({ x, y, z, radius })) }),
    kernel: function () {
      const u = this.thread.x / this.constants.side - 0.5, v = this.thread.y / this.constants.side - 0.5;
      const dz = 1 / Math.sqrt(u * u + v * v + 1);
      let nearest = 100;
      for (const { x, y, z, radius } of this.constants.scene) {
        const distance = distanceTo(u * dz, v * dz, dz, x, y, z, radius);
        if (distance < nearest) nearest = distance;
      }
      return nearest;
    },
  }, {
    adapt: numbers => [quadruples(numbers)],
    kernel: function (scene) {
      const u = this.thread.x / this.constants.side - 0.5, v = this.thread.y / this.constants.side - 0.5;
      const dz = 1 / Math.sqrt(u * u + v * v + 1);
      let nearest = 100;
      for (let i = 0; i < scene.length; i++) {
        const sphere = scene[i];
        nearest = Math.min(nearest, distanceTo(u * dz, v * dz, dz, sphere[0], sphere[1], sphere[2], sphere[3]));
      }
      return nearest;
    },
  }],
  plain: scene => rows(SIDE, y => {
    const row = new Float32Array(SIDE);
    for (let x = 0; x < SIDE; x++) {
      const u = x / SIDE - 0.5, v = y / SIDE - 0.5, dz = 1 / Math.sqrt(u * u + v * v + 1);
      let nearest = 100;
      for (let at = 0; at < scene.length; at += 4) {
        const distance = distanceTo(u * dz, v * dz, dz, scene[at], scene[at + 1], scene[at + 2], scene[at + 3]);
        if (distance < nearest) nearest = distance;
      }
      row[x] = nearest;
    }
    return row;
  }),
};

const polygon = {
  name: 'polygon',
  title: 'Points in a polygon of 200 sides, 256²',
  outlierShare: 0.001, // A point on a side may be inside or outside.
  settings: SETTINGS,
  makeArguments() {
    const radii = randomArray(SHAPES, 40, 120);
    return [Math.cos, Math.sin].map(along => radii.map((radius, i) => 128 + radius * along(2 * Math.PI * i / SHAPES)));
  },
  spellings: [{
    kernel: function (xs, ys) {
      const { x, y } = this.thread;
      let isInside = false;
      for (let i = 0, j = xs.length - 1; i < xs.length; j = i++) {
        if ((ys[i] > y) !== (ys[j] > y) && x < (xs[j] - xs[i]) * (y - ys[i]) / (ys[j] - ys[i]) + xs[i]) isInside =
          !isInside;
      }
      return isInside ? 1 : 0;
    },
  }, {
    toConstants: (xs, ys) => ({ corners: Array.from(xs, (x, i) => ({ x, y: ys[i] })) }),
    kernel: function () {
      const { x, y } = this.thread, { corners } = this.constants;
      let crossings = 0;
      for (let i = 0; i < corners.length; i++) {
        const a = corners[i], b = corners[(i + 1) % corners.length];
        if ((a.y > y) === (b.y > y)) continue;
        if (x < (b.x - a.x) * (y - a.y) / (b.y - a.y) + a.x) crossings++;
      }
      return crossings % 2;
    },
  }],
  plain: (xs, ys) => rows(SIDE, y => {
    const row = new Float32Array(SIDE);
    for (let x = 0; x < SIDE; x++) {
      let crossings = 0;
      for (let i = 0, j = SHAPES - 1; i < SHAPES; j = i++) {
        if ((ys[i] > y) !== (ys[j] > y) && x < (xs[j] - xs[i]) * (y - ys[i]) / (ys[j] - ys[i]) + xs[i]) crossings++;
      }
      row[x] = crossings & 1;
    }
    return row;
  }),
};

module.exports = [spheres, polygon];
