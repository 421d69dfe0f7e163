// The Math functions that are approximated, each on special values and across its range.

// case: pow-negative-base
// about: Math.pow of a negative base with a whole exponent from a loop has the right sign.
// output: [6]
// args: [[-0.5, -2, -3, 1.25, -2.5, 3]]
// expect: [0.65625, -21, -182, 11.2587890625, -69.46875, 364]
// tolerance: 0.0001
// transcendental: true
function kernel(a) {
  let s = 0;
  for (let e = 0; e < 6; e++) s += Math.pow(a[this.thread.x], e);
  return s;
}

// case: atan2-quadrants-and-axes
// about: Math.atan2 is right in all four quadrants and on the axes.
// output: [9]
// args: [[1, 2, -3, -1, 2, -2, 0, 0, 0], [2, -1, -2, 4, 0, 0, -3, 5, 0]]
// expect: [10.463647609000805, 12.034443935795704, 7.841201069657536, 9.755021336873137, 11.570796326794897,
//   8.429203673205103, 13.141592653589793, 10, 10]
// tolerance: 0.0001
// transcendental: true
function kernel(y, x) {
  return Math.atan2(y[this.thread.x], x[this.thread.x]) + 10;
}

// case: hypot-and-clz32
// about: Math.hypot and Math.clz32 are available like the other Math functions.
// output: [9]
// expect: [37, 36.099019513592786, 35.3851648071345, 35.8309518948453, 35.40312423743285, 36.071067811865476,
//   36.810249675906654, 37.60232526704263, 37.4339811320566]
// tolerance: 0.00001
// transcendental: true
function kernel() {
  return Math.hypot(this.thread.x, 3, 4) + Math.clz32(this.thread.x);
}

// case: tanh-and-cbrt-at-extremes
// about: Math.tanh saturates for large inputs and Math.cbrt accepts negative ones.
// output: [7]
// args: [[-1000, -125, -8, 0.125, 27, 64, 512]]
// expect: [[-1, -10], [-1, -5], [-0.9999997749296758, -2], [0.1243530017715962, 0.5], [1, 3], [1, 4], [1, 8]]
// tolerance: 0.0001
// transcendental: true
function kernel(a) {
  return [Math.tanh(a[this.thread.x]), Math.cbrt(a[this.thread.x])];
}

// case: sin
// output: [10]
// args: [["NaN", "Infinity", "-Infinity", 0, -0, 0.5, -3, 9.5367431640625e-7, 100, 1000000]]
// expect: ["NaN", "NaN", "NaN", 0, -0, 0.479425538604203, -0.1411200080598672, 9.536743164061055e-7,
//   -0.5063656411097588, -0.34999350217129294]
// tolerance: 0.00001
// transcendental: true
// signedZeros: true
function kernel(a) {
  return Math.sin(a[this.thread.x]);
}

// case: cos
// output: [10]
// args: [["NaN", "Infinity", "-Infinity", 0, -0, 0.5, -3, 9.5367431640625e-7, 100, 1000000]]
// expect: ["NaN", "NaN", "NaN", 1, 1, 0.8775825618903728, -0.9899924966004454, 0.9999999999995453,
//   0.8623188722876839, 0.9367521275331447]
// tolerance: 0.00001
// transcendental: true
// signedZeros: true
function kernel(a) {
  return Math.cos(a[this.thread.x]);
}

// case: tan
// output: [10]
// args: [["NaN", "Infinity", "-Infinity", 0, -0, 0.5, -1.5, 9.5367431640625e-7, 100, 1000000]]
// expect: ["NaN", "NaN", "NaN", 0, -0, 0.5463024898437905, -14.101419947171719, 9.53674316406539e-7,
//   -0.5872139151569291, -0.373624453987599]
// tolerance: 0.00001
// transcendental: true
// signedZeros: true
function kernel(a) {
  return Math.tan(a[this.thread.x]);
}

