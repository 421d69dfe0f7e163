// Usage: node tests/fuzz/main.js [--device cpu|gl] [--strict] [--seed N] [--count N] [--seconds N] [--jobs N]
'use strict';
const { availableParallelism } = require('node:os');
const { parseArgs } = require('node:util');
const { runCampaign } = require('./campaign.js');
const { CAN_CHECK_GL } = require('./checker.js');

const DEFAULTS = { seed: 1, count: 1000, seconds: Infinity, jobs: availableParallelism() };

function readSettings() {
  const options = Object.fromEntries(['device', ...Object.keys(DEFAULTS)].map(name => [name, { type: 'string' }]));
  const { values } = parseArgs({ options: { ...options, strict: { type: 'boolean' } } });
  const { device = 'cpu', strict, ...numbers } = values;
  if (device !== 'cpu' && device !== 'gl') throw new Error(`--device takes cpu or gl, not '${device}'`);
  if (device === 'gl' && !CAN_CHECK_GL) throw new Error('only on x86-64 can the interpreter be kept from fusing');
  const settings = { ...DEFAULTS, device, strict };
  for (const [name, text] of Object.entries(numbers)) {
    settings[name] = Number(text);
    if (!(settings[name] > 0)) throw new Error(`--${name} takes a number above 0, not '${text}'`);
  }
  return settings;
}

async function main() {
  const settings = readSettings();
  let findings = 0;
  const { checked, excused } = await runCampaign(settings, text => {
    findings++;
    console.log(text);
  });
  for (const [kind, seeds] of Object.entries(excused)) {
    console.log(`Left to the driver, ${kind}: ${seeds.length}, from seeds ${seeds.join(' ')}`);
  }
  const { WEFT_CPU, WEFT_GL } = process.env;
  const place = settings.device === 'gl' ? `${WEFT_GL || 'full'} GL` : WEFT_CPU || 'this CPU';
  console.log(`${checked} kernels from seed ${settings.seed} on ${place}: ${findings} findings`);
  process.exitCode = findings > 0 ? 1 : 0;
}

main();
