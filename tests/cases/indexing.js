// Reads outside an array, and the loose indexing that programs written for gpu.js rely on.

// case: past-both-ends
// about: Reads before the start and past the end give 0.
// departs: a read outside gives 0
// output: [7]
// args: [[1, 2, 3]]
// expect: [0, 0, 1, 2, 3, 0, 0]
function kernel(a) {
  return a[this.thread.x - 2];
}

// case: each-axis-by-itself
// about: A read past the end of a row does not reach the next row.
// departs: a read outside gives 0
// output: [4, 4]
// args: [[[1, 2], [3, 4]]]
// expect: [[0, 0, 0, 0], [0, 1, 2, 0], [0, 3, 4, 0], [0, 0, 0, 0]]
function kernel(m) {
  return m[this.thread.y - 1][this.thread.x - 1];
}

// case: each-of-three-axes
// about: A read past the last row of a plane does not reach the next plane.
// departs: a read outside gives 0
// output: [1]
// args: [[[[1, 2], [3, 4]], [[5, 6], [7, 8]]]]
// expect: [[0, 0, 0, 0]]
function kernel(v) {
  return [v[0][2][0], v[1][-1][1], v[0][0][2], v[2][0][0]];
}

// case: uniform-index-outside
// about: An index that all cells share is checked too.
// departs: a read outside gives 0
// output: [2]
// args: [[1, 2, 3], 3]
// expect: [[0, 0, 3], [0, 0, 3]]
function kernel(a, i) {
  return [a[i], a[-i], a[i - 1]];
}

// case: wild-indices
// about: NaN, infinite and huge indices are outside, and none wraps into the array.
// departs: a read outside gives 0
// output: [8]
// args: [[5, 6, 7],
//   ["NaN", "Infinity", "-Infinity", 2147483648, 4294967296, -4294967296, 1.2676506002282294e+30, 1]]
// expect: [[0, 0], [0, 0], [0, 0], [0, 0], [0, 0], [0, 0], [0, 0], [6, 6]]
function kernel(a, where) {
  return [a[where[this.thread.x]], a[Math.floor(where[this.thread.x])]];
}

// case: whole-index-does-not-wrap
// about: A whole index of 2^32 or more is outside, and so is a row whose offset would wrap.
// departs: a read outside gives 0
// output: [3]
// args: [[5, 6, 7], [[1, 2, 3, 4], [5, 6, 7, 8]]]
// expect: [[6, 2], [0, 0], [0, 0]]
function kernel(a, m) {
  return [a[this.thread.x * 4294967296 + 1], m[this.thread.x * 1073741824][1]];
}

// case: unsigned-index-outside
// about: Integer elements at the ends of their range are outside.
// departs: a read outside gives 0
// output: [3]
// args: [[5, 6, 7], {"type": "Uint32Array", "data": [4294967295, 2147483648, 2]},
//   {"type": "Int32Array", "data": [-2147483648, 2147483647, 0]}]
// expect: [[0, 0], [0, 0], [7, 6]]
function kernel(a, unsigned, signed) {
  return [a[unsigned[this.thread.x]], a[signed[this.thread.x] + 1]];
}

// case: loop-runs-past-the-end
// about: A loop may read past the end of an array.
// departs: a read outside gives 0
// output: [4]
// args: [{"type": "Uint8Array", "data": [1, 2, 4, 8]}]
// expect: [15, 14, 12, 8]
function kernel(a) {
  let sum = 0;
  for (let i = 0; i < 100; i++) sum += a[this.thread.x + i];
  return sum;
}

// case: row-outside-in-variable
// about: Every element of a row that does not exist is 0.
// departs: a read outside gives 0
// output: [4]
// args: [[[1, 2], [3, 4]]]
// expect: [0, 3, 7, 0]
function kernel(m) {
  const row = m[this.thread.x - 1];
  return row[0] + row[1];
}

// case: read-from-empty-array
// about: Every read of an empty array is outside.
// departs: a read outside gives 0
// output: [3]
// args: [[]]
// expect: [1, 1, 1]
function kernel(a) {
  return a[this.thread.x] + a[0] + 1;
}

