// Comparisons, booleans, conditions and the order of evaluation.

// case: short-circuit-side-effects
// about: The right side of && and || runs only for the cells that need it.
// output: [11]
// expect: [100, 2, 100, 2, 100, 113, 111, 113, 111, 113, 111]
function kernel() {
  let n = 0;
  let r = 0;
  if (this.thread.x > 4 && ++n > 0) r += 10;
  if (this.thread.x % 2 === 0 || (n += 2) > 2) r += 100;
  return r + n;
}

// case: logical-operators-on-numbers
// about: On numbers, || and && give back one of their operands.
// output: [7]
// args: [[0, 2.5, -1, 0, 8, 0, 3], [4, 0, 6, 0, 0.5, -2, 3]]
// expect: [400, 250, -94, 0, 800.5, -200, 303]
function kernel(a, b) {
  const x = this.thread.x;
  return (a[x] || b[x]) * 100 + (a[x] && b[x]);
}

// case: numbers-as-conditions-and-back
// about: A number can be a condition and a comparison can be added as 0 or 1.
// output: [11]
// expect: [100, 10, 10, 0, 11, 11, 1, 11, 13, 3, 13]
function kernel() {
  const x = this.thread.x;
  let r = (x > 3) + (x > 7) * 2;
  if (x % 3) r += 10;
  if (!x) r += 100;
  return r;
}

// case: assignment-and-comma-as-operands
// about: Assignments and comma expressions inside larger expressions run left to right.
// output: [9]
// expect: [1304, 1906, 2508, 3110, 3712, 4314, 4916, 5518, 6120]
function kernel() {
  let p = this.thread.x;
  let q = 1;
  const r = (p += 2) * 3 + ((q = p * 2), q + 1) + p;
  return r * 100 + q;
}

// case: postfix-in-index
// about: Postfix and prefix steps inside indices happen once each and in order.
// output: [7]
// args: [[3, 5, 1, 1, 5, 3, 5, 1, 1, 5, 3]]
// expect: [35103, 51504, 11305, 15506, 53107, 35108, 51509]
function kernel(a) {
  let at = this.thread.x;
  const r = a[at++] * 100 + a[at++] * 10 + a[++at];
  return r * 100 + at;
}

// case: destructuring-swap
// about: Two variables can be swapped by a destructuring assignment.
// output: [7]
// expect: [1.25, 51.25, 101.25, 126.5, 127, 127.5, 128]
function kernel() {
  let p = this.thread.x * 0.5;
  let q = 1.25;
  if (p > q) [p, q] = [q, p];
  return p * 100 + q;
}

// case: ordering-with-nan
// about: Every ordering is false with a NaN, and the two zeros are equal.
// output: [8]
// args: [[1, 2, 2, "NaN", 1, -0, "-Infinity", "Infinity"], [2, 2, 1, 1, "NaN", 0, "Infinity", "Infinity"]]
// expect: [[1, 1, 0, 0], [0, 1, 0, 1], [0, 0, 1, 1], [0, 0, 0, 0], [0, 0, 0, 0], [0, 1, 0, 1], [1, 1, 0, 0],
//   [0, 1, 0, 1]]
function kernel(a, b) {
  const p = a[this.thread.x],
    q = b[this.thread.x];
  return [p < q, p <= q, p > q, p >= q];
}

// case: equality-with-nan
// about: NaN equals nothing, and the two zeros are equal.
// output: [6]
// args: [[1, 2, "NaN", "NaN", -0, "Infinity"], [1, 3, "NaN", 1, 0, "Infinity"]]
// expect: [[1, 1, 0, 0], [0, 0, 1, 1], [0, 0, 1, 1], [0, 0, 1, 1], [1, 1, 0, 0], [1, 1, 0, 0]]
function kernel(a, b) {
  const p = a[this.thread.x],
    q = b[this.thread.x];
  return [p == q, p === q, p != q, p !== q];
}

// case: negated-comparison-with-nan
// about: With a NaN, the negation of < is not >=.
// output: [4]
// args: [[1, 2, 3, "NaN"]]
// expect: [[0, 0, 1], [1, 1, 0], [1, 1, 0], [1, 0, 1]]
function kernel(a) {
  const v = a[this.thread.x];
  return [!(v < 2) ? 1 : 0, v >= 2 ? 1 : 0, !(v >= 2) ? 1 : 0];
}

// case: select-is-not-min
// about: A comparison that picks an operand treats NaN and zeros by position, unlike Math.min.
// output: [5]
// args: [["NaN", 1, 0, -0, 2], [1, "NaN", -0, 0, 3]]
// expect: [[1, 1], ["NaN", "NaN"], [-0, -0], [0, 0], [2, 3]]
// signedZeros: true
function kernel(a, b) {
  const p = a[this.thread.x],
    q = b[this.thread.x];
  return [p < q ? p : q, p > q ? p : q];
}

