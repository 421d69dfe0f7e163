// Tests CUDA from Node. CTest runs this on the double of the driver; without a driver it is skipped.
'use strict';

const assert = require('node:assert/strict');
const { once } = require('node:events');
const { describe, test } = require('node:test');
const { Worker } = require('node:worker_threads');

const { GPU } = require('weft-gpu');
const { runCampaign } = require('../fuzz/campaign.js');
const { CAN_CHECK_CUDA } = require('../fuzz/checker.js');
const { COPIES, isUnderAsan, makeKernel, plain } = require('./support');

const [card] = GPU.listDevices();

/** Adds `step` to 100 cells 50 times over, by turns at once and in asyncMode. It runs in workers. */
async function accumulate(step) {
  const kernels = [false, true].map(asyncMode => new GPU({ mode: 'cuda' }).createKernel(
    `function (a) { return a[this.thread.x] + ${step}; }`,
    { output: [100], pipeline: true, immutable: true, asyncMode }));
  let values = new Float32Array(100);
  for (let call = 0; call < 50; call++) values = await kernels[call % 2](values);
  return values.toArray()[99];
}

const wantsDouble = /cuda-double/.test(process.env.LD_LIBRARY_PATH);

test('the double is found, and says what it is', { skip: !wantsDouble }, () => {
  assert.deepEqual([card.name, card.available], ['cuda', true]);
  assert.match(card.description, /not a GPU/);
});

describe('CUDA', { skip: !card.available && card.description }, () => {
  test('is a mode, and a device that must suit the mode', () => {
    const kernel = makeKernel(COPIES[1], [2], { mode: 'cuda' });
    assert.deepEqual([plain(kernel([1, 2])), kernel.device, kernel.fallbackReason], [[1, 2], 'cuda', null]);
    assert.equal(new GPU({ mode: 'cuda', device: 'cuda:0' }).createKernel(COPIES[1]).device, 'cuda');
    assert.throws(() => new GPU({ device: 'cuda:31' }), /There is no device `cuda:31`/);
    assert.throws(() => new GPU({ mode: 'native', device: 'cuda' }), /cannot run on/);
    assert.throws(() => new GPU({ mode: 'cuda', device: 'cpu' }), /cannot run on/);
  });

  test('has the random stream of the CPU', () => {
    const [own, reference] = ['cuda', 'native'].map(mode =>
      makeKernel(() => Math.random(), [33, 3], { mode, randomSeed: 5 }));
    assert.deepEqual([own(), own()], [reference(), reference()]);
  });

  test('gets a small job only as the device `gpu`', () => {
    const kernel = makeKernel(COPIES[1], [2]);
    assert.deepEqual([plain(kernel([1, 2])), kernel.device], [[1, 2], 'cpu']);
    assert.match(kernel.fallbackReason, /small/);
    const eager = new GPU({ device: 'gpu' }).createKernel(COPIES[1], { output: [2] });
    assert.deepEqual([plain(eager([3, 4])), eager.device, eager.fallbackReason], [[3, 4], 'cuda', null]);
  });

  test('is shared by workers', async () => {
    const sums = [1, 2].map(step => once(new Worker(`
      const { GPU } = require(${JSON.stringify(require.resolve('weft-gpu'))});
      (${accumulate})(${step}).then(sum => require('node:worker_threads').parentPort.postMessage(sum));`,
    { eval: true }), 'message'));
    assert.deepEqual([await accumulate(3), ...(await Promise.all(sums)).flat()], [150, 50, 100]);
  });

  const skip = (isUnderAsan && 'the sanitizers do not see into generated code') ||
    (!CAN_CHECK_CUDA && 'the interpreter does not contract to FMA on this CPU, and CUDA always does');

  for (const [family, count] of Object.entries({ kernels: 40, workloads: 16 })) {
    test(`agrees with the oracles on generated ${family}`, { skip }, async () => {
      const findings = [];
      const { checked } = await runCampaign({ device: 'cuda', family, seed: 1, count, jobs: 1 },
        text => findings.push(text));
      assert.deepEqual([checked, findings], [count, []]);
    });
  }
});
