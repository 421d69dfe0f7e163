// Runs the kernel cases through the package, and checks their answers against plain JavaScript.
'use strict';
const assert = require('node:assert/strict');
const { describe, it } = require('node:test');
const { findDifference } = require('./cases/compare.js');
const { runPlain } = require('./cases/plain.js');
const { readCases } = require('./cases/read.js');
const { testCases } = require('./cases/suite.js');
const { GL_MODE, NEEDS_GL } = require('./support.js');

const PRECISION_OF_MODE = { native: 'single', cpu: 'double', [GL_MODE]: 'single' };

const cases = readCases();

describe('a stated answer is what plain JavaScript gives', () => {
  for (const test of cases.filter(({ expect, departs }) => expect && !departs)) {
    it(test.name, () => assert.equal(findDifference(test, 'plain', runPlain(test), test.expect), null));
  }
});

for (const [mode, precision] of Object.entries(PRECISION_OF_MODE)) {
  describe(`kernel cases in ${mode} mode`, mode === GL_MODE ? NEEDS_GL : {}, () => testCases(cases, mode, precision));
}
