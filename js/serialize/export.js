// Implements `kernel.toString`, which writes the text of a factory function that needs nothing from this package.
//
// The engine writes the kernel itself, which takes and gives flat typed arrays. The parts around it adapt objects.
'use strict';

const { seedBits } = require('../engine/codes');
const { declaredType } = require('../settings/declared-types');
const { outputSizes, resultGrid } = require('../settings/output');
const { argumentRange, parameterNames, signatureOf } = require('../source/signature');
const parts = require('./export-parts');

/** @import { Owner } from '../settings/types' */
/** @import { Description } from './exported/types' */

/**
 * Returns a value as a JavaScript literal. `<` is escaped so that no name can end a <script> element that holds the
 * text.
 * @param {unknown} value
 */
function literal(value) {
  return JSON.stringify(value).replaceAll('<', '\\x3c');
}

/**
 * @param {Owner} owner
 * @param {number} count The number of example arguments.
 * @returns {Description}
 */
function describeKernel({ source, mode, settings }, count) {
  const { argumentTypes, constantTypes, subKernels, randomSeed } = settings;
  const names = parameterNames(source);
  const signature = signatureOf(source);
  const declared = Object.entries(constantTypes ?? {});
  return {
    arguments: Array.from({ length: count }, (_, index) => {
      const type = declaredType(argumentTypes?.[index] || 'Number');
      const name = names[index] ?? `arguments[${index}]`;
      return { name, isInteger: type.integer && !mode.cpu, isVector: Boolean(type.vector) };
    }),
    ignoresMoreArguments: Boolean(signature && argumentRange(source, signature).most <= count),
    vectorConstants: declared.filter(([, type]) => declaredType(type).vector).map(([name]) => name),
    isCpuMode: mode.cpu,
    isFlat: settings.flat,
    isGraphical: settings.graphical,
    givesTextures: settings.pipeline && mode.textures,
    mapKeys: subKernels && subKernels.map(({ property }) => String(property)),
    seed: randomSeed === null ? null : String(seedBits(randomSeed)),
  };
}

/** @param {Owner} owner */
function checkExportable(owner) {
  const { settings } = owner;
  if (typeof settings.output === 'function') {
    throw new Error('a kernel whose output is a function cannot be exported, since the size is frozen into the text; ' +
      'give it sizes with setOutput first');
  }
  const { reduce, scatter, precision, graphical } = settings;
  const { type } = resultGrid(settings, outputSizes(owner), 1);
  const feature = (reduce && 'reduce') || (scatter && 'scatter') || (precision === 'double' && `precision: 'double'`) ||
    (!graphical && type.name !== 'float32' && `outputType: '${type.name}'`);
  if (feature) throw new Error(`a kernel with ${feature} cannot be exported; store it with toJSON() instead`);
}

/**
 * @param {Owner} owner
 * @param {{ emit(values: unknown[], format: 'js'): string }} runner
 * @param {unknown[]} values Example arguments, of the kinds that the exported kernel will get.
 */
function exportKernel(owner, runner, values) {
  checkExportable(owner);
  return `function (settings) {
const core = ${runner.emit(values, 'js')};

const description = ${literal(describeKernel(owner, values.length))};

${Object.entries(parts).map(([name, text]) => `const ${name} = ${text};`).join('\n\n')}

return makeKernel(core, description, { readArray, readImage, makePresenter, randomKey }, settings ?? {});
}`;
}

module.exports = { exportKernel };
