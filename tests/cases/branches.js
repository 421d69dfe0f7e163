// Branches, switches and early returns that differ from cell to cell.

// case: returns-in-branches
// about: Neighbouring cells take different return statements and nested conditional expressions.
// output: [19]
// args: [[-17, -5, -20, 20, -8, 19, 19, -8, 20, -20, -5, -17, -15, 1, -10, -7, 10, 0, 4]]
// expect: [-5, -2.5, -5, 11, -4, 11, 11, -4, 11, -5, -2.5, -5, -5, 77, -5, -3.5, 77, 300, 77]
function kernel(a) {
  const v = a[this.thread.x];
  if (v === 0) {
    return 300;
  }
  if (v > 10) return 11;
  return v < -10 ? -5 : v < 0 ? v / 2 : 77;
}

// case: early-return-in-nested-loops
// about: Each cell returns from two nested loops at its own moment.
// output: [41]
// expect: [-1, -1, -1, -1, 22, -1, 23, -1, 24, 33, 25, -1, 26, -1, 27, 35, 28, -1, 36, -1, 45, 37, -1, -1,
//   38, 55, -1, -1, 47, -1, 56, -1, 48, -1, -1, 57, 66, -1, -1, -1, 58]
function kernel() {
  for (let p = 2; p < 7; p++) {
    for (let q = p; q < 9; q++) {
      if (p * q === this.thread.x) return p * 10 + q;
    }
  }
  return -1;
}

// case: labelled-break-and-continue
// about: Labelled break and continue leave or restart the outer loop.
// output: [17]
// expect: [2, 5, 7, 7, 13, 13, 16, 16, 16, 26, 26, 26, 30, 30, 30, 30, 45]
function kernel() {
  let s = 0;
  rows: for (let i = 0; i < 6; i++) {
    for (let j = 0; j < 6; j++) {
      if (j > i) continue rows;
      if (i * j > this.thread.x) break rows;
      s += j + 1;
    }
    s += 100;
  }
  return s;
}

// case: switch-on-element-with-breaks
// about: A switch on an array element runs one case and leaves by break.
// output: [14]
// args: [[0, 3, 1, 4, 2, 0, 3, 1, 4, 2, 0, 3, 1, 4]]
// expect: [50, -1, 6, 999, 999, 55, -6, 21, 999, 999, 60, -11, 36, 999]
function kernel(op) {
  let r = this.thread.x;
  switch (op[this.thread.x]) {
    case 0:
      r += 50;
      break;
    case 1:
      r *= 3;
      break;
    case 3:
      r = -r;
      break;
    default:
      r = 999;
  }
  return r;
}

// case: switch-fall-through
// about: Cases without break fall through, including a default placed in the middle.
// output: [13]
// expect: [11, 10, 11100, 11100, 11000, 10000, 11, 10, 11100, 11100, 11000, 10000, 11]
// warning: ["fall"]
function kernel() {
  let r = 0;
  switch (this.thread.x % 6) {
    case 0:
      r += 1;
    case 1:
      r += 10;
      break;
    default:
      r += 100;
    case 4:
      r += 1000;
    case 5:
      r += 10000;
  }
  return r;
}

// case: else-if-chain
// about: Each cell takes one arm of a chain.
// output: [17]
// expect: [1, 1, 2.5, -1, 2.5, -1, 2.5, -1, 2.5, -1, 2.5, -1, 2.5, 13, 2.5, 15, 2.5]
function kernel() {
  let r = 0;
  if (this.thread.x < 2) r = 1;
  else if (this.thread.x % 2 === 0) r = 2.5;
  else if (this.thread.x > 12) {
    r = this.thread.x;
  } else r = -1;
  return r;
}

// case: uniform-inside-divergent
// about: A value that all cells share is assigned only in the cells that reach it.
// output: [17]
// args: [3]
// expect: [9, 1, 1, 9, 1, 1, 9, 1, 1, 9, 1, 1, 9, 1, 1, 9, 1]
function kernel(n) {
  let r = 1;
  if (this.thread.x % 3 === 0) {
    if (n > 2) r = n;
    else r = -n;
    for (let i = 0; i < n; i++) r += 2;
  }
  return r;
}

// case: divergent-inside-uniform
// about: Cells part ways inside a branch on the row.
// output: [5, 6]
// expect: [[1, 9, 9, 9, 9], [10, 10, 12, 10, 10], [21, 21, 21, 9, 9], [30, 30, 32, 30, 30],
//   [41, 41, 41, 41, 41], [50, 50, 52, 50, 50]]
function kernel() {
  let r = 0;
  if (this.thread.y % 2 === 0) {
    if (this.thread.x > this.thread.y) return 9;
    r = 1;
  } else if (this.thread.x === 2) r = 2;
  return r + this.thread.y * 10;
}

// case: branch-no-cell-takes
// about: A branch that no cell takes has no effect, even with an endless loop in it.
// output: [5]
// args: [[1, 2, 3, 4, 5]]
// expect: [1, 2, 3, 4, 5]
function kernel(a) {
  let r = a[this.thread.x];
  if (r < 0) {
    while (r < 0) r *= 2;
  }
  return r;
}

