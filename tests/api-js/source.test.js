// Tests the ways to give a kernel its function, and its added, native and mapped functions.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');

const { GPU } = require('weft-gpu');

const { NOT_IN_CPU_MODE, makeKernel, plain } = require('./support');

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
  const nested = 'function (a = Math.max(1, 2), [b, c] = [1, 2], d) {}';
  assert.deepEqual(makeKernel(nested, [1]).argumentNames, ['a', '(pattern)', 'd']);
});

test('the first call has its arguments counted, and later ones may have more', () => {
  for (const mode of ['gpu', 'cpu']) {
    const kernel = makeKernel((a, b) => a + b, [1], { mode });
    assert.throws(() => kernel(1), /^Error: not enough arguments for kernel: it takes \(a, b\), but was given 1/);
    assert.throws(() => kernel(1, 2, 3), /^Error: too many arguments for kernel/);
    assert.deepEqual([kernel(1, 2)[0], kernel(1, 2, 'spare')[0]], [3, 3]);
    assert.throws(() => kernel(1), /argument|`b`/);
  }
});

test('a parameter with a default may be left out, however it was compiled', () => {
  const sources = [
    'function (a, b = 2) { return a + b; }',
    'function (a, b) { if (b === void 0) { b = 2; } return a + b; }',
    'function (a) { var b = arguments.length > 1 && arguments[1] !== undefined ? arguments[1] : 2; return a + b; }',
  ];
  for (const source of sources) {
    assert.deepEqual([makeKernel(source, [1])(1)[0], makeKernel(source, [1])(1, 5)[0]], [3, 6]);
  }
});

