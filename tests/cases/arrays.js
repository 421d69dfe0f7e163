// Arguments: element types, shapes, lengths, rows and planes.

// case: gather-through-index-array
// about: An element of one array indexes another, two levels deep.
// output: [11]
// args: [[3, 1, 6, 4, 2, 0, 5, 3, 1, 6, 4], [4, 0, 6, 2, 5, 1, 3], [100, 101, 104, 109, 116, 125, 136]]
// expect: [104, 100, 109, 125, 136, 116, 101, 104, 100, 109, 125]
function kernel(pick, order, values) {
  return values[order[pick[this.thread.x]]];
}

// case: row-in-variable
// about: A row of a two-dimensional argument can be held in a variable and indexed later.
// output: [4]
// args: [[[-3, -3, -3, -3, -3, -3, -3], [-2, -1, 0, 1, 2, 3, 4], [-1, 1, 3, 5, 7, 9, 11],
//   [0, 3, 6, 9, 12, 15, 18]], [3, 0, 1, 1, 0, 3, 0]]
// expect: [-24, 4, 32, 60]
function kernel(m, v) {
  const row = m[this.thread.x];
  let s = 0;
  for (let i = 0; i < 7; i++) s += row[i] * v[i];
  return s;
}

// case: array-length
// about: The length of an argument and of its rows can be read in the kernel.
// output: [3]
// args: [[[0, 1, 2, 3, 4], [2, 3, 4, 5, 6], [4, 5, 6, 7, 8]], [0, 1, 2, 3, 4, 5, 6, 7, 8]]
// expect: [10309, 20309, 30309]
function kernel(m, v) {
  let s = 0;
  for (let i = 0; i < m[0].length; i++) s += m[this.thread.x][i];
  return s * 1000 + m.length * 100 + v.length;
}

// case: arrays-passed-to-function
// about: One function receives two differently sized arrays in turn.
// output: [5, 2]
// args: [[[0, 1, 2, 3, 4], [10, 11, 12, 13, 14]], [[1, 1, 1, 1, 1, 1, 1], [1, 2, 3, 4, 5, 6, 7],
//   [1, 3, 5, 7, 9, 11, 13]]]
// expect: [[3, 104, 205, 306, 407], [1005, 1107, 1209, 1311, 1413]]
function kernel(a, b) {
  return cell(a, this.thread.y, this.thread.x) * 100 + cell(b, this.thread.y + 1, this.thread.x + 2);
}

function cell(m, r, c) {
  return m[r][c];
}

// case: signed-typed-arrays
// about: Signed 8, 16 and 32-bit arrays keep their negative values.
// output: [7]
// args: [{"type": "Int8Array", "data": [-128, -1, 0, 1, 127, -50, 9]},
//   {"type": "Int16Array", "data": [-32768, -300, 0, 300, 32767, -1, 12]},
//   {"type": "Int32Array", "data": [-1000000, -1, 0, 1, 1000000, 70000, -70000]}]
// expect: [[-128, -32768, -1000000], [-1, -300, -1], [0, 0, 0], [1, 300, 1], [127, 32767, 1000000],
//   [-50, -1, 70000], [9, 12, -70000]]
function kernel(a, b, c) {
  return [a[this.thread.x], b[this.thread.x], c[this.thread.x]];
}

// case: unsigned-and-double-typed-arrays
// about: Unsigned, clamped and 64-bit float arrays are read at their full range.
// output: [5]
// args: [{"type": "Uint8ClampedArray", "data": [0, 255, 128, 1, 77]},
//   {"type": "Uint16Array", "data": [65535, 0, 32768, 256, 9]},
//   {"type": "Uint32Array", "data": [4026531840, 0, 2147483648, 65536, 3]},
//   {"type": "Float64Array", "data": [0.5, -1.25, 1000000, -3, 0]}]
// expect: [[0, 65535, 4026531840, 0.5], [255, 0, 0, -1.25], [128, 32768, 2147483648, 1000000],
//   [1, 256, 65536, -3], [77, 9, 3, 0]]
function kernel(a, b, c, d) {
  const x = this.thread.x;
  return [a[x], b[x], c[x], d[x]];
}

