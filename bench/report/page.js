// Runs in the report page. It checks the kernel cases on each GPU device, times the benchmark, and writes Markdown.
// `?only=WORD` keeps to the cases and the workloads whose names have that word.
'use strict';

const { findDifference } = require('../../tests/api-js/cases/compare');
const { runPlain } = require('../../tests/api-js/cases/plain');
const { runInMode } = require('../../tests/api-js/cases/run');
const { findFault } = require('../check');
const { runnerOf } = require('../runner');
const { startTimer } = require('../timer');
const { ASYNC_WORKLOADS } = require('../workloads');

const { GPU, document, location, report: { version, cases } } = globalThis;

const MODES = { native: 'CPU', webgl2: 'WebGL 2', webgpu: 'WebGPU' };
const TURNS = 3;

const only = new URLSearchParams(location.search).get('only') ?? '';
const output = document.getElementById('report');
const print = line => output.append(`${line}\n`);
const firstLine = error => String(error?.message ?? error).split('\n')[0].slice(0, 200);

function showStatus(text) {
  document.getElementById('status').textContent = text;
  return new Promise(resolve => setTimeout(resolve));
}

/** Returns why a case fails, or null. */
async function checkCase(test, mode) {
  try {
    const result = await runInMode(GPU, test, mode);
    return test.error ? 'it was not refused' : findDifference(test, mode, result, test.expect ?? runPlain(test));
  } catch (error) {
    return test.error?.every(word => error.message.toLowerCase().includes(word)) ? null : firstLine(error);
  }
}

async function checkCases(mode) {
  const chosen = cases.filter(test =>
    test.name.includes(only) && test.precision !== 'double' && (test.expect || !test.departs));
  const faults = [];
  for (const [index, test] of chosen.entries()) {
    await showStatus(`${MODES[mode]}: case ${index + 1} of ${chosen.length}`);
    const fault = await checkCase(test, mode);
    if (fault) faults.push(`  - ${test.name}: ${fault}`);
  }
  print(`- ${MODES[mode]}: ${chosen.length - faults.length} of ${chosen.length} kernel cases are right`);
  faults.forEach(print);
}

/** Returns a row's cells: the range of each mode's turns, which are interleaved, or its fault. */
async function timeWorkload(workload, modes) {
  const gpus = [], columns = [];
  class Tracked extends GPU {
    constructor(settings) {
      super(settings);
      gpus.push(this);
    }
  }
  for (const mode of modes) {
    const column = { times: [] };
    columns.push(column);
    try {
      const settings = mode === 'webgpu' ? { asyncMode: true } : {};
      column.timer = await startTimer(workload.name, () => runnerOf(Tracked, workload, { mode, settings }));
      column.numbers = (await column.timer.result()).numbers;
      column.fault = findFault(workload, column.numbers, columns[0].numbers);
    } catch (error) {
      column.fault = firstLine(error);
    }
  }
  for (let turn = 0; turn < TURNS; turn++) {
    for (const column of columns.filter(({ fault }) => !fault)) column.times.push((await column.timer.takeTurn()).ms);
  }
  await Promise.all(gpus.map(gpu => gpu.destroy()));
  const show = ms => Number(ms.toPrecision(3));
  return columns.map(({ times, fault }) =>
    (fault ? `FAILED: ${fault}` : `${show(Math.min(...times))}–${show(Math.max(...times))}`));
}

async function run() {
  await GPU.isWebGPUAvailable();
  const devices = GPU.listDevices().filter(({ name }) => name !== 'interpreter');
  const has = name => devices.some(device => device.name === name && device.available);
  const modes = ['native', ...has('gl') ? ['webgl2'] : [], ...has('webgpu') ? ['webgpu'] : []];
  print(`Weft ${version} in ${navigator.userAgent}\n`);
  for (const { name, description } of devices) print(`- ${name}: ${description}`);
  for (const mode of modes.slice(1)) await checkCases(mode);
  print(`\n| Milliseconds | ${modes.map(mode => MODES[mode]).join(' | ')} |\n|---|${'---|'.repeat(modes.length)}`);
  for (const workload of ASYNC_WORKLOADS.filter(({ name, isColdStart }) => name.includes(only) && !isColdStart)) {
    await showStatus(`Timing: ${workload.title}`);
    print(`| ${workload.title} | ${(await timeWorkload(workload, modes)).join(' | ')} |`);
  }
}

document.getElementById('start').onclick = async ({ target }) => {
  target.disabled = true;
  await run().catch(error => print(`\nThe report stopped: ${firstLine(error)}`));
  document.getElementById('copy').disabled = false;
  await showStatus('Done');
};

document.getElementById('copy').onclick = () => navigator.clipboard.writeText(output.textContent);
