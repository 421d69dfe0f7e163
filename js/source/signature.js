// Finds the parameters and the body in the text of a function. The engine has the real parser; this one serves dev
// mode, and the members of gpu.js that describe a function before it is compiled.
'use strict';

/**
 * @typedef {object} Signature
 * @property {string[]} parameters The text of each parameter, with any default value and without comments.
 * @property {number} end The position after the parameter list.
 */

const COMMENT = /\/\*[^]*?\*\/|\/\/.*/;
const STRING = /"(?:\\[^]|[^"\\])*"|'(?:\\[^]|[^'\\])*'/;
const TOKEN = new RegExp(`${COMMENT.source}|${STRING.source}|=>|[\\w$\\s]+|[^]`, 'y');
const COMMENTS = new RegExp(COMMENT, 'g');
const WRAPPING = /^(?:\s*\((?=\s*(?:\(|function\b|[\w$]+\s*=>)))*/;
const NAMED_FUNCTION = /^[\s(]*function\s+([^\s(]+)/;
const BEFORE_BODY = new RegExp(`^(?:\\s|=>|${COMMENT.source})*`);

/**
 * @param {string} source
 * @returns {Signature | null} The signature, or null if the text has no parameter list.
 */
function signatureOf(source) {
  const parameters = [];
  let text = '';
  let depth = 0;
  TOKEN.lastIndex = WRAPPING.exec(source)?.[0].length ?? 0;
  for (let token; (token = TOKEN.exec(source)?.[0]);) {
    if (token[0] === '/' && token.length > 1) continue;
    if (depth === 0) {
      if (token === '=>') return { parameters: [text.trim()], end: TOKEN.lastIndex };
      if (token === '(') depth++;
      text = depth === 0 ? text + token : '';
    } else if (depth === 1 && (token === ',' || token === ')')) {
      if (text.trim()) parameters.push(text.trim());
      if (token === ')') return { parameters, end: TOKEN.lastIndex };
      text = '';
    } else {
      if (token === '(' || token === '[' || token === '{') depth++;
      if (token === ')' || token === ']' || token === '}') depth--;
      text += token;
    }
  }
  return null;
}

/** @param {string} parameter */
function isPattern(parameter) {
  return parameter[0] === '[' || parameter[0] === '{';
}

/**
 * Returns the names of a function's parameters, for matching `argumentTypes` and for error messages.
 * @param {string} source
 */
function parameterNames(source) {
  const parameters = signatureOf(source)?.parameters ?? [];
  return parameters.map(parameter => (isPattern(parameter) ? '(pattern)' : parameter.split('=')[0].trim()));
}

/**
 * Returns how many arguments a function takes.
 * @param {string} source
 * @param {Signature} signature
 */
function argumentRange(source, { parameters }) {
  let least = parameters.length;
  while (least > 0 && /=|^\.\.\./.test(parameters[least - 1])) least--;
  // Compilers to ES5 read parameters that have defaults from `arguments`, or test them against `undefined`.
  if (/\b(?:void 0|undefined)\b/.test(source)) least = 0;
  const isOpen = /\barguments\s*[.[]/.test(source) || parameters.at(-1)?.startsWith('...');
  return { least, most: isOpen ? Infinity : parameters.length };
}

/**
 * Returns what lies between a function's braces. An arrow without them gives a `return` statement.
 * @param {string} source
 * @param {Signature} signature
 */
function bodyOf(source, { end }) {
  const body = source.slice(end).replace(BEFORE_BODY, '');
  return body[0] === '{' ? body.slice(1, body.lastIndexOf('}')) : `return ${body};`;
}

/** @param {string} source */
function withoutComments(source) {
  return source.replace(COMMENTS, ' ');
}

/**
 * Returns the name after `function`, if there is one.
 * @param {string} source
 */
function declaredName(source) {
  return NAMED_FUNCTION.exec(withoutComments(source))?.[1];
}

/**
 * Returns whether a function's text has none of the spaces and semicolons that a minifier removes.
 * @param {string} source
 */
function isMinified(source) {
  return !/[(){},;=][ \t]|[ \t][(){}=]|[^);];\}/.test(source);
}

module.exports = { argumentRange, bodyOf, declaredName, isMinified, parameterNames, signatureOf, withoutComments };
