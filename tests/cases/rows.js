// When too few indices give a row and when they address an array flat, and arrays with ragged rows.

// case: palette
// about: A row that data picks is that row, even on a grid as long as all the elements.
// output: [6]
// args: [[0, 1, 1, 0, 0, 1]]
// constants: {"palette": [[255, 0, 0], [0, 128, 255]]}
// expect: [[255, 0, 0], [0, 128, 255], [0, 128, 255], [255, 0, 0], [255, 0, 0], [0, 128, 255]]
function kernel(a) {
  return this.constants.palette[a[this.thread.x]];
}

// case: row-for-each-cell
// about: The grid has as many cells as there are rows.
// output: [2]
// args: [[[1, 2, 3], [4, 5, 6]]]
// expect: [[4, 5, 6], [1, 2, 3]]
function kernel(m) {
  return m[1 - this.thread.x];
}

// case: row-that-repeats
// about: The index stays among the rows, though the grid is longer.
// output: [6]
// args: [[[1, 2, 3], [4, 5, 6]]]
// expect: [[1, 2, 3], [4, 5, 6], [1, 2, 3], [4, 5, 6], [1, 2, 3], [4, 5, 6]]
function kernel(m) {
  return m[this.thread.x % 2];
}

// case: row-behind-a-test
// about: The grid is a little longer than the rows, and the kernel knows it.
// output: [3]
// args: [[[1, 2, 3], [4, 5, 6]]]
// expect: [[1, 2, 3], [4, 5, 6], [0, 0, 9]]
function kernel(m) {
  if (this.thread.x < m.length) return m[this.thread.x];
  return [0, 0, 9];
}

// case: row-of-a-plane
// about: Two indices into three axes give a vector.
// output: [2, 1]
// args: [[[[1, 2, 3], [4, 5, 6]]]]
// expect: [[[1, 2, 3], [4, 5, 6]]]
function kernel(m) {
  return m[this.thread.y][this.thread.x];
}

// case: row-that-is-kept
// about: The nearest centre is returned, beside another array of as many axes.
// output: [2]
// args: [[[5, 0], [0, 0]], [[1, 2, 3], [4, 5, 6]]]
// expect: [[4, 5, 6], [1, 2, 3]]
function kernel(points, centres) {
  const x = points[this.thread.x][0];
  let best = centres[0];
  for (const centre of centres) if (Math.abs(centre[0] - x) < Math.abs(best[0] - x)) best = centre;
  return best;
}

// case: row-from-a-helper
// about: A helper with several returns gives rows.
// output: [2]
// args: [[[1, 2, 3], [4, 5, 6]]]
// expect: [[4, 5, 6], [1, 2, 3]]
function kernel(m) {
  return pick(m, this.thread.x);
}

function pick(rows, i) {
  if (i > 0) return rows[0];
  return rows[1];
}

// case: flat-with-a-wrap
// about: The index runs through all the elements, so it cannot count rows.
// departs: too few indices address an array flat
// output: [6]
// args: [[[1, 2, 3], [4, 5, 6]]]
// expect: [2, 3, 4, 5, 6, 1]
function kernel(m) {
  return m[(this.thread.x + 1) % 6];
}

// case: flat-beside-a-number
// about: A flat index also runs through all the elements in one arm of a choice.
// departs: too few indices address an array flat
// output: [3, 2]
// args: [[[1, 2, 3], [4, 5, 6]]]
// expect: [[-1, 2, 3], [4, 5, 6]]
function kernel(m) {
  const at = this.thread.y * 3 + this.thread.x;
  return at > 0 ? m[at] : -1;
}

// case: flat-maximum
// about: The value that is kept has been compared as a number, so it is an element and not a row.
// departs: too few indices address an array flat
// output: [1]
// args: [[[1, 2, 3], [4, 5, 6]]]
// expect: [6]
function kernel(m) {
  let most = 0;
  for (let i = 0; i < 6; i++) if (m[i] > most) most = m[i];
  return most;
}

// case: flat-along-the-grid
// about: A grid of one axis is as long as the whole array.
// departs: a grid as long as an array reads it flat
// output: [6]
// args: [{"type": "Float32Array", "data": [[1, 2, 3], [4, 5, 6]], "flat": true}]
// expect: [1, 2, 3, 4, 5, 6]
function kernel(m) {
  return m[this.thread.y][this.thread.x];
}

// case: first-row-along-a-shorter-grid
// about: The grid is shorter than the whole array, so the read is not flat and leaves the first row.
// departs: a read outside an array gives 0
// output: [5]
// args: [{"type": "Float32Array", "data": [[1, 2, 3], [4, 5, 6]], "flat": true}]
// expect: [1, 2, 3, 0, 0]
function kernel(m) {
  return m[this.thread.y][this.thread.x];
}

