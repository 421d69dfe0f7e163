// Exports each kernel case with toString, and compares the exported function with the kernel that it came from.
'use strict';
const assert = require('node:assert/strict');
const { describe, it } = require('node:test');
const { GPU, input } = require('../..');
const { findDifference } = require('./cases/compare.js');
const { readCases } = require('./cases/read.js');
const { argumentTypes, makeValue } = require('./cases/values.js');
const { plain } = require('./support.js');

// This makes 'gpu' mode the interpreter, which takes no time to compile.
process.env.WEFT_DEVICE = 'interpreter';

const PRECISION_OF_MODE = { gpu: 'single', cpu: 'double' };

function assertAgrees(test, mode, context) {
  const gpu = new GPU({ mode });
  for (const { name, source } of test.functions) gpu.addFunction(source, { name });
  const constants = makeValue(test.constants, input);
  const args = makeValue(test.args, input);
  const kernel = gpu.createKernel(test.source, {
    output: test.output,
    constants,
    argumentTypes: argumentTypes(test.args),
    loopMaxIterations: test.loopLimit,
    randomSeed: test.seed,
  });
  context.mock.method(process, 'emitWarning', () => {});
  const warn = context.mock.method(console, 'warn', () => {});
  const result = new Function(`return ${kernel.toString(...args)}`)()({ constants })(...args);

  // A case without a tolerance is one whose answer neither FMA contraction nor the math library can change.
  const answer = test.expect ?? plain(kernel(...args));
  assert.equal(findDifference(test, mode === 'cpu' ? 'cpu' : 'native', result, answer), null);
  if (!test.warning && !test.mayWarn) assert.equal(warn.mock.callCount(), 0);
  kernel.destroy();
}

// An exported kernel pads short rows and takes booleans as numbers, so it refuses them where that could show.
const UNEVEN = /^missing\/(null|boolean|mixed)-elements$|^rows\/ragged-|-in-ragged-rows$|\/rows-in-a-list$/;

function assertRefuses(test, mode, context) {
  assert.throws(() => assertAgrees(test, mode, context), /different lengths|has booleans|array of numbers/);
}

const cases = readCases().filter(test => !test.error);

for (const [mode, precision] of Object.entries(PRECISION_OF_MODE)) {
  describe(`kernel cases exported from ${mode} mode`, () => {
    for (const test of cases.filter(each => (each.precision ?? precision) === precision)) {
      it(test.name, context => (UNEVEN.test(test.name) ? assertRefuses : assertAgrees)(test, mode, context));
    }
  });
}

it('an exported kernel refuses an array whose copies would have another type than those of its sample', () => {
  const kernel = new GPU().createKernel(a => a.map(e => e * 100.5), { output: [1] });
  const exportedFor = sample => new Function(`return ${kernel.toString(sample)}`)()();
  const [forBytes, forPlain] = [Uint8Array.of(0, 0), [0, 0]].map(exportedFor);
  assert.deepEqual(plain(forBytes(Uint8Array.of(1, 3))), [[100, 45]]);
  for (const other of [[1, 3], Uint8ClampedArray.of(1, 3)]) {
    assert.throws(() => forBytes(other), /must be of Uint8Array/);
  }
  for (const alike of [[1, 3], new GPU().upload([1, 3])]) assert.deepEqual(plain(forPlain(alike)), [[100.5, 301.5]]);
  for (const other of [Int32Array.of(1, 3), Float32Array.of(1, 3)]) {
    assert.throws(() => forPlain(other), /must be of plain arrays/);
  }
  const forFloats = exportedFor(new Float32Array(2));
  assert.deepEqual(plain(forFloats(Float32Array.of(1, 3))), [[100.5, 301.5]]);
  assert.throws(() => forFloats([1, 3]), /must be of Float32Array/);
});
