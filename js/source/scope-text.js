// Reads, from the text of functions, which outer names they may use and which variables a `scope` function lists.
'use strict';

const { parameterNames, signatureOf } = require('./signature');

/**
 * How the texts use a value: as a whole, or only through some of its members.
 * @typedef {{ isWhole: boolean, members: Map<string, Usage> }} Usage
 */

const NAME = /[\p{ID_Start}$_][\p{ID_Continue}$]*/u.source;
const STRING = /"(?:\\[^]|[^"\\\n])*"|'(?:\\[^]|[^'\\\n])*'|`(?:\\[^]|[^`\\])*`/.source;
const STRING_OR_COMMENT = new RegExp(`(${STRING})|/\\*[^]*?\\*/|//.*`, 'g');
const QUOTED_MEMBER = new RegExp(`(?<=[\\w$\\]])\\[\\s*["'\`](${NAME})["'\`]\\s*\\]`, 'gu');
const PATH = `${NAME}(?:\\.${NAME})*`;
const PATHS = new RegExp(`(?<![\\p{ID_Continue}$]|[^.]\\.)${PATH}`, 'gu');
const WHOLE_PATH = new RegExp(`^${PATH}$`, 'u');
const NAMES = new RegExp(NAME, 'gu');
const TOKEN = new RegExp(`${STRING}|${PATH}|=>|\\S`, 'gu');

// A kernel has its own meaning for these, so a scope that reads one gives it no other.
const BUILT_IN = /^(?:this|_this\d*|true|false|null|undefined|NaN|Infinity|Math|Number|arguments)(?:\.|$)/;

/**
 * Returns a text without comments, and with each member written as `a.b`.
 * @param {string} source
 */
function normalised(source) {
  const code = source.replace(STRING_OR_COMMENT, (_, string) => string ?? ' ');
  return code.replace(QUOTED_MEMBER, '.$1').replace(/(?<!\s)\s*\.\s*/g, '.');
}

/** @returns {Usage} */
function noUsage() {
  return { isWhole: false, members: new Map() };
}

/**
 * Returns the paths, such as `a.b.c`, that a function may read from around it. Some may start at its local variables.
 * @param {string} source
 */
function pathsIn(source) {
  const parameters = parameterNames(source);
  const paths = Array.from(new Set(normalised(source).match(PATHS)), path => path.split('.'));
  return paths.filter(([root]) => !parameters.includes(root));
}

/** @param {string} source */
function wordsIn(source) {
  return normalised(source).match(NAMES) ?? [];
}

/**
 * @param {Usage} usage
 * @param {string[]} steps The members through which a text reaches a value that it uses.
 */
function noteUse(usage, steps) {
  for (const step of steps) {
    const member = usage.members.get(step) ?? noUsage();
    usage.members.set(step, member);
    usage = member;
  }
  usage.isWhole = true;
}

/**
 * Returns the entries of the object literal that some tokens end with, and the tokens before it.
 * @param {string[]} tokens
 */
function splitLastLiteral(tokens) {
  let at = tokens.length - 1;
  while (tokens[at] === ')' || tokens[at] === ';') at--;
  if (tokens[at] !== '}') return null;
  /** @type {string[][]} */
  const entries = [[]];
  for (let depth = 0; --at >= 0;) {
    const token = tokens[at];
    depth += Number(')]}'.includes(token)) - Number('([{'.includes(token));
    if (depth < 0) return { entries, before: tokens.slice(0, at) };
    if (depth === 0 && token === ',') entries.unshift([]);
    else entries[0].unshift(token);
  }
  return null;
}

/**
 * Returns whether the expression that follows some tokens is all that their function can return. It may be the last of
 * a sequence, or the last argument of the helper to which a transpiler turns a spread.
 * @param {string[]} before
 * @param {boolean} isBlock
 */
function isOnlyResult(before, isBlock) {
  const returns = before.filter(token => token === 'return').length;
  const last = before.filter(token => token !== '(').at(-1);
  return returns === Number(isBlock) && !before.includes('?') && (!last || last === 'return' || last === ',');
}

/**
 * Returns the variable that each key of a `scope` function is given, as `{ GRAVITY: e }` gives it `e`. A key whose
 * value is computed, or is a local variable, has none.
 * @param {string} source
 * @returns {Map<string, string>}
 */
function variablesByKey(source) {
  const variables = new Map();
  const signature = signatureOf(source);
  /** @type {string[]} */
  const body = normalised(source.slice(signature?.end ?? source.length)).match(TOKEN) ?? [];
  if (body[0] === '=>') body.shift();
  const isBlock = body[0] === '{';
  const literal = splitLastLiteral(isBlock ? body.slice(1, -1) : body);
  if (!literal || !isOnlyResult(literal.before, isBlock)) return variables;
  const declares = literal.before.some(token => /^(?:const|let|var|function)$/.test(token));
  const locals = new Set([...parameterNames(source), ...declares ? literal.before : []]);
  for (const entry of literal.entries) {
    const [key, colon, variable = key] = entry;
    const isPlain = entry.length === 1 || (entry.length === 3 && colon === ':');
    if (isPlain && WHOLE_PATH.test(variable) && !BUILT_IN.test(variable) && !locals.has(variable.split('.')[0])) {
      variables.set(key.replace(/^["']|["']$/g, ''), variable);
    }
  }
  return variables;
}

module.exports = { noUsage, noteUse, pathsIn, variablesByKey, wordsIn };
