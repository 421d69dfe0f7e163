// Checks the programs that its parent sends, in a process of its own since the engine may crash or hang.
// The parent sets WEFT_DEVICE, so that 'gpu' mode is the interpreter.
'use strict';
const { GPU, input } = require('../..');
const { findDifference } = require('../js/cases/compare.js');
const { makeValue } = require('../js/cases/values.js');
const { excuse, findSpecialCells } = require('./driver.js');
const { runOracle } = require('./oracle.js');

const plainArrays = value => (typeof value === 'object' ? Array.from(value, plainArrays) : value);

// The result of each call.
function runInMode(mode, { source, functions, calls, dynamicOutput, dynamicArguments }) {
  const settings = { output: calls[0].output, dynamicOutput, dynamicArguments };
  const kernel = new GPU({ mode, functions: functions.map(added => added.source) }).createKernel(source, settings);
  try {
    return calls.map(({ output, args, constants }) => {
      if (dynamicOutput) kernel.setOutput(output);
      return kernel.setConstants(makeValue(constants, input))(...makeValue(args, input));
    });
  } finally {
    kernel.destroy();
  }
}

function compare(mode, results, answers) {
  const difference = findDifference({ signedZeros: true }, mode, results, answers);
  return difference && { kind: `mismatch in ${mode} mode`, detail: difference };
}

function checkCpu({ program }, answers) {
  return compare('cpu', runInMode('cpu', program), answers) ??
    compare('native', runInMode('native', program), plainArrays(runInMode('gpu', program)));
}

function checkGl({ program, watchedProgram }) {
  const [results, answers] = ['headlessgl', 'gpu'].map(mode => plainArrays(runInMode(mode, program)));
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

function checkEngine(request, answers) {
  try {
    return { cpu: checkCpu, gl: checkGl }[request.device](request, answers);
  } catch (error) {
    const [firstLine] = error.message.split('\n');
    return { kind: `error: ${firstLine.replaceAll(/`.*?`|\d+/g, '_')}`, detail: firstLine };
  }
}

// Gives null, or a finding: {kind, detail, isExcused}, where the kind stays the same while the program is shrunk.
function check(request) {
  const { program } = request;
  let answers;
  try {
    answers = program.calls.map(call => runOracle(program, call));
  } catch (error) {
    return { kind: 'invalid JavaScript', detail: error.message };
  }
  return checkEngine(request, answers);
}

process.on('message', request => process.send({ finding: check(request) }));
