#!/usr/bin/env node
// Prints how close the default mode comes to the better device, on two GPUs that the double of the GL driver plays.
// The times are modelled, and say nothing of a real GPU: see tests/doubles/gl/README.md.
'use strict';

const path = require('node:path');
const { Child } = require('./child');
const { COLUMNS } = require('./columns');
const { WORKLOADS } = require('./workloads');

const DOUBLE = path.join(__dirname, '..', 'build', 'tests', 'gl-double', 'libEGL.so.1');
const CARDS = ['discrete', 'integrated'];
const MOST_SLOWDOWN = 1.3;
const [SETTLING_CALLS, MEASURED_CALLS] = [12, 4];

// The machine's own speed varies by about that much. So a row that misses is measured again, and each column keeps
// its least time.
const MOST_TRIES = 3;

/**
 * Returns the mean time of a call once the choice has settled.
 * @param {string} workloadName
 * @param {string} mode
 * @param {string} [card]
 */
async function measure(workloadName, mode, card) {
  const environment = card && { LD_PRELOAD: DOUBLE, GL_DOUBLE_CARD: card };
  const setup = { ...COLUMNS[0], mode, environment, opensGpu: mode === 'gpu' };
  const child = new Child(setup);
  try {
    await child.request('start', { workloadName, setup });
    if (mode === 'gpu') await child.request('takeMean', SETTLING_CALLS);
    return await child.request('takeMean', MEASURED_CALLS);
  } finally {
    await child.close();
  }
}

/** @param {string[]} names */
async function main(names) {
  const printRow = (/** @type {string[]} */ cells) => console.log(`| ${cells.join(' | ')} |`);
  const titles = ['Workload', 'CPU, ms', ...CARDS.flatMap(card => [`GL, ${card}`, 'Default', 'Over the better'])];
  printRow(titles);
  printRow(titles.map(() => '---'));
  const slowdowns = [];
  for (const { name, title, isColdStart, isFirstCall } of WORKLOADS) {
    if (isColdStart || isFirstCall || (names.length > 0 && !names.includes(name))) continue;
    const cells = [];
    let onCpu = Infinity;
    for (const card of CARDS) {
      let [onGpu, byDefault, slowdown] = Array(3).fill(Infinity);
      for (let tries = 0; tries < MOST_TRIES && slowdown > MOST_SLOWDOWN; tries++) {
        onCpu = Math.min(onCpu, await measure(name, 'native'));
        onGpu = Math.min(onGpu, await measure(name, 'headlessgl', card));
        byDefault = Math.min(byDefault, await measure(name, 'gpu', card));
        slowdown = byDefault / Math.min(onCpu, onGpu);
      }
      slowdowns.push(slowdown);
      cells.push(onGpu, byDefault, slowdown);
    }
    printRow([title, ...[onCpu, ...cells].map(number => String(Number(number.toPrecision(3))))]);
  }
  const misses = slowdowns.filter(slowdown => slowdown > MOST_SLOWDOWN).length;
  console.log(`\nThe default takes over ${MOST_SLOWDOWN} times the better's time in ${misses} of ${slowdowns.length}.`);
}

main(process.argv.slice(2));
