// Applies `outputType`, `reduce` and `scatter` to a kernel's cells in plain JavaScript, as an oracle.
'use strict';
const { Bins, reduceCells } = require('../../js/dev/collectives.js');
const { runOracle, runUnaided } = require('./oracle.js');

const ARRAYS = {
  float32: Float32Array,
  float64: Float64Array,
  int32: Int32Array,
  uint32: Uint32Array,
  int16: Int16Array,
  uint16: Uint16Array,
  int8: Int8Array,
  uint8: Uint8Array,
  uint8clamped: Uint8ClampedArray,
};

const numbersOf = result => (typeof result === 'object' ? Array.from(result).flatMap(numbersOf) : [result]);

function scatterInJavaScript(program, call) {
  const bins = new Bins(program.settings.scatter);
  globalThis.scatter = (...given) => bins.add(given);
  const source = `function (...values) {
    this.scatter = scatter;
    (${program.source}).apply(this, values);
  }`;
  runOracle({ ...program, source }, call);
  return bins.data;
}

// Reduces the cells that return something. Each cell gains a first number that says whether it has.
function reduceInJavaScript(program, call) {
  const { components, settings: { reduce, reduceAxis } } = program;
  const source = `function (...values) {
    const cell = (${program.source}).apply(this, values);
    return [cell != null].concat(cell ?? []);
  }`;
  const cells = runUnaided({ ...program, source }, call).flat(call.output.length - 1);
  const data = Float64Array.from(cells.flatMap(cell => Array.from({ length: components }, (_, i) => cell[1 + i])));
  const takesPart = cells.map(([hasValue]) => hasValue);
  return reduceCells({ data, components, takesPart }, call.output, reduce, ['x', 'y', 'z'].indexOf(reduceAxis)).data;
}

function arrayFor({ outputType, precision, reduce, reduceAxis }, output) {
  if (outputType) return ARRAYS[outputType];
  const isOneCell = reduce && (!reduceAxis || output.length === 1);
  return isOneCell || reduce?.startsWith('arg') || precision === 'double' ? Float64Array : Float32Array;
}

// A sum is the same in any order if its finite terms are multiples of 2^-10, and not large between them.
function findExactSums({ data, components }, output, axis) {
  const weight = value => (Number.isInteger(value * 2 ** 10) ? Math.abs(value) : Infinity);
  const weights = data.map(value => (Number.isFinite(value) ? weight(value) : 0));
  return Array.from(reduceCells({ data: weights, components }, output, 'sum', axis).data, total => total < 2 ** 43);
}

// `raw` is the grid's cells or the scatter's bins, in float64. Sums that depend on their order are taken from `actual`.
function expectedNumbers(raw, output, settings, actual) {
  const { reduce, reduceAxis } = settings;
  const data = Float64Array.from(numbersOf(raw));
  const store = numbers => Array.from(arrayFor(settings, output).from(numbers));
  if (!reduce) return store(data);
  const cells = { data, components: data.length / output.reduce((product, size) => product * size) };
  const axis = ['x', 'y', 'z'].indexOf(reduceAxis);
  const reduced = store(reduceCells(cells, output, reduce, axis).data);
  if (reduce !== 'sum') return reduced;
  return findExactSums(cells, output, axis).map((isExact, at) => (isExact ? reduced : actual)[at]);
}

// Compares two lists that hold the numbers of each call, and returns null or a finding.
function findMismatch(oracleName, actual, expected) {
  const show = value => (Object.is(value, -0) ? '-0' : String(value));
  for (const [call, numbers] of actual.entries()) {
    const longer = numbers.length > expected[call].length ? numbers : expected[call];
    const at = longer.findIndex((_, index) => !Object.is(numbers[index], expected[call][index]));
    if (at < 0) continue;
    const detail = `number ${at} of call ${call} is ${show(numbers[at])}, expected ${show(expected[call][at])}`;
    return { kind: `mismatch with ${oracleName}`, detail };
  }
  return null;
}

module.exports = { expectedNumbers, findMismatch, numbersOf, reduceInJavaScript, scatterInJavaScript };
