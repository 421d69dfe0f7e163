// Gives the engine a kernel's added, mapped and native functions.
'use strict';

const engine = require('./engine');

/** @import { Handle } from './engine' */
/** @import { Owner } from './kernel' */
/** @import { AddedFunction } from './source' */

const COMMENTS = /\/\*[^]*?\*\/|\/\/.*/g;

/**
 * Native code is GLSL or JavaScript, by the backend that the program was written for. GLSL has neither of these.
 * @param {string} source
 */
function isJavaScript(source) {
  return /\bfunction\b|=>/.test(source.replace(COMMENTS, ' '));
}

/**
 * Of two functions with one name the later wins, and a native one outranks the others.
 * @param {Handle} kernel
 * @param {Owner} owner
 */
function sendFunctions(kernel, { mode, settings }) {
  /** @type {(added: AddedFunction, isMapped: boolean, isGlsl: boolean) => void} */
  const define = ({ name = null, source, returnType, argumentTypes = [] }, isMapped, isGlsl) => {
    // gpu.js's cpu mode never casts.
    const truncates = (/** @type {unknown} */ type) => type === 'Integer' && !mode.cpu;
    const integerParameters = argumentTypes.reduceRight((bits, type) => bits << 1n | BigInt(truncates(type)), 0n);
    engine.define(kernel, { name, source, isMapped, isGlsl, returnsInteger: truncates(returnType), integerParameters });
  };
  const { injectedNative, functions, subKernels, nativeFunctions } = settings;
  if (injectedNative && isJavaScript(injectedNative)) engine.addFunctions(kernel, injectedNative);
  for (const added of functions) define(added, false, false);
  for (const mapped of subKernels ?? []) define(mapped, true, false);
  for (const native of nativeFunctions) define(native, false, !native.original && !isJavaScript(native.source));
}

module.exports = { sendFunctions };
