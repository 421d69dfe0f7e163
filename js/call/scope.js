// Reads a kernel's scope at each call. Its numbers and arrays become further arguments, so the engine is told again
// only when the names, the functions or the shapes of records change.
'use strict';

const { describe, isRecord } = require('../base/objects');
const { OuterNames } = require('../source/outer-names');
const { wordsIn } = require('../source/scope-text');
const { parameterNames } = require('../source/signature');
const { Parts, functionsAmong, writtenPath } = require('../values/outer-parts');

/** @import { Owner, ScopeSetting } from '../settings/types' */
/** @import { AddedFunction, FunctionOrigin, Layout, Part } from '../source/types' */

/** @param {ScopeSetting} layer */
function valuesOf(layer) {
  const values = typeof layer === 'function' ? layer() : layer;
  if (isRecord(values) || /** @type {any} */ (values)?.[Symbol.toStringTag] === 'Module') {
    return /** @type {Record<string, unknown>} */ (values);
  }
  throw new TypeError(`the scope function must return an object, as in () => ({ t }), but gave ${describe(values)}`);
}

/** @type {<T>(a: T[], b: T[], isSame: (a: T, b: T) => boolean) => boolean} */
const areSame = (a, b, isSame) => a.length === b.length && a.every((item, index) => isSame(item, b[index]));

/** @type {(a: string[], b: string[]) => boolean} */
const areSameKeys = (a, b) => areSame(a, b, Object.is);

/** @type {(a: Part, b: Part) => boolean} */
const isSamePart = (a, b) => a.path === b.path && a.kind === b.kind && a.source === b.source;

/** @type {(part: Part) => FunctionOrigin[]} */
const originOf = ({ kind, source, value }) =>
  (kind === 'function' ? [{ source, original: /** @type {Function} */ (value) }] : []);

/** @type {Layout} */
const NO_LAYOUT = { keys: [], bindings: new Map(), constants: [], foreign: new Set() };

class Scope {
  /** @type {Part[]} The parts that the latest call used. */
  parts = [];
  /** How many arguments follow the kernel's own in that call. */
  argumentCount = 0;
  layout = NO_LAYOUT;

  #inherited;
  /** @type {ScopeSetting[]} */
  #layers = [];
  #isStale = true;
  /** @type {{ count: number, text: string } | null} */
  #signature = null;

  /** @param {ScopeSetting | null} inherited The GPU's scope. */
  constructor(inherited) {
    this.#inherited = inherited;
  }

  /** Returns whether a call has to read the scope. */
  get isActive() {
    return this.#isStale || this.#layers.length > 0;
  }

  /** Notes that the kernel's scope, constants or functions have been set. */
  invalidate() {
    this.#isStale = true;
  }

