// Runs the kernel cases through the package, and checks their answers against plain JavaScript.
'use strict';
const assert = require('node:assert/strict');
const { describe, it } = require('node:test');
const { GPU, input } = require('../..');
const { findDifference } = require('./cases/compare.js');
const { runPlain } = require('./cases/plain.js');
const { readCases } = require('./cases/read.js');
const { argumentTypes, makeValue } = require('./cases/values.js');
const { GL_MODE, NEEDS_GL, isAbout64Bits } = require('./support.js');

const PRECISION_OF_MODE = { native: 'single', cpu: 'double', [GL_MODE]: 'single' };

function runInMode(test, mode) {
  const gpu = new GPU({ mode });
  try {
    for (const { name, source } of test.functions) gpu.addFunction(source, { name });
    const kernel = gpu.createKernel(test.source, {
      output: test.output,
      constants: makeValue(test.constants, input),
      argumentTypes: argumentTypes(test.args),
      loopMaxIterations: test.loopLimit,
      randomSeed: test.seed,
    });
    return kernel(...makeValue(test.args, input));
  } finally {
    gpu.destroy();
  }
}

function assertHasWords(text, words) {
  for (const word of words) assert.ok(text.toLowerCase().includes(word), `'${word}' is missing from: ${text}`);
}

function assertRefused(test, mode) {
  assert.throws(() => runInMode(test, mode), ({ message }) => {
    // Later lines quote the source, where the offending name would always be found.
    assertHasWords(message.split('\n')[0], test.error);
    if (test.at) assertHasWords(message, [`line ${test.at[0]}, column ${test.at[1]} `]);
    return true;
  });
}

function assertWarned(test, warnings) {
  const words = test.warning ?? test.mayWarn;
  if (!words) assert.deepEqual(warnings, []);
  else assert.ok(warnings.length <= 1, `more than one warning: ${warnings.join('\n')}`);
  if (test.warning || warnings.length > 0) assertHasWords(warnings[0] ?? 'no warning', words);
}

function assertRuns(test, mode, context) {
  const emitWarning = context.mock.method(process, 'emitWarning', () => {});
  assert.equal(findDifference(test, mode, runInMode(test, mode), test.expect ?? runPlain(test)), null);
  const warnings = emitWarning.mock.calls.map(call => String(call.arguments[0]));
  assertWarned(test, mode === GL_MODE ? warnings.filter(text => !isAbout64Bits(text)) : warnings);
}

function reasonToSkip(test) {
  return test.departs && !test.expect && 'only the C runner has the interpreter to compare with';
}

const cases = readCases();

describe('a stated answer is what plain JavaScript gives', () => {
  for (const test of cases.filter(({ expect, departs }) => expect && !departs)) {
    it(test.name, () => assert.equal(findDifference(test, 'plain', runPlain(test), test.expect), null));
  }
});

for (const [mode, precision] of Object.entries(PRECISION_OF_MODE)) {
  describe(`kernel cases in ${mode} mode`, mode === GL_MODE ? NEEDS_GL : {}, () => {
    for (const test of cases.filter(each => (each.precision ?? precision) === precision)) {
      const skip = reasonToSkip(test);
      it(test.name, { skip }, context => (test.error ? assertRefused(test, mode) : assertRuns(test, mode, context)));
    }
  });
}
