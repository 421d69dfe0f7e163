// The methods of arrays, on local arrays and on rows.

// case: map-and-reduce-a-vector
// about: Callbacks see the element, its index and the array.
// output: [11]
// args: [{"type": "Float32Array", "size": [11], "random": [-9, 9, 1], "seed": 1}]
function kernel(a) {
  const v = [a[this.thread.x], 2, this.thread.x];
  return v.map((e, i, all) => e * all[2 - i] + i).reduce((sum, e) => sum * 2 + e);
}

// case: map-returned
// about: A mapped row is a vector, and a function of Math is a callback.
// output: [11]
// args: [{"type": "Float32Array", "size": [3, 11], "random": [-9, 9, 1], "seed": 1}]
function kernel(m) {
  return m[this.thread.x].map(Math.abs);
}

// case: reduce-a-long-row
// about: A row is reduced by a loop.
// output: [11]
// args: [{"type": "Float32Array", "size": [37, 11], "random": [-9, 9, 1], "seed": 1}]
function kernel(m) {
  return m[this.thread.x].reduce((sum, e, i) => sum + e * i, 0);
}

// case: reduce-rows
// about: The callbacks of one method nest, and a plane gives its rows.
// output: [3]
// args: [{"type": "Float32Array", "size": [5, 4], "random": [-9, 9, 1], "seed": 1}]
function kernel(m) {
  return m.reduce((total, row) => total + row.reduce((most, e) => Math.max(most, e + this.thread.x), -99), 0);
}

// case: reduce-to-a-record
// about: The total may be a record.
// output: [11]
// args: [{"type": "Float32Array", "size": [20, 11], "random": [-9, 9, 1], "seed": 1}]
function kernel(m) {
  const best = m[this.thread.x].reduce((b, e, i) => (e > b.value ? { value: e, at: i } : b), { value: -99, at: -1 });
  return [best.value, best.at];
}

// case: map-to-records
// about: A callback may make records, for a short array and for a long one.
// output: [11]
// args: [{"type": "Float32Array", "size": [15, 11], "random": [-9, 9, 1], "seed": 1}]
function kernel(m) {
  const row = m[this.thread.x];
  const long = [...row].map((value, at) => ({ value, at }));
  const short = [0, 1, 2].map(at => [row[at], at]);
  return long[this.thread.x].value + long[14].at + short[this.thread.x % 3][0];
}

// case: map-keeps-the-type
// about: The result of mapping a typed array is one of the same type.
// output: [11]
// args: [{"type": "Int8Array", "size": [3, 11], "random": [-9, 9, 1], "seed": 1}]
function kernel(m) {
  const bytes = Uint8Array.of(200, 100, this.thread.x).map(e => e * 2);
  return m[this.thread.x].map((e, i) => e * 50.5 + bytes[i]);
}

// case: map-keeps-plain-arrays-plain
// about: Whole numbers in a plain array or in floats do not make it an array of integers.
// output: [2]
// args: [[[1, 3], [5, 7]], {"type": "Float32Array", "data": [[1, 3], [5, 7]]}]
function kernel(plain, floats) {
  return [...plain[this.thread.x].map(e => e / 2), ...floats[this.thread.x].map(e => e / 4)];
}

// case: map-clamps
// about: Clamped bytes stay clamped, in a row, in a whole argument and in a constant.
// output: [2]
// args: [{"type": "Uint8ClampedArray", "data": [[1, 200], [100, 7]]}, {"type": "Uint8ClampedArray", "data": [3, 250]}]
// constants: {"bytes": {"type": "Uint8ClampedArray", "data": [90, 5]}}
function kernel(m, a) {
  const x = this.thread.x;
  const copy = a.slice();
  copy[x] += 10;
  return [...m[x].map(e => e * 2.5 - 4), copy[x], this.constants.bytes.map(e => e * 3)[x]];
}

// case: map-a-field
// about: A plain array in a long list of records stays plain, though its whole numbers are stored as integers.
// output: [17]
// constants: {"list": [{"at": [0, 1]}, {"at": [1, 3]}, {"at": [2, 5]}, {"at": [3, 7]}, {"at": [4, 9]}, {"at": [5, 11]},
//   {"at": [6, 13]}, {"at": [7, 15]}, {"at": [8, 17]}, {"at": [9, 19]}, {"at": [10, 21]}, {"at": [11, 23]},
//   {"at": [12, 25]}, {"at": [13, 27]}, {"at": [14, 29]}, {"at": [15, 31]}, {"at": [16, 33]}]}
function kernel() {
  return this.constants.list[this.thread.x].at.map(e => e / 2);
}

// case: filter-keeps-the-type
// about: What is kept of a typed array sorts as numbers, converts what it is given, and drops a write outside.
// output: [11]
// args: [{"type": "Int8Array", "size": [6, 11], "random": [-99, 99, 1], "seed": 1}]
function kernel(m) {
  const kept = m[this.thread.x].filter(e => e > -50).sort();
  kept[1] += 100.5;
  kept[kept.length] = 1;
  return [kept.length, kept[0] ?? -1, kept[1] ?? -1, kept.map(e => e * 3.5).at(-1) ?? -1];
}

