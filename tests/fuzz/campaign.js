// Generates and checks the kernels of a run of seeds.
'use strict';
const path = require('node:path');
const { Checker } = require('./checker.js');
const { generate } = require('./generate/index.js');
const { KINDS_OF_DRAW } = require('./generate/random.js');
const { OPTIMISATIONS } = require('./coverage.js');
const { report } = require('./report.js');
const { shrink } = require('./shrink.js');

// Seeds take these in turn. Most generated launches are so small that they would otherwise only ever run in the
// baseline tier.
const SETUPS = {
  cpu: [
    { WEFT_THREADS: '1' },
    { WEFT_THREADS: '5', WEFT_DISABLE: ['drafts', process.env.WEFT_DISABLE].filter(Boolean).join() },
  ],
  cuda: [{ CUDA_DOUBLE_CAPABILITY: '75' }, { CUDA_DOUBLE_CAPABILITY: '90' }],
  gl: [{}],
  webgpu: [{}],
  gpu: [{ LD_PRELOAD: path.join(__dirname, '../../build/tests/gl-double/libEGL.so.1') }],
};

// These differences are allowed, and shrinking could reveal no fault behind them.
const PLAIN_EXCUSES = ['sign of a zero', 'rounded quotient', 'too many arrays'];

// Checks `count` programs of a `family` from `seed` on, `jobs` at a time, and starts none after `seconds`. Hands each
// finding to `onFinding` as the text of a case. Resolves to how many it `checked`, how many `reached` each
// optimisation and kind of draw, and the seeds of those whose difference is `excused`, by kind. With `strict`, those
// are findings too.
async function runCampaign(settings, onFinding) {
  const { device, environment, family, seed, count, jobs, seconds = Infinity, strict = false, browser } = settings;
  const deadline = Date.now() + seconds * 1000;
  const excused = {};
  const reached = Object.fromEntries([...OPTIMISATIONS, ...KINDS_OF_DRAW].map(name => [name, 0]));
  let started = 0;
  async function work() {
    const setups = browser ? [{}] : SETUPS[device];
    const checkers = setups.map(setup => new Checker(device, { ...setup, ...environment }, browser));
    while (started < count && Date.now() < deadline) {
      const ownSeed = seed + started++;
      const checker = checkers[ownSeed % checkers.length];
      const { draws, ...generated } = generate(family, ownSeed);
      const { finding, reached: names } = await checker.check(generated);
      for (const name of [...names, ...draws]) reached[name]++;
      if (!finding) continue;
      // Each step of shrinking a hang would take as long as the hang.
      const isFinal = finding.kind === 'hang' || (PLAIN_EXCUSES.includes(finding.kind) && !strict);
      const smallest = isFinal ? finding : await shrink(generated, finding, checker);
      if (smallest.isExcused && !strict) (excused[smallest.kind] ??= []).push(ownSeed);
      else onFinding(report(ownSeed, generated, smallest));
    }
    for (const checker of checkers) checker.close();
  }
  await Promise.all(Array.from({ length: jobs }, work));
  return { checked: started, reached, excused };
}

module.exports = { runCampaign };
