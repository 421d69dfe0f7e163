// Tests WebGPU in whole processes of Node.
'use strict';

require('./support');

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const { test } = require('node:test');

const run = (script, variables) =>
  execFileSync(process.execPath, ['-e', `const { GPU } = require('weft-gpu'); ${script}`],
    { env: { ...process.env, ...variables }, encoding: 'utf8', timeout: 60e3, stdio: 'pipe' });

const CALL = `new GPU({ mode: 'webgpu' }).createKernel('function () { return 7; }', { output: [1] })()`;

test('the process waits for a call, and then exits', () => {
  assert.equal(run(`${CALL}.then(result => console.log(result[0]))`), '7\n');
});

test('so does a worker', () => {
  const script = JSON.stringify(`const { GPU } = require('weft-gpu'); ${CALL}.then(result => console.log(result[0]))`);
  assert.equal(run(`new (require('node:worker_threads').Worker)(${script}, { eval: true })`), '7\n');
});

test('without the package, the error names it', () => {
  const script = `console.log(GPU.isWebGPUSupported); try { ${CALL} } catch (error) { console.log(error.message); }`;
  assert.match(run(script, { NODE_PATH: '' }), /^false\n.*"webgpu".*npm install webgpu/);
});

test('without an adapter, the first call rejects', () => {
  const script = `${CALL}.catch(async error => console.log(await GPU.isWebGPUAvailable(), error.message))`;
  assert.match(run(script, { VK_ICD_FILENAMES: '/missing.json' }), /^false WebGPU has no adapter/m);
});
