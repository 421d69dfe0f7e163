// Missing values: elements outside an array, undefined and null, and the operators that test for them.

// case: element-outside-is-nullish
// about: `??` sees that an element is missing, and not that it is 0.
// output: [4]
// args: [[0, 5]]
// expect: [-1, 0, 5, -1]
function kernel(a) {
  return a[this.thread.x - 1] ?? -1;
}

// case: element-outside-to-each-test
// about: An element outside an array is `undefined`, and not `null`.
// output: [2]
// args: [[0]]
// expect: [[0, 0, 0, 1], [1, 0, 1, 0]]
function kernel(a) {
  const v = a[this.thread.x];
  return [v === undefined, v === null, v == null, v !== void 0];
}

// case: element-outside-is-still-zero
// about: The same value is missing to a test, and 0 beside a number.
// departs: a read outside an array is 0 as a number
// output: [2]
// args: [[3]]
// expect: [[3, 4, 0], [9, 1, 1]]
function kernel(a) {
  let v = 7;
  v = a[this.thread.x];
  return [v ?? 9, v + 1, v === 0];
}

// case: element-outside-takes-a-default
// about: The defaults of parameters and patterns apply to an element outside an array.
// output: [2]
// args: [[1]]
// expect: [10, 14]
function kernel(a) {
  const pick = (v = 5) => v;
  const [first, second = 8] = a;
  return pick(a[this.thread.x]) + first + second;
}

// case: local-element-outside
// about: Local arrays, plain and typed, have missing elements too.
// output: [3]
// expect: [1, 102, 110]
function kernel() {
  const plain = [1, 2],
    typed = new Float32Array(1);
  return (plain[this.thread.x] ?? 10) + (typed[this.thread.x] ?? 100);
}

// case: optional-variable
// about: `?.` gives `undefined` for a variable that is null.
// output: [2]
// args: [[2, 1]]
// expect: [8, -1]
function kernel(a) {
  let p = [7, 8];
  if (a[this.thread.x] < 2) p = null;
  return p?.[1] ?? -1;
}

// case: optional-row
// about: The row above the first is missing, and so is the element past the last.
// output: [3, 2]
// args: [[[2, 1], [3, 4]]]
// expect: [[-1, -1, -1], [2, 1, -1]]
function kernel(g) {
  return g[this.thread.y - 1]?.[this.thread.x] ?? -1;
}

// case: optional-skips-the-chain
// about: Nothing after a `?.` that meets a missing value is evaluated.
// output: [2]
// expect: [1, 25]
function kernel() {
  let count = 0;
  const hit = this.thread.x ? { at: [[4, 5]] } : undefined;
  const value = hit?.at[count++][count++];
  return 10 * count + (value ?? 1);
}

// case: optional-fields
// about: A chain may meet a missing record, or a missing field.
// output: [3]
// constants: {"items": [{"size": {"width": 2}}, {"size": null}]}
// expect: [1102, 1099, 1099]
function kernel() {
  const item = this.constants.items[this.thread.x];
  return (item?.size?.width ?? -1) + (item?.depth ?? 100) + (item?.extra?.[0] ?? 1000);
}

// case: optional-vector
// about: A cell outside a grid of vectors is missing as a whole.
// output: [3]
// args: [{"type": "Float32Array", "data": [[1, 2], [3, 4]], "vectors": true}]
// expect: [2, 4, -1]
function kernel(cells) {
  return cells[this.thread.x]?.[1] ?? -1;
}

// case: record-after-and
// about: `&&` keeps a missing record.
// output: [2]
// expect: [[-1, 1], [5, 0]]
function kernel() {
  const hit = this.thread.x > 0 ? { a: 5 } : null;
  return [(hit && hit.a) || -1, (hit && hit.a) === null];
}

// case: row-after-and
// about: `&&` keeps a missing row.
// output: [3]
// args: [[[1, 2], [3, 0]]]
// expect: [2, 0, -1]
function kernel(m) {
  const row = m[this.thread.x];
  return (row && row[1]) ?? -1;
}

