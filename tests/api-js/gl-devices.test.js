// Tests finding and choosing a GL device, doing without one, and sharing it among threads.
'use strict';

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { test } = require('node:test');
const { Worker } = require('node:worker_threads');

const { GPU } = require('weft-gpu');
const { COPIES, makeKernel, plain } = require('./support');

const PRELUDE = `const { GPU } = require(${JSON.stringify(require.resolve('weft-gpu'))});`;

const runScript = (script, variables) => spawnSync(process.execPath, ['--eval', PRELUDE + script],
  { encoding: 'utf8', env: { ...process.env, ...variables } });

/** Returns what `action` returns in a new process, with these variables in its environment. */
function inProcess(variables, action) {
  const { status, stdout, stderr } = runScript(`console.log(JSON.stringify((${action})()))`, variables);
  assert.equal(status, 0, stderr);
  return JSON.parse(stdout);
}

const copier = settings => new GPU(settings).createKernel(COPIES[1], { output: [2] });

test('every device that is listed as available runs a kernel', () => {
  const available = GPU.listDevices().filter(device => device.available);
  const names = available.map(({ name }) => name);
  assert.deepEqual(names.slice(-2), ['cpu', 'interpreter']);
  assert.match(available.find(({ name }) => name.startsWith('gl')).description, /OpenGL ES 3/);
  for (const device of names) {
    const kernel = copier({ device });
    assert.deepEqual([plain(kernel([1, 2])), kernel.device, kernel.fallbackReason], [[1, 2], device, null]);
  }
});

test('the three GL modes run on GL', () => {
  assert.deepEqual([GPU.isHeadlessGLSupported, GPU.isWebGLSupported, GPU.isWebGL2Supported], [true, false, false]);
  for (const mode of ['headlessgl', 'webgl', 'webgl2']) {
    const kernel = copier({ mode });
    assert.deepEqual([plain(kernel([1, 2])), kernel.fallbackReason], [[1, 2], null]);
    assert.match(kernel.device, /^gl/);
  }
});

test('a device must exist, and suit the mode', () => {
  assert.equal(copier({ mode: 'headlessgl', device: 'gl:0' }).device, 'gl');
  for (const device of ['gl:31', 'gl:', 'gl:x', 'gl:-1', 'vulkan', '']) {
    assert.throws(() => new GPU({ device }), { message: new RegExp(`There is no device \`${device}\``) });
  }
  for (const [mode, device] of [['native', 'gl'], ['cpu', 'gl'], ['dev', 'gl'], ['headlessgl', 'cpu'], ['gpu', 0]]) {
    assert.throws(() => new GPU({ mode, device }), { message: new RegExp(`^mode '${mode}' cannot run on`) });
  }
});

/** Reports which devices were found and chosen. It runs in another process. */
function reportDevices() {
  const kernel = new GPU().createKernel(function () { return this.thread.x + 1; }, { output: [2] });
  const nativeFunctions = [{ name: 'twice', source: 'float twice(float n) { return 2.0 * n; }' }];
  const native = new GPU().createKernel('() => twice(2)', { output: [1], nativeFunctions });
  const attempt = action => {
    try {
      return action();
    } catch (error) {
      return error.message;
    }
  };
  return {
    values: [...kernel()],
    device: kernel.device,
    fallbackReason: kernel.fallbackReason,
    isSupported: GPU.isHeadlessGLSupported,
    listed: GPU.listDevices().find(({ name }) => name === 'gl'),
    byName: attempt(() => new GPU({ mode: 'headlessgl' }).mode),
    native: attempt(() => [native()[0], native.device]),
  };
}

const hasOnlySoftware = GPU.listDevices().every(({ name, description }) =>
  !name.startsWith('gl') || description.includes('llvmpipe'));

test('software GL is chosen only for GLSL, or by WEFT_DEVICE', { skip: !hasOnlySoftware }, () => {
  const chosen = inProcess({ WEFT_DEVICE: 'gpu' }, reportDevices);
  assert.deepEqual([chosen.values, chosen.device, chosen.native], [[1, 2], 'cpu', [4, 'gl']]);
  assert.match(chosen.fallbackReason, /software renderer/);
  const forced = inProcess({ WEFT_DEVICE: 'gl' }, reportDevices);
  assert.deepEqual([forced.values, forced.device, forced.fallbackReason], [[1, 2], 'gl', null]);
});

