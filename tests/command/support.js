// Helpers that run the command in a temporary folder. NumPy and Pillow write its inputs and read its results.
'use strict';

const assert = require('node:assert/strict');
const { execFileSync, spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const root = path.join(__dirname, '..', '..');
const command = process.env.WEFT_COMMAND ?? path.join(root, 'build', 'bin', 'weft');
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'weft-command-'));
process.on('exit', () => fs.rmSync(folder, { recursive: true }));

// The command does not free its memory before it exits, so the leak check is off.
const options = { cwd: folder, encoding: 'utf8', env: { ...process.env, LD_PRELOAD: '',
  ASAN_OPTIONS: 'detect_leaks=0' } };

const attempt = line => spawnSync(command, line.split(' '), options);

function weft(line) {
  const { status, stdout, stderr } = attempt(line);
  assert.deepEqual([status, stderr], [0, ''], line);
  return stdout;
}

function assertFails(line, status, message) {
  const outcome = attempt(line);
  assert.match(outcome.stderr, message, line);
  assert.deepEqual([outcome.status, outcome.stdout], [status, ''], line);
}

// Runs a script in Debian's own Python, which has NumPy and Pillow, and returns the value that it passes to `show`.
function python(script) {
  const opening = 'import json, numpy as np; from PIL import Image, ImageOps; show = lambda v: print(json.dumps(v))\n';
  return JSON.parse(execFileSync('/usr/bin/python3', ['-c', opening + script], options) || 'null');
}

const at = name => path.join(folder, name);
const write = (name, contents) => fs.writeFileSync(at(name), contents);

module.exports = { assertFails, at, attempt, command, folder, options, python, root, weft, write };
