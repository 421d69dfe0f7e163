// Checks the names in a settings object. A real setting in the wrong place, or a near miss of one, is an error. Any
// other name is the program's own, and is ignored.
'use strict';

/**
 * A constructor or a method that takes a settings object.
 * @typedef {object} Receiver
 * @property {string} title Its name in error messages.
 * @property {ReadonlySet<string>} names
 */

/** @type {(title: string, names: string[]) => Receiver} */
const accepts = (title, names) => ({ title, names: new Set(names) });

const WATCHING = ['onProgress', 'signal'];

/** A GPU takes these for its kernels, since they leave the kind of a call's result as it is. */
const INHERITED = [
  'output', 'constants', 'constantTypes', 'precision', 'tactic', 'loopMaxIterations', 'dynamicOutput',
  'dynamicArguments', 'immutable', 'debug', 'strictIntegers', 'optimizeFloatMemory', 'fixIntegerDivisionAccuracy',
  'useLegacyEncoder',
];

const SHARED = [
  ...INHERITED, 'mode', 'device', 'canvas', 'context', 'functions', 'nativeFunctions', 'injectedNative', 'scope',
];

const RECEIVERS = {
  kernel: accepts('a kernel', [
    ...SHARED, ...WATCHING, 'argumentTypes', 'returnType', 'subKernels', 'pipeline', 'graphical', 'asyncMode',
    'randomSeed', 'outputType', 'flat', 'reduce', 'reduceAxis', 'scatter',
  ]),
  gpu: accepts('a GPU', SHARED),
  pipeline: accepts('a pipeline', [...WATCHING, 'constants', 'threads']),
  scan: accepts('scan()', [...WATCHING, 'pipeline', 'asyncMode', 'outputType', 'exclusive']),
  compact: accepts('compact()', [...WATCHING, 'pipeline', 'asyncMode', 'constants']),
  sort: accepts('sort()', [...WATCHING, 'pipeline', 'asyncMode']),
  argsort: accepts('argsort()', [...WATCHING, 'pipeline', 'asyncMode']),
  grad: accepts('grad()', ['wrt']),
  toArray: accepts('toArray()', ['flat']),
  function: accepts('an added function', ['name', 'argumentTypes', 'returnType']),
};

/** The names of all settings, except `name`, with which programs label all sorts of things. */
const REAL_NAMES = new Set(Object.values(RECEIVERS).flatMap(({ names }) => [...names]).filter(name => name !== 'name'));

/** These look like real names, but are gpu.js's own or are ordinary words. */
const LOOKALIKES = new Set(['signature', 'content', 'constraints', 'graph', 'sign', 'score', 'slope']);

/** The record of an added function has these besides its settings. They are spared the slow search for a near miss. */
const RECORD_NAMES = new Set(['source', 'original', 'property', 'settings']);

/** Other words for a setting, which no rule of spelling would find. */
const SYNONYMS = new Map([
  ['seed', 'randomSeed'], ['axis', 'reduceAxis'], ['async', 'asyncMode'], ['dynamic', 'dynamicOutput'],
  ['mutable', 'immutable'], ['inclusive', 'exclusive'], ['flatten', 'flat'], ['progress', 'onProgress'],
  ['abortSignal', 'signal'], ['parameterTypes', 'argumentTypes'], ['loopLimit', 'loopMaxIterations'],
  ['precise', 'precision'],
]);

/**
 * Returns whether one word becomes the other in so many insertions, deletions, substitutions or swaps of neighbours.
 * @param {string} a
 * @param {string} b
 * @param {number} edits
 * @returns {boolean}
 */
function isWithin(a, b, edits) {
  if (a === b) return true;
  if (edits === 0 || Math.abs(a.length - b.length) > edits) return false;
  const start = commonLength(a, b);
  /** @type {(fromA: number, fromB: number) => boolean} */
  const skipping = (fromA, fromB) => isWithin(a.slice(start + fromA), b.slice(start + fromB), edits - 1);
  return skipping(1, 0) || skipping(0, 1) || skipping(1, 1) || (isSwap(a, b, start) && skipping(2, 2));
}

