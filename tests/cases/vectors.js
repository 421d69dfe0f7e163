// Vectors and matrices as values, arguments and results.

// case: vectors-through-functions
// about: Vectors pass into and out of functions and are returned on a grid that is not square.
// output: [5, 3]
// expect: [[[1, 2, 0], [1, 1.5, -1], [1, 1, -2], [1, 0.5, -3], [1, 0, -4]], [[1.5, 2, -2], [1.5, 1.5, -3],
//   [1.5, 1, -4], [1.5, 0.5, -5], [1.5, 0, -6]], [[2, 2, -4], [2, 1.5, -5], [2, 1, -6], [2, 0.5, -7],
//   [2, 0, -8]]]
function kernel() {
  return crossProduct([this.thread.x, this.thread.y, 1], [2, -1, 0.5]);
}

function crossProduct(u, v) {
  return [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]];
}

// case: function-returns-list-of-points
// about: A function may return three two-element points that the caller takes apart.
// output: [5]
// expect: [610, 921, 1232, 1543, 1854]
function kernel() {
  const [p, q, r] = corners(this.thread.x);
  return p[0] + q[1] * 10 + r[0] * r[1] * 100;
}

function corners(s) {
  return [
    [s, 0],
    [1, s + 1],
    [s + 2, 3],
  ];
}

// case: colour-names
// about: .r, .g, .b and .a name the elements of a vector.
// departs: gpu.js names the elements of a vector .r, .g, .b and .a
// output: [2]
// expect: [[4, 3, 2, 0], [4, 3, 2, 1]]
function kernel() {
  const c = [this.thread.x, 2, 3, 4];
  return [c.a, c.b, c.g, c.r];
}

// case: booleans-in-result
// about: Booleans in a returned vector become 0 and 1.
// output: [3]
// expect: [[0, 1, 0], [1, 1, 0], [1, 1, 0]]
function kernel() {
  return [this.thread.x > 0, true, false];
}

// case: vector-by-branch
// about: Each branch may return its own vector.
// output: [5]
// expect: [[1, 2], [-1, 1], [2, 0.5], [-1, 3], [4, 0.5]]
function kernel() {
  if (this.thread.x === 0) return [1, 2];
  const v = this.thread.x % 2 === 0 ? [this.thread.x, 0.5] : [-1, this.thread.x];
  return v;
}

// case: vector-index-at-run-time
// about: A vector is read and written at an index that differs by cell.
// output: [5]
// expect: [[20, 2, 3, 5], [1, 30, 4, 4], [1, 3, 40, 4], [2, 2, 3, 10], [20, 2, 3, 5]]
function kernel() {
  const v = [1, 2, 3, 4];
  v[this.thread.x % 4] = v[(this.thread.x + 1) % 4] * 10;
  v[3 - (this.thread.x % 4)]++;
  return v;
}

// case: vector-replaced-in-loop
// about: A variable takes a new vector, made from the old one, on each trip.
// output: [7]
// expect: [[1, 0], [1, 1], [0, 2], [-2, 2], [-4, 0], [-4, -4], [0, -8]]
function kernel() {
  let z = [1, 0];
  for (let i = 0; i < this.thread.x; i++) z = [z[0] - z[1], z[0] + z[1]];
  return z;
}

// case: vector-filled-in-loop
// about: A loop over a vector's length writes its elements.
// output: [3]
// expect: [[0, 1.5, 2.5], [0.5, 0, 2.5], [0.5, 1.5, 0]]
function kernel() {
  const v = [0, 0, 0];
  for (let i = 0; i < v.length; i++) {
    if (i !== this.thread.x) v[i] = i + 0.5;
  }
  return v;
}

// case: index-of-call
// about: The result of a call is indexed directly.
// output: [2]
// expect: [[3, 6], [4, 8]]
function kernel() {
  return [pair(3)[this.thread.x], square(5)[this.thread.x][1]];
}

function pair(v) {
  return [v, v + 1];
}

