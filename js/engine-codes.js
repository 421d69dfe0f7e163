// The numbers by which weft.h knows what js/engine.js says in words.
'use strict';

/** @import { Definition, Folding, KernelOptions, Primitive } from './engine' */

// Flags for a kernel, and for a function.
const DYNAMIC_OUTPUT = 1;
const DYNAMIC_ARGUMENTS = 2;
const LIKE_CPU_MODE = 4;
const FAST_MATH = 8;
const MAPPED = 1;
const RETURNS_INTEGER = 2;
const GLSL = 4;
const UNQUALIFIED = 8;
const AMBIGUOUS = 16;

// The last two are only a frame's: a short form of ARRAY, and an image whose pixels are the browser's.
const KINDS = Object.freeze({
  NUMBER: 0, BOOLEAN: 1, ARRAY: 2, BUFFER: 3, RECORD: 4, LIST: 5, PLAN_INPUT: 6, PLAN_RESULT: 7,
  NULL: 8, UNDEFINED: 9, OPAQUE: 10, IRREGULAR: 11, COLUMNS: 12, TYPED_ARRAY: 13, PICTURES: 14,
});

const PRECISIONS = ['single', 'double', 'automatic'];
const FOLDS = [null, 'sum', 'min', 'max', 'argmin', 'argmax'];
const PRIMITIVES = ['scan', 'compact', 'count', 'exclusiveScan'];
const ALL_AXES = 3;

/** @param {KernelOptions} options */
function kernelFlags({ dynamicOutput, dynamicArguments, likeCpuMode, fastMath }) {
  return (dynamicOutput ? DYNAMIC_OUTPUT : 0) | (dynamicArguments ? DYNAMIC_ARGUMENTS : 0) |
    (likeCpuMode ? LIKE_CPU_MODE : 0) | (fastMath ? FAST_MATH : 0);
}

/** @param {KernelOptions} options */
function precisionCode({ precision }) {
  return PRECISIONS.indexOf(precision);
}

/** @param {Definition} definition */
function functionFlags({ isMapped, returnsInteger, isGlsl, isUnqualified, isAmbiguous }) {
  return (isMapped ? MAPPED : 0) | (returnsInteger ? RETURNS_INTEGER : 0) | (isGlsl ? GLSL : 0) |
    (isUnqualified ? UNQUALIFIED : 0) | (isAmbiguous ? AMBIGUOUS : 0);
}

/** @param {Folding} folding */
function foldCodes({ fold, axis }) {
  return { fold: FOLDS.indexOf(fold), axis: axis < 0 ? ALL_AXES : axis };
}

/** @param {Primitive} primitive */
function primitiveCode(primitive) {
  return PRIMITIVES.indexOf(primitive);
}

module.exports = { KINDS, foldCodes, functionFlags, kernelFlags, precisionCode, primitiveCode };
