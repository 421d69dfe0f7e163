// Packs and installs the npm tarball with its prebuilt addon, and checks what it holds.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');

const { seal } = require('../../js/engine/addon-file');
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
  assertHasNotices(path.join(prebuilt, 'licenses'));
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

// These tests come last, since they spoil the installation.
describe('an addon that does not fit is passed over, and listDevices() says why', () => {
  const addon = path.join(prebuilt, 'weft.node');
  const local = fs.readFileSync(addon);
  const edited = (bytes, edit) => (edit(bytes = Buffer.from(bytes)), bytes);

  function describeWith(bytes, variables) {
    fs.writeFileSync(addon, bytes);
    assertMultipliesInNode(project, 'weft-gpu');
    const script = `require('weft-gpu').GPU.listDevices().find(({ name }) => name === 'cpu').description`;
    return run(project, [process.execPath, '-p', script], variables);
  }

  function sealed() {
    fs.writeFileSync(addon, local);
    seal(addon);
    return fs.readFileSync(addon);
  }

  const FAULTS = {
    text: [() => 'for another system', /not a Linux library/],
    'an empty file': [() => '', /not a Linux library/],
    'half a file': [() => local.subarray(0, local.length >> 1), /cut short/],
    'a hole of zeros': [() => edited(sealed(), bytes => bytes.fill(0, 5e6, 6e6)), /checksum is wrong/],
    'another processor': [() => edited(local, bytes => bytes.writeUInt16LE(243, 18)), /for another processor/],
    'a newer glibc': [() => edited(local, bytes => bytes.write('GLIBC_9', bytes.indexOf('GLIBC_2'))), /GLIBC_9/],
  };
  for (const [name, [make, reason]] of Object.entries(FAULTS)) {
    test(name, () => assert.match(describeWith(make()), new RegExp(`^WebAssembly.*Weft's addon.*${reason.source}`)));
  }

  test('musl', () => {
    const loader = path.join(emptyFolder('musl'), 'ld-musl-any.so.1');
    run(project, ['cc', '-shared', '-x', 'c', '/dev/null', '-o', loader]);
    assert.doesNotMatch(describeWith(sealed()), /WebAssembly/);
    assert.match(describeWith(sealed(), { LD_PRELOAD: loader }), /^WebAssembly.*needs glibc, and this system has musl/);
  });
});
