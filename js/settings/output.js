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
/** @import { Collective, ResultGrid } from '../engine/types' */
/** @import { Owner, Settings } from './types' */

const { float32, float64, uint8clamped } = ELEMENT_TYPES;

/** @type {Record<string, number>} What each reduction and scatter gives where no cell takes part. */
const VALUE_OF_NO_CELLS = { sum: 0, min: Infinity, max: -Infinity, argmin: -1, argmax: -1 };

let hasWarnedOfFraction = false;

/**
 * Rounds a 1-D size down, as gpu.js does, because programs write `[n / 2]`. With more axes gpu.js gives uneven rows, so
 * a fraction is left to be rejected.
 * @param {number[]} output
 * @param {number} least
 */
function withoutFraction(output, least) {
  const [size] = output;
  if (output.length > 1 || !(size > least) || size % 1 === 0) return [...output];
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
 * Returns the sizes that were set, or that the output function gave last. They have not been checked.
 * @param {Owner} owner
 */
function currentOutput({ settings: { output }, computedOutput }) {
  return typeof output === 'function' ? computedOutput : output;
}

/**
 * Returns whether `dynamicOutput` or `dynamicArguments` holds. An output function implies both.
 * @param {Settings} settings
 * @param {'dynamicOutput' | 'dynamicArguments'} name
 */
function isDynamic(settings, name) {
  return settings[name] || typeof settings.output === 'function';
}

/**
 * Returns the sizes to give the engine, which has no empty grids.
 * @param {number[]} sizes
 */
function withoutZeros(sizes) {
  return sizes.map(size => size || 1);
}

/**
 * Returns a fresh list of the grid's sizes. Only an output function can give 0, and not for a picture.
 * @param {Owner} owner
 */
function outputSizes(owner) {
  const { settings } = owner;
  const { graphical } = settings;
  const output = currentOutput(owner);
  if (!output) throw new Error('the kernel has no output; give it a size with setOutput([x, y, z])');
  const least = typeof settings.output === 'function' && !graphical ? 0 : 1;
  const sizes = withoutFraction(output, least);
  countCells(sizes, 'output', least);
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
  const collective = collectiveOf(settings);
  const [element, ...left] = engine.reductionLayout(collective, withoutZeros(sizes), isDouble ? 'double' : 'single');
  const kept = collective.axis < 0 ? [] : sizes.filter((_, axis) => axis !== collective.axis);
  return { type: TYPES_BY_ELEMENT[element], sizes: kept.includes(0) ? kept : left };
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

/**
 * Returns the contents of the result of a grid with no cells. A reduction or a scatter may still have elements.
 * @param {Settings} settings
 * @param {Pick<ResultGrid, 'type' | 'elements'>} grid
 */
function resultOfNoCells(settings, { type: { Type }, elements }) {
  return new Type(new Float64Array(elements).fill(VALUE_OF_NO_CELLS[collectiveOf(settings).operator ?? 'sum']));
}

module.exports = {
  VALUE_OF_NO_CELLS, checkReturnType, collectiveOf, currentOutput, isDynamic, outputSizes, reducedAxis, resultGrid,
  resultOfNoCells, withoutZeros,
};
