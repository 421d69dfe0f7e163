// Analyses the free variables of a pipeline's function, to decide whether to run it only once.
//
// gpu.js runs it once, and a program can observe that if the function writes to an outer variable, such as a counter.
// Weft does the same only where it is safe: where the function reads no outer variable but the kernels that it calls.
// Syntax that is not understood here counts as such a read. Any other function is run at each call.
'use strict';

const { signatureOf } = require('../source/signature');

/**
 * The calls in a function that reads no other free variable.
 * @typedef {object} Calls
 * @property {Set<string>} callees The names that it calls.
 * @property {boolean[]} isPassedOn For each parameter, whether it is used, and only ever as a whole argument of a call.
 */

const NAME = /[\p{ID_Start}$_][\p{ID_Continue}$]*/u.source;
const COMMENT = /\/\*[^]*?\*\/|\/\/.*/.source;
const LITERAL = /"(?:\\[^]|[^"\\])*"|'(?:\\[^]|[^'\\])*'|\.?\d(?:[eE][+-]|[\w.])*/.source;
const TOKEN = new RegExp(`${COMMENT}|${LITERAL}|${NAME}(?:\\.${NAME})*|\\+\\+|--|=>|[=!]==?|[-+<>]=|\\S`, 'gu');
const PATH = new RegExp(`^(${NAME})`, 'u');
const PARAMETER = new RegExp(`^(${NAME})\\s*(?:=([^]*))?$`, 'u');

const DECLARATIONS = ['let', 'const', 'var'];
const KEYWORDS = new Set([
  ...DECLARATIONS, 'for', 'while', 'do', 'if', 'else', 'of', 'return', 'break', 'continue', 'true', 'false', 'null',
  'undefined', 'Infinity', 'NaN', 'Math',
]);

const ELEMENT_WRITE = /[\w$\]]\[[^\]]*\]+\s*(?:[-+*/%&|^]?=(?!=)|\+\+|--)|\.(?:fill|set|copyWithin|sort|reverse)\(/;

// These tokens mark template strings, inner functions, and members of anything but a name.
const NOT_UNDERSTOOD = ['`', '=>', 'function', '.', '#', '\\'];

/** @param {string} text */
function tokensOf(text) {
  return (text.match(TOKEN) ?? []).filter(token => !/^\/[/*]/.test(token));
}

/**
 * Returns the name that each declaration begins with, or the names in its pattern if that is a plain list.
 * @param {string[]} tokens
 */
function declaredNames(tokens) {
  return tokens.flatMap((token, at) => {
    if (!DECLARATIONS.includes(token)) return [];
    if (PATH.test(tokens[at + 1])) return [tokens[at + 1]];
    const pattern = tokens.slice(at + 2, tokens.indexOf(tokens[at + 1] === '[' ? ']' : '}', at));
    return pattern.every(item => item === ',' || PATH.test(item)) ? pattern : [];
  });
}

/**
 * Returns whether a name is the key in an object, or is the target of a statement, so that its value reaches nothing
 * else.
 * @param {string} before
 * @param {string} after
 */
function isUnread(before, after) {
  if (after === ':') return before === '{' || before === ',';
  return ['{', '}', ';'].includes(before) && ['=', '+=', '-=', '++', '--'].includes(after);
}

/**
 * @param {string[]} tokens
 * @param {string[]} parameters
 * @param {boolean} hasOwnThis
 * @returns {Calls | null}
 */
function findCalls(tokens, parameters, hasOwnThis) {
  const locals = new Set([...parameters, ...declaredNames(tokens)]);
  const callees = new Set();
  /** @type {Map<string, boolean>} */
  const passedOn = new Map();
  /**
   * For each bracket that is open, whether it is a call's.
   * @type {boolean[]}
   */
  const open = [];
  let wasCallee = false;
  let writesOutside = false;
  for (const [at, token] of tokens.entries()) {
    const [before, after] = [tokens[at - 1], tokens[at + 1]];
    const name = PATH.exec(token)?.[1];
    if (NOT_UNDERSTOOD.includes(token) || (token === '(' && (before === ')' || before === ']'))) return null;
    if ('([{'.includes(token)) open.push(wasCallee);
    else if (')]}'.includes(token)) open.pop();
    wasCallee = name !== undefined && !KEYWORDS.has(name) && after === '(';
    const isOwn = locals.has(name ?? '') || (hasOwnThis && /^this\.constants\b/.test(token));
    // An argument or a constant that is a kernel in one run may be another function in the next.
    if (wasCallee && isOwn) return null;
    if (wasCallee) callees.add(token);
    if (name === undefined || wasCallee || KEYWORDS.has(name)) continue;
    const isArgument = token === name && open.at(-1) === true && '(,'.includes(before) && ',)'.includes(after);
    passedOn.set(name, isArgument && passedOn.get(name) !== false);
    if (!isOwn && !isUnread(before, after)) return null;
    writesOutside ||= !isOwn && after !== ':';
  }
  return writesOutside ? { callees, isPassedOn: parameters.map(name => passedOn.get(name) === true) } : null;
}

/**
 * Returns null unless the function writes to a variable around it, and reads none but the functions that it calls.
 * @param {string} source
 */
function callsOfClosedFunction(source) {
  const signature = signatureOf(source);
  const parameters = signature?.parameters.map(parameter => PARAMETER.exec(parameter)) ?? [null];
  if (!signature || !parameters.every(parameter => parameter !== null)) return null;
  const body = tokensOf(source.slice(signature.end));
  const hasOwnThis = body[0] === '{' && !source.slice(0, signature.end).endsWith('=>');
  const defaults = parameters.flatMap(([, , value = '']) => tokensOf(value));
  const tokens = [...defaults, 'return', ...body.slice(body[0] === '=>' ? 1 : 0), ';'];
  return findCalls(tokens, parameters.map(([, name]) => name), hasOwnThis);
}

/**
 * Returns whether a function's own text seems to change the elements of an array.
 * @param {string} source
 */
function mayWriteArrays(source) {
  return ELEMENT_WRITE.test(source);
}

module.exports = { callsOfClosedFunction, mayWriteArrays };