// case: null-elements
// about: Nulls in an array are neither 0 nor NaN to a test.
// output: [1]
// args: [[10, null, 20]]
// expect: [15]
function kernel(a) {
  let sum = 0,
    count = 0;
  for (const v of a) {
    if (v === null) continue;
    sum += v;
    count++;
  }
  return sum / count;
}

// case: boolean-elements
// about: Booleans in an array equal only booleans, and count as 0 and 1.
// output: [2]
// args: [[true, false]]
// expect: [[1, 0, 1, 3], [0, 0, 0, 2]]
function kernel(mask) {
  const v = mask[this.thread.x];
  return [v === true, v === 1, v == 1, v + 2];
}

// case: mixed-elements
// about: Each element keeps its own kind.
// output: [2, 2]
// args: [[[false, null], [0, true]]]
// expect: [[1, 2], [3, 4]]
function kernel(m) {
  const v = m[this.thread.y][this.thread.x];
  return v === false ? 1 : v === null ? 2 : v === 0 ? 3 : 4;
}

// case: missing-constants
// about: A constant may be null, or left out, if the kernel tests it.
// output: [1]
// constants: {"gain": null}
// expect: [7]
function kernel() {
  return (this.constants.gain ?? 2) * (this.constants.scale || 3) + (this.constants.gain === null);
}

// case: null-constant-as-a-number
// about: Computing with a constant that is null is taken for a mistake.
// output: [1]
// constants: {"gain": null}
// error: ["gain", "null"]
function kernel() {
  return this.constants.gain * 2;
}

// case: missing-row-of-a-list
// about: A missing row does not read as some other array.
// departs: a read outside an array gives 0
// output: [3]
// args: [[1], [2]]
// expect: [1, 2, 0]
function kernel(a, b) {
  const both = [a, b];
  return both[this.thread.x][0];
}

// case: missing-long-row-in-a-loop
// about: A missing row does not read as the row of the trip before.
// departs: a read outside an array gives 0
// output: [1]
// expect: [8]
function kernel() {
  const rows = [[1, 2, 3, 4, 5], [6, 7, 8, 9, 10]];
  let sum = 0;
  for (let i = 0; i < 4; i++) sum += rows[i][i + this.thread.x];
  return sum;
}

// case: nothing-as-a-minifier-writes-it
// about: `void 0` in a choice is the same as reaching no `return`.
// departs: a cell with no value is 0
// output: [2]
// expect: [[0, 0], [1, 2]]
function kernel() {
  return this.thread.x ? [1, 2] : void 0;
}

// case: read-from-null-variable
// about: A read from a variable that is null in some cell fails the call.
// output: [2]
// error: ["null"]
function kernel() {
  let nearest = null;
  if (this.thread.x > 0) nearest = [1, 2];
  return nearest[0];
}

// case: write-outside-local-array
// about: A write past the end of a plain local array fails the call.
// output: [3]
// error: ["outside a local array"]
function kernel() {
  const counts = [0, 0];
  counts[this.thread.x] = 1;
  return counts.length;
}

// case: missing-kept-in-a-local
// about: An element outside an array stays missing in a local array or a record.
// output: [2]
// args: [[1, 2], [3, 4], [5, 6]]
// expect: [[1, -1, -2], [1, 3, 5]]
function kernel(a, b, c) {
  const pair = [a[this.thread.x - 1], a[this.thread.x]];
  const cell = { left: b[this.thread.x - 1] };
  const kept = [0];
  kept[0] = c[this.thread.x - 1];
  return [pair[0] ?? pair[1], cell.left ?? -1, kept[0] ?? -2];
}

// case: switch-with-a-case-for-undefined
// about: An element outside an array goes to `case undefined`, and not to an earlier `case 0`.
// output: [4]
// args: [[0, 7, 5]]
// expect: [1, 2, 4, 3]
function kernel(a) {
  switch (a[this.thread.x]) {
    case 0: return 1;
    case 7: return 2;
    case undefined: return 3;
    default: return 4;
  }
}
