// Collects the values and the colours that the cells of a grid produce in dev mode.
'use strict';

const { MAX_COMPONENTS } = require('../base/element-types');
const { describe, isList, isRecord } = require('../base/objects');
const { originOf, rowAsElement } = require('./array-view');

const CHANNELS = 4;

/** Collects the values that one function returns. A cell for which it returns nothing holds zeros. */
class Returns {
  /** The components in a cell, or 0 until a cell has returned a value. */
  #components = 0;
  /** @type {Float64Array | undefined} */
  #data;
  /** Whether each cell has returned a value. */
  #takesPart;
  /** @type {Map<number, unknown>} The rows of arrays that cells have returned, by cell. */
  #rows = new Map();
  #title;
  #cells;

  /**
   * @param {string} title The function's name in error messages.
   * @param {number} cells
   */
  constructor(title, cells) {
    this.#title = title;
    this.#cells = cells;
    this.#takesPart = new Uint8Array(cells);
  }

  /**
   * @param {number} cell
   * @param {unknown} returned
   */
  set(cell, returned) {
    if (returned === undefined || returned === null) return;
    this.#takesPart[cell] = 1;
    if (originOf(returned)) this.#rows.set(cell, returned);
    else this.#store(cell, returned);
  }

  /**
   * Stores the returned rows. Whether they are meant as vectors or as flat elements shows only once every cell has run.
   */
  #storeRows() {
    const origins = [...this.#rows].flatMap(([cell, row]) => {
      const origin = originOf(row);
      return origin ? [{ cell, row, ...origin }] : [];
    });
    for (const grid of new Set(origins.map(origin => origin.grid))) {
      const own = origins.filter(origin => origin.grid === grid);
      const isFlat = grid.isMeantFlat(own.map(({ indices }) => indices), this.#cells);
      for (const { cell, row, indices } of own) this.#store(cell, isFlat ? grid.flatElement(indices) : row);
    }
    this.#rows.clear();
  }

  /**
   * @param {number} cell
   * @param {unknown} returned
   */
  #store(cell, returned) {
    const numbers = this.#numbersIn(returned);
    this.#components ||= numbers.length;
    if (numbers.length !== this.#components) {
      throw new Error(
        `${this.#title} returns ${numbers.length} number(s) here, but gave ${this.#components} earlier; ` +
          'return as many everywhere',
      );
    }
    this.#data ??= new Float64Array(this.#cells * this.#components);
    this.#data.set(numbers, cell * this.#components);
  }

  /** @param {number} assumed The components of a cell, if none has given any. */
  finish(assumed) {
    this.#storeRows();
    const components = this.#components || assumed;
    return { data: this.#data ?? new Float64Array(this.#cells * components), components, takesPart: this.#takesPart };
  }

  /** @param {unknown} value */
  #numbersIn(value) {
    if (!isList(value)) return [this.#asNumber(value)];
    if (value.length >= 2 && value.length <= MAX_COMPONENTS) return Array.from(value, item => this.#asNumber(item));
    throw new Error(
      `${this.#title} cannot return an array of ${value.length}; return a number, or an array of 2 to ` +
        `${MAX_COMPONENTS} numbers`,
    );
  }

  /** @param {unknown} item */
  #asNumber(item) {
    const value = rowAsElement(item);
    if (value === null || ['number', 'boolean', 'undefined'].includes(typeof value)) return Number(value);
    throw new TypeError(`${this.#title} returns ${describe(value)} where a number is needed`);
  }
}

const OTHER_FIELDS = 'the kernel does not return the fields here that it gave earlier; return a record with the same ' +
  'fields everywhere';

// The limit stops a record that contains itself.
const MAX_DEPTH = 64;

/**
 * Lists the numbers and the vectors in a record, at any depth, with the sorted keys that lead to each.
 * @param {Record<string, unknown>} record
 * @param {string[]} path
 * @returns {{ path: string[], value: unknown }[]}
 */
function fieldsOf(record, path) {
  const keys = Object.keys(record).sort();
  if (keys.length === 0) throw new Error('the kernel cannot return a record with no fields');
  if (path.length > MAX_DEPTH) throw new Error('the kernel cannot return a record that contains itself');
  return keys.flatMap(key => {
    const value = record[key];
    return isRecord(value) ? fieldsOf(value, [...path, key]) : { path: [...path, key], value };
  });
}

/** Collects the values that the kernel itself returns, which may be records. */
class KernelReturns {
  /** @type {{ path: string[], returns: Returns }[] | null} It is null unless a cell has returned a record. */
  fields = null;
  hasValue = false;
  #cells;

  /** @param {number} cells */
  constructor(cells) {
    this.#cells = cells;
    this.plain = new Returns('the kernel', cells);
  }

  /**
   * @param {number} cell
   * @param {unknown} returned
   */
  set(cell, returned) {
    if (returned === undefined || returned === null) return;
    const found = isRecord(returned) ? fieldsOf(returned, []) : null;
    if (found && !this.hasValue) {
      const cells = this.#cells;
      this.fields = found.map(({ path }) => ({ path, returns: new Returns(`the field '${path.join('.')}'`, cells) }));
    }
    this.hasValue = true;
    if (found?.length !== this.fields?.length) throw new Error(OTHER_FIELDS);
    if (!found) return this.plain.set(cell, returned);
    this.fields?.forEach(({ path, returns }, at) => {
      if (String(path) !== String(found[at].path)) throw new Error(OTHER_FIELDS);
      returns.set(cell, found[at].value);
    });
  }
}

/** The colours that a graphical kernel sets, as RGBA bytes with the top row first. */
class Picture {
  #width;
  #height;

  /** @param {number[]} output */
  constructor([width, height]) {
    this.#width = width;
    this.#height = height;
    this.pixels = new Uint8ClampedArray(CHANNELS * width * height);
  }

  /**
   * @param {{ x: number, y: number }} thread
   * @param {any[]} given The channels, or one vector of them.
   */
  set({ x, y }, given) {
    const channels = given.length === 1 && isList(given[0]) ? Array.from(given[0]) : given;
    if (channels.length < 3 || channels.length > CHANNELS) {
      throw new Error(`this.color takes red, green, blue and perhaps alpha, but is given ${channels.length} number(s)`);
    }
    const [red, green, blue, alpha] = channels;
    const bytes = [red, green, blue, alpha ?? 1].map(channel => Math.floor(255 * channel));
    this.pixels.set(bytes, CHANNELS * ((this.#height - 1 - y) * this.#width + x));
  }
}

module.exports = { KernelReturns, Picture, Returns };
