// Generates chains and graphs of cheap kernels, on grids large enough for a plan to fuse them.
'use strict';
const { drawArray, drawElement } = require('./inputs.js');
const { drawNumber } = require('./numbers.js');
const { addition, anything, loop, totalling, windowHead } = require('./phases.js');
const { nearby } = require('./reads.js');
const { code, fixed, lines } = require('./tree.js');
const { VIEWS } = require('./types.js');
const { SCALAR_INPUTS, workloadKernel } = require('./workload.js');

const number = code('number');

// Each has a little over 2^18 cells.
const GRIDS = [[262200], [515, 512], [512, 515], [130, 2040], [3, 87500], [67, 64, 63]];
const SIZES = ['w', 'h', 'n'];
const FUNCTIONS = ['exp', 'sin', 'log', 'tanh', 'atan'];

const INDICES = [
  [8, (s, own) => own],
  [4, nearby],
  [0.5, (s, own) => `2 * ${own} + ${s.random.between(0, 1)}`],
  [0.5, s => s.random.pick(['0', 'r', 'this.thread.x', 'this.thread.y'])],
];

// Returns a read of `source`, which is an earlier result or the plan's input.
function read(s, { name, rank, components }) {
  let cell = name;
  for (let axis = rank - 1; axis >= 0; axis--) {
    cell = fixed`${cell}[${s.random.choose(INDICES, s, `this.thread.${'xyz'[axis]}`, SIZES[axis])}]`;
  }
  const part = () => fixed`${cell}[${s.random.between(0, components - 1)}]`;
  return components > 1 ? number`(${part()} + 2 * ${part()})` : number`${cell}`;
}

// These uses include the products and sums that kernel fusion must not contract, and functions whose results only the
// CPU itself can predict.
const USES = [
  [4, read],
  [2, (s, source) => number`(${read(s, source)} * ${s.leaf('number')})`],
  [3, (s, source) => number`(${read(s, source)} ${s.random.pick('+*')} k)`],
  [1, (s, source) => number`Math.${s.random.pick(FUNCTIONS)}(${read(s, source)})`],
  [1, (s, source) => number`(Math.floor(${read(s, source)}) * 16777217)`],
  [0.3, (s, source) => number`(${read(s, source)} + Math.random())`],
];

// A window that slides down the rows of a plane of numbers.
const sliding = (s, { name }) => totalling(s, total => fixed`for (let j = -2; j <= ${s.random.between(0, 3)}; j++) {
${total} = ${total} * 0.5 + ${name}[this.thread.y + j][this.thread.x] * table[j + 2];\n}`);

function reading(s, source) {
  if (source.rank === 2 && source.components === 1 && s.random.chance(0.2)) return sliding(s, source);
  const add = (scope, total) =>
    lines(scope.random.several(1, 2, () => addition(scope, total, scope.random.choose(USES, scope, source))));
  return totalling(s, total => (s.random.chance(0.15) ? loop(s, windowHead, body => add(body, total)) : add(s, total)));
}

// `earlier` are what it may read, each {name, rank, components}. Gives the same of its own result, and its code.
function drawStep(random, earlier, mostComponents) {
  const sources = [earlier.at(-1), ...random.several(0, random.pick([0, 1]), () => random.pick(earlier))];
  const parameters = sources.map((source, index) => ({ ...source, name: 'pq'[index], type: 'result' }));
  const inputs = [...parameters, { name: 'table', type: 'row' }, { name: 'k', type: 'number' }, ...SCALAR_INPUTS];
  const [name, step] = [`t${earlier.length}`, `step${earlier.length}`];
  const components = random.chance(0.7) ? 1 : random.between(1, mostComponents);
  const phases = s => [...parameters.map(source => reading(s, source)), ...random.several(0, 1, () => anything(s, 4))];
  const tree = workloadKernel(random, step, inputs, { components, phases });
  const given = [...sources, ...inputs.slice(sources.length)].map(input => input.name);
  return { name, rank: earlier[0].rank, components, step, tree, line: `const ${name} = ${step}(${given.join(', ')});` };
}

// The tree holds the function for `createPipeline`, and then the kernels that it calls.
function generatePlan(random, seed) {
  // Every third plan suits blocking in time: its grids are alike and hold whole tiles, and no step is fused away.
  const suitsBlocking = seed % 3 === 0;
  const grid = suitsBlocking ? [515, 512] : random.pick(GRIDS);
  const isDouble = random.chance(0.2);
  const values = [{ name: 'a', rank: grid.length, components: 1 }];
  for (let left = random.between(2, 5); left > 0; left--) {
    values.push(drawStep(random, values, left > 1 && !isDouble ? 4 : 1));
  }
  const steps = values.slice(1);
  const isKept = step => step.components === 1 && (suitsBlocking || random.chance(0.1));
  const results = steps.filter(step => step === steps.at(-1) || isKept(step));
  const body = [...steps.map(({ line }) => line), `return [${results.map(({ name }) => name).join(', ')}];`];
  const excesses = suitsBlocking ? [0] : random.pick([[0], [0, 0, 0, 0, 1, 5]]);
  const outputs = steps.map(() => grid.map(size => size + random.pick(excesses)));
  const [a, table] = [VIEWS[grid.length - 1], 'row'].map(type => ({ type, flat: true, ...drawElement(random) }));
  const [w, h = 1, n = 1] = grid;
  const drawArguments = () =>
    [drawArray(random, a, grid), drawArray(random, table, [50]), drawNumber(random), w, h, n, random.between(0, 3)];
  return {
    tree: lines([fixed`function plan(a, table, k, w, h, n, r) {\n${lines(body)}\n}`, ...steps.map(({ tree }) => tree)]),
    calls: random.several(1, random.pick([1, 1, 2]), () => ({ outputs, args: drawArguments(), seed: 1 })),
    isDouble,
    dynamicOutput: random.chance(0.2),
    dynamicArguments: random.chance(0.2),
    followsData: random.chance(0.4),
  };
}

module.exports = { generatePlan };
