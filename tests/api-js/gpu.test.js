// Tests the GPU class: its modes, its canvas and context, and the lifetimes of its kernels.
'use strict';

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const { once } = require('node:events');
const { test } = require('node:test');
const { Worker } = require('node:worker_threads');

const { CPUKernel, GPU, HeadlessGLKernel, Texture, WebAssemblyKernel, WebGL2Kernel } = require('weft-gpu');

const engine = require('../../js/engine');
const {
  COPIES, NEEDS_ADDON, NEEDS_NODE, NOT_WITH_WEBGL_OFF, hasWebGl, isInBrowser, makeKernel, plain, warningsFrom,
} = require('./support');

const DefaultKernel = isInBrowser ? WebGL2Kernel : HeadlessGLKernel;

function opens(device) {
  try {
    return Boolean(engine.openDevice(device));
  } catch {
    return false;
  }
}

test('the mode reads as given, or as gpu', () => {
  for (const settings of [undefined, null, {}, { mode: null }, { mode: '' }]) {
    assert.equal(new GPU(settings).mode, 'gpu');
  }
  for (const mode of ['gpu', 'async', 'native', 'webasm', 'cpu', 'dev']) assert.equal(new GPU({ mode }).mode, mode);
});

test('settings that are not an object are ignored, with a warning', async () => {
  const warnings = await warningsFrom(() => assert.equal(new GPU('cpu').mode, 'gpu'));
  assert.deepEqual(warnings, ['settings must be an object, so a string is ignored']);
});

test('an unknown mode is refused, with those that exist', () => {
  for (const mode of ['quantum', 'constructor']) {
    const message = new RegExp(`^A requested mode of "${mode}" and is not supported: use one of 'gpu', `);
    assert.throws(() => new GPU({ mode }), { message });
  }
});

test('a mode that names a device gets it, or says why not', () => {
  for (const [mode, device] of Object.entries({ headlessgl: 'gl', webgl: 'gl', webgl2: 'gl', cuda: 'cuda' })) {
    const message = new RegExp(`^A requested mode of "${mode}" and is not supported: .*${device}`, 'i');
    if (opens(device)) assert.equal(makeKernel(COPIES[1], [1], { mode }).device, device);
    else assert.throws(() => new GPU({ mode }), { message });
  }
});

test('the static flags', async () => {
  const flags = {
    isGPUSupported: true, isKernelMapSupported: true, isSinglePrecisionSupported: true, isWebAssemblySupported: true,
    isHeadlessGLSupported: !isInBrowser && opens('gl'), isWebGPUSupported: isInBrowser && 'gpu' in navigator,
    isWebGLSupported: hasWebGl, isWebGL2Supported: hasWebGl, isCanvasSupported: isInBrowser,
    isOffscreenCanvasSupported: isInBrowser, isGPUHTMLImageArraySupported: hasWebGl,
  };
  assert.deepEqual(Object.fromEntries(Object.keys(flags).map(name => [name, GPU[name]])), flags);
  assert.equal(await GPU.isWebGPUAvailable(), false);
});

test('disableValidation leaves the checks on', () => {
  GPU.disableValidation();
  assert.throws(makeKernel(() => 1, [0]), /output/);
  GPU.enableValidation();
});

test('each mode has its class of kernel', () => {
  const classes = { gpu: DefaultKernel, async: DefaultKernel, webasm: WebAssemblyKernel, cpu: CPUKernel };
  for (const [mode, Class] of Object.entries(classes)) {
    const gpu = new GPU({ mode });
    assert.equal(gpu.Kernel, Class);
    assert.equal(gpu.createKernel(COPIES[1]).kernel.constructor, Class);
  }
  assert.equal(new GPU({ mode: 'dev' }).Kernel, null);
});

test('a GPU takes its canvas and context from its first kernel, and hands them to the rest', () => {
  for (const mode of ['gpu', 'native', 'webasm']) {
    const gpu = new GPU({ mode });
    assert.deepEqual([gpu.canvas, gpu.context], [null, null]);
    const first = gpu.createKernel(COPIES[1], { output: [5] });
    const second = gpu.createKernel(COPIES[1], { canvas: null, context: undefined });
    for (const name of ['canvas', 'context']) assert.ok(gpu[name] === first[name] && gpu[name] === second[name]);
    first([1]);
    if (hasWebGl && mode === 'gpu') assert.equal(gpu.canvas.getContext('webgl2'), gpu.context);
    if (!isInBrowser) assert.deepEqual(gpu.canvas, { width: 2, height: 3 });
    assert.deepEqual([gpu.context.flush(), gpu.context.finish(), gpu.context.getError()], [undefined, undefined, 0]);
  }
});

test('cpu mode has the canvas that it is given, and otherwise one only in a browser', () => {
  const bare = makeKernel(COPIES[1], [1], { mode: 'cpu' });
  const own = isInBrowser ? [bare.canvas, bare.canvas.getContext('2d')] : [undefined, null];
  assert.deepEqual([bare.canvas, bare.context, bare.gpu.canvas, bare.gpu.context], [...own, ...own]);
  const context = {};
  const canvas = { getContext: () => context };
  const kernel = new GPU({ mode: 'cpu', canvas }).createKernel(COPIES[1]);
  assert.ok(kernel.canvas === canvas && kernel.context === context);
});

