// Tests createPipeline: its results, its errors and its lifetime.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');

const { GPU } = require('weft-gpu');
const { NOT_IN_CPU_MODE, detach, isAbout64Bits, plain, warningsFrom } = require('./support');

function setUp(mode) {
  const gpu = new GPU({ mode });
  const make = (source, settings) => gpu.createKernel(source, { output: [3], ...settings });
  const shift = make(function (a, n) { return a[this.thread.x] + n; });
  const add = make(function (a, b) { return a[this.thread.x] + b[this.thread.x]; });
  return { gpu, make, shift, add };
}

for (const [mode, backend] of [['gpu', 'gpu'], ['async', 'gpu'], ['cpu', 'cpu'], ['webasm', 'webasm']]) {
  test(`${mode}: the function runs once, and its loops unroll`, async () => {
    const { gpu, shift } = setUp(mode);
    let recordings = 0;
    const pipeline = gpu.createPipeline(function (a, n) {
      recordings++;
      for (let step = 0; step < this.constants.steps; step++) a = shift(a, n);
      return a;
    }, { constants: { steps: 100 } });
    assert.equal(pipeline.backend, null);
    const results = await Promise.all([pipeline([1, 2, 3], 1), pipeline(Uint8Array.of(0, 0, 0), 0.5)]);
    assert.deepEqual(results, [Float32Array.of(101, 102, 103), Float32Array.of(50, 50, 50)]);
    assert.deepEqual([recordings, pipeline.backend, shift.pipeline], [1, backend, false]);
    assert.deepEqual(plain(await pipeline.setConstants({ steps: 2 })([0, 0, 0], 1)), [2, 2, 2]);
  });
}

test('the result has the shape that the function returns', async () => {
  const { gpu, make, shift, add } = setUp();
  const pairs = make(function (a) { return [a[this.thread.x], this.thread.y]; }, { output: [1, 2] });
  const run = pick => gpu.createPipeline(a => {
    const once = shift(a, 1);
    return pick(a, once, add(shift(shift(once, 1), 1), once));
  })([0, 1, 2]);
  const listed = await run((a, once, sum) => [sum, once, sum, a]);
  assert.deepEqual(plain(listed), [[4, 6, 8], [1, 2, 3], [4, 6, 8], [0, 1, 2]]);
  assert.deepEqual(await run((a, once) => ({ once })), { once: Float32Array.of(1, 2, 3) });
  assert.deepEqual(plain(await run((a, once, sum) => pairs(sum))), [[[4, 0]], [[4, 1]]]);
});

test('arguments and other values are read at the call', async () => {
  const { gpu, make, add } = setUp();
  const fill = make(n => n, { pipeline: true });
  const [array, texture] = [[1, 1, 1], fill(10)];
  const pipeline = gpu.createPipeline(a => add(add(a, array), texture));
  const argument = Float32Array.of(1, 2, 3);
  const first = pipeline(argument);
  detach(argument);
  array.fill(0);
  assert.deepEqual(plain([await first, await pipeline(fill(20))]), [[12, 13, 14], [40, 40, 40]]);
});

test('each step has the settings that its kernel had when it was recorded', async () => {
  const { gpu, make } = setUp();
  const source = function (a) { return (a[2 * this.thread.x] + a[2 * this.thread.x + 1]) * this.constants.k; };
  const halve = make(source, { dynamicOutput: true });
  const pipeline = gpu.createPipeline(a => {
    for (const size of [4, 2, 1]) a = halve.setOutput([size]).setConstants({ k: size })(a);
    return a;
  });
  const ones = Array(8).fill(1);
  assert.deepEqual(plain(await pipeline(ones)), [64]);
  assert.deepEqual(plain(await pipeline(ones)), [64]);
});

test('a kernel that has been destroyed is refused, as in a direct call', NOT_IN_CPU_MODE, async () => {
  const { gpu, shift } = setUp();
  const pipeline = gpu.createPipeline(a => shift(a, 1));
  await pipeline([1, 2, 3]);
  shift.destroy();
  await assert.rejects(pipeline([1, 2, 3]), /the kernel has been destroyed/);
});

