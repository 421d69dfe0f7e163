// Implements Node's strict deep equality.
'use strict';

const isObject = value => typeof value === 'object' && value !== null;
const tagOf = value => Object.prototype.toString.call(value);
const isEnumerable = (value, key) => Object.prototype.propertyIsEnumerable.call(value, key);
const keysOf = value => Reflect.ownKeys(value).filter(key => isEnumerable(value, key));

function bytesOf(value) {
  return new Uint8Array(value.buffer ?? value, value.byteOffset, value.byteLength);
}

function haveSameBytes(actual, expected) {
  const [ours, theirs] = [bytesOf(actual), bytesOf(expected)];
  return ours.length === theirs.length && ours.every((byte, at) => byte === theirs[at]);
}

function haveSameMembers(actual, expected, open) {
  const unmatched = [...expected];
  return actual.size === expected.size && [...actual].every(member => {
    const at = unmatched.findIndex(other => isDeepEqual(member, other, open));
    return at >= 0 && unmatched.splice(at, 1);
  });
}

/** Compares what objects of one class hold apart from their enumerable properties. */
function haveSameContents(actual, expected, open) {
  if (Array.isArray(actual)) return actual.length === expected.length;
  if (ArrayBuffer.isView(actual) || /ArrayBuffer/.test(tagOf(actual))) return haveSameBytes(actual, expected);
  if (actual instanceof Set || actual instanceof Map) return haveSameMembers(actual, expected, open);
  if (actual instanceof Error || actual instanceof RegExp) return String(actual) === String(expected);
  const isBoxed = [Number, String, Boolean, Date].some(Class => actual instanceof Class);
  return !isBoxed || Object.is(actual.valueOf(), expected.valueOf());
}

/** `open` has the pairs that are being compared further up, so that cycles end. */
function isDeepEqual(actual, expected, open = []) {
  if (Object.is(actual, expected)) return true;
  if (!isObject(actual) || !isObject(expected)) return false;
  if (Object.getPrototypeOf(actual) !== Object.getPrototypeOf(expected)) return false;
  if (tagOf(actual) !== tagOf(expected)) return false;
  if (open.some(([ours, theirs]) => ours === actual && theirs === expected)) return true;
  const deeper = [...open, [actual, expected]];
  if (!haveSameContents(actual, expected, deeper)) return false;
  const [keys, expectedKeys] = [actual, expected].map(value => keysOf(value).slice(lengthIfTyped(value)));
  return keys.length === expectedKeys.length &&
    keys.every(key => isEnumerable(expected, key) && isDeepEqual(actual[key], expected[key], deeper));
}

const lengthIfTyped = value => (ArrayBuffer.isView(value) ? value.length ?? 0 : 0);

module.exports = { isDeepEqual };