// case: constant-array-outside
// about: Array constants are checked like arguments.
// departs: a read outside gives 0
// output: [4]
// constants: {"table": [7, 8]}
// expect: [0, 7, 8, 0]
function kernel() {
  return this.constants.table[this.thread.x - 1];
}

// case: vector-element-outside
// about: A vector outside its grid is all zeros.
// departs: a read outside gives 0
// output: [3]
// args: [{"type": "Float32Array", "data": [[1, 2], [3, 4]], "vectors": true}]
// expect: [[2, 1], [4, 3], [0, 0]]
function kernel(points) {
  const p = points[this.thread.x];
  return [p[1], p[0]];
}

// case: unguarded-stencil
// about: A stencil may read outside on all four sides of a grid of several tiles.
// departs: a read outside gives 0
// output: [131, 11]
// args: [{"type": "Float32Array", "size": [131, 11], "random": [1, 99]}]
function kernel(m) {
  const { x, y } = this.thread;
  return m[y - 1][x] + m[y + 1][x] * 2 + m[y][x - 1] * 4 + m[y][x + 1] * 8;
}

// case: grid-larger-than-array
// about: A grid may be wider and taller than the array that it copies.
// departs: a read outside gives 0
// output: [131, 9]
// args: [{"type": "Int16Array", "size": [67, 5], "random": [1, 999]}]
function kernel(m) {
  return m[this.thread.y][this.thread.x];
}

// case: fractional-indices
// about: A fractional index is truncated toward zero.
// departs: fractional indices truncate
// output: [7]
// args: [[5, 6, 7], [0.75, 1.5, 2.875, -0.5, -1.25, 3.5, -0]]
// expect: [5, 6, 7, 5, 0, 0, 5]
function kernel(a, where) {
  return a[where[this.thread.x]];
}

// case: quotient-as-index
// about: Each axis is truncated before the two are combined.
// departs: fractional indices truncate
// output: [4, 4]
// args: [[[1, 2], [3, 4]]]
// expect: [[1, 1, 2, 2], [1, 1, 2, 2], [3, 3, 4, 4], [3, 3, 4, 4]]
function kernel(m) {
  return m[this.thread.y / 2][this.thread.x / 2];
}

// case: fractional-width
// about: A flat index is truncated as a whole when the width is not whole.
// departs: fractional indices truncate
// output: [2, 3]
// args: [[10, 11, 12, 13, 14, 15, 16], 2.5]
// expect: [[10, 11], [12, 13], [15, 16]]
function kernel(a, width) {
  return a[this.thread.y * width + this.thread.x];
}

// case: ragged-rows
// about: A read past the end of a short row gives 0.
// departs: a read outside an array gives 0
// output: [3, 3]
// args: [[[1, 2], [3, 4, 5], [6]]]
// expect: [[1, 2, 0], [3, 4, 5], [6, 0, 0]]
function kernel(m) {
  return m[this.thread.y][this.thread.x];
}

// case: one-index-into-rows
// about: One index into a 2-D array addresses it flat.
// departs: too few indices address an array flat
// output: [7]
// args: [[[1, 2, 3], [4, 5, 6]]]
// expect: [1, 2, 3, 4, 5, 6, 0]
function kernel(m) {
  return m[this.thread.x];
}

// case: one-index-into-planes
// about: One index into a 3-D array addresses it flat, in arithmetic too.
// departs: too few indices address an array flat
// output: [8]
// args: [[[[1, 2], [3, 4]], [[5, 6], [7, 8]]]]
// expect: [2, 4, 6, 8, 10, 12, 14, 16]
function kernel(v) {
  return v[this.thread.x] * 2;
}

// case: two-indices-into-planes
// about: Two indices into a 3-D array start in the first plane and run on into the next.
// departs: too few indices address an array flat
// output: [2, 4]
// args: [[[[1, 2], [3, 4]], [[5, 6], [7, 8]]]]
// expect: [[1, 2], [3, 4], [5, 6], [7, 8]]
function kernel(v) {
  return v[this.thread.y][this.thread.x];
}

