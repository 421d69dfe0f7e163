// Tests how a kernel's settings are given, checked, changed and read back.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');

const { GPU, input } = require('weft-gpu');

const engine = require('../../js/engine');
const { COPIES, NOT_IN_CPU_MODE, makeKernel, plain, warningsFrom } = require('./support');

const width = function () { return this.output.x; };

test('setters chain, and the callable mirrors its kernel', () => {
  const kernel = new GPU().createKernel(width);
  assert.deepEqual([kernel.output, kernel.dynamicOutput, kernel.loopMaxIterations], [null, false, 0]);
  assert.equal(kernel.setOutput([2]).setPrecision('single').setDynamicOutput(true), kernel);
  assert.deepEqual([kernel.kernel.output, kernel.precision, kernel.built], [[2], 'single', false]);
  kernel.output = [3];
  assert.deepEqual(plain(kernel.call(null)), [3, 3, 3]);
  assert.deepEqual([kernel.source, kernel.built], [String(width), true]);
});

test('the settings given are left alone, and foreign ones are ignored', () => {
  const settings = Object.freeze({ output: Object.freeze([1]), colour: 'red' });
  assert.deepEqual(plain(new GPU().createKernel(width, settings)()), [1]);
});

test('the output may be an array, a typed array or an object, and its sizes text', () => {
  for (const output of [[2, 1], Int32Array.of(2, 1), { x: 2, y: 1 }, ['2', '1']]) {
    const kernel = makeKernel(width, output);
    assert.deepEqual(kernel.output, [2, 1]);
    assert.deepEqual(plain(kernel()), [[2, 2]]);
  }
});

test('a bad output is refused by the call', () => {
  const refusals = [
    [undefined, /has no output/],
    [[], /1, 2 or 3 dimensions, but has 0/],
    [[1, 1, 1, 1], /1, 2 or 3 dimensions, but has 4/],
    [[0], /output\[0\] is 0, but must be a whole number, 1 or more/],
    [[2, 2.5], /output\[1\] is 2.5/],
    [[NaN], /output\[0\] is NaN/],
    [['four'], /output\[0\] is a string/],
    [[2 ** 40], /too large/],
  ];
  for (const [output, message] of refusals) assert.throws(makeKernel(width, output), message);
  assert.throws(makeKernel(width, [1e6, 1e6]), { code: 'WEFT_ERROR_LIMIT' });
});

test('resizing after a run takes dynamicOutput, except in cpu mode', NOT_IN_CPU_MODE, () => {
  const resize = settings => {
    const kernel = makeKernel(width, [1], settings);
    kernel();
    return plain(kernel.setOutput([2, 1])());
  };
  assert.throws(() => resize({}), { message: 'Resizing a kernel with dynamicOutput: false is not possible' });
  assert.deepEqual(resize({ dynamicOutput: true }), [[2, 2]]);
  assert.deepEqual(resize({ mode: 'cpu' }), [[2, 2]]);
});

test('with the dynamic flags, new sizes compile nothing', () => {
  const kernel = makeKernel(COPIES[1], [100], { dynamicOutput: true, dynamicArguments: true });
  kernel(new Float32Array(100));
  const compiled = engine.compileCount();
  const values = new Float32Array(101).fill(6);
  assert.deepEqual(kernel.setOutput([101])(values), values);
  assert.equal(engine.compileCount(), compiled);
});

test('argumentTypes under a letter that a minifier may have moved are refused', NOT_IN_CPU_MODE, () => {
  const minified = new Function('return function(t,n){return t-n}')();
  const byName = { n: 'Integer', t: 'Number' };
  assert.throws(() => makeKernel(minified, [1], { argumentTypes: byName }), /give argumentTypes as an array/);
  assert.throws(() => makeKernel(minified, [1]).setArgumentTypes({ n: 'Integer' }), /give argumentTypes as an array/);
  assert.equal(makeKernel(minified, [1], { argumentTypes: ['Integer', 'Number'] })(2.5, 1.25)[0], 0.75);
  const compact = new Function('return function(total,n){return total-n}')();
  assert.equal(makeKernel(compact, [1], { argumentTypes: { n: 'Integer' } })(2.5, 1.25)[0], 1.5);
  assert.equal(makeKernel(minified, [1]).setArgumentTypes({ n: 'Float' })(2.5, 1.25)[0], 1.25);
});

