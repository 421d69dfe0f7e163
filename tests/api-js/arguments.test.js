// Tests the kinds of value that a kernel takes as arguments, and the errors for those that it does not.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const vm = require('node:vm');

const { Input, input } = require('weft-gpu');

const { COPIES, copy, detach, makeKernel, plain } = require('./support');

test('numbers and booleans', () => {
  const kernel = makeKernel((flag, value) => (flag ? value : -value), [1]);
  assert.deepEqual(plain([kernel(true, 2.5), kernel(false, 2.5)]), [[2.5], [-2.5]]);
});

test('every class of typed array keeps its values', () => {
  const arrays = [
    Int8Array.of(-128, 127), Uint8Array.of(0, 255), Uint8ClampedArray.of(0, 255), Int16Array.of(-32768, 32767),
    Uint16Array.of(1, 65535), Int32Array.of(-(2 ** 31), 5), Uint32Array.of(2 ** 31, 5), Float32Array.of(0.1, NaN),
    Float64Array.of(0.5, -Infinity), Buffer.from([200, 3]),
  ];
  for (const array of arrays) {
    assert.deepEqual(copy(array, [2]), [...array]);
    assert.deepEqual(copy([array, array], [2, 2]), [[...array], [...array]]);
  }
});

test('plain arrays of one to three dimensions', () => {
  const cube = [[[1, 2, 3], [4, 5, 6]], [[7, 8, 9], [10, 11, 12]]];
  assert.deepEqual(copy(cube[0][0], [3]), cube[0][0]);
  assert.deepEqual(copy(cube[0], [3, 2]), cube[0]);
  assert.deepEqual(copy(cube, [3, 2, 2]), cube);
});

test('rows of mixed kinds, with booleans as 0 and 1', () => {
  assert.deepEqual(copy([Uint8Array.of(1, 2), [true, false], Float32Array.of(-0.5, 300)], [2, 3]),
    [[1, 2], [1, 0], [-0.5, 300]]);
});

test('ragged rows and planes are padded with 0, not with what the last call left', () => {
  const kernel = makeKernel(COPIES[3], [2, 2, 2]);
  const full = [[[9, 9], [9, 9]], [[9, 9], [9, 9]]];
  const padded = [[[1, 0], [0, 0]], [[0, 0], [2, 3]]];
  for (const row of [Array.of, (...values) => Float32Array.from(values)]) {
    kernel(full);
    assert.deepEqual(plain(kernel([[row(1)], [row(), row(2, 3)]])), padded);
  }
  assert.deepEqual(copy([[], [[4]]], [1, 1, 2]), [[[0]], [[4]]]);
});

test('empty arrays read as 0', () => {
  assert.deepEqual(copy([], [2]), [0, 0]);
  assert.deepEqual(copy(new Float32Array(0), [2]), [0, 0]);
  assert.deepEqual(copy([[], []], [1, 2]), [[0], [0]]);
});

test('views of one buffer, however they are spaced', () => {
  const data = Float32Array.from({ length: 900 }, (_, index) => index);
  const rowsAt = starts => starts.map(start => data.subarray(start, start + 70));
  for (const starts of [[0, 70, 140], [2, 102, 202], [140, 70, 0], [0, 70, 141], [0, 1, 2], [4, 4, 4]]) {
    assert.deepEqual(copy(rowsAt(starts), [70, 3]), plain(rowsAt(starts)));
  }
  for (const planes of [[[1, 81], [500, 580]], [[0, 200], [100, 300]], [[0, 70], [200, 271]]]) {
    assert.deepEqual(copy(planes.map(rowsAt), [70, 2, 2]), plain(planes.map(rowsAt)));
  }
});

test('a result may be passed back in, even after a row is replaced', () => {
  const increment = makeKernel(function (grid) { return grid[this.thread.y][this.thread.x] + 1; }, [70, 3]);
  const grid = increment(increment([[0], [10], [20]]));
  grid[2] = new Float32Array(210).subarray(140).fill(50);
  assert.deepEqual(increment(grid).map(row => row[0]), [3, 13, 51]);
});

test('contents, sizes and kinds may change between calls', () => {
  const kernel = makeKernel(COPIES[1], [3]);
  const values = [1, 2];
  kernel(values);
  values[0] = 7;
  assert.deepEqual(plain(kernel(values)), [7, 2, 0]);
  assert.deepEqual(plain(kernel([4, 5, 6, 7])), [4, 5, 6]);
  assert.deepEqual(plain(kernel(Int8Array.of(-1))), [-1, 0, 0]);
});

