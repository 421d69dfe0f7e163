// Generates reads of array arguments, with the indices that loads are specialised for.
'use strict';
const { code, fixed } = require('./tree.js');
const { VIEWS } = require('./types.js');

const whole = code('whole');

const threadAlong = (s, axis) => `this.thread.${s.random.chance(0.8) ? 'xyz'[axis] : s.random.pick('xy')}`;
const counter = s => s.find(({ name }) => /^i\d/.test(name))?.name;
const offset = s => s.random.pick([s.random.between(0, 3), s.leaf('whole'), counter(s) ?? 1]);
const near = (s, axis) => whole`(${threadAlong(s, axis)} ${s.random.pick('+-')} ${offset(s)})`;

function size(s, axis) {
  const view = s.nameOf(VIEWS[axis]);
  return s.random.pick([view ? `${view}.length` : 5, 'this.output.x', s.random.between(1, 40), s.leaf('whole')]);
}

function wrapped(s, axis) {
  const length = size(s, axis);
  return whole`((${near(s, axis)} + ${length}) % ${length})`;
}

function mirrored(s, axis) {
  const index = near(s, axis);
  return whole`(${index} < 0 ? -${index} : ${index})`;
}

const INDICES = [
  [5, threadAlong],
  [4, near],
  [6, counter],
  [2, (s, axis) => whole`(${s.leaf('whole')} * ${size(s, axis)} + ${near(s, axis)})`],
  [1, (s, axis) => whole`(${threadAlong(s, axis)} * ${s.random.between(-2, 4)} + ${offset(s)})`],
  [1, (s, axis) => whole`(${size(s, axis)} - 1 - ${near(s, axis)})`],
  [2, (s, axis) => whole`Math.min(Math.max(${near(s, axis)}, 0), ${size(s, axis)} - 1)`],
  [2, wrapped],
  [1, mirrored],
  [1, (s, axis) => whole`Math.floor(${near(s, axis)} / ${size(s, axis)})`],
  [1, (s, axis) => whole`(${near(s, axis)} ${s.random.pick(['>>', '&', '^', '<<'])} ${s.random.between(0, 7)})`],
  [3, s => s.make('whole')],
  [1, s => s.make('number')],
];

// Returns a whole number of the kind that kernels index with.
const position = (s, axis = 0) => whole`${s.random.choose(INDICES, s, axis)}`;

// Returns an element (`rank` 0), a row (1) or a plane (2) of a larger array, or nothing if there is none.
function indexInto(s, rank, test = () => true) {
  const view = s.find(variable => VIEWS.indexOf(variable.type) >= rank && test(variable));
  if (!view) return undefined;
  let read = view.name;
  for (let axis = VIEWS.indexOf(view.type); axis >= rank; axis--) read = fixed`${read}[${position(s, axis)}]`;
  return read;
}

const element = s => indexInto(s, 0);
const wholeElement = s => indexInto(s, 0, ({ isWhole }) => isWhole);

// Returns one component of a vector in an argument, or several, which then share their loads.
function cellElement(s) {
  const array = s.find(({ type }) => type === 'cells');
  if (!array) return undefined;
  let cell = array.name;
  for (let axis = array.rank - 1; axis >= 0; axis--) cell = fixed`${cell}[${position(s, axis)}]`;
  const component = () => fixed`${cell}[${s.random.between(0, array.components - 1)}]`;
  return s.random.chance(0.5) ? component() : fixed`(${component()} - ${component()} * 2)`;
}

// Returns the element at the cell's own position.
function ownElement(s) {
  const array = s.find(({ type }) => VIEWS.includes(type));
  const axes = array && ['z', 'y', 'x'].slice(-1 - VIEWS.indexOf(array.type));
  return array && array.name + axes.map(axis => `[this.thread.${axis}]`).join('');
}

// Returns an element that moves with a loop's counter along one axis, and with the cell along the others.
function elementAlongLoop(s, name) {
  const array = s.find(({ type }) => VIEWS.includes(type));
  if (!array) return undefined;
  const rank = VIEWS.indexOf(array.type) + 1;
  const loopAxis = s.random.between(0, rank);
  const indices = Array.from({ length: rank }, (_, axis) => {
    const own = `this.thread.${'xyz'[axis]}`;
    return axis === loopAxis ? name : s.random.pick([own, own, `${own} + ${name}`, position(s, axis)]);
  });
  return indices.reduceRight((read, index) => fixed`${read}[${index}]`, array.name);
}

// Weft refuses a choice between parts of arrays of different ranks, so a kernel keeps parts of one rank's only.
const canBeKept = s => variable => !variable.element || variable.type === s.kernel.keptArrays;

const VIEW_LEAVES = [
  [1, (s, type) => s.find(variable => variable.type === type && canBeKept(s)(variable))?.name],
  [1, (s, type) => indexInto(s, VIEWS.indexOf(type) + 1, canBeKept(s))],
];

const view = (s, type) => s.random.choose(VIEW_LEAVES, s, type);

module.exports = { cellElement, element, ownElement, position, elementAlongLoop, view, wholeElement };
