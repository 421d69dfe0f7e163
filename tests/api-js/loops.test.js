// Tests the limit on a loop's trips. The grids are so large that a test would not finish if one cell did not end the
// launch.
'use strict';

const assert = require('node:assert/strict');
const { describe, test } = require('node:test');

const { GPU } = require('weft-gpu');
const { GL_MODE, NEEDS_GL, isInBrowser, makeKernel, plain, warningsFrom } = require('./support');

const LIMIT = 2 ** 27;

const failureAt = line =>
  ({ code: 'WEFT_ERROR_LIMIT', message: new RegExp(`^This loop .*loopMaxIterations.*\n  at line ${line},`) });

// Each entry has the lines of the body, and the kernel's line that is at fault. No loop stalls with its variables
// unchanged unless its name says so.
const ENDLESS = {
  'a while': [['while (s !== a[0]) s = (s + 1) & 1023;'], 2],
  'a counter that goes the wrong way': [['for (let i = 0; i < 10; i--) s += a[0];'], 2],
  'one in the last cell': [['const isLast = this.thread.x + this.thread.y === 1998;',
    'while (isLast && s !== a[0]) s = (s + 1) & 1023;'], 3],
  'one inside a counted loop': [['for (let i = 0; i < 1000; i++)', 'while (s !== a[0]) s = (s + 1) & 1023;'], 3],
  'one that steps the outer counter': [['for (let i = 0; i < 3; i++)', 'for (let j = 0; j < 3; i++) s += a[j];'], 3],
  'one around a loop that ends': [['outer: while (s !== a[0]) for (let j = 0; ; j = (j + 1) & 1023) {',
    's = (s + 1) & 1023; if (j === 900) continue outer; }'], 2],
  'one at a standstill around a counted loop': [['while (a[0] > 0)', 'for (let i = 0; i < 1000; i++) s += a[i];'], 2],
  'one at a standstill with a slow body': [['for (let t = 2 ** 60 * a[0]; t < 2 ** 61; t += 0.25)',
    's = Math.tan(Math.sinh(Math.atan(s + t)));'], 2],
};

const sourceOf = lines => `function (a) { let s = 0;\n${lines.join('\n')}\nreturn s; }`;

for (const mode of [undefined, 'cpu', GL_MODE]) {
  describe(`in ${mode ?? 'the default'} mode, an endless loop fails the call`, mode === GL_MODE ? NEEDS_GL : {}, () => {
    for (const [name, [lines, line]] of Object.entries(ENDLESS)) {
      const run = () => makeKernel(sourceOf(lines), [1000, 1000], { mode })([0.5]);
      test(name, () => assert.throws(run, failureAt(line)));
    }
  });
}

// Makes `trips` trips, none of them counted, and gives their number modulo 1024.
function spin(trips) {
  let done = 0;
  while ((done ^ trips) !== 0) done = (done + 1) & 0x3fffffff;
  return done & 1023;
}

test('a loop may make as many trips as the limit, with no warning, and no more', async () => {
  const kernel = makeKernel(spin, [1], { mode: 'native' });
  assert.deepEqual(await warningsFrom(() => assert.equal(kernel(LIMIT)[0], 0)), []);
  assert.throws(() => kernel(LIMIT + 1), failureAt(3));
  assert.equal(kernel(5)[0], 5);
});

test('a loopMaxIterations above the limit raises it, and is still a cap', () => {
  const kernel = makeKernel(spin, [1], { mode: 'native', loopMaxIterations: LIMIT + 9 });
  assert.deepEqual([kernel(LIMIT + 5)[0], kernel(LIMIT + 20)[0]], [5, 9]);
  assert.equal(kernel.setLoopMaxIterations(Infinity)(LIMIT + 20)[0], 20);
});

test('nested loops share the limit, and counted trips within an uncounted one count for a sixteenth', () => {
  const run = (lines, ...args) => makeKernel(sourceOf(lines), [1], { mode: 'native' })(Int32Array.from(args))[0];
  const inside = ['for (let i = 0; i < a[0]; i++)', 'for (let j = 0; j * j < a[1]; j++) s = (s + 1) & 1023;'];
  assert.equal(run(inside, 10001, 1e8), 10001e4 % 1024);
  assert.throws(() => run(inside, 14000, 1e8), failureAt(2));
  const around = ['for (let i = 0; i * i < a[0]; i++)', 'for (let j = 0; j < a[1]; j++) s = (s + 1) & 1023;'];
  assert.equal(run(around, 9, LIMIT + 1), 3);
  assert.throws(() => run(around, 1e9, 1e5), failureAt(2));
});

