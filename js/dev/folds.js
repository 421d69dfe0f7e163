// `reduce` and `scatter` in plain JavaScript.
'use strict';

const { isList } = require('../objects');

/** @import { Scatter } from '../settings' */

/** @type {Record<string, { start: number, join: (held: number, value: number) => number }>} */
const FOLDS = {
  sum: { start: 0, join: (held, value) => held + value },
  min: { start: Infinity, join: (held, value) => Math.min(held, value) },
  max: { start: -Infinity, join: (held, value) => Math.max(held, value) },
};

/**
 * @param {number[]} line Has holes for the cells that take no part.
 * @param {string} name
 * @returns {number}
 */
function foldLine(line, name) {
  if (!name.startsWith('arg')) return line.reduce(FOLDS[name].join, FOLDS[name].start);
  const best = foldLine(line, name.slice('arg'.length));
  return line.findIndex(value => value === best || Number.isNaN(value));
}

/**
 * @param {{ data: Float64Array, components: number, takesPart?: Uint8Array }} cells
 * @param {number[]} sizes
 * @param {string} name Of the fold.
 * @param {number} axis Or -1 for all.
 */
function reduceCells({ data, components, takesPart }, sizes, name, axis) {
  if (components > 1 && name.startsWith('arg')) {
    throw new Error(`An argmin or an argmax compares single numbers, but the kernel returns ${components}`);
  }
  const length = axis < 0 ? data.length / components : sizes[axis];
  const stride = sizes.slice(0, Math.max(axis, 0)).reduce((product, size) => product * size, components);
  const folded = new Float64Array(data.length / length).map((_, at) => {
    const first = Math.floor(at / stride) * stride * length + at % stride;
    const line = new Array(length);
    for (let index = 0, place = first; index < length; index++, place += stride) {
      if (takesPart?.[Math.floor(place / components)] !== 0) line[index] = data[place];
    }
    return foldLine(line, name);
  });
  return { data: folded, components };
}

/** The cells that `this.scatter` folds into. */
class Bins {
  components = 1;
  #join;

  /** @param {Scatter} scatter */
  constructor({ size, op }) {
    this.data = new Float64Array(size).fill(FOLDS[op].start);
    this.#join = FOLDS[op].join;
  }

  /** @param {unknown[]} given An index and a value. */
  add(given) {
    if (given.length !== 2) {
      throw new Error(`this.scatter takes an index and a value, but is given ${given.length} argument(s)`);
    }
    if (given.some(isList)) throw new TypeError('this.scatter is given an array; a number is needed');
    const at = Math.trunc(Number(given[0]));
    if (at >= 0 && at < this.data.length) this.data[at] = this.#join(this.data[at], Number(given[1]));
  }
}

module.exports = { Bins, reduceCells };
