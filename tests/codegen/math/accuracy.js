// Measures Math functions in float32, against JavaScript's float64.
'use strict';
const { GPU } = require('../../..');

const SMALLEST_NORMAL = 2 ** -126;
const FRACTION_BITS = 23;

const EXACT = { abs: 0, ceil: 0, floor: 0, fround: 0, max: 0, min: 0, round: 0, sign: 0, trunc: 0 };

// Each function's largest error in ULPs on the CPU. JavaScript's own is too small to count.
const BOUNDS = {
  ...EXACT,
  sqrt: 0.5, hypot: 0.51, acosh: 0.51, asinh: 0.51, cosh: 0.51, log1p: 0.51, sinh: 0.51,
  acos: 0.51, asin: 0.51, atan: 0.51, atan2: 0.51, atanh: 0.51, cbrt: 0.51,
  expm1: 0.51, log10: 0.51, log2: 0.51, tan: 0.51,
  pow: 0.6, log: 1, exp: 1.1, tanh: 1.4, cos: 1.6, sin: 1.6,
};

// The same on a GL driver whose `+ - * /` and square root are correctly rounded.
const GL_BOUNDS = {
  ...EXACT,
  sqrt: 0.5, cbrt: 0.6, exp: 1, log: 1, log1p: 1, acos: 1.5, cosh: 1.5, hypot: 1.5, log2: 1.5,
  acosh: 2, asinh: 2, atan: 2, atan2: 2, atanh: 2.5, expm1: 2, log10: 2, sinh: 2,
  asin: 2.5, tanh: 2.5, cos: 3, sin: 3, pow: 3.5, tan: 4,
};

// WebAssembly has no library, so it runs the code that GL does for all but the six that are the CPU's own.
const WEBASSEMBLY_BOUNDS = { ...GL_BOUNDS, pow: 0.6, log: 1, exp: 1.1, tanh: 1.4, cos: 1.6, sin: 1.6 };

const LARGEST_FLOAT32 = (2 - 2 ** -23) * 2 ** 127;

// The floats on either side of where exp, and then sinh and cosh, overflow float32; and past float64's.
const OVERFLOWS = [88.72283, 88.72284, 89.415985, 89.41599, 709, 710, 711];
const HUGE_ANGLES = [125, 39000, 2 ** 17, 2 ** 17 + 1, 1e7, 2 ** 31, 1e15, 1e22, 1e30, 1e38];
const MAGNITUDES = [0, 2 ** -126, 0.5, 1, 1.5, 2, 3, Math.PI / 2, Math.PI, ...OVERFLOWS, ...HUGE_ANGLES];
const SPECIALS = [NaN, ...[...MAGNITUDES, LARGEST_FLOAT32, Infinity].flatMap(value => [value, -value])];
const SINGLES = [Float32Array.from(SPECIALS)];
const PAIRS = [
  Float32Array.from(SPECIALS.flatMap(value => SPECIALS.map(() => value))),
  Float32Array.from(SPECIALS.flatMap(() => SPECIALS)),
];

// Applies a Math function to a Float32Array for each operand. `mode: 'cpu'` computes in float64.
function evaluate(name, operands, mode) {
  const parameters = ['a', 'b'].slice(0, operands.length);
  const source = `function (${parameters}) { return Math.${name}(${parameters.map(p => `${p}[this.thread.x]`)}); }`;
  const gpu = new GPU({ mode });
  try {
    return gpu.createKernel(source, { output: [operands[0].length] })(...operands);
  } finally {
    gpu.destroy();
  }
}

// Repeatable floats of both signs. Half have any normal exponent. The rest are between 2^-8 and 2^8, where most
// functions change method, and where alone `exp` and `pow` are neither 0, 1 nor infinite.
function sample(count, seed) {
  let state = seed;
  const draw = () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) >>> 8;
  const bits = Uint32Array.from({ length: count }, (_, i) => {
    const exponent = i % 2 ? 1 + (draw() % 254) : 119 + (draw() >>> 20);
    const signAndFraction = draw();
    return (signAndFraction >>> FRACTION_BITS << 31) | (exponent << FRACTION_BITS) | (signAndFraction & 0x7fffff);
  });
  return new Float32Array(bits.buffer);
}

// Subnormal results may flush to zero, so they count as right. A wrong NaN, infinity or zero is infinitely wrong.
function errorInUlps(actual, exact) {
  const magnitude = Math.abs(exact);
  if (magnitude > 0 && magnitude < SMALLEST_NORMAL) return 0;
  const rounded = Math.fround(exact);
  if (rounded === 0 || !Number.isFinite(rounded)) return Object.is(actual, rounded) ? 0 : Infinity;
  const error = Math.abs(actual - exact) / 2 ** (Math.floor(Math.log2(magnitude)) - FRACTION_BITS);
  return Number.isNaN(error) ? Infinity : error;
}

// The largest error among the results for `operands`, and the arguments that give it.
function findWorstResult(results, operands, reference) {
  const [a, b] = operands;
  let worst = { error: 0, args: [] };
  results.forEach((actual, i) => {
    const args = b ? [a[i], b[i]] : [a[i]];
    const error = errorInUlps(actual, reference(...args));
    if (error > worst.error) worst = { error, args, actual };
  });
  return worst;
}

function findWorst(name, operands, mode) {
  return findWorstResult(evaluate(name, operands, mode), operands, Math[name]);
}

function measure(name, count, mode) {
  return findWorst(name, Array.from({ length: Math[name].length }, (_, i) => sample(count, i + 1)), mode);
}

module.exports = { BOUNDS, GL_BOUNDS, PAIRS, SINGLES, WEBASSEMBLY_BOUNDS, findWorst, findWorstResult, measure, sample };
