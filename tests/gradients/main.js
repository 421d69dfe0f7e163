// Checks the gradients of generated programs, and prints what it finds.
// Usage: node tests/gradients/main.js [--mode NAME] [--device NAME] [--precision double|single] [--seed N] [--count N]
'use strict';

const { parseArgs } = require('node:util');
const { GPU } = require('../..');
const { check, describeProgram } = require('./check.js');

async function main() {
  const options =
    Object.fromEntries(['mode', 'device', 'precision', 'seed', 'count'].map(name => [name, { type: 'string' }]));
  const { mode, device, precision, seed: first = 1, count = 1000 } = parseArgs({ options }).values;
  const tally = { agree: 0, differ: 0, 'passed over': 0 };
  for (let seed = Number(first); seed < Number(first) + Number(count); seed++) {
    const gpu = new GPU({ mode, device });
    const finding = await check(gpu, seed, precision).catch(error => error.message);
    await gpu.destroy();
    tally[finding ? 'differ' : finding === null ? 'agree' : 'passed over']++;
    if (finding) console.log(`Seed ${seed}: ${finding}\n${describeProgram(seed)}\n`);
  }
  console.log(Object.entries(tally).map(([name, number]) => `${number} ${name}`).join(', '));
  process.exitCode = tally.differ > 0 || tally.agree < tally['passed over'] ? 1 : 0;
}

// The programs read outside their arrays on purpose.
process.removeAllListeners('warning');
main();
