// Runs the installed package under test runners, in Bun, and within the limits of Electron and of serverless functions.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');

const { EXERCISE, expectedFrom } = require('./exercise');
const { emptyFolder, run, runQuietly, toolAt } = require('./support');
const { install, pack } = require('./tarball');

const project = install('project', pack({ withAddon: true }));
const ENGINES = { addon: {}, WebAssembly: { WEFT_ADDON: 'off' } };

const write = (name, text) => fs.writeFileSync(path.join(project, name), text);

const inTest = engine => `${EXERCISE}
  test('runs', async () => expect(await exercise(GPU)).toBe(${JSON.stringify(expectedFrom(engine))}));
  test('throws an Error', () => expect(new GPU().createKernel('() => missing', { output: [1] })).toThrow(/missing/));`;

write('main.js', `const { GPU } = require('weft-gpu');\n${EXERCISE}\nexercise(GPU).then(console.log);`);

for (const [engine, variables] of Object.entries(ENGINES)) {
  // Each file has globals and modules of its own, in one process.
  for (const environment of ['node', 'jsdom']) {
    test(`Jest runs two files in its ${environment} environment, on the ${engine} engine`, () => {
      for (const name of 'ab') write(`${name}.jest.js`, `const { GPU } = require('weft-gpu');\n${inTest(engine)}`);
      const options = ['--runInBand', '--no-cache', '--json', '--testRegex=jest.js$'];
      const jest = [toolAt('jest/bin/jest.js'), ...options, `--env=${toolAt(`jest-environment-${environment}`)}`];
      assert.equal(JSON.parse(run(project, [process.execPath, ...jest], variables)).numPassedTests, 4);
    });
  }

  for (const pool of ['forks', 'threads', 'vmThreads']) {
    test(`Vitest runs two files in its pool of ${pool}, on the ${engine} engine`, () => {
      for (const name of 'ab') write(`${name}.spec.mjs`, `import { GPU } from 'weft-gpu';\n${inTest(engine)}`);
      const vitest = [toolAt('vitest/vitest.mjs'), 'run', '--globals', '--reporter=json', `--pool=${pool}`];
      assert.equal(JSON.parse(run(project, [process.execPath, ...vitest], variables)).numPassedTests, 4);
    });
  }

  const bun = toolAt('@oven/bun-linux-x64/bin/bun');
  test(`Bun runs it on the ${engine} engine`, { skip: !fs.existsSync(bun) && 'this Bun is for x64' }, () => {
    assert.equal(runQuietly(project, [bun, 'main.js'], variables), `${expectedFrom(engine)}\n`);
  });
}

test('a home that is missing, or cannot be written, costs only the cache', () => {
  write('file', '');
  const source = `function (a) { let v = a[this.thread.x]; ${'v = Math.atan(v) + a[v];'.repeat(60)} return v; }`;
  const script = `new (require('weft-gpu'))().createKernel(${JSON.stringify(source)}, { output: [99999] })([0]).length`;
  const home = emptyFolder('home');
  for (const HOME of [home, '', '/missing', '/proc', path.join(project, 'file')]) {
    const variables = { HOME, WEFT_CACHE: '', XDG_CACHE_HOME: '' };
    assert.equal(runQuietly(project, [process.execPath, '-p', script], variables), '99999\n');
  }
  assert.equal(fs.readdirSync(path.join(home, '.cache', 'weft')).length, 1);
});

const prebuilt = path.join(project, 'node_modules', 'weft-gpu', 'prebuilds', `linux-${process.arch}`, 'weft.node');

test('the addon makes no external buffer, which Electron forbids', () => {
  const imports = run(project, ['readelf', '--wide', '--dyn-syms', prebuilt]).match(/\b(napi|node_api)_\w+/g);
  assert.ok(imports.includes('napi_get_arraybuffer_info'));
  assert.deepEqual(imports.filter(name => /create_external_(array)?buffer/.test(name)), []);
});

// Electron serves an archive's files only through `fs` and `process.dlopen`, so no other file can be reached.
test('the addon needs no file beside it', () => {
  const alone = path.join(emptyFolder('unpacked'), 'copy.node');
  fs.copyFileSync(prebuilt, alone);
  assert.equal(runQuietly(project, [process.execPath, 'main.js'], { WEFT_ADDON: alone }), `${expectedFrom('addon')}\n`);
});
