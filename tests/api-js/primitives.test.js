// Tests gpu.scan and gpu.compact.
'use strict';

const assert = require('node:assert/strict');
const { describe, test } = require('node:test');

const { GPU } = require('weft-gpu');
const { GL_MODE, MODES, NEEDS_GL, assertSameNumbers, contentsOf, plain } = require('./support');

const sample = length => Array.from({ length }, (_, at) => (at * 7919 + 13) % 101 - 50);
// The longest is long enough for several rounds on the CPU, or for four levels of blocks on a GPU.
const LISTS = [[], [7], sample(MODES[0] === 'cuda' ? 4099 : 70001), [1, NaN, 2]];

function prefixSums(values) {
  let sum = 0;
  return Array.from(values, value => sum += value);
}

for (const mode of MODES) {
  describe(`in ${mode} mode`, () => {
    const gpu = new GPU({ mode });

    test('scan gives inclusive prefix sums', () => {
      for (const list of LISTS) {
        const sums = prefixSums(list);
        assertSameNumbers(gpu.scan(list), Float64Array.from(sums));
        assertSameNumbers(gpu.scan(Float32Array.from(list)), Float32Array.from(sums));
        assertSameNumbers(contentsOf(gpu.scan(gpu.upload(Float32Array.from(list)))), Float32Array.from(sums));
      }
      const large = Uint32Array.of(2 ** 32 - 1, 2);
      assert.deepEqual(gpu.scan(large), Float64Array.of(2 ** 32 - 1, 2 ** 32 + 1));
      assert.deepEqual(gpu.scan(large, { outputType: 'uint32' }), Uint32Array.of(2 ** 32 - 1, 1));
      assert.deepEqual(gpu.scan([0.1, 0.2]), Float64Array.of(0.1, 0.1 + 0.2));
    });

    test('compact keeps the flagged values, and their type', () => {
      for (const Type of [Float32Array, Int8Array, Uint8ClampedArray]) {
        for (const values of LISTS.map(list => Type.from(list))) {
          const kept = values.filter(value => value > 1);
          assert.deepEqual(gpu.compact(values, Array.from(values, value => value > 1)), kept);
          const flags = gpu.upload(values.map(value => value > 1));
          assert.deepEqual(contentsOf(gpu.compact(gpu.upload(values), flags)), kept);
        }
      }
      assert.deepEqual(gpu.compact([0.1, NaN, 3, 4], [1e-60, -1, NaN, 0]), Float64Array.of(0.1, NaN));
      assert.deepEqual(gpu.compact(Uint32Array.of(2 ** 32 - 1), [1]), Uint32Array.of(2 ** 32 - 1));
      assert.deepEqual(contentsOf(gpu.compact(gpu.upload(Int8Array.of(1)), [0])), new Int8Array(0));
    });

    test('an exclusive scan leaves each value out of its own sum', async () => {
      for (const list of LISTS) {
        const sums = [0, ...prefixSums(list)].slice(0, -1);
        assertSameNumbers(gpu.scan(list, { exclusive: true }), Float64Array.from(sums));
      }
      const settings = { exclusive: true, outputType: 'uint8', asyncMode: true };
      assert.deepEqual(contentsOf(await gpu.scan(gpu.upload([1, 2, Infinity]), settings)), Uint8Array.of(0, 1, 3));
    });

    test('keep may be a function of a value', () => {
      const values = Int32Array.of(2 ** 30, 2 ** 30 + 1, -4);
      assert.deepEqual(gpu.compact(values, value => value > 2 ** 30), Int32Array.of(2 ** 30 + 1));
      const isBelow = function (value) { return value < this.constants.limit; };
      const below = gpu.compact(gpu.upload([1, NaN, 5]), isBelow, { constants: { limit: 3 } });
      assert.deepEqual(plain(contentsOf(below)), [1]);
      assert.deepEqual(gpu.compact([], value => value > 0), new Float64Array(0));
      assert.equal(gpu.kernels.length, 0);
    });

    test('async calls read their arguments at once', async () => {
      const values = Int16Array.of(3, -1, 4);
      const settings = { asyncMode: true };
      const promises = [
        gpu.scan(values, settings), gpu.compact(values, value => value > 0, settings), gpu.scan([], settings),
        gpu.scan(gpu.upload(values), settings).then(contentsOf),
        gpu.compact(gpu.upload(values), [0, 1, 0], settings).then(contentsOf),
      ];
      values.fill(0);
      assert.deepEqual(plain(await Promise.all(promises)), [[3, 2, 6], [3, 4], [], [3, 2, 6], [-1]]);
      await assert.rejects(gpu.scan(5, settings), /argument 'values' is 5/);
      await assert.rejects(gpu.compact([1], new Function('value', 'return missing'), settings), /missing/);
    });

    test('bad arguments are named', () => {
      assert.throws(() => gpu.scan([[1], [2]]), /argument 'values' has 2 dimensions/);
      assert.throws(() => gpu.scan([1], { outputType: 'bigint' }), /outputType 'bigint' is not supported/);
      assert.throws(() => gpu.compact([1, 2], [1]), /given 2 values, but 1 flags/);
      assert.throws(() => gpu.compact([1, 2]), /argument 'keep' is undefined/);
      assert.throws(() => gpu.compact([1, 2], (value, index) => index > 0), /takes 2 parameters, but is given only/);
    });
  });
}

