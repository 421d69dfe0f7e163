// A kernel's settings: their names, what each is when unset, and what each accepts.
'use strict';

const { declaredType, returnedComponents } = require('./declared-types');
const { describe, isRecord } = require('./objects');
const { sizeList } = require('./sizes');
const { addedFunctions, nativeFunctions, parameterNames, subKernels, typesByPosition } = require('./source');

/** @import { AddedFunction, NativeFunction, SubKernel } from './source' */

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
 * @property {string | null} precision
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

/**
 * @param {unknown} value
 * @param {string} name
 */
function readRecord(value, name) {
  if (!isRecord(value)) throw new TypeError(`${name} must be an object, but is ${describe(value)}`);
  return value;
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
  if (typeof value === 'number' && value >= 0) return value;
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

/** @type {{ [Name in keyof Settings]: Setting<Settings[Name]> }} */
const SETTINGS = {
  // The sizes are checked at the call, since programs set a placeholder and resize before they run.
  output: { unset: null, read: sizeList },
  constants: { unset: null, read: readRecord },
  constantTypes: { unset: null, read: readConstantTypes },
  argumentTypes: { unset: null, read: readArgumentTypes },
  returnType: { unset: null, read: readReturnType },
  functions: { unset: Object.freeze([]), read: addedFunctions },
  nativeFunctions: { unset: Object.freeze([]), read: nativeFunctions },
  injectedNative: { unset: null, read: readText },
  subKernels: { unset: null, read: subKernels },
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

  // In gpu.js these choose between ways to get the same values. Weft always gives fresh, unpacked float32
  // results and keeps whole numbers exact, so they are kept only to be read back.
  precision: { unset: null, read: oneOf('single', 'unsigned') },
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

/** Settings of gpu.js that would change what a program does, so ignoring one would be silently wrong. */
const REFUSED_NAMES = ['outputToTexture'];

/**
 * @template {keyof Settings} Name
 * @param {Name} name
 * @param {unknown} value
 * @param {string} source The kernel's.
 * @returns {Settings[Name]}
 */
function readSetting(name, value, source) {
  return value === null || value === undefined ? SETTINGS[name].unset : SETTINGS[name].read(value, name, source);
}

/**
 * Throws if the value turns on one of the refused settings.
 * @param {string} name
 * @param {unknown} value
 */
function refuseSetting(name, value) {
  if (Array.isArray(value) ? value.length > 0 : value) throw new Error(`Weft does not support the '${name}' setting`);
}

/**
 * Checks the settings given to a GPU or a kernel for any that are refused.
 * @param {unknown} settings
 */
function acceptSettings(settings) {
  const given = readRecord(settings ?? {}, 'settings');
  for (const name of REFUSED_NAMES) refuseSetting(name, given[name]);
  return given;
}

module.exports = { REFUSED_NAMES, SETTING_NAMES, UNSET, acceptSettings, readSetting, refuseSetting };
