// Tests the `reduce` and `scatter` settings.
'use strict';

const assert = require('node:assert/strict');
const { describe, test } = require('node:test');

const { GPU, input } = require('weft-gpu');
const { COPIES, GL_MODE, MODES, NEEDS_GL, makeKernel, plain } = require('./support');

const firstIndex = (values, best) => values.findIndex(value => Object.is(value, best));
const REDUCTIONS = {
  sum: values => values.reduce((sum, value) => sum + value, 0),
  min: values => Math.min(...values),
  max: values => Math.max(...values),
  argmin: values => firstIndex(values, Math.min(...values)),
  argmax: values => firstIndex(values, Math.max(...values)),
};

/** Whole numbers, so that a sum is the same in any order, with ties for the least and the greatest. */
const sample = length => Array.from({ length }, (_, at) => (at * 7919 + 13) % 101 - 50);
const range = length => Array.from({ length }, (_, at) => at);

function bin(indices, values) {
  this.scatter(indices[this.thread.x], values[this.thread.x]);
}

for (const mode of MODES) {
  describe(`in ${mode} mode`, () => {
    const make = (source, output, settings) => makeKernel(source, output, { mode, ...settings });

    test('a whole reduction gives a number', () => {
      for (const [reduce, reduceAll] of Object.entries(REDUCTIONS)) {
        const kernel = make(COPIES[1], [1], { reduce, dynamicOutput: true, dynamicArguments: true });
        for (const values of [[-3], sample(1031), [4, NaN, -9, NaN, 9], [Infinity, Infinity]]) {
          assert.equal(kernel.setOutput([values.length])(values), reduceAll(values), `${reduce} of ${values.length}`);
        }
      }
    });

    test('a sum is taken in float64, and an argmax is a flat index', () => {
      assert.equal(make(COPIES[1], [3], { reduce: 'sum' })([2 ** 30, 1, 1]), 2 ** 30 + 2);
      assert.equal(make(COPIES[2], [3, 2], { reduce: 'argmax' })([[1, 2, 3], [4, 9, 9]]), 4);
    });

    test('reduceAxis leaves the other axes', () => {
      const [width, height, depth] = [5, 3, 2];
      const values = sample(width * height * depth);
      const at = (x, y, z) => values[(z * height + y) * width + x];
      const lines = {
        x: range(depth).map(z => range(height).map(y => range(width).map(x => at(x, y, z)))),
        y: range(depth).map(z => range(width).map(x => range(height).map(y => at(x, y, z)))),
        z: range(height).map(y => range(width).map(x => range(depth).map(z => at(x, y, z)))),
      };
      const kernel = make(COPIES[3], [width, height, depth]);
      for (const [reduce, Type] of [['sum', Float32Array], ['argmin', Int32Array]]) {
        for (const [axis, rows] of Object.entries(lines)) {
          const result = kernel.setReduce(reduce).setReduceAxis(axis)(input(values, [width, height, depth]));
          assert.deepEqual(result, rows.map(row => Type.from(row, REDUCTIONS[reduce])));
        }
      }
      assert.equal(make(COPIES[1], [2], { reduce: 'max', reduceAxis: 'x' })([1, 2]), 2);
    });

    test('vectors are reduced by component', () => {
      const kernel = make(function () { return [this.thread.x, -this.thread.y]; }, [3, 2], { reduce: 'sum' });
      assert.deepEqual(kernel(), Float64Array.of(6, -3));
      assert.deepEqual(plain(kernel.setReduceAxis('x')()), [[3, 0], [3, -3]]);
      assert.deepEqual(kernel.into(new Int8Array(4)), Int8Array.of(3, 0, 3, -3));
      assert.equal(kernel.setReduce(null).setReduceAxis(null)()[1][2][0], 2);
    });

    test('vectors have no argmin, and cannot be scattered', () => {
      assert.throws(() => make(() => [1, 2], [2], { reduce: 'argmin' })(), /compares single numbers, but .* returns 2/);
      const scatter = make(function () { this.scatter(0, [1, 2]); }, [2], { scatter: { size: 1 } });
      assert.throws(() => scatter(), /a number is needed/i);
    });

    test('a later kernel reads a reduction as one cell', async () => {
      const gpu = new GPU({ mode });
      const sum = settings => gpu.createKernel(COPIES[1], { output: [2], reduce: 'sum', ...settings });
      const share = gpu.createKernel(function (a, total) { return a[this.thread.x] / total[0]; }, { output: [2] });
      const total = sum({ pipeline: true })([1, 3]);
      assert.deepEqual(total.toArray?.() ?? total, Float64Array.of(4));
      assert.deepEqual(plain(share([1, 3], total)), [0.25, 0.75]);
      const combined = sum();
      assert.equal(gpu.combineKernels(combined, share, a => combined(share(a, combined(a))))([1, 3]), 1);
      assert.equal(await sum({ asyncMode: true })(gpu.upload([5, 6])), 11);
    });

    test('scatter accumulates into the cells that are named, and drops the rest', () => {
      const indices = [...sample(1031), 2.9, -0.5, NaN, Infinity, 2 ** 32, 3, 7];
      const values = [...range(1031), 5000, -5000, 1, 1, 1, NaN, 1];
      for (const op of ['sum', 'min', 'max']) {
        const kernel = make(bin, [indices.length]);
        for (const size of [1, 61]) {
          const given = range(size).map(cell => values.filter((_, at) => Math.trunc(indices[at]) === cell));
          assert.deepEqual(plain(kernel.setScatter({ size, op })(indices, values)), given.map(REDUCTIONS[op]));
        }
      }
    });

    test('a scatter that reaches few of very many cells leaves the identity in the rest, call after call', () => {
      for (const [size, op, identity] of [[1 << 17, 'sum', 0], [100003, 'min', Infinity], [300000, 'max', -Infinity]]) {
        const kernel = make(bin, [6], { scatter: { size, op } });
        for (const first of [0, 4099]) {
          const expected = new Float32Array(size).fill(identity);
          expected[first] = REDUCTIONS[op]([1, 0.5]);
          expected[first + 17] = 1;
          expected[size - 1] = -3;
          const result = kernel([first, size - 1, first, size, -1, first + 17], [1, -3, 0.5, 9, 9, 1]);
          assert.equal(result.findIndex((value, at) => value !== expected[at]), -1, `${op} at ${first}`);
        }
      }
    });

    test('values that meet in a large result are folded before they are rounded to its type', () => {
      const size = 70001, places = Int32Array.of(5, 5, 5, 600, 600, 9, 70000, 70000, 70000, 513, 513);
      const fractions = Float32Array.of(2 ** 26, 1, -(2 ** 26), 0, -0, -0, 0.1, Infinity, 3, 2, NaN);
      const wholes = Int32Array.of(2 ** 31 - 1, 2 ** 31 - 1, 7, -4, 4, -1, 2 ** 24 + 1, -(2 ** 24), 0, -(2 ** 31), -1);
      for (const [values, op, Type] of [[fractions, 'sum', Float32Array], [fractions, 'min', Float32Array],
        [fractions, 'max', Float64Array], [wholes, 'sum', Float32Array], [wholes, 'sum', Int32Array],
        [wholes, 'sum', Uint32Array], [wholes, 'min', Int32Array]]) {
        const expected = new Type(size).fill(REDUCTIONS[op]([]));
        for (const place of places) expected[place] = REDUCTIONS[op]([...values].filter((_, i) => places[i] === place));
        const outputType = Type.name.replace('Array', '').toLowerCase();
        const result = make(bin, [places.length], { scatter: { size, op }, outputType })(places, values);
        assert.equal(result.findIndex((value, at) => !Object.is(value, expected[at])), -1, `${op} in ${outputType}`);
      }
    });

    test('a sum of whole numbers may be negative, and may pass 32 bits', () => {
      const values = Int32Array.from(range(1000), at => (at % 2 ? 2 ** 31 - 1 - at : at - 2 ** 31));
      const kernel = make(bin, [values.length], { scatter: { size: 2 }, outputType: 'float64' });
      const sums = [0, 1].map(place => REDUCTIONS.sum(values.filter((_, at) => at % 2 === place)));
      assert.deepEqual(kernel(values.map((_, at) => at % 2), values), Float64Array.from(sums));
    });

    test('a few slow cells may scatter overlapping runs into a large result', () => {
      function splat(steps) {
        let weight = 0;
        for (let step = 0; step < steps; step++) weight = (weight + step) & 7;
        for (let at = 0; at < 150; at++) this.scatter(this.thread.x * 101 % 66001 + at, weight + this.thread.x % 5 - 2);
      }
      const size = 66050, cells = 1500, steps = MODES[0] === 'native' && mode !== 'dev' ? 4000 : 0;
      for (const [op, identity] of [['sum', 0], ['min', Infinity], ['max', -Infinity]]) {
        const expected = new Float64Array(size).fill(identity);
        const scatter = (at, value) => (expected[at] = REDUCTIONS[op]([expected[at], value]));
        for (const x of range(cells)) splat.call({ thread: { x }, scatter }, steps);
        const result = make(splat, [cells], { scatter: { size, op }, outputType: 'int16' })(steps);
        assert.deepEqual(result, Int16Array.from(expected), op);
      }
    });

    test('a cell may scatter any number of times, from a function too', async () => {
      const kernel = make(function () {
        for (let at = 0; at < this.thread.x; at++) this.count(at);
      }, [4, 2], {
        scatter: { size: 5 }, outputType: 'uint32', functions: [function count(at) { this.scatter(at, 1); }],
      });
      const counts = Uint32Array.of(6, 4, 2, 0, 0);
      assert.deepEqual([kernel(), kernel(), kernel.into(new Uint32Array(5).fill(9))], [counts, counts, counts]);
      const result = await kernel.setPipeline(true).setAsyncMode(true)();
      assert.deepEqual(result.toArray?.() ?? result, counts);
    });

    test('a kernel that does not scatter may have a function of that name', () => {
      const functions = [function scatter(v) { return v + this.thread.x; }];
      assert.deepEqual(plain(make('function () { return scatter(5); }', [2], { functions })()), [5, 6]);
      assert.throws(() => make(bin, [1])([0], [1]), /scatter/);
    });

    test('a stored kernel keeps its reduction or scatter', () => {
      const again = kernel => new GPU({ mode }).createKernel(JSON.parse(JSON.stringify(kernel)));
      const rows = again(make(COPIES[2], [2, 2], { reduce: 'max', reduceAxis: 'x' }));
      assert.deepEqual(plain(rows([[1, 2], [4, 3]])), [2, 4]);
      assert.deepEqual(plain(again(make(bin, [1], { scatter: { size: 2, op: 'min' } }))([1], [7])), [Infinity, 7]);
    });

    test('settings that do not go together are refused', () => {
      for (const [settings, message] of [
        [{ reduce: 'mean' }, /reduce 'mean' is not supported; use 'sum' or/],
        [{ reduce: 'sum', reduceAxis: 0 }, /reduceAxis '0' is not supported/],
        [{ reduce: 'sum', reduceAxis: 'z' }, /reduceAxis is 'z', but the output has only 2/],
        [{ reduceAxis: 'x' }, /reduceAxis needs reduce/],
        [{ reduce: 'sum', scatter: { size: 1 } }, /both reduce and scatter/],
        [{ reduce: 'sum', subKernels: [] }, /a kernel map cannot have reduce/],
        [{ scatter: { size: 1 }, graphical: true }, /a graphical kernel cannot have scatter/],
        [{ scatter: 4 }, /scatter must be an object, but is 4/],
        [{ scatter: { size: 0 } }, /scatter.size must be a whole number, 1 or more, but is 0/],
        [{ scatter: { size: 1, op: 'argmin' } }, /scatter.op 'argmin' is not supported/],
        [{ scatter: { size: 1, opp: 'min' } }, /scatter has no member 'opp'/],
      ]) {
        assert.throws(() => make(() => 1, [1, 1], settings)(), message);
      }
    });
  });
}

