// Implements `kernel.toJSON`, and reads its result back for createKernel. docs/stored-kernels.md describes the format.
// What any release has stored must open in every later one: to change the format, raise VERSION and go on reading the
// versions before it.
'use strict';

const { describe, isRecord } = require('../base/objects');
const { ValueError } = require('../base/value-error');
const { declaredType } = require('../settings/declared-types');
const { readSetting } = require('../settings/settings');
const { parameterNames } = require('../source/signature');
const { copyConstants } = require('../values/members');
const { asStoredRecord, restoreValue, storeValue } = require('./stored-values');

/** @import { Owner, Settings } from '../settings/types' */
/** @import { AddedFunction } from '../source/types' */

const FORMAT = 'weft-kernel';
const VERSION = 2;

/** @type {(keyof Settings)[]} */
const FLAGS = [
  'pipeline', 'immutable', 'graphical', 'asyncMode', 'debug', 'dynamicOutput', 'dynamicArguments', 'strictIntegers',
  'optimizeFloatMemory', 'fixIntegerDivisionAccuracy', 'useLegacyEncoder',
];

/**
 * The stored settings are listed explicitly, so that a new setting cannot change what a version means.
 * @type {(keyof Settings)[]}
 */
const STORED_SETTINGS = [
  'output', 'constants', 'constantTypes', 'argumentTypes', 'returnType', 'functions', 'nativeFunctions',
  'injectedNative', 'subKernels', 'loopMaxIterations', 'randomSeed', 'precision', 'tactic', ...FLAGS,
];

/**
 * These are stored only where they are set.
 * @type {(keyof Settings)[]}
 */
const OPTIONAL_SETTINGS = ['outputType', 'flat', 'reduce', 'reduceAxis', 'scatter'];

/**
 * Returns a setting's key in the JSON. In gpu.js's JSON `returnType` is the inferred type, which must not come back as
 * a declaration.
 * @param {keyof Settings} name
 */
const keyOf = name => (name === 'returnType' ? 'declaredReturnType' : name);

/** @param {readonly (string | undefined)[] | null | undefined} types */
function withNulls(types) {
  return types ? Array.from(types, type => type ?? null) : null;
}

/** @param {AddedFunction & { property?: string | number }} added */
function textOnly({ name, source, returnType, argumentTypes, property }) {
  return {
    name: name ?? null, source, returnType: returnType ?? null, argumentTypes: withNulls(argumentTypes),
    ...(property !== undefined && { property }),
  };
}

/** @param {Settings} settings */
function storeConstants({ constants, constantTypes }) {
  if (!constants) return null;
  const types = new Map(Object.entries(constantTypes ?? {}));
  const data = Object.entries(copyConstants(constants)).filter(([, value]) => typeof value !== 'function');
  const members = Object.fromEntries(data.map(([name, value]) => {
    try {
      return [name, storeValue(value, 0, types.has(name) && declaredType(types.get(name)).image)];
    } catch (error) {
      throw ValueError.named(error, 'constant', name);
    }
  }));
  return asStoredRecord(members);
}

/** @param {Owner} owner */
function toJSON({ kernel, source, settings }) {
  if (typeof settings.output === 'function') {
    throw new Error('a kernel whose output is a function cannot be stored, since stored kernels run no JavaScript; ' +
      'store it with sizes, and give the function as `output` when you create it again');
  }
  const data = {
    ...settings,
    functions: settings.functions.map(textOnly),
    nativeFunctions: settings.nativeFunctions.map(textOnly),
    subKernels: settings.subKernels?.map(textOnly) ?? null,
    argumentTypes: withNulls(settings.argumentTypes),
  };
  const stored = [...STORED_SETTINGS, ...OPTIONAL_SETTINGS.filter(name => settings[name])].map(name => [
    keyOf(name),
    name === 'constants' ? storeConstants(settings) : storeValue(data[name]),
  ]);
  // Programs read these members from gpu.js's JSON. Weft never reads them back.
  const { argumentTypes, returnType } = /** @type {any} */ (kernel);
  const reported = storeValue({
    argumentNames: parameterNames(source), argumentsTypes: withNulls(argumentTypes), returnType, pluginNames: [],
  });
  return { format: FORMAT, version: VERSION, source, settings: { ...Object.fromEntries(stored), ...reported } };
}

