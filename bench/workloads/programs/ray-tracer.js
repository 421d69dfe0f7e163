// Draws one frame of the example of a ray tracer. The plain JavaScript keeps its vectors in separate numbers and its
// tree in typed arrays, so that it allocates nothing for a ray.
'use strict';

const { BOUNCES, SUN, cameraAt, makeBalls, makeTracer, makeTree } = require('../../../examples/programs/ray-tracer');

const [WIDTH, HEIGHT] = [640, 480];
const FLOOR = [0.6, 0.58, 0.55];

const stack = new Int32Array(64);
const nearest = new Float64Array(1); // This is the distance to the ball that findBall found, or its limit.

function flatten({ boxes, balls }) {
  return {
    bounds: Float32Array.from(boxes.flatMap(({ low, high }) => [...low, ...high])),
    links: Int32Array.from(boxes.flatMap(({ first, count, second, axis }) => [first, count, second, axis])),
    spheres: Float32Array.from(balls.flatMap(({ centre, radius }) => [...centre, radius])),
  };
}

function findBall({ bounds, links, spheres }, x, y, z, dx, dy, dz, limit, isShadow) {
  const inverseX = 1 / dx, inverseY = 1 / dy, inverseZ = 1 / dz;
  // The signs of the direction say which face of each pair a ray meets first.
  const nearX = dx < 0 ? 3 : 0, nearY = dy < 0 ? 4 : 1, nearZ = dz < 0 ? 5 : 2;
  let found = -1, depth = 1;
  stack[0] = 0;
  while (depth > 0) {
    const box = stack[--depth], at = 6 * box;
    let enter = (bounds[at + nearX] - x) * inverseX, leave = (bounds[at + 3 - nearX] - x) * inverseX;
    const enterY = (bounds[at + nearY] - y) * inverseY, leaveY = (bounds[at + 5 - nearY] - y) * inverseY;
    if (enter > leaveY || enterY > leave) continue;
    if (enterY > enter) enter = enterY;
    if (leaveY < leave) leave = leaveY;
    const enterZ = (bounds[at + nearZ] - z) * inverseZ, leaveZ = (bounds[at + 7 - nearZ] - z) * inverseZ;
    if (enter > leaveZ || enterZ > leave || enter > limit || enterZ > limit || leave < 0 || leaveZ < 0) continue;
    const first = links[4 * box], count = links[4 * box + 1];
    if (count === 0) {
      const second = links[4 * box + 2], axis = links[4 * box + 3];
      const isForward = (axis === 0 ? dx : axis === 1 ? dy : dz) > 0;
      stack[depth++] = isForward ? second : box + 1;
      stack[depth++] = isForward ? box + 1 : second;
    }
    for (let i = first; i < first + count; i++) {
      const toX = spheres[4 * i] - x, toY = spheres[4 * i + 1] - y, toZ = spheres[4 * i + 2] - z;
      const middle = toX * dx + toY * dy + toZ * dz, radius = spheres[4 * i + 3];
      const square = radius * radius - (toX * toX + toY * toY + toZ * toZ) + middle * middle;
      if (square <= 0 || middle <= 0) continue;
      if (isShadow) return i;
      const distance = middle - Math.sqrt(square);
      if (distance < limit) {
        limit = distance;
        found = i;
      }
    }
  }
  nearest[0] = limit;
  return found;
}

function shade(scene, balls, eye, dx, dy, dz, pixels, at) {
  let x = eye[0], y = eye[1], z = eye[2], red = 0, green = 0, blue = 0, share = 1;
  for (let bounce = 0; bounce < BOUNCES && share > 0; bounce++) {
    const index = findBall(scene, x, y, z, dx, dy, dz, dy < 0 ? -y / dy : Infinity, false), distance = nearest[0];
    if (distance === Infinity) {
      red += share * (0.75 - 0.6 * dy);
      green += share * (0.85 - 0.5 * dy);
      blue += share * (1 - 0.2 * dy);
      break;
    }
    x += distance * dx;
    y += distance * dy;
    z += distance * dz;
    let nx = 0, ny = 1, nz = 0, colour = FLOOR, shine = 0;
    if (index >= 0) {
      const { centre, radius } = balls[index];
      ({ colour, shine } = balls[index]);
      nx = (x - centre[0]) / radius;
      ny = (y - centre[1]) / radius;
      nz = (z - centre[2]) / radius;
    }
    x += 0.002 * nx;
    y += 0.002 * ny;
    z += 0.002 * nz;
    const facing = nx * SUN[0] + ny * SUN[1] + nz * SUN[2];
    const isLit = facing > 0 && findBall(scene, x, y, z, SUN[0], SUN[1], SUN[2], Infinity, true) < 0;
    const gain = share * (1 - shine) * (0.15 + (isLit ? facing : 0)), turn = 2 * (dx * nx + dy * ny + dz * nz);
    red += gain * colour[0];
    green += gain * colour[1];
    blue += gain * colour[2];
    dx -= turn * nx;
    dy -= turn * ny;
    dz -= turn * nz;
    share *= shine;
  }
  pixels[at] = 255 * Math.sqrt(red);
  pixels[at + 1] = 255 * Math.sqrt(green);
  pixels[at + 2] = 255 * Math.sqrt(blue);
  pixels[at + 3] = 255;
}

/** @type {import('..').Workload} */
module.exports = {
  name: 'ray-tracer',
  title: `Ray tracer, 2,000 balls, ${WIDTH}×${HEIGHT}`,
  makeArguments() {
    const tree = makeTree(makeBalls(2000));
    return [tree, flatten(tree)];
  },
  tolerance: 2,
  outlierShare: 0.005,
  program(gpu) {
    let draw;
    return tree => {
      draw ??= makeTracer(gpu, tree, WIDTH, HEIGHT).draw;
      draw();
      return draw.getPixels();
    };
  },
  plain({ balls }, scene) {
    const { eye, ahead, right, up } = cameraAt(0);
    const pixels = new Uint8ClampedArray(4 * WIDTH * HEIGHT);
    for (let row = 0; row < HEIGHT; row++) {
      for (let column = 0; column < WIDTH; column++) {
        const u = (column + 0.5 - WIDTH / 2) / WIDTH, v = (HEIGHT / 2 - row - 0.5) / WIDTH;
        const dx = ahead[0] + u * right[0] + v * up[0];
        const dy = ahead[1] + u * right[1] + v * up[1];
        const dz = ahead[2] + u * right[2] + v * up[2];
        const scale = 1 / Math.sqrt(dx * dx + dy * dy + dz * dz);
        shade(scene, balls, eye, dx * scale, dy * scale, dz * scale, pixels, 4 * (row * WIDTH + column));
      }
    }
    return pixels;
  },
};
