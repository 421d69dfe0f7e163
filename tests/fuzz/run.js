// Runs generated programs on Weft.
'use strict';
const { isDeepStrictEqual } = require('node:util');
const { GPU, input } = require('weft-gpu');
const { argumentTypes, makeValue } = require('../api-js/cases/values.js');
const { optimisationsIn } = require('./coverage.js');

const plainArrays = value => (typeof value === 'object' ? Array.from(value, plainArrays) : value);

// Weft reads a flat array where it lies, so it is put between bytes that show if they are read: NaN, in a float.
function fenced(value) {
  if (!ArrayBuffer.isView(value)) return value;
  const bytes = new Uint8Array(3 * value.byteLength).fill(255);
  const copy = new value.constructor(bytes.buffer, value.byteLength, value.length);
  copy.set(value);
  return copy;
}

const makeArguments = args => makeValue(args, (data, size) => input(fenced(data), size)).map(fenced);

let warnings = [];
process.emitWarning = message => warnings.push(message);

function sharedSettings({ calls: [{ seed, loopLimit }], dynamicOutput, dynamicArguments }) {
  return { randomSeed: seed, loopMaxIterations: loopLimit, dynamicOutput, dynamicArguments };
}

function note(reached, explanation) {
  for (const name of optimisationsIn(explanation)) reached?.add(name);
}

// Returns the kernel, and a function that makes one of the program's calls.
function openKernel(gpuSettings, program) {
  const { source, functions, calls } = program;
  const gpu = new GPU({ ...gpuSettings, functions: functions.map(added => added.source) });
  const settings = { ...sharedSettings(program), output: calls[0].output, argumentTypes: argumentTypes(calls[0].args) };
  const kernel = gpu.createKernel(source, { ...settings, ...program.settings });
  warnings = [];
  return [kernel, ({ output, args, constants }, index) => {
    if (program.dynamicOutput) kernel.setOutput(output);
    if (!isDeepStrictEqual(constants, calls[index - 1]?.constants)) kernel.setConstants(makeValue(constants, input));
    return kernel(...makeArguments(args));
  }];
}

// Returns the `results` of the calls, and the `warnings` of them all. Adds the optimisations that ran to `reached`.
function runKernel(gpuSettings, program, reached) {
  const [kernel, call] = openKernel(gpuSettings, program);
  try {
    const results = program.calls.map((each, index) => {
      const result = call(each, index);
      note(reached, kernel.explain());
      return result;
    });
    return { results, warnings: warnings.sort() };
  } finally {
    kernel.destroy();
  }
}

// Returns the results of the calls, which are all made before any is awaited.
async function runOnWebGpu(program) {
  const [kernel, call] = openKernel({ mode: 'webgpu' }, program);
  try {
    return await Promise.all(program.calls.map(call));
  } finally {
    kernel.destroy();
  }
}

// Returns a plan's function, where it sees a kernel for each of its steps.
function linkPlan(gpu, program, settings, wrap = kernel => kernel) {
  const kernels = program.functions.map(({ source }, index) =>
    gpu.createKernel(source, { ...sharedSettings(program), ...settings, output: program.calls[0].outputs[index] }));
  return new Function(...kernels.map((_, index) => `step${index + 1}`),
    `return ${program.source}`)(...kernels.map(wrap));
}

// Each of these two gives the results of the calls of a plan.
async function runPlan(gpuSettings, program, reached) {
  const gpu = new GPU(gpuSettings);
  const pipeline = gpu.createPipeline(linkPlan(gpu, program));
  const results = [];
  for (const { args } of program.calls) {
    results.push(await pipeline(...makeArguments(args)));
    note(reached, pipeline.explain());
  }
  await gpu.destroy();
  return results;
}

async function runStepByStep(gpuSettings, program) {
  const gpu = new GPU(gpuSettings);
  const plan = linkPlan(gpu, program, { pipeline: true, immutable: true }, kernel => async (...given) =>
    kernel(...await Promise.all(given)));
  const read = async promise => (await promise).toArray?.() ?? promise;
  const results = [];
  for (const { args } of program.calls) results.push(await Promise.all(plan(...makeArguments(args)).map(read)));
  await gpu.destroy();
  return results;
}

module.exports = { fenced, note, plainArrays, runKernel, runOnWebGpu, runPlan, runStepByStep };
