// Sends a kernel's added, mapped and native functions, and the parts of its scope, to the engine.
'use strict';

const engine = require('../engine');
const { checkMappedCalls, findAmbiguities } = require('../source/build-tools');

/** @import { Handle } from '../engine/types' */
/** @import { Owner } from '../settings/types' */
/** @import { AddedFunction } from '../source/types' */

const COMMENTS = /\/\*[^]*?\*\/|\/\/.*/g;
const GLSL_SIGNS = /^\s*#\s*\w|\b(?:void|float|u?int|bool|[iub]?vec[234]|mat[234])[ \t]+(?!in\b|of\b)\w+\s*[(=,;)]/m;

/**
 * Returns whether the text of a native function is JavaScript and not GLSL. It may be either, depending on the backend
 * that the program was written for. GLSL may name something `function`, but then it gives it a type.
 * @param {string} source
 */
function isJavaScript(source) {
  const code = source.replace(COMMENTS, ' ');
  return /\bfunction\b|=>/.test(code) && !GLSL_SIGNS.test(code);
}

/**
 * Defines every function in the engine. Of two functions with one name the later wins, and a native one outranks the
 * others.
 * @param {Handle} kernel
 * @param {Owner} owner
 */
function sendFunctions(kernel, owner) {
  const { mode, settings, scope } = owner;
  if (mode.cpu) checkMappedCalls(owner);
  const ambiguities = findAmbiguities(settings);
  /** @type {(added: AddedFunction, isMapped: boolean, isGlsl: boolean) => void} */
  const define = ({ name = null, source, returnType, argumentTypes = [] }, isMapped, isGlsl) => {
    // gpu.js's cpu mode never casts, and GLSL states its own types.
    const truncates = (/** @type {unknown} */ type) => type === 'Integer' && !mode.cpu && !isGlsl;
    const integerParameters = argumentTypes.reduceRight((bits, type) => bits << 1n | BigInt(truncates(type)), 0n);
    const returnsInteger = truncates(returnType);
    const ambiguity = ambiguities.get(name ?? '');
    const isForeign = scope.layout.foreign.has(source);
    const definition = { name, source, isMapped, isGlsl, isForeign, returnsInteger, integerParameters };
    engine.define(kernel, { ...definition, ...ambiguity });
  };
  const { injectedNative, functions, subKernels, nativeFunctions } = settings;
  if (injectedNative && isJavaScript(injectedNative)) engine.addFunctions(kernel, injectedNative);
  else if (injectedNative) define({ source: injectedNative }, false, true);
  /** @type {Set<string | undefined>} */
  const nativeNames = new Set(nativeFunctions.map(({ name }) => name));
  for (const added of functions.filter(({ name }) => !nativeNames.has(name))) define(added, false, false);
  for (const mapped of subKernels ?? []) define(mapped, true, false);
  for (const native of nativeFunctions) define(native, false, !native.original && !isJavaScript(native.source));
  for (const { path: name, source, kind: outer } of scope.parts) {
    const plain = { isMapped: false, isGlsl: false, returnsInteger: false, integerParameters: 0n };
    engine.define(kernel, { ...plain, name, source, outer, isForeign: scope.layout.foreign.has(source) });
  }
}

module.exports = { sendFunctions };
