// Arithmetic operators, on ordinary and special values.

// case: thread-times-fraction
// about: A thread index multiplied by a fractional argument keeps the fraction in either operand order.
// output: [19]
// args: [1.75]
// expect: [0, 176.75, 353.5, 530.25, 707, 883.75, 1060.5, 1237.25, 1414, 1590.75, 1767.5, 1944.25, 2121,
//   2297.75, 2474.5, 2651.25, 2828, 3004.75, 3181.5]
function kernel(gain) {
  const left = this.thread.x * gain;
  const right = gain * this.thread.x;
  return left * 100 + right;
}

// case: loop-counter-in-fraction
// about: A loop counter multiplied, divided and added with fractions behaves as an ordinary number.
// output: [7]
// args: [0.25]
// expect: [25.5, 26.5, 27.5, 28.5, 29.5, 30.5, 31.5]
function kernel(step) {
  let t = this.thread.x;
  for (let i = 0; i < 6; i++) {
    t += i * step + i / 4 + (i + 0.5);
  }
  return t;
}

// case: whole-variable-takes-fraction
// about: A variable that starts as a thread index can later hold a fraction.
// output: [13]
// expect: [0.1875, 0.5625, 0.9375, 1.3125, 1.6875, 2.0625, 2.4375, 2.8125, 3.1875, 3.5625, 3.9375, 4.3125,
//   4.6875]
function kernel() {
  let v = this.thread.x;
  v += 0.5;
  v /= 4;
  v *= 1.5;
  return v;
}

// case: whole-constants-with-fractions
// about: Whole-number constants mix with fractional literals and divide without truncation.
// output: [11]
// constants: {"span": 9, "parts": 4}
// expect: [8.25, 8.5, 8.75, 9, 9.25, 9.5, 9.75, 10, 10.25, 10.5, 10.75]
function kernel() {
  return this.constants.span * 0.25 + (2 - 0.5) * this.constants.parts + this.thread.x / this.constants.parts;
}

// case: compare-index-with-fraction
// about: A thread index is compared with a fractional limit without truncating the limit.
// output: [9]
// args: [3.5]
// expect: [1, 1, 1, 1, 10, 10, 10, 10, 10]
function kernel(limit) {
  let r = 0;
  if (this.thread.x < limit) r += 1;
  if (this.thread.x >= limit) r += 10;
  if (this.thread.x === limit) r += 100;
  return r;
}

// case: remainder-by-variable
// about: Exact multiples leave a remainder of zero when the divisor is an argument.
// output: [45, 3]
// args: [[3, 7, 41]]
// expect: [[0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1,
//   0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0],
//   [0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0,
//   1, 0, 1, 0, 1, 0, 1, 0, 1, 0],
//   [0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0,
//   1, 0, 1, 0, 1, 0, 1, 0, 1, 0]]
function kernel(d) {
  const m = d[this.thread.y];
  return (this.thread.x * m + (this.thread.x % 2)) % m;
}

// case: remainder-negative-and-fractional
// about: The remainder takes the sign of the dividend and keeps fractions.
// output: [10]
// args: [[-7, 7, -7, 7, -5.5, 5.5, 0.75, -0.75, -9, 10.25], [3, -3, -3, 3, 2, -2, 0.5, 0.5, 3, 1.5]]
// expect: [-1, 1, -1, 1, -1.5, 1.5, 0.25, -0.25, 0, 1.25]
function kernel(a, b) {
  return a[this.thread.x] % b[this.thread.x];
}

// case: divide-negative-and-huge
// about: Negative and very large whole numbers divide to the true fractional quotient.
// output: [7]
// args: [[-300, -7, 9, -123000, 60000000000, -9000000000000, 5],
//   [-400, 2, -4, -492000, 40000000000, 3000000000, 8000000000]]
// expect: [0.75, -3.5, -2.25, 0.25, 1.5, -3000, 6.25e-10]
// tolerance: 0.000001
function kernel(a, b) {
  return a[this.thread.x] / b[this.thread.x];
}

// case: exponent-operator
// about: The ** operator groups to the right and accepts negative bases and exponents.
// output: [7]
// args: [[-3, -2, -0.5, 0.5, 1.5, 2, 4]]
// expect: [-23.566891803404978, -4.428002914516087, 7.196997085483913, 7.446997085483913, 7.141441529928358,
//   11.571997085483913, 67.38449708548391]
// tolerance: 0.0001
// transcendental: true
function kernel(a) {
  const v = a[this.thread.x];
  return v ** 3 + v ** -2 + 2 ** (3 ** 0.5);
}

