// Tests the kinds of value that a constant can be, and when a change to one is seen.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');

const { input } = require('weft-gpu');

const { NOT_IN_CPU_MODE, detach, makeKernel, plain } = require('./support');

const lookUp = function () { return this.constants.table[this.thread.x]; };

test('numbers, booleans, arrays and Inputs', () => {
  const constants = { scale: 0.5, on: true, rows: [[1, 2], [3, 4]], bytes: input(Uint8Array.of(10, 20), [1, 2]) };
  const kernel = makeKernel(function () {
    const { scale, on } = this.constants;
    return on ? scale * this.constants.rows[1][this.thread.x] + this.constants.bytes[this.thread.x][0] : -1;
  }, [2], { constants });
  assert.deepEqual(plain(kernel()), [11.5, 22]);
});

test('records and arrays of records', () => {
  const constants = { light: { at: [1, 2, 3], power: 10 }, balls: [{ radius: 1 }, { radius: 4 }] };
  const kernel = makeKernel(function () {
    const { light, balls } = this.constants;
    return light.at[2] * light.power + balls[this.thread.x].radius;
  }, [2], { constants });
  assert.deepEqual(plain(kernel()), [31, 34]);
});

test('constantTypes declare vectors and integers', NOT_IN_CPU_MODE, () => {
  const kernel = makeKernel(function () {
    const point = this.constants.points[this.thread.x];
    return point[1] * this.constants.count;
  }, [2], { constants: { points: [[1, 2], [3, 4]], count: 2.9 } });
  assert.deepEqual(plain(kernel.setConstantTypes({ points: 'Array1D(2)', count: 'Integer' })()), [4, 8]);
});

test('setConstants holds from the next call', () => {
  const kernel = makeKernel(lookUp, [2], { constants: { table: [1, 2] } });
  kernel();
  assert.deepEqual(plain(kernel.setConstants({ table: [3, 4] })()), [3, 4]);
});

test('a change inside an array constant is seen only in cpu mode', () => {
  for (const [mode, expected] of [['gpu', 1], ['cpu', 9]]) {
    const table = Float32Array.of(1);
    const kernel = makeKernel(lookUp, [1], { mode, constants: { table } });
    kernel();
    table[0] = 9;
    assert.equal(kernel()[0], expected);
  }
});

test('a constant outlives the buffer that it came from', NOT_IN_CPU_MODE, () => {
  const table = new Float32Array(1 << 20).fill(3);
  const kernel = makeKernel(lookUp, [2], { constants: { table } });
  kernel();
  detach(table);
  assert.deepEqual(plain(kernel()), [3, 3]);
});

test('a bad constant is named, even if it is unused', () => {
  const cycle = {};
  cycle.next = cycle;
  const refusals = [
    [{ table: [1, 'two'] }, /^constant 'table\[1\]' is a string/],
    [{ balls: [{ radius: 1 }, { radius: new Set() }] }, /^constant 'balls\[1\]\.radius' is a Set/],
    [{ lookup: new Map() }, /^constant 'lookup' is a Map/],
    [{ cycle }, /^constant 'cycle\.next\.next.*contains itself/],
  ];
  for (const [constants, message] of refusals) {
    assert.throws(makeKernel(() => 1, [1], { constants }), { name: 'TypeError', message });
  }
});

test('a record may carry a label that the kernel does not use', () => {
  const settings = { constants: { ball: { name: 'red', radius: 2 } } };
  assert.deepEqual([...makeKernel(function () { return this.constants.ball.radius; }, [1], settings)()], [2]);
  assert.throws(makeKernel(function () { return this.constants.ball.name; }, [1], settings), /`name`/);
});

test('a constant that setConstants leaves out keeps its value', () => {
  const kernel = makeKernel(() => this.constants.a + this.constants.b, [1], { constants: { a: 1, b: 2, note: 'x' } });
  kernel();
  assert.deepEqual([...kernel.setConstants({ b: 10 })()], [11]);
});

test('the numbers in an object that kernels share are read once, in cpu mode too', () => {
  const constants = { n: 1, table: [10] };
  const kernel = makeKernel(() => this.constants.n + this.constants.table[0], [1], { mode: 'cpu', constants });
  kernel();
  constants.n = 2;
  constants.table[0] = 20;
  assert.deepEqual([...kernel()], [21]);
});

test('constants may be getters of a class, which keep their values when others are set', () => {
  class Constants {
    b = 1;
    get light() { return { a: 10 }; }
    get unread() { throw new Error('not yet'); }
    get unusable() { return new Set(); }
  }
  const source = function () { return this.constants.light.a + this.constants.b; };
  for (const mode of [undefined, 'dev']) {
    const kernel = makeKernel(source, [1], { mode, constants: new Constants() });
    assert.deepEqual([kernel()[0], kernel.setConstants({ b: 2 })()[0]], [11, 12]);
  }
});
