// Provides the scratch folders, commands and assertions that the packaging tests share.
'use strict';

const assert = require('node:assert/strict');
const { execFileSync, spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const root = path.join(__dirname, '..', '..');
const buildFolder = path.resolve(process.env.BUILD_FOLDER ?? path.join(root, 'build'));

const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'weft-')));
process.on('exit', () => fs.rmSync(scratch, { recursive: true }));

// Both matrix-product examples print this for size 3.
const PRODUCT = '5 8 6 17 29 21 1 8 15';

// Programs run without the variables that an outer npm or the developer's shell has set for Weft.
const environment = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(WEFT|npm)_/.test(name)));

function optionsFor(folder, variables) {
  const env = { ...environment, WEFT_CACHE: 'off', ...variables };
  return { cwd: folder, env, encoding: 'utf8', stdio: 'pipe', maxBuffer: 64 << 20 };
}

/** Runs a program in `folder`, and gives what it printed. */
function run(folder, [program, ...parameters], variables) {
  return execFileSync(program, parameters, optionsFor(folder, variables));
}

/** Does the same, and asserts that the program has nothing to say on stderr. */
function runQuietly(folder, [program, ...parameters], variables) {
  const { status, stdout, stderr } = spawnSync(program, parameters, optionsFor(folder, variables));
  assert.deepEqual({ status, stderr }, { status: 0, stderr: '' });
  return stdout;
}

const toolAt = file => path.join(__dirname, 'tools', 'node_modules', file);

function emptyFolder(name) {
  const folder = path.join(scratch, name);
  fs.mkdirSync(folder);
  return folder;
}

/** Returns a new npm project that has installed `source`. */
function projectWith(name, source, options, variables) {
  const folder = emptyFolder(name);
  fs.writeFileSync(path.join(folder, 'package.json'), '{}');
  run(folder, ['npm', 'install', '--no-audit', '--no-fund', ...options, source], variables);
  return folder;
}

function assertMultiplies(folder, command, variables) {
  assert.equal(run(folder, [...command, '3'], variables).trim().replaceAll('\n', ' '), PRODUCT);
}

/** Runs the example in a project that knows Weft as `name`, with no other program in reach. */
function assertMultipliesInNode(project, name) {
  const example = fs.readFileSync(path.join(root, 'examples', 'matrix-product.js'), 'utf8');
  fs.writeFileSync(path.join(project, 'product.js'), example.replace('weft-gpu', name));
  assertMultiplies(project, [process.execPath, 'product.js'], { PATH: '' });
}

const dynamicSection = file => run(scratch, ['readelf', '--dynamic', file], { LC_ALL: 'C' });
const neededBy = file => [...dynamicSection(file).matchAll(/\(NEEDED\).*\[(.+)\]/g)].map(match => match[1]);

function assertNeedsOnlyRuntimes(file) {
  const needed = neededBy(file);
  assert.ok(needed.includes('libc.so.6'));
  assert.deepEqual(needed.filter(name => !/^(ld-linux|lib(c|m|dl|pthread|stdc\+\+|gcc_s|z)\.so)/.test(name)), []);
}

function assertHasNotices(folder, more = []) {
  const names = ['Apache-2.0.txt', 'LLVM.txt', 'Zstandard.txt', 'xxHash.txt', ...more].sort();
  assert.deepEqual(fs.readdirSync(folder).sort(), names);
  for (const name of names) assert.match(fs.readFileSync(path.join(folder, name), 'utf8'), /Copyright/);
}

module.exports = {
  assertHasNotices, assertMultiplies, assertMultipliesInNode, assertNeedsOnlyRuntimes, buildFolder, dynamicSection,
  emptyFolder, neededBy, projectWith, root, run, runQuietly, toolAt,
};
