// Matches `argumentTypes` to the parameters of a kernel or of an added function.
//
// The types may be listed in order, or keyed by parameter name. A minifier renames parameters but not keys, so
// afterwards a key may name no parameter, or by chance the wrong one. That is refused if it could change a result.
'use strict';

const { describe, isRecord } = require('../base/objects');
const { declaredType } = require('../settings/declared-types');
const { mayBeMinified } = require('./build-tools');
const { parameterNames } = require('./signature');

/** @import { FunctionOrigin } from './types' */

/**
 * Returns the type of each parameter, in order.
 * @param {unknown} types An array, or an object that is keyed by parameter name.
 * @param {string} source
 * @returns {(string | undefined)[]}
 */
function typesByPosition(types, source) {
  if (Array.isArray(types)) return [...types];
  if (!isRecord(types)) throw new TypeError(`argumentTypes must be an array or an object, but is ${describe(types)}`);
  const byName = new Map(Object.entries(/** @type {Record<string, string>} */ (types)));
  return parameterNames(source).map(parameter => byName.get(parameter));
}

/**
 * Finds a key whose type could change the result if it reached the wrong parameter. There is none if every parameter
 * has the same type, which is then returned as `commonType`.
 * @param {unknown} types
 * @param {string[]} parameters
 * @param {(type: unknown) => unknown} changesResult
 * @param {(key: string) => boolean} mayBeRenamed
 * @returns {{ unsafeKey?: string, commonType?: unknown }}
 */
function findUnsafeKey(types, parameters, changesResult, mayBeRenamed) {
  const entries = Object.entries(isRecord(types) ? types : {}).filter(([, type]) => changesResult(type));
  const commonType = entries[0]?.[1];
  if (entries.length === parameters.length && entries.every(([, type]) => type === commonType)) return { commonType };
  return { unsafeKey: entries.find(([key]) => mayBeRenamed(key))?.[0] };
}

/**
 * Returns the types of an added function's parameters, in order. Only 'Integer' changes what such a function computes.
 * @param {unknown} types
 * @param {FunctionOrigin} origin
 */
function typesOfAdded(types, origin) {
  const parameters = parameterNames(origin.source);
  const { unsafeKey, commonType } = findUnsafeKey(types, parameters, type => type === 'Integer',
    key => !parameters.includes(key) || mayBeMinified(key, origin));
  if (commonType) return parameters.map(() => 'Integer');
  if (unsafeKey === undefined) return typesByPosition(types, origin.source);
  throw new Error(
    `unable to find argument ${unsafeKey} of a function that takes (${parameters.join(', ')}); give its ` +
    `argumentTypes as an array, since a minifier renames parameters`,
  );
}

/**
 * Throws if a minifier may have exchanged the names of a kernel's parameters, and one has an integer or a vector type.
 * @param {unknown} types
 * @param {FunctionOrigin} origin
 */
function checkKernelTypeKeys(types, origin) {
  if (!isRecord(types)) return;
  const parameters = parameterNames(origin.source);
  if (!parameters.every(name => mayBeMinified(name, origin))) return;
  const changesResult = (/** @type {unknown} */ name) => {
    const type = name ? declaredType(name) : null;
    return type?.integer || type?.vector;
  };
  const { unsafeKey: key } = findUnsafeKey(types, parameters, changesResult, name => parameters.includes(name));
  if (key === undefined) return;
  throw new Error(`a minifier may have given the name ${key} to another parameter; give argumentTypes as an array`);
}

/**
 * Returns the `argumentTypes` of a settings object as an array, if its keys can be ignored. gpu.js always ignores them
 * there, so its programs work with keys that a minifier has left behind.
 * @param {unknown} types
 * @param {string} source
 */
function typesInOrder(types, source) {
  if (!isRecord(types)) return types;
  const parameters = parameterNames(source);
  const keys = Object.keys(types);
  // The keys are kept if there are too few to go in order, or if the order contradicts a key that names a parameter.
  // The setting's reader then refuses any key that names none.
  const isContradicted = keys.some((key, index) => parameters.includes(key) && parameters[index] !== key &&
    types[key] !== types[keys[parameters.indexOf(key)]]);
  return keys.length < parameters.length || isContradicted ? types : Object.values(types);
}

module.exports = { checkKernelTypeKeys, typesByPosition, typesInOrder, typesOfAdded };
