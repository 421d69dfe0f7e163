// Tests native functions in GLSL.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');

const { GPU } = require('weft-gpu');
const { GL_MODE, isInBrowser, makeKernel, plain } = require('./support');

/** `natives` is the text of `f`, or texts by name. */
function build(natives, source, { output = [2], ...settings } = {}) {
  const entries = Object.entries(typeof natives === 'string' ? { f: natives } : natives);
  const nativeFunctions = entries.map(([name, text]) => ({ name, source: text }));
  return makeKernel(source, output, { mode: GL_MODE, nativeFunctions, ...settings });
}

const CALL = 'function () { return f(this.thread.x + 1.5); }';
const run = (natives, source = CALL, settings) => plain(build(natives, source, settings)());
const once = (natives, body, a = 0) => plain(build(natives, `a => { ${body} }`, { output: [1] })(a))[0];

test('arguments are cast to fit, and an int comes back as a number', () => {
  const triple = 'int f(int n) { return 3 * n; }';
  assert.deepEqual(run(triple, 'function () { return f(this.thread.x - 2.5) / 4; }'), [-1.5, -0.75]);
  assert.equal(once('uint f(uint n) { return n + 1u; }', 'return f(0xfffffffd) & 255;'), 254);
  assert.equal(once('int f(int n) { return n % 10; }', 'return f(a);', 16777217), 7);
  assert.deepEqual(once('bool f(bool p) { return !p; }', 'return [f(0.5) === false, f(a)];', false), [1, 1]);
  const mixed = 'ivec2 f(bvec2 p, uvec2 n) { return ivec2(p) - ivec2(n); }';
  assert.deepEqual(once(mixed, 'return f([0, 7], [1.9, 5]);'), [-1, -4]);
});

test('a vector may be a literal, a variable, an array argument, a row or a texture\'s element', () => {
  const flip = 'vec3 f(vec3 v) { return v.zyx; }';
  const texture = makeKernel('() => [1, 2, 3]', [1], { mode: GL_MODE, pipeline: true })();
  assert.deepEqual(once(flip, 'const v = f([3, 2, 1]); v[0] = 5; return f(v);'), [3, 2, 5]);
  assert.deepEqual(once(flip, 'return f(a);', [1, 2, 3]), [3, 2, 1]);
  assert.deepEqual(once(flip, 'return f(a[1]);', [[0, 0, 0], [1, 2, 3]]), [3, 2, 1]);
  assert.deepEqual(once(flip, 'return f(a[0]);', texture), [3, 2, 1]);
});

test('a matrix is a list of columns', () => {
  const text = 'mat2 f(mat2 m) { m[0][1] += 10.0; return m; }';
  assert.deepEqual(once(text, 'const m = f([[1, 2], [3, 4]]); return [...m[0], ...m[1]];'), [1, 12, 3, 4]);
  assert.deepEqual(once(text, 'return f(a)[0];', [[1, 2], [3, 4]]), [1, 12]);
});

test('an overload is chosen by the arguments', () => {
  const text = `float f(int n) { return 0.0; } float f(float n) { return 1.0; } float f(vec2 v) { return 2.0; }
    float f(bool p) { return 3.0; } float f(void) { return 4.0; } float f(mat2 m) { return 5.0; }
    float f(vec4 v) { return 6.0; }`;
  assert.deepEqual(once(text, 'return [f(1), f([1, 2]), f(true), f()];'), [1, 2, 3, 4]);
  assert.deepEqual(once(text, 'return [f([[1, 2], [3, 4]]), f([1, 2, 3, 4])];'), [5, 6]);
});

test('comments, directives, qualifiers and line endings do not hide a function', () => {
  const text = ['\ufeff#version 100', '#extension GL_OES_standard_derivatives : enable', '#ifdef GL_ES',
    'precision mediump float;', '#endif', '#define REAL float', '#define TWICE(v) \\', '  (2.0 * (v))',
    '// float f(vec4 no) { é', 'lowp float g(in float);', '/* } */ mediump REAL',
    'f(const in mediump REAL a /* , b */)', '{ mediump float big = a * 100001.0; return TWICE(g(big)); }',
    'float g(float a) { return a; } // end'].join('\r\n');
  assert.deepEqual(run(text), [300003, 500005]);
  assert.deepEqual(run('#define f(a) (a * 2.0)'), [3, 5]);
});

test('ES 1.00 may use the names that 3.00 took, and overload built-ins', () => {
  const text = `
    float round(float a) { return 100.0; }
    int max(int a, int b) { return -1; }
    mat2 inverse(mat2 m) { return m; }
    struct Pair { float sample, flat; };
    float function(float layout) { return layout; }
    float unused(sampler2D texture) { return texture2D(texture, vec2(0.0)).x; }
    void main() { gl_FragColor = vec4(1.0); }
    float f(float smooth) {
      Pair uint = Pair(smooth, 1.0), case;
      float weft_float0, sum;
      sum += max(uint.sample, 2.0) + float(max(1, 2)) + weft_float0;
      return round(smooth) + function(sum) + inverse(mat2(10.0))[0][0];
    }`;
  assert.deepEqual(run(text), [111, 111.5]);
  assert.deepEqual(run({ trunc: 'float trunc(float a) { return -a; }' }, '() => trunc(2.5)'), [-2.5, -2.5]);
});

