// Writes the report page as one file, which has the library, the kernel cases and the benchmark in it.
// Usage: node bench/report/build.js FILE
'use strict';

const fs = require('node:fs');
const path = require('node:path');

const esbuild = require('esbuild');

const { version } = require('../../package.json');
const { readCases } = require('../../tests/api-js/cases/read');

/** @param {string} text */
const script = text => `<script>${text.replaceAll(/<(?=\/script|!--)/gi, '\\x3c')}</script>`;

function buildPage() {
  // JSON has no NaN, infinities or -0.
  const asCode = (/** @type {string} */ _, /** @type {unknown} */ value) => {
    if (Object.is(value, -0)) return { number: '-0' };
    return typeof value === 'number' && !Number.isFinite(value) ? { number: `${value}` } : value;
  };
  const cases = JSON.stringify(readCases(), asCode).replaceAll(/\{"number":"(NaN|-?Infinity|-0)"\}/g, '$1');
  const [{ text }] = esbuild.buildSync({
    entryPoints: [path.join(__dirname, 'page.js')], bundle: true, write: false,
  }).outputFiles;
  const library = fs.readFileSync(path.join(__dirname, '..', '..', 'dist', 'weft.js'), 'utf8');
  const scripts = [library, `globalThis.report = { version: '${version}', cases: ${cases} };`, text].map(script);
  return `${fs.readFileSync(path.join(__dirname, 'page.html'), 'utf8')}${scripts.join('\n')}\n`;
}

if (require.main === module) {
  fs.writeFileSync(process.argv[2], buildPage());
  console.log(`Open ${path.resolve(process.argv[2])} in a browser`);
}

module.exports = { buildPage };