test('argumentTypes go by name, or as a setting in order if their keys are not the names', NOT_IN_CPU_MODE, () => {
  const subtract = (a, b) => a - b;
  assert.equal(makeKernel(subtract, [1]).setArgumentTypes({ b: 'Integer' })(2.5, 1.25)[0], 1.5);
  assert.equal(makeKernel(subtract, [1], { argumentTypes: { p: 'Integer', q: 'Float' } })(2.5, 1.25)[0], 0.75);
  assert.equal(makeKernel(subtract, [1], { argumentTypes: { b: 'Integer', a: 'Float' } })(2.5, 1.25)[0], 1.5);
  assert.equal(makeKernel(subtract, [1], { argumentTypes: { b: 'Integer' } })(2.5, 1.25)[0], 1.5);
  assert.throws(() => makeKernel(subtract, [1]).setArgumentTypes({ c: 'Float' }), /unable to find argument c/);
  assert.throws(() => makeKernel(subtract, [1], { argumentTypes: { c: 'Integer' } }), /unable to find argument c/);
  const half = { b: 'Integer', c: 'Float' };
  assert.throws(() => makeKernel(subtract, [1], { argumentTypes: half }), /unable to find argument c/);
  const caller = makeKernel('function () { return f(2.5, 1.25); }', [1]);
  caller.addFunction(subtract, { name: 'f', argumentTypes: { b: 'Integer', a: 'Float' } });
  assert.equal(caller()[0], 1.5);
});

test('returnType is checked, and Integer does not truncate', () => {
  assert.equal(makeKernel(() => 2.5, [1], { returnType: 'Integer' })()[0], 2.5);
  assert.deepEqual(plain(makeKernel(() => [1, 2], [1], { returnType: 'Array(2)' })()), [[1, 2]]);
  assert.throws(makeKernel(() => 1, [1], { returnType: 'Array(3)' }), /'Array\(3\)', but the kernel returns a number/);
});

test('both precisions give float32', () => {
  for (const precision of ['single', 'unsigned']) {
    assert.deepEqual(makeKernel(value => value, [1], { precision })(0.1), Float32Array.of(0.1));
  }
});

test('loopMaxIterations caps a loop silently, and may change at any time', async () => {
  const kernel = makeKernel(function (trips) {
    let count = 0;
    for (let i = 0; i < trips; i++) count++;
    return count;
  }, [1]);
  assert.deepEqual(await warningsFrom(() => {
    assert.equal(kernel(5000)[0], 5000);
    assert.equal(kernel.setLoopMaxIterations(10)(5000)[0], 10);
    assert.equal(kernel.setLoopMaxIterations(Infinity)(5000)[0], 5000);
  }), []);
});

test('cpu mode caps the loops that it does in gpu.js', () => {
  const negativeStart = function () {
    let count = 0;
    for (let i = -10; i < 10; i++) count++;
    return count;
  };
  const run = mode => makeKernel(negativeStart, [1], { mode, loopMaxIterations: 5 })()[0];
  assert.deepEqual([run('gpu'), run('cpu')], [5, 20]);
});

test('randomSeed replays a stream that differs from call to call', () => {
  const seeded = randomSeed => makeKernel(() => Math.random(), [8], { randomSeed });
  const kernel = seeded(42);
  const calls = [kernel(), kernel()];
  assert.notDeepEqual(calls[0], calls[1]);
  assert.deepEqual([kernel.setRandomSeed(42)(), kernel()], calls);
  assert.deepEqual(seeded(42)(), calls[0]);
  assert.notDeepEqual(seeded(0.25)(), seeded(0.5)());
  assert.notDeepEqual(seeded(null)(), seeded(null)());
});

test('a bad setting is refused when it is given', () => {
  const refusals = [
    [{ output: 5 }, /output must be \[x\]/],
    [{ constants: [1] }, /constants must be an object, but is an array/],
    [{ functions: width }, /functions must be an array, but is a function/],
    [{ argumentTypes: ['Array(129)'] }, /type 'Array\(129\)' is not supported/],
    [{ returnType: 'Array2D(2)' }, /returnType 'Array2D\(2\)' is not supported/],
    [{ precision: 'half' }, /precision 'half' is not supported; use 'single' or 'unsigned'/],
    [{ loopMaxIterations: -1 }, /loopMaxIterations must be a number, 0 or more/],
    [{ randomSeed: 'abc' }, /randomSeed must be a finite number/],
  ];
  for (const [settings, message] of refusals) assert.throws(() => makeKernel(width, [1], settings), message);
});

