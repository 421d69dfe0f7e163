// Makes a test of each kernel case, which checks its answer, its error or its warning in one mode.
'use strict';
const assert = require('node:assert/strict');
const { it } = require('node:test');
const weft = require('weft-gpu');
const { GL_MODE, isAbout64Bits } = require('../support.js');
const { findDifference } = require('./compare.js');
const { runPlain } = require('./plain.js');
const { runInMode } = require('./run.js');

function assertHasWords(text, words) {
  for (const word of words) assert.ok(text.toLowerCase().includes(word), `'${word}' is missing from: ${text}`);
}

function assertRefused(test, mode) {
  return assert.rejects(runInMode(weft, test, mode), ({ message }) => {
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

async function assertRuns(test, mode, context) {
  const emitWarning = context.mock.method(process, 'emitWarning', () => {});
  const result = await runInMode(weft, test, mode);
  assert.equal(findDifference(test, mode, result, test.expect ?? runPlain(test)), null);
  const warnings = emitWarning.mock.calls.map(call => String(call.arguments[0]));
  const isExcused = text => (mode === GL_MODE ? isAbout64Bits(text) : mode === 'webgpu' && text.includes('minutes'));
  assertWarned(test, warnings.filter(text => !isExcused(text)));
}

function reasonToSkip(test) {
  return test.departs && !test.expect && 'only the C runner has the interpreter to compare with';
}

function testCases(cases, mode, precision) {
  for (const test of cases.filter(each => (each.precision ?? precision) === precision)) {
    const skip = reasonToSkip(test);
    it(test.name, { skip }, context => (test.error ? assertRefused(test, mode) : assertRuns(test, mode, context)));
  }
}

module.exports = { testCases };
