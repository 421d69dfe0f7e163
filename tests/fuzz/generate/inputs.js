// Generates grids, arguments and constants, described as in tests/cases/README.md.
'use strict';
const { LONGEST_ROW } = require('./loops.js');
const { drawNumber, drawWhole } = require('./numbers.js');
const { VIEWS } = require('./types.js');

const FLOAT_ARRAYS = ['Float32Array', 'Float32Array', 'Float64Array'];
const WHOLE_ARRAYS = ['Int8Array', 'Uint8Array', 'Uint8ClampedArray', 'Int16Array', 'Uint16Array', 'Int32Array',
  'Int32Array', 'Uint32Array'];
const MOST_LISTED_ELEMENTS = 40;

const countOf = size => size.reduce((product, length) => product * length);

// Returns the sizes of a grid. The large ones get tiles of several rows and vectors.
function drawGrid(random, rank, isLarge) {
  const width = random.pick(isLarge ? [64, 125, 128, 130, 190, 257] : [1, 3, 7, 8, 15, 16, 17, 21, 33, 50]);
  if (rank === 1) return [isLarge ? width * 8 + random.between(0, 3) : width];
  return [width, isLarge ? random.pick([8, 9, 11, 12, 15]) : random.between(1, 4), random.between(1, 2)].slice(0, rank);
}

// Weft addresses an array flat if it has a width of 1, or as many elements as a grid of one axis has cells.
function drawSize(random, rank, output) {
  const fits = axis => (output[axis] ?? 3) + random.pick([0, 0, 0, 1, -1, 2]);
  const size = Array.from({ length: rank }, (_, axis) => (random.chance(0.7) ? fits(axis) : random.between(1, 9)));
  const [width, ...rest] = size
    .map((length, axis) => Math.min(Math.max(length, axis === 0 && rank > 1 ? 2 : 1), LONGEST_ROW));
  const isAlongGrid = output.length === 1 && width < output[0] && countOf([width, ...rest]) === output[0];
  return [isAlongGrid ? width + (width < LONGEST_ROW ? 1 : -1) : width, ...rest];
}

// Returns the lowest and highest of an array's random elements, and the step between them. Some use the type's top bit.
function drawSpread(random, element) {
  if (FLOAT_ARRAYS.includes(element)) return [-4, 12, 0.25];
  if (element.includes('32') && random.chance(0.3)) return [0, 2 ** 31 - 1, 2 ** 31 - 1];
  if (random.chance(0.5)) return [0, 20];
  return element.startsWith('Int') ? [-20, 20] : [0, element.includes('16') ? 65000 : 250, 5];
}

// Returns lists within lists, of `size` with x first, whose elements come from `draw`.
function nested(size, draw) {
  return size.length === 0 ? draw() : Array.from({ length: size.at(-1) }, () => nested(size.slice(0, -1), draw));
}

function drawArray(random, { element, isWhole, flat, components }, cellCounts) {
  const size = components ? [components, ...cellCounts] : cellCounts;
  const form = components ? { vectors: true } : { flat };
  if (countOf(size) <= MOST_LISTED_ELEMENTS) {
    const draw = () => globalThis[element].of(isWhole ? drawWhole(random) : drawNumber(random))[0];
    return { type: element, data: nested(size, draw), ...form };
  }
  return { type: element, size, random: drawSpread(random, element), seed: random.between(1, 999), ...form };
}

function drawValue(random, input, output) {
  const rank = input.rank ?? VIEWS.indexOf(input.type) + 1;
  if (input.element) return drawArray(random, input, drawSize(random, rank, output));
  if (input.type === 'boolean') return random.chance(0.5);
  return input.type === 'whole' && random.chance(0.95) ? drawWhole(random) : drawNumber(random);
}

function drawElement(random) {
  const isWhole = random.chance(0.4);
  return { isWhole, element: random.pick(isWhole ? WHOLE_ARRAYS : FLOAT_ARRAYS) };
}

// Returns an argument or a constant, without its value.
function drawInput(random, key) {
  const type = random.pick(['row', 'row', 'plane', 'plane', 'volume', 'whole', 'whole', 'whole', 'number', 'boolean']);
  return VIEWS.includes(type) ? { key, type, ...drawElement(random), flat: random.chance(0.3) } : { key, type };
}

// Returns an argument whose elements are vectors.
function drawCells(random, key) {
  return { key, type: 'cells', rank: random.between(1, 3), components: random.between(2, 4), ...drawElement(random) };
}

// Returns successive calls of one kernel, each {output, args, constants}. What keeps changing becomes a run-time value.
function drawCalls(random, args, constants, { isLarge, dynamicOutput, callCount, drawOne = drawValue }) {
  const rank = random.pick([1, 2, 2, 2, 2, 3]);
  const calls = [];
  for (let count = callCount ?? (random.chance(0.2) ? random.pick([2, 2, 2, 2, 3, 5]) : 1); count > 0; count--) {
    const output = calls.length === 0 || dynamicOutput ? drawGrid(random, rank, isLarge) : calls[0].output;
    calls.push({
      output,
      args: args.map(input => drawOne(random, input, output)),
      constants: Object.fromEntries(constants.map(input => [input.key, drawOne(random, input, output)])),
    });
  }
  return calls;
}

module.exports = { drawArray, drawCalls, drawCells, drawElement, drawGrid, drawInput, drawSize, nested };