test('a context outranks the mode, and lets two GPUs share textures', () => {
  const upload = makeKernel(COPIES[1], [2], { pipeline: true });
  const { context } = upload;
  const other = new GPU({ context, mode: 'cpu' });
  assert.deepEqual([other.mode, other.Kernel], ['cpu', DefaultKernel]);
  const kernel = other.createKernel(COPIES[1], { output: [2], pipeline: true });
  const texture = kernel(upload([3, 4]));
  assert.ok(texture instanceof Texture && kernel.context === context);
  assert.deepEqual(plain(texture.toArray()), [3, 4]);
});

test('a context does not carry async mode, and webasm\'s outranks nothing', async () => {
  const contextOf = mode => makeKernel(COPIES[1], [1], { mode }).context;
  const run = settings => new GPU(settings).createKernel(() => 1, { output: [1] })();
  assert.deepEqual(run({ context: contextOf('async') }), Float32Array.of(1));
  assert.deepEqual(await run({ context: contextOf('gpu'), mode: 'async' }).then(plain), [1]);
  assert.equal(new GPU({ context: contextOf('webasm') }).mode, 'webasm');
  assert.equal(new GPU({ context: contextOf('webasm'), mode: 'cpu' }).Kernel, CPUKernel);
});

test('a WebGL context is kept, and any other object is refused', NOT_WITH_WEBGL_OFF, () => {
  const context = isInBrowser ? new globalThis.OffscreenCanvas(1, 1).getContext('webgl2') : { createShader() {} };
  const kernel = new GPU({ context }).createKernel(() => 2, { output: [1] });
  assert.deepEqual([kernel.context, kernel()[0]], [context, 2]);
  assert.throws(() => new GPU({ context: {} }), /^Error: unknown Context/);
});

test('in Node, a picture is not drawn into a WebGL context', { skip: isInBrowser && 'a browser draws there' }, () => {
  const draw = new GPU({ context: { createShader() {} } })
    .createKernel(function () { this.color(1, 0, 0); }, { output: [1, 1], graphical: true });
  assert.throws(() => draw(), /cannot draw into a WebGL context.*getPixels/);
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

test('dev mode lists the callables', async () => {
  const gpu = new GPU({ mode: 'dev' });
  const [first, second] = [1, 2].map(size => gpu.createKernel(COPIES[1], { output: [size] }));
  assert.deepEqual(gpu.kernels, [first, second]);
  first.destroy();
  assert.deepEqual(gpu.kernels, [second]);
  await gpu.destroy();
  assert.deepEqual(gpu.kernels, []);
});

test('in the modes without textures a destroyed kernel still runs', () => {
  for (const mode of ['cpu', 'webasm', 'dev']) {
    const kernel = makeKernel(function () { return this.constants.k; }, [1], { mode, constants: { k: 4 } });
    kernel();
    kernel.destroy();
    assert.deepEqual(plain(kernel()), [4]);
  }
});

test('gpu.destroy destroys its pipelines', async () => {
  const gpu = new GPU();
  const kernel = gpu.createKernel(COPIES[1], { output: [1] });
  const pipeline = gpu.createPipeline(values => kernel(values));
  assert.deepEqual(plain(await pipeline([5])), [5]);
  await gpu.destroy();
  await assert.rejects(pipeline([5]), /pipeline has been destroyed/);
});

test('combineKernels takes kernels, and last a function', () => {
  const gpu = new GPU();
  const double = gpu.createKernel(function (a) { return 2 * a[this.thread.x]; }, { output: [2] });
  const negate = gpu.createKernel(function (a) { return -a[this.thread.x]; }, { output: [2] });
  assert.deepEqual(plain(gpu.combineKernels(double, negate, a => negate(double(a)))([1, 2])), [-2, -4]);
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

test('10,000 kernels, made and destroyed in one loop, hold memory flat', NEEDS_ADDON, () => {
  const script = `
    const gpu = new (require(process.argv[1]))();
    const cycle = count => {
      for (let made = 0; made < count; made++) {
        const kernel = gpu.createKernel(function (a) { return a[this.thread.x]; }, { output: [4096], pipeline: true });
        kernel([made]);
        kernel.destroy();
      }
      gc();
      return process.memoryUsage();
    };
    const [before, after] = [cycle(5000), cycle(10000)];
    console.log(JSON.stringify([after.heapUsed - before.heapUsed, after.rss - before.rss]));`;
  const options = ['--expose-gc', '-e', script, require.resolve('weft-gpu')];
  const [heap, resident] = JSON.parse(execFileSync(process.execPath, options));
  assert.ok(heap < 1 << 20, `the heap grew by ${heap} bytes`);
  // Keeping each kernel's result would take 160 MB.
  assert.ok(resident < 48 << 20, `the process grew by ${resident} bytes`);
});

test('workers run kernels at the same time, and may end with some alive', NEEDS_NODE, async () => {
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
