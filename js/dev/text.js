// What dev mode learns from the text of a function, and how it makes a function from text.
'use strict';

const { withoutComments } = require('../signature');

const IDENTIFIER = /[\p{ID_Start}$_][\p{ID_Continue}$]*/gu;
const MEMBER = /(?<!\.\.)\.\s*[\p{ID_Start}$_][\p{ID_Continue}$]*/gu;
const ARROW = /^\s*(?:\(|[^\s(]+\s*=>)/;
const METHOD = /^\s*(?!function\b)([^\s(=]+)\s*\(/;
const KERNEL_MEMBER = /\b(?:thread|output|constants|color|scatter)\b/;

// How Babel and TypeScript call an imported function.
const IMPORTED_CALLEE = /\(\s*0\s*,\s*[\w$]+\.([\w$]+)\s*\)/g;

// What they make of `this` in an arrow.
const SAVED_THIS = /^_this\d*$/;

// Istanbul's counters, which are kept outside the function.
const COUNTER = /\bcov_\w+(?:\(\))?\.[sfb](?:\[\d+\])+\+\+/g;

class FunctionText {
  #code;
  #names;
  #callees;

  /** @param {string} source */
  constructor(source) {
    this.source = source;
    this.#code = withoutComments(source);
    this.#names = new Set(this.#code.match(IDENTIFIER));
    this.#callees = new Set(this.#code.replace(IMPORTED_CALLEE, ' $1 ').replace(MEMBER, ' ').match(IDENTIFIER));
  }

  /**
   * Whether it may call a function of this name, other than as a method.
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
   * @returns {Function}
   */
  evaluate(scope, self, preamble) {
    const source = this.source.replace(COUNTER, '0')
      .replace(IMPORTED_CALLEE, (callee, name) => (name in scope ? name : callee));
    const expression = METHOD.test(this.#code) ? `Object.values({${source}\n})[0]` : source.replace(/;\s*$/, '');
    const saved = this.#savedThis.map(name => `var ${name} = this;`).join('');
    return new Function(`${saved} with (arguments[0]) { ${preamble}\n; return (${expression}\n); }`).call(self, scope);
  }
}

/**
 * The functions that a piece of JavaScript declares.
 * @param {string} script
 */
function declaredFunctions(script) {
  return Array.from(withoutComments(script).matchAll(/\bfunction\s+([\w$]+)/g), match => match[1]);
}

module.exports = { FunctionText, declaredFunctions };
