// Checks a generated program against the oracle of its family, in Node or in a page.
'use strict';
const { isDeepStrictEqual } = require('node:util');
const { findDifference } = require('../api-js/cases/compare.js');
const { excuse, findSpecialCells } = require('./gl-differences.js');
const { expectedNumbers, findMismatch, numbersOf, reduceInJavaScript, scatterInJavaScript } =
  require('./result-oracle.js');
const { isWideNumber } = require('./generate/numbers.js');
const { runOracle, runUnaided } = require('./oracle.js');
const { checkOrdinary } = require('./ordinary-check.js');
const { plainArrays, runKernel, runOnWebGpu, runPlan, runStepByStep } = require('./run.js');

// In a page the default is WebGL, but for wide numbers, which SwiftShader can take minutes to compile.
const GL = globalThis.document ? null : 'gl';

function compare(mode, results, answers) {
  const difference = findDifference({ signedZeros: true }, mode, results, answers);
  return difference && { kind: `mismatch in ${mode} mode`, detail: difference };
}

// Left to itself, a call with a Float64Array or a wide number would not test the code for float32.
const inSingle = program => ({ ...program, settings: { precision: 'single', ...program.settings } });

function compareWithInterpreter(mode, { device, program: given }, reached) {
  const program = mode === 'native' ? inSingle(given) : given;
  const actual = runKernel({ mode, device }, program, reached);
  const expected = runKernel({ mode, device: 'interpreter' }, program);
  if (isDeepStrictEqual(actual.warnings, expected.warnings)) {
    return compare(mode, actual.results, plainArrays(expected.results));
  }
  return { kind: `other warnings in ${mode} mode`, detail: `[${actual.warnings}], expected [${expected.warnings}]` };
}

const answersOf = program => program.calls.map(call => runOracle(program, call));

function checkKernel({ device, program }, reached) {
  const answers = answersOf(program);
  return compare('cpu', runKernel({ mode: 'cpu', device }, program, reached).results, answers) ??
    compareWithInterpreter('native', { device, program }, reached);
}

const modeOf = program => (program.isDouble ? 'cpu' : 'native');

const checkWorkload = (request, reached) => compareWithInterpreter(modeOf(request.program), request, reached);

async function checkPlan({ device, program }, reached) {
  const mode = modeOf(program);
  const gpuSettings = { mode, device, ...(mode === 'native' && !program.followsData && { precision: 'single' }) };
  const results = await runPlan(gpuSettings, program, reached);
  const answers = await runStepByStep(gpuSettings, program);
  return isDeepStrictEqual(results, answers) ? null : compare(mode, results, plainArrays(answers));
}

// Returns each call's cells before `outputType` and `reduce` are applied. Plain JavaScript computes them if it can.
function findRawResults(program) {
  const { settings, calls, isWorkload } = program;
  if (settings.precision === 'double' && !isWorkload) {
    return calls.map(call => (settings.scatter ? scatterInJavaScript : runOracle)(program, call));
  }
  const raw = { precision: settings.precision, scatter: settings.scatter, outputType: 'float64' };
  return runKernel({ mode: 'native', device: 'interpreter' }, { ...program, settings: raw }).results;
}

function checkForm({ device, program: given }, reached) {
  const program = inSingle(given);
  const [actual, interpreted] = [[device, reached], ['interpreter']]
    .map(([name, noted]) => runKernel({ mode: 'native', device: name }, program, noted).results.map(numbersOf));
  const finding = findMismatch('the interpreter', actual, interpreted);
  // In float32 the output type decides which whole numbers are kept exact, so one type's cells do not give another's.
  if (finding || !(program.settings.precision === 'double' || program.settings.reduce)) return finding;
  const expected = findRawResults(program)
    .map((raw, index) => expectedNumbers(raw, program.calls[index].output, program.settings, actual[index]));
  return findMismatch('JavaScript', actual, expected);
}

function checkWholes({ device, program }, reached) {
  const answers = answersOf(program);
  return compare('native', runKernel({ mode: 'native', device }, program, reached).results, answers);
}

// Returns whether a call, or a part of one, has data that needs float64.
function isWide(value) {
  if (typeof value !== 'object') return typeof value === 'number' && isWideNumber(value);
  return value.type ? value.type === 'Float64Array' : Object.values(value).some(isWide);
}