test('pipeline chooses between an array and a texture, and async mode gives promises', async () => {
  const gpu = new GPU({ mode: 'async' });
  const texture = await gpu.scan([1, 2], { pipeline: true });
  assert.deepEqual(contentsOf(texture), Float64Array.of(1, 3));
  assert.deepEqual(await gpu.compact(texture, value => value > 1, { pipeline: false }), Float64Array.of(3));
});

test('a call that is not async heeds its signal, and reports its end', () => {
  const gpu = new GPU({ mode: MODES[0] });
  const fractions = [];
  gpu.scan([1], { onProgress: fraction => fractions.push(fraction) });
  assert.deepEqual(fractions, [1]);
  assert.throws(() => gpu.compact([1], [1], { signal: AbortSignal.abort(new Error('enough')) }), /enough/);
});

test('GL, asked for by name, refuses them', NEEDS_GL, () => {
  const gpu = new GPU({ mode: GL_MODE });
  assert.throws(() => gpu.scan(Float32Array.of(1)), { code: 'WEFT_ERROR_DEVICE' });
  assert.throws(() => gpu.compact(Float32Array.of(1), [1]), { code: 'WEFT_ERROR_DEVICE' });
});

describe('on the CPU', () => {
  const gpu = new GPU({ device: 'cpu' });
  const TYPES = [Float32Array, Float64Array, Int8Array, Uint16Array, Int32Array, Uint32Array];
  const LENGTHS = [129, 2049, 8191, 8192, 8193, 90004];

  test('a scan adds each run of 2048 values from left to right, whatever the types and the processor', () => {
    for (const Type of TYPES) {
      for (const length of LENGTHS) {
        const values = Type.from({ length }, (_, at) => Math.sin(at) * 7 ** (at % 23));
        let base = 0, own = 0;
        const sums = Float64Array.from(values, (value, at) => {
          if (at % 2048 === 0) [base, own] = [base + own, 0];
          return base + (own += value);
        });
        for (const [outputType, Result] of Object.entries({ float32: Float32Array, float64: Float64Array })) {
          assert.deepEqual(gpu.scan(values, { outputType }), Result.from(sums), `${length} of ${Type.name}`);
        }
        assert.deepEqual(gpu.scan(values, { outputType: 'int16' }), Int16Array.from(sums));
      }
    }
  });

  test('a compaction takes values and flags of any type and length', () => {
    for (const [index, Type] of TYPES.entries()) {
      for (const length of LENGTHS) {
        const values = Type.from({ length }, (_, at) => at), Flags = TYPES[(index + length) % TYPES.length];
        const flags = Flags.from(values, (_, at) => [0, -1, NaN, 256, 1e-40, -0, 1][at * at % 1009 % 7]);
        assert.deepEqual(gpu.compact(values, flags), values.filter((_, at) => flags[at]), `${length} of ${Type.name}`);
      }
    }
  });
});