for (const mode of MODES) {
  test(`in ${mode} mode, a cell that returns nothing takes no part in a reduction`, () => {
    const spellings = [
      function (a) { if (a[this.thread.x] > 2) return a[this.thread.x]; },
      function (a) { return a[this.thread.x] > 2 ? a[this.thread.x] : undefined; },
      function (a) {
        const above = v => { if (v > 2) return v; };
        return above(a[this.thread.x]);
      },
      function (a) { return a[this.thread.x] > 2 ? a[this.thread.x] : null; },
    ];
    const sparse = length => range(length).map(at => (at === length - 2 ? Infinity : 0));
    for (const source of spellings) {
      const reduceAll = (reduce, values) => makeKernel(source, [values.length], { mode, reduce })(values);
      assert.deepEqual(Object.keys(REDUCTIONS).map(reduce => reduceAll(reduce, [1, 4, 0, 3, 2])), [7, 3, 4, 3, 1]);
      assert.deepEqual(Object.keys(REDUCTIONS).map(reduce => reduceAll(reduce, [1, 2])),
        [0, Infinity, -Infinity, -1, -1]);
    }
    assert.equal(makeKernel(spellings[0], [9000], { mode, reduce: 'argmin' })(sparse(9000)), 8998);
    assert.equal(makeKernel(COPIES[1], [4], { mode, reduce: 'min' })([4, 5]), 4);
    const corner = function () { if (this.thread.x > 0) return [this.thread.x, -1]; };
    assert.deepEqual(plain(makeKernel(corner, [3], { mode, reduce: 'max' })()), [2, -1]);
  });
}