test('what has no text is refused at once', () => {
  assert.throws(() => makeKernel(undefined, [1]), /Missing source parameter/);
  assert.throws(() => makeKernel(5, [1]), /source parameter not a function/);
  assert.throws(() => makeKernel('twice', [1]), /source not a function string/);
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
    makeKernel(CALLS_TWICE, output, { functions: { twice: 'x => x + x' } }),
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

test('a call through a module is refused if two functions have its name, in every form', () => {
  const functions = ['function f(x) { return x + 1; }', 'function f(x) { return x * 10; }'];
  const callees = ['a.f', '(0, a.f)', '_a__WEBPACK_IMPORTED_MODULE_0__.f', '(0, a["f"])', 'lib.a.f'];
  for (const call of [...callees.map(callee => `${callee}(2)`), 'a.f.call(null, 2)', 'a.f.apply(a, [2])']) {
    const source = `function () { return ${call}; }`;
    for (const mode of [undefined, 'dev']) {
      assert.throws(makeKernel(source, [1], { mode, functions }), /`f`, so this call .* ambiguous|'f' is ambiguous/);
      assert.equal(makeKernel(source, [1], { mode, functions: [functions[0], functions[0]] })()[0], 3);
    }
  }
});

test('one name is not called from two modules', () => {
  for (const calls of ['a.twice(1) + b.twice(2)', 'twice(1) + (0, b.twice)(2)']) {
    for (const mode of [undefined, 'dev']) {
      assert.throws(makeKernel(`function () { return ${calls}; }`, [1], { mode, functions: [twice] }), /ambiguous/);
    }
  }
  const source = 'function () { return a.twice(1) + (0, a.twice)(2) + this.twice(3); }';
  assert.equal(makeKernel(source, [1], { functions: [twice] })()[0], 12);
});

test('the later wins a plain call, unless a minifier chose the name', () => {
  const evaluate = text => new Function(`return ${text}`)();
  const written = ['function f(x) { return x + 1; }', 'function f(x) { return x * 10; }'];
  const minified = ['function f(x){return x+1}', 'function f(x){return 10*x}'];
  for (const mode of [undefined, 'dev']) {
    const run = functions => makeKernel('function(){return f(2)}', [1], { mode, functions })()[0];
    assert.deepEqual([written, written.map(evaluate), minified].map(run), [20, 20, 20]);
    assert.throws(() => run(minified.map(evaluate)), /ambiguous/);
  }
  assert.equal(makeKernel('function(){const f=f(2);return f}', [1], { functions: written })()[0], 20);
  const functions = [evaluate(minified[0])];
  assert.throws(makeKernel('function(){const f=f(2);return f}', [1], { functions }), /before its declaration/);
  assert.throws(makeKernel('function(){return(0,n.f)(2)}', [1], { functions }), /ambiguous/);
});

test('a native function outranks an imported one', () => {
  const nativeFunctions = [{ name: 'twice', source: 'function twice(x) { return 7; }' }];
  const kernel = makeKernel('function () { return (0, a.twice)(1); }', [1], { functions: [twice], nativeFunctions });
  assert.equal(kernel()[0], 7);
});

test('only a call that gives a function a name is taken for the wrapper of keepNames', () => {
  const named = 'function(){function a(x){return x+1}n(a,"next");const b=n(n=>a(n)*2,"twice");return b(1)}';
  for (const mode of [undefined, 'dev']) {
    assert.equal(makeKernel(named, [1], { mode })()[0], 4);
    assert.throws(() => makeKernel('function (x) { return n(x, "fast"); }', [1], { mode })(1), /`n`|n is not defined/);
  }
  assert.throws(makeKernel(named, [1], { functions: ['function n(f, mode) { return 1; }'] }), /string/);
});

test('the keys of the argumentTypes of an added function may not have gone astray', NOT_IN_CPU_MODE, () => {
  const run = (source, argumentTypes) =>
    makeKernel('function () { return sum(1.5, 2.25); }', [1]).addFunction(source, { name: 'sum', argumentTypes })()[0];
  const minified = new Function('return function(t,n){return t+n}')();
  assert.equal(run((n, x) => n + x, { n: 'Integer', x: 'Number' }), 3.25);
  assert.equal(run(minified, ['Integer', 'Number']), 3.25);
  assert.equal(run(minified, { count: 'Integer', step: 'Integer' }), 3);
  assert.equal(run(minified, { count: 'Number', step: 'Number' }), 3.75);
  assert.throws(() => run(minified, { count: 'Integer', step: 'Number' }), /argument count .* as an array/);
  assert.throws(() => run(minified, { n: 'Integer' }), /argument n .* as an array/);
});

test('every way of adding a native function, which outranks an added one', () => {
  const [output, mode] = [[1], 'cpu'];
  const functions = ['function twice(x) { return 0; }'];
  const native = { name: 'twice', source: String(twice), returnType: 'Number' };
  const kernels = [
    new GPU({ mode, functions, nativeFunctions: [native] }).createKernel(CALLS_TWICE, { output }),
    new GPU({ mode }).addNativeFunction('twice', native.source).createKernel(CALLS_TWICE, { output }),
    new GPU({ mode }).setNativeFunctions([native]).createKernel(CALLS_TWICE, { output }),
    new GPU({ mode }).injectNative(functions[0]).injectNative(native.source).createKernel(CALLS_TWICE, { output }),
    makeKernel(CALLS_TWICE, output, { mode, functions, nativeFunctions: [native] }),
    makeKernel(CALLS_TWICE, output, { mode }).addNativeFunction('twice', native.source, { returnType: 'Number' }),
    makeKernel(CALLS_TWICE, output, { mode }).setNativeFunctions([native]).setNativeFunctions([]),
    makeKernel(CALLS_TWICE, output, { mode }).setInjectedNative(native.source),
  ];
  assert.deepEqual(kernels.map(kernel => kernel()[0]), kernels.map(() => 42));
});

test('a GPU takes no native function once it has a kernel', () => {
  const { gpu } = makeKernel(twice, [1]);
  assert.throws(() => gpu.addNativeFunction('f', 'float f() { return 1.0; }'), {
    message: 'Cannot call "addNativeFunction" after "createKernels" has been called.',
  });
});

test('a mapped function is called by the name in its text, or else by its key', () => {
  const unnamed = function (x) { return x + 1; };
  const source = 'function () { return next(twice(3)); }';
  const run = map => new GPU().createKernelMap(map, source).setOutput([1])();
  const [six, seven] = [Float32Array.of(6), Float32Array.of(7)];
  assert.deepEqual(run({ doubled: twice, next: unnamed }), { result: seven, doubled: six, next: seven });
  assert.deepEqual(run([twice, 'function next(x) { return x + 1; }']), { result: seven, 0: six, 1: seven });
});

test('an empty map gives only the result, and addSubKernel makes a map of any kernel', () => {
  const cell = Float32Array.of(42);
  assert.deepEqual(new GPU().createKernelMap({}, () => 42, { output: [1] })(), { result: cell });
  const kernel = makeKernel(CALLS_TWICE, [1]).addSubKernel({ name: 'twice', source: twice, property: 'kept' });
  assert.deepEqual(kernel(), { result: cell, kept: cell });
});

test('a bad map is refused at once, and leaves no kernel', () => {
  const gpu = new GPU();
  assert.throws(() => gpu.createKernelMap(null, twice), /a kernel map must be an array or an object, but is null/);
  assert.throws(() => gpu.createKernelMap(['x => x'], twice), /subKernel missing "name" property/);
  assert.throws(() => gpu.createKernelMap({ a: 1 }, twice), /function not properly defined/);
  assert.deepEqual(gpu.kernels, []);
  const entry = { name: 'f', property: 'f' };
  assert.throws(() => gpu.createKernel(twice).addSubKernel(entry), /subKernel missing "source" property/);
});

test('a stored kernel has its own settings, unless the caller gives others', () => {
  const stored = makeKernel(CALLS_TWICE, [1], { functions: [twice] }).toJSON();
  const gpu = new GPU({ functions: ['function twice() { return 0; }'] });
  assert.deepEqual(plain(gpu.createKernel(stored)()), [42]);
  assert.deepEqual(plain(gpu.createKernel(stored, { output: [2] })()), [42, 42]);
});