// case: types-in-ragged-rows
// about: A typed row of any length maps to its own type.
// output: [3]
// args: [{"type": "Uint8Array", "data": [[200, 1, 130], [7], [90, 255]]}]
function kernel(m) {
  return m[this.thread.x].map(e => e * 2.5).reduce((sum, e) => sum + e);
}

// case: map-one-of-two-types
// about: One copy cannot have the type of either array.
// output: [2]
// args: [{"type": "Int8Array", "data": [1, 2]}, {"type": "Float32Array", "data": [3, 4]}]
// error: ["element types differ"]
// at: [2, 34]
function kernel(a, b) {
  return (this.thread.x ? a : b).map(e => e / 2);
}

// case: push-to-a-filtered-typed-array
// about: It is still a typed array.
// output: [1]
// error: ["typed array cannot change length"]
// at: [2, 48]
function kernel() {
  return Int8Array.of(1, 2).filter(e => e > 1).push(3);
}

// case: for-each-assigns
// about: A callback may assign to the variables around it, and return early.
// output: [11]
// args: [{"type": "Float32Array", "size": [14, 11], "random": [-9, 9, 1], "seed": 1}]
function kernel(m) {
  let sum = 0;
  m[this.thread.x].forEach((e, i) => {
    if (e < 0) return;
    sum += e * i;
  });
  return sum;
}

// case: searches
// about: Each search stops at its first match, and has an answer for none.
// output: [11]
// args: [{"type": "Float32Array", "size": [6, 11], "random": [-9, 9, 1], "seed": 1}]
function kernel(m) {
  const row = m[this.thread.x];
  let calls = 0;
  const found = row.find(e => (calls++, e > 6));
  return [row.some(e => e > 6), row.every(e => e > -8), found ?? -99, calls];
}

// case: searches-for-places-and-backwards
// about: A search may give the index, and may start from the end.
// output: [11]
// args: [{"type": "Float32Array", "size": [6, 11], "random": [-9, 9, 1], "seed": 1}]
function kernel(m) {
  const row = m[this.thread.x];
  return [row.findIndex(e => e < -5), row.findLast(e => e > 0) ?? -99, row.findLastIndex(e => e < -5)];
}

// case: searches-in-ragged-rows
// about: Each row has its own length, which may be 0.
// output: [5]
// args: [[[3, 1, 2], [], [5], [9, 9, 4, 7, 0, 4], [2, 1]]]
function kernel(m) {
  const row = m[this.thread.x];
  return [row.indexOf(4), row.includes(1), row.at(-1) ?? -1, row.every(e => e > 1)];
}

// case: totals-in-ragged-rows
// about: A row whose length only the cell knows can be reduced and mapped.
// output: [5]
// args: [[[3, 1, 2], [], [5], [9, 9, 4, 7, 0, 4], [2, 1]]]
function kernel(m) {
  const row = m[this.thread.x];
  const mapped = row.map(e => e + 0.5);
  return [row.reduce((s, e) => s + e, 0), mapped.length, mapped.at(-1) ?? -1];
}

// case: find-a-record
// about: A record that is found is the one in the list.
// output: [5]
function kernel() {
  const list = [{ key: 3, hits: 0 }, { key: 1, hits: 0 }, { key: 4, hits: 0 }];
  const found = list.find(item => item.key === this.thread.x);
  if (found) found.hits++;
  return list.map(item => item.hits);
}

// case: search-that-can-never-succeed
// about: A search whose test is always false gives undefined, which a record may replace.
// output: [3]
function kernel() {
  const spare = { key: this.thread.x };
  return ([{ key: 7 }, { key: 8 }].find(() => false) ?? spare).key;
}

// case: index-of-and-includes
// about: Only `includes` finds NaN, and both take a place to start.
// output: [9]
function kernel() {
  const list = [1, NaN, 2, 1, true];
  const from = this.thread.x * 1.5 - 6.5;
  return [list.indexOf(1, from), list.indexOf(NaN), list.includes(NaN, from), list.indexOf(true) + 10 * list.includes(0)];
}

// case: at
// about: A negative place counts from the end, and a fraction is cut.
// output: [13]
function kernel() {
  return [5, 6, 7].at(this.thread.x * 0.75 - 4.5) ?? -1;
}

// case: sort-for-a-median
// about: A short array is sorted in place.
// output: [11]
// args: [{"type": "Float32Array", "size": [9, 11], "random": [-9, 9, 1], "seed": 1}]
function kernel(m) {
  const window = m[this.thread.x].slice();
  window.sort((a, b) => a - b);
  return [window[0], window[4], window[8]];
}

