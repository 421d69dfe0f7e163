// Tests kernel maps, and functions with declared types or in native code.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');

const { GPU } = require('weft-gpu');
const { NOT_IN_CPU_MODE, makeKernel, plain } = require('./support');

function double(n) { return 2 * n; }
function pair(n) { return [n, -n]; }

function makeMap(map, source, output, { mode, ...settings } = {}) {
  return new GPU({ mode }).createKernelMap(map, source, { output, ...settings });
}

function entries(map, read = plain) {
  return Object.fromEntries(Object.entries(map).map(([key, value]) => [key, read(value)]));
}

for (const mode of ['gpu', 'cpu']) {
  test(`${mode}: an entry is what its function last returned in the cell, or 0`, () => {
    const kernel = makeMap({ doubled: double }, function () {
      for (let i = 0; i < this.thread.x; i++) double(i + 1);
      return 9;
    }, [35], { mode });
    const doubled = Array.from({ length: 35 }, (_, x) => 2 * x);
    assert.deepEqual(entries(kernel()), { result: Array(35).fill(9), doubled });
  });

  test(`${mode}: a map may be an array or empty, and its entries may be vectors`, () => {
    const kernel = makeMap([double, pair], () => pair(double(this.thread.y))[1] + 5, [1, 2], { mode });
    assert.deepEqual(entries(kernel()), { result: [[5], [3]], 0: [[0], [2]], 1: [[[0, -0]], [[2, -2]]] });
    assert.deepEqual(entries(makeMap({}, () => 1, [1], { mode })()), { result: [1] });
  });

  test(`${mode}: every entry is resized`, () => {
    const kernel = makeMap({ d: double }, () => double(this.thread.x) + 1, [1], { mode, dynamicOutput: true });
    kernel();
    assert.deepEqual(entries(kernel.setOutput([3])()), { result: [1, 3, 5], d: [0, 2, 4] });
  });

  test(`${mode}: native functions and injected text may be JavaScript`, () => {
    const gpu = new GPU({ mode }).addFunction(function scale(n) { return n; });
    gpu.injectNative('function offset() { return 1; }\nfunction unused() { return nowhere; }');
    gpu.addNativeFunction('scale', 'function scale(n) { return 10 * n + offset(); }', { returnType: 'Number' });
    assert.deepEqual(plain(gpu.createKernel('function () { return scale(2); }', { output: [1] })()), [21]);
  });
}

test('a mapped function that is never called is refused, except in cpu mode', NOT_IN_CPU_MODE, () => {
  assert.throws(() => makeMap({ d: double }, () => 1, [1])(), /SubKernel double never called by kernel/);
  assert.deepEqual(entries(makeMap({ d: double }, () => 1, [1], { mode: 'cpu' })()), { result: [1], d: [0] });
});

test('the textures of a map live and die separately', NOT_IN_CPU_MODE, () => {
  const source = function (a) { return double(a[this.thread.x]) + 1; };
  const kernel = makeMap({ d: double }, source, [2], { pipeline: true, immutable: true });
  const first = kernel([1, 2]);
  first.result.delete();
  const second = kernel(first.d);
  assert.deepEqual(plain(first.d.toArray()), [2, 4]);
  assert.deepEqual(entries(second, texture => plain(texture.toArray())), { result: [5, 9], d: [4, 8] });
  assert.deepEqual(kernel.mappedTextures, [second.d]);

  const mutable = makeMap({ d: double }, source, [2], { pipeline: true });
  const { d } = mutable([1, 2]);
  const snapshot = d.clone();
  assert.equal(mutable([3, 4]).d, d);
  assert.deepEqual(plain([d.toArray(), snapshot.toArray()]), [[6, 8], [2, 4]]);
  assert.throws(() => mutable(d), /Source and destination textures are the same/);
});

test('too many mapped functions are refused', () => {
  const map = Array.from({ length: 64 }, (_, index) => `function f${index}() { return 1; }`);
  assert.throws(() => makeMap(map, () => 1, [1])(), /at most 63 mapped functions/);
});

test('a declared Integer truncates, except in cpu mode', () => {
  const functions = [
    { source: 'function add(a, b) { return a + b; }', settings: { argumentTypes: { b: 'Integer' } } },
    { source: 'function half(n) { return n / 2; }', settings: { returnType: 'Integer' } },
  ];
  const run = mode => plain(makeKernel('() => [add(0.5, -1.75), half(5)]', [1], { mode, functions })());
  assert.deepEqual([run('native'), run('cpu')], [[[-0.5, 2]], [[-1.25, 2.5]]]);
});

test('GLSL is refused on the CPU only if the kernel calls it', () => {
  const nativeFunctions = [{ name: 'twice', source: 'float twice(float n) { return 2.0 * n; } // a function' }];
  const settings = { mode: 'native', nativeFunctions, injectedNative: '#define TWO 2.0' };
  assert.deepEqual(plain(makeKernel('() => 1', [1], settings)()), [1]);
  assert.throws(() => makeKernel('() => twice(1)', [1], settings)(), /`twice`, which is GLSL/);
});

test('a function that is added after the first call takes effect', () => {
  const kernel = makeKernel('() => f()', [1], { functions: ['function f() { return 1; }'] });
  kernel();
  assert.deepEqual(plain(kernel.addFunction('function f() { return 2; }')()), [2]);
});
