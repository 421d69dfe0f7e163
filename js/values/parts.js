// Finds and replaces the objects within a value that may be a record or a list of them.
'use strict';

const { isRecord } = require('../base/objects');
const { MAX_RANK } = require('../base/sizes');
const { referentOf } = require('../pipeline/handles');
const { Input } = require('./input');

/**
 * Returns the members of a record, or the items of a list that holds more than numbers and their lists. Anything else,
 * such as a texture or a pipeline's handle, has none.
 * @param {any} value
 * @returns {unknown[] | null}
 */
function partsOf(value) {
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value) || referentOf(value)) return null;
  if (!Array.isArray(value)) return isRecord(value) && !(value instanceof Input) ? Object.values(value) : null;
  let first = value[0];
  for (let depth = 1; depth < MAX_RANK && !referentOf(first) && Array.isArray(first); depth++) first = first[0];
  return typeof first === 'object' && first !== null && !ArrayBuffer.isView(first) ? value : null;
}

/**
 * Returns whether a value passes a test, or any part of it does.
 * @param {unknown} value
 * @param {(part: any) => unknown} test
 * @param {Set<unknown>} [seen] The records and the lists that have been met within others, since one may hold itself.
 * @returns {boolean}
 */
function somePart(value, test, seen) {
  if (test(value)) return true;
  const parts = partsOf(value);
  if (!parts || seen?.has(value)) return false;
  if (parts.some(part => typeof part === 'object')) (seen ??= new Set()).add(value);
  return parts.some(part => somePart(part, test, seen));
}

/**
 * Returns a value with the parts that pass a test replaced. Only the records and the lists around those are copied.
 * @param {any} value
 * @param {(part: any) => unknown} test
 * @param {(part: any) => unknown} replace
 * @param {unknown[]} [around] The records and the lists that are being copied.
 * @returns {any}
 */
function replaceParts(value, test, replace, around = []) {
  if (test(value)) return replace(value);
  if (around.includes(value) || !somePart(value, test)) return value;
  const within = (/** @type {unknown} */ part) => replaceParts(part, test, replace, [...around, value]);
  if (Array.isArray(value)) return value.map(within);
  const members = Object.entries(value).map(([name, part]) => [name, within(part)]);
  return Object.setPrototypeOf(Object.fromEntries(members), Object.getPrototypeOf(value));
}

module.exports = { replaceParts, somePart };
