// Tests the program's own WebGL contexts, lost contexts, and fences.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');

const { GPU } = require('weft-gpu');
const { COPIES, makeKernel, plain } = require('../../api-js/support');
const { FLAG, drawFlag, newCanvas, nextEvent, shown } = require('./support');

const LOST = { code: 'WEFT_ERROR_DEVICE', message: /context has been lost/ };

const copyOn = (gpu, settings) => gpu.createKernel(COPIES[1], { output: [3], ...settings });

test('each mode has its device', () => {
  const devices = { gpu: 'cpu', webgl: 'gl', webgl2: 'gl', webasm: 'cpu', cpu: 'cpu' };
  for (const [mode, device] of [[undefined, 'gl'], ...Object.entries(devices)]) {
    const kernel = copyOn(new GPU({ mode }));
    assert.deepEqual([plain(kernel([1, 2, 3])), kernel.device], [[1, 2, 3], device], mode);
  }
});

test('WebGL 1 is refused by name', () => {
  const context = newCanvas().getContext('webgl');
  assert.throws(() => copyOn(new GPU({ context }))([1]), /context is WebGL 1, and Weft needs WebGL 2/);
  assert.throws(() => copyOn(new GPU({ canvas: context.canvas }))([1]), /such as WebGL 1. Weft needs WebGL 2/);
});

test('kernels run in the program\'s context, whatever state it leaves there', () => {
  const gl = newCanvas().getContext('webgl2', { preserveDrawingBuffer: true });
  const gpu = new GPU({ canvas: gl.canvas, context: gl });
  const [copy, flag] = [copyOn(gpu), gpu.createKernel(drawFlag, { output: [2, 2], graphical: true })];
  for (const values of [[1, 2, 3], [4, 5, 6]]) {
    for (const name of ['BLEND', 'CULL_FACE', 'RASTERIZER_DISCARD', 'SCISSOR_TEST']) gl.enable(gl[name]);
    gl.cullFace(gl.FRONT_AND_BACK);
    gl.scissor(0, 0, 0, 0);
    gl.colorMask(false, false, false, false);
    gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, true);
    gl.pixelStorei(gl.PACK_SKIP_PIXELS, 1);
    gl.bindBuffer(gl.PIXEL_PACK_BUFFER, gl.createBuffer());
    gl.activeTexture(gl.TEXTURE5);
    gl.useProgram(null);
    gl.drawBuffers([gl.NONE]);
    assert.deepEqual(plain(copy(values)), values);
    flag();
    assert.deepEqual([shown(gl.canvas), gl.getError()], [FLAG, 0]);
  }
  assert.ok(copy.context === gl && copy.canvas === gl.canvas);
});

test('destroying a GPU leaves the program\'s context alive', async () => {
  const gpu = new GPU({ context: newCanvas().getContext('webgl2') });
  const { context } = gpu;
  copyOn(gpu)([1]);
  await gpu.destroy();
  assert.equal(context.isContextLost(), false);
});

test('far more GPUs than a page may have contexts all keep working', () => {
  const kernels = Array.from({ length: 50 }, () => copyOn(new GPU()));
  for (const round of [1, 2]) for (const kernel of kernels) assert.deepEqual(plain(kernel([round])), [round, 0, 0]);
});

test('a texture serves a kernel in another context', () => {
  const texture = copyOn(new GPU({ canvas: newCanvas() }), { pipeline: true })([1, 2, 3]);
  assert.deepEqual(plain(copyOn(new GPU({ canvas: newCanvas() }))(texture)), [1, 2, 3]);
});

test('where WebGL is named, a lost context is an error in every use, and a new GPU works', async () => {
  const gpu = new GPU({ mode: 'webgl2' });
  const [copy, later] = [copyOn(gpu), copyOn(gpu, { asyncMode: true })];
  const { canvas, context } = gpu;
  const texture = copyOn(gpu, { pipeline: true })([1, 2, 3]);
  copy([1]);
  const loser = context.getExtension('WEBGL_lose_context');
  const inFlight = later([1]);
  loser.loseContext();
  for (const use of [() => copy([1]), () => texture.toArray(), () => copyOn(gpu)([1])]) assert.throws(use, LOST);
  canvas.addEventListener('webglcontextlost', event => event.preventDefault());
  await Promise.all([nextEvent(canvas, 'webglcontextlost'), assert.rejects(inFlight, { message: /lost/ })]);
  assert.deepEqual(plain(copyOn(new GPU())([4, 5, 6])), [4, 5, 6]);

  await new Promise(resolve => setTimeout(resolve));
  loser.restoreContext();
  await nextEvent(canvas, 'webglcontextrestored');
  assert.throws(() => texture.toArray(), { message: /lost/ });
  assert.deepEqual(plain(copyOn(new GPU({ canvas }))([7, 8, 9])), [7, 8, 9]);
});

test('an async call reads only once its fence has passed', async context => {
  const kernel = makeKernel(COPIES[1], [3], { asyncMode: true });
  await kernel([0]);
  const { prototype } = WebGL2RenderingContext;
  const { clientWaitSync } = prototype;
  let pollsLeft = 5;
  context.mock.method(prototype, 'clientWaitSync', function (...values) {
    return --pollsLeft > 0 ? this.TIMEOUT_EXPIRED : clientWaitSync.apply(this, values);
  });
  const reads = context.mock.method(prototype, 'readPixels');
  const promised = kernel([1, 2, 3]);
  while (pollsLeft > 0) {
    assert.equal(reads.mock.callCount(), 0);
    await new Promise(setImmediate);
  }
  assert.deepEqual(plain(await promised), [1, 2, 3]);
});