// case: asin
// output: [10]
// args: [["NaN", "Infinity", "-Infinity", 0, -0, 0.5, -1, 1, 1.5, 9.5367431640625e-7]]
// expect: ["NaN", "NaN", "NaN", 0, -0, 0.5235987755982989, -1.5707963267948966, 1.5707963267948966, "NaN",
//   9.536743164063946e-7]
// tolerance: 0.00001
// transcendental: true
// signedZeros: true
function kernel(a) {
  return Math.asin(a[this.thread.x]);
}

// case: acos
// output: [10]
// args: [["NaN", "Infinity", "-Infinity", 0, -0, 0.5, -1, 1, -1.5, 0.9990234375]]
// expect: ["NaN", "NaN", "NaN", 1.5707963267948966, 1.5707963267948966, 1.0471975511965979,
//   3.141592653589793, 0, "NaN", 0.04419777114571532]
// tolerance: 0.00001
// transcendental: true
// signedZeros: true
function kernel(a) {
  return Math.acos(a[this.thread.x]);
}

// case: atan
// output: [9]
// args: [["NaN", "Infinity", "-Infinity", 0, -0, 0.5, -1, 9.5367431640625e-7, 1000000]]
// expect: ["NaN", 1.5707963267948966, -1.5707963267948966, 0, -0, 0.4636476090008061, -0.7853981633974483,
//   9.536743164059608e-7, 1.5707953267948966]
// tolerance: 0.00001
// transcendental: true
// signedZeros: true
function kernel(a) {
  return Math.atan(a[this.thread.x]);
}

// case: sinh
// output: [10]
// args: [["NaN", "Infinity", "-Infinity", 0, -0, 0.5, -3, 9.5367431640625e-7, 89, -1000]]
// expect: ["NaN", "Infinity", "-Infinity", 0, -0, 0.5210953054937474, -10.017874927409903,
//   9.536743164063946e-7, 2.2448064095871724e+38, "-Infinity"]
// tolerance: 0.00001
// transcendental: true
// signedZeros: true
function kernel(a) {
  return Math.sinh(a[this.thread.x]);
}

// case: cosh
// output: [10]
// args: [["NaN", "Infinity", "-Infinity", 0, -0, 0.5, -3, 9.5367431640625e-7, 89, -1000]]
// expect: ["NaN", "Infinity", "Infinity", 1, 1, 1.1276259652063807, 10.067661995777765, 1.0000000000004547,
//   2.2448064095871724e+38, "Infinity"]
// tolerance: 0.00001
// transcendental: true
// signedZeros: true
function kernel(a) {
  return Math.cosh(a[this.thread.x]);
}

// case: tanh
// output: [10]
// args: [["NaN", "Infinity", "-Infinity", 0, -0, 0.5, -3, 9.5367431640625e-7, 100, -1000]]
// expect: ["NaN", 1, -1, 0, -0, 0.46211715726000974, -0.9950547536867305, 9.536743164059608e-7, 1, -1]
// tolerance: 0.00001
// transcendental: true
// signedZeros: true
function kernel(a) {
  return Math.tanh(a[this.thread.x]);
}

// case: asinh
// output: [9]
// args: [["NaN", "Infinity", "-Infinity", 0, -0, 0.5, -3, 9.5367431640625e-7, 1.2676506002282294e+30]]
// expect: ["NaN", "Infinity", "-Infinity", 0, -0, 0.48121182505960347, -1.8184464592320668,
//   9.536743164061055e-7, 70.00786523655448]
// tolerance: 0.00001
// transcendental: true
// signedZeros: true
function kernel(a) {
  return Math.asinh(a[this.thread.x]);
}

// case: acosh
// output: [10]
// args: [["NaN", "Infinity", "-Infinity", 0, -0, 0.5, 1, 1.0009765625, 3, 1.2676506002282294e+30]]
// expect: ["NaN", "Infinity", "NaN", "NaN", "NaN", "NaN", 0, 0.044190578083110096, 1.7627471740390859,
//   70.00786523655448]
// tolerance: 0.00001
// transcendental: true
// signedZeros: true
function kernel(a) {
  return Math.acosh(a[this.thread.x]);
}