test('what this.scatter gives cannot be computed with', () => {
  const source = function () { this.scatter(this.scatter(0, 1) + 1, 5); };
  assert.throws(makeKernel(source, [2], { mode: MODES[0], scatter: { size: 3 } }), /`this.scatter` gives no value/);
});

test('reductions and scatters are steps of a pipeline', async () => {
  const gpu = new GPU({ mode: MODES[0] });
  const largest = gpu.createKernel(COPIES[1], { output: [3], reduce: 'max' });
  const scale = gpu.createKernel(function (a, most) { return 2 * a[this.thread.x] / most[0]; }, { output: [3] });
  const histogram = gpu.createKernel(bin, { output: [3], scatter: { size: 3 }, outputType: 'int32' });
  const pipeline = gpu.createPipeline(a => {
    const most = largest(a);
    return { most, sums: histogram(scale(a, most), a) };
  });
  assert.deepEqual(await pipeline([1, 8, 3]), { most: 8, sums: Int32Array.of(4, 0, 8) });
  assert.deepEqual(await pipeline([2, 1, 1]), { most: 2, sums: Int32Array.of(0, 2, 2) });
});

test('the texture of a reduction has the size of its result', () => {
  const texture = makeKernel(() => 1, [3, 2], { reduce: 'sum', reduceAxis: 'x', pipeline: true })();
  assert.deepEqual([texture.output, texture.dimensions], [[2], [2, 1, 1]]);
});

test('a reduction or a scatter cannot be exported', () => {
  assert.throws(() => makeKernel(() => 1, [1], { reduce: 'sum' }).toString(), /with reduce cannot be exported/);
  assert.throws(() => makeKernel(bin, [1], { scatter: { size: 1 } }).toString([0], [0]), /with scatter cannot be/);
});

test('GL, asked for by name, refuses a reduction or a scatter', NEEDS_GL, () => {
  const mode = GL_MODE;
  assert.throws(() => makeKernel(() => 1, [4], { mode, reduce: 'sum' })(), { code: 'WEFT_ERROR_DEVICE' });
  assert.throws(() => makeKernel(bin, [1], { mode, scatter: { size: 1 } })([0], [0]), { code: 'WEFT_ERROR_DEVICE' });
});
