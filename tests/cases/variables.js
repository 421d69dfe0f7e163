// Declarations, scopes and destructuring.

// case: shadowed-names
// about: Inner blocks and loops may declare names that hide an outer variable or an argument.
// output: [7]
// args: [5]
// expect: [10605, 10615, 10625, 10635, 10645, 10655, 10665]
function kernel(k) {
  let v = this.thread.x;
  let s = 0;
  {
    const v = 100;
    s += v;
  }
  for (let k = 0; k < 3; k++) {
    let v = k * 2;
    s += v;
  }
  return s * 100 + v * 10 + k;
}

// case: var-is-function-scoped
// about: A var declared in a block or loop is the same variable outside it.
// output: [9]
// expect: [501, 501, 602, 703, 1304, 1405, 1506, 1607, 1708]
function kernel() {
  if (this.thread.x > 3) {
    var w = 7;
  } else {
    var w = 2;
  }
  for (var i = 0; i < 3; i++) {
    w += i;
  }
  for (var i = 1; i < this.thread.x; i++) {
    w += 1;
  }
  return w * 100 + i;
}

// case: destructuring-declarations
// about: Objects and vectors can be destructured in declarations.
// output: [5, 3]
// expect: [[0.5, 200.5, 400.5, 600.5, 800.5], [1.5, 201.5, 401.5, 601.5, 801.5],
//   [2.5, 202.5, 402.5, 602.5, 802.5]]
function kernel() {
  const { x, y } = this.thread;
  const pair = [x * 2, y + 0.5];
  const [p, q] = pair;
  return p * 100 + q;
}

// case: declared-without-value
// about: Variables declared without a value can be assigned later.
// output: [9]
// expect: [4.5, 3.5, 2.5, 1.5, 0.5, 1, 2, 3, 4]
function kernel() {
  let low, high;
  if (this.thread.x > 4) {
    low = 4;
    high = this.thread.x;
  } else {
    low = this.thread.x;
    high = 4.5;
  }
  return high - low;
}

// case: undefined-in-arithmetic
// about: A variable with no value is NaN in arithmetic and false as a condition.
// output: [3]
// expect: [["NaN", 0, 0], [2, 1, 1], [3, 1, 2]]
function kernel() {
  let v;
  if (this.thread.x > 0) v = this.thread.x;
  return [v + 1, v ? 1 : 0, v | 0];
}

// case: let-is-fresh-each-trip
// about: A let with no value forgets the last trip's, and a var does not.
// output: [3]
// expect: [[7, 15], [7, 11], [7, 7]]
function kernel() {
  let p = 0,
    q = 0;
  for (let i = 0; i < 3; i++) {
    let fresh;
    var kept;
    if (i === this.thread.x) fresh = kept = 5;
    p += fresh || 1;
    q += kept || 1;
  }
  return [p, q];
}

// case: var-used-before-declaration
// about: A var exists from the start of its function.
// output: [2]
// expect: [1, 2]
function kernel() {
  v = this.thread.x + 1;
  var v;
  return v;
}

// case: var-repeats-parameter
// about: A var with a parameter's name is that parameter.
// output: [2]
// args: [4]
// expect: [[4, 4], [4, 5]]
function kernel(n) {
  var n;
  var before = n;
  var n = n + this.thread.x;
  return [before, n];
}

// case: names-of-globals
// about: Variables may hide the names of built-in functions and objects.
// output: [2]
// expect: [6, 12]
function kernel() {
  const isNaN = this.thread.x + 1;
  const Number = 2;
  const Math = { PI: 3 };
  return isNaN * Number * Math.PI;
}

// case: nested-destructuring-of-this
// about: this can be destructured through two levels, with renaming.
// output: [2, 2]
// constants: {"gain": 3}
// expect: [[0, 3], [6, 9]]
function kernel() {
  const {
    thread: { x, y: row },
    output: { x: width },
    constants: { gain },
  } = this;
  return (row * width + x) * gain;
}

// case: thread-in-variable
// about: this.thread, this.output and this.constants can be held in variables.
// output: [3]
// constants: {"gain": 0.5}
// expect: [1.5, 1, 0.5]
function kernel() {
  const thread = this.thread,
    size = this.output,
    constants = this.constants;
  return (size.x - thread.x) * constants.gain;
}

// case: destructured-math
// about: Functions and constants can be taken out of Math.
// output: [4]
// expect: [4, 4, 6, 9]
function kernel() {
  const { floor, max, PI } = Math;
  const abs = Math.abs;
  return max(floor(this.thread.x * PI), abs(-4));
}

// case: patterns-with-holes-and-defaults
// about: Array patterns nest, skip elements and fill in missing ones.
// output: [2]
// expect: [[0, 2, 3, 7], [1, 2, 3, 7]]
function kernel() {
  const [p, , [q, r], s = 7] = [this.thread.x, 1, [2, 3]];
  return [p, q, r, s];
}

// case: assignment-to-object-pattern
// about: An object pattern may be the target of an assignment.
// output: [3]
// expect: [[0, 0], [1, 2.5], [2, 2.5]]
function kernel() {
  let p = 0,
    q = 0;
  if (this.thread.x > 0) ({ p, other: q } = { p: this.thread.x, other: 2.5 });
  return [p, q];
}

// case: chained-assignment
// about: One value can be assigned to several targets.
// output: [2]
// expect: [[1.5, 1.5, 1.5, 0], [2.5, 2.5, 0, 2.5]]
function kernel() {
  let p, q;
  const v = [0, 0];
  p = v[this.thread.x] = q = this.thread.x + 1.5;
  return [p, q, v[0], v[1]];
}
