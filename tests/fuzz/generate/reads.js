// Generates reads of a workload's arrays, in the patterns that the CPU has special code for.
//
// The arrays are the planes `a` and `b`, the rows `flat` and `places`, and `cells`, a plane of vectors. `a`, `flat` and
// `cells` are about `w` by `h`. `n` is the length of a long loop and `r` is small.
'use strict';
const { cellElement, position } = require('./arguments.js');
const { X, Y, Z } = require('./axes.js');
const { code, fixed } = require('./tree.js');

const whole = code('whole');
const number = code('number');

function offset(s) {
  const counter = () => s.find(({ name }) => /^i\d/.test(name))?.name ?? 'r';
  const literal = most => `(${s.random.between(-most, most)})`;
  const moving = [counter(), counter(), `-${counter()}`, `2 * ${counter()}`, `(${counter()} - ${counter()})`];
  return whole`${s.random.pick([...moving, 'r', '-r', '0', literal(3), literal(20)])}`;
}

const EDGE_RULES = [
  [2, at => at],
  [1, (at, size) => whole`Math.min(Math.max(${at}, 0), ${size} - 1)`],
  [1, (at, size) => whole`((${at} + ${size}) % ${size})`],
  [1, (at, size) => whole`(${at} % ${size})`],
  [1, (at, size) => whole`(${at} < 0 ? 0 : ${at} >= ${size} ? ${size} - 1 : ${at})`],
  [1, (at, size) => whole`(${at} < 0 ? ${at} + ${size} : ${at})`],
  [0.5, (at, size) => whole`(${size} - 1 - Math.abs(${size} - 1 - Math.abs(${at})))`],
  [0.5, at => whole`(${at} & 127)`],
  [0.5, at => whole`Math.floor(${at} / 2)`],
];

// Returns an index near the cell's `own`, or near its mirror image, along an axis of `size`.
function nearby(s, own, size) {
  const from = s.random.pick([own, own, own, `${size} - 1 - ${own}`]);
  return s.random.choose(EDGE_RULES, whole`(${from} + ${offset(s)})`, size);
}

const NEIGHBOURS = [
  [3, (s, column, row) => fixed`a[${row}][${column}]`],
  [2, (s, column, row) => fixed`flat[${row} * w + ${column}]`],
  [1, (s, column, row) => fixed`cells[${row}][${column}][${s.random.between(0, 1)}]`],
  [1, (s, column, row) => fixed`b[${column}][${row}]`],
  [0.5, (s, column) => column],
];

// Returns a read of a window that slides down the rows as `counter` goes, or up them.
function windowed(s, counter) {
  const row = whole`(${Y} ${s.random.pick(['+', '+', '-'])} ${counter} + ${s.random.pick([0, 0, 'r', -2])})`;
  return number`${s.random.choose(NEIGHBOURS, s, nearby(s, X, 'w'), s.random.choose(EDGE_RULES, row, 'h'))}`;
}

const neighbour = s => number`${s.random.choose(NEIGHBOURS, s, nearby(s, X, 'w'), nearby(s, Y, 'h'))}`;

function edgeTest(s) {
  const tests = [`${X} === 0`, `${Y} === h - 1`, fixed`${X} + ${offset(s)} < 0`, `${X} + r >= w`, `${Z} === 0`,
    fixed`${Y} + ${offset(s)} <= 1`, `${X} !== w - 2`, `${X} > ${Y} + 60`, `${Y} > 0`, `${X} >= r && ${X} < w - r`];
  return code('boolean')`(${s.random.pick(tests)})`;
}

// Returns a read that suits a transposed load: each lane takes short steps along a row of its own as `counter` goes on,
// and may leave the array at either end.
function strideAlongRow(s, counter) {
  const start = s.random.pick([0, 0, offset(s), 'n', 'w - 1', `places[${X}]`, X, `${X} % 3`, Y]);
  const step = s.random.pick(['', '', '2 * ', '3 * ', '4 * ']);
  const along = whole`(${start} ${s.random.pick('++-')} ${step}${counter})`;
  const row = whole`${s.random.pick([X, X, X, nearby(s, X, 'w'), `places[${X}]`, `(${X} + ${Y})`])}`;
  const inRow = s.random.chance(0.8) ? along : whole`Math.min(Math.max(${along}, 0), 40)`;
  if (s.random.chance(0.5)) return number`b[${row}][${inRow}]`;
  return number`flat[${row} * ${s.random.pick(['n', 'h', 9])} + ${inRow}]`;
}

// Returns the two sides of a matrix product.
function rowFactor(s, i) {
  return number`${s.random.pick([`a[${Y}][${i}]`, `flat[${Y} * n + ${i}]`, `b[${Y} + ${Z}][${i}]`])}`;
}

function columnFactor(s, i) {
  const reads = [`b[${i}][${X}]`, `b[${i}][${X}]`, `b[${X}][${i}]`, `flat[${i} * w + ${X}]`, `b[${i} + ${Z}][${X} - r]`,
    `b[${i}][places[${X}]]`, `cells[${i} % h][${X}][1]`];
  return number`${s.random.pick(reads)}`;
}

// Returns a read whose index is rounded data, and so may be far outside the array.
function sample(s) {
  const place = () => {
    const data = fixed`${neighbour(s)} * ${s.random.pick([1, 2.5, 7.25, -3, 2 ** 21, 1e9])}`;
    return whole`(Math.${s.random.pick(['floor', 'floor', 'round', 'trunc'])}(${data}) + ${offset(s)})`;
  };
  return number`${s.random.chance(0.5) ? fixed`flat[${place()}]` : fixed`a[${place()}][${place()}]`}`;
}

function scattered(s) {
  return number`${s.random.pick([fixed`flat[${position(s)}]`, fixed`a[${Y}][${position(s)}]`, cellElement(s)])}`;
}

module.exports = { columnFactor, edgeTest, nearby, neighbour, rowFactor, sample, scattered, strideAlongRow, windowed };
