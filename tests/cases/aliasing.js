// Vectors, arrays and records are references. gpu.js's GL mode copies vectors, so Weft warns where that shows.

// case: vector-alias
// about: Two variables that name the same vector see each other's writes.
// output: [6]
// expect: [1007, 1107, 1207, 1307, 1407, 1507]
// warning: ["vector"]
function kernel() {
  const first = [this.thread.x, 2];
  const second = first;
  second[0] = second[0] + 10;
  first[1] = 7;
  return first[0] * 100 + second[1];
}

// case: vector-mutated-in-function
// about: A write to a vector inside a function is seen by the caller.
// output: [7]
// expect: [408, 10508, 20608, 30708, 40808, 50908, 61008]
// warning: ["vector"]
function kernel() {
  const p = [this.thread.x, 1, 2];
  const old = bump(p, 4);
  return p[0] * 100 + p[2] + old * 10000;
}

function bump(v, by) {
  const was = v[0];
  v[0] += by;
  v[2] *= by;
  return was;
}

// case: alias-without-writes
// about: Two names for a vector that nobody writes read the same either way, so there is no warning.
// output: [2]
// expect: [4, 5]
function kernel() {
  const first = [this.thread.x, 2];
  const second = first;
  return second[0] + first[1] + length(second);
}

function length(v) {
  return v.length;
}

// case: rebinding-ends-alias
// about: Assigning a new vector to one name leaves the other alone.
// output: [2]
// expect: [[8, 0], [8, 1]]
// mayWarn: ["vector"]
function kernel() {
  let first = [this.thread.x, 2];
  const second = first;
  first = [7, 8];
  first[0] += 1;
  return [first[0], second[0]];
}

// case: rebinding-parameter
// about: A function that assigns to its parameter does not touch the caller's vector.
// output: [2]
// expect: [[6, 0], [6, 1]]
// mayWarn: ["vector"]
function kernel() {
  const v = [this.thread.x, 2];
  return [replace(v), v[0]];
}

function replace(v) {
  v = [5, 6];
  v[0]++;
  return v[0];
}

// case: alias-chosen-by-cell
// about: A write goes to whichever vector the cell chose.
// output: [5]
// expect: [[0, 4, 101], [2, 10, 3], [20, 4, 101], [2, 30, 3], [40, 4, 101]]
// warning: ["vector"]
function kernel() {
  const p = [1, 2],
    q = [3, 4];
  const chosen = this.thread.x % 2 === 0 ? p : q;
  chosen[1] = this.thread.x * 10;
  p[0] += 100;
  return [p[1], q[1], chosen[0]];
}

// case: same-vector-twice
// about: One vector passed for two parameters is one vector in the function.
// output: [2]
// expect: [[1, 2], [3, 4]]
// warning: ["vector"]
function kernel() {
  const v = [this.thread.x, 1];
  addTwice(v, v);
  return v;
}

function addTwice(target, source) {
  target[0] += source[0] + 1;
  target[1] += source[0];
}

// case: function-returns-its-argument
// about: A vector that a function hands back is the caller's own.
// output: [4]
// expect: [[0, 9], [0, 9], [9, 0], [9, 0]]
// warning: ["vector"]
function kernel() {
  const p = [this.thread.x, 0],
    q = [1.5, 0];
  larger(p, q)[1] = 9;
  return [p[1], q[1]];
}

function larger(p, q) {
  if (p[0] > q[0]) return p;
  return q;
}

// case: each-call-makes-its-own
// about: Two calls of one function give two vectors.
// output: [2]
// expect: [[5, 0, 0, 0], [0, 5, 0, 0]]
// mayWarn: ["vector"]
function kernel() {
  const p = origin(),
    q = origin();
  p[this.thread.x] = 5;
  return [p[0], p[1], q[0], q[1]];
}

function origin() {
  return [0, 0];
}

// case: vectors-swapped-in-loop
// about: Two names trade vectors on each trip, while a third stays with the first.
// output: [6]
// expect: [[1, 0, 1, 0], [2, 1, 1, 0], [4, 2, 4, 1], [8, 4, 4, 1], [16, 8, 16, 2], [32, 16, 16, 2]]
// warning: ["vector"]
function kernel() {
  let front = [1, 0],
    back = [0, 0];
  const first = front;
  for (let i = 0; i < this.thread.x; i++) {
    back[0] = front[0] * 2;
    back[1] += 1;
    [front, back] = [back, front];
  }
  return [front[0], back[0], first[0], first[1]];
}

// case: last-trips-vector
// about: A vector kept from the last trip is not the one that this trip makes.
// output: [5]
// expect: [[0, 0, 0], [1, 1, 0], [3, 2, 10], [16, 3, 20], [40, 4, 30]]
// mayWarn: ["vector"]
function kernel() {
  let previous = [0, 0];
  let sum = 0;
  for (let i = 1; i <= this.thread.x; i++) {
    const current = [i, 0];
    current[1] = previous[0] * 10;
    sum += previous[1] + current[0];
    previous = current;
  }
  return [sum, previous[0], previous[1]];
}