// case: atanh
// output: [10]
// args: [["NaN", "Infinity", "-Infinity", 0, -0, 0.5, -1, 1, 1.5, 9.5367431640625e-7]]
// expect: ["NaN", "NaN", "NaN", 0, -0, 0.5493061443340548, "-Infinity", "Infinity", "NaN",
//   9.53674316406539e-7]
// tolerance: 0.00001
// transcendental: true
// signedZeros: true
function kernel(a) {
  return Math.atanh(a[this.thread.x]);
}

// case: exp
// output: [12]
// args: [["NaN", "Infinity", "-Infinity", 0, -0, 1, -3.5, 9.5367431640625e-7, 88, -80, 1000, -1000]]
// expect: ["NaN", "Infinity", 0, 1, 1, 2.718281828459045, 0.0301973834223185, 1.0000009536747712,
//   1.6516362549940018e+38, 1.804851387845415e-35, "Infinity", 0]
// tolerance: 0.00001
// transcendental: true
// signedZeros: true
function kernel(a) {
  return Math.exp(a[this.thread.x]);
}

// case: expm1
// output: [11]
// args: [["NaN", "Infinity", "-Infinity", 0, -0, 1, -3.5, 9.313225746154785e-10, 88, 1000, -1000]]
// expect: ["NaN", "Infinity", -1, 0, -0, 1.718281828459045, -0.9698026165776815, 9.313225750491594e-10,
//   1.6516362549940018e+38, "Infinity", -1]
// tolerance: 0.00001
// transcendental: true
// signedZeros: true
function kernel(a) {
  return Math.expm1(a[this.thread.x]);
}

// case: log
// output: [11]
// args: [["NaN", "Infinity", "-Infinity", 0, -0, 1, -1, 0.9990234375, 10, 1.2676506002282294e+30,
//   7.888609052210118e-31]]
// expect: ["NaN", "Infinity", "NaN", "-Infinity", "-Infinity", 0, "NaN", -0.0009770396478266127,
//   2.302585092994046, 69.31471805599453, -69.31471805599453]
// tolerance: 0.00001
// transcendental: true
// signedZeros: true
function kernel(a) {
  return Math.log(a[this.thread.x]);
}

// case: log2
// output: [11]
// args: [["NaN", "Infinity", "-Infinity", 0, -0, 1, -1, 8, 10, 1.2676506002282294e+30,
//   7.888609052210118e-31]]
// expect: ["NaN", "Infinity", "NaN", "-Infinity", "-Infinity", 0, "NaN", 3, 3.321928094887362, 100, -100]
// tolerance: 0.00001
// transcendental: true
// signedZeros: true
function kernel(a) {
  return Math.log2(a[this.thread.x]);
}

// case: log10
// output: [10]
// args: [["NaN", "Infinity", "-Infinity", 0, -0, 1, -1, 1000, 0.5, 1.2676506002282294e+30]]
// expect: ["NaN", "Infinity", "NaN", "-Infinity", "-Infinity", 0, "NaN", 3, -0.3010299956639812,
//   30.10299956639812]
// tolerance: 0.00001
// transcendental: true
// signedZeros: true
function kernel(a) {
  return Math.log10(a[this.thread.x]);
}

// case: log1p
// output: [10]
// args: [["NaN", "Infinity", "-Infinity", 0, -0, 1, -1, -2, 9.313225746154785e-10, 1.2676506002282294e+30]]
// expect: ["NaN", "Infinity", "NaN", 0, -0, 0.6931471805599453, "-Infinity", "NaN", 9.313225741817976e-10,
//   69.31471805599453]
// tolerance: 0.00001
// transcendental: true
// signedZeros: true
function kernel(a) {
  return Math.log1p(a[this.thread.x]);
}

