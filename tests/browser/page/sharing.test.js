// Tests several kernels that draw on one canvas.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');

const { GPU } = require('weft-gpu');
const { BLUE, FLAG, GREEN, drawFlag, flagOn, shown } = require('./support');

for (const mode of ['webgl2', 'cpu']) {
  test(`in ${mode} mode async pictures have their own sizes, and never cover a later one`, async () => {
    const gpu = new GPU({ mode });
    const fill = (output, asyncMode) =>
      gpu.createKernel(function () { this.color(0, 0, 1); }, { output, asyncMode, graphical: true });
    const flag = gpu.createKernel(drawFlag, { output: [2, 2], graphical: true, asyncMode: true });
    const [drawn, unfinished] = [flag(), fill([3, 1], false)];
    unfinished.build();
    await drawn;
    assert.deepEqual(shown(gpu.canvas), FLAG);

    const earlier = flag();
    fill([1, 1], false)();
    await earlier;
    assert.deepEqual(shown(gpu.canvas), BLUE);
  });

  test(`in ${mode} mode a kernel of another size reads the canvas that it draws on`, () => {
    const flag = flagOn({ mode });
    flag();
    const corner = function (image) { this.color(image[1][1][0], image[1][1][1], image[1][1][2]); };
    flag.gpu.createKernel(corner, { output: [1, 1], graphical: true })(flag.canvas);
    assert.deepEqual(shown(flag.canvas), GREEN);
  });
}

test('a graphical kernel that gives a texture leaves the canvas alone', () => {
  const flag = flagOn();
  flag();
  flag.gpu.createKernel(drawFlag, { output: [1, 1], graphical: true, pipeline: true })();
  assert.deepEqual(shown(flag.canvas), FLAG);
});