test('many arguments', () => {
  // GL takes no more arrays than it has samplers.
  const length = makeKernel(() => 1, [1]).device.startsWith('gl') ? 16 : 40;
  const names = Array.from({ length }, (_, index) => `a${index}`);
  const kernel = makeKernel(`function (${names}) { return ${names.map(name => `${name}[0]`).join(' + ')}; }`, [1]);
  assert.deepEqual(plain(kernel(...names.map((_, index) => [index]))), [length * (length - 1) / 2]);
});

test('arrays from another realm', () => {
  for (const text of ['[[1, 2], [3, 4]]', '[Int16Array.of(1, 2), Int16Array.of(3, 4)]']) {
    assert.deepEqual(copy(vm.runInNewContext(text), [2, 2]), [[1, 2], [3, 4]]);
  }
  assert.deepEqual(copy(vm.runInNewContext('Float32Array.of(1, 2)'), [2]), [1, 2]);
});

test('a getter on an argument may call another kernel', () => {
  const inner = makeKernel(COPIES[1], [1]);
  const computed = Object.defineProperty([0], 0, { get: () => inner([20])[0] });
  assert.deepEqual(plain(makeKernel((a, b) => a[0] + b[0], [1])([1], computed)), [21]);
});

test('wholes past float32 are exact, in typed rows and in plain ones', () => {
  const kernel = makeKernel(function (a) { return a[0][0] & 3; }, [1]);
  const large = 2 ** 24 + 1;
  assert.deepEqual(plain(kernel([Int32Array.of(large), Int32Array.of(0)])), [1]);
  assert.deepEqual(plain(kernel([[2 ** 30]])), [0]);
  const result = plain(kernel([[large]]));
  assert.deepEqual(result, [kernel.device.startsWith('gl') ? 0 : 1]);
});

test('an Input is indexed by its size', () => {
  const values = [1, 2, 3, 4, 5, 6];
  assert.deepEqual(copy(input(Uint8Array.from(values), [3, 2]), [3, 2]), [[1, 2, 3], [4, 5, 6]]);
  assert.deepEqual(copy(input(values, { x: 1, y: 2, z: 3 }), [1, 2, 3]), [[[1], [2]], [[3], [4]], [[5], [6]]]);
});

test('an Input keeps its value, and converts to rows', () => {
  const value = Float32Array.of(1, 2, 3, 4);
  assert.ok(input(value, [4]) instanceof Input);
  assert.equal(input(value, [4]).toArray(), value);
  assert.deepEqual(input(value, { x: 2, y: 2 }).size, Int32Array.of(2, 2));
  assert.deepEqual(input([...value], [2, 2]).toArray(), [Float32Array.of(1, 2), Float32Array.of(3, 4)]);
});

test('an Input of the wrong length is refused, when made and when used', () => {
  assert.throws(() => input([1], [2, 3]), { message: 'Input size 1 does not match 2 * 3 = 6' });
  assert.throws(() => input([1], [2]), { message: 'Input size 1 does not match 2' });
  assert.throws(() => input([1], [-1, -1]), /Input size\[0\] is -1/);
  assert.throws(() => input(5, [1]), /must be an array, but is 5/);
  const shrunk = input([1, 2], [2]);
  shrunk.value.pop();
  assert.throws(() => copy(shrunk, [2]), /argument 'grid' is an Input of size 2, but now has 1 elements/);
});

test('declared vectors and grids of vectors', () => {
  const copyAs = (type, grid, output) => copy(grid, output, { argumentTypes: [type] });
  const pairs = [[1, 2], [3, 4]];
  const data = Float32Array.of(1, 2, 0, 3, 4, 0);
  assert.deepEqual(copyAs('Array(3)', [1, 2, 3], [3]), [1, 2, 3]);
  assert.deepEqual(copyAs('Array1D(2)', pairs, [2]), pairs);
  assert.deepEqual(copyAs('Array1D(2)', Float32Array.of(1, 2, 3, 4), [2]), pairs);
  assert.deepEqual(copyAs('Array1D(2)', [data.subarray(0, 2), data.subarray(3, 5)], [2]), pairs);
  assert.deepEqual(copyAs('Array1D(2)', [], [1]), [[0, 0]]);
  assert.deepEqual(copyAs('Array2D(2)', [pairs, [[5, 6]]], [2, 2]), [pairs, [[5, 6], [0, 0]]]);
  assert.deepEqual(copyAs('Array3D(2)', [[pairs], [pairs]], [2, 1, 2]), [[pairs], [pairs]]);
  const result = makeKernel(function () { return [this.thread.x, this.thread.y, 7]; }, [2, 2])();
  assert.deepEqual(copyAs('Array2D(3)', result, [2, 2]), plain(result));
});

