'use strict';

const assert = require('node:assert/strict');
const { once } = require('node:events');
const { test } = require('node:test');
const { Worker } = require('node:worker_threads');

const weft = require('weft-gpu');

const engine = require('../../js/engine');
const { COPIES, makeKernel, plain } = require('./support');

const { GPU } = weft;

test('the default export is the GPU class and carries the named ones', async () => {
  const imported = await import('weft-gpu');
  assert.equal(weft, GPU);
  assert.equal(imported.default, GPU);
  for (const name of ['GPU', 'Input', 'input']) {
    assert.equal(typeof weft[name], 'function');
    assert.equal(imported[name], weft[name]);
  }
});

test('the mode reads as given, or as gpu', () => {
  for (const settings of [undefined, null, {}, { mode: null }]) assert.equal(new GPU(settings).mode, 'gpu');
  for (const mode of ['gpu', 'native', 'cpu']) assert.equal(new GPU({ mode }).mode, mode);
});

test('an unknown mode is refused, with those that exist', () => {
  for (const mode of ['quantum', 'constructor']) {
    assert.throws(() => new GPU({ mode }), new RegExp(`mode '${mode}' is not supported; use one of 'gpu', 'native'`));
  }
});

test('native and cpu modes run on the CPU', () => {
  for (const mode of ['native', 'cpu']) assert.equal(makeKernel(COPIES[1], [1], { mode }).device, 'cpu');
});

test('cpu mode computes in float64 and stores float32; the others compute in float32', () => {
  const addThenSubtract = function (a) { return (a[0] + a[1]) - a[0]; };
  const run = mode => makeKernel(addThenSubtract, [1], { mode })([1.5, 1e-10]);
  assert.deepEqual(run('cpu'), Float32Array.of(1.5 + 1e-10 - 1.5));
  for (const mode of [undefined, 'gpu', 'native']) assert.deepEqual(run(mode), Float32Array.of(0));
});

test('kernels are listed until they are destroyed', () => {
  const gpu = new GPU();
  const [first, second] = [1, 2].map(size => gpu.createKernel(COPIES[1], { output: [size] }));
  assert.deepEqual(gpu.kernels.map(kernel => kernel.output), [[1], [2]]);
  first([1]);
  assert.equal(first.destroy(), undefined);
  first.destroy();
  assert.equal(gpu.kernels.length, 1);
  assert.equal(gpu.kernels[0], second.kernel);
  assert.throws(() => first([1]), /the kernel has been destroyed/);
});

test('in cpu mode a destroyed kernel still runs', () => {
  const kernel = makeKernel(function () { return this.constants.k; }, [1], { mode: 'cpu', constants: { k: 4 } });
  kernel();
  kernel.destroy();
  assert.deepEqual(plain(kernel()), [4]);
});

test('gpu.destroy takes effect on a later tick, and may be repeated', async () => {
  const gpu = new GPU();
  const kernel = gpu.createKernel(COPIES[1], { output: [1] });
  const destroyed = gpu.destroy();
  assert.deepEqual(plain(kernel([7])), [7]);
  assert.equal(await destroyed, undefined);
  assert.deepEqual(gpu.kernels, []);
  assert.throws(() => kernel([7]), /destroyed/);
  await gpu.destroy();
});

test('making the same kernel again, on a new GPU, compiles nothing', () => {
  const runFresh = () => {
    const kernel = makeKernel(function (a) { return a[this.thread.x] * 71; }, [2]);
    kernel([1, 2]);
    kernel.destroy();
    return engine.compileCount();
  };
  const before = engine.compileCount();
  assert.deepEqual([runFresh(), runFresh()], [before + 1, before + 1]);
});

test('workers run kernels at the same time, and may end with some alive', async () => {
  const script = `
    const { parentPort, workerData: { entry, factor } } = require('node:worker_threads');
    const kernel = new (require(entry))().createKernel('function (k) { return this.thread.x * k; }');
    kernel.setOutput([1 << 18]);
    let total = 0;
    for (let call = 0; call < 50; call++) total += kernel(factor)[1000];
    parentPort.postMessage(total);`;
  const totals = await Promise.all([1, 2, 3].map(async factor => {
    const worker = new Worker(script, { eval: true, workerData: { entry: require.resolve('weft-gpu'), factor } });
    const [[total]] = await Promise.all([once(worker, 'message'), once(worker, 'exit')]);
    return total;
  }));
  assert.deepEqual(totals, [50000, 100000, 150000]);
  assert.equal(makeKernel(function () { return this.thread.x; }, [1 << 18])()[9], 9);
});