// case: sort-is-stable
// about: Records with equal keys keep their order.
// output: [11]
// args: [{"type": "Float32Array", "size": [7, 11], "random": [-9, 9, 1], "seed": 1}]
function kernel(m) {
  const sorted = Array.from(m[this.thread.x], (e, at) => ({ key: e >> 2, at })).sort((a, b) => b.key - a.key);
  return sorted.reduce((digits, r) => digits * 7 + r.at, 0);
}

// case: sort-a-long-array
// about: A long array is merged, and that is stable too.
// output: [45, 5]
// args: [{"type": "Float32Array", "size": [45, 5], "random": [-9, 9, 1], "seed": 1}]
function kernel(m) {
  const row = m[this.thread.y];
  return [...row.keys()].sort((i, j) => row[i] - row[j])[this.thread.x];
}

// case: sort-twenty-integers
// about: This length gets a sorting network on the CPU, and a loop on a GPU, whose driver would be slow to compile one.
// output: [20, 3]
// args: [{"type": "Int32Array", "size": [20, 3], "random": [-99999, 99999, 1], "seed": 1}]
function kernel(m) {
  return m[this.thread.y].toSorted()[this.thread.x];
}

// case: sort-a-typed-array
// about: With no function the order is numeric, with -0 before 0 and NaN last.
// output: [7, 3]
// signedZeros: true
function kernel() {
  return Float32Array.of(10, NaN, 0, 9, -0, -Infinity, this.thread.y - 1).sort()[this.thread.x];
}

// case: sort-puts-undefined-last
// about: The function is not asked about `undefined`.
// output: [3]
function kernel() {
  return [undefined, 1, this.thread.x, 3].sort((a, b) => b - a).map(e => e ?? -1);
}

// case: copies
// about: `toSorted` and `toReversed` leave their array as it was, and `reverse` does not.
// output: [5, 11]
// args: [{"type": "Float32Array", "size": [5, 11], "random": [-9, 9, 1], "seed": 1}]
function kernel(m) {
  const { x, y } = this.thread;
  const copy = [...m[y]];
  copy.reverse();
  return [m[y].toSorted((a, b) => b - a)[x], copy.toReversed()[x], copy.toSorted((a, b) => a - b)[x], copy[x]];
}

// case: from-a-length
// about: `from` takes a length, and a typed array converts what the callback gives.
// output: [4]
function kernel() {
  const squares = Array.from({ length: 20 }, (_, i) => i * i + this.thread.x);
  const indices = new Array(4).fill().map((_, i) => i);
  return [squares[this.thread.x * 5], ...Int16Array.from({ length: 2 }, (_, i) => 40000.5 * i), indices[this.thread.x]];
}

// case: fill-a-part
// about: `fill` takes a start and an end.
// output: [7]
function kernel() {
  return [1, 2, 3, 4].fill(0, this.thread.x - 3, -1);
}

// case: keys-and-entries
// about: A loop may go over the indices, or over pairs.
// output: [11]
// args: [{"type": "Float32Array", "size": [4, 11], "random": [-9, 9, 1], "seed": 1}]
function kernel(m) {
  const row = m[this.thread.x];
  let sum = 0;
  for (const i of row.keys()) sum += i;
  for (const [i, e] of row.entries()) sum += i * e;
  return sum;
}

// case: sort-as-text
// about: A plain array would be sorted as text.
// output: [1]
// error: ["orders a plain array as text"]
// at: [2, 18]
function kernel() {
  return [10, 9].sort();
}

// case: reduce-nothing
// about: An empty row has no first element to start from.
// output: [5]
// args: [[[3, 1, 2], [], [5], [9, 9, 4, 7, 0, 4], [2, 1]]]
// error: ["reduces an empty array"]
// at: [2, 27]
function kernel(m) {
  return m[this.thread.x].reduce((a, b) => a + b);
}

// case: map-over-holes
// about: JavaScript would skip the holes.
// output: [1]
// error: ["never set"]
// at: [2, 23]
function kernel() {
  return new Array(3).map((_, i) => i);
}

// case: callback-is-no-function
// about: A method says what it was given.
// output: [1]
// error: ["takes a function"]
// at: [2, 17]
function kernel() {
  return [1, 2].map(3);
}

// case: holes-that-are-joined
// about: `concat` keeps the holes of its arguments.
// output: [1]
// error: ["elements that were never set"]
// at: [2, 35]
function kernel() {
  return [1].concat(new Array(2)).reduce(count => count + 1, 0);
}

// case: map-in-a-loop-gives-no-warning
// about: The list that `map` is filling has no other name, even if it will get one.
// output: [2]
// expect: [[12, 20], [20, 28]]
function kernel() {
  const twice = vector => vector.map(value => 2 * value);
  let point = [this.thread.x + 1, this.thread.x + 2];
  for (let i = 0; i < 2; i++) {
    const step = { to: twice(point) };
    if (i > 0) return step.to.map((value, axis) => 2 * value + 4);
    point = step.to;
  }
  return point;
}