test('ES 3.00 works as it is', () => {
  const text = `#version 300 es
    const float table[] = float[](4.0, 5.0);
    float other[] = float[](1.0, 2.0);
    float f(float a) {
      uint n = uint(trunc(a)) << 1;
      switch (n) { case 2u: return table[0] + other[0]; default: return table[table.length() - 1] + round(0.75); }
    }`;
  assert.deepEqual(run(text), [5, 6]);
});

test('the user\'s names and macros do not touch generated code', () => {
  const text = '#define status 1.0\n#define x 2.0\nfloat skip = 3.0;\n' +
    'float f(float v1) { return status + x + skip + v1; }';
  assert.deepEqual(run(text), [7.5, 8.5]);
  assert.deepEqual(run({ x: 'float x(float a) { return a; }' }, 'function () { return x(this.thread.x); }'), [0, 1]);
});

test('texts are included once, after what they mention, and only if they are used', () => {
  const both = `float f(float a) { return g(a) + ONE; }
    float h(float a) { return 10.0 * a; } float extra() { return 100.0; }`;
  const natives = { f: both, h: both, g: 'float g(float a) { return SCALE * a; }', broken: 'float broken( { /* ' };
  const settings = { injectedNative: '#define ONE 1.0\nconst float SCALE = 2.0; float given() { return 1000.0; }' };
  assert.deepEqual(run(natives, '() => f(1) + h(1) + extra() + given()', settings), [1113, 1113]);
});

test('a native function outranks an added one, and is a value like any other', () => {
  const functions = ['function f(n) { return 0; }', 'function apply(g, n) { return g(n); }'];
  assert.deepEqual(run('float f(float a) { return a + 1.0; }', '() => apply(f, 1) + this.f(2)', { functions }), [5, 5]);
});

test('global variables last for one cell, and calls keep their order and their conditions', () => {
  const natives = {
    next: 'float seed = float(threadId.x), count;\nfloat next() { count += 1.0; return seed + count; }',
    skip: '#if 0\nfloat never = 1.0;\n#endif\nvoid skip(float n) { count += n; }',
  };
  const source = 'function () { next(); if (this.thread.x === 1) skip(10); return 100 * next() + next(); }';
  for (const optimizeFloatMemory of [false, true]) {
    assert.deepEqual(run(natives, source, { output: [5], optimizeFloatMemory }), [203, 1314, 405, 506, 607]);
  }
});

test('what gpu.js\'s shader declares is there', () => {
  const text = `float f(float a) {
    return constants_scale * float(uOutputDim.x + modi(threadId.x, 2)) + floor(log10(500.0));
  }`;
  const kernel = build(text, CALL, { constants: { scale: 10 } });
  assert.deepEqual(plain(kernel()), [22, 32]);
  assert.deepEqual(plain(kernel.setConstants({ scale: 0.5 })()), [3, 3.5]);
});

test('a shader error points into the user\'s text', () => {
  const faults = [
    ['/* é\r\n*/ float f(float a) {\r\n  return   a + missing;\r\n}', /missing.*\n.*line 3, column 16 of function f:/],
    ['#if 0\nfloat a = 1.0;\n#endif\nfloat b =\n  nowhere;\nfloat f(float a) { return a; }', /line 5, column 3 /],
    ['float f(float a) {\n  return a;\n\n', /line 2, column 3 /],
    ['float f(float a) { return a; }\n/* open', /line 2/],
    // A browser's compiler does not say where.
    ['float g(float a);\nfloat f(float a) { return g(a); }', isInBrowser ? /g\(\)/ : /`g'.*\n {2}at line 1, column 7 /],
    ['float round(float a) { return a; }\nfloat f(float a) { return round(a, a); }', /round.*\n.*2, column 27 /],
  ];
  for (const [text, message] of faults) assert.throws(() => run(text), { message });
  const injectedNative = '\nfloat g() { return 1; }';
  assert.throws(() => run('float f(float a) { return a; }', CALL, { injectedNative }), /line 2.* the injected text:/);
});

test('a call that cannot be made says why', () => {
  const faults = [
    ['void f(out float a) { a = 1.0; }', /`f`, which takes an `out` parameter.*\n.*line 1, column 8 /],
    ['float f(sampler2D s) { return 1.0; }', /takes a `sampler2D`/],
    ['float f(float a[2]) { return 1.0; }', /takes an array/],
    ['struct S { float a; }; S f(float a) { return S(a); }', /returns a `S`/],
    ['float f(float a, float b) { return a; }', /takes 2 arguments, but is given 1/],
    ['float f(vec2 v) { return v.x; }', /Argument 1 .* is a `vec2`, but it is given a number/],
    ['float g(float a) { return a; }', /added as `f` defines no function of that name/],
  ];
  for (const [text, message] of faults) assert.throws(() => run(text), { message });
  const unused = 'void g(inout float a) { a *= 2.0; } float f(float a) { g(a); return a; }';
  assert.deepEqual(run(unused), [3, 5]);
});

test('the default mode moves a kernel that calls GLSL to a GL device', () => {
  const gpu = new GPU().addNativeFunction('f', 'float f(float a) { return 2.0 * a; }');
  const kernel = gpu.createKernel(CALL, { output: [2] });
  assert.deepEqual(plain(kernel()), [3, 5]);
  assert.match(kernel.device, /^gl/);
});
