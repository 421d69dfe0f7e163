// Tests the files in dist/, in pages and in workers.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');

const { FLAG, drawFlag, frameWith, newCanvas, nextEvent, shown } = require('./support');

const MOST_GZIPPED_BYTES = 425e3;

const double = (Class, mode) =>
  [...new Class({ mode }).createKernel(function (a) { return 2 * a[this.thread.x]; }).setOutput([2])([1, 2])];

test('the script is at most 425 kB gzipped', async () => {
  const { body } = await fetch('/dist/weft.js');
  const { size } = await new Response(body.pipeThrough(new CompressionStream('gzip'))).blob();
  assert.ok(size <= MOST_GZIPPED_BYTES, `it is ${size} bytes`);
});

for (const file of ['weft.js', 'gpu-browser.js', 'gpu-browser.min.js']) {
  test(`${file} defines GPU and nothing else, ready for use`, async () => {
    const realm = document.body.appendChild(document.createElement('iframe')).contentWindow;
    const before = Object.getOwnPropertyNames(realm);
    const script = Object.assign(realm.document.createElement('script'), { src: `${origin}/dist/${file}` });
    await nextEvent(realm.document.body.appendChild(script), 'load');
    assert.deepEqual([double(realm.GPU), realm.GPU.GPU], [[2, 4], realm.GPU]);
    assert.deepEqual(Object.getOwnPropertyNames(realm).filter(name => !before.includes(name) && name !== 'GPU'), []);
  });
}

test('the script defines GPU on a page that has a `module` too', async () => {
  const realm = await frameWith('<script>var module = { exports: {} };</script>');
  assert.deepEqual([double(realm.GPU), realm.module.exports], [[2, 4], realm.GPU]);
});

test('a Content Security Policy needs only wasm-unsafe-eval, and is named if it lacks that', async () => {
  const under = more => frameWith(`<meta http-equiv="Content-Security-Policy" content="script-src ${origin} ${more}">`);
  const { GPU: Class } = await under(`'wasm-unsafe-eval'`);
  for (const mode of ['webgl2', 'native', 'cpu']) assert.deepEqual(double(Class, mode), [2, 4]);
  const strict = await under('');
  assert.equal(strict.GPU.isGPUSupported, false);
  assert.throws(() => new strict.GPU(), /must allow 'wasm-unsafe-eval'/);
});

test('the module has the script\'s exports', async () => {
  const module = await import(`${origin}/dist/weft.mjs`);
  assert.deepEqual([Object.keys(module).sort(), double(module.default)], [Object.keys(GPU).sort(), [2, 4]]);
  for (const name of ['GPU', 'Input', 'Texture', 'GLKernel', 'WebGL2Kernel']) assert.equal(module[name].name, name);
});

const WORKERS = {
  classic: `importScripts('${origin}/dist/weft.js');`,
  module: `import { GPU } from '${origin}/dist/weft.mjs';`,
};

for (const [type, preamble] of Object.entries(WORKERS)) {
  test(`a ${type} worker computes on WebGL 2, and draws on the page's canvas`, async () => {
    const text = `${preamble}
      onmessage = async ({ data: canvas }) => {
        const draw = new GPU({ canvas, mode: 'webgl2' }).createKernel(${drawFlag}, { output: [2, 2], graphical: true });
        draw();
        const later = new GPU({ mode: 'webgl2' }).createKernel(() => 7, { output: [1], asyncMode: true });
        postMessage([(${double})(GPU), [...await later()], later.device, draw.device]);
      };`;
    const worker = new Worker(URL.createObjectURL(new Blob([text], { type: 'text/javascript' })), { type });
    const canvas = document.body.appendChild(newCanvas());
    const offscreen = canvas.transferControlToOffscreen();
    worker.postMessage(offscreen, [offscreen]);
    assert.deepEqual((await nextEvent(worker, 'message')).data, [[2, 4], [7], 'gl', 'gl']);
    while (!shown(canvas)[3]) await new Promise(requestAnimationFrame);
    assert.deepEqual(shown(canvas), FLAG);
    worker.terminate();
  });
}
