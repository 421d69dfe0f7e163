// Tests that no setting is dropped in silence.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');

const { GPU } = require('weft-gpu');
const { RECEIVERS } = require('../../js/settings/names');
const { SETTING_NAMES } = require('../../js/settings/settings');
const { MODES, plain, warningsFrom } = require('./support');

const gpu = new GPU({ mode: 'cpu' });
const one = () => 1;
const half = function half(v) { return v / 2; };
const make = settings => gpu.createKernel(one, { output: [1], ...settings });

/** Each place that takes settings, with a near miss there and the name that it misses. */
const PLACES = [
  [settings => new GPU(settings), 'precison', 'precision'],
  [make, 'reduction', 'reduce'],
  [settings => gpu.createKernel(make().toJSON(), settings), 'ouput', 'output'],
  [settings => gpu.createKernelMap([half], one, settings), 'constant', 'constants'],
  [settings => gpu.createKernelMap({ half: { source: half, settings } }, one), 'argTypes', 'argumentTypes'],
  [settings => new GPU().addFunction(half, settings), 'returntype', 'returnType'],
  [settings => new GPU().addNativeFunction('f', 'float f() { return 1.; }', settings), 'returnTypes', 'returnType'],
  [settings => new GPU({ functions: [{ source: half, ...settings }] }), 'Name', 'name'],
  [settings => make().addFunction(half, settings), 'argumentType', 'argumentTypes'],
  [settings => make().setFunctions([{ source: half, settings }]), 'argument_types', 'argumentTypes'],
  [settings => gpu.createPipeline(one, settings), 'consts', 'constants'],
  [settings => gpu.scan([1], settings), 'inclusive', 'exclusive'],
  [settings => gpu.compact([1], [1], settings), 'async', 'asyncMode'],
  [settings => gpu.sort([1], settings), 'progress', 'onProgress'],
  [settings => gpu.argsort([1], settings), 'pipline', 'pipeline'],
  [settings => gpu.upload([1]).toArray(settings), 'flatten', 'flat'],
];

test('every place refuses a near miss and a setting of another place, and passes over foreign names', () => {
  for (const [use, miss, name] of PLACES) {
    assert.throws(() => use({ [miss]: true }), { message: new RegExp(`no setting '${miss}'; did you mean '${name}'`) });
    const misplaced = name === 'exclusive' ? 'reduce' : 'exclusive';
    assert.throws(() => use({ [misplaced]: true }), { message: new RegExp(`^'${misplaced}' is a setting of`) });
    use({ label: 'mine', [misplaced]: false, [miss]: undefined });
  }
});

test('a kernel takes every one of its settings', () => {
  assert.deepEqual([...RECEIVERS.kernel.names].sort(), [...SETTING_NAMES, 'mode', 'device'].sort());
});

test('near misses of many kinds give the real name', () => {
  const misses = {
    output: ['outputs', 'Output', 'outptu'], constants: ['constnats', 'const'], functions: ['function', 'funcs'],
    pipeline: ['pipline', 'pipelined', 'pipe'], graphical: ['graphic', 'graphics'], immutable: ['imutable', 'mutable'],
    loopMaxIterations: ['maxIterations', 'maxLoopIterations', 'loopMaxIteration', 'loop_max_iterations', 'loopMaxIter'],
    dynamicArguments: ['dynamicArgs'], dynamicOutput: ['dynamicOutputs'], randomSeed: ['seed'], reduce: ['reducer'],
    reduceAxis: ['axis', 'reductionAxis', 'reduceAxes'], outputType: ['outType'], flat: ['falt'], signal: ['singal'],
    argumentTypes: ['argumentsTypes'], onProgress: ['onprogress'], precision: ['percision', 'precise'],
  };
  for (const [name, spellings] of Object.entries(misses)) {
    const message = new RegExp(`did you mean '${name}'`);
    for (const miss of spellings) assert.throws(() => make({ [miss]: 1 }), { message }, miss);
  }
});

test('the names that gpu.js has, and ordinary words, are harmless', () => {
  const names = [
    'argumentNames', 'argumentSizes', 'pluginNames', 'plugins', 'poolSize', 'validate', 'signature', 'checkContext',
    'onRequestFallback', 'onRequestSwitchKernel', 'dimensions', 'hardcodeConstants', 'wraparound', 'warnVarUsage',
    'floatOutputForce', 'webGl', 'gpu', 'source', 'name', 'id', 'type', 'title', 'description', 'width', 'height',
    'size', 'input', 'model', 'node', 'code', 'float', 'flag', 'content', 'iterations', 'learningRate', 'outputLabel',
    'canvasId', 'debugName', 'timeline', 'constraints', 'version', 'comment', 'data', 'options', '', '_',
  ];
  for (const name of names) assert.deepEqual(plain(make({ [name]: 1 })()), [1], name);
  assert.deepEqual(plain(make({ argumentNames: [], argumentsTypes: [] })()), [1]);
});

test('settings may be getters of a class', () => {
  const settings = new class { get output() { return [2]; } }();
  assert.deepEqual(plain(gpu.createKernel(one, settings)()), [1, 1]);
});

test('a kernel may repeat the mode and the device of its GPU, but cannot change them', async () => {
  const shared = { mode: 'cpu', device: 'cpu', output: [1] };
  assert.deepEqual(await warningsFrom(() => new GPU(shared).createKernel(one, shared)()), []);
  assert.match((await warningsFrom(() => make({ mode: 'webasm' })))[0], /mode of its GPU, 'cpu'/);
  assert.throws(() => make({ device: 'gl' }), /'device' is a setting of a GPU/);
});

for (const mode of MODES) {
  test(`${mode}: the precision of a GPU is that of its kernels, uploads and scans`, () => {
    const doubles = new GPU({ mode, precision: 'double' });
    const source = function (a) { return a[0] + 1e-10; };
    const kernel = doubles.createKernel(source, { output: [1] });
    assert.deepEqual(kernel(doubles.upload([0.1])), Float64Array.of(0.1 + 1e-10));
    assert.equal(kernel.toJSON().settings.precision, 'double');
    assert.deepEqual(doubles.createKernel(source, { output: [1], precision: 'single' })([1]), Float32Array.of(1));
    assert.deepEqual(doubles.scan(Float32Array.of(2 ** 24, 1)), Float64Array.of(2 ** 24, 2 ** 24 + 1));
  });
}

test('a GPU hands on the settings that tune a kernel, and refuses those that shape its result', () => {
  const kernel = new GPU({ tactic: 'speed', loopMaxIterations: 7, dynamicOutput: true }).createKernel(one);
  assert.deepEqual([kernel.tactic, kernel.loopMaxIterations, kernel.dynamicOutput], ['speed', 7, true]);
  assert.throws(() => new GPU({ precision: 'half' }), /precision 'half' is not supported/);
  assert.throws(() => new GPU({ pipeline: true }), /'pipeline' is a setting of a kernel.* but not of a GPU/);
});

test('a kernel map cannot have the key of its own result, nor one key twice', () => {
  assert.throws(() => gpu.createKernelMap({ result: half }, one), /cannot have the key 'result'/);
  assert.throws(() => make().addSubKernel({ source: half, property: 'result' }), /cannot have the key 'result'/);
  const mapped = gpu.createKernelMap([half], one);
  assert.throws(() => mapped.addSubKernel({ source: half, property: '0' }), /the key '0' twice/);
});
