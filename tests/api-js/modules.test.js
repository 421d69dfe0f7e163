// Tests that programs of several modules, as real build tools leave them, give JavaScript's answer or an error that
// says why not.
'use strict';
const assert = require('node:assert/strict');
const { describe, it } = require('node:test');
const { GPU } = require('../..');
const { BUILDS } = require('./tools/bundle.js');
const { PROGRAMS } = require('./tools/programs.js');
const { SCOPE_PROGRAMS } = require('./tools/scope-programs.js');

const REFUSAL = /ambiguous|Unknown function|has no |is not defined|never called|missing "name"|cannot use `try`/;

// The front end and lowering are under test here, and the interpreter compiles far sooner than LLVM.
const GPUS = [{ mode: 'native', device: 'interpreter' }, { mode: 'cpu', device: 'interpreter' }, { mode: 'dev' }];

function assertRightOrRefused(run, gives, mayRefuse) {
  for (const settings of GPUS) {
    let result;
    try {
      result = run(new GPU(settings));
    } catch (error) {
      if (mayRefuse && REFUSAL.test(error.message)) continue;
      throw error;
    }
    assert.equal(result, gives, `in ${settings.mode} mode`);
  }
}

for (const [tool, build] of Object.entries(BUILDS)) {
  describe(tool, () => {
    for (const [name, { gives, survives, ...modules }] of Object.entries({ ...PROGRAMS, ...SCOPE_PROGRAMS })) {
      it(name, async () => assertRightOrRefused((await build(modules)).run, gives, !survives?.test(tool)));
    }
  });
}
