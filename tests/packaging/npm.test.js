// Packs and installs the npm tarball with its prebuilt addon, and checks what it holds.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');

const { assertHasNotices, assertMultipliesInNode, assertNeedsOnlyRuntimes, emptyFolder, run } = require('./support');
const { install, pack } = require('./tarball');

const tarball = pack({ withAddon: true });
const project = install('project', tarball);
const installed = path.join(project, 'node_modules', 'weft-gpu');
const prebuilt = path.join(installed, 'prebuilds', `${process.platform}-${process.arch}`);

test('the tarball is under 30 MB', () => {
  assert.ok(fs.statSync(tarball).size < 30e6);
});

test('it runs the matrix product', () => {
  assertMultipliesInNode(project, 'weft-gpu');
});

test('it installs under the name gpu.js', () => {
  assertMultipliesInNode(install('renamed', `gpu.js@file:${tarball}`), 'gpu.js');
});

test('the addon needs only the runtimes and zlib, and has its licence notices', () => {
  assertNeedsOnlyRuntimes(path.join(prebuilt, 'weft.node'));
  assertNeedsOnlyRuntimes(path.join(prebuilt, 'libsleef.so.3'));
  assertHasNotices(path.join(prebuilt, 'licenses'));
});

test('the carried SLEEF is the one that is loaded, even with another on the search path', () => {
  const elsewhere = emptyFolder('elsewhere');
  fs.copyFileSync(path.join(prebuilt, 'libsleef.so.3'), path.join(elsewhere, 'libsleef.so.3'));
  const script = `const { GPU } = require('weft-gpu');
    const [angle] = new GPU({ mode: 'native' }).createKernel(function (x) { return Math.atan(x); }).setOutput([1])(1);
    JSON.stringify({ angle, maps: fs.readFileSync('/proc/self/maps', 'utf8') })`;
  const { angle, maps } = JSON.parse(run(project, [process.execPath, '-p', script], { LD_LIBRARY_PATH: elsewhere }));
  assert.ok(Math.abs(angle - Math.PI / 4) < 1e-6);
  assert.deepEqual([...new Set(maps.match(/\/.*libsleef.*/g))], [path.join(prebuilt, 'libsleef.so.3')]);
});

test('preparing names the packages that are missing, and installs none', () => {
  const programs = emptyFolder('programs');
  const fake = (name, script) => fs.writeFileSync(path.join(programs, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  fake('dpkg-query', 'case "$*" in *" llvm-19-dev" | *" lld") exit 1 ;; *) echo installed ;; esac');
  for (const name of ['apt-get', 'sudo', 'cmake']) fake(name, `touch "${programs}/ran-${name}"; exit 1`);
  const prepare = () => run(installed, ['scripts/prepare'], { PATH: `${programs}:${process.env.PATH}` });
  assert.throws(prepare, /Weft needs .* lld llvm-19-dev\n/);
  assert.deepEqual(fs.readdirSync(programs).filter(name => /^ran-(apt-get|sudo)/.test(name)), []);
});

// This test comes last, since it spoils the installation.
test('an addon that does not load is passed over, and listDevices() says why', () => {
  fs.writeFileSync(path.join(prebuilt, 'weft.node'), 'for another system');
  assertMultipliesInNode(project, 'weft-gpu');
  const script = `require('weft-gpu').GPU.listDevices()[0].description`;
  assert.match(run(project, [process.execPath, '-p', script]), /WebAssembly.*Weft's addon does not load: .*weft\.node/);
});
