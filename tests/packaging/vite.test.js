// Tests a Vite project that has installed the tarball, under our name and under gpu.js's.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { after, before, describe, it } = require('node:test');

const { launch, skip } = require('../browser/chromium');
const { install, pack } = require('./tarball');

const MAIN = `import Default, { GPU } from 'gpu.js';
import ByPath from 'gpu.js/dist/gpu-browser.min.js';
import Required from 'library';

function twice(number) {
  return 2 * number;
}

function run(Class) {
  const kernel = new Class().createKernel(function (values) {
    let sum = 0;
    for (const value of values) sum += value;
    return sum * this.thread.x;
  }).setOutput([3]);
  const exported = new Function('return ' + kernel.toString([1, 2]))()();
  return [[...kernel([1, 2])], [...exported([3, 4])], kernel.device];
}

const withFunction = new GPU().addFunction(twice).createKernel(a => twice(a), { output: [1] });
const results = [GPU, ByPath, Required].map(run);
document.body.textContent = JSON.stringify([Default === GPU && Required === GPU, withFunction(4)[0], ...results]);`;

const RESULT = [[0, 3, 6], [0, 7, 14], 'cpu'];

describe('a Vite project', { skip }, () => {
  let vite, browser, settings;

  before(async () => {
    const root = install('project', `gpu.js@file:${pack({ withAddon: false })}`);
    fs.writeFileSync(path.join(root, 'index.html'), '<!doctype html><script type="module" src="/main.js"></script>');
    fs.writeFileSync(path.join(root, 'main.js'), MAIN);
    // A CommonJS package that depends on gpu.js, as brain.js does.
    fs.mkdirSync(path.join(root, 'node_modules', 'library'));
    fs.writeFileSync(path.join(root, 'node_modules', 'library', 'index.js'), `module.exports = require('gpu.js').GPU;`);
    const address = { host: '127.0.0.1', port: 0 };
    settings = { root, logLevel: 'error', server: address, preview: address };
    [vite, browser] = await Promise.all([import('vite'), launch()]);
  });

  after(() => browser?.close());

  async function assertRuns(server) {
    try {
      const page = await browser.newPage();
      await page.goto(server.resolvedUrls.local[0]);
      assert.deepEqual(await page.pageErrors(), []);
      assert.deepEqual(JSON.parse(await page.textContent('body')), [true, 8, RESULT, RESULT, RESULT]);
    } finally {
      await server.close();
    }
  }

  it('builds and runs', async () => {
    await vite.build(settings);
    await assertRuns(await vite.preview(settings));
  });

  it('runs on the development server', async () => {
    await assertRuns(await (await vite.createServer(settings)).listen());
  });
});
