// Installs the tarball of `make package`, and runs the kernel cases on each of its addons.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { describe, it } = require('node:test');

const { assertHasNotices, assertMultipliesInNode, neededBy, root, run } = require('./support');
const { install } = require('./tarball');

const { name, version } = require('../../package.json');

const tarball = path.join(root, 'build-package', `${name}-${version}.tgz`);
const tool = file => path.join(root, 'build-package', 'toolchains', file);
const oldLibraries = tool('conda/x86_64-conda-linux-gnu/sysroot/lib64');

// These commands start a Node on each system.
const OLD_NODE = [
  `${oldLibraries}/ld-linux-x86-64.so.2`, '--library-path', `${oldLibraries}:${tool('node-x64/lib')}`,
  tool('node-x64/bin/node'),
];
const NODES = {
  x64: OLD_NODE,
  arm64: ['qemu-aarch64', '-L', tool('node-arm64'), '-cpu', 'neoverse-n1', tool('node-arm64/usr/bin/node')],
};

const isNoPeer = file => !file.includes('peers');
const project = install('project', tarball);
const installed = path.join(project, 'node_modules', name);
for (const folder of ['tests/cases', 'tests/api-js']) {
  fs.cpSync(path.join(root, folder), path.join(installed, folder), { recursive: true, filter: isNoPeer });
}

const DESCRIBE = `const { GPU } = require('weft-gpu');
  const kernel = new GPU({ mode: 'native' }).createKernel(a => Math.floor(Math.atan(a[0]) * 100), { output: [1] });
  \`\${kernel([1])} \${kernel.explain()}\``;

const symbolsOf = (file, kind) => run(project, ['llvm-nm-19', '--dynamic', kind, file]).trim().split('\n');

it('is at most 45 MB', () => assert.ok(fs.statSync(tarball).size <= 45e6));

it('runs the matrix product', () => assertMultipliesInNode(project, name));

it('has the old loader bring its own glibc', () => {
  assert.equal(run(project, [...OLD_NODE, '-p', 'process.report.getReport().header.glibcVersionRuntime']), '2.28\n');
});

it('runs on the oldest x86-64', () => {
  const output = run(project, ['qemu-x86_64', '-cpu', 'qemu64,-sse3', process.execPath, '-p', DESCRIBE]);
  assert.match(output, /^78 Device: cpu \((?!WebAssembly).*128-bit/);
});

for (const [arch, node] of Object.entries(NODES)) {
  describe(`the addon for ${arch}`, () => {
    const folder = path.join(installed, 'prebuilds', `linux-${arch}`);
    const addon = path.join(folder, 'weft.node');

    it('is one file, with its notices', () => {
      assert.deepEqual(fs.readdirSync(folder).sort(), ['licenses', 'weft.node']);
      assertHasNotices(path.join(folder, 'licenses'), ['GCC.txt', 'zlib.txt']);
    });

    it('needs only Node and glibc 2.28', () => {
      assert.deepEqual(neededBy(addon).filter(file => !/^(ld-linux|lib(c|m|dl|pthread)\.so)/.test(file)), []);
      const isOld = symbol => Number(/@GLIBC_2\.(\d+)/.exec(symbol)?.[1]) <= 28;
      const others = symbolsOf(addon, '--undefined-only').filter(line => !isOld(line) && !/(^| )w | napi_/.test(line));
      assert.deepEqual(others, []);
    });

    it('exports only its entry points', () => {
      assert.deepEqual(symbolsOf(addon, '--defined-only').map(line => line.split(' ').at(-1)),
        ['napi_register_module_v1', 'node_api_module_get_api_version_v1']);
    });

    it('passes the kernel cases', () => {
      const output = run(installed, [...node, 'tests/api-js/cases.test.js'], { WEFT_ADDON: addon, TEST_GL: 'off' });
      assert.ok(Number(/^# pass (\d+)/m.exec(output)[1]) > 1400);
    });

    it('is found by the package', () => {
      assert.match(run(project, [...node, '-p', DESCRIBE]), /^78 Device: cpu \((?!WebAssembly)/);
    });
  });
}
