// Tests arguments whose rows are typed arrays of their own, which the addon reads where they lie if it can.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');

const { GPU, input } = require('weft-gpu');
const { copy, detach, isWebAssembly, makeKernel, plain } = require('./support');

const [WIDTH, HEIGHT] = [300, 40];
const makeRows = (Type, count = HEIGHT) =>
  Array.from({ length: count }, (_, y) => Type.from({ length: WIDTH }, (_0, x) => (x * 7 + y * 13) % 251));
const joined = (rows, size = [WIDTH, HEIGHT]) => input(rows[0].constructor.from(rows.flatMap(row => [...row])), size);
const sourceOf = body => `function (a) { const { x, y, z } = this.thread; let s = 0; ${body} return s; }`;

// Each has a kernel's body, its grid, and whether it can read the rows in place.
const READS = [
  ['s = a[y][x];', [WIDTH, HEIGHT], true],
  ['s = a[y - 1][x + 9] + a[y + 50][x] + a[y][2 * x] + a[y][x * x % 310];', [WIDTH, HEIGHT], true],
  ['if (a[y][x] > 99) for (let i = 0; i < 45; i++) s += a[i][x] * a[y][i];', [WIDTH, HEIGHT], true],
  ['for (let i = 0; i < 299; i++) s += a[x][i];', [HEIGHT], true],
  ['s = a[x][y];', [HEIGHT, WIDTH], true],
  ['s = a[x * y % 47][x];', [WIDTH, HEIGHT], false],
  ['s = a[y * 300 + x];', [WIDTH, HEIGHT], false],
];

test('rows give the results of one block, however they are read', () => {
  const gpu = new GPU({ device: 'cpu' });
  for (const [body, output, isInPlace] of READS) {
    for (const rows of [Float32Array, Int32Array, Float64Array].map(Type => makeRows(Type))) {
      const kernel = gpu.createKernel(sourceOf(body), { output });
      assert.deepEqual(plain(kernel(joined(rows))), plain(kernel(rows)), body);
      assert.equal(kernel.explain().includes('Rows:'), isInPlace && !isWebAssembly, body);
    }
  }
});

test('so do planes of rows, a reduction, a pipeline and the interpreter', async () => {
  const rows = makeRows(Float32Array), planes = [rows.slice(0, 20), rows.slice(20)];
  const block = joined(rows, [WIDTH, 20, 2]);
  for (const gpu of ['cpu', 'interpreter'].map(device => new GPU({ device }))) {
    const make = more => gpu.createKernel(sourceOf('s = a[1 - z][y + 1][x];'), { output: [WIDTH, 20, 2], ...more });
    const kernel = make();
    for (const call of [kernel, make({ reduce: 'sum' }), gpu.createPipeline(a => kernel(kernel(a)))]) {
      assert.deepEqual(plain(await call(planes)), plain(await call(block)));
    }
  }
});

test('each call reads the rows as they are then, and an async call as they were when it was made', async () => {
  const rows = makeRows(Float32Array);
  const kernel = new GPU({ device: 'cpu' }).createKernel(sourceOf('s = a[y][x];'), { output: [WIDTH, HEIGHT] });
  kernel(rows);
  rows.reverse()[3][5] = -1;
  const expected = plain(rows);
  assert.deepEqual(plain(kernel(rows)), expected);
  const promise = kernel.setAsyncMode(true)(rows);
  for (const row of rows) row.fill(0);
  assert.deepEqual(plain(await promise), expected);
});

test('a result may overwrite the rows that it is computed from', () => {
  const rows = makeRows(Float32Array), expected = [...rows[0]].reverse();
  const kernel = new GPU({ device: 'cpu' }).createKernel(sourceOf('s = a[0][299 - x];'), { output: [WIDTH] });
  assert.deepEqual(plain(kernel.into(rows[0], rows)), expected);
});

test('a pipeline takes rows beside an array with gaps', async () => {
  const gpu = new GPU({ device: 'cpu' }), rows = makeRows(Float32Array, 900),
    wide = new Float32Array(900 * 308).fill(1);
  const add = gpu.createKernel('function (a, b) { const { x, y } = this.thread; return a[y][x] + b[y][x]; }',
    { output: [WIDTH, 900] });
  const result = await gpu.createPipeline((a, b) =>
    add(a, b))(rows, rows.map((_, y) => wide.subarray(y * 308, y * 308 + WIDTH)));
  assert.deepEqual(result, rows.map(row => row.map(number => number + 1)));
});

test('a result that is passed back is read as it now stands', () => {
  for (const output of [[3, 20], [70, 20], [3, 20, 2]]) {
    const make = () => makeKernel(`function () { return this.thread.x + 100 * this.thread.y; }`, output)();
    const planeOf = result => (output.length > 2 ? result[1] : result);
    for (const change of [
      () => {},
      rows => rows[5].fill(-1),
      rows => rows.reverse(),
      rows => void (rows[19] = rows[19].map(() => -2)),
      rows => void (rows[7] = Array.from(rows[0])),
    ]) {
      const result = make();
      change(planeOf(result));
      assert.deepEqual(copy(result, output), plain(result));
    }
    const result = make();
    assert.deepEqual(Reflect.ownKeys(planeOf(result)), Reflect.ownKeys([...planeOf(result)]));
    detach(planeOf(result)[0]);
    assert.throws(() => copy(result, output), /detached/);
  }
});

test('short rows are copied whatever their length, and whichever of them is unlike the rest', () => {
  for (const width of [1, 7, 8, 9, 16, 32, 33]) {
    const rows = Array.from({ length: 9 }, (_, y) => Float32Array.from({ length: width }, (_0, x) => x + 100 * y));
    for (const other of [rows[2], Int16Array.from(rows[2]), Array.from(rows[2])]) {
      const changed = rows.map((row, y) => (y === 2 ? other : row));
      assert.deepEqual(copy(changed, [width, 9]), plain(rows));
    }
    rows[2] = new Float32Array(width + 1);
    const lengths = makeKernel(function (a) { return a[this.thread.x].length; }, [9])(rows);
    assert.deepEqual(plain(lengths), rows.map(row => row.length));
  }
});
