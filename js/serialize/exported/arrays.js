// Reads an array, an Input or a texture for an exported kernel. It recognises them by their members, because it has no
// classes to compare with. ../export-parts.js says what a file here may use.
'use strict';

/** @import { CoreInput, Grid } from './types' */

/**
 * @typedef {object} Reading
 * @property {CoreInput} input
 * @property {boolean} isVector Whether its cells are declared to be vectors.
 */

/**
 * @param {any} value
 * @param {Reading} reading
 * @returns {Grid}
 */
function readArray(value, reading) {
  const { rank, components } = reading.input;
  const isInput = isList(value?.value) && isList(value.size);
  const list = isInput ? value.value : typeof value?.toArray === 'function' ? value.toArray({ flat: false }) : value;
  const depth = isInput ? value.size.length : depthOf(list, rank + 1);
  const hasCellLevel = components > 1 && !(reading.isVector && depth === rank);
  const levels = hasCellLevel ? rank + 1 : rank;
  if (isInput && depth !== levels) refuseShape(reading);

  const { data, size, isPlain: hasPlainRows = false } = flatten(list, isInput ? 1 : levels, reading);
  // A kernel takes a texture of floats for a plain array.
  const isPlain = hasPlainRows || (!isInput && list !== value && data.constructor.name.startsWith('Float'));
  const [width, ...outer] = isInput ? value.size : size;
  if (!hasCellLevel && width % components === 0) return { data, size: [width / components, ...outer], isPlain };
  if (!hasCellLevel || (width !== components && data.length > 0)) refuseShape(reading);
  return { data, size: outer, isPlain };
}

/**
 * @param {any} value
 * @returns {boolean}
 */
function isList(value) {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && 'length' in value);
}

/**
 * @param {any} list
 * @param {number} most
 * @returns {number}
 */
function depthOf(list, most) {
  const item = Array.isArray(list) && most > 1 ? list.find(each => each?.length !== 0) : undefined;
  return isList(item) ? 1 + depthOf(item, most - 1) : 1;
}

/**
 * @param {Reading} reading
 * @returns {never}
 */
function refuseShape({ input: { label, rank, components } }) {
  const cells = components > 1 ? `vectors of ${components} numbers` : 'numbers';
  const shape = rank > 0 ? `a ${rank}-dimensional array of ${cells}` : `a vector of ${components} numbers`;
  throw new TypeError(`${label} must be ${shape}, as when the kernel was exported`);
}

/**
 * Calls `visit` for every list down to the rows, which are level 0, with the position of each among its kind.
 * @param {any} list
 * @param {number} level
 * @param {number[]} size
 * @param {(list: any, level: number, position: number) => void} visit
 */
function eachList(list, level, size, visit, position = 0) {
  visit(list, level, position);
  for (let index = 0; level > 0 && index < list.length; index++) {
    eachList(list[index], level - 1, size, visit, position * size[level] + index);
  }
}

/**
 * Finds the longest list at each level, and the class of the rows if all are typed arrays of one.
 * @param {any} outermost
 * @param {number} levels
 * @param {Reading} reading
 */
function measure(outermost, levels, reading) {
  const size = new Array(levels).fill(0);
  const rowClasses = new Set();
  eachList(outermost, levels - 1, size, (list, level) => {
    if (!isList(list)) refuseShape(reading);
    if (list.length === 0) list.at(0); // A detached typed array looks empty, but `at` throws.
    size[level] = Math.max(size[level], list.length);
    if (level === 0) rowClasses.add(Array.isArray(list) ? null : list.constructor);
  });
  return { size, RowClass: rowClasses.size === 1 ? [...rowClasses][0] : null };
}

/**
 * Copies nested lists into one typed array, and pads short ones with 0. Plain arrays lose nothing: they become int32 if
 * all their elements fit, and otherwise float64.
 * @param {any} outermost
 * @param {number} levels
 * @param {Reading} reading
 * @returns {Grid}
 */
function flatten(outermost, levels, reading) {
  const { size, RowClass } = measure(outermost, levels, reading);
  if (RowClass && levels === 1) return { data: outermost, size };
  const { label, needsEvenRows } = reading.input;
  const length = size.reduce((product, each) => product * each);
  if (length >= 2 ** 31) throw new TypeError(`${label} is too large: it has ${length} elements`);
  const data = new (RowClass ?? Float64Array)(length);
  eachList(outermost, levels - 1, size, (list, level, position) => {
    if (needsEvenRows && list.length < size[level]) {
      throw new TypeError(`${label} has rows of different lengths, which this exported kernel cannot keep`);
    }
    if (level === 0 && RowClass) data.set(list, position * size[0]);
    else if (level === 0) copyRow(list, data, position * size[0], reading);
  });
  const isWhole = !RowClass && data.every((/** @type {number} */ element) => Object.is(element, element | 0) &&
    Math.fround(element) === element);
  return { data: isWhole ? new Int32Array(data) : data, size, isPlain: !RowClass };
}

/**
 * @param {ArrayLike<unknown>} row
 * @param {Grid['data']} data
 * @param {number} offset
 * @param {Reading} reading
 */
function copyRow(row, data, offset, reading) {
  const { label, needsNumbers } = reading.input;
  for (let index = 0; index < row.length; index++) {
    const element = row[index];
    if (typeof element !== 'number' && typeof element !== 'boolean') refuseShape(reading);
    data[offset + index] = +element;
    if (needsNumbers && typeof element === 'boolean') {
      throw new TypeError(`${label} has booleans, which this exported kernel cannot tell from numbers; pass 0 and 1`);
    }
  }
}

module.exports = { readArray, isList, depthOf, refuseShape, eachList, measure, flatten, copyRow };