// case: falsy-numbers
// about: Both zeros and NaN are false, and every other number is true.
// output: [7]
// args: [[0, -0, "NaN", 0.25, -1, "Infinity", "-Infinity"]]
// expect: [[0, 1, 0], [0, 1, 0], [0, 1, 0], [1, 0, 1], [1, 0, 1], [1, 0, 1], [1, 0, 1]]
function kernel(a) {
  const v = a[this.thread.x];
  return [v ? 1 : 0, !v, !!v];
}

// case: logical-operators-keep-falsy-operand
// about: && and || hand on a NaN or a negative zero unchanged.
// output: [4]
// args: [["NaN", -0, 0, 2.5]]
// expect: [["NaN", 7, "NaN"], [-0, 7, -0], [0, 7, 0], [7, 2.5, 2.5]]
// signedZeros: true
function kernel(a) {
  const v = a[this.thread.x];
  return [v && 7, v || 7, 0 || v];
}

// case: boolean-against-number
// about: == converts a boolean to a number, and === never does.
// output: [3]
// expect: [[0, 0, 0, 0], [1, 0, 0, 1], [1, 0, 1, 1]]
function kernel() {
  const flag = this.thread.x > 0;
  return [flag == 1, flag === 1, flag != this.thread.x, flag === true];
}

// case: booleans-in-arithmetic
// about: A boolean counts as 0 or 1 under every operator.
// output: [4]
// expect: [[0, 0, 0, 0], [1, 2.5, 1, 0], [1, -1, 5, 1], [2, 1.5, 4, 0]]
function kernel() {
  const odd = this.thread.x % 2 === 1,
    big = this.thread.x > 1;
  return [odd + big, odd * 2.5 - big, (odd ^ big) | (big << 2), odd < big];
}

// case: boolean-variable-in-loop
// about: A boolean variable carries each cell's own state through a loop.
// output: [17]
// expect: [-1, 1, 2, -3, 3, 4, -5, 5, 6, -7, 7, 8, -9, 9, 10, -11, 11]
function kernel() {
  let on = false;
  let count = 0;
  for (let i = 0; i < this.thread.x; i++) {
    if (i % 3 !== 1) on = !on;
    if (on) count++;
  }
  return on ? count : -count - 1;
}

// case: boolean-or-number-variable
// about: A variable may hold a boolean in some cells and a number in others.
// output: [5]
// expect: [1, 2, 2, 3.5, 3.5]
function kernel() {
  let v = this.thread.x > 0;
  if (this.thread.x > 2) v = 2.5;
  return v + 1;
}

// case: logical-assignments
// about: ||= and &&= assign only where the left side does not settle the answer.
// output: [4]
// args: [[0, 3, "NaN", -1]]
// expect: [[11, 0, 1], [3, 21, 1], [11, 0, 1], [-1, 21, 1]]
function kernel(a) {
  let p = a[this.thread.x],
    q = a[this.thread.x],
    runs = 0;
  p ||= ++runs + 10;
  q &&= ++runs + 20;
  return [p, q || 0, runs];
}

// case: nullish
// about: ?? passes over undefined, but not over zero.
// output: [3]
// expect: [[5, 0], [5, 0], [5, 0]]
function kernel() {
  let missing;
  const zero = this.thread.x * 0;
  return [missing ?? 5, zero ?? 5];
}

// case: conditional-runs-one-arm
// about: Only the chosen arm of ?: has its effects.
// output: [17]
// expect: [550, 1, 222, 550, 1, 222, 550, 1, 222, 550, 1, 222, 550, 1, 222, 550, 1]
function kernel() {
  let p = 0,
    q = 0;
  const r = this.thread.x % 3 === 0 ? (p += 5) : this.thread.x % 3 === 1 ? q++ : (p = q = 2);
  return r * 100 + p * 10 + q;
}

// case: left-operand-read-first
// about: The left operand and the target of += are read before the right side changes them.
// output: [4]
// expect: [[10, 10, 0], [11, 10, 4], [12, 10, 8], [13, 10, 12]]
function kernel() {
  let p = this.thread.x,
    q = this.thread.x;
  const r = p + (p = 10);
  q += q *= 3;
  return [r, p, q];
}

// case: index-evaluated-once
// about: The index of a compound assignment is evaluated once, before the right side.
// output: [3]
// expect: [[11, 2, 3, 4], [1, 22, 3, 4], [1, 2, 33, 4]]
function kernel() {
  const v = [1, 2, 3, 4];
  let i = this.thread.x;
  v[i++] += i * 10;
  return v;
}

// case: arguments-in-order
// about: The arguments of a call are evaluated left to right.
// output: [3]
// expect: [14, 126, 238]
function kernel() {
  let i = this.thread.x;
  return digits(i++, i++, (i *= 2));
}

function digits(p, q, r) {
  return p * 100 + q * 10 + r;
}
