// Finds, in the text of a kernel and its functions, how an array and its parts are used.
//
// A read outside an array is `undefined` to a test and 0 as a number, but no JavaScript value is both. So dev mode
// gives `undefined` for just those depths of an array that the text tests, directly or through variables, loops,
// parameters and results.
'use strict';

const { parameterNames, signatureOf, withoutComments } = require('../source/signature');
const { functionCalledAt, withDistinctNames } = require('./scopes');

/**
 * @typedef {object} Uses
 * @property {number} mostIndices The most indices that are written directly after the array's name.
 * @property {Set<number>} truthTested The depths, in indices, at which a value may be tested for truth.
 * @property {Set<number>} nullTested The depths at which a value may be compared with `undefined` or `null`.
 * @property {Set<number>} returned The depths at which a value is returned to a reduction that skips missing values.
 * @property {boolean} followsY Whether the kernel uses `this.thread.y`.
 */

/**
 * An argument, a constant or an outer name, or a field of one, as in `mesh.points`.
 * @typedef {{ role: 'argument' | 'constant', path: string, isWholeArgument: boolean }} Subject
 */

/**
 * A name that stands for the array after some indices.
 * @typedef {{ owner: string, name: string, depth: number, isFunction?: boolean }} Alias
 */

const IDENTIFIER = /[\p{ID_Start}$_][\p{ID_Continue}$]*/gu;
const NAME = String.raw`[\p{ID_Start}$_][\p{ID_Continue}$]*`;
const NOTHING = '(?:undefined|null|void 0)';
const CONTEXT_LENGTH = 80;
const MAX_DEPTH = 4;
const KERNEL = '';
const QUALIFIER = /(?<![\w$])(?:[\w$]*\??\.)+$/;

const lastName = (/** @type {string} */ path) => path.slice(path.lastIndexOf('.') + 1);
const anyOf = (/** @type {string[]} */ ...patterns) => new RegExp(patterns.join('|'), 'mu');

