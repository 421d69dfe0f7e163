// Runs files of tests/ in a stock Firefox, which Playwright cannot drive. The page posts its results to the server.
'use strict';

const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const os = require('node:os');
const path = require('node:path');
const { json } = require('node:stream/consumers');
const { test } = require('node:test');

const { FILE_TIMEOUT_MS, reportFile, respond } = require('./site');

// These keep Firefox off the network, and let a script run for as long as it likes. Headless Firefox has WebGL only
// where there is a display, so it is turned off for the same results everywhere.
const PREFERENCES = {
  'app.normandy.enabled': false,
  'app.update.auto': false,
  'browser.region.network.url': '',
  'datareporting.healthreport.uploadEnabled': false,
  'datareporting.policy.dataSubmissionEnabled': false,
  'dom.max_script_run_time': 0,
  'dom.push.connection.enabled': false,
  'extensions.update.enabled': false,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'network.dns.disabled': true,
  'network.proxy.type': 0,
  'network.trr.mode': 5,
  'toolkit.telemetry.enabled': false,
  'webgl.disabled': true,
};

/** Runs in the page. */
async function runAndPost(file, mode) {
  globalThis.isWebGlOff = true;
  const outcome = { results: [], complaints: [] };
  const complain = error => outcome.complaints.push(`${error}\n${error?.stack}`);
  globalThis.addEventListener('error', ({ error, message }) => complain(error ?? message));
  globalThis.addEventListener('unhandledrejection', ({ reason }) => complain(reason));
  try {
    outcome.results = await globalThis.runTestFile(file, mode);
  } catch (error) {
    complain(error);
  }
  // This waits for any error that the last test left to be thrown later.
  setTimeout(() => fetch('/', { method: 'POST', body: JSON.stringify(outcome) }));
}

/** FIREFOX names the program, if it is not the `firefox` on the PATH. Its profile goes when it ends. */
function launch(url) {
  const profile = fs.mkdtempSync(path.join(os.tmpdir(), 'weft-firefox-'));
  const lines = Object.entries(PREFERENCES).map(([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`);
  fs.writeFileSync(path.join(profile, 'user.js'), lines.join(''));
  const flags = ['--headless', '--no-remote', '--profile', profile];
  const browser = spawn(process.env.FIREFOX ?? 'firefox', [...flags, url], { stdio: 'ignore' });
  const ended = once(browser, 'exit').finally(() => fs.rmSync(profile, { recursive: true, maxRetries: 5 }));
  return { browser, ended };
}

/** Returns the file's results, and whatever else the page threw. */
async function runFile(file, { mode, isIsolated }) {
  const script = `<script>(${runAndPost})(${JSON.stringify(`/${file}`)}, ${JSON.stringify(mode)})</script>`;
  const server = http.createServer((request, response) => {
    if (request.method === 'POST') server.emit('posted', request);
    else respond(request, response, script);
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const { browser, ended } = launch(`http://127.0.0.1:${server.address().port}/${isIsolated ? '?isolated' : ''}`);
  try {
    const [request] = await Promise.race([
      once(server, 'posted', { signal: AbortSignal.timeout(FILE_TIMEOUT_MS) }),
      ended.then(([status, signal]) => Promise.reject(new Error(`Firefox ended early, with ${signal ?? status}`))),
    ]);
    return await json(request);
  } finally {
    browser.kill();
    await ended;
    server.close();
  }
}

/** Runs tests/TOPIC.test.js in a Firefox of its own. `mode` and `isIsolated` are as for `testInPage`. */
function testInFirefox(topic, options = {}) {
  const name = `${topic}${options.mode ? ` in ${options.mode} mode` : ''}${options.isIsolated ? ', isolated' : ''}`;
  test(name, async context => reportFile(context, await runFile(`tests/${topic}.test.js`, options)));
}

module.exports = { testInFirefox };
