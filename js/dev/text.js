// Analyses the text of a function for dev mode, and evaluates that text to make a copy of the function.
'use strict';

const { isRecord } = require('../base/objects');
const { withoutComments } = require('../source/signature');

/** @import { Ambiguity } from '../source/build-tools' */

const IDENTIFIER = /[\p{ID_Start}$_][\p{ID_Continue}$]*/gu;
const MEMBER = /(?<!\.\.)\.\s*[\p{ID_Start}$_][\p{ID_Continue}$]*/gu;
const STRING = /"[\w$]+"/g;
const ARROW = /^\s*(?:\(|[^\s(]+\s*=>)/;
const METHOD = /^\s*(?!function\b)([^\s(=]+)\s*\(/;
const KERNEL_MEMBER = /\b(?:thread|output|constants|color|scatter)\b/;

// Matches the ways in which build tools call an imported function: `module.f(x)`, `(0, module.f)(x)` and `(0,
// module["f"])(x)`.
const QUALIFIED_CALLEE = /(?<![\w$]|[^.]\.)[\w$]+(?:\.[\w$]+|\["[\w$]+"\])+?(?=\)?\s*\(|\.(?:call|apply)\()/g;

// The helper of esbuild's `keepNames` takes a function and its name. A minifier shortens the helper's name to a few
// letters.
const NAME_ARGUMENT = /,\s*["'`][\w$]+["'`]\s*\)/g;
const NAME_HELPER = /(?<![\w$.])(?:__name[\d$]*|[\w$]{1,3})$/;
const LONGEST_HELPER = 16;

// Matches the variable in which Babel and TypeScript save `this` for an arrow.
const SAVED_THIS = /^_this\d*$/;

// Matches Istanbul's coverage counters, which are declared outside the function.
const COUNTER = /\bcov_\w+(?:\(\))?\.[sfb](?:\[\d+\])+\+\+/g;

class FunctionText {
  #code;
  #names;
  #callees;
  #plainNames;
  /** The path of each function that it calls through a module: `a.b.f(x)` gives a, b and f. */
  #qualified;

  /** @param {string} source */
  constructor(source) {
    this.source = source;
    this.#code = withoutComments(source);
    this.#names = new Set(this.#code.match(IDENTIFIER));
    this.#qualified = [...new Set(this.#code.match(QUALIFIED_CALLEE))].map(callee => callee.split(/[.[\]"]+/))
      .map(path => path.filter(Boolean))
      .filter(([root]) => root !== 'this' && !SAVED_THIS.test(root) && !(root in globalThis));
    this.#plainNames = new Set(this.#code.replace(MEMBER, ' ').replace(STRING, ' ').match(IDENTIFIER));
    this.#callees = new Set([...this.#plainNames, ...this.#qualified.map(path => path.at(-1))]);
  }

  /**
   * Returns whether it may call a function of this name, other than as a method of `this`.
   * @param {string} name
   */
  mayCall(name) {
    return this.#callees.has(name);
  }

  /** @param {string} name */
  mentions(name) {
    return this.#names.has(name);
  }

  /** Whether the function needs the kernel's `this` but captures the enclosing one, as an arrow does. */
  get borrowsThis() {
    if (!KERNEL_MEMBER.test(this.#code)) return false;
    return this.mentions('this') ? ARROW.test(this.#code) : this.#savedThis.length > 0;
  }

  get #savedThis() {
    return [...this.#names].filter(name => SAVED_THIS.test(name));
  }

  /** Returns whether it takes `this` to be the kernel's. */
  get usesKernelThis() {
    return this.mentions('this') && KERNEL_MEMBER.test(this.#code);
  }

  get methodName() {
    return METHOD.exec(this.#code)?.[1];
  }

  /**
   * Makes a function from the text. It sees the globals and `scope`, and none of the variables around the original.
   * @param {Record<string, Function>} scope
   * @param {object} self The `this` of an arrow.
   * @param {string} preamble Declarations that it may use.
   * @param {Map<string, Ambiguity>} ambiguities
   * @param {Record<string, unknown>} outer The values of the kernel's `scope` setting, which outrank the rest.
   * @returns {Function}
   */
  evaluate(scope, self, preamble, ambiguities, outer) {
    const source = this.source.replace(COUNTER, '0');
    const expression = METHOD.test(this.#code) ? `Object.values({${source}\n})[0]` : source.replace(/;\s*$/, '');
    const saved = this.#savedThis.map(name => `var ${name} = this;`).join('');
    const make = new Function(`${saved} with (arguments[0]) { ${preamble}\n; return (${expression}\n); }`);
    return make.call(self, withOuterNames(this.#outerNames(scope, ambiguities), outer));
  }

  /**
   * Returns `scope`, extended with substitutes for the modules and the helpers that a build tool has made the text
   * refer to.
   * @param {Record<string, Function>} scope
   * @param {Map<string, Ambiguity>} ambiguities
   */
  #outerNames(scope, ambiguities) {
    /** @type {Record<string, any>} */
    const outer = Object.create(scope);
    for (const [name, { isAmbiguous }] of ambiguities) if (isAmbiguous) outer[name] = () => refuseAmbiguous(name);
    for (const helper of nameHelpers(this.#code)) outer[helper] ??= (/** @type {unknown} */ f) => keepName(helper, f);
    const paths = this.#qualified.filter(path => !(path[0] in scope));
    for (const path of paths) {
      const name = path[path.length - 1];
      if (!(name in scope)) continue;
      const isAmbiguous = ambiguities.get(name)?.isUnqualified || this.#plainNames.has(name) ||
        paths.some(other => other !== path && other.at(-1) === name);
      const module = path.slice(0, -1).reduce((owner, key) => (owner[key] ??= Object.create(null)), outer);
      module[name] = isAmbiguous ? () => refuseAmbiguous(name) : scope[name];
    }
    return outer;
  }
}

/**
 * Adds the values of a `scope` setting to the names that a copy sees. A module may also have added functions.
 * @param {Record<string, any>} names
 * @param {Record<string, any>} outer
 */
function withOuterNames(names, outer) {
  for (const [name, value] of Object.entries(outer)) {
    const isModule = typeof names[name] === 'object' && isRecord(value);
    const merged = isModule ? { ...names[name], ...value } : value;
    Object.defineProperty(names, name, { get: () => merged, set: refuseAssignment.bind(null, name) });
  }
  return names;
}

/** @param {string} name */
function refuseAssignment(name) {
  throw new TypeError(`'${name}' is outside the kernel, so it is read-only; copy it to a variable of the kernel's own`);
}

/** @param {string} name */
function refuseAmbiguous(name) {
  throw new Error(
    `a call of '${name}' is ambiguous, since more than one function may have that name, in different modules or ` +
      'through a build tool; give each a name of its own where it is declared, and have the tool keep it',
  );
}

/**
 * @param {string} helper
 * @param {unknown} wrapped
 */
function keepName(helper, wrapped) {
  if (typeof wrapped !== 'function') throw new ReferenceError(`${helper} is not defined`);
  return wrapped;
}

/**
 * Returns the names in the text that may be the helper of esbuild's `keepNames`.
 * @param {string} code
 */
function nameHelpers(code) {
  const ends = new Set(Array.from(code.matchAll(NAME_ARGUMENT), match => match.index + match[0].length - 1));
  /** @type {number[]} */
  const starts = [];
  return [...code.matchAll(/[()]/g)].flatMap(({ 0: bracket, index }) => {
    if (bracket === '(') starts.push(index);
    const start = bracket === ')' ? starts.pop() ?? 0 : 0;
    return (ends.has(index) && NAME_HELPER.exec(code.slice(Math.max(0, start - LONGEST_HELPER), start))?.[0]) || [];
  });
}

/**
 * Returns the functions that a piece of JavaScript declares.
 * @param {string} script
 */
function declaredFunctions(script) {
  return Array.from(withoutComments(script).matchAll(/\bfunction\s+([\w$]+)/g), match => match[1]);
}

module.exports = { FunctionText, declaredFunctions };
