// Finds the names of added functions that a build tool may have made unreliable. A call is matched to a function by
// name alone, and only the function objects show that a tool, and not their author, chose a name.
'use strict';

const { declaredName, isMinified, withoutComments } = require('./signature');

/** @import { Settings } from '../settings/types' */
/** @import { AddedFunction, FunctionOrigin } from './types' */

/**
 * @typedef {object} Ambiguity
 * @property {boolean} isUnqualified Whether a call through a module, as in `module.f(x)`, may mean another function.
 * @property {boolean} isAmbiguous Whether any call may mean another function.
 */

const LONGEST_MINIFIED_NAME = 2;
const CALLEE = /([\w$]+)(?:["']\])?\)?\s*(?:\(|\.(?:call|apply)\b)/g;

/**
 * Returns the names that a function has where it is declared, whatever name it was added under.
 * @param {FunctionOrigin} origin
 */
function ownNames({ source, original }) {
  return [declaredName(source), original?.name].filter(name => typeof name === 'string');
}

/**
 * Returns whether a minifier may have made up `name`, in or around a function. Text that was given as a string is safe.
 * @param {string} name
 * @param {FunctionOrigin} origin
 */
function mayBeMinified(name, { source, original }) {
  return name.length <= LONGEST_MINIFIED_NAME && Boolean(original) && isMinified(source);
}

/**
 * Returns whether `own` is how a bundler tells a function from another that is named `name`: `f$1`, `f2` or `module_f`.
 * @param {string} own
 * @param {string} name
 */
function isRespelling(own, name) {
  return own.endsWith(`_${name}`) || (own.startsWith(name) && /^\$?\d+$/.test(own.slice(name.length)));
}

/**
 * @param {string} name
 * @param {AddedFunction} winner The last function that was added under that name.
 * @param {AddedFunction[]} namesakes All the functions that were added or declared under that name.
 * @returns {Ambiguity}
 */
function ambiguityOf(name, winner, namesakes) {
  const rivals = namesakes.filter(({ source }) => source !== winner.source);
  /** @type {(added: AddedFunction) => boolean} */
  const isNamedByMinifier = added => mayBeMinified(name, added) && ownNames(added).includes(name);
  const wasRespelled = ownNames(winner).some(own => isRespelling(own, name));
  const isAmbiguous = rivals.some(rival =>
    isNamedByMinifier(rival) || isNamedByMinifier(winner) || (wasRespelled && rival.name !== name));
  return { isUnqualified: rivals.length > 0 || mayBeMinified(name, winner), isAmbiguous };
}

/**
 * Returns how ambiguous the name of each added or mapped function is. A native function's name is always its author's.
 * @param {Settings} settings
 * @returns {Map<string, Ambiguity>}
 */
function findAmbiguities({ functions, subKernels, nativeFunctions }) {
  const all = [...functions, ...subKernels ?? []];
  const winners = new Map(all.flatMap(added => (added.name ? [[added.name, added]] : [])));
  for (const { name } of nativeFunctions) winners.delete(name);
  /** @type {Map<string | undefined, AddedFunction[]>} */
  const namesakes = new Map([...winners.keys()].map(name => [name, []]));
  for (const added of all) {
    for (const name of [added.name, ...ownNames(added)]) namesakes.get(name)?.push(added);
  }
  return new Map([...winners].map(([name, winner]) => [name, ambiguityOf(name, winner, namesakes.get(name) ?? [])]));
}

/**
 * Throws if a build tool may have inlined or renamed the calls of a mapped function. In 'cpu' and 'dev' mode such a
 * function would otherwise silently give zeros.
 * @param {FunctionOrigin & { settings: Settings }} kernel
 */
function checkMappedCalls(kernel) {
  const { functions, subKernels, nativeFunctions } = kernel.settings;
  if (!subKernels) return;
  const callers = [kernel, ...functions, ...subKernels, ...nativeFunctions];
  const called = new Set(callers.flatMap(({ source }) => {
    const code = withoutComments(source).replace(/\bfunction\s+[\w$]+/g, '');
    return Array.from(code.matchAll(CALLEE), match => match[1]);
  }));
  const isKernelMinified = Boolean(kernel.original) && isMinified(kernel.source);
  const added = new Set([...functions, ...subKernels, ...nativeFunctions].map(({ name }) => name));
  const others = [...called].filter(name => !added.has(name));
  /** @type {(own: string) => boolean} */
  const isCalledAs = own => others.some(name => name === own || isRespelling(name, own));
  const lost = subKernels.find(mapped => mapped.original && !called.has(mapped.name) &&
    (isKernelMinified || [...ownNames(mapped), 'default'].some(isCalledAs)));
  if (!lost) return;
  throw new Error(
    `SubKernel ${lost.name} never called by kernel under that name, so a build tool may have renamed or inlined ` +
      `the call; declare the function in the map itself, under the name that the kernel calls`,
  );
}

module.exports = { LONGEST_MINIFIED_NAME, checkMappedCalls, findAmbiguities, isRespelling, mayBeMinified, ownNames };