test('each setting reads as unset, and then as given or set', () => {
  const settings = {
    pipeline: [false, true], immutable: [false, true], graphical: [false, true], precision: [null, 'unsigned'],
    constants: [null, { k: 1 }], constantTypes: [null, { k: 'Float' }], argumentTypes: [null, ['Integer']],
    dynamicOutput: [false, true], dynamicArguments: [false, true], loopMaxIterations: [0, 7],
    injectedNative: [null, 'function f() {}'], strictIntegers: [false, true], optimizeFloatMemory: [null, true],
    tactic: [null, 'speed'], fixIntegerDivisionAccuracy: [null, false], useLegacyEncoder: [false, true],
    asyncMode: [false, true], randomSeed: [null, 0], debug: [false, true], returnType: [null, 'Float'],
  };
  for (const [name, [unset, value]] of Object.entries(settings)) {
    const kernel = makeKernel(COPIES[1], [1]);
    assert.equal(kernel[name], unset, name);
    assert.equal(kernel[`set${name[0].toUpperCase()}${name.slice(1)}`](value), kernel);
    assert.deepEqual([kernel[name], makeKernel(COPIES[1], [1], { [name]: value })[name]], [value, value], name);
  }
});

test('false stands for a setting that is not given', () => {
  assert.deepEqual(plain(makeKernel(width, [1], { constants: false, functions: false, tactic: '' })()), [1]);
});

test('a method works apart from its kernel, and may be replaced', () => {
  const kernel = new GPU().createKernel(width);
  const { setOutput } = kernel;
  assert.equal(setOutput([2]), kernel);
  assert.deepEqual(kernel.output, [2]);
  kernel.destroy = () => 'replaced';
  assert.deepEqual([kernel.destroy(), makeKernel(width, [1]).destroy()], ['replaced', undefined]);
});

test('graphical makes the precision unsigned, unless the settings name another', () => {
  assert.equal(makeKernel(width, [1, 1], { graphical: true }).precision, 'unsigned');
  assert.equal(makeKernel(width, [1, 1], { graphical: true, precision: 'single' }).precision, 'single');
  assert.equal(makeKernel(width, [1, 1], { precision: 'single' }).setGraphical(true).precision, 'unsigned');
});

test('building fills in the types and the sizes', NOT_IN_CPU_MODE, () => {
  const kernel = makeKernel(function (a, gain, isOn) { return [a[0], isOn ? gain : 0]; }, [5], {
    constants: { whole: 1, half: 0.5, list: [1] }, constantTypes: { list: 'Array' }, strictIntegers: true,
  });
  const read = () => ['built', 'argumentTypes', 'constantTypes', 'returnType', 'precision', 'threadDim', 'texSize']
    .map(name => kernel[name]);
  assert.deepEqual(read(), [false, null, { list: 'Array' }, null, null, null, null]);
  assert.equal(kernel.build([1], 2, true), undefined);
  assert.deepEqual(read(), [
    true, ['Array', 'Integer', 'Boolean'], { whole: 'Integer', half: 'Float', list: 'Array' }, 'Array(2)', 'single',
    [5, 1, 1], Int32Array.of(2, 3),
  ]);
});

test('types that were inferred follow the calls, and bind none', NOT_IN_CPU_MODE, () => {
  const kernel = makeKernel(function (a, gain) { return a[0] * gain; }, [1], { strictIntegers: true });
  kernel([1], 2);
  assert.equal(kernel(input([3], [1]), 0.5)[0], 1.5);
  assert.deepEqual(kernel.argumentTypes, ['Input', 'Float']);
  const upload = makeKernel(COPIES[1], [1], { pipeline: true });
  kernel(upload([1]), 1);
  assert.deepEqual(kernel.argumentTypes, ['ArrayTexture(1)', 'Integer']);
});

test('texSize is the size of the texture that gpu.js would make', () => {
  const texSize = (output, optimizeFloatMemory) => {
    const kernel = makeKernel(width, output, { optimizeFloatMemory, dynamicOutput: true });
    kernel();
    return kernel.texSize.join('x');
  };
  const outputs = [[33], [5, 1], [1, 5], [5, 3], [5, 3, 1], [5, 3, 2]];
  assert.deepEqual(outputs.map(output => texSize(output, false)), ['7x5', '2x3', '1x5', '5x3', '5x3', '5x6']);
  assert.deepEqual(outputs.map(output => texSize(output, true)), ['3x3', '1x2', '1x2', '2x2', '2x2', '4x2']);
});

