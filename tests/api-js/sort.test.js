// Tests gpu.sort and gpu.argsort against plain JavaScript.
'use strict';

const assert = require('node:assert/strict');
const { describe, test } = require('node:test');

const { GPU, Texture } = require('weft-gpu');
const { COPIES, GL_MODE, MODES, NEEDS_GL, assertSameNumbers, contentsOf, plain } = require('./support');

const TYPES = [
  Float32Array, Float64Array, Int8Array, Uint8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array,
  Uint32Array,
];

const isOnCpu = MODES[0] === 'native';

// On the CPU these are sorted by insertion, by narrow digits, and by wide digits in several chunks.
const LENGTHS = [0, 1, 2, 3, 96, 97, 333];
const LONG = isOnCpu ? 140001 : 1025;

const SPECIALS = [
  0, -0, NaN, Infinity, -Infinity, 5e-324, -5e-324, 1e-45, -1e-45, 1e-40, 3.4028234663852886e38, Number.MAX_VALUE,
  -Number.MAX_VALUE, 1, 1 + 2 ** -52, 1 + 2 ** -21, -1, -1 - 2 ** -52, -1 - 2 ** -21, 2 ** 31, 2 ** 31 - 1, -(2 ** 31),
  2 ** 15, 2 ** 15 - 1, 128, 127,
];

/** Returns elements whose bits are all random, so that floats include subnormals, and NaNs of both signs. */
function randomBits(Type, length) {
  let state = length;
  const bytes = new Uint8Array(length * Type.BYTES_PER_ELEMENT).map(() => {
    state = Math.imul(state, 1664525) + 1013904223 | 0;
    return state >>> 24;
  });
  return new Type(bytes.buffer);
}

function compare(a, b) {
  if (a === b) return Object.is(b, -0) - Object.is(a, -0);
  return a < b ? -1 : a > b ? 1 : Number.isNaN(a) - Number.isNaN(b);
}

// Array's sort is stable.
const orderOf = values => Int32Array.from([...values.keys()].sort((i, j) => compare(values[i], values[j])));

function assertSorts(gpu, values) {
  const before = values.slice();
  assertSameNumbers(gpu.sort(values), before.slice().sort());
  assert.deepEqual(gpu.argsort(values), orderOf(before));
  assert.deepEqual(values, before);
}

