// Tests that the default mode makes a WebGL context only when it has a use for one, and does without.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');

const { GPU } = require('weft-gpu');
const { COPIES, makeKernel, plain } = require('../../api-js/support');
const { FLAG, drawFlag, nextEvent, shown } = require('./support');

const contexts = [];
let isBlocked = false;
const { getContext } = HTMLCanvasElement.prototype;
HTMLCanvasElement.prototype.getContext = function (kind, attributes) {
  if (kind !== 'webgl2') return getContext.call(this, kind, attributes);
  const context = isBlocked ? null : getContext.call(this, kind, attributes);
  if (context && !contexts.includes(context)) contexts.push(context);
  return context;
};

const onGpu = (source, settings) => new GPU({ device: 'gpu' }).createKernel(source, { output: [2], ...settings });

test('a program of small jobs makes no context', async () => {
  assert.equal(GPU.isGPUSupported, true);
  const gpu = new GPU();
  const copy = gpu.createKernel(COPIES[1], { output: [2], pipeline: true, immutable: true });
  for (let i = 0; i < 1000; i++) copy([i, 2]).delete();
  const piped = await gpu.createPipeline(a => copy(copy(a)))([3, 4]);
  assert.deepEqual([plain(piped.toArray?.() ?? piped), copy.device, contexts.length], [[3, 4], 'cpu', 0]);
  await gpu.destroy();
});

// Has WebGL's `method` do nothing, and report a lack of memory, while `action` runs.
function withoutMemoryFor(method, action) {
  const { prototype } = WebGL2RenderingContext;
  const [original, { getError }] = [prototype[method], prototype];
  prototype[method] = function () {
    prototype.getError = () => {
      prototype.getError = getError;
      return this.OUT_OF_MEMORY;
    };
  };
  try {
    return action();
  } finally {
    prototype[method] = original;
  }
}

test('a picture for which the GPU has no memory is read by the CPU', () => {
  const canvas = Object.assign(document.createElement('canvas'), { width: 40, height: 40 });
  Object.assign(canvas.getContext('2d'), { fillStyle: 'red' }).fillRect(0, 0, 40, 40);
  const read = new GPU().createKernel(image => image[0][0][0], { output: [1] });
  assert.deepEqual(plain(withoutMemoryFor('texStorage3D', () => read(canvas))), [1]);
});

test('after a loss the CPU takes over, and only what the context alone held is gone', async () => {
  const [copy, keep] = [onGpu(COPIES[1]), onGpu(COPIES[1], { pipeline: true })];
  const texture = keep([5, 6]);
  assert.deepEqual([plain(copy([1, 2])), copy.device], [[1, 2], 'gl']);
  const inFlight = onGpu(COPIES[1], { asyncMode: true })([7, 8]);
  contexts[0].getExtension('WEBGL_lose_context').loseContext();
  assert.deepEqual([plain(copy([3, 4])), copy.device, plain(await inFlight)], [[3, 4], 'cpu', [7, 8]]);
  assert.match(copy.fallbackReason, /lost/);
  assert.throws(() => copy(texture), { code: 'WEFT_ERROR_DEVICE', message: /lost/ });
});

test('a texture whose draw is later found to have failed is never read', () => {
  const settings = { output: [65536] };
  const [copy, keep] = [onGpu(COPIES[1], settings), onGpu(COPIES[1], { ...settings, pipeline: true })];
  for (let i = 0; i < 4; i++) copy(keep(new Float32Array(65536).fill(10)));
  const undrawn = withoutMemoryFor('drawArrays', () => keep(new Float32Array(65536)));
  assert.throws(() => copy(undrawn), { code: 'WEFT_ERROR_DEVICE', message: /lost/ });
});

test('a new GPU computes and draws while the browser blocks WebGL', () => {
  isBlocked = true;
  const copy = onGpu(COPIES[1]);
  assert.deepEqual([plain(copy([1, 2])), copy.device], [[1, 2], 'cpu']);
  assert.match(copy.fallbackReason, /blocked/);
  const draw = makeKernel(drawFlag, [2, 2], { graphical: true });
  draw();
  draw.context.finish();
  assert.deepEqual(shown(draw.canvas), FLAG);
  isBlocked = false;
});

test('a picture is computed while its canvas is lost, and shown again once that is restored', async () => {
  const draw = onGpu(drawFlag, { output: [2, 2], graphical: true });
  draw();
  const pixels = plain(draw.getPixels());
  const loser = contexts.at(-1).getExtension('WEBGL_lose_context');
  loser.loseContext();
  await nextEvent(draw.canvas, 'webglcontextlost');
  draw();
  assert.deepEqual([plain(draw.getPixels()), draw.device], [pixels, 'cpu']);
  await new Promise(resolve => setTimeout(resolve));
  loser.restoreContext();
  await nextEvent(draw.canvas, 'webglcontextrestored');
  draw();
  assert.deepEqual([shown(draw.canvas), draw.device], [FLAG, 'gl']);
});
