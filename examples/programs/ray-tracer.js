// Traces rays, with shadows and reflections, among thousands of balls. The balls hang in a tree of boxes, which each
// ray walks with a stack, so that it meets only a few of them.
'use strict';

const SUN = [0.48, 0.8, 0.36];
const BOUNCES = 3;
const LEAF_SIZE = 4;

const along = (from, direction, distance) => from.map((value, axis) => value + distance * direction[axis]);
const dot = (a, b) => a.reduce((sum, value, axis) => sum + value * b[axis], 0);
const unit = vector => vector.map(value => value / Math.sqrt(dot(vector, vector)));

/** Returns a ball of mirror, in a spiral of small coloured ones. */
function makeBalls(count) {
  return Array.from({ length: count }, (_, i) => {
    if (i === 0) return { centre: [0, 2.5, 0], radius: 2.5, colour: [0.9, 0.9, 0.9], shine: 0.8 };
    const [reach, turn] = [Math.sqrt(9 + 0.2 * i), 2.39996 * i];
    const radius = 0.26 + 0.1 * Math.sin(7 * i);
    const height = radius + 0.6 * (1 + Math.sin(1.2 * reach + 2 * turn));
    const colour = [0, 2, 4].map(phase => 0.5 + 0.45 * Math.cos(0.45 * reach + phase));
    return { centre: [reach * Math.cos(turn), height, reach * Math.sin(turn)], radius, colour, shine: 0.2 };
  });
}

/**
 * Returns the tree's boxes, and the balls in the order of its leaves. A leaf holds `count` balls from `first`. Any
 * other box is halved along `axis`, into the next box and the box `second`.
 */
function makeTree(unsorted) {
  const [boxes, balls] = [[], []];
  (function add(group) {
    const bound = (pick, side) => [0, 1, 2].map(axis =>
      group.map(({ centre, radius }) => centre[axis] + side * radius).reduce((a, b) => pick(a, b)));
    const [low, high] = [bound(Math.min, -1), bound(Math.max, 1)];
    const sides = along(high, low, -1);
    const box = { low, high, axis: sides.indexOf(Math.max(...sides)), second: 0, first: balls.length, count: 0 };
    boxes.push(box);
    if (group.length <= LEAF_SIZE) {
      box.count = group.length;
      balls.push(...group);
      return;
    }
    group.sort((a, b) => a.centre[box.axis] - b.centre[box.axis]);
    add(group.slice(0, group.length >> 1));
    box.second = boxes.length;
    add(group.slice(group.length >> 1));
  })([...unsorted]);
  return { boxes, balls };
}

/** Returns a camera that has gone round the middle of the scene by an angle. */
function cameraAt(angle) {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return {
    eye: [15 * sin, 7, 15 * cos],
    ahead: [-0.94 * sin, -0.34, -0.94 * cos],
    right: [cos, 0, -sin],
    up: [-0.34 * sin, 0.94, -0.34 * cos],
  };
}

function makeTracer(gpu, { boxes, balls }, width, height) {
  let camera = cameraAt(0);

  function meetsBox({ low, high }, from, inverse, limit) {
    let [enter, leave] = [0, limit];
    for (let axis = 0; axis < 3; axis++) {
      const [a, b] = [(low[axis] - from[axis]) * inverse[axis], (high[axis] - from[axis]) * inverse[axis]];
      enter = Math.max(enter, Math.min(a, b));
      leave = Math.min(leave, Math.max(a, b));
    }
    return enter <= leave;
  }

  function distanceTo({ centre, radius }, from, direction) {
    const offset = along(centre, from, -1);
    const middle = dot(offset, direction);
    const miss = along(offset, direction, -middle);
    const square = radius * radius - dot(miss, miss);
    return square > 0 && middle > 0 ? middle - Math.sqrt(square) : Infinity;
  }

  /** Finds the nearest ball within a limit, whose index is -1 if there is none. For a shadow, any ball will do. */
  function findBall(from, direction, limit, isShadow) {
    const inverse = direction.map(value => 1 / value);
    const hit = { index: -1, distance: limit };
    const stack = [0];
    while (stack.length > 0 && !(isShadow && hit.index >= 0)) {
      const at = stack.pop();
      const box = boxes[at];
      if (!meetsBox(box, from, inverse, hit.distance)) continue;
      for (let i = box.first; i < box.first + box.count; i++) {
        const distance = distanceTo(balls[i], from, direction);
        if (distance < hit.distance) [hit.index, hit.distance] = [i, distance];
      }
      if (box.count > 0) continue;
      // The nearer half goes on top, since a hit in it may rule out the other.
      if (direction[box.axis] > 0) stack.push(box.second, at + 1);
      else stack.push(at + 1, box.second);
    }
    return hit;
  }

  /** Returns what a ray meets first: a ball, the floor, or null for the sky. */
  function findSurface(from, direction) {
    const { index, distance } = findBall(from, direction, direction[1] < 0 ? -from[1] / direction[1] : Infinity, false);
    if (distance === Infinity) return null;
    const point = along(from, direction, distance);
    if (index < 0) return { point, normal: [0, 1, 0], colour: [0.6, 0.58, 0.55], shine: 0 };
    const { centre, colour, shine } = balls[index];
    return { point, normal: unit(along(point, centre, -1)), colour, shine };
  }

  const draw = gpu.createKernel(function () {
    const [u, v] = [this.thread.x + 0.5 - this.output.x / 2, this.thread.y + 0.5 - this.output.y / 2];
    let direction = unit(along(along(camera.ahead, camera.right, u / this.output.x), camera.up, v / this.output.x));
    let [from, light, share] = [camera.eye, [0, 0, 0], 1];
    for (let bounce = 0; bounce < BOUNCES && share > 0; bounce++) {
      const surface = findSurface(from, direction);
      if (!surface) {
        light = along(light, along([0.75, 0.85, 1], [0.6, 0.5, 0.2], -direction[1]), share);
        break;
      }
      const { point, normal, colour, shine } = surface;
      from = along(point, normal, 0.002);
      const facing = dot(normal, SUN);
      const isLit = facing > 0 && findBall(from, SUN, Infinity, true).index < 0;
      light = along(light, colour, share * (1 - shine) * (0.15 + (isLit ? facing : 0)));
      direction = along(direction, normal, -2 * dot(direction, normal));
      share *= shine;
    }
    this.color(...light.map(Math.sqrt));
  }, {
    output: [width, height],
    graphical: true,
    scope: () =>
      ({ SUN, BOUNCES, boxes, balls, camera, along, dot, unit, meetsBox, distanceTo, findBall, findSurface }),
  });

  return { advance: ({ time }) => camera = cameraAt(0.15 * time), draw };
}

const start = (gpu, width, height, count = 2000) => makeTracer(gpu, makeTree(makeBalls(count)), width, height);

module.exports = { BOUNCES, SUN, cameraAt, makeBalls, makeTracer, makeTree, start };
