// What dev mode learns from the text of a function, and how it makes a function from text.
'use strict';

const { withoutComments } = require('../signature');

/**
 * A place where a name is read: `m[y][x]` has two indices, and in `if (m[y])` what one index gives is tested.
 * @typedef {{ indices: number, isTested: boolean }} Use
 */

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

// These match the text around a use, with # in the place of the use.
const TESTED = new RegExp([
  /(?:!|\btypeof)\s*#(?!\s*\.)/,
  /(?:\b(?:if|while)\s*\(|&&|\|\|)\s*#\s*\)/,
  /(?<!(?:[-+*/%<>]|[<>=!]=)\s*)#\s*(?:&&|\|\||\?|[!=]==?\s*(?:undefined|null|void))/,
].map(pattern => pattern.source).join('|'));
const ASSIGNED = /(?<![.\w$])([\w$]+)\s*=\s*#\s*(?:[,;}]|$)/m;
const CONTEXT_LENGTH = 60;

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
   * The uses of a name, and the tests of any variable that is set from it.
   * @param {string} name
   * @returns {Use[]}
   */
  usesOf(name) {
    return this.#placesOf(name).flatMap(({ indices, context }) => {
      const variable = ASSIGNED.exec(context)?.[1];
      const tests = variable ? this.#placesOf(variable).filter(place => TESTED.test(place.context)) : [];
      return [
        { indices, isTested: TESTED.test(context) },
        ...tests.map(test => ({ indices: indices + test.indices, isTested: true })),
      ];
    });
  }

  /** @param {string} name */
  #placesOf(name) {
    const code = this.#code;
    return [...code.matchAll(IDENTIFIER)].filter(match => match[0] === name).map(({ index }) => {
      const { indices, end } = readIndices(code, index + name.length);
      const before = code.slice(Math.max(0, index - CONTEXT_LENGTH), index).replace(/this\.constants\.$/, '');
      return { indices, context: `${before}#${code.slice(end, end + CONTEXT_LENGTH)}` };
    });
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
 * @param {string} code
 * @param {number} start Where the first index would begin.
 */
function readIndices(code, start) {
  let [indices, depth, end] = [0, 0, start];
  for (let position = start; position < code.length; position++) {
    const character = code[position];
    if (character === '[') depth++;
    else if (depth === 0 && character.trim()) break;
    else if (character === ']' && --depth === 0) [indices, end] = [indices + 1, position + 1];
  }
  return { indices, end };
}

/**
 * The functions that a piece of JavaScript declares.
 * @param {string} script
 */
function declaredFunctions(script) {
  return Array.from(withoutComments(script).matchAll(/\bfunction\s+([\w$]+)/g), match => match[1]);
}

module.exports = { FunctionText, declaredFunctions };
