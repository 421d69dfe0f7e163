// Usage: node tests/fuzz/main.js [--seed N] [--count N] [--seconds N] [--jobs N]
'use strict';
const { availableParallelism } = require('node:os');
const { parseArgs } = require('node:util');
const { runCampaign } = require('./campaign.js');

const DEFAULTS = { seed: 1, count: 1000, seconds: Infinity, jobs: availableParallelism() };

function readSettings() {
  const options = Object.fromEntries(Object.keys(DEFAULTS).map(name => [name, { type: 'string' }]));
  const settings = { ...DEFAULTS };
  for (const [name, text] of Object.entries(parseArgs({ options }).values)) {
    settings[name] = Number(text);
    if (!(settings[name] > 0)) throw new Error(`--${name} takes a number above 0, not '${text}'`);
  }
  return settings;
}

async function main() {
  const settings = readSettings();
  let findings = 0;
  const checked = await runCampaign(settings, text => {
    findings++;
    console.log(text);
  });
  const cpu = process.env.WEFT_CPU || 'this CPU';
  console.log(`${checked} kernels from seed ${settings.seed} on ${cpu}: ${findings} findings`);
  process.exitCode = findings > 0 ? 1 : 0;
}

main();