function withPlainArraysRounded({ output, args, constants }) {
  const elements = item => (Array.isArray(item) ? item.map(elements) : Math.fround(item));
  const rounded = value => (Array.isArray(value) ? elements(value) : value);
  const entries = Object.entries(constants).map(([key, value]) => [key, rounded(value)]);
  return { output, args: args.map(rounded), constants: Object.fromEntries(entries) };
}

// A call with no wide data is in float32, whatever came before it, unless the kernel asks for float64 by itself: with
// a local Float64Array, or with literals that come to a huge number. Its plain arrays are float32 even then.
function numbersInDefaultPrecision(program, call) {
  if (isWide(call)) return numbersOf(runOracle(program, call));
  const alone = { ...program, calls: [call] };
  const [fresh, single] = [alone, inSingle(alone)]
    .map(each => numbersOf(runKernel({ mode: 'native', device: 'interpreter' }, each).results));
  return isDeepStrictEqual(fresh, single) ? single : numbersOf(runOracle(program, withPlainArraysRounded(call)));
}

function checkDoubles({ device, program }, reached) {
  const expected = program.calls.map(call => numbersInDefaultPrecision(program, call));
  const { results } = runKernel({ mode: 'native', device }, program, reached);
  return findMismatch('JavaScript, or float32 for a narrow call', results.map(numbersOf), expected);
}

// These programs deserve no warning, but for GL's that wide numbers are slow.
function compareMissing(gpuSettings, program, reached, adapt = number => number) {
  const oracle = program.settings?.reduce ? reduceInJavaScript : runUnaided;
  const expected = program.calls.map(call => numbersOf(oracle(program, call)).map(adapt));
  const { results, warnings } = runKernel(gpuSettings, program, reached);
  const warning = warnings.find(text => !text.includes('emulated, exactly'));
  if (warning) return { kind: 'warning', detail: warning };
  return findMismatch('JavaScript', results.map(result => numbersOf(result).map(adapt)), expected);
}

// Nothing in these programs rounds, so every device and precision has the same answer.
const checkMissing = ({ device, program }, reached) =>
  compareMissing({ mode: modeOf(program), device }, program, reached);

// GL has no reductions, at most four values in a cell, and no sure sign for a zero.
function checkMissingOnGl({ program }) {
  if (program.settings?.reduce || program.components > 4) return null;
  try {
    return compareMissing({ device: GL }, program, null, number => number + 0);
  } catch (error) {
    if (!error.message.includes('reads too many arrays')) throw error;
    return { kind: 'too many arrays', detail: error.message, isExcused: true };
  }
}

const runOnShaders = (device, program) =>
  (device === 'webgpu' ? runOnWebGpu(program) : runKernel({ device: GL }, program).results);

async function compareOnShaders(device, program, watchedProgram, answers) {
  const results = plainArrays(await runOnShaders(device, program));
  const differenceIn = (values, signedZeros) => findDifference({ signedZeros }, 'headlessgl', values, answers);
  const first = differenceIn(results, true);
  if (!first) return null;
  const beyondSigns = differenceIn(results, false);
  if (!beyondSigns) return { kind: 'sign of a zero', detail: first, isExcused: true };
  const specialCells = program.calls.map(call => findSpecialCells(watchedProgram, call));
  const fault = differenceIn(excuse(results, answers, specialCells), false);
  if (!fault) return { kind: 'special value', detail: beyondSigns, isExcused: true };
  return { kind: `mismatch on ${device}`, detail: fault };
}

async function checkKernelOnShaders({ device, program, watchedProgram, roundedSources }) {
  const compareWith = sources => {
    const single = inSingle({ ...program, ...sources });
    const answers = plainArrays(runKernel({ device: 'interpreter' }, single).results);
    return compareOnShaders(device, single, watchedProgram, answers);
  };
  const finding = await compareWith({});
  if (!finding || finding.isExcused) return finding;
  const remaining = await compareWith(roundedSources);
  return remaining && !remaining.isExcused ? finding : { ...finding, kind: 'rounded quotient', isExcused: true };
}

