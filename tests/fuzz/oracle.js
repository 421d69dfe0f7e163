// Runs a kernel as plain JavaScript, on arrays that are read as Weft reads them.
'use strict';
const { runPlain } = require('../js/cases/plain.js');
const { makeValue } = require('../js/cases/values.js');

const zerosLike = value => (typeof value === 'object' ? Array.from(value, zerosLike) : 0);

// Indices truncate, and outside there are zeros. The proxy is of a function, which runPlain passes on as it is.
function forgiving(value) {
  if (typeof value !== 'object') return value;
  const items = Array.from(value, forgiving);
  const outside = forgiving(zerosLike(value[0]));
  const isIndex = key => typeof key === 'string' && key !== 'length';
  return new Proxy(() => {}, { get: (_, key) => (isIndex(key) ? items[Math.trunc(key)] ?? outside : items[key]) });
}

function runOracle(program, call) {
  const args = makeValue(call.args).map(forgiving);
  const constants = Object.entries(makeValue(call.constants)).map(([name, value]) => [name, forgiving(value)]);
  return runPlain({ ...program, output: call.output, args, constants: Object.fromEntries(constants) });
}

module.exports = { runOracle };
