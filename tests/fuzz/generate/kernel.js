// Generates small kernels that range over the whole language.
'use strict';
const { expression } = require('./expressions.js');
const { drawCalls, drawCells, drawInput } = require('./inputs.js');
const { Scope } = require('./scope.js');
const { defineFunction, kernelBody } = require('./statements.js');
const { code, commas, fixed, lines } = require('./tree.js');
const { SCALARS, SHAPES, VIEWS, reaches } = require('./types.js');

const RESULTS = [['number', 1], ['number', 1], ['vector2', 2], ['vector3', 3], ['vector4', 4], ['vector4', 4]];

// Picks a few types for a kernel, so that its objects meet each other.
function drawTypes(random, keptArrays, isLarge) {
  const outer = random.chance(isLarge ? 0.8 : 0.5) ? [] : random.several(1, 2, () => random.pick(Object.keys(SHAPES)));
  const shapes = Object.keys(SHAPES).filter(type => outer.some(each => reaches(each, type)));
  return [...SCALARS, ...shapes, ...shapes, ...shapes, ...VIEWS.slice(0, VIEWS.indexOf(keptArrays) + 1)];
}

function helper(scope) {
  const { name, parameters, statements } = defineFunction(scope);
  return code('optional')`function ${name}(${parameters}) {\n${statements}\n}`;
}

// The tree holds the kernel and then its added functions. `results` are the [type, components] that it may return, and
// `scatter` is its setting, if it has one.
function generateKernel(random, seed, { results = RESULTS, scatter, isReduced, callCount } = {}) {
  const args = random.several(1, 4, i => (random.chance(0.1) ? drawCells : drawInput)(random, 'abcd'[i]));
  const constants = random.several(0, 2, i => drawInput(random, 'mn'[i]));
  const isLarge = random.chance(0.2);
  const dynamicOutput = random.chance(0.25);
  const [result, components] = random.pick(results);
  const keptArrays = random.pick([...args, ...constants]).type;
  const types = drawTypes(random, keptArrays, isLarge);
  const fuel = random.pick(isLarge ? [1, 5, 10, 20] : [10, 20, 30, 45]);

  // Added functions cannot see the arguments, and so may have no rows to keep.
  const helperTypes = types.filter(type => !VIEWS.includes(type));
  const shared = new Scope({ random, expression, types: helperTypes, nameCount: 0, fuel, scatter });
  shared.variables.push({ name: 'this.thread.x', type: 'whole' });
  shared.variables.push(...constants.map(input => ({ ...input, name: `this.constants.${input.key}` })));
  const helpers = random.several(0, random.pick([0, 1, 2]), () => helper(shared));

  Object.assign(shared.kernel, { types, keptArrays, fuel, isReduced, result, components });
  const scope = shared.with({ result, trips: isLarge ? 64 : 512 });
  scope.variables.push(...args.map(input => ({ ...input, name: input.key })));
  const body = kernelBody(scope, components, isLarge);
  const kernel = fixed`function kernel(${commas(args.map(({ key }) => key))}) {\n${body}\n}`;
  return {
    tree: lines([kernel, ...helpers]),
    calls: drawCalls(random, args, constants, { isLarge, dynamicOutput, callCount }),
    dynamicOutput,
    dynamicArguments: random.chance(0.25),
  };
}

module.exports = { RESULTS, generateKernel, helper };
