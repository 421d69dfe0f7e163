// Generates and checks the kernels of a run of seeds.
'use strict';
const { Checker } = require('./checker.js');
const { generate } = require('./generate/index.js');
const { report } = require('./report.js');
const { shrink } = require('./shrink.js');

// Checks `count` kernels from `seed` on, `jobs` at a time, and starts none after `seconds`. Hands each finding to
// `onFinding` as the text of a case. Resolves to how many kernels it `checked`, and the seeds of those whose difference
// is `excused`, by kind. With `strict`, those are findings too.
async function runCampaign({ device, seed, count, jobs, seconds = Infinity, strict = false }, onFinding) {
  const deadline = Date.now() + seconds * 1000;
  const excused = {};
  let started = 0;
  async function work() {
    const checker = new Checker(device);
    while (started < count && Date.now() < deadline) {
      const ownSeed = seed + started++;
      const generated = generate(ownSeed);
      const finding = await checker.check(generated);
      if (!finding) continue;
      // Each step of shrinking a hang would take as long as the hang.
      const isFinal = finding.kind === 'hang' || (finding.kind === 'sign of a zero' && !strict);
      const smallest = isFinal ? finding : await shrink(generated, finding, checker);
      if (smallest.isExcused && !strict) (excused[smallest.kind] ??= []).push(ownSeed);
      else onFinding(report(ownSeed, generated, smallest));
    }
    checker.close();
  }
  await Promise.all(Array.from({ length: jobs }, work));
  return { checked: started, excused };
}

module.exports = { runCampaign };
