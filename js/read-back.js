// What a setting reads as. gpu.js fills some in when it builds a kernel. Weft works those out when they are read,
// because a type that was stored would count as declared, and bind later calls.
'use strict';

const { canvasOf } = require('./context');
const { inferredType } = require('./inferred-types');
const { copyConstants } = require('./members');

/** @import { Owner } from './kernel' */
/** @import { Settings } from './settings' */

/** @param {Settings} settings */
function constantTypesOf({ constants, constantTypes, strictIntegers }) {
  const members = Object.entries(copyConstants(constants));
  const inferred = members.map(([name, value]) => [name, inferredType(value, strictIntegers)]);
  return { ...Object.fromEntries(inferred), ...constantTypes };
}

/**
 * @param {Settings} settings
 * @param {number} components
 */
function returnTypeOf({ returnType, graphical }, components) {
  if (returnType !== null || graphical || components === 0) return returnType;
  return components === 1 ? 'Number' : `Array(${components})`;
}

/**
 * @param {keyof Settings} name
 * @param {Owner} owner
 * @param {string[] | null} argumentTypes Of the latest call, or null until the kernel is built.
 * @param {number} components Of a cell of the latest result, or 0.
 */
function readBack(name, owner, argumentTypes, components) {
  const { mode, settings, device } = owner;
  const built = argumentTypes !== null;
  switch (name) {
    case 'output':
      if (!mode.dev || !settings.output) return settings.output;
      return Object.fromEntries(settings.output.map((size, axis) => ['xyz'[axis], size]));
    case 'argumentTypes':
      return argumentTypes?.map((type, index) => settings.argumentTypes?.[index] ?? type) ?? settings.argumentTypes;
    case 'constantTypes':
      return built ? constantTypesOf(settings) : settings.constantTypes;
    case 'returnType':
      return returnTypeOf(settings, components);
    case 'precision':
      if (settings.graphical && settings.precision === null) return 'unsigned';
      return settings.precision ?? (mode.backend === 'webasm' || (built && !mode.cpu) ? 'single' : null);
    case 'canvas':
      return canvasOf(owner) ?? (mode.backend === 'cpu' ? undefined : null);
    case 'context':
      return settings.context ?? device?.screen?.context ?? null;
    default:
      return settings[name];
  }
}

module.exports = { readBack };