// case: divide-by-zero-and-nan-test
// about: Division by zero gives signed Infinity or NaN, and NaN differs from itself.
// output: [5]
// args: [[1, -1, 0, 6, 0], [0, 0, 0, 4, 2]]
// expect: ["Infinity", "-Infinity", -7, 1.5, 0]
function kernel(a, b) {
  const q = a[this.thread.x] / b[this.thread.x];
  return q !== q ? -7 : q;
}

// case: huge-and-tiny-literals
// about: Literals and constants with large and small exponents compile to the right values.
// output: [5]
// constants: {"unit": 1e+23}
// expect: [204.00000000000003, 404.00000000000006, 604.0000000000001, 804.0000000000001, 1004.0000000000001]
// tolerance: 0.00001
function kernel() {
  const far = 2e25;
  return (far / this.constants.unit) * (this.thread.x + 1) + 4e-9 * 1e9;
}

// case: minus-a-negative
// about: Subtracting a negative constant or a negated value is not read as a decrement.
// output: [9]
// constants: {"shift": -0.75}
// expect: [15.75, 126.75, 237.75, 348.75, 459.75, 570.75, 681.75, 792.75, 903.75]
function kernel() {
  const v = this.thread.x;
  return (v - this.constants.shift) + (v - -1.5) * 10 + - -v * 100;
}

// case: add-and-subtract-specials
// about: Sums and differences keep NaN, infinities and the sign of zero.
// output: [9]
// args: [[0, -0, -0, 0, "Infinity", "Infinity", "NaN", 1.5, "-Infinity"],
//   [0, -0, 0, -0, "Infinity", "-Infinity", 1, -1.5, 2]]
// expect: [[0, 0], [-0, 0], [0, -0], [0, 0], ["Infinity", "NaN"], ["NaN", "Infinity"], ["NaN", "NaN"],
//   [0, 3], ["-Infinity", "-Infinity"]]
// signedZeros: true
function kernel(a, b) {
  return [a[this.thread.x] + b[this.thread.x], a[this.thread.x] - b[this.thread.x]];
}

// case: multiply-and-divide-specials
// about: Products and quotients keep NaN, infinities and the sign of zero.
// output: [10]
// args: [[0, -0, 0, "Infinity", "-Infinity", 3, -3, "NaN", -0, 6],
//   [-2, -0, "Infinity", "Infinity", 2, -0, "Infinity", 1, 5, -4]]
// expect: [[-0, -0], [0, "NaN"], ["NaN", 0], ["Infinity", "NaN"], ["-Infinity", "-Infinity"],
//   [-0, "-Infinity"], ["-Infinity", -0], ["NaN", "NaN"], [-0, -0], [-24, -1.5]]
// signedZeros: true
function kernel(a, b) {
  return [a[this.thread.x] * b[this.thread.x], a[this.thread.x] / b[this.thread.x]];
}

// case: remainder-specials
// about: A remainder by zero or of an infinity is NaN, by an infinity the dividend, and a zero keeps its
//   sign.
// output: [10]
// args: [[5, "Infinity", 5.5, -5.5, -0, 0, -4.5, "NaN", 1, 0],
//   [0, 2, "Infinity", "-Infinity", 3, -3, 1.5, 2, "NaN", 0]]
// expect: ["NaN", "NaN", 5.5, -5.5, -0, 0, -0, "NaN", "NaN", "NaN"]
// signedZeros: true
function kernel(a, b) {
  return a[this.thread.x] % b[this.thread.x];
}

// case: remainder-of-huge-quotient
// about: A remainder is exact however large the quotient.
// output: [5]
// args: [[1.2676506002282294e+30, -1.1805916207174113e+21, 1099511627776, 16777215, 10000000000],
//   [7, 3.5, 0.75, 0.375, 1.25]]
// expect: [2, -2, 0.25, 0, 0]
function kernel(a, b) {
  return a[this.thread.x] % b[this.thread.x];
}

// case: negate-and-plus
// about: Negation flips the sign of a zero, unlike subtraction from zero, and unary plus changes nothing.
// output: [6]
// args: [[0, -0, 2.5, "Infinity", "-Infinity", "NaN"]]
// expect: [[-0, 0, 0], [0, -0, 0], [-2.5, 2.5, -2.5], ["-Infinity", "Infinity", "-Infinity"],
//   ["Infinity", "-Infinity", "Infinity"], ["NaN", "NaN", "NaN"]]
// signedZeros: true
function kernel(a) {
  const v = a[this.thread.x];
  return [-v, +v, 0 - v];
}

