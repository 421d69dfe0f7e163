// Compiles the call of a plan, and gives its results places to go.
'use strict';

const { TYPES_BY_ELEMENT } = require('../base/element-types');
const engine = require('../engine');
const { gridOf } = require('./results');
const { freshArray } = require('./storage');
const { blankTexture } = require('./texture-factory');

/** @import { Frame } from '../engine/frame' */
/** @import { DeviceHandle, ResultGrid } from '../engine/types' */

const NUMBERS_IN_LAYOUT = 6;

/**
 * Compiles a call, and returns the grid of each result.
 * @param {Frame} frame It holds a plan and its inputs.
 * @param {number} count The number of results.
 * @param {boolean} isAsync
 */
function prepareResults(frame, count, isAsync) {
  frame.addCount(count);
  const numbers = engine.prepare(frame, isAsync);
  return Array.from({ length: count }, (_, index) => {
    const at = index * NUMBERS_IN_LAYOUT;
    const [element, rank, width, height, depth, components] = numbers.slice(at, at + NUMBERS_IN_LAYOUT);
    return gridOf([width, height, depth].slice(0, rank), TYPES_BY_ELEMENT[element], { components });
  });
}

/**
 * @param {Frame} frame
 * @param {ResultGrid} grid
 */
function addResultArray(frame, grid) {
  const data = freshArray(grid);
  frame.addResultArray(data.buffer, grid);
  return data;
}

/**
 * @param {Frame} frame
 * @param {ResultGrid} grid
 * @param {DeviceHandle} device
 */
function addResultTexture(frame, grid, device) {
  const texture = blankTexture(device, grid);
  texture.texture.addAsResult(frame);
  return texture;
}

/**
 * Returns a grid with the components that compiling has found.
 * @param {ResultGrid} assumed
 * @param {ResultGrid} found
 */
function withComponents({ sizes, type, flags, shape }, { components }) {
  return gridOf(sizes, type, { components, flags, shape });
}

module.exports = { addResultArray, addResultTexture, prepareResults, withComponents };