// case: guarded-remainder
// about: A remainder that is guarded against a zero divisor does not trap in the other cells.
// output: [17]
// expect: [-1, 100, 50, 34, -1, 100, 50, 34, -1, 100, 50, 34, -1, 100, 50, 34, -1]
function kernel() {
  const d = this.thread.x % 4;
  if (d !== 0) return (100 % d) + Math.floor(100 / d);
  return -1;
}

// case: code-after-return
// about: Statements after a return do not run.
// output: [3]
// expect: [-1, 1, 2]
function kernel() {
  let r = this.thread.x;
  if (r > 0) {
    return r;
    r = 50;
  }
  return r - 1;
  r = 60;
}

// case: some-cells-never-return
// about: A cell that reaches no return gives 0.
// departs: gpu.js stores 0 where a kernel returns nothing
// output: [5]
// expect: [0, 11, 0, 13, 0]
function kernel() {
  if (this.thread.x % 2 === 1) return this.thread.x + 10;
}

// case: labelled-block
// about: break leaves a labelled block.
// output: [7]
// expect: [1, 1, 12, 12, 2, 2, 13]
function kernel() {
  let r = 1;
  found: {
    if (this.thread.x < 2) break found;
    r = 2;
    inner: {
      if (this.thread.x < 4) break inner;
      if (this.thread.x < 6) break found;
      r = 3;
    }
    r += 10;
  }
  return r;
}

// case: switch-with-shared-bodies
// about: Empty cases share the next body, which gpu.js reads the same way, so there is no warning.
// output: [7]
// expect: [10, 2, 10, -1, -1, 10, -1]
function kernel() {
  switch (this.thread.x) {
    case 0:
    case 2:
      return 10;
    case 1:
    case 5: {
      const twice = this.thread.x * 2;
      return twice;
    }
    default:
      return -1;
  }
}

// case: switch-without-match
// about: A switch with no matching case and no default does nothing, and NaN matches no case.
// output: [5]
// args: [[0.5, -0, "NaN", 2, 7]]
// expect: [1, 2, 9, 4, 9]
function kernel(a) {
  let r = 9;
  switch (a[this.thread.x]) {
    case 0.5:
      r = 1;
      break;
    case 0:
      r = 2;
      break;
    case NaN:
      r = 3;
      break;
    case 2:
      r = 4;
  }
  return r;
}

// case: switch-default-first
// about: default is taken last, wherever it stands.
// output: [4]
// expect: [5, 6, 7, 5]
function kernel() {
  let r = 0;
  switch (this.thread.x) {
    default:
      r = 5;
      break;
    case 1:
      r = 6;
      break;
    case 2:
      r = 7;
      break;
  }
  return r;
}

// case: switch-tests-in-order
// about: Case expressions are evaluated in order, and only until one matches.
// output: [5]
// expect: [11, 22, 33, 3, 3]
function kernel() {
  let tests = 0;
  let r = 0;
  switch (this.thread.x) {
    case tests++:
      r = 1;
      break;
    case tests++:
      r = 2;
      break;
    case tests++:
      r = 3;
      break;
  }
  return r * 10 + tests;
}

// case: switch-on-true
// about: A switch on true picks the first condition that holds.
// output: [6]
// expect: [1, 2, 2, 2, 3, 3]
function kernel() {
  switch (true) {
    case this.thread.x < 1:
      return 1;
    case this.thread.x < 4:
      return 2;
    default:
      return 3;
  }
}

// case: switch-inside-loop
// about: In a switch, break leaves the switch and continue goes on with the loop.
// output: [17]
// expect: [114, 125, 25, 114, 114, 125, 25, 114, 114, 125, 25, 114, 114, 125, 25, 114, 114]
function kernel() {
  let sum = 0;
  for (let i = 0; i < 6; i++) {
    switch ((i + this.thread.x) % 4) {
      case 0:
        continue;
      case 1:
        if (i > 2) break;
        sum += 100;
        break;
      case 2:
        sum += 10;
        break;
    }
    sum += 1;
  }
  return sum;
}

// case: conditional-fall-through
// about: A case falls through only in the cells that miss its break.
// output: [6]
// expect: [11, 10, 11, 10, 1, 10]
// warning: ["fall"]
function kernel() {
  let r = 0;
  switch (this.thread.x % 2) {
    case 0:
      r += 1;
      if (this.thread.x > 2) break;
    case 1:
      r += 10;
  }
  return r;
}

// case: default-among-computed-cases
// about: A default in the middle is taken only if no later case matches, and a repeated case is never reached.
// output: [7]
// constants: {"last": 4}
// expect: [10, 30, 20, 30, 40, 20, 20]
function kernel() {
  switch (this.thread.x - 1) {
    case -1:
      return 10;
    default:
    case 1:
      return 20;
    case 0:
    case 2:
    case -1:
      return 30;
    case this.constants.last - 1:
      return 40;
  }
}

// case: default-among-literal-cases
// about: A default in the middle is also taken last where every case is a literal or a constant.
// output: [7]
// constants: {"last": 3}
// expect: [10, 30, 20, 30, 40, 20, 20]
function kernel() {
  switch (this.thread.x - 1) {
    case -1:
      return 10;
    default:
    case 1:
      return 20;
    case 0:
    case 2:
    case -1:
      return 30;
    case this.constants.last:
      return 40;
  }
}
