// Implements the `reduce` and `scatter` settings in plain JavaScript, for dev mode.
'use strict';

const { isList } = require('../base/objects');
const { VALUE_OF_NO_CELLS } = require('../settings/output');

/** @import { Scatter } from '../settings/types' */

/** @type {Record<string, (total: number, value: number) => number>} */
const OPERATORS = {
  sum: (total, value) => total + value,
  min: (total, value) => Math.min(total, value),
  max: (total, value) => Math.max(total, value),
};

/**
 * @param {number[]} line The values along one axis, with holes for the cells that returned nothing.
 * @param {string} name
 * @returns {number}
 */
function reduceLine(line, name) {
  if (!name.startsWith('arg')) return line.reduce(OPERATORS[name], VALUE_OF_NO_CELLS[name]);
  const best = reduceLine(line, name.slice('arg'.length));
  return line.findIndex(value => value === best || Number.isNaN(value));
}

/**
 * @param {{ data: Float64Array, components: number, takesPart?: Uint8Array }} cells
 * @param {number[]} sizes
 * @param {string} name The value of the `reduce` setting.
 * @param {number} axis The axis to reduce, or -1 for all.
 */
function reduceCells({ data, components, takesPart }, sizes, name, axis) {
  if (components > 1 && name.startsWith('arg')) {
    throw new Error(`An argmin or an argmax compares single numbers, but the kernel returns ${components}`);
  }
  const length = axis < 0 ? data.length / components : sizes[axis];
  const stride = sizes.slice(0, Math.max(axis, 0)).reduce((product, size) => product * size, components);
  const count = sizes.slice(axis < 0 ? sizes.length : axis + 1).reduce((product, size) => product * size, stride);
  const reduced = new Float64Array(count).map((_, at) => {
    const first = Math.floor(at / stride) * stride * length + at % stride;
    const line = new Array(length);
    for (let index = 0, place = first; index < length; index++, place += stride) {
      if (takesPart?.[Math.floor(place / components)] !== 0) line[index] = data[place];
    }
    return reduceLine(line, name);
  });
  return { data: reduced, components };
}

/** Holds the cells that `this.scatter` accumulates into. */
class Bins {
  components = 1;
  #combine;

  /** @param {Scatter} scatter */
  constructor({ size, op }) {
    this.data = new Float64Array(size).fill(VALUE_OF_NO_CELLS[op]);
    this.#combine = OPERATORS[op];
  }

  /** @param {unknown[]} given An index and a value. */
  add(given) {
    if (given.length !== 2) {
      throw new Error(`this.scatter takes an index and a value, but is given ${given.length} argument(s)`);
    }
    if (given.some(isList)) throw new TypeError('this.scatter is given an array; a number is needed');
    const at = Math.trunc(Number(given[0]));
    if (at >= 0 && at < this.data.length) this.data[at] = this.#combine(this.data[at], Number(given[1]));
  }
}

module.exports = { Bins, reduceCells };
