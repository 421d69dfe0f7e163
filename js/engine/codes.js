// Translates the names and options that js/ uses into the enums and flags of include/weft.h.
'use strict';

const { threeSizes } = require('../base/sizes');

/** @import { Collective, Definition, KernelOptions, Precision, Primitive } from './types' */

// These are weft.h's flags for a kernel, and then those for a function.
const DYNAMIC_OUTPUT = 1;
const DYNAMIC_ARGUMENTS = 2;
const LIKE_CPU_MODE = 4;
const FAST_MATH = 8;
const EMULATE_FLOAT64 = 16;
const WRITES_IN_PLACE = 32;
const AS_PREPARED = 64;
const MAPPED = 1;
const RETURNS_INTEGER = 2;
const GLSL = 4;
const UNQUALIFIED = 8;
const AMBIGUOUS = 16;
const FOREIGN = 32;
const OUTER = { argument: 64, value: 128, function: 256, opaque: 512 };

// These are weft.h's flags for how an array is stored.
const TYPED = 1;
const PLAIN = 2;
const IMAGE = 4;
const AS_BYTES = 8;
const FOUR_TO_A_TEXEL = 16;
const OF_ROWS = 64;

// These are the weft_kinds, and three more that only frames have: a short form of ARRAY, a list of browser pictures,
// and an array that lies in the frame.
const KINDS = Object.freeze({
  NUMBER: 0, BOOLEAN: 1, ARRAY: 2, BUFFER: 3, RECORD: 4, LIST: 5, PLAN_INPUT: 6, PLAN_RESULT: 7,
  NULL: 8, UNDEFINED: 9, OPAQUE: 10, IRREGULAR: 11, COLUMNS: 12, TYPED_ARRAY: 13, PICTURES: 14, EMBEDDED: 15,
});

const PRECISIONS = ['single', 'double', 'automatic'];
const OPERATORS = [null, 'sum', 'min', 'max', 'argmin', 'argmax'];
const PRIMITIVES = ['scan', 'compact', 'count', 'exclusiveScan', 'sort', 'argsort'];
const ALL_AXES = 3;

/** @param {KernelOptions} options */
function kernelFlags({ dynamicOutput, dynamicArguments, likeCpuMode, fastMath, emulatesFloat64, writesInPlace }) {
  return (dynamicOutput ? DYNAMIC_OUTPUT : 0) | (dynamicArguments ? DYNAMIC_ARGUMENTS : 0) |
    (likeCpuMode ? LIKE_CPU_MODE : 0) | (fastMath ? FAST_MATH : 0) | (emulatesFloat64 ? EMULATE_FLOAT64 : 0) |
    (writesInPlace ? WRITES_IN_PLACE : 0) | AS_PREPARED;
}

/** @param {Precision} precision */
function precisionCode(precision) {
  return PRECISIONS.indexOf(precision);
}

/** @param {Definition} definition */
function functionFlags({ isMapped, returnsInteger, isGlsl, isUnqualified, isAmbiguous, isForeign, outer }) {
  return (isMapped ? MAPPED : 0) | (returnsInteger ? RETURNS_INTEGER : 0) | (isGlsl ? GLSL : 0) |
    (isUnqualified ? UNQUALIFIED : 0) | (isAmbiguous ? AMBIGUOUS : 0) | (isForeign ? FOREIGN : 0) |
    (outer ? OUTER[outer] : 0);
}

/**
 * Returns the weft_fold, the weft_axis, and then the four words of the weft_grid.
 * @param {Collective} collective
 * @param {number[]} sizes
 */
function collectiveCodes({ operator, axis }, sizes) {
  return [OPERATORS.indexOf(operator), axis < 0 ? ALL_AXES : axis, sizes.length, ...threeSizes(sizes)];
}

/** @param {Primitive} primitive */
function primitiveCode(primitive) {
  return PRIMITIVES.indexOf(primitive);
}

/**
 * Returns the 64 bits of a seed. A whole number gives the same stream as it does in C, and a fraction is taken by its
 * bits.
 * @param {number} seed
 */
function seedBits(seed) {
  return Number.isInteger(seed) ? BigInt(seed) : new BigUint64Array(Float64Array.of(seed).buffer)[0];
}

/**
 * Returns the element that a number and its weft_kind stand for.
 * @param {number} kind
 * @param {number} number
 */
function valueOfKind(kind, number) {
  if (kind === KINDS.NUMBER) return number;
  return kind === KINDS.BOOLEAN ? Boolean(number) : kind === KINDS.NULL ? null : undefined;
}

module.exports = {
  AS_BYTES, FOUR_TO_A_TEXEL, IMAGE, KINDS, OF_ROWS, PLAIN, TYPED,
  collectiveCodes, functionFlags, kernelFlags, precisionCode, primitiveCode, seedBits, valueOfKind,
};
