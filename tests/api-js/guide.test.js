// Runs the code of docs/guide.md as the one file that its reader builds, and checks what each block prints.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { format } = require('node:util');

const { name, version } = require('../../package.json');
const { warningsFrom } = require('./support');

const page = fs.readFileSync(path.join(__dirname, '..', '..', 'docs', 'guide.md'), 'utf8');

/** Returns the contents of the page's code blocks in one language, in order. */
function blocksIn(language) {
  return Array.from(page.matchAll(new RegExp(`^\`\`\`${language}\n([^]*?)^\`\`\``, 'gm')), ([, text]) => text);
}

test('each block prints what the guide shows under it, with no warning', async () => {
  const printed = [];
  const startBlock = () => printed.push('');
  const log = (...values) => printed[printed.length - 1] += `${format(...values)}\n`;
  const script = blocksIn('js').map(code => `startBlock();\n${code}`).join('');
  const run = new Function('require', 'console', 'startBlock', script);
  assert.deepEqual(await warningsFrom(() => run(require, { log }, startBlock)), []);
  assert.notEqual(printed.length, 0);
  assert.deepEqual(printed, blocksIn('text'));
});

test('the guide installs the tarball of this version', () => {
  assert.ok(blocksIn('sh')[0].includes(`/${name}-${version}.tgz\n`));
});
