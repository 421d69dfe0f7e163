// Generates and checks the kernels of a run of seeds.
'use strict';
const { Checker } = require('./checker.js');
const { generate } = require('./generate/index.js');
const { report } = require('./report.js');
const { shrink } = require('./shrink.js');

// Checks `count` kernels from `seed` on, `jobs` at a time, and starts none after `seconds`. Hands each finding to
// `onFinding` as the text of a case, and resolves to how many kernels it checked.
async function runCampaign({ seed, count, jobs, seconds = Infinity }, onFinding) {
  const deadline = Date.now() + seconds * 1000;
  let started = 0;
  async function work() {
    const checker = new Checker();
    while (started < count && Date.now() < deadline) {
      const ownSeed = seed + started++;
      const generated = generate(ownSeed);
      const finding = await checker.check(generated);
      if (!finding) continue;
      // Each step of shrinking a hang would take as long as the hang.
      const smallest = finding.kind === 'hang' ? finding : await shrink(generated, finding, checker);
      onFinding(report(ownSeed, generated, smallest));
    }
    checker.close();
  }
  await Promise.all(Array.from({ length: jobs }, work));
  return started;
}

module.exports = { runCampaign };
