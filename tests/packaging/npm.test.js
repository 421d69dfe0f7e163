'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');

const {
  assertHasNotices, assertMultipliesInNode, assertNeedsOnlyRuntimes, buildFolder, emptyFolder, projectWith, root, run,
} = require('./support');

const manifest = require('../../package.json');

const npmVariables = { npm_config_cache: emptyFolder('cache'), npm_config_update_notifier: 'false' };

/** Packs a copy, with the last step of scripts/prepare in place of the whole, as other tests are using the build. */
function pack() {
  const copy = emptyFolder('copy');
  for (const name of manifest.files.filter(each => each !== 'prebuilds')) {
    fs.cpSync(path.join(root, name), path.join(copy, name), { recursive: true });
  }
  fs.writeFileSync(path.join(copy, 'package.json'), JSON.stringify({ ...manifest, scripts: {} }));
  run(copy, ['cmake', '--install', buildFolder, '--component', 'addon', '--strip', '--prefix', copy]);
  return path.join(copy, run(copy, ['npm', 'pack', '--silent'], npmVariables).trim());
}

const install = (name, source) => projectWith(name, source, ['--offline', '--ignore-scripts'], npmVariables);

const tarball = pack();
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

// Last, since it spoils the installation.
test('where no addon fits, the error says how to build one', () => {
  const multiply = () => assertMultipliesInNode(project, 'weft-gpu');
  fs.writeFileSync(path.join(prebuilt, 'weft.node'), 'for another system');
  assert.throws(multiply, /Error: Weft's addon does not load: .*weft\.node.* run "npm run prepare" in \//);
  fs.rmSync(prebuilt, { recursive: true });
  assert.throws(multiply, /Error: Weft's addon is not at .*prebuilds.* run "npm run prepare" in \//);
});
