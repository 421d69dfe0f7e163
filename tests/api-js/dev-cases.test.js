// Tests that dev mode gives each kernel case's answer, wherever the user's own function can.
'use strict';
const assert = require('node:assert/strict');
const { describe, it } = require('node:test');
const { GPU, input } = require('weft-gpu');
const { findDifference } = require('./cases/compare.js');
const { runPlain } = require('./cases/plain.js');
const { readCases } = require('./cases/read.js');
const { argumentTypes, makeValue } = require('./cases/values.js');

// In these cases compiled code departs from JavaScript in a way that only a compiler can. docs/dev-mode.md lists these.
const COMPILED_ONLY = [
  'functions/variable-named-after-function',
  'indexing/local-fractional-index',
  'indexing/local-read-outside',
  'indexing/local-write-outside',
  'missing/element-outside-is-still-zero',
  'missing/missing-long-row-in-a-loop',
  'missing/missing-row-of-a-list',
];

function runIn(mode, test) {
  const kernel = new GPU({ mode }).createKernel(test.source, {
    output: test.output,
    functions: test.functions,
    constants: makeValue(test.constants, input),
    argumentTypes: argumentTypes(test.args),
    randomSeed: test.seed,
  });
  return kernel(...makeValue(test.args, input));
}

const asArrays = value => (typeof value === 'object' ? Array.from(value, asArrays) : value);

function answerOf(test) {
  return test.expect ?? (test.departs ? asArrays(runIn('cpu', test)) : runPlain(test));
}

function appliesToDev({ name, error, precision, departs }) {
  const isAboutLoopLimits = name.startsWith('loop-limits/') && departs;
  return !error && precision !== 'single' && !isAboutLoopLimits && !COMPILED_ONLY.includes(name);
}

describe('kernel cases in dev mode', () => {
  for (const test of readCases().filter(appliesToDev)) {
    it(test.name, context => {
      const emitWarning = context.mock.method(process, 'emitWarning', () => {});
      const result = runIn('dev', test);
      if (!test.departs) assert.equal(emitWarning.mock.callCount(), 0);
      assert.equal(findDifference(test, 'cpu', result, answerOf(test)), null);
    });
  }
});
