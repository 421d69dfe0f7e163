// Copies the members of a record, whether they are its own or come from its class.
'use strict';

const { Snapshot } = require('./snapshot');
const { Texture } = require('./texture');

const { propertyIsEnumerable } = Object.prototype;

// This string replaces a member that cannot be read. The engine rejects a kernel that reads a string.
const UNREADABLE = 'unreadable';

/**
 * Returns the names that `Object.keys` leaves out: those that are inherited or not enumerable, but for what every
 * object has.
 * @param {object} record
 */
function hiddenNames(record) {
  const names = Object.getOwnPropertyNames(record).filter(name => !propertyIsEnumerable.call(record, name));
  for (let owner = record; (owner = Object.getPrototypeOf(owner)) && Object.getPrototypeOf(owner);) {
    names.push(...Object.getOwnPropertyNames(owner).filter(name => !Object.hasOwn(record, name)));
  }
  return names;
}

/**
 * @param {object} record
 * @param {string} name
 */
function isEnumerable(record, name) {
  for (const key in record) if (key === name) return true;
  return false;
}

/**
 * Returns a plain object with the current value of each member, apart from the methods of the record's class. It runs
 * getters that the kernel may never read, so one that throws is not yet an error.
 * @param {Record<string, unknown> | null | undefined} record
 * @param {(value: unknown) => unknown} [convertHidden] Converts each member that `Object.keys` leaves out.
 * @returns {Record<string, unknown>}
 */
function copyMembers(record, convertHidden = value => value) {
  if (!record) return {};
  const hidden = hiddenNames(record).flatMap(name => {
    try {
      const value = record[name];
      if (typeof value !== 'function') return [[name, convertHidden(value)]];
      return isEnumerable(record, name) ? [[name, value]] : [];
    } catch {
      return [[name, UNREADABLE]];
    }
  });
  return hidden.length > 0 ? { ...record, ...Object.fromEntries(hidden) } : { ...record };
}

/**
 * Works like `copyMembers`, for a record of constants. Its class may have getters that make a new object each time,
 * without end. So a getter's value is taken only if it is plain data or a texture.
 * @param {Record<string, unknown> | null | undefined} record
 */
function copyConstants(record) {
  const isData = (/** @type {unknown} */ value) => value instanceof Texture || new Snapshot(value).isComparable;
  return copyMembers(record, value => (isData(value) ? value : UNREADABLE));
}

module.exports = { UNREADABLE, copyConstants, copyMembers };