// case: flat-element-in-variable
// about: A variable that is used as a number holds the flat element, not a row.
// departs: too few indices address an array flat
// output: [4]
// args: [[[1, 2], [3, 4]]]
// expect: [11, 22, 33, 44]
function kernel(m) {
  const value = m[this.thread.x];
  return value * 10 + same(m[this.thread.x]);
}

function same(v) {
  return v;
}

// case: extra-leading-index
// about: An extra leading index addresses an axis of size 1.
// departs: extra leading indices are allowed
// output: [3, 2]
// args: [[5, 6, 7]]
// expect: [[5, 6, 7], [0, 0, 0]]
function kernel(a) {
  return a[this.thread.y][this.thread.x];
}

// case: extra-indices-in-three-dimensions
// about: 1-D and 2-D arrays can be read with three indices.
// departs: extra leading indices are allowed
// output: [2, 1, 2]
// args: [[5, 6], [[1, 2], [3, 4]]]
// expect: [[[53, 64]], [[0, 0]]]
function kernel(a, m) {
  return a[this.thread.z][0][this.thread.x] * 10 + m[this.thread.z][1][this.thread.x];
}

// case: column-read-as-row
// about: Where rows have one element, t[0][x] addresses the array flat.
// departs: an array of width 1 is addressed flat
// output: [4]
// args: [[[5], [6], [7]]]
// expect: [[5, 5], [6, 6], [7, 7], [0, 0]]
function kernel(t) {
  return [t[0][this.thread.x], t[this.thread.x][0]];
}

// case: local-read-outside
// about: A read outside a vector or a local array gives 0.
// departs: a read outside gives 0
// output: [7]
// expect: [[0, 0], [1, 1], [2, 2], [0, 3], [0, 4], [0, 5], [0, 0]]
function kernel() {
  const pair = [1, 2];
  const list = [1, 2, 3, 4, 5];
  return [pair[this.thread.x - 1], list[this.thread.x - 1]];
}

// case: local-write-outside
// about: A write outside a local typed array is dropped, and harms no neighbour.
// output: [6]
// args: [[-1, 0, 5, 6, 1000000, "NaN"]]
// expect: [[6, 0, 6], [14, 0, 6], [14, 0, 6], [6, 0, 6], [6, 0, 6], [6, 0, 6]]
function kernel(where) {
  const first = new Float64Array(6).fill(1);
  const second = new Float32Array(6);
  first[where[this.thread.x]] = 9;
  let p = 0,
    q = 0;
  for (let i = 0; i < 6; i++) {
    p += first[i];
    q += second[i];
  }
  return [p, q, first.length];
}

// case: local-fractional-index
// about: A fractional index into a local array truncates, for writes too.
// departs: fractional indices truncate
// output: [4]
// expect: [[11, 2, 3], [11, 2, 3], [1, 12, 3], [1, 12, 3]]
function kernel() {
  const v = [1, 2, 3];
  v[this.thread.x / 2] += 10;
  return v;
}

// case: offsets-from-rounded-data
// about: An index that is rounded data plus a little is right for data of any size, inside clamps too.
// output: [8]
// args: [[0.5, -1, 2.5, 8388607, 16777216, -2147483648, "Infinity", "NaN"], [10, 20, 30, 40]]
// expect: [[20, 30, 20, 20], [10, 40, 10, 10], [40, 10, 40, 40], [0, 0, 40, 0], [0, 0, 40, 0], [0, 0, 10, 0],
//   [0, 0, 40, 0], [0, 0, 0, 0]]
// departs: A read outside an array gives 0.
function kernel(data, table) {
  const at = Math.floor(data[this.thread.x]);
  const far = this.thread.x < 3 ? table[at + 1] : table[at - 16777216 + 9];
  return [table[at + 1], table[2 - at], table[Math.min(Math.max(at + 1, 0), 3)], far];
}