function square(v) {
  return [
    [v, v + 1],
    [v + 2, v + 3],
  ];
}

// case: spread-copies
// about: Spreading makes a new vector, and fills the arguments of a call.
// output: [3]
// expect: [[0, 10, 3, 1], [1, 11, 3, 1], [2, 12, 3, 2]]
function kernel() {
  const v = [this.thread.x, 1];
  const w = [...v, 5];
  w[0] += 10;
  return [v[0], w[0], w.length, Math.max(...v)];
}

// case: matrix-times-vector
// about: A 3 by 3 matrix is read by row and column in loops.
// output: [3]
// expect: [[-1, -2, 2], [-1, -1.5, 2], [-1, -1, 2]]
function kernel() {
  const m = [
    [1, 2, 3],
    [4, this.thread.x, 6],
    [7, 8, 9],
  ];
  const v = [1, 0.5, -1];
  const r = [0, 0, 0];
  for (let i = 0; i < 3; i++) for (let j = 0; j < 3; j++) r[i] += m[i][j] * v[j];
  return r;
}

// case: matrix-indexed-by-cell
// about: A 4 by 4 matrix is written and read at indices that differ by cell.
// output: [4, 4]
// expect: [[101, 2, 3, 4], [5, 106, 7, 8], [9, 10, 111, 12], [13, 14, 15, 116]]
function kernel() {
  const m = [
    [1, 2, 3, 4],
    [5, 6, 7, 8],
    [9, 10, 11, 12],
    [13, 14, 15, 16],
  ];
  m[this.thread.x][this.thread.y] += 100;
  return m[this.thread.y][this.thread.x];
}

// case: matrix-power
// about: Matrices pass into and out of a function in a loop.
// output: [7]
// expect: [[1, 0], [1, 1], [2, 1], [3, 2], [5, 3], [8, 5], [13, 8]]
function kernel() {
  let m = [
    [1, 0],
    [0, 1],
  ];
  for (let i = 0; i < this.thread.x; i++)
    m = multiply(m, [
      [1, 1],
      [1, 0],
    ]);
  return m[0];
}

function multiply(a, b) {
  const cell = (i, j) => a[i][0] * b[0][j] + a[i][1] * b[1][j];
  return [
    [cell(0, 0), cell(0, 1)],
    [cell(1, 0), cell(1, 1)],
  ];
}

// case: single-vector-argument
// about: An argument may be one vector, and be returned as it is.
// output: [3]
// args: [{"type": "Float32Array", "data": [1, 2.5, 3], "vectors": true}]
// expect: [[1, 2.5, 3], [2.5, 3, 1], [3, 3, 1]]
function kernel(v) {
  if (this.thread.x === 0) return v;
  return [v[this.thread.x], v.length, v[0]];
}

// case: row-of-vectors
// about: An element of an array of vectors is indexed in one step or through a variable.
// output: [3]
// args: [{"type": "Float32Array", "data": [[1, 2], [3, 4], [5, 6]], "vectors": true}]
// expect: [[5, 6, 2, 1], [3, 4, 4, 2], [1, 2, 6, 1]]
function kernel(points) {
  const p = points[2 - this.thread.x];
  return [p[0], p[1], points[this.thread.x][1], points[0][this.thread.x % 2]];
}

// case: grid-of-vectors
// about: A 2-D grid of 4-vectors is read and written across several tiles.
// output: [67, 5]
// args: [{"type": "Float32Array", "size": [4, 67, 5], "random": [0, 255], "vectors": true}]
function kernel(image) {
  const pixel = image[this.thread.y][this.thread.x];
  return [pixel[2], pixel[1], pixel[0], 255 - pixel[3]];
}

// case: volume-of-vectors
// about: A vector from a 3-D grid is returned whole.
// output: [17, 3, 2]
// args: [{"type": "Float32Array", "size": [3, 17, 3, 2], "random": [-9, 9, 0.5], "vectors": true}]
function kernel(field) {
  return field[1 - this.thread.z][this.thread.y][16 - this.thread.x];
}
