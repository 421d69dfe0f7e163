// Runs a kernel as plain JavaScript, on arrays that are read as Weft reads them.
'use strict';
const { runPlain } = require('../api-js/cases/plain.js');
const { makeValue } = require('../api-js/cases/values.js');

const zerosLike = value => (typeof value === 'object' ? Array.from(value, zerosLike) : 0);

// Indices truncate, and outside there are zeros. The proxy is of a function, which runPlain passes on as it is.
function forgiving(value, onRead) {
  if (typeof value !== 'object') return value;
  const items = Array.from(value, item => forgiving(item, onRead));
  const outside = forgiving(zerosLike(value[0]), onRead);
  const isIndex = key => typeof key === 'string' && key !== 'length';
  const read = key => onRead(items[Math.trunc(key)] ?? outside);
  // A typed row keeps its class in the copies that its methods make.
  const Class = ArrayBuffer.isView(value) ? value.constructor : Array;
  const method = name => (...given) => Class.from(items, item => onRead(item))[name](...given);
  const get = (_, key) => (!isIndex(key) ? items[key] : key in Array.prototype ? method(key) : read(key));
  return new Proxy(() => {}, { get });
}

// Each element that is read passes through `onRead`.
function runOracle(program, call, onRead = element => element) {
  const adapt = value => forgiving(value, onRead);
  const args = makeValue(call.args).map(adapt);
  const constants = Object.entries(makeValue(call.constants)).map(([name, value]) => [name, adapt(value)]);
  return runPlain({ ...program, output: call.output, args, constants: Object.fromEntries(constants) });
}

// Works like `runOracle`, on the data as it is. The source's comments, which say what Weft forgives, become code.
function runUnaided(program, call) {
  return runPlain({ ...program, ...call, source: program.source.replaceAll(/\/\*(.*?)\*\//g, '$1') });
}

module.exports = { runOracle, runUnaided };
