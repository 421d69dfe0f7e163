// Resolves the scopes in a function's text, so that dev mode can tell apart the variables that a minifier has given one
// name.
'use strict';

/**
 * @typedef {{ text: string, index: number, parent: number, partner: number }} Token `parent` is the index of the
 *   enclosing bracket, and `partner` that of the matching one.
 */
/** @typedef {{ start: number, end: number }} Range A range of tokens that includes both ends. */

const TOKEN = /[\p{ID_Continue}$]+|=>|\.\.\.|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\S/gu;
const NAME = /^[\p{ID_Start}$_]/u;

/** @param {string} code The text, without comments. */
function tokenize(code) {
  /** @type {Token[]} */
  const tokens = [];
  let parent = -1;
  for (const { 0: text, index } of code.matchAll(TOKEN)) {
    const partner = ')]}'.includes(text) ? parent : -1;
    if (partner >= 0) [tokens[partner].partner, parent] = [tokens.length, tokens[partner].parent];
    tokens.push({ text, index, parent, partner });
    if ('([{'.includes(text)) parent = tokens.length - 1;
  }
  return tokens;
}

/**
 * Returns the last token of a block, or else the last before one of `stops` or the end of the brackets around.
 * @param {Token[]} tokens
 * @param {number} start
 * @param {string[]} stops
 */
function endOf(tokens, start, stops) {
  if (tokens[start]?.text === '{') return tokens[start].partner;
  let at = start;
  for (; at < tokens.length && !stops.includes(tokens[at].text) && !')]}'.includes(tokens[at].text); at++) {
    at = Math.max(at, tokens[at].partner);
  }
  return at - 1;
}

/**
 * @param {Token[]} tokens
 * @returns {(Range & { parameters: Range })[]} The functions, in the order in which their parameters appear.
 */
function functionsOf(tokens) {
  return tokens.flatMap(({ text, partner }, at) => {
    const last = text === '(' ? partner : at;
    const isArrow = tokens[last + 1]?.text === '=>' && text !== ')';
    const keyword = [at - 1, at - 2].find(before => tokens[before]?.text === 'function');
    if (!isArrow && !(text === '(' && keyword !== undefined && tokens[last + 1]?.text === '{')) return [];
    const end = endOf(tokens, last + (isArrow ? 2 : 1), [',', ';']);
    return { start: isArrow ? at : keyword ?? at, end, parameters: { start: at, end: last } };
  });
}

/**
 * Returns the names that a list of parameters or of declarators declares.
 * @param {Token[]} tokens
 * @param {Range} range
 */
function targetsIn(tokens, { start, end }) {
  const names = [];
  for (let at = start; at <= end; at++) {
    const { text } = tokens[at];
    if (text === '=') at = Math.max(at, endOf(tokens, at, [',', ';']));
    else if (NAME.test(text) && tokens[at + 1]?.text !== ':') names.push(text);
  }
  return names;
}

/**
 * Returns what a `let`, a `const` or a `var` declares, and where.
 * @param {Token[]} tokens
 * @param {number} at
 * @param {Range[]} functions
 */
function declarationAt(tokens, at, functions) {
  const { text, parent } = tokens[at];
  let end = endOf(tokens, at, [';', 'of']);
  // Without a semicolon, two words in a row show where the next statement starts.
  for (let next = at + 2; next <= end; next = Math.max(next, tokens[next].partner) + 1) {
    if (NAME.test(tokens[next].text) && /[\w$)\]}]$/.test(tokens[next - 1].text) && !isPrefix(tokens[next - 1])) {
      end = next - 1;
    }
  }
  const close = tokens[parent]?.partner ?? tokens.length;
  const block = { start: parent, end: tokens[parent]?.text === '(' ? endOf(tokens, close + 1, [';']) : close };
  const owner = functions.filter(range => range.start < at && at < range.end).at(-1);
  return { names: targetsIn(tokens, { start: at + 1, end }), ...(text === 'var' && owner) || block };
}

/** @param {Token} token */
const isPrefix = ({ text }) => ['new', 'void', 'typeof', 'function'].includes(text);

/**
 * Renames variables so that no two have the same name. The outermost of each name keeps it.
 * @param {string} code The text, without comments.
 */
function withDistinctNames(code) {
  const tokens = tokenize(code);
  const functions = functionsOf(tokens);
  const scopes = [
    ...functions.map(({ parameters, end }) => ({ names: targetsIn(tokens, parameters), start: parameters.start, end })),
    ...tokens.flatMap(({ text }, at) => (/^(?:let|const|var)$/.test(text) ? declarationAt(tokens, at, functions) : [])),
  ].sort((a, b) => b.end - b.start - (a.end - a.start));
  /** @type {Map<string, number[]>} Where the scopes of each name end. A function's `var` and parameter are one. */
  const ends = new Map();
  const suffixes = tokens.map(() => '');
  for (const { names, start, end } of scopes) {
    for (const name of names) {
      const known = ends.get(name) ?? [];
      ends.set(name, known);
      if (known.includes(end) || known.push(end) === 1) continue;
      for (let at = Math.max(start, 0); at <= end && at < tokens.length; at++) {
        if (tokens[at].text === name && tokens[at - 1]?.text !== '.') suffixes[at] = `$$${known.length}`;
      }
    }
  }
  return tokens.map(({ text, index }, at) => {
    return text + suffixes[at] + code.slice(index + text.length, tokens[at + 1]?.index);
  }).join('');
}

/**
 * Returns the text of the function that is written just before the `(` at `position`, and so is called at once.
 * @param {string} code The text, without comments.
 * @param {number} position
 */
function functionCalledAt(code, position) {
  const tokens = tokenize(code);
  const before = tokens.findIndex(({ index }) => index === position) - 1;
  const isWrapped = (/** @type {Range} */ { start, end }) => end === before - 1 && tokens[before].partner === start - 1;
  const called = functionsOf(tokens).find(range => range.end === before || isWrapped(range));
  return called && code.slice(tokens[called.start].index);
}

module.exports = { functionCalledAt, withDistinctNames };
