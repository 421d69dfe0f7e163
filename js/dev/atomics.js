// Lets the functions of `Atomics` take the views that stand for arguments in dev mode.
'use strict';

const { integerClassOf } = require('./array-view');

/** @import { Patches } from './patches' */

const FUNCTIONS = ['add', 'sub', 'and', 'or', 'xor', 'load', 'store', 'exchange', 'compareExchange'];

/**
 * @param {string} name
 * @param {Function} original It does the arithmetic, on a copy of the element.
 */
function onViews(name, original) {
  /** @type {(array: any, index: number, ...operands: unknown[]) => unknown} */
  return (array, index, ...operands) => {
    const Integers = integerClassOf(array);
    if (!Integers) return original(array, index, ...operands);
    const at = Math.trunc(index);
    if (!(at >= 0 && at < array.length)) {
      throw new RangeError('this gives `Atomics` an index outside its array; test the index first');
    }
    const element = new Integers([array[at]]);
    const result = original(element, 0, ...operands);
    if (name !== 'load') array[at] = element[0];
    return result;
  };
}

/** @param {Patches} patches */
function patchAtomics(patches) {
  for (const name of FUNCTIONS) {
    patches.apply(Atomics, name, { value: onViews(name, Reflect.get(Atomics, name)), writable: true });
  }
}

module.exports = { patchAtomics };
