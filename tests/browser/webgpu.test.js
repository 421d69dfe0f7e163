// Runs the tests of WebGPU in Chromium.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');

const { buildPage } = require('../../bench/report/build');
const { serve } = require('../../examples/playground/serve');
const { WEBGPU_FLAGS: flags, launch, skip } = require('./chromium');
const { testInPage } = require('./in-page');

for (const topic of ['api', 'choice', 'cases']) testInPage(`webgpu/${topic}`, { flags, isIsolated: topic === 'api' });
testInPage('webgpu/limits', { flags, hasGlErrors: true });
testInPage('browser/page/webgpu', { flags });

async function openPage(context) {
  const browser = await launch(flags);
  context.after(() => browser.close());
  return browser.newPage();
}

test('the example of particles draws them, and reads nothing back', { skip }, async context => {
  const [page, { server, url }] = [await openPage(context), await serve(0)];
  context.after(() => server.close());
  await page.addInitScript(() => {
    const { prototype } = globalThis.GPUQueue, { submit } = prototype;
    globalThis.GPUBuffer.prototype.mapAsync = () => Promise.reject(new Error('a buffer was read back'));
    prototype.submit = function (commands) {
      submit.call(this, commands);
      const copy = new globalThis.OffscreenCanvas(90, 90).getContext('2d');
      copy.drawImage(globalThis.document.querySelector('canvas'), 0, 0, 90, 90);
      const lit = copy.getImageData(0, 0, 90, 90).data.filter((byte, at) => at % 4 === 2 && byte > 0).length;
      globalThis.litCount = Math.max(globalThis.litCount ?? 0, lit);
    };
  });
  await page.goto(`${url}examples/particles/`);
  await page.waitForFunction(() => !/^$|Frame [12]$/.test(globalThis.document.querySelector('p').textContent));
  assert.match(await page.textContent('p'), /Frame \d+$/);
  assert.ok(await page.evaluate(() => globalThis.litCount) > 500);
});

test('the report page checks cases and times workloads on each device', { skip }, async context => {
  const page = await openPage(context);
  await page.route('**/*', route => route.fulfill({ contentType: 'text/html', body: buildPage() }));
  await page.goto('http://localhost/?only=nested');
  await page.click('#start');
  await page.waitForSelector('#copy:enabled', { timeout: 120e3 });
  const report = await page.textContent('#report');
  for (const name of ['WebGL 2', 'WebGPU']) assert.match(report, new RegExp(`${name}: ([1-9]\\d*) of \\1 kernel`));
  assert.match(report, /\| Diffusion.* \|( [\d.]+–[\d.]+ \|){3}$/m);
});
