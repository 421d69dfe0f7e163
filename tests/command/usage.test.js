// Tests the command's options, how it finds the kernel in a file, and how it exits.
'use strict';

const assert = require('node:assert/strict');
const { spawn, spawnSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const { test } = require('node:test');
const { setTimeout } = require('node:timers/promises');

const { version } = require('../../package.json');
const { assertFails, at, attempt, command, folder, options, weft, write } = require('./support');

write('scale.js', 'function (a, by) { return a[this.thread.x] * by; }');
write('a.json', '[1, 2, 3]');

test('numbers, constants, precision, seeds and steps', () => {
  assert.equal(weft('run scale.js a.json -1.5e1 --output=2'), '[-15,-30]\n');
  assert.equal(weft('run --steps 5 scale.js a.json 2'), '[32,64,96]\n');
  write('third.js', 'function () { return this.constants.on ? this.constants.n / 3 : 0; }');
  const third = 'run third.js --output 1 --const n=-1 --const on=true';
  assert.deepEqual(JSON.parse(weft(third)), [Math.fround(-1 / 3)]);
  assert.deepEqual(JSON.parse(weft(`${third} --precision double`)), [-1 / 3]);
  write('random.js', '() => Math.random()');
  const draw = seed => weft(`run random.js --output 3 --seed ${seed}`);
  assert.deepEqual([draw(1) === draw(1), draw(1) === draw(2)], [true, false]);
});

test('a kernel that only writes in place gives the array that it writes', () => {
  write('halve.js', 'function (by, a) { a[this.thread.x] /= by; }');
  assert.equal(weft('run halve.js 2 a.json --steps 2'), '[0.25,0.5,0.75]\n');
  assert.equal(fs.readFileSync(at('a.json'), 'utf8'), '[1, 2, 3]');
  assertFails('run halve.js 2 a.json --type int32', 1, /takes no --type/);
  write('count.js', 'function (a) { return ++a[this.thread.x]; }');
  assert.equal(weft('run count.js a.json --steps 2'), '[3,4,5]\n');
  write('both.js', 'function (a, b) { a[this.thread.x] = b[this.thread.x] = 0; }');
  assertFails('run both.js a.json a.json', 1, /writes to 2 arrays/);
  write('record.js', '() => ({ x: 1 })');
  assertFails('run record.js --output 1', 1, /returns a record/);
});

test('the lines of a log go to the standard error', () => {
  write('log.js', 'function (a) { console.log("a is", a[this.thread.x]); return 0; }');
  const { status, stdout, stderr } = attempt('run log.js a.json --output 2');
  assert.deepEqual([status, stdout, stderr], [0, '[0,0]\n', 'cell [0]: a is 1\ncell [1]: a is 2\n']);
});

test('helpers stand before or after the kernel, and faults have the line of the file', () => {
  const text = '\ufeff"use strict";\r\nfunction twice(v) { return 2 * v; }\r\n// Größe\r\n' +
    'function main(n) {\r\n  return twice(more(n));\r\n}\r\nfunction more(v) { return v + this.thread.x; }\r\n';
  write('helpers.js', text);
  assert.equal(weft('run helpers.js 5 --output 2'), '[10,12]\n');
  write('helpers.js', text.replace('more(n)', 'more(m)'));
  assertFails('run helpers.js 5 --output 2', 1, /^weft: helpers.js: .*`m`.*\n.*line 5, column 21/);
  write('helpers.js', text.replace('v + ', 'w + '));
  assertFails('run helpers.js 5 --output 2', 1, /line 7, column 27 of function more/);
  write('helpers.js', `${text}function spare() { return 1; }`);
  assertFails('run helpers.js 5 --output 2', 1, /name that one `kernel`/);
  write('helpers.js', `${text}function kernel() { return 7; }`);
  assert.equal(weft('run helpers.js --output 1'), '[7]\n');
});

test('a kernel is found in files as people write them', () => {
  const square = 'function square(v) { return v * v; }\n';
  const body = '(n) { return square(n) + 1; }';
  const texts = [`#!/usr/bin/env weft\n${square}function main${body}`, `${square}function ${body}`,
    `'use strict';\nfunction ${body}\n${square}`, `${square}n => square(n) + 1`,
    'const square = v => v * v\nlet main = n => square(n) + 1', `var square=function(v){return v*v},k=function${body};`,
    `${square}function main${body}\nfunction spare() {}\nmodule.exports = main;`,
    `${square}module.exports = function ${body};`, `export ${square}export default function main${body}`,
    `${square}function main${body}\nmodule.exports = { main, square };`,
    'function kernel(v) { return v * v; }\nfunction main(n) { return kernel(n) + 1; }',
    'function square(main) { return main * main; }\nfunction main(n) { return square(n) + 1; }',
    'const G = 0.5, table = [1, 2, 3], K = 2 * G, f = x => x * table[2];\nexport default n => f(n) + K',
    'function square(x) { return x * x; }\nconst at = { nine: square(3), f: square };\nn => at.f(n) + at.nine / 9',
    '(function (n) { return n * n + 1; })', 'main(n) { return n * n + 1; }'];
  for (const text of texts) {
    write('form.js', text);
    assert.equal(weft('run form.js 3 --output 1 --device interpreter'), '[10]\n', text);
  }
  const faults = { '#!weft\nlet size;\nn => n * size': /needs one name and a value.*\n.*line 2, column 5/,
    '\nconst K = 2 * gain;\nn => n * K': /`gain`.*\n.*line 2, column 15/,
    'const r = Math.random(); n => n * r': /one value for all cells/,
    'const A = B, B = 1; n => n * A': /`B` is used before its declaration/,
    'let sum = 0; n => sum += n': /read-only/, 'const t = [[1]]; n => t[0][0] = n': /read-only/,
    '// to do': /Expected a function but/,
    'n => n;\nn => 2 * n': /not clear/, 'function main(n) { return n; }\nmodule.exports = other': /not clear/,
    'function main(n) { return n; }\nmain(1);': /holds nothing else/, 'function main(n) { return n # 2; }': /`#`/ };
  for (const [text, message] of Object.entries(faults)) {
    write('form.js', text);
    assertFails('run form.js 3 --output 1', 1, message);
  }
});

test('an empty array, and a result that cannot be fed back, are named', () => {
  write('none.json', '[]');
  assertFails('run scale.js none.json 2', 1, /none.json: The array is empty/);
  write('count.js', 'n => Math.sqrt(n)');
  assertFails('run count.js 1 --output 2 --steps 2 --device interpreter', 1, /for --steps: /);
});

test('a full disk is a failure, and a closed standard error does not spoil the result', () => {
  const shell = line => spawnSync('sh', ['-c', `"$0" ${line}`, command], options);
  for (const line of ['--help', 'run scale.js a.json 2']) {
    const { status, stderr } = shell(`${line} >/dev/full`);
    assert.deepEqual([status, stderr], [1, 'weft: Standard output: No space left on device\n']);
  }
  shell('run scale.js a.json Infinity -o quiet.json 2>&-');
  assert.equal(fs.readFileSync(at('quiet.json'), 'utf8'), '[null,null,null]\n');
});

test('explain and every format of emit work with no GPU', () => {
  assert.match(weft('explain scale.js a.json 2 --device cpu'), /^Device: cpu[^]*a\[this.thread.x\]/);
  const signs = { ir: /output result0/, llvm: /define .*@kernel/, asm: /^kernel:/m, ptx: /\.entry kernel/,
    lir: /^entry kernel\(/m, glsl: /#version 300 es/, js: /Float32Array/ };
  for (const [format, sign] of Object.entries(signs)) {
    assert.match(weft(`emit --to ${format} scale.js a.json 2 --device interpreter`), sign);
  }
});

test('devices, help and version', () => {
  assert.match(weft('devices'), /^cuda\S* +\S[^]*^cpu +.*thread[^]*choice for large jobs is/m);
  assert.match(weft('--help'), /Examples:\n {2}weft run/);
  assert.equal(weft('--version'), `weft ${version}\n`);
});

test('faults of the command line have the status 2', () => {
  const faults = { walk: /no command `walk`/, run: /kernel's file/, 'run scale.js 1': /--output/,
    'run scale.js --fast': /`--fast`/,
    'run scale.js --output 0': /at least 1/, 'run scale.js --output out.png': /named with -o/,
    'run scale.js --steps': /needs a value/,
    'run scale.js --steps -1': /whole number/, 'run scale.js --steps 2 --output 1': /there is none/,
    'run scale.js a.json -o a.gif': /a.gif/,
    'run scale.js a.json --const n': /NAME=VALUE/, 'run scale.js --precision half': /single or double/,
    'emit scale.js': /--to/ };
  for (const [line, message] of Object.entries(faults)) assertFails(line, 2, message);
  assertFails('run scale.js a.json 2 --device abacus', 1, /abacus/);
  assertFails('run scale.js a.json 2 -o absent/a.npy', 1, /absent\/a.npy: No such/);
});

const ENDLESS = ['run', 'scale.js', 'a.json', '1', '--steps', '1000000000000', '-o', 'kept.json'];
const temporaries = () => fs.readdirSync(folder).filter(name => name.startsWith('kept.json.'));

test('a failure or Ctrl-C leaves the output as it was, and success replaces it through a link', async () => {
  write('kept.json', 'precious');
  fs.chmodSync(at('kept.json'), 0o640);
  assertFails('run scale.js absent.json 2 -o kept.json', 1, /absent/);
  const child = spawn(command, ENDLESS, options);
  while (temporaries().length === 0) await setTimeout(5);
  child.kill('SIGINT');
  assert.deepEqual(await once(child, 'exit'), [null, 'SIGINT']);
  assert.deepEqual([fs.readFileSync(at('kept.json'), 'utf8'), temporaries()], ['precious', []]);

  fs.symlinkSync('kept.json', at('link.json'));
  weft('run scale.js a.json 2 -o link.json');
  assert.deepEqual([fs.readFileSync(at('kept.json'), 'utf8'), fs.statSync(at('kept.json')).mode & 0o777],
    ['[2,4,6]\n', 0o640]);
});

test('long work at a terminal shows a bar', () => {
  const script = `import os, pty, sys
child, terminal = pty.fork()
if child == 0: os.execv(sys.argv[1], sys.argv[1:])
print(os.read(terminal, 100).decode()); os.write(terminal, b'\\x03'); os.wait()`;
  assert.match(spawnSync('/usr/bin/python3', ['-c', script, command, ...ENDLESS], options).stdout, /\[ {30}\] +0%/);
});
