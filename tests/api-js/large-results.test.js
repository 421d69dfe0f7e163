// Tests loops whose large results reuse the pages of earlier ones. Each result must still be an ordinary array.
'use strict';

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const { test } = require('node:test');

const { NEEDS_ADDON, detach, growth, isUnderAsan, makeKernel } = require('./support');

const WITH_GLIBC_MALLOC = { skip: NEEDS_ADDON.skip || (isUnderAsan && 'AddressSanitizer has its own malloc') };

const MEGABYTE = 2 ** 20;
const filler = megabytes => makeKernel(n => n, [megabytes * MEGABYTE / 4]);

/** Runs a script in a new process, where `fill` gives results of this size, and returns the number that it prints. */
function measure(megabytes, script) {
  const program = `const { GPU } = require('weft-gpu');
    const fill = new GPU({ mode: 'native' }).createKernel(n => n, { output: [${megabytes * MEGABYTE / 4}] });
    const repeat = count => { for (let call = 0; call < count; call++) fill(call); };
    ${script}`;
  const options = { cwd: __dirname, encoding: 'utf8' };
  const { stdout, stderr, status } = spawnSync(process.execPath, ['--expose-gc', '-e', program], options);
  assert.equal(status, 0, stderr);
  return Number.parseFloat(stdout);
}

test('results that are kept or transferred outlast those around them', NEEDS_ADDON, () => {
  for (const [megabytes, count] of [[1, 300], [40, 12]]) {
    const fill = filler(megabytes), kept = new Map();
    for (let call = 0; call < count; call++) {
      const result = fill(call), { buffer } = result;
      assert.equal(buffer.byteLength, megabytes * MEGABYTE);
      if (call % 10 === 0) kept.set(call, result);
      if (call % 10 === 3) assert.equal(detach(result).length, 0);
      if (call % 10 === 5) kept.set(call, new Float32Array(structuredClone(buffer, { transfer: [buffer] })));
    }
    for (const [call, result] of kept) assert.deepEqual([result[0], result.at(-1)], [call, call]);
  }
});

test('memory stays flat in a loop that never yields', WITH_GLIBC_MALLOC, () => {
  const fill = filler(4);
  assert.ok(growth(800, fill) < 200, 'keeping them would take 2,400 MB');
});

test('a loop does not fault its pages in again', WITH_GLIBC_MALLOC, () => {
  const faults = measure(1, `repeat(1000);
    const before = process.resourceUsage().minorPageFault;
    repeat(4000);
    console.log(String((process.resourceUsage().minorPageFault - before) / 4000));`);
  assert.ok(faults < 8, `each call has ${faults} faults`);
});

test('the pages go back to the system once the loop has ended', WITH_GLIBC_MALLOC, () => {
  const grown = measure(16, `repeat(1);
    const before = process.memoryUsage.rss(), grown = () => (process.memoryUsage.rss() - before) / 2 ** 20;
    repeat(30);
    (function wait(tries) {
      gc();
      if (grown() < 40 || tries === 0) console.log(String(grown()));
      else setTimeout(wait, 100, tries - 1);
    })(600);`);
  assert.ok(grown < 40, `${grown} MB are still held`);
});
