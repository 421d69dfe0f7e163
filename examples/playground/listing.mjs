// Renders JavaScript, GLSL or WGSL as numbered lines with syntax colouring.

import { make } from './dom.mjs';

/** @import { Problem } from './worker.mjs' */

const KEYWORDS = 'break case const continue default do else false for function if let new of return switch this true ' +
  'var while alias fn bool float highp in int invariant layout out precision uint uniform void [biu]?vec[234]';

// A group's name is the class of its tokens. No token spans lines.
const TOKEN = new RegExp([
  String.raw`(?<comment>//.*|/\*.*?\*/)`,
  String.raw`(?<keyword>(?:${KEYWORDS.replaceAll(' ', '|')})\b)`,
  String.raw`(?<number>\d[\w.]*)`,
  String.raw`(?<call>[\w$]+(?=\())`,
  String.raw`[\w$]+|\s+|.`,
].join('|'), 'gu');

/**
 * @param {string} text
 * @param {Problem} [problem] A problem on this line.
 */
function lineOf(text, problem) {
  const tokens = [...text.matchAll(TOKEN)];
  const culprit = problem && tokens.filter(({ index }) => index < (problem.column ?? 0)).at(-1);
  const parts = tokens.map(token => {
    const [kind = ''] = Object.entries(token.groups ?? {}).find(([, match]) => match) ?? [];
    const className = token === culprit ? `${kind} culprit` : kind;
    return className ? make('span', { className }, token[0]) : token[0];
  });
  return make('div', { className: `line ${problem?.kind ?? ''}` }, make('span', {}, ...parts));
}

/**
 * @param {HTMLElement} parent
 * @param {string} text
 * @param {Problem} [problem] The problem to mark.
 */
export function showListing(parent, text, problem) {
  const lines = text.split('\n').map((line, index) => lineOf(line, problem?.line === index + 1 ? problem : undefined));
  parent.replaceChildren(...lines);
}
