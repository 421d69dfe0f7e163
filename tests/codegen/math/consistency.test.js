// A float32 Math function gives the same bits for the same operands, however the kernel around it is compiled.
'use strict';
const assert = require('node:assert/strict');
const { after, describe, it } = require('node:test');
const { GPU } = require('../../..');

const gpu = new GPU({ mode: 'native' });
after(() => gpu.destroy());

const run = (body, output, ...args) =>
  gpu.createKernel(`function (a, b) { const { x, y } = this.thread; ${body} }`, { output })(...args);

const ORDINARY = Array.from({ length: 61 }, (_, i) => (i - 20) * 0.37);
const VALUES = Float32Array.of(1e30, ...ORDINARY, NaN, -0, 131072, 131073, -Infinity, -100);
const CALLS = ['exp(v)', 'log(v)', 'sin(v)', 'cos(v)', 'tanh(v)', 'pow(v, 1.7)'].map(call => `Math.${call}`);

for (const call of CALLS) {
  describe(call, () => {
    const ofVectors = () => run(`const v = a[x]; return ${call};`, [VALUES.length], VALUES, 0);

    it('is the same in a scalar as among any neighbours', () => {
      const rows = run(`const v = a[y]; return ${call};`, [16, VALUES.length], VALUES, 0);
      assert.deepEqual(Array.from(rows, row => row[0]), Array.from(ofVectors()));
    });

    it('is the same in a kernel with too many calls to inline', () => {
      const others = Array.from({ length: 40 }, (_, i) => `Math.exp(a[x] + ${i})`).join(' + ');
      const body = `const others = ${others}; const v = a[x]; return [${call}, others];`;
      assert.deepEqual(Array.from(run(body, [VALUES.length], VALUES, 0), pair => pair[0]), Array.from(ofVectors()));
    });
  });
}

it('gives a power exactly when a float32 can hold it', () => {
  const pairs = [[49, 0.5], [16, 0.75], [0.25, -1.5], [2, -126], [2, 127]];
  for (let base = -300; base <= 300; base++) {
    for (let exponent = 0; exponent <= 24 && Math.abs(base) ** exponent <= 2 ** 24; exponent++) {
      pairs.push([base, exponent]);
    }
  }
  const [bases, exponents] = [0, 1].map(i => Float32Array.from(pairs, pair => pair[i]));
  assert.deepEqual(
    run('return Math.pow(a[x], b[x]);', [pairs.length], bases, exponents),
    Float32Array.from(pairs, ([base, exponent]) => base ** exponent),
  );
});