test('a texture that is a constant of a kernel is read as it is at each call', NOT_IN_CPU_MODE, async () => {
  const { gpu, make } = setUp();
  const fill = make(n => n, { pipeline: true });
  const reader = make(() => this.constants.t[0], { output: [1], constants: { t: fill(1) } });
  const pipeline = gpu.createPipeline(() => reader());
  const first = pipeline();
  fill(2);
  assert.deepEqual(plain([await first, await pipeline()]), [[1], [2]]);
});

test('an argument is read by the type that each kernel declares', NOT_IN_CPU_MODE, async () => {
  const { gpu, make } = setUp();
  const whole = make((n, v) => n + v[0][1], { output: [1], argumentTypes: ['Integer', 'Array1D(2)'] });
  const loose = make((n, v) => n + v[1], { output: [1] });
  assert.deepEqual(plain(await gpu.createPipeline((n, v) => [whole(n, v), loose(n, v)])(1.5, [0, 10])), [[11], [11.5]]);
});

test('random numbers and warnings are those of the same calls made directly', async () => {
  const { gpu, make } = setUp();
  const [direct, recorded] = [0, 1].map(() => make(() => Math.random(), { randomSeed: 3 }));
  assert.deepEqual(await gpu.createPipeline(() => [recorded(), recorded()])(), [direct(), direct()]);
  const sharing = make('n => { const p = [1, 2], q = p; q[0] = n; return p[0]; }');
  const warnings = await warningsFrom(() => gpu.createPipeline(n => [sharing(n), sharing(n)])(1));
  assert.equal(warnings.filter(text => !isAbout64Bits(text)).length, 1);
});

test('misuse rejects with the messages of gpu.js', async () => {
  const { gpu, make, shift } = setUp('async');
  const map = gpu.createKernelMap({}, () => 1, { output: [1] });
  const misuses = [
    [a => shift(a, 1)[0], 'pipeline intermediate results cannot be read during orchestration'],
    [a => shift(a, 1).toArray(), 'pipeline intermediate results cannot be read during orchestration'],
    [a => a + 1, 'pipeline intermediate results cannot be used in arithmetic or conditions during orchestration'],
    [() => Math.random(), /^Math.random\(\) is not allowed during pipeline orchestration; orchestration must be/],
    [a => setUp().shift(a, 1), 'pipelines can only call kernels created by the same GPU instance'],
    [() => make(() => 1, { graphical: true })(), 'graphical kernels are not supported inside pipelines'],
    [() => map(), 'kernel maps are not supported inside pipelines'],
    [a => shift.run(a, 1), /^run\(\) is not supported inside pipelines/],
    [() => 1, 'a pipeline must return a handle, or an Array or plain object of handles'],
    [a => [shift(a, 1), 2], 'a pipeline must return a handle, or an Array or plain object of handles'],
    [async a => [shift(a, 1)], 'a pipeline must return a handle, or an Array or plain object of handles'],
  ];
  for (const [misuse, message] of misuses) await assert.rejects(gpu.createPipeline(misuse)([1, 2, 3]), { message });
  assert.ok(Math.random() < 1);
  assert.throws(() => gpu.createPipeline(), { message: 'createPipeline requires an orchestration function' });
  assert.throws(() => new GPU({ mode: 'dev' }).createPipeline(a => a), /not supported in dev mode/);
});

test('a bad argument or a stray handle rejects, and the pipeline goes on', async () => {
  const { gpu, shift } = setUp();
  let handle;
  const pipeline = gpu.createPipeline(grid => handle = shift(grid, 1));
  await assert.rejects(pipeline(), /argument 'a' is undefined/);
  await assert.rejects(pipeline([1, {}]), /argument 'grid\[1\]' is an object/);
  assert.deepEqual(plain(await pipeline([1, 2, 3])), [2, 3, 4]);
  assert.throws(() => shift(handle, 1), /argument 'a' is a pipeline's handle/);
});

test('destroying lets the calls in flight finish, and refuses later ones', async () => {
  const { gpu, shift } = setUp();
  const pipelines = [0, 1].map(() => gpu.createPipeline(a => shift(a, 1)));
  const inFlight = pipelines[0]([1, 2, 3]);
  pipelines[0].destroy();
  assert.deepEqual(plain(await inFlight), [2, 3, 4]);
  await gpu.destroy();
  for (const pipeline of pipelines) await assert.rejects(pipeline([1]), { message: 'pipeline has been destroyed' });
});