test('texture and mappedTextures are the latest results', NOT_IN_CPU_MODE, () => {
  const kernel = new GPU().createKernelMap([function same(x) { return x; }], 'function () { return same(1); }', {
    output: [1], pipeline: true,
  });
  assert.deepEqual([kernel.texture, kernel.mappedTextures], [null, null]);
  const results = kernel();
  assert.ok(kernel.texture === results.result && kernel.mappedTextures[0] === results[0]);
});

test('dev mode reads its output as an object', () => {
  assert.deepEqual(makeKernel(width, [4, 2], { mode: 'dev' }).output, { x: 4, y: 2 });
});

test('cpu mode takes its output from a lone texture', NOT_IN_CPU_MODE, () => {
  const texture = makeKernel(COPIES[2], [2, 1], { pipeline: true })([[1, 2]]);
  assert.deepEqual(plain(makeKernel(COPIES[2], undefined, { mode: 'cpu' })(texture)), [[1, 2]]);
});

test('run keeps the result for renderOutput, and exec promises it', NOT_IN_CPU_MODE, async () => {
  const kernel = makeKernel(COPIES[1], [2]);
  assert.equal(kernel.run([1, 2]), undefined);
  assert.deepEqual(kernel.renderOutput(), Float32Array.of(1, 2));
  assert.deepEqual(makeKernel(COPIES[1], [2], { mode: 'cpu' }).run([1, 2]), Float32Array.of(1, 2));
  assert.deepEqual(await kernel.exec([3, 4]), Float32Array.of(3, 4));
  await assert.rejects(kernel.exec('text'), /string/);
});

test('in async mode every fault is a rejection', async () => {
  const kernel = makeKernel(COPIES[1], null, { mode: 'async', asyncMode: false });
  assert.equal(kernel.asyncMode, true);
  await assert.rejects(kernel(), /not enough arguments/);
  await assert.rejects(kernel([2]), /has no output/);
  assert.deepEqual(await kernel.setOutput([1])([2]), Float32Array.of(2));
  kernel.destroy();
  await assert.rejects(kernel([2]), /destroyed/);
  await assert.rejects(kernel.getPixels(), /destroyed/);
});

test('a pipeline leaves its kernels unbuilt', async () => {
  const kernel = makeKernel(COPIES[1], [1], { debug: true });
  assert.deepEqual(plain(await kernel.gpu.createPipeline(values => kernel(values))([3])), [3]);
  assert.deepEqual([kernel.built, kernel.argumentTypes], [false, null]);
});

test('toString without samples goes by the first call', () => {
  const kernel = makeKernel(COPIES[1], [2], { mode: 'cpu' });
  assert.throws(() => kernel.toString(), /not enough arguments/);
  kernel([1, 2]);
  assert.deepEqual(plain(new Function(`return ${kernel}`)()({})([3, 4])), [3, 4]);
});

test('debug logs the code at the first call', t => {
  const log = t.mock.method(console, 'log', () => {});
  const kernel = makeKernel(function () { return Math.sqrt(this.thread.x); }, [2], { debug: true });
  kernel();
  kernel();
  assert.equal(log.mock.callCount(), 1);
  assert.match(log.mock.calls[0].arguments[0], /sqrt/);
});

test('deprecated settings and methods work, and each warns', NOT_IN_CPU_MODE, t => {
  const warn = t.mock.method(console, 'warn', () => {});
  const given = settings => makeKernel(width, [1], settings);
  const uses = [
    [() => given({ floatOutput: true }).precision, 'single'],
    [() => given({ floatOutput: false }).precision, 'unsigned'],
    [() => given({ outputToTexture: true }).pipeline, true],
    [() => given({ outputImmutable: true }).immutable, true],
    [() => given({ floatTextures: true }).optimizeFloatMemory, true],
    [() => 'floatTextures' in given({ floatTextures: true }), false],
    [() => given().setDimensions([3]).output, [3]],
    [() => given().setOutputToTexture(true).pipeline, true],
    [() => given({ canvas: { id: 1 } }).getCanvas(), { id: 1 }],
    [() => given().getWebGl().getError(), 0],
    [() => given().setHardcodeConstants(true).dynamicOutput, true],
    [() => given().setHardcodeConstants(true).dynamicArguments, true],
    [() => given().setWarnVarUsage(true)()[0], 1],
    [() => given().setFloatTextures(true)()[0], 1],
  ];
  for (const [use, expected] of uses) assert.deepEqual(use(), expected, String(use));
  assert.equal(warn.mock.callCount(), uses.length);
  for (const call of warn.mock.calls) assert.match(call.arguments[0], /^You are using a deprecated (setting|method) "/);
});
