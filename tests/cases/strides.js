// Index patterns that the CPU backend reads with vector loads and shuffles in place of a gather.

// case: short-strides
// about: Strides run in both directions, and end on the array's last element.
// output: [37]
// args: [{"type": "Float32Array", "size": [289], "random": [-99, 99]},
//   {"type": "Uint8Array", "size": [148], "random": [0, 255]}]
function kernel(a, bytes) {
  const x = this.thread.x;
  return [a[8 * x], a[288 - x], a[288 - 5 * x] + a[2 * x + 216], bytes[4 * x + 3] - bytes[147 - 3 * x]];
}

// case: strides-in-branches
// about: Lanes that are not running have indices outside the array.
// output: [53]
// args: [{"type": "Float64Array", "size": [70], "random": [-99, 99]}]
function kernel(a) {
  const x = this.thread.x;
  let sum = 0;
  for (let i = 0; i < x % 4; i++) {
    if (x < 33) sum += a[2 * x + i];
    if (x > 20) sum -= a[90 - x - i] * 3;
  }
  return sum;
}

// case: short-rows-a-lane
// about: Each lane reads along a row of its own, and the rows are short.
// output: [41, 5]
// args: [{"type": "Float32Array", "size": [3, 41], "random": [-9, 9]}]
function kernel(points) {
  let sum = 0;
  for (let i = 0; i < 3; i++) sum += points[this.thread.x][i] * points[this.thread.y][i];
  return sum;
}

// case: vectors-clamped-and-wrapped
// output: [45, 3]
// args: [{"type": "Float32Array", "size": [4, 45, 3], "random": [-99, 99], "vectors": true}]
function kernel(cells) {
  const { x, y } = this.thread;
  const left = cells[y][Math.max(x - 1, 0)];
  const right = cells[(y + 1) % 3][(x + 1) % 45];
  const mirrored = cells[y][Math.min(50 - x, 44)];
  return [left[0] + right[3], left[2] - right[1], mirrored[1], cells[y][x >> 4][3]];
}

// case: partners
// about: The exchanges of a sorting network read partners that are near and far.
// output: [128, 7]
// args: [{"type": "Float32Array", "size": [128], "random": [-999, 999]}]
function kernel(a) {
  const x = this.thread.x;
  const distance = 1 << this.thread.y;
  return [a[x ^ distance], a[Math.floor(x / distance) % 2 === 0 ? x + distance : x - distance]];
}

// case: tensor-on-a-line
// about: Every axis is decoded from x, with periods shorter and longer than a vector.
// output: [210]
// args: [{"type": "Float32Array", "size": [21, 5, 2], "random": [-99, 99]},
//   {"type": "Int16Array", "size": [3, 70], "random": [-999, 999]}, 21]
function kernel(tensor, triples, width) {
  const i = this.thread.x;
  const row = Math.floor(i / width);
  const z = Math.floor(row / 5);
  return [
    tensor[z][row % 5][i % width],
    tensor[z][row % 5][7],
    triples[Math.floor(i / 3)][2 - (i % 3)],
    triples[row][1],
  ];
}

// case: small-tables
// about: Any index into an array of at most two vectors is right.
// output: [39]
// args: [{"type": "Int32Array", "size": [39], "random": [0, 31]},
//   {"type": "Float32Array", "size": [32], "random": [-99, 99]},
//   {"type": "Int8Array", "size": [11], "random": [-128, 127]}]
function kernel(keys, wide, narrow) {
  const key = keys[this.thread.x];
  return [wide[key], narrow[key % 11], key < 11 ? narrow[key] : -1];
}
