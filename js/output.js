// Checks of what a kernel is to give, for compiled code and dev mode alike.
'use strict';

const { returnedComponents } = require('./declared-types');
const { ELEMENT_TYPES } = require('./elements');
const engine = require('./engine');
const { AS_BYTES, FOUR_TO_A_TEXEL, IMAGE } = require('./frame');
const { gridOf } = require('./results');
const { countCells } = require('./sizes');

/** @import { ElementType } from './elements' */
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
 * The axis that `reduce` folds, or -1 for all.
 * @param {Settings} settings
 */
function reducedAxis({ reduceAxis }) {
  return reduceAxis === null ? -1 : 'xyz'.indexOf(reduceAxis);
}

/**
 * Settings may be made in any order, so whether they go together is checked at the call.
 * @param {Settings} settings
 * @param {number} rank
 */
function checkTogether(settings, rank) {
  const { graphical, subKernels, outputType, reduce, reduceAxis, scatter } = settings;
  const fold = (reduce && 'reduce') ?? (scatter && 'scatter');
  if (reduce && scatter) throw new Error('a kernel cannot have both reduce and scatter');
  if (graphical && (fold || outputType)) throw new Error(`a graphical kernel cannot have ${fold ?? 'outputType'}`);
  if (subKernels && fold) throw new Error(`a kernel map cannot have ${fold}`);
  if (reduceAxis && !reduce) throw new Error(`reduceAxis needs reduce, such as reduce: 'sum'`);
  if (reducedAxis(settings) >= rank) {
    throw new Error(`reduceAxis is '${reduceAxis}', but the output has only ${rank} dimension(s)`);
  }
}

/**
 * A fresh list of the grid's sizes.
 * @param {Settings} settings
 */
function outputSizes(settings) {
  const { output, graphical } = settings;
  if (!output) throw new Error('the kernel has no output; give it a size with setOutput([x, y, z])');
  const sizes = withoutFraction(output);
  countCells(sizes, 'output', 1);
  if (graphical && sizes.length !== 2) throw new Error('Output must have 2 dimensions on graphical mode');
  checkTogether(settings, sizes.length);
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
 * @param {ElementType} type
 */
function outputFlags({ graphical, precision, optimizeFloatMemory }, type) {
  if (graphical) return IMAGE;
  if (type !== ELEMENT_TYPES.float32) return type.flags;
  if (precision === 'unsigned') return AS_BYTES;
  return optimizeFloatMemory ? FOUR_TO_A_TEXEL : 0;
}

/**
 * None for a kernel that folds all its cells into one.
 * @param {Settings} settings
 * @param {number[]} sizes Of the kernel's grid.
 */
function resultSizes(settings, sizes) {
  if (settings.scatter) return [settings.scatter.size];
  if (!settings.reduce) return sizes;
  const folded = reducedAxis(settings);
  return folded < 0 ? [] : sizes.filter((_, axis) => axis !== folded);
}

/**
 * @param {Settings} settings
 * @param {boolean} isNumber
 */
function resultTypeName({ graphical, outputType, precision, reduce }, isNumber) {
  if (graphical) return 'uint8clamped';
  if (outputType) return outputType;
  if (isNumber) return 'float64';
  if (reduce === 'argmin' || reduce === 'argmax') return 'int32';
  return precision === 'double' ? 'float64' : 'float32';
}

/**
 * @param {Settings} settings
 * @param {number[]} sizes Of the kernel's grid.
 * @param {number} components
 * @param {ElementType} [given] In place of the type that the settings call for.
 */
function resultGrid(settings, sizes, components, given) {
  const left = resultSizes(settings, sizes);
  const isNumber = left.length === 0;
  const type = given ?? ELEMENT_TYPES[resultTypeName(settings, isNumber)];
  const flags = outputFlags(settings, type);
  if (isNumber) return gridOf([1], type, { components, flags, shape: 'number' });
  return gridOf(left, type, { components, flags, shape: settings.flat ? 'flat' : 'nested' });
}

module.exports = { checkReturnType, outputSizes, reducedAxis, resultGrid };
