// Tests async calls: their order, when they read their arguments, and what happens when a worker or the process ends.
'use strict';

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const { once } = require('node:events');
const { test } = require('node:test');
const { Worker } = require('node:worker_threads');

const { GPU } = require('weft-gpu');
const {
  COPIES, NEEDS_NODE, NOT_IN_CPU_MODE, copy, detach, isAbout64Bits, makeKernel, plain, warningsFrom,
} = require('./support');

const CELLS = 4096;
/** Returns its argument, after each cell has made `trips` trips of a loop that no compiler can skip. */
const SLOW = function (a, trips) {
  let noise = this.thread.x;
  for (let i = 0; i < trips; i++) noise = Math.sin(noise + i);
  return noise > 2 ? 0 : a[this.thread.x];
};
const TRIPS = 2000;

const slow = settings => makeKernel(SLOW, [CELLS], { asyncMode: true, ...settings });
const filled = value => new Float32Array(CELLS).fill(value);

const PRELUDE = `
  const { GPU } = require(${JSON.stringify(require.resolve('weft-gpu'))});
  const gpu = new GPU({ mode: 'async' });
`;

/** A script that starts hours of work. */
const ENDLESS = `${PRELUDE}
  const kernel = gpu.createKernel(${SLOW}, { output: [1 << 22] });
  const pipeline = gpu.createPipeline(a => kernel(kernel(a, 1e5), 1e5));
  for (let call = 0; call < 2; call++) Promise.allSettled([kernel([1], 1e5), pipeline([1])]);
`;

test('calls give promises of the usual values, in every mode that compiles', async () => {
  for (const mode of ['async', 'native', 'cpu', 'webasm']) {
    const promise = makeKernel(COPIES[2], [2, 1], { mode, asyncMode: mode !== 'async' })([[1, 2]]);
    assert.ok(promise instanceof Promise);
    assert.deepEqual(await promise, [Float32Array.of(1, 2)]);
  }
  const map = new GPU({ mode: 'async' }).createKernelMap({ n: 'function f() { return 1; }' }, '() => f() + 1');
  assert.deepEqual(await map.setOutput([1])(), { result: Float32Array.of(2), n: Float32Array.of(1) });
});

test('the event loop turns while the work goes on', async () => {
  const kernel = slow();
  let turns = 0;
  for (let trips = TRIPS; turns < 3 && trips < 1e6; trips *= 2) {
    let isDone = false;
    kernel(filled(1), trips).then(() => isDone = true);
    for (turns = 0; !isDone; turns++) await new Promise(resolve => setTimeout(resolve, 1));
  }
  assert.ok(turns >= 3);
});

test('calls settle in order, failures included', async () => {
  const [long, short] = [slow(), makeKernel(COPIES[1], [1], { asyncMode: true })];
  const order = [];
  const calls = [long(filled(1), TRIPS), short([1]), short('bad'), long(filled(1), 0)];
  await Promise.all(calls.map((call, at) => call.then(() => order.push(at), () => order.push(`${at} failed`))));
  assert.deepEqual(order, [0, 1, '2 failed', 3]);
});

test('arguments are read at the time of the call', NOT_IN_CPU_MODE, async () => {
  const kernel = slow();
  const fill = makeKernel(n => n, [CELLS], { pipeline: true });
  const [changed, detached, deleted] = [filled(1), filled(2), fill(3).clone()];
  const calls = [changed, detached, deleted, fill(4)].map(value => kernel(value, TRIPS));
  changed.fill(0);
  detach(detached);
  deleted.delete();
  fill(0);
  assert.deepEqual(await Promise.all(calls), [1, 2, 3, 4].map(filled));
});

test('a texture that is still being written is waited for by whatever reads it', NOT_IN_CPU_MODE, async () => {
  const kernel = slow({ pipeline: true });
  const texture = await kernel(filled(0), 0);
  const readers = [
    () => texture.toArray()[0],
    () => copy(texture, [1])[0],
    () => makeKernel(function () { return this.constants.texture[0]; }, [1], { constants: { texture } })()[0],
    async () => (await slow()(texture, 0))[0],
  ];
  for (const [index, read] of readers.entries()) {
    const call = kernel(filled(index + 1), TRIPS);
    assert.equal(await read(), index + 1);
    assert.equal(await call, texture);
  }
});

test('getPixels gives the picture as of its call', async () => {
  const kernel = makeKernel(function (n) { this.color(n, 0, 0); }, [1, 1], { mode: 'async', graphical: true });
  const pictures = [0, 1, 0].map(red => {
    kernel(red);
    return kernel.getPixels();
  });
  assert.deepEqual(plain(await Promise.all(pictures)), [[0, 0, 0, 255], [255, 0, 0, 255], [0, 0, 0, 255]]);
});

test('the last result can be read again once it has arrived', NOT_IN_CPU_MODE, async () => {
  const kernel = makeKernel(n => n, [1], { asyncMode: true });
  await kernel(5);
  assert.deepEqual(plain([kernel.renderOutput(), kernel.texture.toArray()]), [[5], [5]]);
});

test('errors are rejections, and warnings arrive', async () => {
  await assert.rejects(makeKernel('() => nowhere', [1], { asyncMode: true })(), { code: 'WEFT_ERROR_SOURCE' });
  const sharing = makeKernel('n => { const p = [1, 2], q = p; q[0] = n; return p[0]; }', [1], { asyncMode: true });
  const warnings = await warningsFrom(() => Promise.all([sharing(1), sharing(1)]));
  assert.equal(warnings.filter(text => !isAbout64Bits(text)).length, 1);
});

test('a seed gives the stream that it gives without asyncMode', async () => {
  const [plainly, later] = ['gpu', 'async'].map(mode => makeKernel(() => Math.random(), [5], { mode, randomSeed: 1 }));
  assert.deepEqual(await Promise.all([later(), later()]), [plainly(), plainly()]);
});

test('calls in flight survive the destruction of everything that they use', async () => {
  const gpu = new GPU({ mode: 'async' });
  const kernel = gpu.createKernel(SLOW, { output: [CELLS], pipeline: true });
  const texture = await kernel(filled(0), 0);
  const reader = gpu.createKernel(SLOW, { output: [CELLS] });
  const calls = [kernel(filled(5), TRIPS), reader(texture, TRIPS)];
  texture.delete();
  kernel.destroy();
  reader.destroy();
  await gpu.destroy();
  assert.deepEqual((await Promise.all(calls))[1], filled(5));
});

test('a worker can be ended with calls in flight, while others go on', NEEDS_NODE, async () => {
  const running = slow()(filled(7), TRIPS);
  await Promise.all(['', 'process.exit(0)', 'throw 1'].map(async ending => {
    const script = `${ENDLESS}; require('worker_threads').parentPort.postMessage(0); ${ending}`;
    const worker = new Worker(script, { eval: true });
    const exit = new Promise(resolve => worker.on('error', () => {}).on('exit', resolve));
    if (!ending) await once(worker, 'message').then(() => worker.terminate());
    await exit;
  }));
  assert.deepEqual(await running, filled(7));
});

const run = script => spawnSync(process.execPath, ['--eval', script], { encoding: 'utf8' });

test('a process waits for its calls and then ends', NEEDS_NODE, () => {
  const waiting = run(`${PRELUDE} gpu.createKernel(() => 7).setOutput([1])().then(console.log)`);
  assert.deepEqual([waiting.status, waiting.stdout.includes('7')], [0, true]);
});

test('a process may exit with calls in flight', NEEDS_NODE, () => {
  assert.equal(run(`${ENDLESS}; setTimeout(() => process.exit(3), 20)`).status, 3);
});
