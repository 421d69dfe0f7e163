// Tests the package on a platform that has no addon.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');

const { assertMultipliesInNode, root, run } = require('./support');
const { install, pack } = require('./tarball');

// The rest of the API runs on the same engine in tests/browser/.
const TOPICS = ['cases', 'emit', 'collectives', 'graphical', 'pipeline', 'textures', 'progress'];

const project = install('project', pack({ withAddon: false }));
const installed = path.join(project, 'node_modules', 'weft-gpu');

test('it runs the matrix product', () => {
  assertMultipliesInNode(project, 'weft-gpu');
});

test('it warns once, and says how to get full speed', () => {
  const script = `process.on('warning', ({ message }) => console.log(message));
    const { GPU } = require('weft-gpu');
    for (const mode of [undefined, 'cpu', 'gpu']) new GPU({ mode }).createKernel(() => 1, { output: [1] })()`;
  const printed = run(project, [process.execPath, '-e', script]);
  assert.match(printed, /^Weft's addon is not at .* run "npm run prepare" in .*\n$/);
});

test('it needs none of the globals that jsdom lacks', () => {
  const script = `for (const name of ['TextEncoder', 'TextDecoder', 'setImmediate']) delete globalThis[name];
    new (require('weft-gpu'))({ mode: 'async' }).createKernel(() => 7, { output: [1] })()
      .then(([it]) => console.log(it))`;
  assert.equal(run(project, [process.execPath, '-e', script]), '7\n');
});

for (const name of ['tests/api-js', 'tests/cases', 'docs/devices.md']) {
  const filter = file => !file.endsWith('peers');
  fs.cpSync(path.join(root, name), path.join(installed, name), { recursive: true, filter });
}

function reportOf(command) {
  try {
    return run(installed, command, { TEST_WITHOUT_ADDON: '1' });
  } catch ({ stdout, stderr }) {
    return assert.fail(stdout.match(/^ *not ok[^]*?^ *\.\.\.$/gm)?.join('\n') ?? stdout + stderr);
  }
}

for (const topic of TOPICS) {
  test(`it passes tests/api-js/${topic}.test.js`, () => {
    const command = [process.execPath, '--test-reporter=tap', `tests/api-js/${topic}.test.js`];
    assert.match(reportOf(command), /^# pass [1-9]\d*\n# fail 0$/m);
  });
}
