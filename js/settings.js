// A kernel's settings: their names, what each is when unset, and what each accepts.
'use strict';

const { declaredType, returnedComponents } = require('./declared-types');
const { upgradeSettings } = require('./deprecated');
const { ELEMENT_TYPES } = require('./elements');
const engine = require('./engine');
const { copyMembers } = require('./members');
const { describe, isList, isRecord } = require('./objects');
const { mayBeMinified } = require('./renaming');
const { TAKERS, checkNames } = require('./setting-names');
const { countCells, numberInText, sizeList } = require('./sizes');
const { addedFunctions, nativeFunctions, parameterNames, subKernels, typesByPosition } = require('./source');

/** @import { Taker } from './setting-names' */
/** @import { AddedFunction, NativeFunction, SubKernel } from './source' */
/** @import { Watcher } from './turns' */

/** @typedef {{ size: number, op: string }} Scatter */

/**
 * @typedef {object} Settings
 * @property {number[] | null} output
 * @property {Record<string, unknown> | null} constants
 * @property {Record<string, string> | null} constantTypes
 * @property {(string | undefined)[] | null} argumentTypes
 * @property {string | null} returnType
 * @property {readonly AddedFunction[]} functions
 * @property {readonly NativeFunction[]} nativeFunctions
 * @property {string | null} injectedNative
 * @property {readonly SubKernel[] | null} subKernels Not null, even if empty, makes the result a map object.
 * @property {boolean} pipeline
 * @property {boolean} graphical
 * @property {boolean} asyncMode
 * @property {boolean} debug
 * @property {any} canvas
 * @property {any} context
 * @property {boolean} dynamicOutput
 * @property {boolean} dynamicArguments
 * @property {number} loopMaxIterations
 * @property {number | null} randomSeed
 * @property {string | null} precision Null unless the user has set it, on the kernel or on its GPU.
 * @property {string | null} outputType
 * @property {boolean} flat
 * @property {string | null} reduce
 * @property {string | null} reduceAxis
 * @property {Scatter | null} scatter
 * @property {Watcher['onProgress']} onProgress
 * @property {Watcher['signal']} signal
 * @property {boolean} immutable
 * @property {boolean} strictIntegers
 * @property {boolean | null} optimizeFloatMemory
 * @property {boolean | null} fixIntegerDivisionAccuracy
 * @property {boolean} useLegacyEncoder
 * @property {string | null} tactic
 */

/**
 * @template T
 * @typedef {object} Setting
 * @property {T} unset Also what null and undefined stand for.
 * @property {(value: any, name: string, source: string) => T} read Checks a value, and gives what to keep.
 */

const FOLDS = ['sum', 'min', 'max'];

/**
 * @param {unknown} value
 * @param {string} name
 */
function readRecord(value, name) {
  if (typeof value === 'object' && !isList(value)) return /** @type {Record<string, unknown>} */ (value);
  throw new TypeError(`${name} must be an object, but is ${describe(value)}`);
}

/**
 * @param {unknown} value
 * @param {string} name
 */
function readObject(value, name) {
  if (typeof value !== 'object') throw new TypeError(`${name} must be an object, but is ${describe(value)}`);
  return value;
}

/**
 * @param {unknown} value
 * @param {string} name
 */
function readText(value, name) {
  if (typeof value !== 'string') throw new TypeError(`${name} must be a string, but is ${describe(value)}`);
  return value;
}

/**
 * @param {unknown} value
 * @param {string} name
 */
function readCount(value, name) {
  const count = numberInText(value);
  if (typeof count === 'number' && count >= 0) return count;
  throw new TypeError(`${name} must be a number, 0 or more, but is ${describe(value)}`);
}

/**
 * @param {unknown} value
 * @param {string} name
 */
function readFinite(value, name) {
  if (typeof value === 'number' && Number.isFinite(value)) return value;
  throw new TypeError(`${name} must be a finite number, but is ${describe(value)}`);
}

/** @param {...string} choices */
function oneOf(...choices) {
  /** @type {(value: string, name: string) => string} */
  return (value, name) => {
    if (choices.includes(value)) return value;
    const offered = choices.map(choice => `'${choice}'`).join(' or ');
    throw new Error(`${name} '${String(value)}' is not supported; use ${offered}`);
  };
}

/**
 * @param {Record<string, string>} types
 * @param {string} name
 */
function readConstantTypes(types, name) {
  Object.values(readRecord(types, name)).forEach(declaredType);
  return { ...types };
}

/**
 * @param {string[] | Record<string, string>} types In order, or by the parameters' names.
 * @param {string} name
 * @param {string} source
 */