// These match the text around a use, with # in the place of the use.
const NULL_TESTED = anyOf(
  String.raw`\btypeof\s*#(?!\s*\.)`,
  String.raw`(?<![-+*/%<>]\s*)#\s*\)?\s*(?:\?\?|[!=]==?\s*${NOTHING})`,
  String.raw`${NOTHING}\s*[!=]==?\s*(?:\(${NAME}\s*=\s*)?#(?!\s*[-+*/%.])`,
  String.raw`${NOTHING}\s*[!=]==?\s*\(#\s*=(?!=)`,
  String.raw`\bNumber\.is\w+\(\s*#\s*\)`,
  String.raw`\[[^;[\]]*=[^;[\]]*\]\s*=\s*\[(?:[^;#]*,)?\s*#\s*[,\]]`,
);
const TRUTH_TESTED = anyOf(
  String.raw`!\s*#(?!\s*\.)`,
  String.raw`(?:\b(?:if|while|Boolean)\s*\(|&&|\|\|)\s*#\s*\)`,
  String.raw`(?<!(?:[-+*/%<>]|[<>=!]=)\s*)#\s*(?:&&|\|\||\?)`,
);
const SWITCHED_ON = /\bswitch\s*\(\s*#\s*\)/;
const UNDEFINED_CASE = /\bcase\s+(?:undefined|void 0)/;
const END_OF_VALUE = String.raw`\s*(?:[,;:)}]|$|\|\||\?\?)`;
const EARLIER_ARMS = String.raw`(?:[^;,#]*(?:[?:]|\|\||&&))?[\s(]*`;
const ASSIGNED = anyOf(String.raw`(?<![.\w$])(${NAME})\s*=(?![=>])${EARLIER_ARMS}#${END_OF_VALUE}`);
const RETURNED = anyOf(String.raw`(?:\breturn\b|=>)${EARLIER_ARMS}#${END_OF_VALUE}`);
const ITERATED = anyOf(String.raw`(${NAME})\s+of\s+#\s*\)`);
const LISTED = anyOf(
  String.raw`(?<![.\w$])(${NAME})\s*=\s*\[(?:[^;#]*,)?\s*#\s*[,\]]`,
  String.raw`(?<![.\w$])(${NAME})\[[^;#]*\]\s*=\s*#${END_OF_VALUE}`,
);
const KEYED = anyOf(String.raw`(?:[{,]\s*(?=${NAME}\s*:)|\.(?=${NAME}\s*=))(${NAME})\s*[:=]\s*#${END_OF_VALUE}`);
const RENAMED = anyOf(String.raw`[{,]\s*#\s*:\s*(${NAME})`);
const ARROW_HEAD = String.raw`(?:\([^()]*\)|${NAME})\s*=>`;
// The call that may come before a function is that of esbuild's `keepNames`.
const NAMED_BY_VARIABLE = String.raw`(${NAME})\s*=\s*(?:${NAME}\()??(?=function\b|${ARROW_HEAD})`;
const DEFINITION = new RegExp(String.raw`\bfunction\s+(${NAME})|${NAMED_BY_VARIABLE}`, 'gu');

/**
 * Returns the position after the bracket that closes the one at `start`.
 * @param {string} code
 * @param {number} start
 */
function skipBrackets(code, start) {
  let position = start;
  for (let depth = 0; position === start || (depth > 0 && position < code.length); position++) {
    depth += Number('[({'.includes(code[position])) - Number('])}'.includes(code[position]));
  }
  return position;
}

/**
 * Returns the name of the call that has an argument at `position`, the number of that argument, and where the
 * call's bracket is.
 * @param {string} code
 * @param {number} position
 */
function callAround(code, position) {
  let number = 0;
  for (let depth = 0; depth >= 0 && position-- > 0;) {
    depth += Number('])}'.includes(code[position])) - Number('[({'.includes(code[position]));
    if (depth === 0 && code[position] === ',') number++;
  }
  const before = code.slice(Math.max(0, position - CONTEXT_LENGTH), position + 1);
  return { callee: /([\w$]+)\)?\s*\($/.exec(before)?.[1], number, bracket: position };
}

class UseFinder {
  /** @type {Map<string, string>} The code of the kernel and of each function, by name. */
  #codes;
  /** @type {Map<string, Uses>} */
  #found = new Map();
  #skipsOutside;
  #parameters;

  /**
   * @param {string} kernel The kernel's text.
   * @param {Map<string, string>} functions The texts of its functions, by name.
   * @param {boolean} skipsOutside Whether an element outside an array takes no part if the kernel returns it.
   */
  constructor(kernel, functions, skipsOutside) {
    this.#skipsOutside = skipsOutside;
    this.#parameters = parameterNames(kernel);
    const sources = [[KERNEL, kernel], ...functions];
    this.#codes = new Map(sources.map(([name, source]) => [name, withDistinctNames(withoutComments(source))]));
  }

  /**
   * @param {Subject} subject
   * @returns {Uses}
   */
  usesOf(subject) {
    // The items of a list are all used alike.
    const key = `${subject.role} ${subject.isWholeArgument} ${subject.path.replace(/\[\d+\]/g, '[]')}`;
    const uses = this.#found.get(key) ?? this.#find(subject);
    this.#found.set(key, uses);
    return uses;
  }

  /**
   * Tells whether the subject's last name, where it is written at `start`, means the subject or a namesake.
   * @param {Subject} subject
   * @param {string} owner
   * @param {number} start
   * @returns {'surely' | 'perhaps' | 'never'}
   */
  #isMeant({ role, path, isWholeArgument }, owner, start) {
    const before = this.#code(owner).slice(Math.max(0, start - CONTEXT_LENGTH), start).replace(/\.\.\.$/, '');
    const qualifier = (QUALIFIER.exec(before)?.[0] ?? '').replaceAll('?', '');
    const written = qualifier + lastName(path);
    if (owner === KERNEL && this.#parameters.includes(written.split('.')[0])) {
      return role === 'argument' && written === path ? 'surely' : 'never';
    }
    if (isWholeArgument) return 'perhaps';
    if (role === 'argument') return !qualifier && path.startsWith('(pattern)') ? 'surely' : 'perhaps';
    return !path.includes('.') || written.replace(/^.*\bconstants\./, '') === path ? 'surely' : 'perhaps';
  }

  /**
   * @param {Subject} subject
   * @returns {Uses}
   */
  #find(subject) {
    const name = lastName(subject.path);
    const followsY = /\bthread\s*\.\s*y\b|\by\b[^=;]*\}\s*=\s*this\.thread\b/.test(this.#code(KERNEL));
    const uses = { mostIndices: 0, truthTested: new Set(), nullTested: new Set(), returned: new Set(), followsY };
    /** @type {Map<string, Alias>} */
    const aliases = new Map();
    const add = (/** @type {Alias} */ alias) =>
      Math.abs(alias.depth) <= MAX_DEPTH && aliases.set(JSON.stringify(alias), alias);
    for (const owner of subject.isWholeArgument ? [KERNEL] : this.#codes.keys()) add({ owner, name, depth: 0 });
    // A Map's iterator also visits what is added meanwhile.
    for (const alias of aliases.values()) {
      const isOwnName = alias.name === name && alias.depth === 0;
      for (const { 0: word, index } of this.#code(alias.owner).matchAll(IDENTIFIER)) {
        if (word !== alias.name) continue;
        const isMeant = isOwnName ? this.#isMeant(subject, alias.owner, index) : 'perhaps';
        if (isMeant !== 'never') this.#follow(alias, index, uses, isMeant === 'surely').forEach(add);
      }
    }
    return uses;
  }

  /** @param {string} owner */
  #code(owner) {
    return this.#codes.get(owner) ?? '';
  }

  /**
   * Notes the tests at one place where an alias is written, and returns the aliases that it makes there.
   * @param {Alias} alias
   * @param {number} start
   * @param {Uses} uses
   * @param {boolean} isOwnName
   * @returns {Alias[]}
   */
  #follow({ owner, name, depth, isFunction }, start, uses, isOwnName) {
    const code = this.#code(owner);
    let end = start + name.length;
    if (isFunction && code[end] !== '(') return [];
    if (isFunction) end = skipBrackets(code, end);
    for (let step; (step = /^\s*(\?\.)?(\[)?/.exec(code.slice(end, end + CONTEXT_LENGTH)));) {
      if (step[1]) uses.nullTested.add(depth);
      if (!step[2]) break;
      end = skipBrackets(code, end + step[0].length - 1);
      depth++;
    }
    if (isOwnName) uses.mostIndices = Math.max(uses.mostIndices, depth);
    const before = code.slice(Math.max(0, start - CONTEXT_LENGTH), start).replace(/(?:[\w$]+\??\.)+$/, '');
    const context = `${before}#${code.slice(end, end + CONTEXT_LENGTH)}`;
    const isSwitchedOn = SWITCHED_ON.test(context) && UNDEFINED_CASE.test(code.slice(end));
    if (isSwitchedOn || NULL_TESTED.test(context)) uses.nullTested.add(depth);
    if (TRUTH_TESTED.test(context)) uses.truthTested.add(depth);
    if (this.#skipsOutside && owner === KERNEL && RETURNED.test(context)) uses.returned.add(depth);

    const holders = [[ASSIGNED, depth], [RENAMED, depth], [KEYED, depth], [ITERATED, depth + 1], [LISTED, depth - 1]];
    const variables = holders.flatMap(([pattern, at]) => {
      const variable = /** @type {RegExp} */ (pattern).exec(context)?.slice(1).find(Boolean);
      return variable ? [{ owner, name: variable, depth: Number(at) }] : [];
    });
    const isArgument = /[(,]\s*#\s*[,)]/.test(context);
    return [
      ...variables,
      ...isArgument ? this.#parametersAt(owner, start, depth, uses) : [],
      ...RETURNED.test(context) ? this.#callsOf(owner, start, depth) : [],
    ];
  }

  /**
   * @param {string} owner
   * @param {number} position The position of an argument.
   * @param {number} depth
   * @param {Uses} uses
   * @returns {Alias[]}
   */
  #parametersAt(owner, position, depth, uses) {
    const code = this.#code(owner);
    const { callee = '', number, bracket } = callAround(code, position);
    const defined = callee && [...code.matchAll(DEFINITION)].find(match => (match[1] ?? match[2]) === callee);
    const inner = (/[)}]/.test(code[bracket - 1]) && functionCalledAt(code, bracket)) ||
      (defined && code.slice(defined.index + (defined[1] ? 0 : defined[0].length)));
    if (!inner && !callee) return [];
    const [name, fallback] = signatureOf(inner || this.#code(callee))?.parameters[number]?.split('=') ?? [];
    if (fallback) uses.nullTested.add(depth);
    return name ? [{ owner: inner ? owner : callee, name: name.trim(), depth }] : [];
  }

  /**
   * @param {string} owner
   * @param {number} position The position of a value that `owner`, or the last function defined in it, returns.
   * @param {number} depth
   * @returns {Alias[]}
   */
  #callsOf(owner, position, depth) {
    const inner = [...this.#code(owner).matchAll(DEFINITION)].filter(match => match.index < position).at(-1);
    const callers = owner === KERNEL ? [] : [...this.#codes.keys()].map(caller => ({ owner: caller, name: owner }));
    if (inner) callers.push({ owner, name: inner[1] ?? inner[2] });
    return callers.map(caller => ({ ...caller, depth, isFunction: true }));
  }
}

module.exports = { UseFinder };
