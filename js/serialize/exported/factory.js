// Makes the callable of an exported kernel. ../export-parts.js says what a file here may use.
'use strict';

/** @import { Core, CoreInput, Description, Grid } from './types' */

/**
 * @typedef {object} Parts
 * @property {typeof import('./arrays').readArray} readArray
 * @property {typeof import('./images').readImage} readImage
 * @property {typeof import('./results').makePresenter} makePresenter
 * @property {typeof import('./random-key').randomKey} randomKey
 */

/**
 * @param {Core} core
 * @param {Description} description
 * @param {Parts} parts
 * @param {{ canvas?: unknown, constants?: Record<string, any> | null }} settings
 */
function makeKernel(core, description, parts, { canvas, constants }) {
  const readers = core.inputs.map((input, index) => makeReader(input, index, description, parts));
  const count = description.arguments.length;
  const argumentReaders = readers.slice(0, count);
  const constantReaders = core.inputs.slice(count).map((input, index) =>
    bindConstant(/** @type {string} */ (input.constant), constants, readers[count + index], description));
  const { present, getPixels } = parts.makePresenter(core, description, canvas);
  let calls = 0;

  /** @param {unknown[]} values */
  function kernel(...values) {
    if (values.length < count || (values.length > count && !description.ignoresMoreArguments)) {
      const fault = values.length < count ? 'not enough' : 'too many';
      throw new Error(`${fault} arguments for kernel: it was exported with ${count}, but was given ${values.length}`);
    }
    const inputs = [...argumentReaders.map((read, i) => read(values[i])), ...constantReaders.map(read => read())];
    const key = description.seed === null ? undefined : parts.randomKey(BigInt(description.seed), calls);
    const results = core.run(inputs, { key });
    calls++;
    return present(results);
  }
  return Object.assign(kernel, { output: [...core.output], canvas, getPixels });
}

/**
 * Returns a function that turns the user's value into the core's.
 * @param {CoreInput} input
 * @param {number} index
 * @param {Description} description
 * @param {Parts} parts
 * @returns {(value: any) => any}
 */
function makeReader(input, index, description, parts) {
  const argument = description.arguments.at(index);
  if (argument) input.label = `argument '${argument.name}'`;
  if (input.kind !== 'array') {
    return value => (argument?.isInteger && typeof value === 'number' ? Math.trunc(value) : value);
  }
  if (input.isImage) return value => parts.readImage(value, input);
  const isVector = argument?.isVector ?? description.vectorConstants.some(name => name === input.constant);
  return value => parts.readArray(value, { input, isVector });
}

/**
 * Returns a function that reads an array constant. As in the original kernel, a later change to an array is seen only
 * in cpu mode, and a change to a texture always.
 * @param {string} name
 * @param {Record<string, any> | null | undefined} constants
 * @param {(value: unknown) => Grid} read
 * @param {Description} description
 * @returns {() => Grid}
 */
function bindConstant(name, constants, read, { isCpuMode }) {
  const value = constants?.[name];
  if (value === undefined) {
    throw new Error(`constant ${name} not found; an exported kernel needs its array constants again, in \`constants\``);
  }
  const grid = read(value);
  if (isCpuMode || typeof value.clone === 'function') return () => read(value);
  const copy = { ...grid, data: /** @type {any} */ (grid.data.constructor).from(grid.data) };
  return () => copy;
}

module.exports = { makeKernel, makeReader, bindConstant };
