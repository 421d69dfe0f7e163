// Tests WebGPU at the device's limits, on long work, and through its faults.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');

const { countCalls, makeKernel, onBoth, ownDevice, replacing } = require('./support');
const { GPU, WebGPUContext } = require('weft-gpu');
const { plain } = require('../api-js/support');

const range = count => Array.from({ length: count }, (_, i) => i);

function increment(a) {
  return a[this.thread.x] + 1;
}

function churn(n) {
  let value = this.thread.x;
  for (let i = 0; i < n; i++) value = (Math.imul(value, 1664525) + i) | 0;
  return value & 0xffff;
}

async function assertAsOnCpu(source, settings, ...args) {
  const [actual, expected] = await onBoth(source, settings, ...args);
  assert.deepEqual(actual, expected);
}

test('the device has the limits of its adapter', async () => {
  const { adapter, device } = await WebGPUContext.acquire();
  for (const name of ['maxStorageBuffersPerShaderStage', 'maxStorageBufferBindingSize', 'maxBufferSize']) {
    assert.equal(device.limits[name], adapter.limits[name]);
  }
});

test('a grid may have more workgroups than one dispatch', async () => {
  const size = 65535 * 64 * 4 + 777;
  const result = await makeKernel(function () { return this.thread.x % 251; }, [size], { outputType: 'int32' })();
  assert.equal(result.findIndex((value, at) => value !== at % 251), -1);
});

test('arrays and results beyond the storage bindings are packed', async () => {
  const names = range(40).map(i => `a${i}`);
  const source =
    `function (${names}) { return ${names.map((name, i) => `${name}[this.thread.x] * ${i}`).join(' + ')}; }`;
  const Types = [Float32Array, Uint8Array, Int16Array];
  await assertAsOnCpu(source, { output: [7] }, ...range(40).map(i => Types[i % 3].from(range(7), x => x + i)));

  const map = Object.fromEntries(range(30).map(i => [`r${i}`, `function f${i}(v) { return v + ${i}; }`]));
  const calls = range(30).map(i => `f${i}(a[this.thread.x])`).join(' + ');
  const results = await new GPU({ mode: 'webgpu' }).createKernelMap(map, `function (a) { return ${calls}; }`,
    { output: [2] })([1, 2]);
  assert.deepEqual(plain([results.r0, results.r29, results.result]), [[1, 2], [30, 31], [465, 495]]);
});

test('local arrays and tables that are too large for a thread are spilled', async () => {
  await assertAsOnCpu(`function (n) {
    const table = [${range(300).map(i => i * 0.5)}], a = new Float32Array(5000);
    for (let i = 0; i < n; i++) a[(i * 37 + this.thread.x) % 5000] += table[i % 300];
    return a[this.thread.x] + a[(this.thread.x + 37 * this.thread.y) % 5000];
  }`, { output: [70, 60] }, 500);
});

test('a matrix product is tiled, also where tiles overhang the grid', async () => {
  const source = function (a, b) {
    let sum = 0;
    for (let i = 0; i < 5; i++) sum += a[this.thread.y][i] * b[i][this.thread.x];
    return sum;
  };
  const rows = (height, width) => range(height).map(y => Float32Array.from(range(width), x => (x * 3 + y) % 7));
  for (const [width, height] of [[256, 256], [381, 255]]) {
    const args = [rows(height, 5), rows(5, width)];
    assert.match(makeKernel(source, [width, height]).explain(...args), /Tile: 4 by 4/);
    await assertAsOnCpu(source, { output: [width, height] }, ...args);
  }
});

test('long work is cut into submissions, tells its progress, and can be stopped', async () => {
  const fractions = [];
  const kernel = makeKernel(churn, [40000], { onProgress: fraction => fractions.push(fraction) });
  assert.ok(await countCalls('queue.submit', () => kernel(10000)) >= 4);
  assert.ok(fractions.length >= 4 && fractions.every((each, at) => at === 0 || each > fractions[at - 1]),
    `${fractions}`);

  const controller = new AbortController();
  const table = Float32Array.from(range(100));
  const stopped = makeKernel(`function (n) { return (${churn}).call(this, n) + this.constants.table[this.thread.x]; }`,
    [1 << 20], { constants: { table }, signal: controller.signal, onProgress: () => controller.abort() });
  assert.ok(await countCalls('queue.submit', async () => {
    await assert.rejects(stopped(10000), { name: 'AbortError' });
    await makeKernel(increment, [1])([1]);
  }) < 8);
  assert.equal((await stopped.setSignal(null).setOnProgress(null)(0))[99], 198);
});

test('where only the data knows how long cells are, a dispatch stops at its budget and is repeated', async () => {
  const source = function (lengths) {
    let value = this.thread.x, left = lengths[this.thread.x];
    while (left > 0) {
      value = (Math.imul(value, 1664525) + 1) | 0;
      left -= 1 + (value >>> 31);
    }
    return value & 0xffff;
  };
  const lengths = new Int32Array(6000).fill(40000);
  assert.ok(await countCalls('queue.submit', () => assertAsOnCpu(source, { output: [6000] }, lengths)) >= 3);
  const endless = makeKernel('function (a) { let v = a[0]; while (v > 0) v = v * 3 % 7 + 1; return v; }', [5000]);
  await assert.rejects(endless([1]), /loop.*line 1/s);
});

