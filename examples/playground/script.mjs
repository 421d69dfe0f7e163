// Runs a text that is a whole program, as those in examples/programs/ are. Such a text makes its own kernels.

/** @import { GPU, IKernelRunShortcut } from 'weft-gpu' */
/** @import { Place } from './program.mjs' */

/**
 * @typedef {object} Script What a program's `start(gpu, width, height)` returns.
 * @property {(values: object) => unknown} advance Does a frame's work, given the time and the pointer.
 * @property {IKernelRunShortcut} draw The graphical kernel that then draws the frame. It takes no arguments.
 */

// Function() puts this many lines before its text.
const LINES_ADDED = 2;

/** @type {Map<string, string>} The texts of the files in examples/programs/ that programs have required. */
const required = new Map();

/** @param {string} source */
export function isScript(source) {
  return /^module\.exports\b/m.test(source);
}

/**
 * Fetches the files that a text requires, since `require` cannot wait for them.
 * @param {string} source
 */
export async function fetchRequired(source) {
  for (const [, name] of source.matchAll(/\brequire\(['"](\.\/[\w-]+)['"]\)/g)) {
    if (required.has(name)) continue;
    const response = await fetch(new URL(`../programs/${name}.js`, import.meta.url));
    if (!response.ok) continue;
    const text = await response.text();
    required.set(name, text);
    await fetchRequired(text);
  }
}

/**
 * @param {string} source
 * @returns {{ start?: Function }}
 */
function exportsOf(source) {
  const module = { exports: {} };
  Function('module', 'require', source)(module, (/** @type {string} */ name) => {
    const text = required.get(name);
    if (text !== undefined) return exportsOf(text);
    throw new Error(`Cannot find \`${name}\`. A program can require only a file in examples/programs/, as \`./adam\``);
  });
  return module.exports;
}

/**
 * @param {string} source
 * @param {GPU} gpu
 * @param {number} width
 * @param {number} height
 * @returns {Script}
 */
export function startScript(source, gpu, width, height) {
  const script = exportsOf(source).start?.(gpu, width, height);
  if (typeof script?.advance === 'function' && script.draw?.graphical) return script;
  throw new Error('A whole program exports `start(gpu, width, height)`, which returns `{ advance, draw }`: ' +
    'a function, and a graphical kernel');
}

/**
 * Finds an error's place in the text. Weft counts lines from a function's start, but it also quotes the line.
 * @param {string} source
 * @param {Error & Partial<Place>} error
 * @returns {Partial<Place>}
 */
export function locateInScript(source, { message, stack, line, column = 1 }) {
  if (!line) {
    const [, thrownLine, thrownColumn] = stack?.match(/(?:<anonymous>|> Function):(\d+):(\d+)/)?.map(Number) ?? [];
    return thrownLine ? { line: thrownLine - LINES_ADDED, column: thrownColumn } : {};
  }
  const quoted = message.match(/at line \d+, column \d+.*\n\s*(.+)/)?.[1].trim();
  const lines = source.split('\n');
  const [found, other] = lines.flatMap((text, at) => (quoted && text.includes(quoted) ? [at] : []));
  if (!quoted || found === undefined || other !== undefined) return {};
  return { line: found + 1, column: column + (line === 1 ? lines[found].indexOf(quoted) : 0) };
}