test('an async call and a pipeline are rejected, and work afterwards', async () => {
  const gpu = new GPU();
  const source = sourceOf(['s = a[0];', 'while (s < 1) s *= Math.exp(s);']);
  const kernel = gpu.createKernel(source, { output: [2] });
  const later = gpu.createKernel(source, { output: [2], asyncMode: true });
  for (const call of [later, gpu.createPipeline(a => kernel(kernel(a)))]) {
    await assert.rejects(call([0]), failureAt(3));
    assert.deepEqual(plain(await call([2])), [2, 2]);
  }
  const toTexture = gpu.createKernel(source, { output: [2], pipeline: true });
  assert.throws(() => toTexture([0]), failureAt(3));
  assert.deepEqual(plain(toTexture([2]).toArray()), [2, 2]);
});

test('an exported kernel has the limit too', () => {
  const exported = new Function(`return ${makeKernel(spin, [2]).toString(1)}`)()();
  assert.throws(() => exported(-1), failureAt(3));
  assert.deepEqual(plain(exported(5000)), [904, 904]);
});

test('a loop that is too long for GL fails there, and runs in the default mode', NEEDS_GL, async () => {
  const trips = 2 ** 22 + 2;
  const onGl = makeKernel(spin, [1], { mode: GL_MODE });
  assert.equal(onGl(20000)[0], 20000 % 1024);
  assert.throws(() => onGl(trips), error => failureAt(3).message.test(error.message) && !/device/.test(error.message));

  const gpu = new GPU();
  const kernel = gpu.createKernel(spin, { output: [1] });
  assert.equal(kernel(7)[0], 7);
  if (isInBrowser) assert.equal(kernel.device, 'gl'); // The page hides that its renderer is software.
  assert.equal(kernel(trips)[0], 2);
  assert.equal((await gpu.createKernel(spin, { output: [1], asyncMode: true })(trips))[0], 2);
  const twice = gpu.createKernel(function (a) { return 2 * a[0]; }, { output: [1] });
  assert.equal((await gpu.createPipeline(n => twice(kernel(n)))(trips))[0], 4);
});

const irOf = (body, settings) =>
  makeKernel(`function (a, n) { let s = 0; ${body} return a[s]; }`, [64], { mode: 'native', ...settings })
    .emit('ir', new Float32Array(64), 5000);

test('a loop that is known to end has no test of the limit', () => {
  const loops = [
    'for (let i = 0; i < n; i++) for (const v of a) s ^= v;',
    'for (let i = 0; i < n; i = i + 1 | 0) s ^= i;',
    'for (let i = 0, j = n; i < j; i++, j--) s ^= i & j;',
    'for (let i = 0; i < n; i += 1 + i % 3) s ^= i;',
    'for (let i = 2; i * i <= n; i++) s ^= n % i;',
    'for (let i = 1; i < n; i *= 2) s ^= i;',
    'for (let i = 1; i < n; i <<= 1) for (let j = i; j > 0; j >>= 1) s ^= j;',
    'for (let i = n; i > 0; i = Math.floor(i / 10)) for (let j = 0; j < n; j++) s ^= j;',
  ];
  for (const loop of loops) assert.doesNotMatch(irOf(loop), /report/, loop);
  assert.doesNotMatch(irOf('while (a[s] > 0) while (a[s + 1] > 0) s++;', { loopMaxIterations: 100 }), /report/);
});

test('the steps of a loop that may not end are counted in 32 bits', () => {
  for (const outer of ['', 'for (let i = 0; i < n; i++)']) {
    const ir = irOf(`${outer} { let v = a[this.thread.x] + s; while (v > 1) { v *= a[0]; s++; } }`);
    assert.match(ir, /report/);
    assert.doesNotMatch(ir, /64 =/);
  }
});
