// Keeps the writes that a kernel makes to its arguments in dev mode, and makes them once every cell has run. So a call
// that fails changes nothing, and one that takes two passes writes once.
'use strict';

const { elementTypeOf } = require('../base/element-types');
const { describe } = require('../base/objects');
const { ValueError } = require('../base/value-error');
const { withoutComments } = require('../source/signature');
const { isTextureLike } = require('../values/data');
const { Input } = require('../values/input');
const { checkApart, rowsOf } = require('../values/overlap');
const { Texture } = require('../values/texture');
const { FOREIGN, checkRows } = require('../values/writable');

/** @import { Layout } from '../engine/types' */
/** @import { Owner } from '../settings/types' */

const STEPS = String.raw`(?:\+\+|--)\s*[\w$.]+`;
const ASSIGNS = String.raw`\s*(?:(?:[-+*/%&|^]|\*\*|<<|>>>?|&&|\|\||\?\?)?=(?!=)|\+\+|--)`;

/**
 * Returns a text with each outermost subscript replaced by `#`.
 * @param {string} text
 */
function withMarkedSubscripts(text) {
  for (let before = ''; before !== text;) [before, text] = [text, text.replace(/\[[^[\]]*\]/g, '#')];
  return text;
}

/** The writes to one array or texture. */
class Journal {
  /** @type {Map<number, unknown>} The new elements, by their offset in the layout's data. */
  changes = new Map();
  /** Whether any pass has written to it. */
  isWritten = false;

  #value;
  #name;
  #layout;

  /**
   * @param {unknown} value
   * @param {string} name
   * @param {Layout} layout
   */
  constructor(value, name, layout) {
    this.#value = value;
    this.#name = name;
    this.#layout = layout;
  }

  /** Whether it is a typed array or a texture, which drops a write outside it and converts the others. */
  get isTyped() {
    return this.#value instanceof Texture || this.#layout.isTyped === true;
  }

  /**
   * @param {number} offset
   * @param {unknown} element
   */
  set(offset, element) {
    if (element !== null && !['number', 'boolean', 'undefined'].includes(typeof element)) {
      throw new TypeError(`an element of '${this.#name}' holds a number, but is given ${describe(element)}`);
    }
    this.isWritten = true;
    this.changes.set(offset, this.isTyped ? new (elementTypeOf(this.#layout.data).Type)([element])[0] : element);
  }

  check() {
    const value = this.#value;
    try {
      if (value instanceof Texture) return;
      if (isTextureLike(value) && !(value instanceof Input)) throw new ValueError(FOREIGN);
      checkRows(rowsOf(value), this.#layout);
    } catch (error) {
      throw ValueError.named(error, 'argument', this.#name);
    }
  }

  commit() {
    const [value, { data, isInPlace }] = [this.#value, this.#layout];
    const rows = /** @type {unknown[][]} */ (isInPlace || value instanceof Texture ? [data] : rowsOf(value));
    let [at, start] = [0, 0];
    for (const [offset, element] of [...this.changes].sort(([a], [b]) => a - b)) {
      while (offset >= start + rows[at].length) start += rows[at++].length;
      rows[at][offset - start] = element;
    }
    if (value instanceof Texture) Texture.refill(value, data);
  }
}

/** The writes of one call. */
class Writes {
  /** @type {Map<unknown, Journal>} */
  #journals = new Map();
  /** @type {unknown[]} The lists of records, which are not written but may hold an array that is. */
  #lists = [];
  #text;
  #returnsValue;

  /** @param {Owner} owner */
  constructor({ source, settings, scope }) {
    const functions = [...settings.functions, ...scope.parts.filter(({ kind }) => kind === 'function')];
    const sources = [source, ...functions.map(added => added.source)];
    this.#returnsValue = /\breturn\b\s*[^\s;}]/.test(withoutComments(source));
    this.#text = withMarkedSubscripts(withoutComments(sources.join('\n')));
  }

  get hasChanges() {
    return [...this.#journals.values()].some(({ changes }) => changes.size > 0);
  }

  /** Whether the texts may write to an argument, and the kernel's returns no value. */
  get isAllThatTextDoes() {
    return !this.#returnsValue && new RegExp(`#${ASSIGNS}|${STEPS}#|\\bAtomics\\b`).test(this.#text);
  }

  /**
   * Returns whether a write to a vector of this argument is a write in place, as `t[i][0] = 1` is, or one to the cell's
   * copy, as that through a variable is. Both run in the same way, so only the text can tell.
   * @param {string} name
   */
  reachesComponents(name) {
    /** @param {string} target */
    const has = target => new RegExp(String.raw`(?<![\w$])${target}${ASSIGNS}`).test(this.#text);
    const own = name.slice(name.lastIndexOf('.') + 1).replace(/\W/g, '\\$&');
    return has(`${own}##+`) || (has('[\\w$]+##+') && !has('[\\w$]+#'));
  }

  /**
   * @param {unknown} value
   * @param {string} name
   * @param {Layout} layout
   */
  journalOf(value, name, layout) {
    const journal = this.#journals.get(value) ?? new Journal(value, name, layout);
    this.#journals.set(value, journal);
    return journal;
  }

  /** @param {unknown} list */
  noteList(list) {
    this.#lists.push(list);
  }

  clear() {
    for (const { changes } of this.#journals.values()) changes.clear();
  }

  /** @param {unknown} target The target of `into`, or undefined. */
  commit(target) {
    const written = new Map([...this.#journals].filter(([, { changes }]) => changes.size > 0));
    if (written.size === 0) return;
    const others = [...this.#journals.keys()].filter(value => !written.has(value));
    written.forEach(journal => journal.check());
    checkApart([...written.keys()], [...others, ...this.#lists, target]);
    written.forEach(journal => journal.commit());
  }
}

module.exports = { Journal, Writes };
