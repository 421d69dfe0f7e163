// Implements the part of node:assert/strict that the tests use. tests/browser/assert.test.js compares it with Node's.
'use strict';

const { isDeepEqual } = require('./equality');
const { inspect } = require('./util');

class AssertionError extends Error {
  name = 'AssertionError';
}

function check(holds, message, describe) {
  if (!holds) throw new AssertionError([message, describe()].filter(Boolean).join('\n'));
}

const comparison = (holds, relation) => (actual, expected, message) =>
  check(holds(actual, expected), message, () => `${inspect(actual)}\n${relation}\n${inspect(expected)}`);

const matches = (text, pattern) => typeof text === 'string' && pattern.exec(text) !== null;

function isExpectedError(error, expected) {
  if (expected === undefined) return true;
  if (expected instanceof RegExp) return matches(String(error), expected);
  if (typeof expected === 'function') {
    if (expected.prototype && error instanceof expected) return true;
    return expected !== Error && !(expected.prototype instanceof Error) && expected(error) === true;
  }
  const keys = [...Object.keys(expected), ...expected instanceof Error ? ['name', 'message'] : []];
  return typeof error === 'object' && keys.length > 0 && keys.every(key => key in error &&
    ((expected[key] instanceof RegExp && matches(error[key], expected[key])) ||
      isDeepEqual(error[key], expected[key])));
}

const checkError = comparison(isExpectedError, 'was thrown in place of');

function throws(action, expected, message) {
  check(typeof action === 'function', message, () => 'there is nothing to call');
  try {
    action();
  } catch (error) {
    return checkError(error, expected, message);
  }
  check(false, message, () => `nothing was thrown in place of ${inspect(expected)}`);
}

async function rejects(promised, expected, message) {
  await (typeof promised === 'function' ? promised() : promised).then(
    () => check(false, message, () => `it was not rejected with ${inspect(expected)}`),
    error => checkError(error, expected, message));
}

module.exports = {
  ok: (value, message) => check(value, message, () => `${inspect(value)} is not true`),
  fail: message => check(false, message, () => 'it failed'),
  equal: comparison(Object.is, 'is not'),
  deepEqual: comparison(isDeepEqual, 'differs from'),
  notDeepEqual: comparison((actual, expected) => !isDeepEqual(actual, expected), 'should differ from'),
  match: comparison(matches, 'does not match'),
  doesNotMatch: comparison((text, pattern) => typeof text === 'string' && !matches(text, pattern), 'should not match'),
  throws,
  rejects,
};
