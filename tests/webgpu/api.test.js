// Tests what programs observe of webgpu mode.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');

const { bufferOf, countCalls, makeKernel, ownDevice, readBuffer } = require('./support');
const { GPU, WebGPUBufferResult, WebGPUContext, WebGPUKernel, input } = require('weft-gpu');
const { plain } = require('../api-js/support');

function increment(a) {
  return a[this.thread.x] + 1;
}

test('is supported and available, and says what it runs on', async () => {
  assert.equal(GPU.isWebGPUSupported, true);
  assert.equal(await GPU.isWebGPUAvailable(), true);
  const kernel = makeKernel(increment, [2]);
  assert.deepEqual(await kernel([1, 2]), Float32Array.of(2, 3));
  assert.ok(kernel.kernel instanceof WebGPUKernel);
  assert.deepEqual([kernel.gpu.mode, kernel.kernel.constructor.mode, kernel.device], ['webgpu', 'webgpu', 'webgpu']);
  const { description } = GPU.listDevices().find(({ name }) => name === 'webgpu');
  assert.ok(kernel.explain().startsWith(`Device: webgpu (${description})`));
  assert.match(kernel.emit('wgsl', [1, 2]), /@compute/);
});

test('reads arrays when the call is made, and settles calls in order', async () => {
  const kernel = makeKernel(increment, [2]);
  const values = new Float32Array(2), order = [];
  await Promise.all([1, 2, 3].map(n => kernel(values.fill(n)).then(([result]) => order.push(result))));
  assert.deepEqual(order, [2, 3, 4]);
});

test('faults are rejections, and leave the kernel usable', async () => {
  await assert.rejects(makeKernel('function () { return missing; }', [1])(), /`missing`/);
  const kernel = makeKernel('function (n) { const a = [0, 0]; a[n] = 1; return a[1]; }', [100]);
  const [bad, good] = [kernel(5), kernel(1)];
  await assert.rejects(bad, /outside/);
  assert.equal((await good)[99], 1);
  assert.throws(() => new GPU({ mode: 'webgpu' }).combineKernels(kernel, () => {}), /'webgpu'.*combineKernels/);
});

test('what needs float64 is an error, unless the precision is single', async () => {
  await assert.rejects(makeKernel(increment, [1], { precision: 'double' })([1]), /no float64/);
  await assert.rejects(makeKernel(increment, [1])(Float64Array.of(0.1)), /needs float64/);
  assert.deepEqual(await makeKernel(increment, [1], { precision: 'single' })(Float64Array.of(0.5)),
    Float32Array.of(1.5));
});

test('a pipeline result is read by a promise, and is overwritten unless it is immutable or cloned', async () => {
  const kernel = makeKernel(increment, [2], { pipeline: true });
  const first = await kernel([1, 2]);
  assert.ok(first instanceof WebGPUBufferResult);
  assert.deepEqual([first.type, first.output], ['WebGPUBuffer', [2]]);
  const [reading, clone] = [first.toArray(), first.clone()];
  await kernel([5, 6]);
  assert.deepEqual(plain(await Promise.all([reading, clone.toArray(), first.toArray()])), [[2, 3], [2, 3], [6, 7]]);
  await assert.rejects(kernel(first), /same/);
  clone.delete();
  await assert.rejects(kernel(clone), /deleted/);
  await assert.rejects(clone.toArray(), /deleted/);
});

test('a result of a failed call is an error in whatever reads it', async () => {
  const failing = makeKernel('function (n) { const a = [0, 0]; a[n] = 1; return a[1]; }', [2], { pipeline: true });
  const result = await failing(1);
  const [failed, reader] = [failing(9), makeKernel(increment, [2])(result)];
  await assert.rejects(failed, /outside/);
  await assert.rejects(reader, /has no contents.*outside/s);
  await assert.rejects(result.toArray(), /has no contents/);
  assert.throws(() => result.buffer, /has no buffer/);
  assert.deepEqual(plain(await (await failing(0)).toArray()), [0, 0]);
});

test('textures pass between WebGPU and other devices', async () => {
  const cpu = new GPU({ mode: 'native' });
  const fromCpu = cpu.createKernel(increment, { output: [2], pipeline: true })([1, 2]);
  const result = await makeKernel(increment, [2], { pipeline: true })(fromCpu);
  assert.deepEqual(plain(await cpu.createKernel(increment, { output: [2], asyncMode: true })(result)), [4, 5]);
  assert.throws(() => cpu.createKernel(increment, { output: [2] })(result), /await result\.toArray/);
  await assert.rejects(makeKernel(increment, [2]).into(fromCpu, [0, 0]), /another device/);

  const later = cpu.createKernel(increment, { output: [2], pipeline: true, asyncMode: true });
  const texture = await later([0, 0]);
  later([7, 8]);
  assert.deepEqual(plain(await makeKernel(increment, [2])(texture)), [9, 10]);
});

