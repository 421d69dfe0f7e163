// Tests the `onProgress` and `signal` settings.
'use strict';

const assert = require('node:assert/strict');
const { getEventListeners } = require('node:events');
const { test } = require('node:test');

const { GPU } = require('weft-gpu');
const { GL_MODE, NEEDS_GL, makeKernel, plain, warningsFrom } = require('./support');

const { AbortController, AbortSignal } = globalThis;

// With these the work would take many minutes, so a test ends only if it is stopped.
const CELLS = 1 << 20;
const ENDLESS = 2e6;

function spin(trips) {
  let value = this.thread.x;
  for (let trip = 0; trip < trips; trip++) value = Math.sqrt(value + trip);
  return value;
}

const gpu = new GPU({ mode: 'native' });
const spinner = settings => gpu.createKernel(spin, { output: [CELLS], asyncMode: true, ...settings });
const RUNNERS = {
  kernel: spinner,
  'pipeline kernel': settings => spinner({ pipeline: true, ...settings }),
  pipeline(settings) {
    const kernel = spinner();
    return gpu.createPipeline(trips => kernel(trips), settings);
  },
};

for (const [name, make] of Object.entries(RUNNERS)) {
  test(`a ${name} reports its progress, is stopped, and then runs again`, async () => {
    const controller = new AbortController();
    const fractions = [];
    const runner = make({
      signal: controller.signal,
      onProgress: fraction => fractions.push(fraction) === 3 && controller.abort('enough'),
    });
    await assert.rejects(runner(ENDLESS / 10), reason => reason === 'enough');
    assert.ok(fractions[0] > 0 && fractions[0] < fractions[1] && fractions[1] < fractions[2] && fractions[2] < 1);
    await assert.rejects(runner(0), reason => reason === 'enough');
    assert.equal(getEventListeners(controller.signal, 'abort').length, 0);

    const result = await runner.setSignal(null)(0);
    assert.equal((result.toArray?.() ?? result)[5], 5);
    assert.equal(fractions.at(-1), 1);
  });
}

test('an abort rejects a call that is still waiting, and leaves the others', async () => {
  const [first, second] = [new AbortController(), new AbortController()];
  const target = new Float32Array(CELLS);
  const running = spinner({ signal: first.signal })(ENDLESS);
  const waiting = spinner({ signal: second.signal }).into(target, 0);
  const last = spinner()(0);
  second.abort();
  await assert.rejects(waiting, { name: 'AbortError' });
  first.abort();
  await assert.rejects(running, { name: 'AbortError' });
  assert.deepEqual([(await last)[5], target[5]], [5, 0]);
});

test('what onProgress throws stops the work, and is the rejection', async () => {
  const onProgress = () => {
    throw new Error('no more');
  };
  await assert.rejects(spinner({ onProgress })(ENDLESS / 10), /no more/);
  await assert.rejects(spinner({ onProgress, output: [1] })(0), /no more/);
});

test('many calls share one listener, which goes with the last', async () => {
  const { signal } = new AbortController();
  const kernel = spinner({ output: [1], signal });
  assert.deepEqual(await warningsFrom(() => Promise.all(Array.from({ length: 30 }, () => kernel(1)))), []);
  assert.equal(getEventListeners(signal, 'abort').length, 0);
});

for (const mode of ['native', 'cpu', 'dev', GL_MODE]) {
  const options = mode === GL_MODE ? NEEDS_GL : {};
  test(`in ${mode} mode, short work ends with 1, and can be aborted until it resolves`, options, async () => {
    const controller = new AbortController();
    const fractions = [];
    const kernel = makeKernel(spin, [2], { mode, signal: controller.signal, onProgress: at => fractions.push(at) });
    assert.deepEqual([plain(kernel(0)), fractions], [[0, 1], []]);
    assert.deepEqual([plain(await kernel.exec(0)), fractions.at(-1)], [[0, 1], 1]);
    const promise = kernel.setAsyncMode(true)(0);
    controller.abort();
    await assert.rejects(promise, { name: 'AbortError' });
  });
}

test('a scan heeds them too', async () => {
  const fractions = [];
  await gpu.scan([1, 2], { asyncMode: true, onProgress: fraction => fractions.push(fraction) });
  assert.equal(fractions.at(-1), 1);
  await assert.rejects(gpu.scan([1, 2], { asyncMode: true, signal: AbortSignal.abort() }), { name: 'AbortError' });
});

test('other values are refused', () => {
  for (const make of Object.values(RUNNERS)) {
    assert.throws(() => make({ onProgress: 1 }), /onProgress must be a function, but is 1/);
    assert.throws(() => make({ signal: new AbortController() }), /must be an AbortSignal, but is an AbortController/);
  }
});