  /**
   * Reads the scope, and returns the arguments of a call with the scope's after them.
   * @param {Owner} owner
   * @param {unknown[]} given
   * @param {() => void} beforeChange It is called if the engine will have to be told of other parts.
   */
  read(owner, given, beforeChange) {
    if (this.#isStale) this.#layers = [this.#inherited, owner.settings.scope].filter(layer => layer !== null);
    const records = this.#layers.map(valuesOf);
    const keys = records.map(record => Object.keys(record));
    const values = records.length === 1 ? records[0] : Object.assign({}, ...records);
    const isLaidOut = !this.#isStale && areSame(keys, this.layout.keys, areSameKeys);
    let parts = isLaidOut ? partsOf(owner, this.layout, values) : null;
    if (!parts || !areSame(parts, this.parts, isSamePart)) {
      const layout = this.#layOut(owner, keys, values);
      parts = partsOf(owner, layout, values);
      const isAsBefore = areSame(parts, this.parts, isSamePart) &&
        areSameKeys([...layout.foreign], [...this.layout.foreign]);
      if (!isAsBefore) beforeChange();
      this.layout = layout;
      this.#isStale = false;
      this.#signature = null;
    }
    this.parts = parts;
    const all = [...given];
    if (!owner.mode.dev) for (const { kind, value } of parts) if (kind === 'argument') all.push(value);
    this.argumentCount = all.length - given.length;
    return all;
  }

  /**
   * Returns the text of a function whose parameters name what `read` returned, for errors.
   * @param {string} source The kernel's text.
   * @param {number} count The number of the kernel's own arguments.
   */
  signatureOf(source, count) {
    if (this.#signature?.count !== count) this.#signature = { count, text: this.#nameArguments(source, count) };
    return this.#signature.text;
  }

  /**
   * @param {string} source
   * @param {number} count The number of the kernel's own arguments.
   */
  #nameArguments(source, count) {
    const names = parameterNames(source);
    const own = Array.from({ length: count }, (_, index) => names[index] ?? `arguments[${index}]`);
    const outer = this.parts.filter(({ kind }) => kind === 'argument').map(({ path }) => writtenPath(path));
    return `(${[...own, ...outer].join(', ')}) => 0`;
  }

  /**
   * Finds the names that the kernel uses. Each function that one of them leads to may use more.
   * @param {Owner} owner
   * @param {string[][]} keys
   * @param {Record<string, unknown>} values
   * @returns {Layout}
   */
  #layOut(owner, keys, values) {
    const candidates = functionsAmong(owner.settings.constants);
    if (keys.length === 0 && candidates.length === 0) return NO_LAYOUT;
    const names = new OuterNames(this.#layers.map((layer, index) => ({
      text: typeof layer === 'function' ? Function.prototype.toString.call(layer) : null, keys: keys[index],
    })));
    /** @type {Map<string, FunctionOrigin>} */
    const reached = new Map([[owner.source, owner]]);
    const layout = { ...NO_LAYOUT, keys };
    for (let count = 0; count < reached.size;) {
      count = reached.size;
      const words = new Set([...reached.keys()].flatMap(wordsIn));
      layout.bindings = names.bind([...reached.values()]);
      layout.constants = candidates.filter(({ path }) => words.has(path.slice(path.lastIndexOf('/') + 1)));
      const called = addedTo(owner).filter(({ name }) => !name || words.has(name));
      for (const origin of [...called, ...partsOf(owner, layout, values).flatMap(originOf)]) {
        if (!reached.has(origin.source)) reached.set(origin.source, origin);
      }
    }
    const foreign = [...reached.values()].slice(1).filter(origin => keys.length > 0 && names.isForeign(origin, values));
    return { ...layout, foreign: new Set(foreign.map(({ source }) => source)) };
  }
}

/**
 * @param {Owner} owner
 * @returns {AddedFunction[]}
 */
function addedTo({ settings: { functions, subKernels, nativeFunctions, injectedNative } }) {
  return [...functions, ...subKernels ?? [], ...nativeFunctions, ...injectedNative ? [{ source: injectedNative }] : []];
}

/**
 * Returns whether a function of the scope is also added or mapped, so that calls must reach it as that. Only then are
 * its declared types applied and its results kept.
 * @param {Owner} owner
 * @param {string} name
 * @param {unknown} value
 */
function isAdded({ settings: { functions, subKernels } }, name, value) {
  return typeof value === 'function' && (subKernels?.some(({ original }) => original === value) ||
    functions.some(added => added.original === value && added.name === name));
}

/**
 * @param {Owner} owner
 * @param {Layout} layout
 * @param {Record<string, unknown>} values
 */
function partsOf(owner, { bindings, constants }, values) {
  const parts = new Parts(!owner.mode.dev);
  for (const [name, { key, usage }] of bindings) {
    const value = values[key];
    if (!(name === 'Math' && value === Math) && !isAdded(owner, name, value)) parts.add(name, value, usage);
  }
  parts.list.push(...constants);
  return parts.list;
}

module.exports = { Scope };