test('into fills an array or a result', async () => {
  const gpu = new GPU({ mode: 'webgpu' }), kernel = gpu.createKernel(increment, { output: [2] });
  assert.deepEqual(await kernel.into(new Int16Array(2), [1, -5]), Int16Array.of(2, -4));
  const target = gpu.upload([0, 0]);
  assert.deepEqual(plain(await (await kernel.into(target, [3, 4])).toArray()), [4, 5]);
});

test('a pipeline of many steps is one submission', async () => {
  const gpu = new GPU({ mode: 'webgpu' }), step = gpu.createKernel(increment, { output: [64] });
  const pipeline = gpu.createPipeline(a => Array(2000).fill().reduce(state => step(state), a));
  const run = async () => assert.equal((await pipeline(new Float32Array(64)))[63], 2000);
  assert.equal(await countCalls('queue.submit', run), 1);
  assert.deepEqual([pipeline.executorKind, pipeline.backend], ['fused-encoder', 'webgpu']);
  assert.equal(await countCalls('createComputePipeline', run), 0);
});

test('a pipeline passes sums, compactions and its own arguments on', async () => {
  const gpu = new GPU({ mode: 'webgpu' });
  const total = gpu.createKernel(increment, { output: [4], reduce: 'sum' });
  const scale = gpu.createKernel(function (a, by) { return a[this.thread.x] * by; }, { output: [4] });
  const pipeline = gpu.createPipeline(a => {
    const sum = total(a), scaled = scale(a, sum);
    return { a, sum, scaled, kept: gpu.scan(gpu.compact(scaled, value => value > 15)) };
  });
  const { a, sum, scaled, kept } =
    await pipeline(await gpu.createKernel(increment, { output: [4], pipeline: true })([0, 1, 2, 3]));
  assert.deepEqual(plain([a, sum, scaled, kept]), [[1, 2, 3, 4], 14, [14, 28, 42, 56], [28, 70, 126]]);
});

test('getPixels promises the top row first', async () => {
  const draw = makeKernel(function () { this.color(this.thread.x, this.thread.y, 0, 1); }, [2, 2], { graphical: true });
  draw();
  const [top, bottom] = [[0, 255, 0, 255, 255, 255, 0, 255], [0, 0, 0, 255, 255, 0, 0, 255]];
  assert.deepEqual(plain(await draw.getPixels()), [...top, ...bottom]);
  assert.deepEqual(plain(await draw.getPixels(true)), [...bottom, ...top]);
});

for (const setting of ['device', 'context']) {
  test(`the program's own GPUDevice, as the ${setting}, shares its buffers both ways`, async () => {
    const device = await ownDevice();
    const gpu = new GPU({ [setting]: device });
    assert.deepEqual([gpu.mode, gpu.context === device], ['webgpu', true]);
    const given = bufferOf(device, Float32Array.of(1, 2, 3, 4));
    const kernel = gpu.createKernel(increment, { output: [4], pipeline: true });
    const { buffer } = await kernel(given);
    assert.deepEqual(await readBuffer(device, buffer), [2, 3, 4, 5]);
    // Neither call is awaited, and the same buffer has the result.
    device.queue.writeBuffer(given, 0, Float32Array.of(9));
    const calls = [kernel([0, 0, 0, 0]), kernel(given)];
    assert.deepEqual(await readBuffer(device, buffer), [10, 3, 4, 5]);
    await Promise.all(calls);
    device.destroy();
  });
}

test('a GPUBuffer takes a shape from an Input or a declared type, and is checked', async () => {
  const { device } = await WebGPUContext.acquire();
  const given = bufferOf(device, Float32Array.of(1, 2, 3, 4));
  const transpose = makeKernel(function (m) { return m[this.thread.x][this.thread.y]; }, [2, 2]);
  assert.deepEqual(plain(await transpose(input(given, [2, 2]))), [[1, 3], [2, 4]]);
  const second =
    makeKernel(function (points) { return points[this.thread.x][1]; }, [2], { argumentTypes: ['Array1D(2)'] });
  assert.deepEqual(plain(await second(given)), [2, 4]);
  const gpu = new GPU({ mode: 'webgpu' }), step = gpu.createKernel(increment, { output: [4] });
  assert.deepEqual(plain(await gpu.createPipeline(a => step(step(a)))(given)), [3, 4, 5, 6]);

  await assert.rejects(transpose(input(given, [3, 3])), /'m' is a GPUBuffer of 16 bytes, but needs 36/);
  await assert.rejects(step(device.createBuffer({ size: 16, usage: 8 })), /lacks STORAGE/);
  assert.throws(() => new GPU({ mode: 'native' }).createKernel(increment, { output: [1] })(given), /'webgpu' mode/);
  given.destroy();
  await assert.rejects(step(given), /destroyed/);
  assert.deepEqual(plain(await step([0, 1, 2, 3])), [1, 2, 3, 4]);
});

