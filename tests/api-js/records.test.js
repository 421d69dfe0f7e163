// Tests records among the constants: what of them a kernel can read, and long lists of them.
'use strict';

const assert = require('node:assert/strict');
const { it } = require('node:test');

const { makeKernel, plain } = require('./support.js');

const LONG = 40;
const listOf = (length, make) => Array.from({ length }, (_, index) => make(index));

/** Checks that the kernel gives what its function does when it is called directly. */
function assertAsJavaScript(source, length, constants) {
  const expected = listOf(length, x => source.call({ thread: { x }, constants }));
  const asNumbers = value => (typeof value === 'object' ? Array.from(value, Number) : Number(value));
  assert.deepEqual(plain(makeKernel(source, [length], { constants })()), expected.map(asNumbers));
}

it('the code for a list of records does not grow with it', () => {
  const [short, long] = [150, 1500].map(length => makeKernel(function () {
    let sum = 0;
    for (const point of this.constants.points) sum += point.mass / (1 + Math.abs(point.x - this.thread.x));
    return sum;
  }, [64], { mode: 'native', constants: { points: listOf(length, x => ({ x, mass: x / 2 })) } }).emit('ir'));
  assert.equal(long.split('\n').length, short.split('\n').length);
});

it('a long list has fields of every kind', () => {
  const bodies = listOf(LONG, i => ({
    name: `body ${i}`, id: 100000 + i, isFixed: i % 3 === 0, parent: i % 4 ? i - 1 : null, at: Float32Array.of(i, -i),
    path: listOf(i % 5, k => k + 0.5), look: { shine: i / 4 }, moons: listOf(i % 3, k => ({ size: i + k })),
    ...(i % 2 && { odd: 1 }),
  }));
  assertAsJavaScript(function () {
    const body = this.constants.bodies[this.thread.x];
    let sizes = 0;
    for (const { size } of body.moons) sizes += size;
    return [body.id * body.id - 10000000000, body.isFixed === true, body.parent ?? -1, body.at[1], body.path.length,
      body.path[2] ?? -1, body.look.shine, sizes, body.odd === undefined];
  }, LONG, { bodies });
});

it('the records of a long list are themselves, may be kept, and may be missing', () => {
  assertAsJavaScript(function () {
    const { points } = this.constants;
    const own = points[this.thread.x];
    let nearest = null;
    for (const other of points) {
      if (other === own || !own) continue;
      if (!nearest || Math.abs(other.x - own.x) < Math.abs(nearest.x - own.x)) nearest = other;
    }
    return nearest ? nearest.colour : [-1, -1];
  }, LONG + 1, { points: listOf(LONG, i => ({ x: i * i % 47, colour: [i, 2 * i] })) });
});

it('a list of lists of records is indexed twice', () => {
  assertAsJavaScript(function () {
    const row = this.constants.tiles[this.thread.x];
    return row[row.length - 1].height + (row[5]?.height ?? 1000);
  }, 8, { tiles: listOf(8, y => listOf(3 + y, x => ({ height: 10 * y + x }))) });
});

it('lists of records may start with empty ones', () => {
  assertAsJavaScript(function () {
    let sum = 0;
    for (const { mass } of this.constants.cells[this.thread.x]) sum += mass;
    return sum;
  }, LONG, { cells: listOf(LONG, x => listOf(x % 3, k => ({ mass: x + k }))) });
});

it('the records of a long list are read-only, and their labels cannot be read', () => {
  const constants = { points: listOf(LONG, x => ({ x, label: 'a' })) };
  assert.throws(makeKernel(function () { return this.constants.points[0].x++; }, [1], { constants }), /read-only/);
  const label = function () { return this.constants.points[0].label ?? 1; };
  assert.throws(makeKernel(label, [1], { constants }), /`label` is a string/);
});

it('getters are read, and are no trouble if the kernel has no use for them', () => {
  class Box {
    width = 2;
    get area() { return this.width ** 2; }
    get corners() { return [0, this.width]; }
    get doubled() { return new Box(); }
    get broken() { throw new Error('not now'); }
    grow() { this.width++; }
  }
  const constants = { box: Object.defineProperty(new Box(), 'hidden', { value: 100 }) };
  assertAsJavaScript(function () {
    const { area = -1, corners, hidden } = this.constants.box;
    return area + corners[1] + hidden;
  }, 1, constants);
  const doubled = function () { return this.constants.box.doubled?.width ?? 0; };
  assert.throws(makeKernel(doubled, [1], { constants }), /`doubled`/);
});

it('a numeral is refused, and not taken to be missing', () => {
  const source = function () {
    const { gain = 1 } = this.constants;
    return gain;
  };
  assert.throws(makeKernel(source, [1], { constants: { gain: '3' } }), /`gain` is a string/);
});
