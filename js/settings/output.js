// Derives the sizes and the type of a kernel's result from its settings, and checks those, for compiled code and dev
// mode.
'use strict';

const { ELEMENT_TYPES, TYPES_BY_ELEMENT } = require('../base/element-types');
const { countCells } = require('../base/sizes');
const engine = require('../engine');
const { AS_BYTES, FOUR_TO_A_TEXEL, IMAGE } = require('../engine/codes');
const { gridOf } = require('../values/results');
const { returnedComponents } = require('./declared-types');

/** @import { ElementType } from '../base/element-types' */
/** @import { Collective } from '../engine/types' */
/** @import { Settings } from './types' */

const { float32, float64, uint8clamped } = ELEMENT_TYPES;

let hasWarnedOfFraction = false;

/**
 * Rounds a 1-D size down, as gpu.js does, because programs write `[n / 2]`. With more axes gpu.js gives uneven rows, so
 * a fraction is left to be rejected.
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
 * Returns the axis that `reduce` combines, or -1 for all.
 * @param {Settings} settings
 */
function reducedAxis({ reduceAxis }) {
  return reduceAxis === null ? -1 : 'xyz'.indexOf(reduceAxis);
}

/**
 * Returns the kernel's reduction or scatter in the engine's terms.
 * @param {Settings} settings
 * @returns {Collective}
 */
function collectiveOf(settings) {
  const { reduce, scatter } = settings;
  return { operator: scatter?.op ?? reduce, isScatter: scatter !== null, axis: reducedAxis(settings) };
}

/**
 * Throws if the settings conflict. They may be set in any order, so this is checked only at the call.
 * @param {Settings} settings
 * @param {number} rank
 */
function checkTogether(settings, rank) {
  const { graphical, subKernels, outputType, reduce, reduceAxis, scatter } = settings;
  const collective = (reduce && 'reduce') ?? (scatter && 'scatter');
  if (reduce && scatter) throw new Error('a kernel cannot have both reduce and scatter');
  if (graphical && (collective || outputType)) {
    throw new Error(`a graphical kernel cannot have ${collective ?? 'outputType'}`);
  }
  if (subKernels && collective) throw new Error(`a kernel map cannot have ${collective}`);
  if (reduceAxis && !reduce) throw new Error(`reduceAxis needs reduce, such as reduce: 'sum'`);
  if (reducedAxis(settings) >= rank) {
    throw new Error(`reduceAxis is '${reduceAxis}', but the output has only ${rank} dimension(s)`);
  }
}

/**
 * Returns a fresh list of the grid's sizes.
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
 * @param {number} components The components in a cell of the result.
 */
function checkReturnType({ returnType, graphical }, components) {
  if (returnType === null || graphical || returnedComponents(returnType) === components) return;
  const actual = components === 1 ? 'a number' : `an Array(${components})`;
  throw new Error(`returnType is '${returnType}', but the kernel returns ${actual}`);
}

/**
 * Returns how the results are stored, as a grid's flags.
 * @param {Settings} settings
 * @param {ElementType} type
 */
function outputFlags({ graphical, precision, optimizeFloatMemory }, type) {
  if (graphical) return IMAGE;
  if (type !== float32) return type.flags;
  if (precision === 'unsigned') return AS_BYTES;
  return optimizeFloatMemory ? FOUR_TO_A_TEXEL : 0;
}

/**
 * Returns the sizes of a kernel's result, and the type that its elements have unless `outputType` is set.
 * @param {Settings} settings
 * @param {number[]} sizes The sizes of the kernel's grid.
 */
function naturalResult(settings, sizes) {
  const { reduce, scatter, precision } = settings;
  const isDouble = precision === 'double';
  if (!reduce) return { type: isDouble ? float64 : float32, sizes: scatter ? [scatter.size] : sizes };
  const [element, ...left] = engine.reductionLayout(collectiveOf(settings), sizes, isDouble ? 'double' : 'single');
  return { type: TYPES_BY_ELEMENT[element], sizes: left };
}

/**
 * Returns the grid of a kernel's result.
 * @param {Settings} settings
 * @param {number[]} sizes The sizes of the kernel's grid.
 * @param {number} components
 * @param {ElementType} [given] Overrides the type that the settings call for.
 */
function resultGrid(settings, sizes, components, given) {
  const { graphical, outputType, reduce, reduceAxis, flat } = settings;
  const natural = naturalResult(settings, sizes);
  const type = given ?? (graphical ? uint8clamped : outputType ? ELEMENT_TYPES[outputType] : natural.type);
  const isNumber = reduce && (!reduceAxis || sizes.length === 1);
  const shape = isNumber ? 'number' : flat ? 'flat' : 'nested';
  return gridOf(natural.sizes, type, { components, flags: outputFlags(settings, type), shape });
}

module.exports = { checkReturnType, collectiveOf, outputSizes, reducedAxis, resultGrid };