test('sums keep what float32 would lose', async () => {
  const values = Float32Array.from(range(300000), i =>
    [2 ** 24, 1, 0.1, -(2 ** 24), 3e38 * (i % 10 === 4 ? 1 : -1)][i % 5]);
  const small = values.map(value => (Math.abs(value) > 1e30 ? 7 : value));
  const [sum, expected] =
    await onBoth(function (a) { return a[this.thread.x]; }, { output: [300000], reduce: 'sum' }, small);
  assert.ok(Math.abs(sum - expected) < 1e-3, `${sum} ${expected}`);
  const read = [function (a) { return a[this.thread.x]; }, { output: [4], reduce: 'sum' }];
  for (const terms of [[3e38, 3e38, 3e38, 0], [1, Infinity, 2, 3], [Infinity, -Infinity, 0, 0]]) {
    await assertAsOnCpu(...read, Float32Array.from(terms));
  }
  const scatter = function (a) { this.scatter(this.thread.x % 3, a[this.thread.x]); };
  const [bins, expectedBins] =
    await onBoth(scatter, { output: [300000], scatter: { size: 3 }, outputType: 'float64' }, small);
  bins.forEach((bin, at) => assert.ok(Math.abs(bin - expectedBins[at]) < 1e-3, `${bin} ${expectedBins[at]}`));
});

test('roots and logarithms of whole numbers are exact where they are whole', async () => {
  const roots = range(300).map(i => 3 + i * 153), near = number => [number - 1, number, number + 1];
  const cases = {
    sqrt: roots.flatMap(root => near(root * root)),
    cbrt: range(1200).flatMap(root => near((root + 2) ** 3)),
    log2: range(30).flatMap(power => near(2 ** (power + 1))),
    log10: range(9).flatMap(power => near(10 ** (power + 1))),
  };
  for (const [name, numbers] of Object.entries(cases)) {
    const kernel = makeKernel(`function (a) { return Math.floor(Math.${name}(a[this.thread.x])); }`, [numbers.length]);
    assert.deepEqual(plain(await kernel(Int32Array.from(numbers))), numbers.map(n => Math.floor(Math[name](n))), name);
  }
});

test('an array past the limit of a buffer is refused with that limit', async () => {
  const device = await ownDevice();
  const kernel =
    new GPU({ device }).createKernel('function () { return 1; }', { output: [2 ** 25 + 1], pipeline: true });
  await assert.rejects(kernel(), /too large.*134217728/);
  device.destroy();
});

test('running out of memory is an error that leaves the device usable', async () => {
  const constants = { table: Float32Array.from(range(1237)) };
  const kernel = makeKernel(function () { return this.constants.table[this.thread.x]; }, [1237], { constants });
  const scopes = [];
  const push = (original, filter) => (scopes.push(filter), original(filter));
  const pop = original =>
    (scopes.pop() === 'out-of-memory' ? original().then(() => ({ message: 'full' })) : original());
  const rejection = () => assert.rejects(kernel(), { code: 'WEFT_ERROR_MEMORY', message: /out of memory: full/ });
  await replacing('pushErrorScope', push, () => replacing('popErrorScope', pop, rejection));
  assert.equal((await kernel())[1236], 1236);
});

test('a shader that the driver refuses is an error with its message', async () => {
  const kernel = makeKernel('function () { return this.thread.x * 4321; }', [2]);
  await replacing('createShaderModule', original => original({ code: 'nonsense' }),
    () => assert.rejects(kernel(), { code: 'WEFT_ERROR_DEVICE', message: /nonsense/ }));
  assert.deepEqual(plain(await kernel()), [0, 4321]);
});

test('after a lost device, pending calls reject with the cause, and kernels work on a new one', async () => {
  const gpu = new GPU({ mode: 'webgpu' });
  const uploaded = gpu.upload([5, 6]);
  const kernel = gpu.createKernel(increment, { output: [2], pipeline: true, immutable: true });
  const result = await kernel(uploaded);
  const before = await WebGPUContext.acquire();
  const pending = makeKernel(churn, [4000])(10000);
  before.device.destroy();
  await assert.rejects(pending, { code: 'WEFT_ERROR_DEVICE', message: /has been lost: .*destroyed/i });
  assert.equal(before.isLost, true);
  await assert.rejects(result.toArray(), /lost/);
  await assert.rejects(kernel(result), /lost/);
  assert.deepEqual(plain(await (await kernel(uploaded)).toArray()), [6, 7]);
  assert.ok((await WebGPUContext.acquire()).device !== before.device);

  await WebGPUContext.destroy();
  assert.deepEqual(plain(await (await kernel(uploaded)).toArray()), [6, 7]);
});

test(`the program's own device is not replaced`, async () => {
  const device = await ownDevice();
  const kernel = new GPU({ device }).createKernel(increment, { output: [1] });
  await kernel([1]);
  device.destroy();
  await device.lost;
  await assert.rejects(kernel([1]), /has been lost/);
});

test('no shader has a logical operator that branches, since SwiftShader takes minutes over many in a loop', () => {
  const kernel = makeKernel(function (a) {
    let sum = 0;
    for (let i = 0; i < 9 && sum < 50; i++) sum += Math.sqrt(a[i]) / a[0] || Math.exp(sum);
    return sum;
  }, [1], { reduce: 'sum' });
  assert.equal(/&&|\|\|/.test(kernel.emit('wgsl', new Float32Array(9))), false);
});

test('whole quotients and roots are exact where the driver is not known to round them correctly', async () => {
  const untold = (original, settings) => original({ ...settings, compute: { ...settings.compute, constants: {} } });
  const wholes = Float32Array.from(range(2000), i => i + 1);
  assert.equal(await replacing('createComputePipeline', untold, async () => {
    const kernel = makeKernel(function (a) { return Math.sqrt(a[this.thread.x] ** 2) * 49 / a[48]; }, [2000]);
    assert.deepEqual(await kernel(wholes), wholes);
  }), 1);
});
