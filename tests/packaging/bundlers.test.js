// Bundles a Node program with each common tool, and runs it beside the installed package and away from it.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { createRequire } = require('node:module');
const path = require('node:path');
const { test } = require('node:test');
const { promisify } = require('node:util');

const esbuild = require('esbuild');

const { EXERCISE, expectedFrom } = require('./exercise');
const { emptyFolder, runQuietly, toolAt } = require('./support');
const { install, pack } = require('./tarball');

const requireTool = createRequire(toolAt('any.js'));
const project = install('project', `gpu.js@file:${pack({ withAddon: true })}`);

const ENTRIES = { 'requires.cjs': `const GPU = require('gpu.js');`, 'imports.mjs': `import { GPU } from 'gpu.js';` };
for (const [name, line] of Object.entries(ENTRIES)) {
  fs.writeFileSync(path.join(project, name), `${line}\n${EXERCISE}\nexercise(GPU).then(text => console.log(text));`);
}

// Each is told only that the program is for Node, and resolves to its warnings.
const BUNDLERS = {
  async esbuild(entry, file, isModule) {
    const settings = { bundle: true, platform: 'node', format: isModule ? 'esm' : 'cjs', logLevel: 'silent' };
    return (await esbuild.build({ entryPoints: [entry], outfile: file, ...settings })).warnings;
  },

  async webpack(entry, file, isModule) {
    const output = { path: path.dirname(file), filename: path.basename(file), module: isModule };
    const settings = { mode: 'production', target: 'node18', experiments: { outputModule: isModule } };
    const { compilation } = await promisify(requireTool('webpack'))({ context: project, entry, output, ...settings });
    return [...compilation.errors, ...compilation.warnings];
  },

  async Rollup(entry, file, isModule) {
    const warnings = [];
    const plugins = ['node-resolve', 'commonjs'].map(name => requireTool(`@rollup/plugin-${name}`)());
    const bundle = await requireTool('rollup').rollup({ input: entry, plugins, onwarn: it => warnings.push(it) });
    await bundle.write({ file, format: isModule ? 'es' : 'cjs' });
    return warnings;
  },

  // Its assets would be files that the program needs beside the bundle.
  async ncc(entry, file, isModule) {
    const { code, assets } = await requireTool('@vercel/ncc')(entry, { cache: false, quiet: true, esm: isModule });
    fs.writeFileSync(file, code);
    return Object.keys(assets).filter(name => name !== 'package.json');
  },
};

const elsewhere = emptyFolder('elsewhere');

function moved(file) {
  const copy = path.join(elsewhere, path.basename(file));
  fs.copyFileSync(file, copy);
  return copy;
}

const assertRunsOn = (engine, file) =>
  assert.equal(runQuietly('/', [process.execPath, file]), `${expectedFrom(engine)}\n`);

for (const [tool, bundle] of Object.entries(BUNDLERS)) {
  for (const entry of Object.keys(ENTRIES)) {
    for (const extension of ['cjs', 'mjs']) {
      test(`${tool} bundles a program that ${path.parse(entry).name} Weft, as .${extension}`, async () => {
        const file = path.join(project, `${tool}-${entry}.${extension}`);
        assert.deepEqual(await bundle(path.join(project, entry), file, extension === 'mjs'), []);
        assertRunsOn('addon', file);
        assertRunsOn('WebAssembly', moved(file));
      });
    }
  }
}

test('a bundle starts its workers', async () => {
  const [entry, file] = ['workers.cjs', 'workers.mjs'].map(name => path.join(project, name));
  fs.writeFileSync(entry, `const { GPU } = require('gpu.js');
    process.on('worker', worker => worker.on('online', () => process.exit(console.log('online'))));
    new GPU().createKernel(function () { return Math.sin(this.thread.x); }, { output: [1 << 22] })();
    setTimeout(() => {}, 60000);`);
  await BUNDLERS.esbuild(entry, file, true);
  assert.equal(runQuietly('/', [process.execPath, moved(file)], { WEFT_THREADS: '2' }), 'online\n');
});

// This test comes last, since it spoils the installation.
test('a bundle does not take the addon of another version', () => {
  const manifest = path.join(project, 'node_modules', 'gpu.js', 'package.json');
  fs.writeFileSync(manifest, JSON.stringify({ ...require(manifest), version: '99.0.0' }));
  assertRunsOn('WebAssembly', path.join(project, 'esbuild-requires.cjs.cjs'));
});
