// Makes a short, seeded run of each family of generated programs. `make fuzz` runs a long one.
'use strict';
const assert = require('node:assert/strict');
const { describe, it } = require('node:test');
const { GPU } = require('weft-gpu');
const { runCampaign } = require('../fuzz/campaign.js');
const { CAN_CHECK_GL } = require('../fuzz/checker.js');
const { KINDS_OF_DRAW } = require('../fuzz/generate/random.js');
const { OPTIMISATIONS } = require('../fuzz/coverage.js');

const CPUS = { 128: 'x86-64-v2', 256: 'x86-64-v3', 512: 'x86-64-v4' };
const COUNTS = { kernels: 60, workloads: 30, plans: 3, forms: 16, wholes: 24, doubles: 8, missing: 12, ordinary: 20 };

async function assertNoFindings(settings) {
  const findings = [];
  const outcome = await runCampaign({ seed: 1, jobs: 1, ...settings }, text => findings.push(text));
  assert.equal(outcome.checked, settings.count);
  assert.equal(findings.length, 0, findings.join('\n'));
  return outcome;
}

const missed = new Set([...OPTIMISATIONS, ...KINDS_OF_DRAW]);

// Each width gets seeds of its own. Those of a width that this CPU lacks run at its widest.
describe('generated programs agree with their oracles', { concurrency: 2 }, () => {
  const widest = Number(GPU.listDevices().find(({ name }) => name === 'cpu').description.match(/(\d+)-bit/)[1]);
  Object.keys(CPUS).forEach((wanted, turn) => {
    const bits = Math.min(wanted, widest);
    const environment = { WEFT_CPU: process.arch === 'x64' ? CPUS[bits] : '' };
    for (const [family, count] of Object.entries(COUNTS)) {
      const seed = 1 + turn * count;
      it(`${family} from seed ${seed}, with ${bits}-bit vectors`, async () => {
        const { reached, excused } = await assertNoFindings({ device: 'cpu', environment, family, seed, count });
        assert.deepEqual(excused, {});
        for (const name of missed) if (reached[name] > 0) missed.delete(name);
      });
    }
  });
});

describe('as WebAssembly, they agree with their oracles', { concurrency: 2 }, () => {
  for (const [family, count] of Object.entries(COUNTS)) {
    it(family, () => assertNoFindings({ device: 'cpu', environment: { WEFT_ADDON: 'off' }, family, seed: 200, count }));
  }
});

it('between them they get every optimisation, and have every kind of draw', () => assert.deepEqual([...missed], []));

const skip = !CAN_CHECK_GL && 'the interpreter contracts to FMA on this CPU, and GL never does';

it('on GL they agree with the interpreter, and few need an excuse', { skip }, async () => {
  const count = 150;
  const { excused } = await assertNoFindings({ device: 'gl', family: 'kernels', count, jobs: 2 });
  const seeds = ['special value', 'rounded quotient'].flatMap(kind => excused[kind] ?? []);
  assert.ok(seeds.length <= count / 20, `seeds ${seeds}`);
});

for (const [family, count] of Object.entries({ wholes: 16, missing: 10 })) {
  it(`on GL, ${family} agree with plain JavaScript`, () => assertNoFindings({ device: 'gl', family, count }));
}

for (const [family, count] of Object.entries({ kernels: 30, wholes: 8, missing: 8, workloads: 10, forms: 10 })) {
  it(`on WebGPU, ${family} agree with their oracle`, { skip }, () =>
    assertNoFindings({ device: 'webgpu', family, count }));
}
