// Whole programs on grids of several tiles, with sizes that leave the last tile partly full.

// case: single-cell
// about: A grid may be one cell in all three dimensions.
// output: [1, 1, 1]
// args: [[[[2.5]]]]
// expect: [[[5]]]
function kernel(v) {
  return v[this.thread.z][this.thread.y][this.thread.x] * 2;
}

// case: single-column
// about: A grid may be one cell wide.
// output: [1, 67]
// args: [{"type": "Float32Array", "size": [67], "random": [-99, 99]}]
function kernel(a) {
  return a[this.thread.y] + this.thread.x;
}

// case: exactly-one-tile
// about: A grid may fill its tile exactly.
// output: [64, 4]
function kernel() {
  return this.thread.y * 1000 + this.thread.x;
}

// case: one-past-a-tile
// about: A grid may pass its tile by one cell each way.
// output: [65, 5, 3]
function kernel() {
  return [this.thread.x, this.thread.y, this.thread.z];
}

// case: long-row
// about: A 1-D grid is long enough to be shared between threads.
// output: [200003]
// args: [2.5, {"type": "Float32Array", "size": [200003], "random": [-99, 99, 0.25]},
//   {"type": "Float32Array", "size": [200003], "random": [-99, 99], "seed": 2}]
function kernel(gain, a, b) {
  return gain * a[this.thread.x] + b[this.thread.x];
}

// case: matrix-product
// about: The matrix product, on rows.
// output: [131, 67]
// args: [{"type": "Float32Array", "size": [17, 67], "random": [-8, 8, 0.5]},
//   {"type": "Float32Array", "size": [131, 17], "random": [-8, 8, 0.25], "seed": 2}]
function kernel(a, b) {
  let sum = 0;
  for (let i = 0; i < 17; i++) sum += a[this.thread.y][i] * b[i][this.thread.x];
  return sum;
}

// case: flat-matrix-product
// about: The matrix product, on flat arrays with the size as an argument.
// output: [67, 67]
// args: [{"type": "Float32Array", "size": [4489], "random": [-8, 8]},
//   {"type": "Float32Array", "size": [4489], "random": [-8, 8], "seed": 2}, 67]
function kernel(a, b, n) {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += a[this.thread.y * n + i] * b[i * n + this.thread.x];
  return sum;
}

// case: rounded-dot-products
// about: Sums that round on every trip have the same bits on every device.
// output: [131]
// args: [{"type": "Float32Array", "size": [67, 131], "random": [1, 999]},
//   {"type": "Float32Array", "size": [67], "random": [1, 999], "seed": 2}]
// tolerance: 0.00001
function kernel(m, v) {
  let sum = 0;
  for (let i = 0; i < 67; i++) sum += m[this.thread.x][i] * (v[i] / 7);
  return sum;
}

// case: transpose
// about: A transpose reads down columns.
// output: [67, 131]
// args: [{"type": "Float32Array", "size": [131, 67], "random": [0, 9999]}]
function kernel(m) {
  return m[this.thread.x][this.thread.y];
}

// case: strided-and-reversed
// about: Indices may step by two, run backwards or repeat.
// output: [131]
// args: [{"type": "Float32Array", "size": [262], "random": [0, 9999]}]
function kernel(a) {
  return [
    a[2 * this.thread.x + 1],
    a[130 - this.thread.x],
    a[this.thread.x >> 1],
    a[(this.thread.x * 37) % 262],
  ];
}

// case: clamped-convolution
// about: A convolution clamps its indices at the edges.
// output: [131, 17]
// args: [{"type": "Uint8Array", "size": [131, 17], "random": [0, 255]},
//   {"type": "Float32Array", "size": [5, 5], "random": [-2, 2, 0.25]}]
function kernel(image, weights) {
  let sum = 0;
  for (let j = -2; j <= 2; j++) {
    for (let i = -2; i <= 2; i++) {
      const y = Math.min(Math.max(this.thread.y + j, 0), this.output.y - 1);
      const x = Math.min(Math.max(this.thread.x + i, 0), this.output.x - 1);
      sum += image[y][x] * weights[j + 2][i + 2];
    }
  }
  return sum;
}

