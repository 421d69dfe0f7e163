// Runs a program of the `ordinary` family on Weft and as plain JavaScript, and compares what each call returns and
// what it leaves in its data.
'use strict';
const { GPU, input } = require('weft-gpu');
const { makeValue } = require('../api-js/cases/values.js');
const { findMismatch, numbersOf } = require('./result-oracle.js');
const { fenced, note } = require('./run.js');

// Dev mode is slow on larger grids.
const MAX_CELLS_IN_DEV_MODE = 300;

const isRecord = value => typeof value === 'object' && !value.toArray && !('length' in value);
const fieldsOf = record => Object.keys(record).sort().map(key => record[key]);
const mapValues = (record, change) =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value, key)]));

// Returns the `kernel`, its `scope`, and `wire`, which sets the outer variables from a call's data and gives its
// arguments and constants.
function link({ source, functions, calls, settings: { wiring, scopeForm } }) {
  const variables = wiring.scope.map(([name]) => name);
  const names = [...variables, ...functions.map(added => /\w+(?=\()/.exec(added.source)[0])];
  const literal = `{ ${names.map(name => (scopeForm === 'renaming function' ? `key_${name}: ${name}` : name))} }`;
  return new Function(`
    ${variables.map(name => `let ${name};`).join(' ')}
    ${functions.map(added => added.source).join('\n')}
    const object = {};
    function wire({ ${Object.keys(calls[0].data)} }) {
      ${wiring.scope.map(([name, value]) => `${name} = ${value};`).join(' ')}
      Object.assign(object, ${literal});
      return { args: [${wiring.args}], constants: { ${wiring.constants} } };
    }
    return { wire, kernel: ${source}, scope: ${scopeForm === 'object' ? 'object' : `() => (${literal})`} };`)();
}

// Returns the numbers of a result or a holding, with those of each field together.
async function flatten(value) {
  if (value === undefined) return [];
  if (isRecord(value)) return (await Promise.all(fieldsOf(value).map(flatten))).flat();
  if (Array.isArray(value) && isRecord(value[0])) return [];
  return numbersOf(value.toArray ? await value.toArray() : value);
}

async function outcomeOf({ settings }, result, data) {
  const numbers = [await flatten(result)];
  for (const [name, value] of Object.entries(data)) {
    const held = await flatten(value);
    numbers.push(settings.unordered.includes(name) ? held.sort((a, b) => a - b) : held);
  }
  return numbers.flat();
}

// Turns a list of the cells' results into the result of the call.
function gather(cells) {
  if (cells[0] === undefined) return undefined;
  return isRecord(cells[0]) ? mapValues(cells[0], (_, key) => gather(cells.map(cell => cell[key]))) : cells;
}

function runInJavaScript(program, call) {
  const { kernel, wire } = link(program);
  const data = makeValue(call.data);
  const { args, constants } = wire(data);
  const [width, height = 1, depth = 1] = call.grid;
  const output = { x: width, y: call.grid[1] ?? 0, z: call.grid[2] ?? 0 };
  const cells = Array.from({ length: width * height * depth }, (_, cell) => {
    const thread = { x: cell % width, y: Math.floor(cell / width) % height, z: Math.floor(cell / width / height) };
    return kernel.apply({ thread, output, constants }, args);
  });
  const target = data[program.settings.wiring.target];
  target?.set(cells);
  return outcomeOf(program, target ?? gather(cells), data);
}

// The target of `into` cannot be an Input.
function makeData(gpu, { settings }, call) {
  return mapValues(call.data, (described, name) => {
    const wrap = name === settings.wiring.target ? undefined : (values, size) => input(fenced(values), size);
    const value = fenced(makeValue(described, wrap));
    return described.texture && gpu.mode === 'native' ? gpu.upload(value) : value;
  });
}

async function runOnWeft(gpuSettings, program, reached) {
  const { calls, dynamicOutput, dynamicArguments, settings: { pipeline, wiring } } = program;
  const { kernel: source, scope, wire } = link(program);
  const gpu = new GPU(gpuSettings);
  const kernel = gpu.createKernel(source, { output: calls[0].grid, scope, pipeline, dynamicOutput, dynamicArguments });
  const outcomes = [];
  try {
    for (const call of calls) {
      const data = makeData(gpu, program, call);
      const { args, constants } = wire(data);
      if (dynamicOutput) kernel.setOutput(call.grid);
      if (wiring.constants.length > 0) kernel.setConstants(constants);
      const result = await (wiring.target ? kernel.into(data[wiring.target], ...args) : kernel(...args));
      outcomes.push(await outcomeOf(program, result, data));
      if (reached) note(reached, kernel.explain());
    }
  } finally {
    await gpu.destroy();
  }
  return outcomes;
}

async function checkOrdinary({ device, program }, reached) {
  const { mode } = program.settings;
  const expected = await Promise.all(program.calls.map(call => runInJavaScript(program, call)));
  const runs = { [device]: { mode, device }, interpreter: { mode, device: 'interpreter' } };
  const isSmall = ({ grid }) => grid.reduce((cells, size) => cells * size) <= MAX_CELLS_IN_DEV_MODE;
  if (program.calls.every(isSmall)) runs['dev mode'] = { mode: 'dev' };
  for (const [name, gpuSettings] of Object.entries(runs)) {
    const actual = await runOnWeft(gpuSettings, program, name === device ? reached : null);
    const finding = findMismatch(`JavaScript, on ${name}`, actual, expected);
    if (finding) return finding;
  }
  return null;
}

module.exports = { checkOrdinary };
