// Links a kernel to its added, native and mapped functions in dev mode.
//
// Compiled code gives each of them the kernel's `this`, and records what a mapped one returns. Here a wrapper does
// both, so every call has to reach the wrapper. The wrappers are installed on globalThis, which catches a call by a
// name that is not in the caller's scope. A call by a name in its lexical scope goes straight to the function, and
// JavaScript cannot intercept it. Only a copy of the caller, evaluated from its text, then reaches the wrapper. A copy
// has no closure and no breakpoints, so it is the last resort.
'use strict';

const { checkMappedCalls, findAmbiguities } = require('../source/build-tools');
const { functionTexts, isSeenByClosures, viewOuterNames, withLinkedFunctions } = require('./outer-names');
const { FunctionText, declaredFunctions } = require('./text');
const { UseFinder } = require('./uses');

/** @import { Owner, Settings } from '../settings/types' */
/** @import { Ambiguity } from '../source/build-tools' */
/** @import { AddedFunction } from '../source/types' */
/** @import { Link } from './outer-names' */
/** @import { Patches } from './patches' */
/** @import { Viewing } from './values' */

/**
 * @typedef {object} Part The kernel, or a function that it may call.
 * @property {string} title Its name in error messages.
 * @property {FunctionText} text
 * @property {Function | undefined} original The user's function object, or undefined if only a copy of the text can be
 *   run.
 * @property {string} preamble
 */

const KERNEL_MEMBERS = ['thread', 'output', 'constants', 'color', 'scatter'];
const CHANNELS = ['r', 'g', 'b', 'a'];
const CHANNEL_ACCESS = /\.[rgba]\b/;

// Matches the error from reading a member of an undefined `this`. V8 names the member, and other engines name `this`.
const LOST_THIS = new RegExp(`\\b(?:this|${KERNEL_MEMBERS.join('|')})\\b`);

/**
 * @param {string} title
 * @param {{ source: string, original?: Function | null }} given
 * @param {string} [preamble]
 * @returns {Part}
 */
function makePart(title, { source, original }, preamble = '') {
  const text = new FunctionText(source);
  return { title, text, original: original && !text.borrowsThis ? original : undefined, preamble };
}

/**
 * @param {Settings} settings
 * @returns {Map<string, Part>}
 */
function helpersByName({ functions, subKernels, nativeFunctions, injectedNative }) {
  const helpers = new Map();
  /** @type {(kind: string, added: AddedFunction, preamble?: string | null) => void} */
  const add = (kind, added, preamble) => {
    const name = added.name ?? new FunctionText(added.source).methodName;
    if (!name) throw new Error(`an added function has no name: ${added.source}`);
    helpers.set(name, makePart(`the ${kind} '${name}'`, added, preamble ?? ''));
  };
  // Of two with one name, the later wins.
  for (const name of declaredFunctions(injectedNative ?? '')) {
    add('injected function', { name, source: name }, injectedNative);
  }
  for (const added of functions) add('function', added);
  for (const added of subKernels ?? []) add('mapped function', added);
  for (const added of nativeFunctions) add('native function', added, injectedNative);
  return helpers;
}

/**
 * @param {Part} part
 * @param {Record<string, Function>} scope
 * @param {object} self
 * @param {Map<string, Ambiguity>} ambiguities
 * @param {Record<string, unknown>} outer
 */
function copyOf({ title, text, preamble }, scope, self, ambiguities, outer) {
  let copy;
  try {
    copy = text.evaluate(scope, self, preamble, ambiguities, outer);
  } catch (cause) {
    const { message } = /** @type {Error} */ (cause);
    throw new Error(`dev mode runs only JavaScript functions, and cannot evaluate ${title}: ${message}`, { cause });
  }
  if (typeof copy !== 'function') throw new Error(`the text of ${title} is not a function`);
  return copy;
}

/**
 * Returns the global object that a function sees, which is not ours if it comes from a `vm` context.
 * @param {Part} part
 * @returns {object}
 */
function globalOf({ original }) {
  if (!original || original instanceof Function) return globalThis;
  return /** @type {any} */ (original).constructor('return this')();
}

/**
 * Lets `pixel.r` mean `pixel[0]`.
 * @param {Patches} patches
 */
function addChannelAccessors(patches) {
  for (const [index, channel] of CHANNELS.entries()) {
    patches.apply(Array.prototype, channel, {
      /** @this {number[]} */
      get() {
        return this[index];
      },
      /** @this {number[]} */
      set(value) {
        this[index] = value;
      },
    });
  }
}

class Functions {
  /** @type {Viewing | null} How the current call views arrays. */
  viewing = null;

  #outer;
  #kernel;
  #helpers;
  #parts;
  #mapped;
  #ambiguities;
  #skipsOutside;
  /** @type {UseFinder | null} */
  #useFinder = null;

  /**
   * The names that the user's own function objects have been seen to find on globalThis.
   * @type {Set<string>}
   */
  #reached = new Set();

  /** @param {Owner} owner */
  constructor(owner) {
    checkMappedCalls(owner);
    this.#outer = owner.scope;
    this.#kernel = makePart('the kernel', owner);
    this.#helpers = helpersByName(owner.settings);
    this.#parts = [this.#kernel, ...this.#helpers.values()];
    this.#mapped = (owner.settings.subKernels ?? []).map(({ name }) => name);
    this.#skipsOutside = (owner.settings.reduce ?? 'sum') !== 'sum';
    this.#ambiguities = findAmbiguities(owner.settings);
  }