// case: row-or-number
// about: An index is refused if nothing shows whether it means a row or a flat element.
// output: [2]
// args: [[0, 1]]
// constants: {"palette": [[255, 0, 0], [0, 128, 255]]}
// error: ["row", "number"]
function kernel(a) {
  const at = a[this.thread.x];
  return at < 0 ? 0 : this.constants.palette[at];
}

// case: ragged-lengths
// about: Each row has its own length.
// output: [3]
// args: [[[4], [], [1, 2, 3]]]
// expect: [[4, 1, 4], [0, 0, -1], [6, 3, 3]]
function kernel(a) {
  const row = a[this.thread.x];
  let sum = 0;
  for (const v of row) sum += v;
  return [sum, row.length, row[row.length - 1] ?? -1];
}

// case: ragged-planes
// about: Planes may be ragged too.
// output: [2, 2]
// args: [[[[1, 2]], [[3], [4, 5, 6]]]]
// expect: [[[1, 2, 2], [1, -1, -1]], [[2, 1, -1], [2, 3, 5]]]
function kernel(a) {
  const plane = a[this.thread.y];
  return [plane.length, plane[this.thread.x]?.length ?? -1, plane[this.thread.x]?.[1] ?? -1];
}

// case: ragged-or-even
// about: A variable may choose between a row of a ragged array and another array.
// output: [2]
// args: [[[1], [2, 3, 4]], [[5, 6], [7, 8]]]
// expect: [27, 32]
function kernel(a, b) {
  const rows = this.thread.x ? a : b;
  return 10 * rows[1].length + rows[1][0];
}

// case: ragged-row-returned
// about: Cells cannot differ in length.
// output: [2]
// args: [[[1, 2], [3, 4, 5]]]
// error: ["ragged"]
function kernel(a) {
  return a[this.thread.x];
}

// case: rows-of-one-array-compared
// about: A row equals only itself, whatever it holds.
// output: [3]
// args: [[[1, 1], [1, 1], [7, 8]]]
// expect: [2, 2, 2]
// warning: ["compares two rows"]
function kernel(points) {
  let others = 0;
  for (let i = 0; i < 3; i++) if (points[i] !== points[this.thread.x]) others++;
  return others;
}

// case: row-returned-behind-its-length
// about: A kernel that reads the number of rows means rows, however long the grid is.
// output: [6]
// args: [[[1, 2, 3], [4, 5, 6]]]
// expect: [[1, 2, 3], [4, 5, 6], [0, 0, 0], [0, 0, 0], [0, 0, 0], [0, 0, 0]]
function kernel(points) {
  if (this.thread.x < points.length) return points[this.thread.x];
  return [0, 0, 0];
}

// case: row-or-vector-in-a-returned-field
// about: A field may be a row on one way out of a function, and a vector of the same length on another.
// output: [4]
// args: [[[1, 2, 3], [4, 5, 6]]]
// expect: [-1, 91, 32, 62]
function kernel(palette) {
  function surface(x) {
    if (x === 0) return null;
    if (x === 1) return { colour: [7, 8, 9], shine: 1 };
    return { colour: palette[x - 2], shine: 2 };
  }
  const found = surface(this.thread.x);
  return found ? 10 * found.colour[2] + found.shine : -1;
}

// case: row-assigned-to-a-field-with-a-vector
// about: The other name of the record sees the row too.
// output: [3]
// args: [[[1, 2, 3], [4, 5, 6]]]
// expect: [[0, 0, 9], [1, 2, 3], [4, 5, 6]]
function kernel(palette) {
  const hit = { colour: [0, 0, 9] };
  const same = hit;
  for (let i = 0; i < this.thread.x; i++) hit.colour = palette[i];
  return same.colour;
}

// case: vector-assigned-to-an-element-with-a-row
// output: [2]
// args: [[[1, 2], [4, 5]]]
// expect: [25, 85]
function kernel(points) {
  const ends = [points[0], points[1]];
  if (this.thread.x > 0) ends[0] = [7, 8];
  return 10 * ends[0][1] + ends[1][1];
}

// case: row-and-shorter-vector-in-a-field
// output: [2]
// args: [[[1, 2, 3], [4, 5, 6]]]
// error: ["arrays of different lengths"]
function kernel(palette) {
  const hit = { colour: [0, 0] };
  if (this.thread.x > 0) hit.colour = palette[1];
  return hit.colour[0];
}

// case: rows-of-two-inputs-compared
// about: The caller may have passed one array twice, which the kernel cannot see.
// output: [2]
// args: [[[1, 2, 3, 4, 5], [6, 7, 8, 9, 10]], [[1, 2, 3, 4, 5], [6, 7, 8, 9, 10]]]
// error: ["are the same object"]
// at: [3, 10]
function kernel(a, b) {
  const own = a[this.thread.x], other = b[0];
  return own === other ? 1 : 0;
}