// case: identities-that-do-not-hold
// about: Adding zero, multiplying by zero and cancelling a value with itself cannot be folded away.
// output: [6]
// args: [[-0, 0, -2.5, "Infinity", "NaN", 4]]
// expect: [[0, -0, 0, "NaN"], [0, 0, 0, "NaN"], [-2.5, -0, 0, 1], ["Infinity", "NaN", "NaN", "NaN"],
//   ["NaN", "NaN", "NaN", "NaN"], [4, 0, 0, 1]]
// signedZeros: true
function kernel(a) {
  const v = a[this.thread.x];
  return [v + 0, v * 0, v - v, v / v];
}

// case: literal-specials
// about: Arithmetic on literals alone gives the same special values as on data.
// output: [2]
// expect: [["Infinity", "-Infinity", "NaN", "-Infinity"], ["NaN", "NaN", -0, -0]]
// signedZeros: true
function kernel() {
  return this.thread.x === 0 ? [1 / 0, -1 / 0, 0 / 0, 1 / -0] : [Infinity - Infinity, 5 % 0, -0, -0.5 * 0];
}

// case: power-specials
// about: JavaScript's ** differs from C's pow: 1 to the power NaN and -1 to an infinite power are NaN.
// output: [17]
// args: [[1, 1, -1, "NaN", "NaN", 0, -0, -0, -0, -8, "-Infinity", "-Infinity", 0.5, 2, 2, "Infinity", -2],
//   ["NaN", "Infinity", "-Infinity", 0, 1, -1, -1, 3, 0.5, 0.5, 3, 0.5, "Infinity", "Infinity", "-Infinity",
//   -2, 3]]
// expect: [["NaN", "NaN"], ["NaN", "NaN"], ["NaN", "NaN"], [1, 1], ["NaN", "NaN"], ["Infinity", "Infinity"],
//   ["-Infinity", "-Infinity"], [-0, -0], [0, 0], ["NaN", "NaN"], ["-Infinity", "-Infinity"],
//   ["Infinity", "Infinity"], [0, 0], ["Infinity", "Infinity"], [0, 0], [0, 0], [-8, -8]]
// tolerance: 0.00001
// transcendental: true
// signedZeros: true
function kernel(a, b) {
  return [a[this.thread.x] ** b[this.thread.x], Math.pow(a[this.thread.x], b[this.thread.x])];
}

// case: power-with-literal-exponent
// about: Literal exponents keep the special values of **, which for one half are not those of a square root.
// output: [7]
// args: [["-Infinity", -0, 0, 4, -4, "Infinity", "NaN"]]
// expect: [["Infinity", "Infinity", 1, -0], [0, 0, 1, "-Infinity"], [0, 0, 1, "Infinity"], [2, 16, 1, 0.25],
//   ["NaN", 16, 1, -0.25], ["Infinity", "Infinity", 1, 0], ["NaN", "NaN", 1, "NaN"]]
// tolerance: 0.00001
// transcendental: true
// signedZeros: true
function kernel(a) {
  const v = a[this.thread.x];
  return [v ** 0.5, v ** 2, v ** 0, v ** -1];
}

// case: arithmetic-assignments
// about: Each arithmetic compound assignment works on a variable.
// output: [9]
// expect: [14.0625, 0.0625, 3.0625, 10.5625, 22.5625, 1.5625, 7.5625, 18.0625, 0.5625]
// tolerance: 0.00001
// transcendental: true
function kernel() {
  let v = this.thread.x;
  v += 3;
  v -= 0.5;
  v *= 6;
  v /= 4;
  v %= 5;
  v **= 2;
  return v;
}

// case: steps-on-fractions
// about: ++ and -- keep a fraction, and give the old or the new value by their position.
// output: [3]
// args: [[0.5, -1.25, 7]]
// expect: [[0.5, 2.5, 2.5, 0.5], [-1.25, 0.75, 0.75, -1.25], [7, 9, 9, 7]]
function kernel(a) {
  let v = a[this.thread.x];
  return [v++, ++v, v--, --v];
}

