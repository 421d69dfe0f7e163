// Checks the programs that its parent sends, in a process of its own since the engine may crash or hang.
// The parent sets WEFT_DEVICE, so that 'gpu' mode is the interpreter.
'use strict';
const { isDeepStrictEqual } = require('node:util');
const { findDifference } = require('../js/cases/compare.js');
const { excuse, findSpecialCells } = require('./driver.js');
const { runOracle } = require('./oracle.js');
const { plainArrays, runKernel, runPlan, runStepByStep } = require('./run.js');

function compare(mode, results, answers) {
  const difference = findDifference({ signedZeros: true }, mode, results, answers);
  return difference && { kind: `mismatch in ${mode} mode`, detail: difference };
}

function compareWithInterpreter(mode, program, reached) {
  const actual = runKernel({ mode }, program, reached);
  const expected = runKernel({ mode, device: 'interpreter' }, program);
  if (isDeepStrictEqual(actual.warnings, expected.warnings)) {
    return compare(mode, actual.results, plainArrays(expected.results));
  }
  return { kind: `other warnings in ${mode} mode`, detail: `[${actual.warnings}], expected [${expected.warnings}]` };
}

function checkKernel({ program }, reached) {
  let answers;
  try {
    answers = program.calls.map(call => runOracle(program, call));
  } catch (error) {
    return { kind: 'invalid JavaScript', detail: error.message };
  }
  return compare('cpu', runKernel({ mode: 'cpu' }, program, reached).results, answers) ??
    compareWithInterpreter('native', program, reached);
}

const modeOf = program => (program.isDouble ? 'cpu' : 'native');

const checkWorkload = ({ program }, reached) => compareWithInterpreter(modeOf(program), program, reached);

async function checkPlan({ program }, reached) {
  const mode = modeOf(program);
  const [results, answers] = [await runPlan(mode, program, reached), await runStepByStep(mode, program)];
  return isDeepStrictEqual(results, answers) ? null : compare(mode, results, plainArrays(answers));
}

function checkGl({ program, watchedProgram }) {
  const [results, answers] = ['headlessgl', 'gpu'].map(mode => plainArrays(runKernel({ mode }, program).results));
  const differenceIn = (values, signedZeros) => findDifference({ signedZeros }, 'headlessgl', values, answers);
  const first = differenceIn(results, true);
  if (!first) return null;
  const beyondSigns = differenceIn(results, false);
  if (!beyondSigns) return { kind: 'sign of a zero', detail: first, isExcused: true };
  const specialCells = program.calls.map(call => findSpecialCells(watchedProgram, call));
  const fault = differenceIn(excuse(results, answers, specialCells), false);
  if (!fault) return { kind: 'special value', detail: beyondSigns, isExcused: true };
  return { kind: 'mismatch in headlessgl mode', detail: fault };
}

const CPU_CHECKS = { kernels: checkKernel, workloads: checkWorkload, plans: checkPlan };

// Gives null, or a finding: {kind, detail, isExcused}, where the kind stays the same while the program is shrunk.
async function check(request, reached) {
  try {
    return await (request.device === 'gl' ? checkGl : CPU_CHECKS[request.program.family])(request, reached);
  } catch (error) {
    const [firstLine] = error.message.split('\n');
    return { kind: `error: ${firstLine.replaceAll(/`.*?`|\d+/g, '_')}`, detail: firstLine };
  }
}

process.on('message', async request => {
  const reached = new Set();
  process.send({ finding: await check(request, reached), reached: [...reached] });
});
