// Arrays of any fixed size made inside a kernel.

// case: local-table-of-eight
// about: A local array literal longer than four can be indexed by a computed value.
// output: [19]
// expect: [2, 3, 5, 7, 11, 13, 17, 19, 2, 3, 5, 7, 11, 13, 17, 19, 2, 3, 5]
function kernel() {
  const primes = [2, 3, 5, 7, 11, 13, 17, 19];
  return primes[this.thread.x % 8];
}

// case: local-scratch-array
// about: A fixed-size typed array made inside the kernel starts at zero and is private to each cell.
// output: [3]
// args: [[3, 3, 5, 3, 3, 5, 3, 3, 5, 3, 3, 5, 3, 3, 5, 3, 3, 5, 3, 3, 5, 3, 3, 5, 3, 3, 5]]
// expect: [450, 450, 450]
function kernel(a) {
  const bins = new Float32Array(6);
  for (let i = 0; i < 9; i++) bins[a[this.thread.x * 9 + i]] += i + 1;
  let s = 0;
  for (let b = 0; b < 6; b++) s = s * 4 + bins[b];
  return s;
}

// case: filled-array
// about: new Array(n).fill(v) gives n copies of a value that may differ by cell.
// output: [7]
// expect: [703, 709, 715, 721, 727, 733, 739]
function kernel() {
  const list = new Array(7).fill(this.thread.x + 0.5);
  list[this.thread.x] = 0;
  let sum = 0;
  for (const v of list) sum += v;
  return sum + list.length * 100;
}

// case: size-from-constant
// about: A local array's size may be computed from constants.
// output: [4]
// constants: {"radius": 3}
// expect: [70, 70, 70, 75]
function kernel() {
  const size = 2 * this.constants.radius + 1;
  const window = new Float32Array(size);
  window[this.thread.x * 2] = 5;
  return window.length * 10 + window[size - 1];
}

// case: one-element
// about: An array may have a single element.
// output: [2]
// expect: [2, 3]
function kernel() {
  const box = [this.thread.x];
  box[0] += 2;
  return box[0] * box.length;
}

// case: integer-arrays-wrap
// about: A store to a local integer array truncates and wraps as its type does.
// output: [6]
// args: [[1.75, -1.75, 200, 70000, "NaN", 4294967808]]
// expect: [[1, 1, 1, 1], [255, -1, -1, -1], [200, -56, 200, 200], [112, 112, 4464, 70000], [0, 0, 0, 0],
//   [0, 0, 512, 512]]
function kernel(a) {
  const bytes = new Uint8Array(5),
    chars = new Int8Array(5),
    shorts = new Int16Array(5),
    words = new Int32Array(5);
  const i = this.thread.x % 5;
  bytes[i] = chars[i] = shorts[i] = words[i] = a[this.thread.x];
  return [bytes[i], chars[i], shorts[i], words[i]];
}

// case: integer-arrays-stay-exact
// about: A local Uint32Array or Int32Array holds all 32 bits.
// output: [5]
// expect: [[295, 217], [294, 218], [293, 219], [292, 220], [291, 221]]
function kernel() {
  const unsigned = new Uint32Array(5),
    signed = new Int32Array(5);
  unsigned[this.thread.x] = -1 - this.thread.x;
  signed[this.thread.x] = 16777217 + this.thread.x;
  return [unsigned[this.thread.x] % 1000, signed[this.thread.x] % 1000];
}

// case: float32-array-rounds
// about: A store to a local Float32Array rounds in double precision too.
// precision: double
// output: [2]
// expect: [[1.4901161138336505e-9, 0], [-0.1, -0.1]]
function kernel() {
  const narrow = new Float32Array(5),
    wide = new Float64Array(5);
  narrow[this.thread.x] = wide[this.thread.x] = 0.1;
  return [narrow[0] - 0.1, wide[0] - 0.1];
}

