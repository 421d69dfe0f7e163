// Tests that numbers in files and on the command line reach the kernel and the output unchanged, or are refused.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');

const { assertFails, python, weft, write } = require('./support');

write('copy.js', 'function (a) { return a[this.thread.x]; }');
write('same.js', 'v => v');

/** Runs a kernel whose one parameter is `a`, and in which `x` is the cell, on the text of a JSON file. */
function runOnJson(expression, text, more = '') {
  write('kernel.js', `function (a) { const { x } = this.thread; return ${expression}; }`);
  write('data.json', text);
  return weft(`run kernel.js data.json${more}`).trim();
}

const loaded = names => python(`show([[a.dtype.name, a.tolist()] for a in map(np.load, ${JSON.stringify(names)})])`);

test('a copy of JSON is the same text', () => {
  const texts = ['[123456789]', '[4294967295,1]', '[-1,4294967295]', '[1767225600000,1767225601001]',
    '[0.1,1e-60,1e+300]', '[0.5,123456789]', '[-0,1]', '[9007199254740991]', '[1152921504606846976]',
    '[0.30000000000000004]'];
  for (const text of texts) assert.equal(runOnJson('a[x]', text), text);
});

test('the kernel computes with what the file holds', () => {
  assert.equal(runOnJson('a[1] - a[0]', '[1767225600000, 1767225600001]'), '[1,1]');
  assert.equal(runOnJson('a[x] / 1000', '[123456789]'), '[123456.789]');
  assert.equal(runOnJson('a[x] + 1', '[1099511627776]'), '[1099511627777]');
  assert.equal(runOnJson('a[x] + 0.2', '[0.1]'), `[${0.1 + 0.2}]`);
  assert.equal(runOnJson('a.start + a.step', '{"start": 0.1, "step": 0.2}', ' --output 1'), `[${0.1 + 0.2}]`);
});

test('a copy of whole numbers holds any number, and so does an array of them that is written', () => {
  assert.equal(runOnJson('a.map(v => v / 2 + 40000)[x]', '[1,2]'), '[40000.5,40001]');
  python(`np.save('wide.npy', np.array([1, 2], np.int64))`);
  write('kernel.js', 'function (a) { a[this.thread.x] *= 40000; }');
  assert.equal(weft('run kernel.js wide.npy').trim(), '[40000,80000]');
});

test('a whole result is exact, and fractions of float32 data stay float32', () => {
  assert.equal(runOnJson('a[x] * a[x]', '[11111, 3]'), '[123454321,9]');
  assert.equal(runOnJson('[a[x] / 3, 123456789]', '[1]'), `[[${Math.fround(1 / 3)},123456789]]`);
  assert.equal(runOnJson('x ? 0.1 : a[x] / 3', '[0.5, 1]'), `[${Math.fround(0.5 / 3)},${Math.fround(0.1)}]`);
});

test('a .npy result is float32 unless the data or its values need more', () => {
  python(`for t in ['f2', 'f4', 'f8', 'i8']: np.save(t, np.array([1, 3], t))
np.save('i4', np.array([123456789, 3], 'i4')); np.save('u8', np.array([2 ** 40 + 1, 3], 'u8'))`);
  write('scale.js', 'function (a, by) { return a[this.thread.x] * by; }');
  const runs = { f2: 1, f4: 0.1, f8: 1, i8: 1, i4: 1, u8: 1 };
  for (const [name, by] of Object.entries(runs)) weft(`run scale.js ${name}.npy ${by} -o ${name}.out.npy`);
  weft('run scale.js i8.npy 12345679 -o grown.npy');
  assert.deepEqual(loaded([...Object.keys(runs).map(name => `${name}.out.npy`), 'grown.npy']), [
    ['float32', [1, 3]], ['float32', [Math.fround(0.1), Math.fround(3 * Math.fround(0.1))]], ['float64', [1, 3]],
    ['float32', [1, 3]], ['float64', [123456789, 3]], ['float64', [2 ** 40 + 1, 3]], ['float64', [12345679, 37037037]],
  ]);
});

test('a number on the command line keeps its digits', () => {
  write('constant.js', 'function () { return this.constants.c; }');
  for (const number of ['123456789', '-1767225600001', '3.141592653589793', '1e-60', '1e+300', '16777216.5']) {
    assert.equal(weft(`run same.js ${number} --output 1`), `[${number}]\n`);
    assert.equal(weft(`run constant.js --const c=${number} --output 1`), `[${number}]\n`);
  }
  assert.equal(weft('run same.js 0.1 --output 1'), `[${Math.fround(0.1)}]\n`);
});

