// A short, seeded run of the kernel generator. `make fuzz` runs a long one.
'use strict';
const assert = require('node:assert/strict');
const { it } = require('node:test');
const { runCampaign } = require('../fuzz/campaign.js');
const { CAN_CHECK_GL } = require('../fuzz/checker.js');

async function assertNoFindings(device, count) {
  const findings = [];
  const { checked, excused } = await runCampaign({ device, seed: 1, count, jobs: 2 }, text => findings.push(text));
  assert.equal(checked, count);
  assert.equal(findings.length, 0, findings.join('\n'));
  return excused;
}

it('generated kernels agree with plain JavaScript in float64, and with the interpreter in float32', async () => {
  assert.deepEqual(await assertNoFindings('cpu', 500), {});
});

const skip = !CAN_CHECK_GL && 'the interpreter fuses on this CPU, and GL never does';

it('on GL they agree with the interpreter, and few need the excuse of a special value', { skip }, async () => {
  const count = 150;
  const excused = await assertNoFindings('gl', count);
  assert.ok((excused['special value']?.length ?? 0) <= count / 20, `seeds ${excused['special value']}`);
});