// case: flat-input-three-dimensions
// about: A flat input with three unequal sides is read in depth, row, column order.
// output: [5, 3, 3]
// args: [{"type": "Float32Array", "data": [[[-30, -28, -26, -24, -22], [-20, -18, -16, -14, -12],
//   [-10, -8, -6, -4, -2]], [[0, 2, 4, 6, 8], [10, 12, 14, 16, 18], [20, 22, 24, 26, 28]],
//   [[30, 32, 34, 36, 38], [40, 42, 44, 46, 48], [50, 52, 54, 56, 58]]], "flat": true}]
// expect: [[[29978, 29976, 29974, 29972, 29970], [29988, 29986, 29984, 29982, 29980],
//   [29998, 29996, 29994, 29992, 29990]], [[31008, 31006, 31004, 31002, 31000],
//   [31018, 31016, 31014, 31012, 31010], [31028, 31026, 31024, 31022, 31020]],
//   [[32038, 32036, 32034, 32032, 32030], [32048, 32046, 32044, 32042, 32040],
//   [32058, 32056, 32054, 32052, 32050]]]
function kernel(v) {
  return v[this.thread.z][this.thread.y][4 - this.thread.x] + this.thread.z * 1000 + this.output.y * 10000;
}

// case: reassign-number-argument
// about: Assigning to a number argument affects only the current cell.
// output: [11]
// args: [64]
// expect: [17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27]
function kernel(level) {
  level = level / 4 + this.thread.x;
  level++;
  return level;
}

// case: rows-of-small-integers
// about: Rows of each 8- and 16-bit type are read along x and along y.
// output: [17, 17]
// args: [{"type": "Int8Array", "size": [17, 17], "random": [-128, 127]},
//   {"type": "Uint8Array", "size": [17, 17], "random": [0, 255]}, {"type": "Int16Array", "size": [17, 17],
//   "random": [-32768, 32767]}, {"type": "Uint16Array", "size": [17, 17], "random": [0, 65535]}]
function kernel(a, b, c, d) {
  return [
    a[this.thread.y][this.thread.x] - a[this.thread.x][this.thread.y],
    b[this.thread.y][this.thread.x] - b[this.thread.x][this.thread.y],
    c[this.thread.y][this.thread.x] - c[this.thread.x][this.thread.y],
    d[this.thread.y][this.thread.x] - d[this.thread.x][this.thread.y],
  ];
}

// case: rows-of-wide-elements
// about: Rows of each 32- and 64-bit type are read along x and along y.
// output: [17, 17]
// args: [{"type": "Int32Array", "size": [17, 17], "random": [-99999, 99999]},
//   {"type": "Uint32Array", "size": [17, 17], "random": [0, 99999]},
//   {"type": "Float32Array", "size": [17, 17], "random": [-9, 9, 0.25]},
//   {"type": "Float64Array", "size": [17, 17], "random": [-9, 9, 0.25]}]
function kernel(a, b, c, d) {
  return [
    a[this.thread.y][this.thread.x] - a[this.thread.x][this.thread.y],
    b[this.thread.y][this.thread.x] - b[this.thread.x][this.thread.y],
    c[this.thread.y][this.thread.x] - c[this.thread.x][this.thread.y],
    d[this.thread.y][this.thread.x] - d[this.thread.x][this.thread.y],
  ];
}

// case: small-integers-do-not-wrap
// about: Arithmetic on bytes is not done in bytes.
// output: [3]
// args: [{"type": "Uint8Array", "data": [255, 200, 0]}, {"type": "Int8Array", "data": [-128, 127, -1]}]
// expect: [[510, -32640, -256, 255], [400, 25400, -201, 0], [0, 0, -1, 255]]
function kernel(a, b) {
  return [
    a[this.thread.x] + a[this.thread.x],
    a[this.thread.x] * b[this.thread.x],
    -a[this.thread.x] - 1,
    b[this.thread.x] >>> 24,
  ];
}

