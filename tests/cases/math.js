// Math and Number: constants, and the functions whose results are exact.

// case: round-halves-and-negatives
// about: Math.round sends halves toward positive infinity and leaves large odd numbers alone.
// output: [11]
// args: [[0.5, 1.5, 2.5, -0.5, -1.5, -2.5, -2.75, 2.25, 0.4999999701976776, 8388609, -8388609]]
// expect: [1, 2, 3, 0, -1, -2, -3, 2, 0, 8388609, -8388609]
function kernel(a) {
  return Math.round(a[this.thread.x]);
}

// case: min-max-many-arguments
// about: Math.min and Math.max use all of three or more arguments.
// output: [13]
// args: [[-17, -5, -20, 20, -8, 19, 19, -8, 20, -20, -5, -17, -15],
//   [3, 15, 7, 13, 16, 16, 13, 7, 15, 3, 5, 4, 0]]
// expect: [383, 1495, 680, 2003, 1592, 1903, 1903, 692, 2003, 880, 995, 1083, 1185]
function kernel(a, b) {
  const x = this.thread.x;
  return Math.max(a[x], b[x], x, 4) * 100 + Math.min(3, b[x], a[x]);
}

// case: min-max-with-nan
// about: Math.min and Math.max give NaN when either argument is NaN.
// output: [5]
// args: [[1, "NaN", 3, "NaN", "-Infinity"], ["NaN", 2, 4, "NaN", "Infinity"]]
// expect: [["NaN", "NaN"], ["NaN", "NaN"], [3, 4], ["NaN", "NaN"], ["-Infinity", "Infinity"]]
function kernel(a, b) {
  return [Math.min(a[this.thread.x], b[this.thread.x]), Math.max(a[this.thread.x], b[this.thread.x])];
}

// case: infinity-as-start-value
// about: A search that starts from minus Infinity returns it when nothing qualifies.
// output: [9]
// args: [[-3, -8, -1, -6, -4]]
// expect: [-1, -3, -3, -4, -6, -6, -8, -8, "-Infinity"]
function kernel(a) {
  let best = -Infinity;
  for (let i = 0; i < 5; i++) {
    if (a[i] < -this.thread.x && a[i] > best) best = a[i];
  }
  return best;
}

// case: rounding-specials
// about: floor, ceil, round and trunc keep NaN, infinities, huge values and the sign of zero.
// output: [12]
// args: [["NaN", "Infinity", "-Infinity", 0, -0, 0.25, -0.25, -0.5, -0.75, 2.5, -3.5, 1099511627776]]
// expect: [["NaN", "NaN", "NaN", "NaN"], ["Infinity", "Infinity", "Infinity", "Infinity"],
//   ["-Infinity", "-Infinity", "-Infinity", "-Infinity"], [0, 0, 0, 0], [-0, -0, -0, -0], [0, 1, 0, 0],
//   [-1, -0, -0, -0], [-1, -0, -0, -0], [-1, -0, -1, -0], [2, 3, 3, 2], [-4, -3, -3, -3],
//   [1099511627776, 1099511627776, 1099511627776, 1099511627776]]
// signedZeros: true
function kernel(a) {
  const v = a[this.thread.x];
  return [Math.floor(v), Math.ceil(v), Math.round(v), Math.trunc(v)];
}

// case: round-just-below-half
// about: Math.round is not the floor of its argument plus one half.
// precision: double
// output: [3]
// args: [[0.49999999999999994, 4503599627370497, -4503599627370497]]
// expect: [0, 7, -7]
function kernel(a) {
  return Math.round(a[this.thread.x]) % 10;
}

// case: abs-sign-sqrt-specials
// about: abs, sign and sqrt keep NaN, and sign and sqrt keep a negative zero.
// output: [8]
// args: [["NaN", "Infinity", "-Infinity", 0, -0, 6.25, -4, 9.094947017729282e-13]]
// expect: [["NaN", "NaN", "NaN"], ["Infinity", 1, "Infinity"], ["Infinity", -1, "NaN"], [0, 0, 0],
//   [0, -0, -0], [6.25, 1, 2.5], [4, -1, "NaN"], [9.094947017729282e-13, 1, 9.5367431640625e-7]]
// signedZeros: true
function kernel(a) {
  const v = a[this.thread.x];
  return [Math.abs(v), Math.sign(v), Math.sqrt(v)];
}

// case: min-max-zeros
// about: Math.min and Math.max put -0 below 0, in either order.
// output: [4]
// args: [[0, -0, -0, 0], [-0, 0, -0, 0]]
// expect: [[-0, 0], [-0, 0], [-0, -0], [0, 0]]
// signedZeros: true
function kernel(a, b) {
  return [Math.min(a[this.thread.x], b[this.thread.x]), Math.max(a[this.thread.x], b[this.thread.x])];
}

// case: min-max-few-arguments
// about: With no argument Math.min and Math.max give an infinity, and with one they give it back.
// output: [2]
// expect: [["Infinity", "-Infinity", 0, 0.5], ["Infinity", "-Infinity", 1, 1.5]]
function kernel() {
  return [Math.min(), Math.max(), Math.min(this.thread.x), Math.max(this.thread.x + 0.5)];
}

// case: clamp-keeps-nan
// about: A clamp between literals lets NaN through.
// output: [6]
// args: [["NaN", "-Infinity", "Infinity", -3, 0.5, 3]]
// expect: ["NaN", 0, 1, 0, 0.5, 1]
function kernel(a) {
  return Math.min(Math.max(a[this.thread.x], 0), 1);
}

