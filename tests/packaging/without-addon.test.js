// Tests the package on a platform that has no addon.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');

const { assertMultipliesInNode, run } = require('./support');
const { install, pack } = require('./tarball');

const project = install('project', pack({ withAddon: false }));

test('it runs the matrix product', () => {
  assertMultipliesInNode(project, 'weft-gpu');
});

test('it gives no warning, and its list of devices says why there is no addon', () => {
  const script = `process.on('warning', ({ message }) => console.log(message));
    const { GPU } = require('weft-gpu');
    for (const mode of [undefined, 'cpu', 'gpu']) new GPU({ mode }).createKernel(() => 1, { output: [1] })();
    console.log(GPU.listDevices().at(-2).description)`;
  assert.match(run(project, [process.execPath, '-e', script]), /^WebAssembly, .*; Weft's addon is not at .*\n$/);
});

test('it needs none of the globals that jsdom lacks', () => {
  const script = `for (const name of ['TextEncoder', 'TextDecoder', 'setImmediate']) delete globalThis[name];
    new (require('weft-gpu'))({ mode: 'async' }).createKernel(() => 7, { output: [1] })()
      .then(([it]) => console.log(it))`;
  assert.equal(run(project, [process.execPath, '-e', script]), '7\n');
});
