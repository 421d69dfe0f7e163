// Runs files of tests/ in Chromium, against dist/weft.js, and reports their tests as this process's own.
'use strict';

const { once } = require('node:events');
const http = require('node:http');
const { after, test } = require('node:test');

const { launch, skip } = require('./chromium');
const { FILE_TIMEOUT_MS, reportFile, respond } = require('./site');

const server = http.createServer(respond).listen(0, '127.0.0.1').unref();
const listening = once(server, 'listening');

/** The browser contexts, by the flags that they were launched with. */
const contexts = new Map();

async function start(flags) {
  const [browser] = await Promise.all([launch(flags), listening]);
  return browser.newContext({ baseURL: `http://127.0.0.1:${server.address().port}` });
}

after(() => Promise.all([...contexts.values()].map(context => context.browser().close())));

/** Runs in the page. SwiftShader gets shaders of its own, and under another name it gets those of a real GPU. */
function disguiseRenderer() {
  const { prototype } = globalThis.WebGL2RenderingContext;
  const { getParameter } = prototype;
  prototype.getParameter = function (name) {
    const value = getParameter.call(this, name);
    return typeof value === 'string' ? value.replaceAll('SwiftShader', 'Unknown') : value;
  };
}

async function openPage({ isIsolated, isDisguised, flags }) {
  if (!contexts.has(flags)) contexts.set(flags, await start(flags));
  const page = await contexts.get(flags).newPage();
  if (isDisguised) await page.addInitScript(disguiseRenderer);
  await page.goto(isIsolated ? '/?isolated' : '/');
  return page;
}

let sharedPage = null;

/** Returns the file's results, and whatever else the page threw or WebGL complained of. */
async function runFile(file, options) {
  const { mode, hasGlErrors, sharesPage } = options;
  const page = sharesPage && sharedPage?.isClosed() === false ? sharedPage : await openPage(options);
  if (sharesPage) sharedPage = page;
  const complaints = [];
  let current = 'loading';
  page.on('pageerror', error => complaints.push(`${current}: ${error.stack}`));
  page.on('console', message => {
    const text = message.text();
    if (message.type() === 'debug') current = text;
    else if (!hasGlErrors && /INVALID_|too many/i.test(text)) complaints.push(`${current}: ${text}`);
  });
  const timer = setTimeout(() => page.close({ reason: 'it took too long' }), FILE_TIMEOUT_MS);
  try {
    const results = await page.evaluate(values => globalThis.runTestFile(...values), [`/${file}`, mode]);
    // This waits for any error that the last test left to be thrown later.
    await page.evaluate(() => new Promise(resolve => setTimeout(resolve)));
    if (sharesPage) await page.requestGC();
    return { results, complaints };
  } catch (cause) {
    throw new Error(`${file} stopped at '${current}': ${cause.message}`, { cause });
  } finally {
    clearTimeout(timer);
    page.removeAllListeners('pageerror').removeAllListeners('console');
    if (!sharesPage) await page.close();
  }
}

/**
 * Runs tests/TOPIC.test.js in a page of its own, or with `sharesPage` in the first that had that option, which saves a
 * second. `mode` is for each GPU that names none, `isIsolated` gives the page SharedArrayBuffer, `hasGlErrors` lets
 * WebGL complain, `isDisguised` hides the renderer's name, and `flags` are Chromium's.
 */
function testInPage(topic, options = {}) {
  test(options.mode ? `${topic} in ${options.mode} mode` : topic, { skip }, async context => {
    await reportFile(context, await runFile(`tests/${topic}.test.js`, options));
  });
}

module.exports = { testInPage };
