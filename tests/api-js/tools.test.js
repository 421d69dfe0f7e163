// Runs the kernel cases as real build tools leave them.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const { describe, it } = require('node:test');
const { GPU, input } = require('../..');
const { findDifference } = require('./cases/compare.js');
const { runPlain } = require('./cases/plain.js');
const { parseCases, readCases } = require('./cases/read.js');
const { argumentTypes, makeValue } = require('./cases/values.js');
const { TOOLS, compileFunction, rewriteCase } = require('./tools/compile.js');
const { findException } = require('./tools/exceptions.js');

const REWRITES = {
  ...Object.fromEntries(Object.entries(TOOLS).map(([name, tool]) => [name, text => compileFunction(tool, text)])),
  'CRLF, a byte order mark and leading white space': text => `\uFEFF \t\r\n${text.replaceAll('\n', '\r\n')}`,
};

const ownCases = parseCases(fs.readFileSync(require.resolve('./tools/cases.txt'), 'utf8'));
const cases = [...readCases(), ...ownCases].filter(test => !test.error && (test.expect || !test.departs));

// Checks a case whose text has been rewritten. `original` is the case before that.
function assertAnswers(test, original, context) {
  const emitWarning = context.mock.method(process, 'emitWarning', () => {});
  const mode = test.precision === 'single' ? 'native' : 'cpu';
  const { output, args, loopLimit: loopMaxIterations, seed: randomSeed } = test;
  // The front end and lowering are under test here, and the interpreter compiles far sooner than LLVM.
  const gpu = new GPU({ mode, device: 'interpreter' });
  context.after(() => gpu.destroy());
  test.functions.forEach(({ name, source }) => gpu.addFunction(source, { name }));
  const settings = { output, loopMaxIterations, randomSeed, constants: makeValue(test.constants, input) };
  const kernel = gpu.createKernel(test.source, { ...settings, argumentTypes: argumentTypes(args) });
  assert.equal(findDifference(test, mode, kernel(...makeValue(args, input)), test.expect ?? runPlain(original)), null);
  if (!test.mayWarn) assert.equal(emitWarning.mock.callCount(), test.warning ? 1 : 0);
}

// Babel's and TypeScript's other settings differ from their ES5 only in how they treat newer syntax. To save time they
// skip the cases that have none.
function casesFor(tool) {
  if (!/loose|downlevelIteration|then|current/.test(tool)) return cases;
  const hasNewSyntax = ({ source }) => /\bof\b|=>|\.\.\.|(const |let |\(|, )[[{]|[\]}] = [[{]/.test(source);
  return cases.filter(test => [test, ...test.functions].some(hasNewSyntax) || findException(tool, test.name));
}

const textsRun = new Set();

function check(original, rewrite, refusal, context) {
  const test = rewriteCase(original, rewrite);
  if (refusal) return assert.throws(() => assertAnswers(test, original, context), refusal);
  const text = JSON.stringify([test.name, test.source, test.functions]);
  if (!textsRun.has(text)) assertAnswers(test, original, context);
  textsRun.add(text);
}

for (const [tool, rewrite] of Object.entries(REWRITES)) {
  describe(tool, () => {
    for (const test of casesFor(tool)) {
      const { reason, refusal } = findException(tool, test.name) ?? {};
      it(test.name, { skip: !refusal && reason }, context => check(test, rewrite, refusal, context));
    }
  });
}

// Dev mode reads the text too, to learn how arrays are used. A function made from text lacks a tool's helpers.
describe('dev mode gives what it gives for the source, or lacks a helper', () => {
  const run = ({ source, output, functions, constants, args }) => new GPU({ mode: 'dev' }).createKernel(source, {
    output, functions, constants: makeValue(constants, input), argumentTypes: argumentTypes(args),
  })(...makeValue(args, input));
  const readsArrays = ({ name }) => /^(missing|rows)\/|for-of|^[^/]*$/.test(name);
  for (const tool of ['terser', 'esbuild', 'esbuild, minified, keepNames', 'SWC, ES5, minified', 'TypeScript, ES5']) {
    for (const test of cases.filter(each => readsArrays(each) && !each.departs)) {
      it(`${tool}: ${test.name}`, context => {
        context.mock.method(process, 'emitWarning', () => {});
        const expected = run(test);
        try {
          assert.deepEqual(run(rewriteCase(test, REWRITES[tool])), expected);
        } catch (error) {
          if (!(error instanceof ReferenceError)) throw error;
        }
      });
    }
  }
});
