// Does the work of worker.js with the browser's build, in Chromium.
'use strict';
const esbuild = require('esbuild');
const { WEBGPU_FLAGS, launch } = require('../browser/chromium.js');

const ENTRY = `globalThis.process = require('../browser/node/process.js');
  globalThis.verdictOn = require('./checks.js').verdictOn;`;

async function openPage() {
  const page = await (await launch(WEBGPU_FLAGS)).newPage();
  // Only a secure page has WebGPU. Playwright answers the request itself.
  await page.route('**/*', route => route.fulfill({ contentType: 'text/html', body: '' }));
  await page.goto('http://localhost/');
  const [{ text }] = esbuild.buildSync({
    stdin: { contents: ENTRY, resolveDir: __dirname },
    bundle: true, write: false, external: ['weft-gpu'],
    alias: { 'node:util': require.resolve('../browser/node/util.js') },
  }).outputFiles;
  await page.addScriptTag({ path: require.resolve('../../dist/weft.js') });
  await page.addScriptTag({ content: `const require = () => GPU; ${text}` });
  return page;
}

const opening = openPage();

process.on('message', async request => {
  process.send(await (await opening).evaluate(given => globalThis.verdictOn(given), request));
});
process.on('disconnect', async () => (await opening).context().browser().close());