// case: row-of-matrix
// about: A row taken from a local matrix at run time is still part of it.
// output: [2]
// expect: [[9, 3, 2], [1, 9, 7]]
// mayWarn: ["vector"]
function kernel() {
  const m = [
    [1, 2],
    [3, 4],
  ];
  const row = m[this.thread.x];
  row[0] = 9;
  m[1][1] = 7;
  return [m[0][0], m[1][0], row[1]];
}

// case: one-row-twice
// about: A matrix may hold one vector as both of its rows.
// output: [2]
// expect: [[5, 5, 5], [5, 5, 5]]
// mayWarn: ["vector"]
function kernel() {
  const row = [1, 2];
  const m = [row, row];
  m[this.thread.x][0] = 5;
  return [m[0][0], m[1][0], row[0]];
}

// case: rows-swapped
// about: Swapping two rows moves the references, not the numbers.
// output: [3]
// expect: [[50, 4, 7], [4, 50, 7], [7, 4, 50]]
// mayWarn: ["vector"]
function kernel() {
  const m = [
    [1, 2, 3],
    [4, 5, 6],
    [7, 8, 9],
  ];
  const top = m[0];
  [m[0], m[this.thread.x]] = [m[this.thread.x], m[0]];
  top[0] = 50;
  return [m[0][0], m[1][0], m[2][0]];
}

// case: vector-inside-record
// about: A vector stored in a record is shared with its old name until the field is assigned.
// output: [3]
// expect: [[10, 4, 10, 4], [11, 4, 11, 4], [12, 4, 8, 9]]
// mayWarn: ["vector"]
function kernel() {
  const position = [this.thread.x, 0];
  const body = { position };
  body.position[1] = 4;
  if (this.thread.x > 1) body.position = [8, 9];
  position[0] += 10;
  return [position[0], position[1], body.position[0], body.position[1]];
}

// case: record-alias
// about: Records are references too. gpu.js has none, so there is no warning.
// output: [4]
// expect: [[1, 2], [11, 2], [1, 22], [1, 2]]
function kernel() {
  const p = { count: 1 },
    q = { count: 2 };
  let chosen = p;
  if (this.thread.x > 1) chosen = q;
  bump(chosen, this.thread.x);
  return [p.count, q.count];
}

function bump(record, by) {
  if (by === 3) return;
  record.count += by * 10;
}

// case: shared-inner-record
// about: Two records share an inner one, and destructuring copies only numbers.
// output: [2]
// expect: [[5, 5, 0], [6, 6, 1]]
function kernel() {
  const shared = { value: this.thread.x };
  const left = { inner: shared },
    right = { inner: shared };
  const {
    inner,
    inner: { value },
  } = right;
  left.inner.value += 5;
  return [right.inner.value, inner.value, value];
}

// case: for-of-writes-records
// about: The variable of a for...of names each record itself.
// output: [3]
// expect: [[10, 20, 30], [1, 20, 30], [1, 2, 30]]
function kernel() {
  const list = [{ v: 1 }, { v: 2 }, { v: 3 }];
  for (const item of list) {
    if (item.v > this.thread.x) item.v *= 10;
  }
  return [list[0].v, list[1].v, list[2].v];
}

// case: record-chosen-in-loop
// about: A write after a search goes to the record that the search found.
// output: [5]
// expect: [[1, 0, 0], [1, 0, 0], [0, 1, 0], [0, 1, 0], [0, 0, 1]]
function kernel() {
  const list = [
    { at: 0, hits: 0 },
    { at: 2, hits: 0 },
    { at: 4, hits: 0 },
  ];
  let nearest = list[0];
  for (let i = 1; i < 3; i++) {
    if (list[i].at <= this.thread.x) nearest = list[i];
  }
  nearest.hits++;
  return [list[0].hits, list[1].hits, list[2].hits];
}

// case: identity-comparison
// about: === on records asks whether they are the same one.
// output: [2]
// expect: [[1, 1, 0], [0, 0, 0]]
function kernel() {
  const p = { v: 1 },
    q = { v: 1 };
  const chosen = this.thread.x === 0 ? p : q;
  return [chosen === p, chosen !== q, p === q];
}

// case: double-buffered-arrays
// about: Two local arrays trade places through a temporary, with indices known only at run time.
// output: [8]
// expect: [[0, 0], [0, 0], [0, 0], [1, 1], [4, 3], [10, 6], [20, 10], [35, 15]]
function kernel() {
  let current = new Float32Array(8),
    next = new Float32Array(8);
  current[this.thread.x] = 1;
  for (let step = 0; step < this.thread.x; step++) {
    for (let i = 0; i < 8; i++) next[i] = current[i] + current[(i + 1) % 8];
    const spare = current;
    current = next;
    next = spare;
  }
  return [current[3], next[3]];
}

// case: element-read-before-write
// about: A number read from an array does not follow later writes to it.
// output: [5]
// expect: [[3, 3], [3, 3], [3, 9], [3, 3], [3, 3]]
function kernel() {
  const list = [1, 2, 3, 4, 5];
  const other = list;
  const before = list[2];
  other[this.thread.x] = 9;
  return [before, list[2]];
}