const LACKS = {
  'a usable libEGL': [folder => ({ LD_LIBRARY_PATH: folder }), /libEGL\.so\.1.*libegl1/],
  'a vendor\'s EGL': [folder => ({ __EGL_VENDOR_LIBRARY_DIRS: folder }), /no driver.*libegl-mesa0/],
  'Mesa\'s drivers': [folder => ({ LIBGL_DRIVERS_PATH: folder }), /libgl1-mesa-dri/, !hasOnlySoftware],
};

for (const [what, [variablesFor, reason, skip]] of Object.entries(LACKS)) {
  test(`without ${what}, the default mode works and headlessgl says what is missing`, { skip }, context => {
    const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'weft-'));
    context.after(() => fs.rmSync(folder, { recursive: true }));
    fs.writeFileSync(path.join(folder, 'libEGL.so.1'), '');
    const found = inProcess({ ...variablesFor(folder), WEFT_DEVICE: '' }, reportDevices);
    assert.deepEqual([found.values, found.device], [[1, 2], 'cpu']);
    assert.deepEqual([found.isSupported, found.listed.available], [false, false]);
    assert.match(found.byName, /^A requested mode of "headlessgl" and is not supported: /);
    for (const text of [found.byName, found.listed.description, found.native]) assert.match(text, reason);
    assert.ok(found.fallbackReason);
  });
}

/** Adds `step` to 100 cells 200 times over, by turns at once and in asyncMode. It also runs in workers. */
async function accumulate(step) {
  const kernels = [false, true].map(asyncMode => new GPU({ mode: 'headlessgl' }).createKernel(
    `function (a) { return a[this.thread.x] + ${step}; }`,
    { output: [100], pipeline: true, immutable: true, asyncMode }));
  let values = Array.from({ length: 100 }, (_, x) => x);
  for (let call = 0; call < 200; call++) values = await kernels[call % 2](values);
  return [...values.toArray()];
}

test('several GPUs and workers use the device at once', async () => {
  const inWorker = async step => {
    const script = `${PRELUDE} (${accumulate})(${step}).then(v => require('worker_threads').parentPort.postMessage(v))`;
    const worker = new Worker(script, { eval: true });
    const [[values]] = await Promise.all([once(worker, 'message'), once(worker, 'exit')]);
    return values;
  };
  const results = await Promise.all([accumulate, accumulate, inWorker, inWorker, inWorker].map((run, at) => run(at)));
  assert.deepEqual(results, results.map((_, step) => Array.from({ length: 100 }, (zero, x) => x + 200 * step)));
});

const START = `
  const gpu = new GPU({ mode: 'headlessgl' });
  const source = 'function (n) { let v = this.thread.x; for (let i = 0; i < n; i++) v = Math.sin(v + i); return v; }';
`;

// Each script leaves the device with work.
const WORK = {
  'while a shader compiles': `${START}
    gpu.createKernel(source, { output: [9], asyncMode: true })(1);`,
  'in the middle of hours of drawing': `${START}
    const kernel = gpu.createKernel(source, { output: [1 << 22], asyncMode: true, pipeline: true });
    for (let call = 0; call < 200; call++) kernel(2000);`,
  'with draws that nothing has waited for': `${START}
    const kernel = gpu.createKernel('n => Math.sin(n + this.thread.x)', { output: [1 << 20], pipeline: true });
    for (let call = 0; call < 5; call++) kernel(call);`,
};

for (const [when, work] of Object.entries(WORK)) {
  const delay = when.includes('middle') ? 300 : 0;

  test(`a process may exit ${when}`, () => {
    const { status, stderr } = runScript(`${work} setTimeout(() => process.exit(3), ${delay});`);
    assert.equal(status, 3, stderr);
  });

  test(`a worker may be ended ${when}, and the device goes on`, async () => {
    const kept = makeKernel(COPIES[1], [2], { mode: 'headlessgl', pipeline: true })([1, 2]);
    const script = `${PRELUDE} ${work}
      setTimeout(() => require('worker_threads').parentPort.postMessage(0), ${delay});`;
    const worker = new Worker(script, { eval: true });
    await once(worker, 'message');
    await worker.terminate();
    assert.deepEqual(plain(copier({ mode: 'headlessgl' })(kept)), [1, 2]);
  });
}
