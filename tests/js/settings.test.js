'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');

const { GPU } = require('weft-gpu');

const engine = require('../../js/engine');
const { COPIES, makeKernel, plain, warningsFrom } = require('./support');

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

test('the settings given are left alone, and unknown ones are ignored', () => {
  const settings = Object.freeze({ output: Object.freeze([1]), colour: 'red' });
  assert.deepEqual(plain(new GPU().createKernel(width, settings)()), [1]);
});

test('the output may be an array, a typed array or an object', () => {
  for (const output of [[2, 1], Int32Array.of(2, 1), { x: 2, y: 1 }]) {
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
    [['4'], /output\[0\] is a string/],
    [[2 ** 40], /too large/],
  ];
  for (const [output, message] of refusals) assert.throws(makeKernel(width, output), message);
  assert.throws(makeKernel(width, [1e6, 1e6]), { code: 'WEFT_ERROR_LIMIT' });
});

test('resizing after a run takes dynamicOutput, except in cpu mode', () => {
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

test('argumentTypes are matched by name, or as a setting in order', () => {
  const subtract = (a, b) => a - b;
  assert.equal(makeKernel(subtract, [1]).setArgumentTypes({ b: 'Integer' })(2.5, 1.25)[0], 1.5);
  assert.equal(makeKernel(subtract, [1], { argumentTypes: { p: 'Integer', q: 'Float' } })(2.5, 1.25)[0], 0.75);
  assert.throws(() => makeKernel(subtract, [1]).setArgumentTypes({ c: 'Float' }), /unable to find argument c/);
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

test('a loop that does not end is stopped, with one warning', async () => {
  const kernel = makeKernel(function (a) {
    let value = a[0];
    while (value > 0) value *= a[0];
    return value;
  }, [1]);
  const warnings = await warningsFrom(() => [kernel([1]), kernel([1])]);
  assert.equal(warnings.length, 1);
  assert.match(warnings[0], /loop/);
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
    [{ argumentTypes: ['Array(5)'] }, /type 'Array\(5\)' is not supported/],
    [{ returnType: 'Array2D(2)' }, /returnType 'Array2D\(2\)' is not supported/],
    [{ precision: 'half' }, /precision 'half' is not supported; use 'single' or 'unsigned'/],
    [{ loopMaxIterations: -1 }, /loopMaxIterations must be a number, 0 or more/],
    [{ randomSeed: 'abc' }, /randomSeed must be a finite number/],
  ];
  for (const [settings, message] of refusals) assert.throws(() => makeKernel(width, [1], settings), message);
});

test('a setting that is not supported is refused, unless it is off', () => {
  assert.throws(() => makeKernel(width, [1], { pipeline: true }), /does not support the 'pipeline' setting/);
  assert.throws(() => makeKernel(width, [1]).setGraphical(true), /does not support the 'graphical' setting/);
  assert.throws(() => new GPU({ context: {} }), /does not support the 'context' setting/);
  const kernel = makeKernel(width, [1], { pipeline: false, canvas: null, nativeFunctions: [] });
  assert.deepEqual(plain(kernel.setGraphical(false)()), [1]);
});
