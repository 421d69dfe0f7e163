// Checks of what a kernel is to give, for compiled code and dev mode alike.
'use strict';

const { returnedComponents } = require('./declared-types');
const engine = require('./engine');
const { AS_BYTES, FOUR_TO_A_TEXEL, IMAGE } = require('./frame');
const { countCells } = require('./sizes');

/** @import { Settings } from './settings' */

let hasWarnedOfFraction = false;

/**
 * Programs write `[n / 2]`, and gpu.js rounds that down. With more axes it gives uneven rows, so those are refused.
 * @param {number[]} output
 */
function withoutFraction(output) {
  const [size] = output;
  if (output.length > 1 || !(size > 1) || size % 1 === 0) return [...output];
  if (!hasWarnedOfFraction) engine.warn(`output[0] is ${size}, which is rounded down to a whole number of cells`);
  hasWarnedOfFraction = true;
  return [Math.floor(size)];
}

/**
 * A fresh list of the grid's sizes.
 * @param {Settings} settings
 */
function outputSizes({ output, graphical }) {
  if (!output) throw new Error('the kernel has no output; give it a size with setOutput([x, y, z])');
  const sizes = withoutFraction(output);
  countCells(sizes, 'output', 1);
  if (graphical && sizes.length !== 2) throw new Error('Output must have 2 dimensions on graphical mode');
  return sizes;
}

/**
 * @param {Settings} settings
 * @param {number} components Of a cell of the result.
 */
function checkReturnType({ returnType, graphical }, components) {
  if (returnType === null || graphical || returnedComponents(returnType) === components) return;
  const actual = components === 1 ? 'a number' : `an Array(${components})`;
  throw new Error(`returnType is '${returnType}', but the kernel returns ${actual}`);
}

/**
 * How the results are stored, as a grid's flags.
 * @param {Settings} settings
 */
function outputFlags({ graphical, precision, optimizeFloatMemory }) {
  if (graphical) return IMAGE;
  if (precision === 'unsigned') return AS_BYTES;
  return optimizeFloatMemory ? FOUR_TO_A_TEXEL : 0;
}

module.exports = { checkReturnType, outputFlags, outputSizes };
