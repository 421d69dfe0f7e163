// Makes the arguments and constants that a case describes.
'use strict';

const isDescribedArray = value => typeof value.type === 'string';

// Returns the sizes of a nested array, x first.
const sizeOf = data => (typeof data === 'object' ? [...sizeOf(data[0]), data.length] : []);

// tests/api-c/cases/values.c draws the same numbers.
function randomRows({ size, random: [lowest, highest, step = 1], seed = 1 }) {
  let state = seed;
  const draw = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return lowest + ((state >>> 8) % ((highest - lowest) / step + 1)) * step;
  };
  const fill = axis => (axis < 0 ? draw() : Array.from({ length: size[axis] }, () => fill(axis - 1)));
  return fill(size.length - 1);
}

function typedRows(type, data) {
  return Array.isArray(data[0]) ? data.map(row => typedRows(type, row)) : globalThis[type].from(data);
}

// Returns a fresh value. Given gpu.js's `input`, it wraps the arrays that are marked `flat`; otherwise they are nested.
function makeValue(value, input) {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(item => makeValue(item, input));
  if (!isDescribedArray(value)) {
    return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, makeValue(item, input)]));
  }
  const data = value.data ?? randomRows(value);
  if (value.flat && input) return input(typedRows(value.type, data.flat(Infinity)), sizeOf(data));
  return typedRows(value.type, data);
}

function argumentType(value) {
  if (typeof value === 'number') return 'Float';
  if (typeof value === 'boolean') return 'Boolean';
  if (!value.vectors) return 'Array';
  const [components, ...axes] = value.size ?? sizeOf(value.data);
  return axes.length === 0 ? `Array(${components})` : `Array${axes.length}D(${components})`;
}

// Returns the `argumentTypes` setting. Only vectors need one, as they are never inferred.
function argumentTypes(args) {
  return args.some(value => value.vectors) ? args.map(argumentType) : undefined;
}

module.exports = { argumentTypes, makeValue };