// case: float64-elements-in-double
// about: In double precision a Float64Array keeps every bit.
// precision: double
// output: [3]
// args: [{"type": "Float64Array", "data": [0.1, 1e+200, 1.0000000000000002]},
//   {"type": "Float32Array", "data": [0.1, 0.2, 0.3]}]
// expect: [[-0.9, 1.4901161138336505e-9], [1e+200, 0.10000000298023223],
//   [2.220446049250313e-16, 0.20000001192092895]]
function kernel(a, b) {
  return [a[this.thread.x] - 1, b[this.thread.x] - 0.1];
}

// case: boolean-elements
// about: Booleans in an array are read as 0 and 1.
// output: [3]
// args: [[true, false, true]]
// expect: [12, 20, 12]
function kernel(a) {
  return a[this.thread.x] * 2 + (a[this.thread.x] ? 10 : 20);
}

// case: nested-three-dimensions
// about: A plain array nested three deep is read in any order of axes.
// output: [2, 3, 4]
// args: [[[[0, 1, 2, 3], [10, 11, 12, 13], [20, 21, 22, 23]], [[100, 101, 102, 103], [110, 111, 112, 113],
//   [120, 121, 122, 123]]]]
// expect: [[[0, 100], [10, 110], [20, 120]], [[1, 101], [11, 111], [21, 121]], [[2, 102], [12, 112],
//   [22, 122]], [[3, 103], [13, 113], [23, 123]]]
function kernel(v) {
  return v[this.thread.x][this.thread.y][this.thread.z];
}

// case: flat-input-two-dimensions
// about: A flat input is read by row and column.
// output: [2, 3]
// args: [{"type": "Int16Array", "data": [[1, 2, 3], [4, 5, 6]], "flat": true}]
// expect: [[1, 4], [2, 5], [3, 6]]
function kernel(m) {
  return m[this.thread.x][this.thread.y];
}

// case: unused-thread-axes
// about: Axes that the grid lacks are 0 in this.thread.
// output: [3]
// expect: [[0, 0, 0, 3], [1, 0, 0, 3], [2, 0, 0, 3]]
function kernel() {
  return [this.thread.x, this.thread.y, this.thread.z, this.output.x];
}

// case: output-sizes
// about: this.output has the grid's three sizes.
// output: [1, 2, 3]
// expect: [[[123], [123]], [[1123], [1123]], [[2123], [2123]]]
function kernel() {
  return this.output.x * 100 + this.output.y * 10 + this.output.z + this.thread.z * 1000;
}

// case: lengths-in-three-dimensions
// about: Each level of a nested array has its own length.
// output: [1]
// args: [{"type": "Float32Array", "size": [4, 3, 2], "random": [0, 9]}]
// expect: [[2, 3, 4, 4]]
function kernel(v) {
  const plane = v[1];
  return [v.length, plane.length, plane[0].length, v[0][2].length];
}

// case: plane-and-row-in-variables
// about: A plane, and then a row of it, can be held in variables.
// output: [3, 2, 2]
// args: [{"type": "Float32Array", "size": [3, 2, 2], "random": [0, 99]}]
// expect: [[[6577, 3377, 7777], [7877, 8177, 8977]], [[6510, 9510, 1010], [6810, 7210, 2310]]]
function kernel(v) {
  const plane = v[this.thread.z];
  const row = plane[this.thread.y];
  return row[this.thread.x] * 100 + plane[0][2];
}

// case: rows-passed-to-function
// about: Rows are passed to a function that reads their length.
// output: [3, 2]
// args: [[[1, 2, 3, 4], [5, 6, 7, 8]], [[1, 0, 0, 0], [0, 2, 0, 0], [1, 1, 1, 1]]]
// expect: [[1, 4, 10], [5, 12, 26]]
function kernel(a, b) {
  return dot(a[this.thread.y], b[this.thread.x]);
}

function dot(u, v) {
  let sum = 0;
  for (let i = 0; i < u.length; i++) sum += u[i] * v[i];
  return sum;
}

