// Tests that memory stays flat as textures and kernels are dropped. Each loop is synchronous, so the event loop frees
// nothing.
'use strict';

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const { test } = require('node:test');

const { GPU } = require('weft-gpu');
const engine = require('../../js/engine');
const { growth, isUnderAsan, makeKernel } = require('./support');

const skip = isUnderAsan && 'AddressSanitizer keeps freed memory';

const filler = cells => makeKernel(n => n, [cells], { pipeline: true, immutable: true });

test('a million textures that are dropped are freed', { skip }, () => {
  const kernel = filler(64);
  assert.ok(growth(1e6, () => kernel(1)) < 100, 'keeping them would take 500 MB');
});

test('the garbage collector knows the size of a large texture', { skip }, () => {
  const kernel = filler(1 << 18);
  assert.ok(growth(2000, () => kernel(1)) < 150, 'keeping them would take 1,500 MB');
});

test('10,000 kernels are freed, whether destroyed or dropped, and share their code', { skip }, () => {
  const constants = { table: new Float32Array(1 << 14) };
  const make = () => makeKernel(function () { return this.constants.table[this.thread.x]; }, [8], { constants });
  make()();
  const compiled = engine.compileCount();
  for (const end of [kernel => kernel.destroy(), kernel => kernel.gpu.destroy(), () => {}]) {
    const grown = growth(1e4, () => {
      const kernel = make();
      kernel();
      end(kernel);
    });
    assert.ok(grown < 250, 'keeping them would take 500 MB');
  }
  assert.equal(engine.compileCount(), compiled);
});

test('kernels that are dropped free their constants while their GPU lives on', { skip }, () => {
  const gpu = new GPU();
  const make = () => gpu.createKernel(function () { return this.constants.table[this.thread.x]; }, {
    output: [8], constants: { table: new Float32Array(1 << 18).fill(1) },
  });
  const kept = make();
  assert.ok(growth(1000, () => make()()) < 150, 'keeping them would take 1,500 MB');
  const listed = gpu.kernels;
  assert.ok(listed[0] === kept.kernel && listed.length < 200 && listed.every(kernel => kernel.gpu === gpu));
});

test('a plan of many steps needs only two intermediates', { skip }, async () => {
  const gpu = new GPU();
  const step = gpu.createKernel(function (a) { return a[this.thread.x] + 1; }, { output: [1 << 18] });
  const before = process.resourceUsage().maxRSS;
  const result = await gpu.createPipeline(a => Array(1000).fill(step).reduce((value, next) => next(value), a))([0]);
  assert.equal(result[0], 1000);
  assert.ok(process.resourceUsage().maxRSS - before < 100 << 10, 'one for each step would take 1,000 MB');
});

test('a collection that finalizes handles while a call is being refused does not abort', () => {
  const program = `const gpu = new (require('weft-gpu').GPU)({ device: 'interpreter' });
    const bad = gpu.createKernel('function () { return nope; }', { output: [1] });
    let refusals = 0;
    for (let i = 0; i < ${isUnderAsan ? 2000 : 30000}; i++) {
      gpu.upload([1]);
      'x'.repeat(i % 97).split('');
      try { bad(); } catch { refusals++; }
    }
    process.exitCode = refusals > 0 ? 0 : 1;`;
  assert.equal(spawnSync(process.execPath, ['--max-semi-space-size=1', '-e', program], { cwd: __dirname }).status, 0);
});