function readArgumentTypes(types, name, source) {
  const positional = typesByPosition(types, source);
  positional.filter(Boolean).forEach(declaredType);
  const parameters = parameterNames(source);
  const stray = Array.isArray(types) ? undefined : Object.keys(types).find(key => !parameters.includes(key));
  if (stray !== undefined) throw new Error(`unable to find argument ${stray}`);
  return positional;
}

/** @param {string} type */
function readReturnType(type) {
  returnedComponents(type);
  return type;
}

/**
 * @param {unknown} value
 * @param {string} name
 * @returns {Scatter}
 */
function readScatter(value, name) {
  const { size, op, ...rest } = readRecord(value, name);
  const [stray] = Object.keys(rest);
  if (stray !== undefined) throw new Error(`${name} has no member '${stray}'; it takes size and op`);
  const count = numberInText(size);
  if (typeof count !== 'number' || !Number.isInteger(count) || count < 1) {
    throw new TypeError(`${name}.size must be a whole number, 1 or more, but is ${describe(size)}`);
  }
  countCells([count], `${name}.size`, 1);
  return Object.freeze({ size: count, op: oneOf(...FOLDS)(/** @type {string} */ (op ?? 'sum'), `${name}.op`) });
}

/**
 * @param {any} value
 * @param {string} name
 */
function readFunction(value, name) {
  if (typeof value !== 'function') throw new TypeError(`${name} must be a function, but is ${describe(value)}`);
  return value;
}

/**
 * @param {any} value
 * @param {string} name
 */
function readSignal(value, name) {
  if (typeof value.throwIfAborted === 'function' && typeof value.addEventListener === 'function') return value;
  throw new TypeError(`${name} must be an AbortSignal, but is ${describe(value)}`);
}

/**
 * Checks the names in a function's settings, which may be in its entry or beside it.
 * @param {any} entry
 * @param {unknown} [settings]
 */
function checkFunctionSettings(entry, settings) {
  for (const given of isRecord(entry) ? [entry, entry.settings, settings] : [settings]) {
    if (isRecord(given)) checkNames(given, TAKERS.function);
  }
}

/**
 * @template T
 * @param {(entries: unknown) => T} read The reader of a list of functions.
 * @returns {(entries: unknown) => T}
 */
function withCheckedNames(read) {
  return entries => {
    if (Array.isArray(entries)) entries.forEach(entry => checkFunctionSettings(entry));
    return read(entries);
  };
}

/**
 * Two entries under one key would leave one of them out of a kernel map's result.
 * @param {unknown} entries
 */
function readSubKernels(entries) {
  const mapped = subKernels(entries);
  const keys = new Set();
  for (const key of mapped.map(({ property }) => String(property))) {
    if (key === 'result') throw new Error(`a kernel map cannot have the key 'result', which holds the kernel's own`);
    if (keys.has(key)) throw new Error(`a kernel map cannot have the key '${key}' twice`);
    keys.add(key);
  }
  return mapped;
}

/** @type {{ [Name in keyof Settings]: Setting<Settings[Name]> }} */
const SETTINGS = {
  // The sizes are checked at the call, since programs set a placeholder and resize before they run.
  output: { unset: null, read: sizeList },
  constants: { unset: null, read: readRecord },
  constantTypes: { unset: null, read: readConstantTypes },
  argumentTypes: { unset: null, read: readArgumentTypes },
  returnType: { unset: null, read: readReturnType },
  functions: { unset: Object.freeze([]), read: withCheckedNames(addedFunctions) },
  nativeFunctions: { unset: Object.freeze([]), read: withCheckedNames(nativeFunctions) },
  injectedNative: { unset: null, read: readText },
  subKernels: { unset: null, read: withCheckedNames(readSubKernels) },
  pipeline: { unset: false, read: Boolean },
  immutable: { unset: false, read: Boolean },
  graphical: { unset: false, read: Boolean },
  asyncMode: { unset: false, read: Boolean },
  debug: { unset: false, read: Boolean },
  canvas: { unset: null, read: readObject },
  context: { unset: null, read: readObject },
  dynamicOutput: { unset: false, read: Boolean },
  dynamicArguments: { unset: false, read: Boolean },
  loopMaxIterations: { unset: 0, read: readCount },
  randomSeed: { unset: null, read: readFinite },
  precision: { unset: null, read: oneOf('single', 'unsigned', 'double') },
  outputType: { unset: null, read: oneOf(...Object.keys(ELEMENT_TYPES)) },
  flat: { unset: false, read: Boolean },
  reduce: { unset: null, read: oneOf(...FOLDS, 'argmin', 'argmax') },
  reduceAxis: { unset: null, read: oneOf('x', 'y', 'z') },
  scatter: { unset: null, read: readScatter },
  onProgress: { unset: null, read: readFunction },
  signal: { unset: null, read: readSignal },

  // Of these, a GL device heeds `optimizeFloatMemory` and `tactic`. The rest work around faults that Weft does not
  // have, and are kept only to be read back.
  strictIntegers: { unset: false, read: Boolean },
  optimizeFloatMemory: { unset: null, read: Boolean },
  fixIntegerDivisionAccuracy: { unset: null, read: Boolean },
  useLegacyEncoder: { unset: false, read: Boolean },
  tactic: { unset: null, read: oneOf('speed', 'balanced', 'precision') },
};

