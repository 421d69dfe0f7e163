// Tests the CPU's code for a window that slides down an array, whose loads the rows of a tile share.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');

const { GPU } = require('weft-gpu');
const { compare } = require('./oracle');
const { plain } = require('./support');

const imageOf = (width, height) =>
  Array.from({ length: height }, (_, y) => Float32Array.from({ length: width }, (__, x) => (x * 7 + y * y) % 23 / 3));
const WEIGHTS = Float32Array.from({ length: 40 }, (_, at) => at % 7 - 2.5);

/** The sum is halved at each step, so that it depends on the order of its terms. */
const windowOf = (head, tap) => `function (a, w) {
  const { x, y } = this.thread;
  let sum = y;
  for (${head}) for (let i = -1; i <= 1; i++) sum = sum / 2 + ${tap};
  return sum;
}`;

test('each row of a tile makes its own trips in order, whichever way the loop and the window go', () => {
  for (const head of ['let j = -3; j <= 3; j++', 'let j = 4; j > -2; j--', 'let j = 0; j < 2; j++']) {
    for (const row of ['y + j', 'y - j + 1', 'Math.min(Math.max(y + j, 0), 46)']) {
      const source = windowOf(head, `a[${row}][x + i] * w[j + 3 + i]`);
      const kernel = compare(source, { output: [131, 47] }, [imageOf(131, 47), WEIGHTS]);
      assert.match(kernel.explain(), /Window:/);
    }
  }
});

test('a window may be taller than its array, and the grid may be larger or smaller', () => {
  for (const output of [[128, 9], [128, 30], [200, 61], [40, 45]]) {
    compare(windowOf('let j = -9; j <= 9; j++', 'a[y + j][x + i] * j'), { output }, [imageOf(128, 17), WEIGHTS]);
  }
});

test('weights that are taken in turn by a counter of their own are shared too', () => {
  const kernel = compare(function (a, w) {
    const { x, y } = this.thread;
    let sum = 0, k = 3;
    for (let j = 2; j >= -2; j--) for (let i = -1; i <= 1; i++, k += 2) sum = sum / 2 + a[y + j][x + i] * w[k];
    return sum + k;
  }, { output: [131, 47] }, [imageOf(131, 47), WEIGHTS]);
  assert.match(kernel.explain(), /Window:/);
});

test('a mirrored index is a plain load away from the edges', () => {
  const tap = 'a[46 - Math.abs(46 - Math.abs(y + j))][130 - Math.abs(130 - Math.abs(x + i))]';
  const kernel = compare(windowOf('let j = -2; j <= 2; j++', tap), { output: [131, 47] }, [imageOf(131, 47), WEIGHTS]);
  assert.match(kernel.explain(), / load \(at the border/);
});

test('rows keep their own loops if a read depends on both the row and the trip in another way', () => {
  for (const tap of ['a[y + j][x] * a[2 * y + j][x]', 'a[y + j][x] * w[sum & 7]', 'a[y + j][x] * a[y - j][x]']) {
    const kernel = compare(windowOf('let j = 0; j < 5; j++', tap), { output: [128, 48] }, [imageOf(128, 48), WEIGHTS]);
    assert.doesNotMatch(kernel.explain(), /Window:/);
  }
});

test('the steps of a pipeline that slide windows give what their calls do', async () => {
  const gpu = new GPU({ device: 'cpu' }), image = imageOf(260, 256);
  const step = gpu.createKernel(windowOf('let j = -2; j <= 2; j++', 'a[y + j][x + i] / 4'), { output: [260, 256] });
  const steps = a => step(step(step(a, WEIGHTS), WEIGHTS), WEIGHTS);
  assert.deepEqual(plain(await gpu.createPipeline(steps)(image)), plain(steps(image)));
});