// case: life-with-wrap-around
// about: Life wraps its indices with %.
// output: [131, 13]
// args: [{"type": "Uint8Array", "size": [131, 13], "random": [0, 1]}]
// constants: {"width": 131, "height": 13}
function kernel(cells) {
  const { x, y } = this.thread;
  const { width, height } = this.constants;
  let near = -cells[y][x];
  for (let j = -1; j <= 1; j++)
    for (let i = -1; i <= 1; i++) near += cells[(y + j + height) % height][(x + i + width) % width];
  return near === 3 || (near === 2 && cells[y][x] === 1) ? 1 : 0;
}

// case: stencil-with-edge-test
// about: A 3-D stencil returns early on the faces of its grid.
// output: [67, 6, 5]
// args: [{"type": "Float32Array", "size": [67, 6, 5], "random": [-99, 99], "flat": true}]
function kernel(v) {
  const { x, y, z } = this.thread;
  if (x === 0 || y === 0 || z === 0 || x === 66 || y === 5 || z === 4) return v[z][y][x];
  return (
    (v[z][y][x - 1] + v[z][y][x + 1] + v[z][y - 1][x] + v[z][y + 1][x] + v[z - 1][y][x] + v[z + 1][y][x]) / 8
  );
}

// case: flat-index-split-again
// about: A flat index is split into row and column with Math.floor and %.
// output: [1139]
// args: [{"type": "Int32Array", "size": [67, 17], "random": [-9999, 9999]}, 67]
function kernel(m, width) {
  return m[Math.floor(this.thread.x / width)][this.thread.x % width];
}

// case: escape-times
// about: Cells leave a loop at different times, across rows as well as columns. The arithmetic is
//   fixed-point.
// output: [131, 67]
function kernel() {
  const cr = this.thread.x * 6 - 540,
    ci = this.thread.y * 8 - 268;
  let zr = 0,
    zi = 0,
    trips = 0;
  while (trips < 40 && zr * zr + zi * zi <= 262144) {
    [zr, zi] = [((zr * zr - zi * zi) >> 8) + cr, ((zr * zi) >> 7) + ci];
    trips++;
  }
  return trips;
}

// case: triangular-loop
// about: A loop's bound differs between the rows of a tile.
// output: [67, 17]
// args: [{"type": "Float32Array", "size": [67, 17], "random": [-9, 9]}]
function kernel(m) {
  let sum = 0;
  for (let i = 0; i <= this.thread.y; i++) sum += m[i][this.thread.x];
  return sum;
}

// case: local-array-in-every-cell
// about: Each cell of every tile has a local array of its own.
// output: [131, 9]
// args: [{"type": "Uint8Array", "size": [140, 9], "random": [0, 7]}]
function kernel(m) {
  const counts = new Array(8).fill(0);
  for (let i = 0; i < 10; i++) counts[m[this.thread.y][this.thread.x + i]]++;
  let mode = 0;
  for (let v = 1; v < 8; v++) if (counts[v] > counts[mode]) mode = v;
  return [mode, counts[mode]];
}

// case: tensor-on-a-flat-grid
// about: A 1-D grid that the kernel decodes into rows and planes, in each of the usual spellings.
// output: [1140]
// args: [{"type": "Float32Array", "size": [19, 12, 5], "random": [0, 99]}]
function kernel(t) {
  const at = this.thread.x;
  const plane = Math.floor(at / 228);
  const rest = at - plane * 228;
  const row = Math.floor(rest / 19);
  return [t[plane][row][at % 19], rest % 19 + Math.floor(at / 38), at % 57 + at % 7, (at / 19 | 0) % 12 - row + at];
}

// case: flat-grid-decoded-with-bits
// about: Masks and shifts decode it as well, and so do divisors that are no multiple of the row.
// output: [320]
function kernel() {
  const at = this.thread.x;
  return [at & 31, (at >> 5) + (at >>> 6), (at & 127) >> 4, (at & 63) - (at >> 31) + at % 48 + this.thread.y];
}

// case: narrow-grid-of-many-rows
// about: Rows are much shorter than a vector, in several planes, and a loop's trips differ by row.
// output: [3, 11, 2]
// args: [{"type": "Float32Array", "size": [3, 11], "random": [0, 99]}]
function kernel(a) {
  let sum = this.thread.z * 1000 + this.output.x;
  for (let i = 0; i <= this.thread.y; i++) sum += a[i][this.thread.x];
  return [sum, this.thread.y];
}