// case: row-keeps-its-index
// about: A row in a variable stays the same row when its index changes later.
// output: [2]
// args: [[[1, 2], [3, 4], [5, 6]]]
// expect: [13, 35]
function kernel(m) {
  let y = this.thread.x;
  const row = m[y];
  y++;
  return row[0] * 10 + m[y][0];
}

// case: row-carried-through-loop
// about: A variable may name a different row on each trip.
// output: [3]
// args: [[[4, 1], [2, 7], [9, 3]]]
// expect: [41, 27, 93]
function kernel(m) {
  let best = m[0];
  for (let i = 1; i <= this.thread.x; i++) {
    if (m[i][0] + m[i][1] > best[0] + best[1]) best = m[i];
  }
  return best[0] * 10 + best[1];
}

// case: row-returned-by-function
// about: A function may return a row.
// output: [3]
// args: [[[1, 2, 3], [4, 5, 6]]]
// expect: [4, 5, 6]
function kernel(m) {
  return lastRow(m)[this.thread.x];
}

function lastRow(m) {
  return m[m.length - 1];
}

// case: array-chosen-by-cell
// about: Each cell may choose which of two arrays it reads.
// output: [5]
// args: [[1, 2, 3, 4, 5], [10, 20, 30, 40, 50, 60]]
// expect: [501, 620, 503, 640, 505]
function kernel(a, b) {
  const source = this.thread.x % 2 === 0 ? a : b;
  return source[this.thread.x] + source.length * 100;
}

// case: destructured-argument
// about: An array argument, or a row of one, can be destructured.
// output: [2]
// args: [[3, 4, 5], [[6, 7], [8, 9]]]
// expect: [[3, 5, 6, 7], [3, 5, 8, 9]]
function kernel(a, m) {
  const [p, , q] = a;
  const [r, s] = m[this.thread.x];
  return [p, q, r, s];
}

// case: index-from-floor-of-data
// about: An index may be the floor of a computed fraction.
// output: [5]
// args: [[0.25, 0.5, 0.875, 0, 0.625], [10, 20, 30, 40]]
// expect: [20, 30, 40, 10, 30]
function kernel(where, table) {
  return table[Math.floor(where[this.thread.x] * 4)];
}

// case: empty-argument
// about: An empty array is a valid argument.
// output: [2]
// args: [[]]
// expect: [0, 1]
function kernel(a) {
  let sum = this.thread.x;
  for (let i = 0; i < a.length; i++) sum += a[i];
  return sum + a.length;
}

// case: special-scalar-arguments
// about: Scalar arguments may be NaN, infinite or a negative zero.
// output: [1]
// args: ["NaN", "-Infinity", -0, 0.5]
// expect: [["NaN", "-Infinity", -0, 0.5]]
// signedZeros: true
function kernel(p, q, r, s) {
  return [p, q, r, s];
}

// case: many-arguments
// about: A kernel may take more arguments than a machine has registers for.
// output: [2]
// args: [1, [2, 3], 0.5, [4, 5], true, 6, [7, 8], 9, 10, [11, 12], 13, 14.5]
// expect: [[3.5, 10, 26, 38.5], [4.5, 11, 27, 39.5]]
function kernel(a, b, c, d, e, f, g, h, i, j, k, l) {
  return [
    a + b[this.thread.x] + c,
    d[this.thread.x] + (e ? f : 0),
    g[this.thread.x] + h + i,
    j[this.thread.x] + k + l,
  ];
}

// case: row-as-condition
// about: A row is true where it exists, whatever it holds.
// output: [4]
// args: [[[0, 5], [0, 6]]]
// expect: [-1, 5, 6, -1]
function kernel(m) {
  const row = m[this.thread.x - 1];
  return row && m[this.thread.x - 1] !== undefined ? row[1] : -1;
}

// case: named-rows-compared
// about: A row in a variable equals only itself.
// output: [1]
// args: [[[0, 0], [5, 2], [0, 3]]]
// expect: [6]
// warning: ["compares two rows"]
function kernel(points) {
  let pairs = 0;
  for (const p of points) for (const q of points) if (p !== q) pairs++;
  return pairs;
}
