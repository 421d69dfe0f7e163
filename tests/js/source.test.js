'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');

const { GPU } = require('weft-gpu');

const { makeKernel, plain } = require('./support');

const CALLS_TWICE = 'function () { return twice(21); }';

function twice(value) {
  return 2 * value;
}

test('a kernel may be a function, an arrow, a method or text', () => {
  const { method } = { method(value) { return 2 * value; } };
  for (const source of [twice, value => 2 * value, method, '\n  function (value) { return 2 * value; }']) {
    const kernel = makeKernel(source, [1]);
    assert.deepEqual(plain(kernel(4)), [8]);
    assert.deepEqual(kernel.argumentNames, ['value']);
  }
});

test('argument names are found among comments and defaults', () => {
  assert.deepEqual(makeKernel('function /* (x) */ f(a, // (y)\n b = 2, ) {}', [1]).argumentNames, ['a', 'b']);
});

test('what has no text is refused at once', () => {
  assert.throws(() => makeKernel(undefined, [1]), /Missing source parameter/);
  assert.throws(() => makeKernel(5, [1]), /source parameter not a function/);
  assert.throws(() => makeKernel(twice.bind(null), [1]), /'bound twice' is bound or built in/);
  assert.throws(() => new GPU().addFunction({ name: 'f' }), /function not properly defined/);
});

test('text is not cut short at a NUL', () => {
  assert.throws(makeKernel('() => 1\0 + 1', [1]), /NUL/);
});

test('a fault is thrown by the call, with its position and line', () => {
  const kernel = makeKernel('function () {\n  return 1 + outer;\n}', [1]);
  assert.throws(kernel, {
    code: 'WEFT_ERROR_SOURCE', line: 2, column: 14, message: /outer[^]*constants[^]*return 1 \+ outer;\n.*\^/,
  });
});

test('every way of adding a function', () => {
  const output = [1];
  const kernels = [
    new GPU({ functions: [twice] }).createKernel(CALLS_TWICE, { output }),
    new GPU().addFunction(twice).createKernel(CALLS_TWICE, { output }),
    new GPU().setFunctions([String(twice)]).createKernel(CALLS_TWICE, { output }),
    makeKernel(CALLS_TWICE, output, { functions: [{ source: x => x + x, settings: { name: 'twice' } }] }),
    makeKernel(CALLS_TWICE, output, { functions: Object.values({ twice: x => x + x }) }),
    makeKernel(CALLS_TWICE, output).addFunction('function (x) { return x + x; }', { name: 'twice' }),
    makeKernel(CALLS_TWICE, output).setFunctions([twice]),
  ];
  assert.deepEqual(kernels.map(kernel => kernel()[0]), kernels.map(() => 42));
});

test('a kernel has the functions that its GPU had when it was made', () => {
  const gpu = new GPU();
  const early = gpu.createKernel(CALLS_TWICE, { output: [1] });
  gpu.addFunction(twice);
  assert.throws(early, /twice/);
  assert.equal(early.addFunction(twice)()[0], 42);
});

test('the functions setting replaces those of the GPU, and setFunctions adds to them', () => {
  const gpu = new GPU({ functions: [twice] });
  const functions = ['function other() { return 0; }'];
  assert.throws(gpu.createKernel(CALLS_TWICE, { output: [1], functions }), /twice/);
  assert.equal(gpu.createKernel(CALLS_TWICE, { output: [1] }).setFunctions(functions)()[0], 42);
});

test('of two functions with one name the later wins, even after a call', () => {
  const kernel = makeKernel(CALLS_TWICE, [1], { functions: [twice] });
  kernel();
  assert.equal(kernel.addFunction('function twice(x) { return x; }')()[0], 21);
});