test('steps keep whole numbers as they grow, and float64s', () => {
  assert.equal(runOnJson('a[x] * 3 + 1', '[1]', ' --steps 30'), `[${(3 ** 31 - 1) / 2}]`);
  assert.equal(runOnJson('a[x] + 1', '[123456789]', ' --steps 3'), '[123456792]');
  assert.equal(runOnJson('a[x]', '[0.1]', ' --steps 3'), '[0.1]');
  assert.equal(runOnJson('a[x] / 3', '[0.5]', ' --steps 2'), `[${Math.fround(Math.fround(0.5 / 3) / 3)}]`);
});

test('--precision and --type get what they ask for', () => {
  const rounded = `[${Math.fround(0.1)},123456792]`;
  assert.equal(runOnJson('a[x]', '[0.1, 123456789]', ' --precision single'), rounded);
  assert.equal(runOnJson('a[x]', '[0.1, 123456789]', ' --type float32'), rounded);
  assert.equal(runOnJson('a[1] - a[0]', '[1767225600000, 1767225600001]', ' --precision single'), '[0,0]');
  assert.equal(runOnJson('a[1] - a[0]', '[1767225600000, 1767225600001]', ' --type uint8'), '[1,1]');
});

test('an integer that no float64 holds is refused, but not in text', () => {
  for (const integer of ['9007199254740993', '-1767225600000000100', '123456789012345678901234567890']) {
    write('odd.json', `{"id": "\\"${integer}",\n"at": [${integer}]}`);
    assertFails('run copy.js odd.json', 1, new RegExp(`odd.json: At line 2 it holds ${integer}, which no`));
    assertFails(`run same.js ${integer} --output 1`, 2, /exactly/);
  }
  assert.equal(runOnJson('a[x]', '[9007199254740993.0, 0.12345678901234567891]'),
    '[9007199254740992,0.12345678901234568]');
});

test('booleans and null keep their meaning, and what JSON lacks is refused', () => {
  assert.equal(runOnJson('[a[x] === true, a[x] === 1, a[x] + 1]', '[true, 1, false]'), '[[1,0,2],[0,1,2],[0,0,1]]');
  assert.equal(runOnJson('[a.gain ?? 7, a.on === false]', '{"gain": null, "on": false}', ' --output 1'), '[[7,1]]');
  const causes = { '[1, null]': /\[1\] is null/, '[1, NaN]': /line 1/, '[-Infinity]': /line 1/, '[1e999]': /overflow/ };
  for (const [text, cause] of Object.entries(causes)) {
    write('data.json', text);
    assertFails('run copy.js data.json', 1, cause);
  }
});

test('a record may have text that the kernel does not read', () => {
  const balls = [{ id: 'p', r: 3 }, { id: 'q', r: 4 }];
  write('run.json', JSON.stringify({ name: 'run\0', tags: ['a', 1], gain: 2, balls }));
  const line = 'run field.js --output 2 --const c=run.json';
  write('field.js', 'function () { const { c } = this.constants; return c.gain * c.balls[this.thread.x].r; }');
  assert.equal(weft(line), '[6,8]\n');
  const reads = { 'c.name': 'name', 'c.name ? 1 : 0': 'name', 'c.tags.length': 'tags', 'c.balls[0].id': 'id' };
  for (const [read, field] of Object.entries(reads)) {
    write('field.js', `function () { const { c } = this.constants; return ${read}; }`);
    assertFails(line, 1, new RegExp(`^weft: field.js: .*\`${field}\``));
  }
  write('words.json', '"run 1"');
  assertFails('run same.js words.json --output 1', 1, /words.json: It holds a string/);
});

const hasGl = /^gl\S* +(?!Unavailable)\S/m.test(weft('devices'));

test('GL rounds fractions, and refuses large numbers that it would change', { skip: !hasGl }, () => {
  assert.equal(runOnJson('a[x]', '[0.1]', ' --device gl'), `[${Math.fround(0.1)}]`);
  assert.equal(runOnJson('a[x] * a[x]', '[3, -4]', ' --device gl'), '[9,16]');
  assert.equal(runOnJson('a[x]', '[1, 2]', ' --device gl --steps 2'), '[1,2]');
  assert.equal(runOnJson('a[x] * 1e10', '[0.5]', ' --device gl'), `[${Math.fround(5e9)}]`);
  for (const text of ['[123456789]', '[1767225600001]']) {
    write('data.json', text);
    assertFails('run copy.js data.json --device gl', 1, /A GL device .* float32/);
  }
  write('square.js', 'function (a) { const v = Math.round(a[this.thread.x]); return v * v; }');
  write('data.json', '[111]');
  assertFails('run square.js data.json --device gl --steps 2', 1, /may have changed a whole number/);
});