/**
 * Returns whether a value is meant as a stored kernel, even if fromJSON will refuse it.
 * @param {unknown} value
 * @returns {value is Record<string, unknown>}
 */
function isStoredKernel(value) {
  return isRecord(value) && ['format', 'version', 'settings', 'functionNodes'].some(key => key in value);
}

/** @param {Record<string, unknown>} stored */
function checkFormat({ format, version, functionNodes }) {
  if (format === undefined && functionNodes !== undefined) {
    throw new Error(
      `this kernel was stored by gpu.js, as syntax trees that Weft does not read; ` +
        `create it from its function, and store that kernel's toJSON()`,
    );
  }
  if (format !== FORMAT) throw new Error(`this is not a stored kernel, or is damaged: its format is not '${FORMAT}'`);
  if (!Number.isInteger(version) || Number(version) < 1) {
    throw new Error(`the stored kernel is damaged: its version is ${describe(version)}`);
  }
  if (Number(version) > VERSION) {
    throw new Error(`the stored kernel is of version ${version}, and this release reads up to ${VERSION}; update Weft`);
  }
}

/**
 * @param {keyof Settings} name
 * @param {Record<string, unknown>} settings The settings, as stored.
 * @param {string} source
 */
function restoreSetting(name, settings, source) {
  const key = keyOf(name);
  try {
    if (settings[key] === undefined) throw new ValueError('is missing');
    const value = restoreValue(settings[key]);
    if ((FLAGS.includes(name) || name === 'flat') && value !== null && typeof value !== 'boolean') {
      throw new ValueError(`is ${describe(value)}, but must be true or false`);
    }
    readSetting(name, value, source);
    return value;
  } catch (error) {
    throw ValueError.named(error, 'setting', key);
  }
}

/**
 * Returns the declared types that stored textures of vectors need. They come back as arrays, which a kernel must read
 * as it read the textures.
 * @param {any} constants The stored constants, which have been checked.
 */
function impliedTypes(constants) {
  const members = constants?.$type ? constants.members : constants;
  return Object.entries(members ?? {}).flatMap(([name, constant]) => {
    const { $type, size, components } = constant ?? {};
    return $type === 'Texture' && components > 1 ? [[name, `Array${size.length}D(${components})`]] : [];
  });
}

/**
 * @param {Record<string, unknown>} stored
 * @returns {{ source: string, settings: Record<string, unknown> }} The arguments for createKernel.
 */
function fromJSON(stored) {
  checkFormat(stored);
  const { source, settings } = stored;
  try {
    if (typeof source !== 'string') throw new Error(`its source is ${describe(source)}`);
    if (!isRecord(settings)) throw new Error(`its settings are ${describe(settings)}`);
    const names = [...STORED_SETTINGS, ...OPTIONAL_SETTINGS.filter(name => name in settings)];
    const restored = Object.fromEntries(names.map(name => [name, restoreSetting(name, settings, source)]));
    // Version 1 stored a graphical kernel's default precision as though it had been set.
    if (stored.version === 1 && restored.graphical && restored.precision === 'unsigned') restored.precision = null;
    const implied = impliedTypes(settings.constants);
    if (implied.length > 0) restored.constantTypes = { ...restored.constantTypes, ...Object.fromEntries(implied) };
    return { source, settings: restored };
  } catch (cause) {
    throw new Error(`the stored kernel is damaged: ${/** @type {Error} */ (cause).message}`, { cause });
  }
}

module.exports = { fromJSON, isStoredKernel, toJSON };
