// Lists a kernel's settings with their defaults, and checks the values that they are given.
'use strict';

const { ELEMENT_TYPES } = require('../base/element-types');
const { describe, isList, isRecord } = require('../base/objects');
const { countCells, numberInText, sizeList } = require('../base/sizes');
const { upgradeSettings } = require('../compat/deprecated');
const engine = require('../engine');
const { checkKernelTypeKeys, typesByPosition, typesInOrder } = require('../source/argument-types');
const { addedFunctions, nativeFunctions, subKernels } = require('../source/functions');
const { parameterNames } = require('../source/signature');
const { copyMembers } = require('../values/members');
const { declaredType, returnedComponents } = require('./declared-types');
const { RECEIVERS, checkNames } = require('./names');

/** @import { Watcher } from '../engine/types' */
/** @import { Receiver } from './names' */
/** @import { Scatter, Settings } from './types' */

/**
 * @template T
 * @typedef {object} Setting
 * @property {T} unset The default, which null and undefined also stand for.
 * @property {(value: any, name: string, source: string) => T} read Checks a value, and returns what to keep.
 */

const SCATTER_OPERATORS = ['sum', 'min', 'max'];

/**
 * @param {unknown} value
 * @param {string} name
 */
function readRecord(value, name) {
  if (typeof value === 'object' && !isList(value)) return /** @type {Record<string, unknown>} */ (value);
  throw new TypeError(`${name} must be an object, but is ${describe(value)}`);
}

/**
 * @param {any} value
 * @param {string} name
 */
function readScope(value, name) {
  if (typeof value === 'function' || isRecord(value) || value[Symbol.toStringTag] === 'Module') return value;
  throw new TypeError(`${name} must be an object, or a function that returns one, but is ${describe(value)}`);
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
 * @param {string[] | Record<string, string>} types The types in order, or keyed by parameter name.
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
  const operator = oneOf(...SCATTER_OPERATORS)(/** @type {string} */ (op ?? 'sum'), `${name}.op`);
  return Object.freeze({ size: count, op: operator });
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
    if (isRecord(given)) checkNames(given, RECEIVERS.function);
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
 * Reads `subKernels`. It rejects two entries with one key, because the kernel map's result would lose one of them.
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
  output: { unset: null, read: (value, name) => (typeof value === 'function' ? value : sizeList(value, name)) },
  constants: { unset: null, read: readRecord },
  scope: { unset: null, read: readScope },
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
  reduce: { unset: null, read: oneOf(...SCATTER_OPERATORS, 'argmin', 'argmax') },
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
 * @param {string} source The kernel's text.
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
 * @param {Receiver} receiver
 * @returns {Record<string, any>}
 */
function acceptSettings(settings, receiver) {
  if (!settings) return {};
  if (typeof settings === 'object' && !isList(settings)) {
    const given = upgradeSettings(copyMembers(/** @type {Record<string, unknown>} */ (settings)));
    checkNames(given, receiver);
    return given;
  }
  // gpu.js ignores `new GPU('cpu')` in silence, and programs that say so do run.
  engine.warn(`settings must be an object, so ${describe(settings)} is ignored`);
  return {};
}

/**
 * Returns a new kernel's settings.
 * @param {(Record<string, unknown> | null | undefined)[]} layers Settings objects, each of which overrides those before
 *   it.
 * @param {string} source
 * @param {Function | null} original The function that the text came from, unless the kernel was given as text.
 */
function readSettings(layers, source, original) {
  const settings = { ...UNSET };
  for (const layer of layers) {
    for (const name in layer) {
      const value = name === 'argumentTypes' ? typesInOrder(layer[name], source) : layer[name];
      if (value === undefined || value === null || !Object.hasOwn(SETTINGS, name)) continue;
      if (name === 'argumentTypes') checkKernelTypeKeys(value, { source, original });
      /** @type {any} */ (settings)[name] = readSetting(/** @type {keyof Settings} */ (name), value, source);
    }
  }
  return settings;
}

/**
 * @param {{ onProgress?: unknown, signal?: unknown }} settings The settings of a pipeline or of a primitive.
 * @returns {Watcher}
 */
function readWatcher({ onProgress, signal }) {
  return { onProgress: readSetting('onProgress', onProgress, ''), signal: readSetting('signal', signal, '') };
}

/** @type {(keyof Settings)[]} */
const FUNCTION_SETTINGS = ['functions', 'nativeFunctions', 'injectedNative', 'subKernels', 'scope'];

module.exports = {
  FUNCTION_SETTINGS, SETTING_NAMES, acceptSettings, checkFunctionSettings, readSetting,
  readSettings, readWatcher,
};
