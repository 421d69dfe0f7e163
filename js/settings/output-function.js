// Calls an `output` that is a function of the kernel's arguments, for compiled code and dev mode.
'use strict';

const { isRecord } = require('../base/objects');
const { sizeList } = require('../base/sizes');
const { isTextureLike } = require('../values/arguments');
const { replaceParts } = require('../values/parts');
const { Texture } = require('../values/texture');

/** @import { Owner } from './types' */

/**
 * Gives a grid the lengths of nested arrays, so that `[m[0].length, m.length]` serves for every kind of argument.
 * @param {any} grid Its own members stay readable.
 * @param {number[]} sizes The sizes, innermost first.
 * @returns {unknown}
 */
function withLengths(grid, sizes) {
  return new Proxy(grid, {
    get(_, key) {
      if (key === 'length') return sizes.at(-1);
      if (typeof key === 'symbol' || !/^\d+$/.test(key)) {
        return typeof grid[key] === 'function' ? grid[key].bind(grid) : grid[key];
      }
      if (sizes.length > 1) return withLengths({}, sizes.slice(0, -1));
      throw new TypeError('the output function can read the lengths of a texture or an Input, but not its elements');
    },
  });
}

/** @param {any} value A texture or an Input. */
function measurable(value) {
  if (!(value instanceof Texture)) return withLengths(value, Array.from(value.output ?? value.size));
  const { sizes, components } = Texture.gridOf(value);
  return withLengths(value, components > 1 ? [components, ...sizes] : sizes);
}

/**
 * Returns an argument as the function sees it. A list is left as it is, since searching a long one takes time.
 * @param {unknown} value
 */
function shown(value) {
  return isRecord(value) || isTextureLike(value) ? replaceParts(value, isTextureLike, measurable) : value;
}

/**
 * Reads the function's result. In a fixed `{x, y, z}` a 0 means that the axis is absent, but here it is a size.
 * @param {unknown} returned
 */
function sizesIn(returned) {
  const what = 'the result of the output function';
  if (!isRecord(returned)) return sizeList(returned, what);
  const { x, y, z } = returned;
  return sizeList([x, y, z].slice(0, 'z' in returned ? 3 : 'y' in returned ? 2 : 1), what);
}

/**
 * Works out the sizes for a call if `output` is a function, and returns whether they have changed.
 * @param {Owner} owner
 * @param {unknown[]} values The call's arguments, and then those of the scope.
 */
function followArguments(owner, values) {
  const { output } = owner.settings;
  if (typeof output !== 'function') return false;
  const own = values.slice(0, values.length - owner.scope.argumentCount);
  const [sizes, last] = [sizesIn(output(...own.map(shown))), owner.computedOutput];
  if (last?.length === sizes.length && last.every((size, axis) => size === sizes[axis])) return false;
  owner.computedOutput = sizes;
  return true;
}

module.exports = { followArguments };
