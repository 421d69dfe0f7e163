// Runs the generated programs from the command line, and prints what it finds. Usage: node tests/fuzz/main.js [--device
// cpu|cuda|gl|webgpu|gpu] [--family NAME] [--browser] [--strict] [--seed N] [--count N] [--seconds N] [--jobs N]
'use strict';
const { availableParallelism } = require('node:os');
const { parseArgs } = require('node:util');
const { GPU } = require('../..');
const { runCampaign } = require('./campaign.js');
const { CAN_CHECK_CUDA, CAN_CHECK_GL } = require('./checker.js');
const { FAMILIES } = require('./generate/index.js');

const FAMILIES_ON = {
  cpu: Object.keys(FAMILIES),
  cuda: Object.keys(FAMILIES).filter(family => family !== 'ordinary'),
  gl: ['kernels', 'wholes', 'missing'],
  webgpu: ['kernels', 'wholes', 'missing', 'workloads', 'forms', 'plans'],
  gpu: ['wholes'],
};
const DEFAULTS = { seed: 1, count: 1000, seconds: Infinity, jobs: availableParallelism() };

function readSettings() {
  const names = ['device', 'family', ...Object.keys(DEFAULTS)];
  const options = Object.fromEntries(names.map(name => [name, { type: 'string' }]));
  const { values } = parseArgs({ options: { ...options, browser: { type: 'boolean' }, strict: { type: 'boolean' } } });
  const { device = 'cpu', family, browser, strict, ...numbers } = values;
  if (!FAMILIES_ON[device]) throw new Error(`--device takes cpu, cuda, gl, webgpu or gpu, not '${device}'`);
  if (device === 'cuda' && !CAN_CHECK_CUDA) throw new Error('the interpreter contracts like CUDA only with FMA');
  if ((device === 'gl' || device === 'webgpu') && !CAN_CHECK_GL) {
    throw new Error('only on x86-64 can the interpreter be kept from using FMA');
  }
  const known = FAMILIES_ON[device];
  if (family && !known.includes(family)) throw new Error(`--family takes ${known.join(' or ')}, not '${family}'`);
  const settings = { ...DEFAULTS, device, families: family ? [family] : known, browser, strict };
  for (const [name, text] of Object.entries(numbers)) {
    settings[name] = Number(text);
    if (!(settings[name] > 0)) throw new Error(`--${name} takes a number above 0, not '${text}'`);
  }
  return settings;
}

async function runFamily(settings) {
  let findings = 0;
  const { checked, reached, excused } = await runCampaign(settings, text => {
    findings++;
    console.log(text);
  });
  for (const [kind, seeds] of Object.entries(excused)) {
    console.log(`Left to the driver, ${kind}: ${seeds.length}, from seeds ${seeds.join(' ')}`);
  }
  const { WEFT_CPU, WEFT_GL } = process.env;
  const places = { cpu: WEFT_CPU || 'this CPU', gl: `${WEFT_GL || 'full'} GL`, gpu: 'the double of a GPU' };
  places.webgpu = 'WebGPU';
  const native = places[settings.device] ?? GPU.listDevices()[0].description;
  const place = settings.browser ? `Chromium's ${settings.device}` : native;
  console.log(`${checked} ${settings.family} from seed ${settings.seed} on ${place}: ${findings} findings`);
  for (const [name, count] of Object.entries(reached)) {
    if (count > 0) console.log(`${String(count).padStart(8)}  ${name}`);
  }
  if (findings > 0) process.exitCode = 1;
}

async function main() {
  const { families, seconds, ...settings } = readSettings();
  for (const family of families) await runFamily({ ...settings, family, seconds: seconds / families.length });
}

main();
