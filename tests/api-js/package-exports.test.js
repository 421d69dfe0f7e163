// Tests what the package exports besides GPU: the kernel classes, alias and utils.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');

const weft = require('weft-gpu');

const { COPIES, NEEDS_NODE, hasWebGl, makeKernel, plain } = require('./support');

const { CPUKernel, GLKernel, GPU, HeadlessGLKernel, Kernel, WebAssemblyKernel, alias, input, utils } = weft;

const EXPORTS = [
  'CPUKernel', 'GLKernel', 'GPU', 'HeadlessGLKernel', 'Input', 'Kernel', 'Texture', 'WebAssemblyKernel',
  'WebGL2Kernel', 'WebGLKernel', 'WebGPUBufferResult', 'WebGPUContext', 'WebGPUKernel', 'alias', 'default',
  'input', 'plugins', 'utils',
];

function add(a, b) {
  return a + b;
}

test('require and import give the same objects, and the default is the GPU class', NEEDS_NODE, async () => {
  const imported = await import('weft-gpu');
  assert.ok(weft === GPU && imported.default === GPU);
  assert.deepEqual([Object.keys(weft).sort(), Object.keys(imported).sort()], [EXPORTS, EXPORTS]);
  for (const name of EXPORTS) assert.equal(imported[name], weft[name]);
  assert.ok(weft.plugins.mathRandom);
});

test('the kernel classes have gpu.js\'s hierarchy and modes', () => {
  const classes = {
    CPUKernel: ['Kernel', 'cpu'], WebAssemblyKernel: ['Kernel', 'webasm'], WebGPUKernel: ['Kernel', 'webgpu'],
    GLKernel: ['Kernel', 'gpu'], WebGLKernel: ['GLKernel', 'gpu'], WebGL2Kernel: ['WebGLKernel', 'gpu'],
    HeadlessGLKernel: ['WebGLKernel', 'gpu'],
  };
  for (const [name, expected] of Object.entries(classes)) {
    assert.deepEqual([Object.getPrototypeOf(weft[name]).name, weft[name].mode], expected);
  }
});

test('the kernel classes say what they support', () => {
  const names = ['CPUKernel', 'WebAssemblyKernel', 'WebGPUKernel', 'WebGLKernel', 'WebGL2Kernel', 'HeadlessGLKernel'];
  const supported = names.map(name => weft[name].isSupported);
  assert.deepEqual(supported, [true, true, GPU.isWebGPUSupported, hasWebGl, hasWebGl, GPU.isHeadlessGLSupported]);
  assert.deepEqual(CPUKernel.features, { kernelMap: true, isIntegerDivisionAccurate: true });
  const { features } = new GPU().Kernel;
  assert.ok(features.kernelMap && features.channelCount >= 1 && features.maxTextureSize >= 4096);
  assert.equal(features.highFloatPrecision.precision, 23);
});

test('a kernel may be made from its class', () => {
  for (const Class of [CPUKernel, WebAssemblyKernel, HeadlessGLKernel]) {
    const kernel = new Class(String(add), { output: [1] });
    kernel.build(1, 2);
    kernel.run(3, 4);
    assert.deepEqual([kernel.gpu, kernel.renderOutput()], [null, Float32Array.of(7)]);
    assert.deepEqual([kernel instanceof Kernel, kernel instanceof GLKernel], [true, Class === HeadlessGLKernel]);
    kernel.destroy();
  }
  if (GPU.isWebGPUSupported) return;
  assert.throws(() => new weft.WebGPUKernel(String(add)), /A requested mode of "webgpu" and is not supported/);
});

test('alias makes a real function with another name', () => {
  const { method } = { method(a, b) { return a + b; } };
  for (const source of [add, String(add), method, (a, b = 1) => a + b, 'function (a, /* ) */ b) { return a + b; }']) {
    const sum = alias('sum', source);
    assert.deepEqual([sum.name, sum(1, 2)], ['sum', 3]);
    assert.equal(makeKernel('() => sum(4, 5)', [1], { functions: [sum] })()[0], 9);
  }
});

test('an alias must be an identifier, of a function', () => {
  assert.throws(() => alias('a() {}; function b', add), /an alias must be an identifier/);
  assert.throws(() => alias('sum', 5), /cannot make an alias/);
  assert.throws(() => alias('sum', 'add'), /the text is not a function/);
});

test('getMinifySafeName reads the name from the text', () => {
  const references = [() => add, () => { return add; }, function () { return add; }, 'function(){c.s[0]++;return add}'];
  for (const reference of references) assert.equal(utils.getMinifySafeName(reference), 'add');
  for (const reference of [() => utils.isArray, () => 1, () => add(), 'add']) {
    assert.throws(() => utils.getMinifySafeName(reference), /^Error: Unrecognized function type\./);
  }
});

test('utils takes the text of a function apart', () => {
  const text = 'function add(a, b) { return a + b; }';
  assert.deepEqual([utils.isFunction(add), utils.isFunction(text)], [true, false]);
  assert.deepEqual([text, add, '() => 1'].map(utils.isFunctionString), [true, false, false]);
  assert.deepEqual([text, 'function () {}'].map(utils.getFunctionNameFromString), ['add', null]);
  assert.equal(utils.getFunctionBodyFromString(text), ' return a + b; ');
  assert.deepEqual(utils.getArgumentNamesFromString(text), ['a', 'b']);
});

test('utils describes values', () => {
  const texture = makeKernel(COPIES[2], [2, 1], { pipeline: true })([[1, 2]]);
  const values = [1, true, [], new Uint8Array(1), input([1], [1]), texture, new class ImageData {}(), {}];
  assert.deepEqual(values.map(value => utils.getVariableType(value)), [
    'Float', 'Boolean', 'Array', 'Array', 'Input', 'ArrayTexture(1)', 'ImageData', 'Unknown',
  ]);
  assert.deepEqual([utils.getVariableType(1, true), utils.getVariableType(0.5, true)], ['Integer', 'Float']);
  assert.deepEqual([[], { length: 1 }, {}, null].map(utils.isArray), [true, true, false, false]);
  for (const grid of [[[1, 2]], input([1, 2], [2, 1]), texture]) {
    assert.deepEqual(utils.getDimensions(grid), Int32Array.of(2, 1));
    assert.deepEqual(utils.getDimensions(grid, true), Int32Array.of(2, 1, 1));
  }
  assert.throws(() => utils.getDimensions(3), /Unknown dimensions of 3/);
  assert.equal(utils.systemEndianness(), require('node:os').endianness());
});

test('utils reshapes arrays', () => {
  const flat = new Float32Array(4);
  utils.flattenTo([[[1], [2]], [Float32Array.of(3), [4]]], flat);
  assert.deepEqual(plain(flat), [1, 2, 3, 4]);
  assert.deepEqual(utils.splitArray(flat, 2), [Float32Array.of(1, 2), Float32Array.of(3, 4)]);
  const pixels = Uint8ClampedArray.of(1, 2, 3, 4, 5, 6, 7, 8);
  assert.deepEqual(utils.flipPixels(pixels, 1, 2), Uint8ClampedArray.of(5, 6, 7, 8, 1, 2, 3, 4));
  assert.equal(pixels[0], 1);
});
