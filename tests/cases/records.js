// Object literals as records, and constants of every kind.

// case: array-constant-beside-arguments
// about: Array constants and array arguments do not get mixed up.
// output: [5]
// args: [[1, 2, 3, 4, 5], [9, 8, 7, 6, 5]]
// constants: {"bias": [31, 32, 33, 34, 35]}
// expect: [10931, 20832, 30733, 40634, 50535]
function kernel(a, b) {
  return a[this.thread.x] * 10000 + b[this.thread.x] * 100 + this.constants.bias[this.thread.x];
}

// case: record-fields
// about: A record's fields are read, assigned and stepped.
// output: [3]
// expect: [[1, 3, 0], [2, 3, 1], [3, 3, 1]]
function kernel() {
  const x = this.thread.x;
  const p = { x, y: 2, on: x > 0 };
  p.y *= 1.5;
  p['x']++;
  return [p.x, p.y, p.on];
}

// case: records-through-functions
// about: Records pass into and out of functions.
// output: [3]
// expect: [[20, 11, 2.5], [21, 11, 2.5], [22, 11, 2.5]]
function kernel() {
  const { x, y, z } = add({ x: this.thread.x, y: 1, z: 2 }, { z: 0.5, y: 10, x: 20 });
  return [x, y, z];
}

function add(p, q) {
  return { x: p.x + q.x, y: p.y + q.y, z: p.z + q.z };
}

// case: record-by-branch
// about: Branches may give records whose fields are written in different orders.
// output: [4]
// expect: [-1, 0.5, -1, 1.5]
function kernel() {
  const hit = trace(this.thread.x);
  return hit.found ? hit.distance : -1;
}

function trace(x) {
  if (x % 2 === 0) return { found: false, distance: Infinity };
  return { distance: x / 2, found: true };
}

// case: record-replaced-in-loop
// about: A variable keeps the best record so far.
// output: [6]
// args: [[4, 1, 5, 2]]
// expect: [[1, 1], [1, 0], [3, 0], [0, 1], [0, 0], [2, 0]]
function kernel(a) {
  let best = { index: -1, gap: Infinity };
  for (let i = 0; i < 4; i++) {
    const gap = Math.abs(a[i] - this.thread.x);
    if (gap < best.gap) best = { index: i, gap };
  }
  return [best.index, best.gap];
}

// case: nested-records
// about: Records hold records, vectors and array arguments.
// output: [3]
// args: [[5, 6, 7]]
// expect: [[0, 4, 5], [1, 4, 6], [2, 4, 7]]
function kernel(a) {
  const ray = { from: { x: this.thread.x, y: 1 }, along: [2, 3], data: a };
  ray.from.y += ray.along[1];
  return [ray.from.x, ray.from.y, ray.data[this.thread.x]];
}

// case: local-list-of-records
// about: A list of records is written and read at indices that differ by cell.
// output: [3, 3]
// expect: [[22, 12, 30], [2, 52, 30], [2, 12, 90]]
function kernel() {
  const list = [
    { mass: 1, speed: 2 },
    { mass: 3, speed: 4 },
    { mass: 5, speed: 6 },
  ];
  list[this.thread.y].mass += 10;
  return list[this.thread.x].mass * list[this.thread.x].speed;
}

// case: record-spread
// about: Spreading makes a new record, and later fields win.
// output: [2]
// expect: [[0, 2, 10, 5], [1, 2, 11, 5]]
function kernel() {
  const p = { x: this.thread.x, y: 2 };
  const q = { ...p, y: 5 };
  q.x += 10;
  return [p.x, p.y, q.x, q.y];
}

// case: record-constant
// about: A constant may be a record of numbers, booleans, arrays and records.
// output: [3]
// constants: {"camera": {"zoom": 1.5, "flip": true, "weights": [1, 2, 4], "origin": {"x": 10, "y": -2}}}
// expect: [11.5, 13, 16]
function kernel() {
  const { camera } = this.constants;
  const { x, y } = camera.origin;
  return (camera.flip ? x : y) + camera.weights[this.thread.x] * camera.zoom;
}