for (const mode of MODES) {
  describe(`in ${mode} mode`, () => {
    const gpu = new GPU({ mode });

    for (const Type of TYPES) {
      test(`the order is that of ${Type.name}'s own sort`, () => {
        for (const length of LENGTHS) assertSorts(gpu, randomBits(Type, length));
        const specials = Type.from(SPECIALS);
        assertSorts(gpu, specials);
        assertSorts(gpu, Type.from(randomBits(Uint8Array, 200), byte => specials[byte % specials.length]));
        if (mode === MODES[0]) assertSorts(gpu, randomBits(Type, LONG));
      });
    }

    test('NaNs are equal whatever their bits', () => {
      const singles = [0xffffffff, 0x7fffffff, 0x7f800000, 0xff800001, 0x7f800001, 0xff800000, 0x7fc00000, 0];
      const doubles = [1, 0xfff00000, -1, 0x7fffffff, 0, 0x7ff00000, 1, 0x7ff00000, 0, 0xfff00000, -1, -1, 0, 0];
      for (const repeats of [1, 20]) {
        const bufferOf = words => Uint32Array.from(new Array(repeats).fill(words).flat()).buffer;
        assertSorts(gpu, new Float32Array(bufferOf(singles)));
        assertSorts(gpu, new Float64Array(bufferOf(doubles)));
      }
    });

    test('values may be equal, in order, or differ in only a few bits', () => {
      const patterns = [() => 7, at => at, at => -at, at => at % 2 << 31, at => at * 77 & 0x10101, at => at % 3 - 1];
      for (const Type of [Int32Array, Float64Array]) {
        for (const valueAt of patterns) {
          assertSorts(gpu, Type.from({ length: isOnCpu ? 5000 : 64 }, (_, at) => valueAt(at)));
        }
      }
    });

    test('a plain array counts as float64, and a view is only its own elements', () => {
      const list = [0.1 + 2 ** -50, NaN, 0.1, 0, -0, 10, 9];
      assertSameNumbers(gpu.sort(list), Float64Array.from(list).sort());
      assert.deepEqual(gpu.argsort(list), Int32Array.of(4, 3, 2, 0, 6, 5, 1));
      assert.deepEqual(gpu.sort([true, false, 2]), Float64Array.of(0, 1, 2));
      assert.deepEqual(gpu.sort([]), new Float64Array(0));
      assertSorts(gpu, randomBits(Int8Array, 70).subarray(3, 64));
    });

    test('a texture gives a texture, and is sorted by what it holds', () => {
      for (const given of [[0.1 + 2 ** -50, 0.1, -3], [], ...TYPES.map(Type => randomBits(Type, 50))]) {
        const texture = gpu.upload(given);
        const values = texture.toArray();
        assertSameNumbers(contentsOf(gpu.sort(texture)), values.slice().sort());
        assert.deepEqual(contentsOf(gpu.argsort(texture)), orderOf(values));
        assertSameNumbers(texture.toArray(), values);
      }
      assert.deepEqual(gpu.argsort(gpu.upload([2, 1]), { pipeline: false }), Int32Array.of(1, 0));
    });

    test('async calls read their arguments at once', async () => {
      const values = Int16Array.of(3, -1, 4);
      const settings = { asyncMode: true };
      const promises = [
        gpu.sort(values, settings), gpu.argsort(values, settings), gpu.sort([], settings),
        gpu.sort(gpu.upload(values), settings).then(contentsOf),
      ];
      values.fill(0);
      assert.deepEqual(plain(await Promise.all(promises)), [[-1, 3, 4], [1, 0, 2], [], [-1, 3, 4]]);
      await assert.rejects(gpu.argsort(5, settings), /argument 'values' is 5/);
    });

    const needsPipelines = { skip: mode === 'dev' && 'dev mode has no pipelines' };

    test('they are steps of a pipeline, whose input may change its type and its length', needsPipelines, async () => {
      const copy = gpu.createKernel(COPIES[1], { output: [3] });
      const gather = gpu.createKernel(function (a, order) { return a[order[this.thread.x]]; }, { output: [3] });
      const nonzero = values => gpu.compact(values, values);
      const singles = [Float32Array.of(3, 2, -1), gpu.upload([0.1 + 2 ** -50, 0.1, -3]), Int8Array.of(1, 0, 1, -2)];
      const all = [...singles, [0.1 + 2 ** -50, 0.1, -3], [0], []];
      const listed = results => results.map(result => (result instanceof Texture ? result.toArray() : result));
      const check = async (orchestrate, inputs) => {
        const pipeline = gpu.createPipeline(orchestrate);
        for (const values of inputs) {
          assert.deepEqual(listed(await pipeline(values)), listed(orchestrate(values)), String(orchestrate));
        }
      };
      await check(a => [gpu.argsort(a)], all);
      await check(a => [gpu.sort(a), gpu.argsort(gpu.argsort(a)), gpu.sort([0.2, 0.1])], all);
      await check(a => [gpu.sort(nonzero(a)), gpu.argsort(nonzero(a)), nonzero(gpu.sort(a))], all);
      await check(a => [copy(gpu.sort(copy(a))), gather(a, gpu.argsort(a))], singles);
    });

    test('bad arguments are named', () => {
      assert.throws(() => gpu.sort([[1], [2]]), /argument 'values' has 2 dimensions/);
      assert.throws(() => gpu.argsort(), /argument 'values' is undefined/);
      assert.throws(() => gpu.sort([1], { outputType: 'int8' }), /but not of sort\(\)/);
      assert.throws(() => gpu.sort([1, 2], (a, b) => b - a), /sort\(\) takes no comparison function/);
      assert.throws(() => gpu.argsort([1, 2], (a, b) => b - a), /argsort\(\) takes no comparison function/);
    });
  });
}

test('a long sort reports its progress, and can be stopped', { skip: !isOnCpu && 'it is too long' }, async () => {
  const gpu = new GPU({ mode: 'native' });
  const values = randomBits(Uint32Array, 2 ** 21 + 1);
  const fractions = [];
  const sorted = await gpu.sort(values, { asyncMode: true, onProgress: fraction => fractions.push(fraction) });
  assert.deepEqual(sorted, values.slice().sort());
  assert.deepEqual(fractions, [...fractions].sort((a, b) => a - b));
  assert.equal(fractions.at(-1), 1);

  const controller = new AbortController();
  const stopped = gpu.argsort(values, { asyncMode: true, signal: controller.signal });
  controller.abort(new Error('enough'));
  await assert.rejects(stopped, /enough/);
});

test('GL, asked for by name, refuses them', NEEDS_GL, () => {
  const gpu = new GPU({ mode: GL_MODE });
  const refusal = { code: 'WEFT_ERROR_DEVICE', message: /cannot .* sort/ };
  assert.throws(() => gpu.sort(Float32Array.of(1)), refusal);
  assert.throws(() => gpu.argsort(Float32Array.of(1)), refusal);
});
