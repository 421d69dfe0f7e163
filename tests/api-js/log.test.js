// Tests `console.log` in a kernel.
'use strict';

const assert = require('node:assert/strict');
const { describe, it } = require('node:test');

const { GPU } = require('weft-gpu');
const { MODES, plain } = require('./support.js');

/** Returns the lines that `action` prints. */
async function linesFrom(action) {
  const [lines, { log }] = [[], console];
  console.log = line => lines.push(line);
  try {
    await action();
  } finally {
    console.log = log;
  }
  return lines;
}

function logsEach(a) {
  console.log('a is', a[this.thread.x]);
  return a[this.thread.x] + 1;
}

for (const mode of MODES.filter(name => name === 'native' || name === 'cpu' || name === 'dev')) {
  const gpu = new GPU({ mode });
  const make = (source, output, settings) => gpu.createKernel(source, { output, ...settings });

  describe(mode, () => {
    it('prints the values with the place of the cell', async () => {
      const kernel = make(function (row) {
        const { x, y } = this.thread;
        if (x === 1) console.log('%d%% of', y, row, { on: y > 0, at: [x, null] }, undefined, -0);
        return 0;
      }, [3, 2]);
      assert.deepEqual(await linesFrom(() => kernel([1.5, 2])), [
        'cell [1, 0]: 0% of [ 1.5, 2 ] { at: [ 1, null ], on: false } undefined -0',
        'cell [1, 1]: 1% of [ 1.5, 2 ] { at: [ 1, null ], on: true } undefined -0',
      ]);
    });

    it('prints for a bounded number of cells, at each call', async () => {
      const [kernel, a] = [make(logsEach, [1001]), new Uint8Array(1001).fill(7)];
      for (let call = 0; call < 2; call++) {
        const lines = await linesFrom(() => assert.equal(kernel(a)[1000], 8));
        assert.deepEqual(lines.slice(0, -1), Array.from({ length: 32 }, (_, x) => `cell [${x}]: a is 7`));
        assert.match(lines.at(-1), /^The rest is not shown: a call logs for at most 32 cells and 16384 values/);
      }
    });

    it('prints once for a call that is async, writes or fails', async () => {
      assert.deepEqual(await linesFrom(() => make(logsEach, [1], { asyncMode: true })([3])), ['cell [0]: a is 3']);
      const writer = make(function (a) {
        console.log(++a[0]);
        a[a[0]] = 0;
      }, [1]);
      const a = [0, 0];
      assert.deepEqual(await linesFrom(() => writer(a)), ['cell [0]: 1']);
      assert.deepEqual(await linesFrom(() => assert.throws(() => writer(a), /outside/)), ['cell [0]: 2']);
      const failing = make(function (m) {
        console.log('before');
        const point = m[0] > 0 ? null : { x: 1 };
        return point.x;
      }, [1], { asyncMode: true });
      assert.deepEqual(await linesFrom(() => assert.rejects(failing([1]))), ['cell [0]: before']);
    });

    it('prints for each step of a pipeline', { skip: mode === 'dev' && 'dev mode has no pipelines' }, async () => {
      const kernel = make(logsEach, [1]);
      const pipeline = gpu.createPipeline(a => kernel(kernel(a)));
      const lines = await linesFrom(async () => assert.deepEqual(plain(await pipeline([1])), [3]));
      assert.deepEqual(lines, ['cell [0]: a is 1', 'cell [0]: a is 2']);
    });
  });
}
