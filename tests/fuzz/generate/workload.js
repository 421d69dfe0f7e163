// Generates kernels shaped like real programs, on grids large enough for the optimisations that small launches do not
// get.
'use strict';
const { withCoordinates } = require('./axes.js');
const { expression } = require('./expressions.js');
const { drawArray, drawElement } = require('./inputs.js');
const {
  earlyExit, guardedLoop, lookedUpRun, matrixProduct, neighbouringRuns, ownRow, periodic, phase, raggedLoop, recurrence,
  search, sharedWork, slidingWindow, stencil, treeWalk,
} = require('./phases.js');
const { Scope } = require('./scope.js');
const { firstScatter, returnStatement } = require('./statements.js');
const { fixed, lines } = require('./tree.js');
const { SCALARS } = require('./types.js');

const MOST_CELLS = 4000;
const PLAIN_START = 'const { x, y, z } = this.thread;';
const SCALAR_INPUTS = ['w', 'h', 'n', 'r'].map(name => ({ name, type: 'whole' }));

// Seeds take these in turn, so that even a short run reaches each optimisation. `first` is the first phase, and `axes`
// are those that most shared work depends on. Long rows of nested arrays are read in place.
const THEMES = [
  { first: sharedWork, axes: '' },
  { first: sharedWork, axes: 'z', rank: 3 },
  { first: sharedWork, axes: 'y' },
  { first: sharedWork, axes: 'x' },
  { first: matrixProduct },
  { first: stencil },
  { first: slidingWindow, isAlone: true, widths: [100, 128, 150] },
  { first: guardedLoop },
  { first: raggedLoop },
  { first: lookedUpRun },
  { first: neighbouringRuns },
  { first: recurrence },
  { first: treeWalk },
  { first: search },
  { first: ownRow },
  { first: periodic, callCount: 3 },
  { widths: [257, 300], isNested: true },
  { widths: [1, 1, 2, 3, 5, 7] },
  { isFlattened: true },
  {},
];

function drawGrid(random, rank, widths = [17, 32, 33, 50, 64, 64, 65, 70, 100, 128, 150]) {
  const width = random.pick(widths);
  const depth = rank === 3 ? random.between(2, 3) : 1;
  const height = random.pick(width < 4 ? [40, 131] : [random.between(1, 9), 16, 17, 19, 24, 33]);
  return [width, Math.min(height, Math.floor(MOST_CELLS / width / depth)), depth].slice(0, rank);
}

// The arguments that reads.js describes, without their values.
function drawInputs(random, isNested) {
  const array = (name, type, more) =>
    ({ name, type, flat: random.chance(isNested ? 0.1 : 0.7), ...drawElement(random), ...more });
  const pixels = { isWhole: true, element: random.pick(['Int8Array', 'Uint8Array', 'Int16Array', 'Uint16Array']) };
  return [
    array('a', 'plane'),
    array('b', 'plane'),
    array('flat', 'row'),
    array('places', 'row', { isWhole: true, element: random.pick(['Int32Array', 'Int8Array', 'Uint16Array']) }),
    array('cells', 'cells', { rank: 2, components: random.between(2, 4), ...(random.chance(0.4) && pixels) }),
    ...SCALAR_INPUTS,
  ];
}

function drawArguments(random, inputs, grid) {
  const [w, h] = grid.map(size => Math.max(size + random.pick([0, 0, 0, 0, 1, -1, -9, 30]), 2));
  const n = random.pick([7, 33, 64, 65, 66, 70]);
  const side = () => Math.max(w, n) + random.pick([0, 0, 3, -5]);
  const flatLength = Math.max(w * random.pick([h, n]) - random.between(0, 1), 1);
  const sizes = { a: [w, h], b: [side(), side()], flat: [flatLength], places: [w], cells: [w, h] };
  const scalars = { w, h, n, r: random.between(0, 3) };
  return inputs.map(input => scalars[input.name] ?? drawArray(random, input, sizes[input.name]));
}

// Returns the statement by which a kernel finds `x`, `y` and `z` in a grid of one axis.
function decoding(random, [width, height]) {
  const [w, h] = random.chance(0.5) ? [width, height] : ['w', 'h'];
  const x = random.pick([`this.thread.x % ${w}`, `this.thread.x - Math.floor(this.thread.x / ${w}) * ${w}`]);
  return `const x = ${x}, y = Math.floor(this.thread.x / ${w}) % ${h}, z = Math.floor(this.thread.x / (${w} * ${h}));`;
}

// Returns a function of `inputs` that gives `components` numbers. `start` declares `x`, `y` and `z`. The `facts` are
// the theme's `axes`, the `scatter` setting, and `hasArrays` if the inputs are those of reads.js.
function workloadKernel(random, name, inputs, { start = PLAIN_START, components, phases, ...facts }) {
  const types = [...SCALARS, ...random.several(0, 1, () => random.pick(['longList', 'integers', 'doubles', 'point']))];
  const result = components > 1 ? `vector${components}` : 'number';
  const top = new Scope({ random, expression, types, nameCount: 0, fuel: 0, result, components, ...facts });
  const s = top.with({ result: facts.scatter ? null : result, trips: 8, nesting: 2, axes: 'xyz' });
  s.variables.push(...inputs, { name: 'this.thread.x', type: 'whole' });
  const body = withCoordinates(lines([firstScatter(s), ...phases(s), returnStatement(s, components)]), axis => axis);
  return fixed`function ${name}(${inputs.map(input => input.name).join(', ')}) {\n${start}\n${body}\n}`;
}

function generateWorkload(random, seed, { scatter, isScalar, isReduced } = {}) {
  const theme = THEMES[seed % THEMES.length];
  const { first = phase, axes, widths, rank = random.pick([2, 2, 2, 3]), isFlattened = random.chance(0.05) } = theme;
  const inputs = drawInputs(random, theme.isNested);
  const dynamicOutput = random.chance(0.25);
  const settings = random.chance(0.05) ? { seed: 1, loopLimit: 30 } : { seed: 1 };
  const firstGrid = drawGrid(random, rank, widths);
  const callCount = theme.callCount ?? random.pick([1, 1, 1, 2, dynamicOutput ? 4 : 1]);
  const calls = Array.from({ length: callCount }, (_, index) => {
    const grid = index > 0 && dynamicOutput ? drawGrid(random, rank, random.pick([widths, undefined])) : firstGrid;
    const output = isFlattened ? [grid.reduce((cells, size) => cells * size)] : grid;
    return { output, args: drawArguments(random, inputs, grid), constants: {}, ...settings };
  });
  const tree = workloadKernel(random, 'kernel', inputs, {
    start: isFlattened ? decoding(random, firstGrid) : undefined,
    hasArrays: true,
    axes,
    scatter,
    isReduced,
    components: isScalar ? 1 : random.pick([1, 1, 2, 4]),
    phases: s => [
      !theme.isAlone && random.chance(0.25) ? earlyExit(s) : '',
      first(s),
      ...random.several(0, random.pick(theme.isAlone ? [0] : [0, 1, 2]), () => phase(s)),
    ],
  });
  return { tree, calls, isDouble: random.chance(0.25), dynamicOutput, dynamicArguments: random.chance(0.2) };
}

module.exports = { SCALAR_INPUTS, generateWorkload, workloadKernel };