const SETTING_NAMES = /** @type {(keyof Settings)[]} */ (Object.keys(SETTINGS));

const UNSET = /** @type {Readonly<Settings>} */ (
  Object.fromEntries(SETTING_NAMES.map(name => [name, SETTINGS[name].unset]))
);

/**
 * @template {keyof Settings} Name
 * @param {Name} name
 * @param {unknown} value
 * @param {string} source The kernel's.
 * @returns {Settings[Name]}
 */
function readSetting(name, value, source) {
  const { unset, read } = SETTINGS[name];
  // Programs write `constants: isScaled && { scale }`.
  const isOff = (value === false || value === '') && /** @type {unknown} */ (read) !== Boolean;
  return isOff || value === null || value === undefined ? unset : read(value, name, source);
}

/**
 * Checks the names in a settings object, and returns a copy in which deprecated settings have their current names.
 * @param {unknown} settings
 * @param {Taker} taker
 * @returns {Record<string, any>}
 */
function acceptSettings(settings, taker) {
  if (!settings) return {};
  if (typeof settings === 'object' && !isList(settings)) {
    const given = upgradeSettings(copyMembers(/** @type {Record<string, unknown>} */ (settings)));
    checkNames(given, taker);
    return given;
  }
  // gpu.js passes over `new GPU('cpu')` in silence, and programs that say so do run.
  engine.warn(`settings must be an object, so ${describe(settings)} is ignored`);
  return {};
}

/**
 * As a setting, gpu.js takes `argumentTypes` in order whatever the keys are, so programs get away with keys that
 * a minifier has left behind. Those are taken in order, and keys that all name parameters go by name.
 * @param {unknown} types
 * @param {string} source
 */
function typesInOrder(types, source) {
  if (!isRecord(types)) return types;
  const parameters = parameterNames(source);
  const keys = Object.keys(types);
  // The setting's reader refuses a key that names no parameter, if there are too few to go in order or the order
  // contradicts a key that does name one.
  const isContradicted = keys.some((key, index) => parameters.includes(key) && parameters[index] !== key &&
    types[key] !== types[keys[parameters.indexOf(key)]]);
  return keys.length < parameters.length || isContradicted ? types : Object.values(types);
}

/**
 * A minifier can hand the parameters' own letters round, and then a type that goes by name lands on another argument.
 * @param {unknown} types
 * @param {{ source: string, original: Function | null }} given
 */
function checkKeysAreInPlace(types, given) {
  if (!isRecord(types)) return;
  const parameters = parameterNames(given.source);
  const [first] = Object.values(types);
  if (parameters.every(name => types[name] === first) || !parameters.every(name => mayBeMinified(name, given))) return;
  const moved = parameters.find(name => {
    const type = types[name] ? declaredType(types[name]) : null;
    return type?.integer || type?.vector;
  });
  if (moved) {
    throw new Error(`a minifier may have given the name ${moved} to another parameter; give argumentTypes as an array`);
  }
}

/**
 * A new kernel's settings.
 * @param {(Record<string, unknown> | null | undefined)[]} layers What each one gives outranks those before it.
 * @param {string} source
 * @param {Function | null} original The function whose text that is, unless it was given as text.
 */
function readSettings(layers, source, original) {
  const settings = { ...UNSET };
  for (const layer of layers) {
    for (const name in layer) {
      const value = name === 'argumentTypes' ? typesInOrder(layer[name], source) : layer[name];
      if (value === undefined || value === null || !Object.hasOwn(SETTINGS, name)) continue;
      if (name === 'argumentTypes') checkKeysAreInPlace(value, { source, original });
      /** @type {any} */ (settings)[name] = readSetting(/** @type {keyof Settings} */ (name), value, source);
    }
  }
  return settings;
}

/**
 * @param {{ onProgress?: unknown, signal?: unknown }} settings Of something that is not a kernel.
 * @returns {Watcher}
 */
function readWatcher({ onProgress, signal }) {
  return { onProgress: readSetting('onProgress', onProgress, ''), signal: readSetting('signal', signal, '') };
}

/** @type {(keyof Settings)[]} */
const FUNCTION_SETTINGS = ['functions', 'nativeFunctions', 'injectedNative', 'subKernels'];

module.exports = {
  FUNCTION_SETTINGS, SETTING_NAMES, acceptSettings, checkFunctionSettings, checkKeysAreInPlace, readSetting,
  readSettings, readWatcher,
};
