// Random kernels of the kind that has an interior, against the interpreter, which has none. Sizes and offsets change
// from call to call, so that code which was compiled for one interior meets others.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');

const { GPU, input } = require('weft-gpu');

const COUNT = Number(process.env.WEFT_TEST_KERNELS ?? 60);
const CALLS = 7;

function makeRandom(seed) {
  let state = seed;
  const below = limit => ((state = Math.imul(state, 1664525) + 1013904223 >>> 0) >>> 8) % limit;
  return { below, pick: items => items[below(items.length)] };
}

function makeSource({ below, pick }) {
  const offset = () => pick(['i', 'j', '-i', 'r', '-r', '0', `${below(7) - 3}`, `${below(41) - 20}`, '2 * j', 'i - j']);
  const index = (cell, size) => {
    const at = pick([`${cell} + ${offset()}`, `${cell} + ${offset()}`, `${size} - 1 - ${cell} + ${offset()}`, 'i + r']);
    return pick([
      at, at, `Math.min(Math.max(${at}, 0), ${size} - 1)`, `(${at} + ${size}) % ${size}`, `(${at}) % ${size}`,
      `(${at} < 0 ? 0 : ${at} >= ${size} ? ${size} - 1 : ${at})`, `(${at} < 0 ? ${at} + ${size} : ${at})`,
      `((${at}) & 127)`, `Math.floor((${at}) / 2)`,
    ]);
  };
  const read = () => {
    const [column, row] = [index('x', 'w'), index('y', 'h')];
    const transposed = `a[${index('x', 'h')}][${row}]`;
    return pick([`a[${row}][${column}]`, `flat[(${row}) * w + ${column}]`, transposed, `(${column})`]);
  };
  const edge = () => pick([
    'x === 0', 'y === h - 1', 'x + i < 0', 'x + r >= w', 'y + j <= 1', 'z === 0', 'x !== w - 2', 'x > y + 60', 'j < r',
  ]);
  const loop = name => pick([
    `for (let ${name} = -r; ${name} <= r; ${name}++)`, `for (let ${name} = r; ${name} > -2; ${name}--)`,
    `for (let ${name} = 0; ${name} < 3; ${name} += 2)`, `for (let ${name} = -1; !(${name} > 1); ${name}++)`,
    `for (let ${name} = Math.max(-x, -2); ${name} < Math.min(w - x, 3); ${name}++)`, `for (const ${name} of [r])`,
  ]);
  const step = () => pick([
    `s += ${read()};`, `s += ${read()} * ${read()};`, `if (${edge()}) s -= ${read()}; else s += ${read()};`,
    `if (${edge()} || ${edge()}) ${pick(['continue', 'break', 'return s'])};`,
  ]);
  return `function (a, flat, w, h, r) {
    const { x, y, z } = this.thread;
    let s = 0;
    ${loop('j')} ${loop('i')} { ${step()} ${step()} s += ${read()}; }
    return s;
  }`;
}

/** With NaN on both sides, so that a read outside it shows. */
function makeData({ below }, length) {
  const data = new Float32Array(3 * length).fill(NaN).subarray(length, 2 * length);
  for (let at = 0; at < length; at++) data[at] = 1 + below(50);
  return data;
}

function makeCall(random) {
  const { below, pick } = random;
  const output = [pick([32, 64, 65, 100, 128, 150, 200]), pick([1, 5, 12, 17]), pick([1, 1, 4])];
  const [w, h] = output.map(size => Math.max(size + pick([0, 0, 0, 0, 1, -1, -9, 30]), 1));
  const a = input(makeData(random, w * h), [w, h]);
  return { output, values: [a, makeData(random, w * h - below(2)), w, h, below(4)] };
}

test('the interior gives what the general code does', () => {
  for (let seed = 1; seed <= COUNT; seed++) {
    const random = makeRandom(seed);
    const source = makeSource(random);
    const settings = { dynamicOutput: seed % 3 > 0, dynamicArguments: seed % 3 > 1 };
    const kernels = ['cpu', 'interpreter'].map(device => new GPU({ device }).createKernel(source, settings));
    for (let call = 0; call < (settings.dynamicOutput ? CALLS : 1); call++) {
      const { output, values } = makeCall(random);
      const [actual, expected] = kernels.map(kernel => kernel.setOutput(output)(...values));
      assert.deepEqual(actual, expected, `seed ${seed}, call ${call}: ${source}`);
    }
  }
});