// case: record-constant-passed-on
// about: A record constant is passed to a function, and its whole numbers are exact.
// output: [3]
// constants: {"generator": {"multiplier": 48271, "modulus": 2147483647}}
// expect: [579, 850, 121]
function kernel() {
  return step(this.constants.generator, 1000003 + this.thread.x) % 1000;
}

function step({ multiplier, modulus }, state) {
  return (state * multiplier) % modulus;
}

// case: list-of-records-constant
// about: A constant may be a list of records, walked by for...of or indexed at run time.
// output: [3]
// constants: {"balls": [{"centre": [0, 1], "radius": 2}, {"centre": [3, 4], "radius": 0.5},
//   {"centre": [-1, 2], "radius": 4}]}
// expect: [[12, 2, 0, 3], [12, 0.5, 3, 3], [12, 4, -1, 3]]
function kernel() {
  const { balls } = this.constants;
  let sum = 0;
  for (const ball of balls) sum += ball.centre[1] * ball.radius;
  return [sum, balls[this.thread.x].radius, balls[this.thread.x].centre[0], balls.length];
}

// case: array-constants-of-each-rank
// about: Array constants may be typed, nested or flat.
// output: [2, 2]
// constants: {"bytes": {"type": "Uint8Array", "data": [200, 7]}, "matrix": [[1, 2], [3, 4]],
//   "volume": {"type": "Float32Array", "data": [[[1, 2], [3, 4]], [[5, 6], [7, 8]]], "flat": true}}
// expect: [[[200, 1, 5, 2], [7, 2, 7, 2]], [[200, 3, 6, 2], [7, 4, 8, 2]]]
function kernel() {
  const { bytes, matrix, volume } = this.constants;
  return [
    bytes[this.thread.x],
    matrix[this.thread.y][this.thread.x],
    volume[1][this.thread.x][this.thread.y],
    matrix.length,
  ];
}

// case: special-constants
// about: Constants may be NaN, infinite or a negative zero, and may go unused.
// output: [1]
// constants: {"nothing": "NaN", "far": "Infinity", "zero": -0, "unused": 3}
// expect: [["NaN", "-Infinity", -0]]
// signedZeros: true
function kernel() {
  return [this.constants.nothing, -this.constants.far, this.constants.zero];
}

// case: record-that-starts-as-null
// about: A variable may be read in a loop before the line that first gives it an object.
// output: [5]
// args: [[4, 1, 3, 0.25, 2]]
// expect: [[3, 0.25], [1, 0], [4, 0], [2, 0], [0, 0]]
function kernel(a) {
  let best = null;
  for (let i = 0; i < a.length; i++) {
    const d = Math.abs(a[i] - this.thread.x);
    if (best === null || d < best.found[1]) best = { found: [i, d] };
  }
  return best.found;
}

// case: previous-trip-starts-undefined
// about: A `var` may hold the last trip's vector before the line that first gives it one.
// output: [3]
// expect: [3, 6, 9]
function kernel() {
  var sum = 0;
  for (var i = 0; i < 4; i++) {
    if (last) sum += last[0] + last[1];
    var last = [i, this.thread.x];
  }
  return sum;
}

// case: vector-fields-mix-with-literals
// about: A short array in a record constant can share a variable, and a field, with a vector literal.
// output: [3]
// constants: {"spheres": [{"r": 1, "colour": [1, 0, 0]}, {"r": 2, "colour": [0, 0.5, 0]}]}
// expect: [[9, 9, 9], [1, 0, 0], [0, 0.5, 0]]
function kernel() {
  let hit = { colour: [9, 9, 9] };
  for (const sphere of this.constants.spheres) if (sphere.r === this.thread.x) hit = { colour: sphere.colour };
  return hit.colour;
}

// case: write-through-variable-to-constant
// about: A write through a variable that turns out to hold a constant's vector fails the call.
// output: [2]
// constants: {"background": [0.25, 0.5]}
// error: ["read-only"]
function kernel() {
  let colour = this.constants.background;
  if (this.thread.x > 0) colour = [1, 2];
  colour[0] = 9;
  return [colour[0], this.constants.background[0]];
}