// case: cbrt
// output: [9]
// args: [["NaN", "Infinity", "-Infinity", 0, -0, -27, 2, 0.125, 1.2676506002282294e+30]]
// expect: ["NaN", "Infinity", "-Infinity", 0, -0, -3, 1.2599210498948732, 0.5, 10822639409.68093]
// tolerance: 0.00001
// transcendental: true
// signedZeros: true
function kernel(a) {
  return Math.cbrt(a[this.thread.x]);
}

// case: atan2-specials
// about: Math.atan2 follows the signs of zeros and infinities.
// output: [12]
// args: [[0, -0, 0, -0, "Infinity", "-Infinity", "Infinity", 1, -1, 1, "NaN", 1],
//   [0, 0, -0, -0, "Infinity", "-Infinity", 1, "Infinity", "-Infinity", -0, 1, "NaN"]]
// expect: [0, -0, 3.141592653589793, -3.141592653589793, 0.7853981633974483, -2.356194490192345,
//   1.5707963267948966, 0, -3.141592653589793, 1.5707963267948966, "NaN", "NaN"]
// tolerance: 0.00001
// transcendental: true
// signedZeros: true
function kernel(y, x) {
  return Math.atan2(y[this.thread.x], x[this.thread.x]);
}

// case: hypot-specials
// about: Math.hypot puts an infinity before NaN, and does not overflow or underflow on the way.
// output: [7]
// args: [["Infinity", "NaN", "NaN", -0, -3, 3.802951800684688e+30, 2.3665827156630354e-30],
//   ["NaN", "-Infinity", 1, -0, 4, 5.070602400912918e+30, 3.1554436208840472e-30]]
// expect: [["Infinity", "Infinity", "Infinity"], ["Infinity", "NaN", "Infinity"], ["NaN", "NaN", "NaN"],
//   [0, 0, 0], [5, 3, 5], [6.338253001141147e+30, 3.802951800684688e+30, 6.338253001141147e+30],
//   [3.944304526105059e-30, 2.3665827156630354e-30, 3.944304526105059e-30]]
// tolerance: 0.00001
// transcendental: true
// signedZeros: true
function kernel(a, b) {
  return [
    Math.hypot(a[this.thread.x], b[this.thread.x]),
    Math.hypot(a[this.thread.x]),
    Math.hypot(a[this.thread.x], 0, b[this.thread.x]),
  ];
}

// case: functions-of-uniform-values
// about: The functions also take values that every cell shares.
// output: [2]
// args: [0.75]
// expect: [[0.6816387600233341, 2.117000016612675, 0.48713928962874675, 0.24868087856564888],
//   [1.681638760023334, 2.117000016612675, 0.48713928962874675, 0.24868087856564888]]
// tolerance: 0.00001
// transcendental: true
function kernel(v) {
  return [Math.sin(v) + this.thread.x, Math.exp(v), Math.pow(v, 2.5), Math.log(2) * Math.atan2(v, 2)];
}

// case: functions-under-a-branch
// about: A function called by some cells leaves the others alone.
// output: [67, 5]
// args: [{"type": "Float32Array", "size": [67, 5], "random": [-4, 4, 0.125]}]
// tolerance: 0.00001
// transcendental: true
function kernel(a) {
  const v = a[this.thread.y][this.thread.x];
  if (v > 0) return Math.log(v + 1) + Math.pow(v, 1.5);
  return Math.exp(v) * (2 + Math.cos(v));
}

// case: huge-angles-among-small-ones
// about: Huge angles share vectors with small ones, and all are right.
// output: [67, 3]
// args: [{"type": "Float32Array", "size": [67, 3], "random": [-40, 40, 0.125]}]
// tolerance: 0.000001
// transcendental: true
function kernel(a) {
  const angle = a[this.thread.y][this.thread.x] * (this.thread.x % 23 === 5 ? 1099511627776 : 1);
  return [Math.sin(angle), Math.cos(angle)];
}
