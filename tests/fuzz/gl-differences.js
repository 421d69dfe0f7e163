// Separates real faults from the differences that a GL driver is allowed. Its arithmetic on NaN, the infinities, -0 and
// subnormals is its own, so a cell that meets one of them may differ. GL may also round a quotient of wholes early.
'use strict';
const { isNode } = require('./generate/tree.js');
const { runOracle } = require('./oracle.js');

const NUMERIC_TYPES = ['whole', 'number', 'loose'];
const SMALLEST_NORMAL = 2 ** -126;

// Returns the tree with each numeric expression passed through `watch`.
function watched(node) {
  if (!isNode(node)) return node;
  const parts = node.parts.map(watched);
  return { ...node, parts: NUMERIC_TYPES.includes(node.type) ? ['watch(', ...parts, ')'] : parts };
}

// Returns the tree with each divisor and each operand of a root made a float32. No device then keeps the result exact.
function withRoundedQuotients(node) {
  if (!isNode(node)) return node;
  const isRounded = at => ['/', '/=', 'sqrt'].includes(node.parts[at - 2]);
  const parts = node.parts.map(withRoundedQuotients);
  return { ...node, parts: parts.flatMap((part, at) => (isRounded(at) ? ['Math.fround(', part, ')'] : [part])) };
}

function isSpecial(value) {
  if (typeof value !== 'number' || Object.is(value, 0)) return false;
  return !Number.isFinite(Math.fround(value)) || Math.abs(value) < SMALLEST_NORMAL;
}

// Returns, for each cell of a call, whether plain JavaScript meets a special value there. `program` is of a watched
// tree.
function findSpecialCells(program, call) {
  const source = `function (...values) {
    watch.hasMet = false;
    (${program.source}).apply(this, values);
    return watch.hasMet;
  }`;
  globalThis.watch = value => {
    globalThis.watch.hasMet ||= isSpecial(value);
    return value;
  };
  return runOracle({ ...program, source }, call, globalThis.watch);
}

// Returns `results`, with the answer in each cell that `isExcused` marks.
function excuse(results, answers, isExcused) {
  if (!Array.isArray(isExcused)) return isExcused ? answers : results;
  return isExcused.map((inner, i) => excuse(results[i], answers[i], inner));
}

module.exports = { excuse, findSpecialCells, watched, withRoundedQuotients };
