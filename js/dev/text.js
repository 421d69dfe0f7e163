// What dev mode learns from the text of a function, and how it makes a function from text.
'use strict';

const COMMENTS = /\/\*[^]*?\*\/|\/\/.*/g;
const IDENTIFIER = /[\p{ID_Start}$_][\p{ID_Continue}$]*/gu;
const MEMBER = /(?<!\.\.)\.\s*[\p{ID_Start}$_][\p{ID_Continue}$]*/gu;
const ARROW = /^\s*(?:\(|[^\s(]+\s*=>)/;
const METHOD = /^\s*(?!function\b)[^\s(=]+\s*\(/;
const KERNEL_MEMBER = /\b(?:thread|output|constants|color)\b/;

// How Babel and TypeScript call an imported function.
const IMPORTED_CALLEE = /\(\s*0\s*,\s*[\w$]+\.([\w$]+)\s*\)/g;

// What they make of `this` in an arrow.
const SAVED_THIS = /^_this\d*$/;

class FunctionText {
  #code;
  #names;
  #callees;

  /** @param {string} source */
  constructor(source) {
    this.source = source;
    this.#code = source.replace(COMMENTS, ' ');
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

  /**
   * The most indices that follow a name: 2 for `m` in `m[y][x]`.
   * @param {string} name
   */
  mostIndices(name) {
    let most = 0;
    for (const match of this.#code.matchAll(IDENTIFIER)) {
      if (match[0] === name) most = Math.max(most, countIndices(this.#code, match.index + name.length));
    }
    return most;
  }

  /**
   * Makes a function from the text. It sees the globals and `scope`, and none of the variables around the original.
   * @param {Record<string, Function>} scope
   * @param {object} self The `this` of an arrow.
   * @param {string} preamble Declarations that it may use.
   * @returns {Function}
   */
  evaluate(scope, self, preamble) {
    const source = this.source.replace(IMPORTED_CALLEE, (callee, name) => (name in scope ? name : callee));
    const expression = METHOD.test(this.#code) ? `Object.values({${source}\n})[0]` : source.replace(/;\s*$/, '');
    const saved = this.#savedThis.map(name => `var ${name} = this;`).join('');
    return new Function(`${saved} with (arguments[0]) { ${preamble}\n; return (${expression}\n); }`).call(self, scope);
  }
}

/**
 * @param {string} code
 * @param {number} start Where the first index would begin.
 */
function countIndices(code, start) {
  let count = 0;
  let depth = 0;
  for (let position = start; position < code.length; position++) {
    const character = code[position];
    if (character === '[') depth++;
    else if (depth === 0 && character.trim()) break;
    else if (character === ']' && --depth === 0) count++;
  }
  return count;
}

/**
 * The functions that a piece of JavaScript declares.
 * @param {string} script
 */
function declaredFunctions(script) {
  return Array.from(script.replace(COMMENTS, ' ').matchAll(/\bfunction\s+([\w$]+)/g), match => match[1]);
}

module.exports = { FunctionText, declaredFunctions };
