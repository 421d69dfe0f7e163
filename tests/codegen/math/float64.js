// Measures Math functions in float64, against mpmath's arithmetic of 130 bits.
'use strict';
const { execFileSync } = require('node:child_process');
const path = require('node:path');
const { GPU } = require('../../..');

const between = (low, high) => draw => low + (high - low) * draw();
const powers = (low, high) => draw => (1 + draw()) * 2 ** Math.floor(between(low, high)(draw));
const signed = magnitude => draw => (draw() < 0.5 ? -1 : 1) * magnitude(draw);
const near = (centre, low, high) => draw => centre + signed(powers(low, high))(draw);

// The float64 that is nearest to a multiple of a quarter turn loses the most in the reduction of an angle.
const quarterTurns = draw => Math.round(powers(0, 30)(draw)) * (Math.PI / 2);

const ANY = signed(powers(-1074, 1023));
const SMALL = signed(powers(-60, 0));
const EXPONENTS = [signed(powers(-60, 9)), between(-746, 711), between(-2, 2)];
const POSITIVE = [powers(-1074, 1023), between(0, 4), near(1, -53, -1)];
const ANGLES = [ANY, signed(powers(-30, 31)), between(-7, 7), quarterTurns];
const WITHIN_ONE = [SMALL, between(-1, 1), signed(draw => 1 - powers(-53, -1)(draw)), signed(powers(-1074, 0))];
const REALS = [ANY, between(-4, 4), signed(powers(-30, 30))];

const alone = draws => draws.map(one => draw => [one(draw)]);
const POINTS = [...REALS.map(one => draw => [one(draw), one(draw)]), draw => {
  const x = signed(powers(-1074, 1010))(draw);
  return [x * between(-8, 8)(draw), x];
}];

// A power's error grows with its logarithm, so the exponent is chosen to bring that anywhere in the range.
const POWERS = POSITIVE.map(one => draw => {
  const base = one(draw);
  return [base, between(-745, 709)(draw) / Math.log(base === 1 ? 2 : base)];
});

// Each function has several ways to draw its operands, which take turns.
const DOMAINS = {
  acos: alone(WITHIN_ONE),
  acosh: alone([powers(0, 1023), between(1, 4), draw => 1 + powers(-53, 0)(draw), powers(0, 32)]),
  asin: alone(WITHIN_ONE),
  asinh: alone(REALS),
  atan: alone(REALS),
  atan2: POINTS,
  atanh: alone(WITHIN_ONE),
  cbrt: alone(REALS),
  cos: alone(ANGLES),
  cosh: alone(EXPONENTS),
  exp: alone(EXPONENTS),
  expm1: alone(EXPONENTS),
  hypot: POINTS,
  log: alone(POSITIVE),
  log10: alone(POSITIVE),
  log1p: alone([...POSITIVE, ...WITHIN_ONE]),
  log2: alone(POSITIVE),
  pow: [...POWERS, draw => [Math.round(between(-99, -1)(draw)), Math.round(between(-40, 40)(draw))]],
  sin: alone(ANGLES),
  sinh: alone(EXPONENTS),
  tan: alone(ANGLES),
  tanh: alone(EXPONENTS),
};

// Applies a function to a list of operands for each cell.
function evaluate(name, cells) {
  const rows = cells[0].map((_, index) => Float64Array.from(cells, operands => operands[index]));
  const parameters = ['a', 'b'].slice(0, rows.length);
  const source = `function (${parameters}) { return Math.${name}(${parameters.map(p => `${p}[this.thread.x]`)}); }`;
  const settings = { output: [cells.length], precision: 'double', outputType: 'float64' };
  return { rows, results: new GPU({ mode: 'native' }).createKernel(source, settings)(...rows) };
}

// Returns the largest error over `count` repeatable inputs, and the arguments that give it.
function measure(name, count) {
  let state = 1;
  const word = () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) >>> 6;
  const draw = () => (word() + word() / 2 ** 26) / 2 ** 26;
  const cells = Array.from({ length: count }, (_, i) => DOMAINS[name][i % DOMAINS[name].length](draw));
  const { rows, results } = evaluate(name, cells);
  const input = Buffer.concat([...rows, results].map(row => Buffer.from(row.buffer, row.byteOffset, row.byteLength)));
  const script = [path.join(__dirname, 'exact.py'), name, `${rows.length + 1}`];
  const [error, index] = execFileSync('/usr/bin/python3', script, { input, encoding: 'utf8' }).split(' ').map(Number);
  return { error, args: cells[index], actual: results[index] };
}

module.exports = { NAMES: Object.keys(DOMAINS), evaluate, measure };
