// Tests graphical output on real canvases.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');

const { GPU } = require('weft-gpu');
const { plain } = require('../../api-js/support');
const { FLAG, flagOn, newCanvas, shown } = require('./support');

for (const mode of [undefined, 'gpu', 'webgl', 'webgl2', 'webasm', 'cpu', 'dev']) {
  test(`in ${mode ?? 'the default'} mode a picture is on the kernel's canvas, or the one that is given`, async () => {
    for (const canvas of [newCanvas(7, 9), new OffscreenCanvas(7, 9), ...mode === 'dev' ? [] : [undefined]]) {
      const kernel = flagOn({ mode, canvas });
      kernel();
      assert.ok(canvas ? kernel.canvas === canvas : kernel.canvas instanceof HTMLCanvasElement);
      assert.deepEqual(shown(kernel.canvas), FLAG);
      await kernel.gpu.destroy();
    }
  });
}

test('showing a picture reads nothing back', context => {
  const kernel = flagOn({ mode: 'webgl2' });
  const reads = context.mock.method(WebGL2RenderingContext.prototype, 'readPixels');
  kernel();
  assert.deepEqual([shown(kernel.canvas), reads.mock.callCount()], [FLAG, 0]);
  assert.deepEqual([[...kernel.getPixels()], reads.mock.callCount()], [FLAG, 1]);
});

test('a picture stays through later frames, and through other kernels of its GPU', async () => {
  const kernel = flagOn();
  kernel();
  document.body.append(kernel.canvas);
  assert.deepEqual(plain(kernel.gpu.createKernel(() => 3, { output: [300] })()), Array(300).fill(3));
  for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
  assert.deepEqual(shown(kernel.canvas), FLAG);
});

test('an async call shows its picture by the time that it resolves', async () => {
  const kernel = flagOn({ mode: 'async' });
  await kernel();
  assert.deepEqual(shown(kernel.canvas), FLAG);
});

test('a canvas with a 2D context is painted, and so is one whose kernel WebGL cannot run', () => {
  const canvas = newCanvas();
  canvas.getContext('2d');
  const [painter, inDoubles] = [flagOn({ canvas }), flagOn({}, { precision: 'double' })];
  for (const kernel of [painter, inDoubles]) kernel();
  assert.deepEqual([painter.device, shown(canvas)], ['gl', FLAG]);
  assert.deepEqual([inDoubles.device, shown(inDoubles.canvas)], ['cpu', FLAG]);
});

test('two GPUs have two canvases', () => {
  const [flag, black] = [flagOn(), new GPU().createKernel('function () { this.color(0, 0, 0); }', { graphical: true })];
  flag();
  black.setOutput([1, 1])();
  assert.deepEqual([shown(flag.canvas), shown(black.canvas)], [FLAG, [0, 0, 0, 255]]);
});

test('what cannot be drawn on is refused, and other GPUs go on', () => {
  const other = new GPU().createKernel(() => 7, { output: [1] });
  other();
  assert.throws(flagOn({ canvas: { current: newCanvas() } }), /is not a canvas/);
  for (const mode of ['cpu', 'webasm', 'dev']) {
    assert.throws(flagOn({ mode, canvas: newCanvas().getContext('webgl2').canvas }), /has one of another kind/);
  }
  assert.deepEqual(plain(other()), [7]);
});

test('cpu mode paints the canvas of the context that it is given', () => {
  const context = newCanvas().getContext('2d');
  flagOn({ mode: 'cpu', context })();
  assert.deepEqual(shown(context.canvas), FLAG);
});

test('an exported kernel draws on a canvas that has a WebGL 2 context', () => {
  const context = newCanvas(5, 5).getContext('webgl2');
  new Function(`return ${flagOn({ mode: 'cpu' }).toString()}`)()({ canvas: context.canvas, context })();
  assert.deepEqual(shown(context.canvas), FLAG);
});
