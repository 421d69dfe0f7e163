// Serves the page in which a browser runs files of tests/, and reports what it finds as this process's own tests.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');

const { ISOLATION } = require('./chromium');

const root = path.join(__dirname, '..', '..');

const FILE_TIMEOUT_MS = 300e3;
const PAGE = `<!doctype html><link rel="icon" href="data:,"><body>
  <script src="/dist/weft.js"></script><script src="/tests/browser/node/loader.js"></script>`;

/** Serves the checkout. A folder is the list of its files, as JSON. `moreHtml` ends the page. */
function respond(request, response, moreHtml = '') {
  const { pathname, searchParams } = new URL(request.url, 'http://localhost');
  if (pathname === '/') {
    const headers = { 'Content-Type': 'text/html', ...searchParams.has('isolated') && ISOLATION };
    return response.writeHead(200, headers).end(PAGE + moreHtml);
  }
  const file = path.join(root, pathname);
  if (!fs.existsSync(file)) return response.writeHead(404).end();
  response.setHeader('Content-Type', 'text/javascript; charset=utf-8');
  response.end(fs.statSync(file).isDirectory() ? JSON.stringify(fs.readdirSync(file)) : fs.readFileSync(file));
}

const countRun = results =>
  results.reduce((sum, each) => sum + (each.children ? countRun(each.children) : !each.skip), 0);

async function report(context, results) {
  for (const { name, skip: reason, failure, children } of results) {
    await context.test(name, { skip: reason }, inner => {
      if (failure) throw Object.assign(new Error(failure), { stack: failure });
      return report(inner, children ?? []);
    });
  }
}

async function reportFile(context, { results, complaints }) {
  await report(context, results);
  assert.deepEqual(complaints, []);
  assert.ok(countRun(results) > 0, 'it ran no test');
}

module.exports = { FILE_TIMEOUT_MS, reportFile, respond };