/** @type {(a: string, b: string, at: number) => boolean} */
const isSwap = (a, b, at) => a[at] === b[at + 1] && a[at + 1] === b[at];

/** @type {(a: string, b: string) => number} */
function commonLength(a, b) {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/**
 * @param {string} given A name in small letters, with nothing between its words.
 * @param {string} real A real name in the same form.
 */
function isMisspelling(given, real) {
  if (real.length > 4) return isWithin(given, real, real.length > 7 && given[0] === real[0] ? 2 : 1);
  // Most words that are one letter away from a short name, such as `node` and `float`, mean something else.
  return given === real || ([...given].sort().join() === [...real].sort().join() && isWithin(given, real, 1));
}

/**
 * Returns whether a word is the real one cut short, as `args` is, or with another ending, as `reduction` is.
 * @param {string} given
 * @param {string} real
 * @param {number} shortest The fewest letters that an abbreviation may have.
 */
function isFormOf(given, real, shortest) {
  const stem = given.replace(/s$/, '');
  if (given === real || (stem.length >= shortest && real.startsWith(stem))) return true;
  return commonLength(given, real) >= Math.max(5, real.length - 2) && given.length <= real.length + 3;
}

/** @param {string} name */
function wordsOf(name) {
  return name.split(/[\s_-]+|(?<=[a-z])(?=[A-Z])/).filter(Boolean).map(word => word.toLowerCase());
}

/**
 * Returns whether the words are those of a real name in any order, or are two of its three, as in `maxIterations`.
 * @param {string[]} given
 * @param {string[]} real
 */
function isRewording(given, real) {
  const found = new Set(given.map(word => real.findIndex(other => isFormOf(word, other, real.length > 1 ? 3 : 4))));
  return !found.has(-1) && found.size === given.length && found.size >= Math.min(2, real.length);
}

/**
 * Returns the real name that this one is a near miss of, if there is one.
 * @param {string} name
 * @param {Receiver} receiver Its own names are tried first.
 */
function intendedBy(name, receiver) {
  if (LOOKALIKES.has(name) || RECORD_NAMES.has(name)) return undefined;
  const words = wordsOf(name);
  const letters = words.join('');
  const names = [...new Set([...receiver.names, ...REAL_NAMES])];
  return SYNONYMS.get(name) ?? names.find(real => isWithin(letters, real.toLowerCase(), 0)) ??
    names.find(real => isMisspelling(letters, real.toLowerCase())) ??
    names.find(real => isRewording(words, wordsOf(real)));
}

/**
 * @param {string} name The name of a real setting.
 * @param {Receiver} receiver A receiver that does not take it.
 */
function whereItBelongs(name, receiver) {
  const titles = Object.values(RECEIVERS).filter(({ names }) => names.has(name)).map(({ title }) => title);
  return `'${name}' is a setting of ${titles.join(' or ')}, but not of ${receiver.title}`;
}

/**
 * @param {Record<string, unknown>} settings
 * @param {Receiver} receiver
 */
function checkNames(settings, receiver) {
  for (const name in settings) {
    if (receiver.names.has(name) || settings[name] === undefined || settings[name] === null) continue;
    // A misplaced setting is harmless if it is false.
    if (REAL_NAMES.has(name) && settings[name] !== false) throw new Error(whereItBelongs(name, receiver));
    // gpu.js's toJSON has `argumentsTypes` beside `argumentNames`, and programs pass those settings on.
    if (REAL_NAMES.has(name) || (name === 'argumentsTypes' && 'argumentNames' in settings)) continue;
    const intended = intendedBy(name, receiver);
    if (intended === undefined) continue;
    const advice = receiver.names.has(intended) ? `did you mean '${intended}'?` : whereItBelongs(intended, receiver);
    throw new Error(`${receiver.title} has no setting '${name}'; ${advice}`);
  }
}

module.exports = { INHERITED, RECEIVERS, checkNames };
