// Gives `console.log` in dev mode the form and the bound that it has in a compiled kernel.
'use strict';

const { isList } = require('../base/objects');

/** @import { Patches } from './patches' */

// These limits are those of src/base/limits.h and src/lower/console.c.
const MAX_CELLS = 32;
const MAX_VALUES = 16384;
const MAX_SHOWN_ELEMENTS = 100;

// The limit stops a value that contains itself.
const MAX_DEPTH = 8;

const METHODS = ['log', 'info', 'debug', 'warn', 'error'];

const CUT_SHORT = `The rest is not shown: a call logs for at most ${MAX_CELLS} cells and ${MAX_VALUES} values. ` +
  'To see other cells, test `this.thread` first';

/** Collects the lines of one pass over the grid. */
class Log {
  /** @type {string[]} */
  lines = [];
  #lastPlace = '';
  #cellCount = 0;
  #valueCount = 0;

  /**
   * @param {Patches} patches
   * @param {() => number[]} place Returns the indices of the cell that is running.
   */
  listen(patches, place) {
    const value = (/** @type {unknown[]} */ ...values) => this.#add(`cell [${place().join(', ')}]: `, values);
    for (const name of METHODS) patches.apply(console, name, { value, writable: true });
  }

  /**
   * @param {string} place
   * @param {unknown[]} values
   */
  #add(place, values) {
    if (this.lines.at(-1) === CUT_SHORT) return;
    if (place !== this.#lastPlace) this.#cellCount++;
    this.#lastPlace = place;
    const line = place + this.#format(values);
    this.lines.push(this.#cellCount > MAX_CELLS || ++this.#valueCount > MAX_VALUES ? CUT_SHORT : line);
  }

  /** @param {unknown[]} values */
  #format(values) {
    const [first, ...rest] = values.map(value => this.#show(value, 0));
    const hasFormat = typeof values[0] === 'string' && rest.length > 0;
    const fill = (/** @type {string} */ mark) => (mark === '%%' ? '%' : rest.shift() ?? mark);
    return [hasFormat ? first.replace(/%[dfsoO%]/g, fill) : first, ...rest].join(' ');
  }

  /**
   * @param {any} value
   * @param {number} depth
   * @returns {string}
   */
  #show(value, depth) {
    this.#valueCount++;
    if (typeof value === 'function') return '[Function]';
    if (typeof value !== 'object' || value === null) return Object.is(value, -0) ? '-0' : String(value);
    if (depth === MAX_DEPTH || this.#valueCount > MAX_VALUES) return '...';
    if (!isList(value)) {
      const fields = Object.keys(value).sort().map(key => `${key}: ${this.#show(value[key], depth + 1)}`);
      return fields.length > 0 ? `{ ${fields.join(', ')} }` : '{}';
    }
    const length = Math.min(value.length, MAX_SHOWN_ELEMENTS);
    const items = Array.from({ length }, (_, index) => this.#show(value[index], depth + 1));
    return length > 0 ? `[ ${items.join(', ')}${length < value.length ? ', ...' : ''} ]` : '[]';
  }
}

module.exports = { Log };