test('a buffer that the program has taken is never given to other results', async () => {
  const { device } = await WebGPUContext.acquire();
  const kernel = makeKernel(increment, [3], { pipeline: true, immutable: true });
  const { buffer } = await kernel([1, 1, 1]);
  for (let i = 0; i < 4; i++) (await kernel([7, 7, 7])).delete();
  assert.deepEqual(await readBuffer(device, buffer), [2, 2, 2]);
});

test('a scatter keeps fractions, infinities and wide whole numbers', async () => {
  const spread = function (a) { this.scatter(0, a[this.thread.x]); };
  const inLoop = function (a, n) { for (let i = 0; i < n; i++) this.scatter(i % 2, a[i]); };
  const scatter = (source, output, settings, ...args) =>
    makeKernel(source, output, { scatter: { size: 2, ...settings } })(...args);
  assert.equal((await scatter(spread, [3], {}, Float32Array.of(0.5, 0.25, 1.5)))[0], 2.25);
  assert.equal((await scatter(spread, [2], {}, Float32Array.of(1, Infinity)))[0], Infinity);
  assert.deepEqual(plain(await scatter(inLoop, [3], {}, Float32Array.of(0.5, 0.25, 1.5), 3)), [6, 0.75]);
  const most = makeKernel(spread, [2], { scatter: { size: 1, op: 'max' }, outputType: 'int32' });
  assert.equal((await most(Int32Array.of(2000000001, 2000000000)))[0], 2000000001);
});

test('a result comes to the CPU to be written in place, since WebGPU cannot write', async () => {
  function add({ a }, b) {
    a[this.thread.x] += 10;
    b[this.thread.x] += a[this.thread.x];
  }
  const [a, b] = [await makeKernel(increment, [2], { pipeline: true })([1, 2]), [0, 0]];
  const before = a.clone();
  await assert.rejects(makeKernel(add, [2], { precision: 'single' })({ a }, b), /cannot write to an argument/);
  const onCpu = new GPU({ mode: 'native' }).createKernel(add, { output: [2], asyncMode: true });
  await Promise.all([onCpu({ a }, b), onCpu({ a }, b)]);
  assert.deepEqual(plain([await a.toArray(), b, await before.toArray()]), [[22, 23], [34, 36], [2, 3]]);
  assert.deepEqual(plain(await makeKernel(increment, [2])(a)), [23, 24]);
});

test('calls that wait for a result to be read back keep their order, and their settings', async () => {
  const result = await makeKernel(increment, [1], { pipeline: true })([1]);
  const kernel =
    new GPU({ mode: 'native' }).createKernel(increment, { output: [1], asyncMode: true, dynamicOutput: true });
  const order = [];
  await Promise.all([result, [7]].map(value => kernel(value).then(([number]) => order.push(number))));
  assert.deepEqual(order, [3, 8]);
  const waiting = kernel(result);
  kernel.setOutput([2]);
  await assert.rejects(waiting, /changed while this call waited/);
  assert.deepEqual(plain(await kernel([1, 2])), [2, 3]);
});

test('a GPUBuffer is read as it was at the call, even by work that starts later', async () => {
  const { device } = await WebGPUContext.acquire();
  const gpu = new GPU({ mode: 'webgpu' }), given = bufferOf(device, Float32Array.of(1, 3));
  const total = gpu.createKernel(increment, { output: [2], reduce: 'sum' });
  const share = gpu.createKernel(function (a, sum) { return a[this.thread.x] * sum; }, { output: [2] });
  const staged = gpu.createPipeline(a => share(a, total(a)))(given);
  const collatz = gpu.createKernel(function (a) {
    let steps = 0;
    for (let n = a[0]; n > 1; steps++) n = n % 2 ? 3 * n + 1 : n / 2;
    return steps;
  }, { output: [200000] });
  const piped = gpu.createKernel(increment, { output: [2], pipeline: true });
  const result = await piped([0, 0]), { buffer } = result;
  const [long, behind] = [collatz([6]), share(given, 2)];
  const [written, ofOwn] = [piped([4, 5]), gpu.createPipeline(a => share(a, total(a)))(buffer)];
  assert.equal(result.buffer, buffer);
  device.queue.writeBuffer(given, 0, Float32Array.of(9, 9));
  await Promise.all([long, written, piped([0, 0])]);
  assert.deepEqual(plain(await Promise.all([staged, behind, ofOwn])), [[6, 18], [2, 6], [65, 78]]);
});

test('what the program writes to the buffer of an upload is what is read', async () => {
  const { device } = await WebGPUContext.acquire();
  const uploaded = new GPU({ mode: 'webgpu' }).upload([1, 2]);
  device.queue.writeBuffer(uploaded.buffer, 0, Float32Array.of(0.5, 8));
  assert.deepEqual(plain(await makeKernel(increment, [2])(uploaded)), [1.5, 9]);
  assert.deepEqual(plain(await uploaded.toArray()), [0.5, 8]);
});