test('a value that does not fit its declared type is refused', () => {
  const settings = { argumentTypes: ['Array(2)'] };
  assert.throws(() => copy([1, 2, 3], [1], settings), /'grid' is declared as Array\(2\), but is an array of size 3/);
  assert.throws(() => copy(4, [1], settings), /argument 'grid' is 4, but is declared as Array\(2\)/);
});

test('Integer truncates, except in cpu mode', () => {
  const run = mode => makeKernel(value => value, [1], { mode, argumentTypes: ['Integer'] })(-2.75)[0];
  assert.deepEqual([run('gpu'), run('cpu')], [-2, -2.75]);
});

test('a bad value is named, down to the element', () => {
  const cycle = [];
  cycle.push(cycle);
  const refusals = [
    [undefined, /^argument 'grid' is undefined, but must be a number, a boolean, an array, .* or a record$/],
    [null, /'grid' is null/],
    ['text', /'grid' is a string/],
    [new Map(), /'grid' is a Map/],
    [new DataView(new ArrayBuffer(4)), /'grid' is a DataView/],
    [BigInt64Array.of(1n), /'grid\[0\]' is a bigint/],
    [[[1, 2], [3, 'four']], /^argument 'grid\[1\]\[1\]' is a string, but an element must be a number or a boolean$/],
    [[1, {}], /'grid\[1\]' is an object/],
    [[1, [2]], /'grid\[1\]' is an array, but its neighbours are numbers/],
    [[Float32Array.of(1), null], /'grid\[1\]' is null, but its neighbours are arrays/],
    [[[[[[[[1]]]]]]], /'grid' has more than 6 dimensions/],
    [cycle, /'grid' has more than 6 dimensions/],
    [new Array(1e5).fill(new Uint8Array(1e5)), /'grid' is too large/],
    [detach(new Float32Array(99)), /'grid' is a typed array whose buffer has been detached/],
  ];
  const kernel = makeKernel(COPIES[1], [1]);
  for (const [value, message] of refusals) assert.throws(() => kernel(value), { name: 'TypeError', message });
  assert.deepEqual(plain(kernel([8])), [8]);
});

test('an element that is missing, null or a numeral is what arithmetic makes of it', () => {
  assert.deepEqual(copy(Object.assign(new Array(5), [1, undefined, null, ' 2.5']), [5]), [1, NaN, 0, 2.5, NaN]);
});

test('a missing argument is an error on any call', () => {
  const kernel = makeKernel((a, b) => a + b, [1]);
  kernel(1, 2);
  assert.throws(() => kernel(1), /argument/);
});

test('rows keep their own lengths, from one call to the next', () => {
  const kernel = makeKernel(function (rows) { return rows[this.thread.x].length; }, [2]);
  for (const rows of [[[1, 2], [3, 4]], [[1, 2], [3]], [[], [3, 4, 5]], [Int8Array.of(1), Int8Array.of(2, 3)]]) {
    assert.deepEqual(plain(kernel(rows)), rows.map(row => row.length));
  }
});

test('a hole is undefined, and NaN as a number', () => {
  const kernel = makeKernel(function (a) { return [a[this.thread.x] ?? -1, a[this.thread.x] + 1]; }, [3]);
  assert.deepEqual(plain(kernel(Object.assign(new Array(3), { 0: 0, 2: undefined }))), [[0, 1], [-1, NaN], [-1, NaN]]);
});

test('ragged rows of declared vectors keep their lengths, and the vectors must all be whole', () => {
  const kernel = makeKernel(function (paths) {
    const path = paths[this.thread.x];
    return path[path.length - 1];
  }, [2], { argumentTypes: ['Array2D(2)'] });
  assert.deepEqual(plain(kernel([[[1, 2]], [[3, 4], [5, 6]]])), [[1, 2], [5, 6]]);
  assert.throws(() => kernel([[[1, 2]], [[3]]]), /'paths'.*do not all have 2 elements/);
});

test('a destructured parameter does not shift the names of the others', () => {
  const kernel = makeKernel(function ([p, q], gain) { return (p + q) * gain; }, [1]);
  assert.throws(() => kernel([1, 2], 'loud'), /'gain'/);
});

test('short lists are read anew at each call, whatever their lengths and elements', () => {
  const kernel = makeKernel((a, b) => a[a.length - 1] * 10 + b[b.length - 1], [1]);
  const list = [1, 2];
  assert.equal(kernel(list, [3])[0], 23);
  list[1] = 4;
  assert.equal(kernel(list, [5])[0], 45);
  assert.equal(kernel([6], list)[0], 64);
  assert.equal(kernel([0, '7'], [0, true])[0], 71);
  assert.equal(kernel([...Array(20000).keys()], list)[0], 199994);
  assert.throws(() => kernel(list, [1, {}]), /b\[1\].* is an object/);
});
