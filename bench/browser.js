// Runs a timer in a fresh Chromium, through in-page.js, and forwards the worker's requests to it.
'use strict';

const { once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const path = require('node:path');
const { buffer } = require('node:stream/consumers');
const esbuild = require('esbuild');
const { ISOLATION, WEBGPU_FLAGS, launch } = require('../tests/browser/chromium');

/** @import { Setup } from './columns' */
/** @import { Timer } from './timer' */

/**
 * @param {string} workloadName
 * @param {Setup} setup
 * @returns {Promise<Timer & { close: () => Promise<void> }>}
 */
async function startTimerInPage(workloadName, setup) {
  // A result is too large to come back as JSON, so the page posts it to this server.
  let numbers = new Float32Array();
  const server = http.createServer(async (request, response) => {
    if (request.method === 'POST') numbers = new Float32Array(new Uint8Array(await buffer(request)).buffer);
    response.writeHead(200, { ...!setup.isUnisolated && ISOLATION, 'Content-Type': 'text/html' }).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const browser = await launch(setup.mode === 'webgpu' ? WEBGPU_FLAGS : []);
  try {
    const page = await browser.newPage();
    const [{ text }] = esbuild.buildSync({
      entryPoints: [path.join(__dirname, 'in-page.js')], bundle: true, write: false, globalName: 'bench',
    }).outputFiles;
    await page.goto(`http://127.0.0.1:${server.address().port}/`);
    await page.addScriptTag({ content: text });
    const scripts = [path.join(setup.library, setup.script), path.join(setup.packages, 'brain.js', 'dist', 'index.js')];
    const [library, brain] = scripts.map(file => fs.readFileSync(file, 'utf8'));
    return {
      firstMs: await page.evaluate(job => globalThis.bench.start(job), { workloadName, setup, library, brain }),
      takeTurn: () => page.evaluate(() => globalThis.bench.takeTurn()),
      result: async () => ({ remark: await page.evaluate(() => globalThis.bench.postResult()), numbers }),
      close: () => browser.close(),
    };
  } catch (error) {
    await browser.close();
    throw error;
  }
}

module.exports = { startTimerInPage };