// case: fround
// about: Math.fround rounds to float32 in either precision.
// output: [7]
// args: [{"type": "Float64Array", "data": [0.1, 16777217, 1e+39, -1e+39, -0, "NaN", 1e-60]}]
// expect: [0.10000000149011612, 16777216, "Infinity", "-Infinity", -0, "NaN", 0]
// signedZeros: true
function kernel(a) {
  return Math.fround(a[this.thread.x]);
}

// case: math-on-wholes
// about: The exact functions accept whole arguments.
// output: [5]
// expect: [[-1, 2, -4, 2], [-1, 1, -2, 1], [0, 0, 0, 0], [1, 1, 2, 1], [1, 2, 4, 2]]
function kernel() {
  const v = this.thread.x - 2;
  return [Math.sign(v), Math.abs(v), Math.round(v) + Math.ceil(v), Math.sqrt(v * v)];
}

// case: math-constants
// about: All eight constants of Math.
// output: [2]
// expect: [[2.718281828459045, 3.141592653589793, 1.4142135623730951, 0.7071067811865476],
//   [0.6931471805599453, 2.302585092994046, 1.4426950408889634, 0.4342944819032518]]
// tolerance: 1e-7
function kernel() {
  if (this.thread.x === 0) return [Math.E, Math.PI, Math.SQRT2, Math.SQRT1_2];
  return [Math.LN2, Math.LN10, Math.LOG2E, Math.LOG10E];
}

// case: number-constants
// about: The constants of Number that both precisions can hold.
// output: [2]
// expect: [["Infinity", "-Infinity", "NaN", "NaN"], [2.220446049250313e-16, 991, -991, "-Infinity"]]
function kernel() {
  if (this.thread.x === 0) return [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY, Number.NaN, NaN];
  return [Number.EPSILON, Number.MAX_SAFE_INTEGER % 1000, Number.MIN_SAFE_INTEGER % 1000, -Infinity];
}

// case: number-extremes
// about: Number.MAX_VALUE and Number.MIN_VALUE are those of float64.
// precision: double
// output: [1]
// expect: [[179769313.48623157, 4.940656458412466e-24, "Infinity"]]
function kernel() {
  return [Number.MAX_VALUE / 1e300, Number.MIN_VALUE * 1e300, Number.MAX_VALUE * 2];
}

// case: max-value-as-start
// about: A search for a minimum may start from Number.MAX_VALUE in either precision.
// output: [3]
// args: [[7.5, 2.5, 4]]
// expect: [7.5, 2.5, 2.5]
function kernel(a) {
  let best = Number.MAX_VALUE;
  for (let i = 0; i <= this.thread.x; i++) if (a[i] < best) best = a[i];
  return best;
}

// case: is-nan-and-is-finite
// about: isNaN and isFinite, alone and as members of Number.
// output: [5]
// args: [["NaN", "Infinity", "-Infinity", 0, 1.7014118346046923e+38]]
// expect: [[1, 0, 1, 0], [0, 0, 0, 0], [0, 0, 0, 0], [0, 1, 0, 1], [0, 1, 0, 1]]
function kernel(a) {
  const v = a[this.thread.x];
  return [isNaN(v), isFinite(v), Number.isNaN(v), Number.isFinite(v)];
}

// case: random-in-range
// about: Math.random() is at least 0 and below 1, and differs from one draw to the next.
// output: [131, 5]
function kernel() {
  const first = Math.random();
  let inside = 0;
  let changed = false;
  for (let i = 0; i < 8; i++) {
    const r = Math.random();
    if (r >= 0 && r < 1) inside++;
    if (r !== first) changed = true;
  }
  return [inside, changed];
}

// case: random-stream
// about: A seeded stream is the same on every device, though cells draw different numbers of times.
// departs: the stream is Weft's own
// output: [67, 5]
// seed: 7
function kernel() {
  let sum = 0;
  for (let i = 0; i < (this.thread.x + this.thread.y) % 4; i++) {
    if (Math.random() < 0.5) sum += Math.random();
  }
  return [sum, Math.random()];
}

// case: small-powers
// about: Powers that are multiplied out keep JavaScript's signs, and its answers for 0 and the infinities.
// output: [7]
// args: [[2, -2, 0.25, 0, "Infinity", "-Infinity", "NaN"]]
// expect: [[8, 256, 0.5, 0.25], [-8, 256, -0.5, 0.25], [0.015625, 0.0000152587890625, 4, 16],
//   [0, 0, "Infinity", "Infinity"], ["Infinity", "Infinity", 0, 0], ["-Infinity", "Infinity", 0, 0],
//   ["NaN", "NaN", "NaN", "NaN"]]
function kernel(a) {
  const v = a[this.thread.x];
  const eight = 8;
  return [v ** 3, Math.pow(v, eight), v ** -1, Math.pow(v, -2)];
}

// case: power-of-a-half
// about: A power of one half is positive for minus Infinity, unlike the square root.
// output: [5]
// args: [[6.25, -1, 0, "Infinity", "-Infinity"]]
// expect: [2.5, "NaN", 0, "Infinity", "Infinity"]
function kernel(a) {
  return a[this.thread.x] ** 0.5;
}

// case: powers-of-halves
// about: Powers that are computed from a square root keep JavaScript's answers at the ends of the range.
// output: [6]
// args: [[4, -1, 0, "Infinity", "-Infinity", "NaN"]]
// expect: [[8, 0.5, 0.125], ["NaN", "NaN", "NaN"], [0, "Infinity", "Infinity"], ["Infinity", 0, 0], ["Infinity", 0, 0],
//   ["NaN", "NaN", "NaN"]]
function kernel(a) {
  const v = a[this.thread.x];
  return [v ** 1.5, Math.pow(v, -0.5), v ** -1.5];
}
