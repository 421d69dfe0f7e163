// Tests long chains of branches, which are compiled differently from short ones.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');

const { GL_MODE, NEEDS_ADDON, NEEDS_GL, makeKernel, plain } = require('./support');

const each = (count, write) => Array.from({ length: count }, (_, i) => write(i)).join('\n');

// Each gives the statements of a kernel, in which `v` is the cell's element of `a`.
const CHAINS = {
  'else if that returns': n => `${each(n, i => `if (v < ${i}) return ${i * 7 % 13}; else`)} return -1;`,
  'else if that assigns': n => `let p = 0, q = 0.5;
    ${each(n, i => `if (v < ${i}) ${i % 3 ? `p = ${i}` : `q = a[${i % 11}]`}; else`)} p = q = 1; return p + q;`,
  'else if in braces': n => `let p = 0;
    ${each(n, i => `if (v < ${i}) p = ${i % 9}; else {`)} ${'}'.repeat(n)} return p;`,
  'nested if': n => `let p = -1; ${each(n, i => `if (v > ${i}) { p = ${i % 9};`)} ${'}'.repeat(n)} return p;`,
  '?:': n => `return ${each(n, i => `v < ${i} ? a[x + ${i % 5}] :`)} -1;`,
  'if that returns': n => `${each(n, i => `if (a[x + ${i % 3}] === ${i}) return v * ${i};`)} return -1;`,
  switch: n => `let p = -1; switch (v) { ${each(n, i => `case ${i}: p = ${i % 11}; break;`)} } return p;`,
  'else if in a loop': n => `let p = 0; for (let k = 0; k < 3; k++) {
    ${each(n, i => `if (v + k < ${i}) ${['continue', 'break', 'return -p'][i % 50] ?? `p += ${i}`}; else`)} p--;
    p = p * 2 & 1023; } return p;`,
};

const sourceOf = statements => `function (a) { const x = this.thread.x, v = a[x]; ${statements} }`;

const CELLS = 150;
const elements = Float32Array.from({ length: CELLS + 5 }, (_, i) => i * 37 % 131 - 2);

for (const [name, write] of Object.entries(CHAINS)) {
  for (const mode of ['native', 'cpu', GL_MODE]) {
    test(`${name} gives JavaScript's answer in ${mode} mode`, mode === GL_MODE ? NEEDS_GL : {}, () => {
      for (const length of [30, 120]) {
        const source = sourceOf(write(length));
        const cell = new Function(`return ${source}`)();
        const expected = Array.from({ length: CELLS }, (_, x) => cell.call({ thread: { x } }, elements) + 0);
        assert.deepEqual(plain(makeKernel(source, [CELLS], { mode })(elements)).map(value => value + 0), expected);
      }
    });
  }

  test(`${name} does not nest more as it grows`, () => {
    const depths = [150, 300].map(length => {
      const ir = makeKernel(sourceOf(write(length)), [CELLS], { mode: 'native' }).emit('ir', elements);
      return Math.max(...ir.match(/^ */gm).map(indent => indent.length));
    });
    assert.equal(depths[1], depths[0]);
  });
}

test('on the CPU, many cheap branches share a basic block', NEEDS_ADDON, () => {
  for (const name of ['else if that returns', 'else if that assigns', '?:', 'switch']) {
    const code = makeKernel(sourceOf(CHAINS[name](400)), [CELLS], { mode: 'native' }).emit('llvm', elements);
    assert.ok(code.match(/^[\w.]+:/gm).length < 200, name);
  }
});

test('a chain of else if is not nesting', () => {
  const kernel = makeKernel(sourceOf(CHAINS['else if that assigns'](3000)), [2], { mode: 'native' });
  assert.deepEqual(plain(kernel([2998, 5000])), [2999.5, 2]);
});
