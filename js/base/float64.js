// Tests whether data is "wide", which means that it makes a call of automatic precision compute in float64.
//
// The engine makes that decision, with weft_needs_float64 and weft_is_wide_array. JavaScript has to predict it, because
// it must choose a typed array for the elements of a plain array before the engine can see them.
'use strict';

/** Float32 holds every whole number up to this one. */
const EXACT_IN_FLOAT32 = 2 ** 24;

/** Float32 holds no smaller number to its usual precision. */
const LEAST_NORMAL = 2 ** -126;

/**
 * Returns whether a number is too large or too small for float32, and would change if it were rounded.
 * @param {number} number
 */
function needsFloat64(number) {
  const size = Math.abs(number);
  return (size >= EXACT_IN_FLOAT32 || size < LEAST_NORMAL) && Math.fround(number) !== number;
}

/**
 * Returns whether the elements of a typed array are wide. Of the types that the engine reads, only float64 has 8 bytes.
 * @param {number | undefined} elementBytes
 */
function isWideElement(elementBytes) {
  return elementBytes === Float64Array.BYTES_PER_ELEMENT;
}

module.exports = { EXACT_IN_FLOAT32, isWideElement, needsFloat64 };
