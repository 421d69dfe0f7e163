// Turns the editor's text into the one function that Weft compiles. The text's last function is the kernel, and the
// rest are helpers and constants for it. So the whole text is wrapped in a function that ends by calling the kernel:
//   const A = 1; function k(time) {…}   becomes   function ($0) {const A = 1; function k(time) {…} k.call(this, $0);}

/** @typedef {{ line: number, column: number }} Place */
/** @typedef {Place & { text: string, index: number, depth: number }} Token */

/**
 * @typedef {object} Program
 * @property {Token[]} parameters The kernel's.
 * @property {Place} place Where the kernel starts.
 * @property {string} declarations The text, in which the kernel has a name.
 * @property {string} inputs The wrapper's parameters, with commas between.
 * @property {string} call The statement that calls the kernel with `inputs`.
 * @property {string} wrapper
 * @property {(place: Partial<Place>) => Partial<Place>} locate Gives the text's place for one in the wrapper.
 */

const TOKEN = /\/\/.*|\/\*[^]*?\*\/|(["'`])(?:\\.|(?!\1).)*\1|=>|[\p{ID_Continue}$]+|\S/gu;
const CLOSERS = new Map([['(', ')'], ['[', ']'], ['{', '}']]);
const KERNEL = '$kernel';

/**
 * @param {string} message
 * @param {Place} place
 */
export function errorAt(message, { line, column }) {
  return Object.assign(new Error(message), { line, column });
}

/**
 * Returns the tokens, without comments. Brackets must pair up, so that the text cannot close its wrapper.
 * @param {string} source
 */
function tokensOf(source) {
  /** @type {Token[]} */
  const tokens = [];
  /** @type {Token[]} */
  const open = [];
  let [line, lineStart] = [1, 0];
  for (const { 0: text, index } of source.matchAll(TOKEN)) {
    for (let end; (end = source.indexOf('\n', lineStart)) >= 0 && end < index; lineStart = end + 1) line++;
    if (/^\/[/*]/.test(text)) continue;
    const place = { line, column: index - lineStart + 1 };
    if (')]}'.includes(text)) {
      const opener = open.pop();
      if (!opener) throw errorAt(`This \`${text}\` closes nothing`, place);
      if (CLOSERS.get(opener.text) !== text) {
        throw errorAt(`This \`${text}\` does not match the \`${opener.text}\` on line ${opener.line}`, place);
      }
    }
    const token = { ...place, text, index, depth: open.length };
    tokens.push(token);
    if (CLOSERS.has(text)) open.push(token);
  }
  const unclosed = open.pop();
  if (unclosed) throw errorAt(`This \`${unclosed.text}\` is never closed`, unclosed);
  return tokens;
}

/**
 * Finds the last function that is not inside brackets.
 * @param {Token[]} tokens
 * @returns {{ start: Token, name: string | undefined, parameters: Token[] }}
 */
function findKernel(tokens) {
  const outer = tokens.filter(({ depth }) => depth === 0);
  const words = outer.map(({ text }) => text);
  const mark = Math.max(words.lastIndexOf('function'), words.lastIndexOf('=>'));
  const isArrow = words[mark] === '=>';
  const list = isArrow ? mark - (words[mark - 1] === ')' ? 2 : 1) : words.indexOf('(', mark);
  if (mark < 0 || list < 0) {
    throw new Error('There is no kernel. Write a function, such as `function draw() { this.color(1, 0, 0); }`');
  }
  const first = isArrow ? list : mark;
  const ownName = list - first === 2 ? words[first + 1] : undefined;
  const inList = tokens.slice(tokens.indexOf(outer[list]) + 1, tokens.indexOf(outer[list + 1]));
  const leading = inList.filter(({ depth }, at) => depth === 1 && (at === 0 || inList[at - 1].text === ','));
  return {
    start: outer[first],
    name: words[first - 1] === '=' ? words[first - 2] : ownName,
    parameters: words[list] === '(' ? leading : [outer[list]],
  };
}

/**
 * @param {string} source
 * @returns {Program}
 */
export function readProgram(source) {
  const { start, name, parameters } = findKernel(tokensOf(source));
  const naming = name ? '' : `;const ${KERNEL} = `;
  const declarations = `${source.slice(0, start.index)}${naming}${source.slice(start.index)}\n;`;
  const inputs = parameters.map((_, at) => `$${at}`).join(', ');
  const call = `${name ?? KERNEL}.call(this, ${inputs});`;
  // Nothing that is added before the text's end takes a line, so Weft's line numbers are the editor's.
  const opening = `function (${inputs}) {`;
  const lines = source.split('\n');

  /** @type {Program['locate']} */
  const locate = ({ line, column = 1 }) => {
    if (!line) return {};
    if (line > lines.length) return { line: lines.length, column: lines[lines.length - 1].length };
    const own = column - (line === 1 ? opening.length : 0);
    return { line, column: line === start.line && own > start.column ? own - naming.length : own };
  };

  return { parameters, place: start, declarations, inputs, call, wrapper: `${opening}${declarations}${call}}`, locate };
}
