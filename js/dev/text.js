// What dev mode learns from the text of a function, and how it makes a function from text.
'use strict';

const { withoutComments } = require('../signature');

/** @import { Doubt } from '../renaming' */

const IDENTIFIER = /[\p{ID_Start}$_][\p{ID_Continue}$]*/gu;
const MEMBER = /(?<!\.\.)\.\s*[\p{ID_Start}$_][\p{ID_Continue}$]*/gu;
const STRING = /"[\w$]+"/g;
const ARROW = /^\s*(?:\(|[^\s(]+\s*=>)/;
const METHOD = /^\s*(?!function\b)([^\s(=]+)\s*\(/;
const KERNEL_MEMBER = /\b(?:thread|output|constants|color|scatter)\b/;

// How build tools call an imported function: `module.f(x)`, `(0, module.f)(x)` or `(0, module["f"])(x)`.
const QUALIFIED_CALLEE = /(?<![\w$]|[^.]\.)[\w$]+(?:\.[\w$]+|\["[\w$]+"\])+?(?=\)?\s*\(|\.(?:call|apply)\()/g;

// The helper of esbuild's `keepNames` takes a function and its name. A minifier leaves a letter or two of its own.
const NAME_ARGUMENT = /,\s*["'`][\w$]+["'`]\s*\)/g;
const NAME_HELPER = /(?<![\w$.])(?:__name[\d$]*|[\w$]{1,3})$/;
const LONGEST_HELPER = 16;

// What Babel and TypeScript make of `this` in an arrow.
const SAVED_THIS = /^_this\d*$/;

// Istanbul's counters, which are kept outside the function.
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
   * Whether it may call a function of this name, other than as a method of `this`.
   * @param {string} name
   */
  mayCall(name) {
    return this.#callees.has(name);
  }

  /** @param {string} name */
  mentions(name) {
    return this.#names.has(name);
  }

  /** Whether it wants the kernel's `this`, but takes the one around it, which no call can change. */
  get borrowsThis() {
    if (!KERNEL_MEMBER.test(this.#code)) return false;
    return this.mentions('this') ? ARROW.test(this.#code) : this.#savedThis.length > 0;
  }

  get #savedThis() {
    return [...this.#names].filter(name => SAVED_THIS.test(name));
  }

  /** Whether it takes `this` to be the kernel's. */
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
   * @param {Map<string, Doubt>} doubts
   * @returns {Function}
   */
  evaluate(scope, self, preamble, doubts) {
    const source = this.source.replace(COUNTER, '0');
    const expression = METHOD.test(this.#code) ? `Object.values({${source}\n})[0]` : source.replace(/;\s*$/, '');
    const saved = this.#savedThis.map(name => `var ${name} = this;`).join('');
    const make = new Function(`${saved} with (arguments[0]) { ${preamble}\n; return (${expression}\n); }`);
    return make.call(self, this.#outerNames(scope, doubts));
  }

  /**
   * `scope`, with stand-ins for the modules and the helpers that a build tool has made the text refer to.
   * @param {Record<string, Function>} scope
   * @param {Map<string, Doubt>} doubts
   */
  #outerNames(scope, doubts) {
    /** @type {Record<string, any>} */
    const outer = Object.create(scope);
    for (const [name, { isAmbiguous }] of doubts) if (isAmbiguous) outer[name] = () => refuseAmbiguous(name);
    for (const helper of nameHelpers(this.#code)) outer[helper] ??= (/** @type {unknown} */ f) => keepName(helper, f);
    const paths = this.#qualified.filter(path => !(path[0] in scope));
    for (const path of paths) {
      const name = path[path.length - 1];
      if (!(name in scope)) continue;
      const isAmbiguous = doubts.get(name)?.isUnqualified || this.#plainNames.has(name) ||
        paths.some(other => other !== path && other.at(-1) === name);
      const module = path.slice(0, -1).reduce((owner, key) => (owner[key] ??= Object.create(null)), outer);
      module[name] = isAmbiguous ? () => refuseAmbiguous(name) : scope[name];
    }
    return outer;
  }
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
 * The names that may be those of the helper of `keepNames`.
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
 * The functions that a piece of JavaScript declares.
 * @param {string} script
 */
function declaredFunctions(script) {
  return Array.from(withoutComments(script).matchAll(/\bfunction\s+([\w$]+)/g), match => match[1]);
}

module.exports = { FunctionText, declaredFunctions };
