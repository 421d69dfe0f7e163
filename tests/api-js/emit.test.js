// Tests the formats of kernel.emit.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');

const { isWebAssembly, makeKernel, plain } = require('./support');

const scale = () => makeKernel(function (a) { return a[this.thread.x] * 1.25; }, [2]);

const PORTABLE = {
  ir: /mul %\d+, 1\.25/, lir: /f32x\d+ = mul/, glsl: /^#version 300 es\n[^]*1\.25/, js: /function[^]*1\.25/,
};
const FROM_LLVM = { llvm: /fmul/, asm: /mul/, ptx: /\.entry[^]*mul/ };

for (const [format, pattern] of Object.entries({ ...PORTABLE, ...FROM_LLVM })) {
  const isMissing = format in FROM_LLVM && isWebAssembly;
  test(`'${format}' ${isMissing ? 'is refused' : 'is the code'}, and the kernel still runs`, () => {
    const kernel = scale();
    if (isMissing) assert.throws(() => kernel.emit(format, [0, 0]), new RegExp(format));
    else assert.match(kernel.emit(format, [0, 0]), pattern);
    assert.deepEqual(plain(kernel([4, 8])), [5, 10]);
  });
}

test('a format that is unknown or left out is named', () => {
  assert.throws(() => scale().emit('spirv', [0, 0]), /spirv/);
  assert.throws(() => scale().emit([0, 0]), /emit takes a format/);
});

test('dev mode has no code to give', () => {
  assert.throws(() => makeKernel(() => 1, [1], { mode: 'dev' }).emit('ir'), /dev/);
});
