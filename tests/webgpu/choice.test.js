// Tests the automatic choice of WebGPU, which the WebAssembly engine makes. The device 'gpu' takes a software adapter.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');

const { countCalls, replacing } = require('./support');
const { GPU, WebGPUContext } = require('weft-gpu');
const { plain } = require('../api-js/support');

function increment(a) {
  return a[this.thread.x] + 1;
}

const eager = (source, settings) =>
  new GPU({ device: 'gpu' }).createKernel(source, { output: [2], asyncMode: true, ...settings });

test('small jobs open nothing, and a job that would gain opens WebGPU for later ones', async () => {
  const describe = () => GPU.listDevices().find(({ name }) => name === 'webgpu').description;
  const small = new GPU({ mode: 'async' }).createKernel(increment, { output: [2] });
  for (let i = 0; i < 100; i++) await small([i, i]);
  await new Promise(resolve => setTimeout(resolve, 100));
  assert.match(describe(), /not been asked for/);
  const kernel = eager(increment);
  for (let tries = 0; tries < 500 && kernel.device !== 'webgpu'; tries++) {
    assert.deepEqual(plain(await kernel([1, 2])), [2, 3]);
    await new Promise(resolve => setTimeout(resolve, 10));
  }
  assert.equal(kernel.device, 'webgpu');
});

test('a synchronous call never has it, nor one that gives a texture', async () => {
  assert.equal(await countCalls('queue.submit', async () => {
    assert.deepEqual(plain(eager(increment, { asyncMode: false })([1, 2])), [2, 3]);
    assert.deepEqual(plain((await eager(increment, { pipeline: true })([1, 2])).toArray()), [2, 3]);
  }), 0);
});

test('a pipeline and a reduction have it, unless they need float64', async () => {
  const gpu = new GPU({ device: 'gpu' });
  const step = gpu.createKernel(increment, { output: [2] });
  const sum = gpu.createKernel(increment, { output: [2], reduce: 'sum' });
  const pipeline = gpu.createPipeline(a => sum(step(step(a))));
  assert.equal(await countCalls('queue.submit', async () => assert.equal(await pipeline([1, 2]), 9)), 1);
  assert.equal(await countCalls('queue.submit', async () =>
    assert.equal(await pipeline(Float64Array.of(2 ** 40, 0)), 2 ** 40 + 3)), 0);
  const kernel = eager(increment);
  await kernel(Float64Array.of(0.1, 0));
  assert.equal(kernel.device, 'cpu');
  assert.match(kernel.fallbackReason, /float64/);
});

test('the cost model leaves a software adapter alone', async () => {
  const heavy = new GPU({ mode: 'async' }).createKernel(function () {
    let sum = 0;
    for (let i = 0; i < 100; i++) sum += Math.sin(sum + this.thread.x);
    return sum;
  }, { output: [50000] });
  assert.equal(await countCalls('queue.submit', async () => { for (let i = 0; i < 4; i++) await heavy(); }), 0);
});

test('a class of operations that the driver gets wrong never reaches a result', async () => {
  const kernel = eager(function (a) { return Math.ceil(a[this.thread.x]); });
  const spoil = (original, { code }) => original({ code: code.replaceAll('ceil(', 'floor(') });
  await replacing('createShaderModule', spoil, async () => {
    for (let i = 0; i < 2; i++) assert.deepEqual(plain(await kernel([0.5, 1.5])), [1, 2]);
  });
  const other = eager(function (a) { return Math.round(a[this.thread.x]); });
  assert.equal(await countCalls('queue.submit', () => other([0.5, 1.5])), 0);
});

test('the CPU finishes a job when the device is lost, with the same random numbers', async () => {
  const source = function () { return Math.random(); };
  const kernel = eager(source, { randomSeed: 5 });
  const pending = kernel();
  assert.equal(kernel.device, 'webgpu');
  await WebGPUContext.destroy();
  assert.deepEqual(await pending, new GPU({ mode: 'native' }).createKernel(source, { output: [2], randomSeed: 5 })());
  assert.equal(kernel.device, 'cpu');
  assert.match(kernel.fallbackReason, /CPU ran the call/);
});
