// A short, seeded run of the kernel generator. `make fuzz` runs a long one.
'use strict';
const assert = require('node:assert/strict');
const { it } = require('node:test');
const { runCampaign } = require('../fuzz/campaign.js');

const COUNT = 500;

it('generated kernels agree with plain JavaScript in float64, and with the interpreter in float32', async () => {
  const findings = [];
  assert.equal(await runCampaign({ seed: 1, count: COUNT, jobs: 2 }, text => findings.push(text)), COUNT);
  assert.equal(findings.length, 0, findings.join('\n'));
});