// case: plain-array-keeps-wholes
// about: Large whole numbers stay exact in an array that is indexed at run time.
// output: [5]
// expect: [259, 647, 311, 3, 467]
function kernel() {
  const primes = [16777259, 2147483647, 4294967311, 3, 33554467];
  return primes[this.thread.x] % 1000;
}

// case: fresh-on-each-trip
// about: An array made inside a loop starts from zeros on each trip.
// output: [5]
// expect: [230, 1200, 1000, 4, 34]
function kernel() {
  let sum = 0;
  for (let i = 0; i < 4; i++) {
    const bins = new Float32Array(5);
    bins[(this.thread.x + i) % 5] += i + 1;
    sum = sum * 10 + bins[1] + bins[2];
  }
  return sum;
}

// case: median-by-insertion-sort
// about: Each cell sorts its own window.
// output: [67]
// args: [{"type": "Float32Array", "size": [75], "random": [0, 99]}]
function kernel(a) {
  const sorted = new Float32Array(9);
  for (let i = 0; i < 9; i++) {
    const v = a[this.thread.x + i];
    let j = i;
    for (; j > 0 && sorted[j - 1] > v; j--) sorted[j] = sorted[j - 1];
    sorted[j] = v;
  }
  return sorted[4];
}

// case: explicit-stack
// about: A stack stands in for recursion, to a depth that differs by cell.
// output: [12]
// expect: [1, 1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 144]
function kernel() {
  const stack = new Array(16).fill(0);
  let top = 0;
  let leaves = 0;
  stack[top++] = this.thread.x;
  while (top > 0) {
    const n = stack[--top];
    if (n < 2) leaves++;
    else {
      stack[top++] = n - 1;
      stack[top++] = n - 2;
    }
  }
  return leaves;
}

// case: large-sieve
// about: A local array may have thousands of elements.
// output: [17, 2]
// expect: [[0, 25, 46, 62, 78, 95, 109, 125, 139, 154, 168, 184, 196, 211, 222, 239, 251],
//   [62, 78, 95, 109, 125, 139, 154, 168, 184, 196, 211, 222, 239, 251, 266, 278, 290]]
function kernel() {
  const crossed = new Uint8Array(2000);
  const end = 100 * this.thread.x + 300 * this.thread.y;
  let primes = 0;
  for (let n = 2; n < end; n++) {
    if (crossed[n]) continue;
    primes++;
    for (let m = n * n; m < end; m += n) crossed[m] = 1;
  }
  return primes;
}

// case: rectangular-table
// about: Nested literals need not be square.
// output: [5, 2]
// expect: [[805, 804, 3, 802, 801], [810, 809, 808, 807, 806]]
function kernel() {
  const table = [
    [1, 2, 3, 4, 5],
    [6, 7, 8, 9, 10],
  ];
  table[1 - this.thread.y][this.thread.x] = 0;
  return table[this.thread.y][4 - this.thread.x] + table[1][2] * 100;
}

// case: table-of-booleans
// about: A local array may hold booleans.
// output: [6]
// expect: [1, 6, 20, 9, 20, 48]
function kernel() {
  const seen = new Array(6).fill(false);
  seen[this.thread.x] = true;
  seen[(this.thread.x * 2) % 6] = true;
  let mask = 0;
  for (let i = 0; i < 6; i++) if (seen[i]) mask |= 1 << i;
  return mask;
}

// case: array-through-functions
// about: A function makes a local array, and another changes it in place.
// output: [6]
// expect: [0, 3, 9, 18, 30, 45]
function kernel() {
  const list = ramp(this.thread.x);
  accumulate(list);
  return list[this.thread.x];
}

function ramp(start) {
  const list = new Float32Array(6);
  for (let i = 0; i < 6; i++) list[i] = start + i;
  return list;
}

function accumulate(list) {
  for (let i = 1; i < list.length; i++) list[i] += list[i - 1];
}