  /** It is made at the first call, once the scope has been read. */
  get useFinder() {
    if (this.#useFinder) return this.#useFinder;
    const texts = new Map(Array.from(this.#helpers, ([name, { text }]) => [name, text.source]));
    for (const [name, source] of functionTexts(this.#outer)) texts.set(name, source);
    return this.#useFinder = new UseFinder(this.#kernel.text.source, texts, this.#skipsOutside);
  }

  /** Returns the mapped functions that the user's own function objects may have called without our knowing. */
  get unobserved() {
    if (!isSeenByClosures(this.#outer)) return [];
    return this.#mapped.filter(name => !this.#reached.has(name) && this.#ownCallers(name).length > 0);
  }

  /**
   * Returns the functions that an error may have come from, because in strict code a direct call gives no `this`.
   * @param {any} error
   */
  thatLostThis(error) {
    if (error?.name !== 'TypeError' || !LOST_THIS.test(error.message)) return [];
    const users = [...this.#helpers].filter(([, { text }]) => text.usesKernelThis).map(([name]) => name);
    return users.filter(name => this.#ownCallers(name).length > 0);
  }

  /**
   * Returns the function to call for each cell. It works until the patches are undone.
   * @param {Record<string, unknown>} self The kernel's `this`. It gains the wrappers, for `this.f(x)`.
   * @param {Patches} patches
   * @param {boolean} copyCallers Whether to make sure, by copying, that calls reach the wrappers.
   * @param {(name: string, value: unknown) => void} record Receives each value that a mapped function returns.
   */
  link(self, patches, copyCallers, record) {
    const copiesAll = !isSeenByClosures(this.#outer);
    const copied = copiesAll ? new Set(this.#parts) : copyCallers ? this.#callersToCopy() : new Set();
    const members = KERNEL_MEMBERS.filter(name => name in self);
    /** @type {Record<string, Function>} */
    const scope = Object.create(null);
    /** @type {(part: Part) => Function} */
    const functionOf = part => (part.original && !copied.has(part)
      ? part.original
      : copyOf(part, scope, self, this.#ambiguities, outerNamesOf(part.text.source)));
    /** @type {Link} */
    const link = (name, source) => {
      /** @type {Function | undefined} */
      let callee;
      return (/** @type {unknown[]} */ ...values) =>
        (callee ??= functionOf(makePart(`the function '${name}'`, { source }))).apply(self, values);
    };
    const outerNamesOf = viewOuterNames(this.#outer, /** @type {Viewing} */ (this.viewing), link);
    if (copiesAll) self.constants = withLinkedFunctions(self.constants, this.#outer, link);

    for (const [name, part] of this.#helpers) {
      const isMapped = this.#mapped.includes(name);
      /** @type {Function | undefined} It is made at the first call, since an unused function is not checked. */
      let callee;
      scope[name] = (/** @type {unknown[]} */ ...values) => {
        const result = (callee ??= functionOf(part)).apply(self, values);
        if (isMapped) record(name, result);
        return result;
      };
      if (!members.includes(name)) self[name] = scope[name];
    }
    this.#installWrappers(scope, patches);
    this.#installBuiltins(self, members, patches);
    return functionOf(this.#kernel);
  }

  /**
   * @param {Record<string, Function>} scope
   * @param {Patches} patches
   */
  #installWrappers(scope, patches) {
    for (const name of Object.keys(scope)) {
      const value = (/** @type {unknown[]} */ ...values) => {
        this.#reached.add(name);
        return scope[name](...values);
      };
      for (const caller of this.#ownCallers(name)) patches.apply(globalOf(caller), name, { value, writable: true });
    }
  }

  /**
   * @param {Record<string, unknown>} self
   * @param {string[]} members
   * @param {Patches} patches
   */
  #installBuiltins(self, members, patches) {
    // Outside strict mode, a function that is called directly has globalThis for its `this`.
    const users = [...this.#helpers.values()].filter(({ text, original }) => original && text.usesKernelThis);
    for (const user of users) {
      const mentioned = members.filter(name => user.text.mentions(name));
      for (const name of mentioned) patches.apply(globalOf(user), name, { get: () => self[name] });
    }
    if (this.#parts.some(({ text }) => CHANNEL_ACCESS.test(text.source))) addChannelAccessors(patches);
  }

  /**
   * Returns the parts that may call a helper and that run as the user's own function object.
   * @param {string} name
   */
  #ownCallers(name) {
    const callee = this.#helpers.get(name);
    return this.#parts.filter(part => part !== callee && part.original && part.text.mayCall(name));
  }

  /**
   * Returns the callers that must be copied: those that may call a helper which is mapped, uses `this`, or is itself
   * copied.
   */
  #callersToCopy() {
    /** @type {Set<Part>} */
    const copied = new Set();
    for (let count = -1; count < copied.size;) {
      count = copied.size;
      for (const [name, part] of this.#helpers) {
        const needsWrapper = this.#mapped.includes(name) || part.text.usesKernelThis || copied.has(part);
        if (needsWrapper) this.#ownCallers(name).forEach(caller => copied.add(caller));
      }
    }
    return copied;
  }
}

module.exports = { Functions };