// case: precedence
// about: Operators bind and group as in JavaScript.
// output: [9]
// expect: [[18, 0, 10, 2], [17, 8, 13, 2], [16, 16, 8, 2], [15, 24, 11, 1], [14, 32, 12, 1], [13, 40, 9, 1],
//   [12, 48, 10, 2], [11, 56, 13, 2], [10, 64, 8, 2]]
function kernel() {
  const x = this.thread.x;
  return [20 - x - 3 * 2 % 4, 64 / 4 / 2 * x, 1 << x % 3 + 1 | 1 & x ^ 8, x > 2 === x < 6 || x && !x ? 1 : 2];
}

// case: no-reassociation
// about: A small term added to a huge one is lost before the huge one is taken away.
// output: [3]
// args: [[1.2089258196146292e+24, 1024, -1.2379400392853803e+27], [1.5, 1.5, 0.25]]
// expect: [0, 1.5, 0]
function kernel(a, b) {
  return a[this.thread.x] + b[this.thread.x] - a[this.thread.x];
}

// case: sum-keeps-its-order
// about: A loop adds its terms in order, so small terms between two huge ones are lost.
// output: [2]
// args: [[1.2089258196146292e+24, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, -1.2089258196146292e+24, 1, 0.5]]
// expect: [1.5, 1.5]
function kernel(a) {
  let sum = this.thread.x;
  for (let i = 0; i < 18; i++) sum += a[i];
  return sum;
}

// case: division-is-not-by-reciprocal
// about: Dividing by a literal is correctly rounded, which multiplying by its reciprocal is not.
// output: [67]
function kernel() {
  const v = this.thread.x + 0.5;
  return [(v * 49) / 49, (v * 41) / 41, (v * 47) / 47];
}

// case: single-precision-rounds
// about: The default arithmetic has 24 bits, and overflows past about 3.4e38.
// departs: arithmetic is float32
// precision: single
// output: [1]
// args: [[16777216, 0.25, 1.2676506002282294e+30]]
// expect: [[0, "Infinity"]]
function kernel(a) {
  return [a[0] + a[1] - a[0], (a[2] * a[2]) / a[2]];
}

// case: double-precision-keeps-53-bits
// about: Double precision keeps small terms, huge products and subnormals.
// precision: double
// output: [1]
// args: [[16777216, 0.1, 1.2676506002282294e+30, 5e-324]]
// expect: [[0.10000000149011612, 1.2676506002282294e+30, 4]]
function kernel(a) {
  return [a[0] + a[1] - a[0], (a[2] * a[2]) / a[2], (a[3] * 4) / a[3]];
}

// case: double-precision-never-fuses
// about: In double precision a product is rounded before it is added.
// precision: double
// output: [3]
// args: [[0.1, 0.3333333333333333, 1.0000000009313226], [10, 3, 0.9999999990686774]]
// expect: [0, 0, 0]
function kernel(a, b) {
  return a[this.thread.x] * b[this.thread.x] - 1;
}

// case: inexact-fractions
// about: Fractions that neither precision holds exactly round the same way on every device.
// output: [67]
// args: [0.7]
// tolerance: 0.00001
function kernel(gain) {
  let v = this.thread.x * 0.1 + 0.3;
  for (let i = 0; i < 5; i++) v = v * gain + Math.sqrt(v) / 3;
  return v;
}

// case: remainder-by-fractions-with-long-quotients
// about: `%` is exact where the quotient times the divisor has more bits than the type.
// output: [67]
// args: [{"type": "Float32Array", "size": [67], "random": [-100000, 100000, 0.125]},
//   {"type": "Float32Array", "size": [67], "random": [0.0625, 1, 0.00000095367431640625]}]
function kernel(a, b) {
  return a[this.thread.x] % b[this.thread.x];
}

// case: equal-products-cancel
// about: Neither product is contracted with the difference into an FMA.
// output: [1]
// args: [[0.7], [0.7]]
// expect: [0]
function kernel(a, b) {
  return Math.sqrt(a[0] * a[0] - b[0] * b[0]);
}

// case: equal-products-cancel-in-a-sum
// about: A sum that gains and loses products is not contracted into FMAs.
// output: [1]
// args: [[0.7, 0.3, 0.9], [0.7, 0.3, 0.9]]
// expect: [0]
function kernel(a, b) {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum = sum + a[i] * a[i] - b[i] * b[i];
  return sum;
}

// case: huge-start-of-a-minimum
// about: A literal past float32 may stand as Infinity.
// output: [2]
// args: [[2.5, 0.5, 1.5]]
// expect: [-1, 0.5]
function kernel(a) {
  let best = 1e300;
  for (let i = 0; i < 3 * this.thread.x; i++) if (a[i] < best) best = a[i];
  return best === 1e300 ? -1 : best;
}
