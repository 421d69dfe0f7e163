// Holds the GLSL to its bounds under compilers that regroup floats, ignore the sign of a zero, and assume that nothing
// is NaN or infinite, as Metal's does under ANGLE.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { after, before, describe, it } = require('node:test');
const { inspect } = require('node:util');
const { NEEDS_ADDON } = require('../../api-js/support.js');
const { GL_BOUNDS, PAIRS, findWorstResult, sample } = require('./accuracy.js');
const { buildShaders } = require('./shaders-as-cpp.js');

// With -march=native a compiler uses FMA if the CPU has it. GCC also needs it to round with an instruction, as a GPU
// does.
const COMPILERS = {
  Clang: { command: ['clang++-19'] },
  GCC: { command: ['g++', '-march=native'] },
  'Clang with division by reciprocals': { command: ['clang++-19', '-march=native'], dividesByReciprocal: true },
};

const callOf = name => `Math.${name}(${Math[name].length === 1 ? 'a' : 'a, b'})`;

// The largest error of each expression, in ULPs.
const BOUNDS = {
  ...Object.fromEntries(Object.entries(GL_BOUNDS).map(([name, bound]) => [callOf(name), bound])),

  // The compiler folds what it can of a function that has a constant operand.
  'Math.pow(a, 2.5)': GL_BOUNDS.pow,
  'Math.pow(a, -3)': GL_BOUNDS.pow,
  'Math.pow(2, a)': GL_BOUNDS.pow,
  'Math.atan2(a, -1)': GL_BOUNDS.atan2,

  // Fast math makes division and the square root approximate. The library corrects both, but not near the ends of
  // float32's range, where a quotient has the bound that GLSL gives it. `log1p` uses an uncorrected quotient.
  'a / b': 2.5,
  'Math.sqrt(a)': 1,
  'Math.log1p(a)': 1.5,
};

const pairsOf = (firsts, seconds) => [
  Float32Array.from(firsts.flatMap(first => seconds.map(() => first))),
  Float32Array.from(firsts.flatMap(() => seconds)),
];
const upTo = count => Array.from({ length: count }, (_, at) => at + 1);

const SAMPLES = [sample(50000, 1), sample(50000, 2)];
const HALVES = [0.25, 0.49999997, 0.5, 0.50000006, 2.5, 2 ** 23 - 0.5, 2 ** 23 + 1].flatMap(value => [value, -value]);
const ANYTHING = [SAMPLES, PAIRS, pairsOf(HALVES, HALVES)];
const WHOLES = pairsOf(upTo(250), upTo(250));
const POWERS = upTo(250).flatMap(base => upTo(24).filter(n => base ** n <= 2 ** 24).map(n => [base, n]));

// Each of these gives, for any operands, what JavaScript does once that is rounded to float32.
const EXACT_EXPRESSIONS = [
  'a % b', 'a % 3', 'a | 0', 'a >>> 0', 'a - a', 'a / a', 'a * 0', 'a + 0', '0 - a', '-a', 'a + Infinity',
  'a > b ? -1 : 0', 'a > b ? NaN : -Infinity', 'a === 0 ? 0 : a', 'a === b ? b : a',
  'a < b ? a : b', 'a > 0 ? a : 0',
  '(Math.floor(a) * 3) % 7 === 0 && Math.abs(a) < 1e15 ? 1 : 2',
  ...[
    'isNaN(a)', 'isNaN(a * 0)', 'isNaN(a + b)', 'isFinite(a)', 'isFinite(Math.sqrt(a))', 'Number.isInteger(a)', 'a',
    'a < b', 'a <= b', 'a === b', 'a !== b', '!(a < b)', '!(a >= b)', 'a < b || a >= b', 'a === a', '!(a > 1)',
    'a < Infinity', 'a === -Infinity', 'a <= 3.4028234663852886e38',
  ].map(condition => `${condition} ? 1 : 2`),
];

// These must be exact where the answer is a whole number that float32 holds.
const WHOLE_RESULTS = {
  'a / b': [WHOLES[0].map((a, at) => a * WHOLES[1][at]), WHOLES[1]],
  'a / 3': [Float32Array.from(upTo(50000), n => 3 * n)],
  'Math.sqrt(a)': [Float32Array.from(upTo(4096), n => n ** 2)],
  'Math.cbrt(a)': [Float32Array.from(upTo(256), n => n ** 3)],
  'Math.log2(a)': [Float32Array.from(upTo(127), n => 2 ** n)],
  'Math.log10(a)': [Float32Array.from(upTo(10), n => 10 ** n)],
  'Math.pow(a, b)': [0, 1].map(which => Float32Array.from(POWERS, pair => pair[which])),
};

const EXPRESSIONS = [...new Set([...Object.keys(BOUNDS), ...EXACT_EXPRESSIONS, ...Object.keys(WHOLE_RESULTS)])];

for (const [title, compiler] of Object.entries(COMPILERS)) {
  describe(`GLSL under the fast math of ${title}`, NEEDS_ADDON, () => {
    let folder, run;
    before(() => {
      folder = fs.mkdtempSync(path.join(os.tmpdir(), 'weft-'));
      run = buildShaders(EXPRESSIONS, compiler, path.join(folder, 'shaders'));
    });
    after(() => fs.rmSync(folder, { recursive: true }));

    function assertWithin(bound, expression, operandSets) {
      const reference = new Function('a', 'b', `return ${bound ? expression : `Math.fround(${expression})`};`);
      const worst = operandSets.map(operands => findWorstResult(run(expression, operands), operands, reference));
      assert.ok(worst.every(({ error }) => error <= bound), inspect(worst, { breakLength: Infinity }));
    }

    for (const [expression, bound] of Object.entries(BOUNDS)) {
      it(`keeps ${expression} within its bound`, () => assertWithin(bound, expression, ANYTHING));
    }
    for (const expression of EXACT_EXPRESSIONS) {
      it(`is exact for ${expression}`, () => assertWithin(0, expression, ANYTHING));
    }
    for (const [expression, operands] of Object.entries(WHOLE_RESULTS)) {
      it(`is exact where ${expression} is whole`, () => assertWithin(0, expression, [operands]));
    }
  });
}
