// Gives the values of a kernel's scope to the copies of its functions, in dev mode.
'use strict';

const { LONGEST_MINIFIED_NAME } = require('../source/build-tools');
const { withoutComments } = require('../source/signature');
const { writtenPath } = require('../values/outer-parts');
const { readOnly } = require('./array-view');
const { FunctionText } = require('./text');
const { viewOuterValues } = require('./values');

/** @import { Scope } from '../settings/types' */
/** @import { Part } from '../source/types' */
/** @import { Viewing } from './values' */

/** @typedef {(name: string, source: string) => Function} Link Returns a function that calls a copy of a text. */

const OWN_MEMBER = /\bthis\.(?!(?:thread|output|constants|color|scatter)\b)([\w$]+)/;

/** @type {WeakMap<object, any>} The record or the list behind each read-only proxy. */
const targets = new WeakMap();

/** @param {Scope} scope */
function ownParts({ parts }) {
  return parts.filter(({ path }) => !path.startsWith('this.constants/'));
}

/**
 * Returns the text of each function in a scope, by the name that it is called by.
 * @param {Scope} scope
 * @returns {[string, string][]}
 */
function functionTexts(scope) {
  const functions = ownParts(scope).filter(({ kind }) => kind === 'function');
  return functions.map(({ path, source }) => [path.replace(/^.*[./]/, ''), source]);
}

/**
 * Returns whether the user's own functions see what compiled code would. They do if each name is the very variable
 * that a `scope` function reads, no array needs a view, and no function needs the kernel's `this`.
 * @param {Scope} scope
 */
function isSeenByClosures(scope) {
  const parts = ownParts(scope);
  /** @type {(part: Part) => boolean} */
  const needsCopy = ({ kind, source, value }) =>
    (kind === 'function' ? new FunctionText(source).usesKernelThis : kind === 'argument' && typeof value === 'object');
  const areListed = [...scope.layout.bindings.values()].every(({ isListed }) => isListed);
  return parts.length === 0 || (areListed && !parts.some(needsCopy));
}

/**
 * Puts a value in a tree, whose records and lists are read-only to all but this function.
 * @param {Record<string, any>} root
 * @param {string[]} steps Keys, or indices in brackets.
 * @param {unknown} value
 */
function place(root, steps, value) {
  const keys = steps.map(step => step.replace(/^\[(\d+)\]$/, '$1'));
  const parent = keys.slice(0, -1).reduce((owner, key, index) => {
    if (Object.hasOwn(owner, key)) return targets.get(owner[key]);
    const target = steps[index + 1][0] === '[' ? [] : {};
    owner[key] = new Proxy(target, readOnly(`the scope's '${key}'`));
    targets.set(owner[key], target);
    return target;
  }, root);
  parent[keys[keys.length - 1]] = value;
}

/**
 * Returns what to call in place of a function. Compiled code refuses a method that reads its own record as `this`.
 * @param {Part} part
 * @param {Link} link
 */
function calleeFor({ path, source }, link) {
  const member = path.includes('/') && OWN_MEMBER.exec(withoutComments(source))?.[1];
  if (!member) return link(writtenPath(path), source);
  return () => {
    throw new TypeError(`'${writtenPath(path)}' reads this.${member}, but gets the kernel's this, and not its record`);
  };
}

/**
 * Returns a function that gives the outer names which a text may see, with read-only views of the arrays.
 * @param {Scope} scope
 * @param {Viewing} viewing
 * @param {Link} link
 * @returns {(source: string) => Record<string, unknown>}
 */
function viewOuterNames(scope, viewing, link) {
  const parts = ownParts(scope);
  const data = parts.filter(({ kind }) => kind === 'argument');
  const views = viewOuterValues(data.map(({ path, value }) => [writtenPath(path), value]), viewing);
  /** @type {Record<string, unknown>} */
  const all = {};
  for (const part of parts) {
    const { path, kind, value } = part;
    const datum = kind === 'argument' ? views.get(writtenPath(path)) : value;
    const seen = kind === 'function' ? calleeFor(part, link) : datum;
    place(all, path.split(/(?<!\/.*)\.|\//), seen);
  }
  const long = Object.fromEntries(Object.entries(all).filter(([name]) => name.length > LONGEST_MINIFIED_NAME));
  return source => (scope.layout.foreign.has(source) ? long : all);
}

/**
 * Returns a kernel's constants with their functions replaced by copies that see the scope.
 * @param {any} constants
 * @param {Scope} scope
 * @param {Link} link
 */
function withLinkedFunctions(constants, scope, link) {
  /** @type {(record: any, steps: string[], callee: Function) => unknown} */
  const replace = (record, [key, ...rest], callee) => new Proxy(
    { ...record, [key]: rest.length > 0 ? replace(record[key], rest, callee) : callee }, readOnly('this.constants'));
  return scope.layout.constants.filter(({ kind }) => kind === 'function')
    .reduce((record, part) => replace(record, part.path.split('/').slice(1), calleeFor(part, link)), constants);
}

module.exports = { functionTexts, isSeenByClosures, viewOuterNames, withLinkedFunctions };
