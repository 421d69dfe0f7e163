// Computes the value that a program sees when it reads a kernel's setting. gpu.js fills some settings in when it builds
// a kernel. Weft derives those on each read, because a stored type would count as declared and would constrain later
// calls.
'use strict';

const { canvasOf } = require('../call/canvas');
const { currentOutput, isDynamic } = require('../settings/output');
const { copyConstants } = require('../values/members');
const { contextOfScreen } = require('./context');
const { inferredType } = require('./inferred-types');

/** @import { Owner, Settings } from '../settings/types' */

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
 * @param {string[] | null} argumentTypes The types of the latest call's arguments, or null until the kernel is built.
 * @param {number} components The components in a cell of the latest result, or 0.
 */
function readBack(name, owner, argumentTypes, components) {
  const { mode, settings, device } = owner;
  const built = argumentTypes !== null;
  switch (name) {
    case 'output': {
      const sizes = currentOutput(owner);
      return mode.dev && sizes ? Object.fromEntries(sizes.map((size, axis) => ['xyz'[axis], size])) : sizes;
    }
    case 'dynamicOutput':
    case 'dynamicArguments':
      return isDynamic(settings, name);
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
      return settings.context ?? contextOfScreen(device);
    default:
      return settings[name];
  }
}

module.exports = { readBack };
