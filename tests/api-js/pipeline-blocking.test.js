// Tests that a pipeline's steps give the results of the same calls where they are blocked in time, or fused into a
// reduction.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');

const { GPU } = require('weft-gpu');

const sourceOf = body =>
  `function (a, b) { const { x, y, z } = this.thread, { x: w, y: h } = this.output; let s = 0; ${body}; return s; }`;

/** Runs `program` on kernels with these bodies, as a pipeline and as calls, and returns the pipeline's explanation. */
async function compare(output, bodies, program, settings = []) {
  const gpu = new GPU({ device: 'cpu' });
  const make = (body, more) => gpu.createKernel(sourceOf(body), { output, flat: true, randomSeed: 1, ...more });
  const start = make('s = (x * 7 + y * 13 + z * 5) % 101 / 101', { pipeline: true })(0, 0);
  const steps = bodies.map((body, at) => make(body, settings[at]));
  const calls = bodies.map((body, at) => make(body, settings[at] ?? { pipeline: true, immutable: true }));
  const pipeline = gpu.createPipeline(first => program(first, ...steps));
  const expected = program(start, ...calls), explain = async () => {
    assert.deepEqual(await pipeline(start), expected.toArray?.({ flat: true }) ?? expected, bodies.join());
    return pipeline.explain();
  };
  return explain().finally(() => gpu.destroy());
}

// Each step also reads the result before the last, as a wave equation does.
function sweeps(first, ...steps) {
  let [now, before] = [first, first];
  for (let i = 0; i < 19; i++) [now, before] = [steps[i % steps.length](now, before), now];
  return now;
}

const BLOCKED = [
  [[270, 251], 's = (a[y - 1][x] + a[y + 1][x + 1]) / 2 - b[y][x] / 4'],
  [[270, 251], 's = (a[Math.max(y - 3, 0)][x] + b[Math.min(y + 2, h - 1)][x]) / 2',
    's = a[y][w - 1 - x] + Math.random()'],
  [[270, 251], 's = (a[y === 0 ? h - 1 : y - 1][x] + a[(y + 2) % h][x]) / 2'],
  [[260, 256], 'for (let j = -2; j < 3; j++) for (let i = -1; i < 2; i++) s += a[(y + j) & 255][x + i] / 15'],
  [[260, 256], 'for (let j = y - 1; j <= y + 1; j++) s += a[j][x] * Math.sqrt(j + 1) / 40',
    's = b[y + 1][x] - a[y][x]'],
  [[40, 33, 61], 's = (a[z - 1][y][x] + a[z + 1][32 - y][x]) / 2'],
  [[300 * 300],
    'const i = x % 300, j = Math.floor(x / 300); s = (a[(j + 1) % 300 * 300 + i] + a[j * 300 + i - 1]) / 2'],
];

const UNBLOCKED = [
  [[270, 251], 's = a[h - 1 - y][x] / 2 + a[y][x] / 3'],
  [[270, 251], 's = a[(y + 1) % 200][x] / 2 + a[y][x] / 3'],
  [[270, 251], 's = a[0][x] / 2 + a[y + 1][x] / 3'],
  [[260, 260], 's = a[x][y] / 2 + a[y][x] / 3'],
  [[270, 251], 's = a[y + Math.floor(a[y][x] * 200)][x] / 2 + 0.1'],
];

test('steps that read near their own rows are blocked, and others are not', async () => {
  for (const entry of [...BLOCKED, ...UNBLOCKED]) {
    const [output, ...bodies] = entry;
    const isBlocked = /Blocking:/.test(await compare(output, bodies, sweeps));
    assert.equal(isBlocked, BLOCKED.includes(entry), bodies.join());
  }
});

test('a step is fused into the reduction that alone reads it', async () => {
  const bodies = ['s = (a[y][x] - a[y][x + 1]) ** 2', 's = a[y][x] * b[y][x]'];
  for (const reduction of [{ reduce: 'sum' }, { reduce: 'argmax' }, { reduce: 'min', reduceAxis: 'y' }]) {
    const text = await compare([530, 500], bodies, (a, step, total) => total(step(a, a), a), [undefined, reduction]);
    assert.match(text, /later step: 1\n/);
  }
});
