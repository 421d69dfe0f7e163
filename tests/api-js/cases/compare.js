// Compares a result with a case's answer.
'use strict';

// Libraries of float64 functions may differ by this much, with room for a few operations on their results.
const FLOAT64_TOLERANCE = 1e-12;
const FLOAT32_STEP = 2 ** -23;

const FLOAT32 = { store: Math.fround, tolerance: test => test.tolerance ?? 0 };

// For each kind of run, this says how the expected answer is rounded and how far from it the result may be.
const STANDARDS = {
  plain: { store: Number, tolerance: test => (test.transcendental ? FLOAT64_TOLERANCE : 0) },
  cpu: { store: Math.fround, tolerance: test => (test.transcendental ? FLOAT32_STEP : 0) },
  native: FLOAT32,
  headlessgl: FLOAT32,
  webgl2: FLOAT32,
  webgpu: FLOAT32,
};

function matches(actual, expected, tolerance, signedZeros) {
  if (expected === 0) return signedZeros ? Object.is(actual, expected) : actual === 0;
  if (!Number.isFinite(expected)) return Object.is(actual, expected);
  return typeof actual === 'number' && Math.abs(actual - expected) <= tolerance * Math.abs(expected);
}

const show = value => (Object.is(value, -0) ? '-0' : String(value));

// Describes the first cell where `result` is not `answer`, or returns null. `kind` is a key of STANDARDS.
function findDifference(test, kind, result, answer) {
  const { store, tolerance } = STANDARDS[kind];
  function search(actual, expected, place) {
    if (!Array.isArray(expected)) {
      if (matches(actual, store(expected), tolerance(test), test.signedZeros)) return null;
      return `${place} is ${show(actual)}, expected ${show(store(expected))}`;
    }
    if (actual?.length !== expected.length) {
      return `${place} has length ${actual?.length}, expected ${expected.length}`;
    }
    return expected.reduce((found, item, i) => found ?? search(actual[i], item, `${place}[${i}]`), null);
  }
  return search(result, answer, 'result');
}

module.exports = { findDifference };
