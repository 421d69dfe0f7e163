// Builds kernels' GLSL with a C++ compiler and runs it, to stand in for a driver whose compiler has fast math.
'use strict';
const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const { GPU } = require('weft-gpu');

// This is WEFT_SHADER_SECRET, from which a shader computes the zero that its compiler cannot see.
const SECRET = 4;

// A sanitizer's runtime, which CTest may preload into Node, must stay out of the compiler.
const ENVIRONMENT = { ...process.env, LD_PRELOAD: '' };

// A device that is not GL emits the shader for a driver of which nothing is known.
function emitShader(gpu, expression) {
  const source = `function (first, second) {
    const a = first[this.thread.x], b = second[this.thread.x];
    return ${expression};
  }`;
  const operand = Float32Array.of(0.5, 0.5);
  return gpu.createKernel(source, { output: [operand.length] }).emit('glsl', operand, operand);
}

function translate(glsl, index) {
  assert.doesNotMatch(glsl, /weft_words\[\d+\]\.[yzw]|weft_target1/);
  const text = glsl
    .replace(/^(#version|precision|uniform|layout|invariant).*|\/\*.*?\*\//gm, '')
    .replace(/\b\d+(\.\d+(e-?\d+)?|e-?\d+)\b/g, '$&f')
    .replace(/\binout (\w+) /g, '$1 &')
    .replace(/^\w+ weft_\w+\(/gm, 'INLINE $&');
  return `namespace shader${index} {${text}}\n`;
}

// Compiles a kernel for each expression in `a` and `b` into the file `program`. Returns a function that applies one of
// the expressions to a Float32Array for each operand.
function buildShaders(expressions, { command: [compiler, ...flags], dividesByReciprocal }, program) {
  const gpu = new GPU({ mode: 'native' });
  const shaders = expressions.map((expression, index) => translate(emitShader(gpu, expression), index)).join('');
  gpu.destroy();
  const input = `#include "glsl.hpp"
    ${dividesByReciprocal ? shaders.replaceAll(' / ', ' * by_reciprocal() / ') : shaders}
    void (*const shaders[])() = {${expressions.map((_, index) => `shader${index}::main`)}};`;
  const common = ['-std=c++17', '-O2', '-ffast-math', '-fwrapv', '-w', '-I', __dirname];
  execFileSync(compiler, [...common, ...flags, '-o', program, '-x', 'c++', '-'], { input, env: ENVIRONMENT });

  return (expression, [a, b = a]) => {
    const pairs = new Float32Array(2 * a.length).map((_, at) => (at % 2 ? b : a)[at >> 1]);
    const args = [expressions.indexOf(expression), SECRET].map(String);
    return new Float32Array(Uint8Array.from(execFileSync(program, args, { input: pairs, env: ENVIRONMENT })).buffer);
  };
}

module.exports = { buildShaders };