// GL may round what follows a quotient, a root, a power or an element of a plain array.
function mayRoundOnShaders(program) {
  const [{ args, constants }] = program.calls;
  const divides = [program, ...program.functions].some(({ source }) => /\/|\*\*|sqrt/.test(source));
  return divides || [...args, ...Object.values(constants)].some(Array.isArray);
}

const checkWholesOnGl = ({ program, watchedProgram }) =>
  (mayRoundOnShaders(program) ? null : compareOnShaders('gl', program, watchedProgram, answersOf(program)));

// Near 2^53 JavaScript begins to round too, and a GPU may have rounded to float32 sooner.
function checkWholesOnGpu({ device, program }, reached) {
  const coarse = result => numbersOf(result).map(x => (Math.abs(x) > 2 ** 52 ? x * Infinity : Math.fround(x)));
  const { results } = runKernel({ mode: 'native', device }, program, reached);
  return findMismatch('JavaScript', results.map(coarse), answersOf(program).map(coarse));
}

// WebGPU refuses what needs float64, and its zeros may have either sign.
async function compareOnWebGpu(oracleName, program, expected, adapt = number => number + 0) {
  try {
    const results = await runOnWebGpu(program);
    return findMismatch(oracleName, results.map(result => numbersOf(result).map(adapt)),
      expected.map(answer => numbersOf(answer).map(adapt)));
  } catch (error) {
    if (!/needs float64|has no float64/.test(error.message)) throw error;
    return { kind: 'needs float64', detail: error.message, isExcused: true };
  }
}

function checkWholesOnWebGpu({ program }) {
  const coarse = x => (Math.abs(x) > 2 ** 52 ? x * Infinity : Math.fround(x) + 0);
  return mayRoundOnShaders(program) ? null : compareOnWebGpu('JavaScript', program, answersOf(program), coarse);
}

function checkMissingOnWebGpu({ program }) {
  const oracle = program.settings?.reduce ? reduceInJavaScript : runUnaided;
  return compareOnWebGpu('JavaScript', program, program.calls.map(call => oracle(program, call)));
}

// A sum of fractions is kept to fewer bits than on the CPU, so only float32's are compared.
function checkWithInterpreterOnWebGpu({ program: given }) {
  const program = { ...given, settings: { ...given.settings, precision: 'single' } };
  const { results } = runKernel({ device: 'interpreter' }, program);
  const isSum = program.settings.reduce === 'sum' || program.settings.scatter;
  return compareOnWebGpu('the interpreter', program, results, x => (isSum ? Math.fround(x) : x) + 0);
}

async function checkPlanOnWebGpu({ program }) {
  const gpuSettings = { mode: 'webgpu', precision: 'single' };
  const both = [await runPlan(gpuSettings, program), await runStepByStep(gpuSettings, program)];
  return findMismatch('its steps', ...both.map(list => list.map(each => numbersOf(each).map(x => x + 0))));
}

const CHECKS = {
  kernels: checkKernel,
  workloads: checkWorkload,
  plans: checkPlan,
  forms: checkForm,
  wholes: checkWholes,
  doubles: checkDoubles,
  missing: checkMissing,
  ordinary: checkOrdinary,
};

const CHECKS_ON = {
  gl: { kernels: checkKernelOnShaders, wholes: checkWholesOnGl, missing: checkMissingOnGl },
  gpu: { wholes: checkWholesOnGpu },
  webgpu: {
    kernels: checkKernelOnShaders, wholes: checkWholesOnWebGpu, missing: checkMissingOnWebGpu,
    workloads: checkWithInterpreterOnWebGpu, forms: checkWithInterpreterOnWebGpu, plans: checkPlanOnWebGpu,
  },
};

// Returns null, or a finding: {kind, detail, isExcused}, where the kind stays the same while the program is shrunk.
async function check(request, reached) {
  try {
    return await (CHECKS_ON[request.device] ?? CHECKS)[request.program.family](request, reached);
  } catch (error) {
    const [firstLine] = error.message.split('\n');
    return { kind: `error: ${firstLine.replaceAll(/`.*?`|\d+/g, '_')}`, detail: firstLine };
  }
}

async function verdictOn(request) {
  const reached = new Set();
  return { finding: await check(request, reached), reached: [...reached] };
}

module.exports = { verdictOn };
