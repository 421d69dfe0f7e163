// Tests kernels that write to their arguments, against the same function in plain JavaScript.
'use strict';

const assert = require('node:assert/strict');
const { describe, it } = require('node:test');

const { GPU, input } = require('weft-gpu');
const { COPIES, GL_MODE, MODES, NEEDS_GL, makeKernel, plain } = require('./support.js');

const TYPES = [
  Float32Array, Float64Array, Int8Array, Uint8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array,
  Uint32Array,
];
const OVERLAP = /shares some of its memory/;

const listOf = (length, make = index => index) => Array.from({ length }, (_, index) => make(index));

function addOne(a) {
  a[this.thread.x] += 1;
}

function addOneToRows(m) {
  m[this.thread.y][this.thread.x] += 1;
}

function addTo(a, b) {
  a[this.thread.x] += b[this.thread.x];
}

/** Calls a kernel twice, and checks that it leaves its arguments as its function does. `make` returns fresh ones. */
function assertAsJavaScript(kernel, source, [width, height = 1], make) {
  const [actual, expected] = [make(), make()];
  for (let call = 0; call < 2; call++) {
    for (let y = 0; y < height; y++) for (let x = 0; x < width; x++) source.apply({ thread: { x, y } }, expected);
    assert.equal(kernel(...actual), undefined);
    assert.deepEqual(actual, expected);
  }
}

for (const settings of [...MODES.map(mode => ({ mode })), { device: 'interpreter' }]) {
  const gpu = new GPU(settings);
  const make = (source, output, more) => gpu.createKernel(source, { output, ...more });
  const check = (source, output, values) => assertAsJavaScript(make(source, output), source, output, values);
  // CUDA's atomics take 32 bits at the least.
  const sharedTypes = TYPES.filter(Type => settings.mode !== 'cuda' || Type.BYTES_PER_ELEMENT >= 4);

  describe(Object.values(settings)[0], () => {
    it('stores to every type of element, in a row, under a mask and at any index', () => {
      function source(own, masked, scattered, order) {
        const { x } = this.thread;
        own[x] = own[x] * 3 - 40;
        if (x % 3 === 1) masked[x] = 70000 - 900 * x;
        scattered[order[x]] = 37.5 * x - 300;
      }
      const kernel = make(source, (_own, _masked, _scattered, order) => [order.length]);
      for (const Type of TYPES) {
        for (const length of [0, 1, 37]) {
          assertAsJavaScript(kernel, source, [length], () =>
            [...listOf(3, () => Type.from(listOf(length + 2))), Int32Array.from(listOf(length, i => i * 7 % 37))]);
        }
      }
    });

    it('accumulates in every type of element from many cells', () => {
      function source(bins) {
        bins[this.thread.x % 5] += 2;
        bins[5 + this.thread.x % 2]++;
      }
      for (const Type of sharedTypes) check(source, [333], () => [new Type(7)]);
    });

    it('a large call writes each cell once', { skip: settings.mode === 'dev' && 'it is slow' }, () => {
      check(addTo, [300007], () => listOf(2, () => Float32Array.from(listOf(300007))));
      function costly(bins) {
        let hash = this.thread.x;
        for (let round = 0; round < 40; round++) hash = (hash * 31 + round) & 0xffff;
        bins[hash % 1000] += 1;
      }
      if (settings.mode) check(costly, [100003], () => [new Int32Array(1000)]);
    });

    it('Atomics let cells claim slots', () => {
      const claim = make(function (counter, list) {
        if (this.thread.x % 3 === 0) list[Atomics.add(counter, 0, 1)] = this.thread.x;
      }, [100]);
      for (const Type of sharedTypes.filter(({ name }) => !/Float|Clamped/.test(name))) {
        const [count, slots] = [new Type(1), new Type(34)];
        claim(count, slots);
        assert.deepEqual([count[0], plain(slots.sort())], [34, listOf(34, i => 3 * i)]);
      }
      assert.throws(() => make(a => Atomics.add(a, 9, 1), [1])(new Int32Array(1)), /index outside/);
    });

    it('plain arrays keep every digit, and take any kind of element', () => {
      check(addOne, [5], () => [[0.1, 2 ** 40 + 1, -1, true, null, 0.3, '7', undefined]]);
      function source(a) {
        const { x } = this.thread;
        a[x] = x === 0 ? null : x === 1 ? undefined : x === 2 ? false : 0.1;
      }
      check(source, [4], () => [[1, 2, 3, 4]]);
      check(source, [4], () => [[true, true, true, true]]);
      check(addOne, [1], () => [[1]]);
    });

    it('nested rows are written back, be they plain, typed, views or ragged', () => {
      check(addOneToRows, [3, 2], () => [[[1, 2, 3], [4, 5, 6.5]]]);
      for (const width of [3, 300]) check(addOneToRows, [width, 3], () => [listOf(3, () => new Float32Array(width))]);
      // CUDA cannot write between gaps, so there the default mode has to pass the call on to the CPU.
      const chooser = settings.mode === 'cuda' ? new GPU({ device: 'gpu' }) : gpu;
      assertAsJavaScript(chooser.createKernel(addOneToRows, { output: [65, 3] }), addOneToRows, [65, 3], () => {
        const block = new Int16Array(3 * 70);
        return [listOf(3, y => block.subarray(70 * y, 70 * y + 65))];
      });
      function ragged(m) {
        const { x, y } = this.thread;
        if (x < m[y].length) m[y][x] += 100;
      }
      check(ragged, [3, 3], () => [[[1], [], [2, 3, 4]]]);
      check(ragged, [3, 3], () => [[Int32Array.of(200), new Int32Array(0), Int32Array.of(2, 3, 4)]]);
    });

    it('an Input is written, and so are the arrays of a record', () => {
      for (const data of [new Float32Array(6), [0, 0, 0, 0, 0, 0]]) {
        make(function (m) { m[this.thread.y][this.thread.x] = 3 * this.thread.y; }, [3, 2])(input(data, [3, 2]));
        assert.deepEqual(plain(data), [0, 0, 0, 3, 3, 3]);
      }
      check(function ({ step, body }) {
        body.at[this.thread.x] += step * body.speed[this.thread.x];
      }, [3], () => [{ step: 2, body: { speed: [1, 2, 3], at: Float32Array.of(5, 6, 7) } }]);
    });

    it('an array that is passed twice is one array', () => {
      function source(a, b) {
        b[this.thread.x] += 1;
        b[this.thread.x] += a[this.thread.x];
      }
      const kernel = make(source, [3]);
      for (const fresh of [() => [1, 2, 3], () => Float32Array.of(1, 2, 3)]) {
        for (const isSame of [false, true, false]) {
          assertAsJavaScript(kernel, source, [3], () => (isSame ? new Array(2).fill(fresh()) : [fresh(), fresh()]));
        }
      }
    });

    it('memory that is reached in two ways is refused, and nothing changes', () => {
      const [block, row] = [Float32Array.of(1, 2, 3, 4), [1, 2]];
      const fromRow = make(function (a, m) { a[this.thread.x] += m[0][this.thread.x]; }, [2]);
      assert.throws(() => make(addTo, [2])(block.subarray(0, 2), block.subarray(1, 3)), OVERLAP);
      assert.throws(() => make(addOneToRows, [2, 2])([row, row]), OVERLAP);
      assert.throws(() => make(addOneToRows, [2, 2])([block.subarray(0, 2), block.subarray(1, 3)]), OVERLAP);
      assert.throws(() => fromRow(row, [row]), OVERLAP);
      assert.throws(() => fromRow(block, [block, new Float32Array(4)]), OVERLAP);
      assert.throws(() => make(function (a, list) { a[0] = list[0].at[1]; }, [1])(row, [{ at: row }]), OVERLAP);
      assert.deepEqual([plain(block), row], [[1, 2, 3, 4], [1, 2]]);
      make(addTo, [2])(block.subarray(0, 2), block.subarray(2));
      assert.deepEqual(plain(block), [4, 6, 3, 4]);
    });

    it('what cannot take a write is refused', () => {
      const kernel = make(addOne, [2]);
      kernel([1, 2]);
      assert.throws(() => kernel(Object.freeze([1, 2])), /argument 'a' is frozen/);
      assert.throws(() => kernel([1]), /outside a plain array/);
      assert.throws(() => kernel({ output: [2], toArray: () => [1, 2] }), /another library/);
      assert.throws(() => make(addOneToRows, [1, 2])([[1], Float32Array.of(2)]), /several classes/);
      assert.throws(() => make(function (list) { list[0].at[0] = 1; }, [1])([{ at: [1, 2] }]), /read-only/);
      assert.throws(() => make(a => a[0]++, [1], { reduce: 'sum' })([1]), /read-only|cannot write/);
      const short = new Float32Array(1);
      kernel(short);
      assert.equal(short[0], 1);
    });

    it('the kinds of the arguments may decide which are written', () => {
      const kernel = make(function (first, second, { toA, toB }) {
        if (toA !== undefined) first[0] += toA;
        if (toB !== undefined) second[0] += toB;
        return first[0] + second[0];
      }, [1]);
      const [a, b] = [[0], [0]];
      const sums = [{}, { toA: 1 }, { toB: 10 }, {}, { toA: 1, toB: 10 }, { toA: 1 }].map(to => kernel(a, b, to)[0]);
      assert.deepEqual([sums, a, b], [[0, 1, 11, 11, 22, 23], [3], [20]]);
      assert.deepEqual(plain(kernel(Object.freeze([1]), b, { toB: 1 })), [22]);
    });

    it('a kernel may also return values, have a map, or fill a target', () => {
      const a = Float32Array.of(1, 2);
      const kernel = make(function (own) { return own[this.thread.x]++; }, [2]);
      assert.deepEqual(plain(kernel.into(new Float32Array(2), a)), [1, 2]);
      assert.deepEqual(plain(kernel(a)), [2, 3]);
      assert.throws(() => kernel.into(a, a), OVERLAP);
      assert.throws(() => make(addOne, [2]).into(new Float32Array(2), a), /returns nothing/);
      const map = gpu.createKernelMap({ twice: function twice(v) { return 2 * v; } },
        'function (a) { a[this.thread.x] = twice(a[this.thread.x]); }', { output: [2] });
      assert.deepEqual([map(a), a], [{ result: undefined, twice: Float32Array.of(6, 8) }, Float32Array.of(6, 8)]);
    });

    it('into may fill an array that the kernel reads', async () => {
      for (const asyncMode of [false, true]) {
        const a = Float32Array.from(listOf(37));
        await make(function (own) { return own[36 - this.thread.x]; }, [37], { asyncMode }).into(a, a);
        assert.deepEqual(plain(a), listOf(37).reverse());
      }
    });

    it('async calls see the writes of those before them, and no later ones', async () => {
      const [add, copy] = [addOne, COPIES[1]].map(source => make(source, [2], { asyncMode: true }));
      const [a, order] = [[1, 2], []];
      const calls = [copy, add, add, copy].map((kernel, index) => kernel(a).finally(() => order.push(index)));
      assert.deepEqual(plain(await Promise.all(calls)), [[1, 2], undefined, undefined, [3, 4]]);
      assert.deepEqual(order, [0, 1, 2, 3]);
      await assert.rejects(add([1]), /outside a plain array/);
      await assert.rejects(add.setSignal(AbortSignal.abort())(a), { name: 'AbortError' });
      assert.deepEqual(a, [3, 4]);
    });

    it('a stored kernel writes too', () => {
      const a = [1, 2];
      gpu.createKernel(JSON.parse(JSON.stringify(make(addOne, [2]).toJSON())))(a);
      assert.deepEqual(a, [2, 3]);
    });

    it('a component of a vector is written in place, but not through a variable', () => {
      const declared = { argumentTypes: ['Array1D(2)'] };
      const cells = [[1, 2], [3, 4]];
      make(function (t) { t[this.thread.x][1] += 10; }, [2], declared)(cells);
      make(function (t) { const v = t[this.thread.x]; v[0] = 0; return v; }, [2], declared)(cells);
      assert.deepEqual(cells, [[1, 12], [3, 14]]);
      make(function (t) { t[this.thread.x] = [this.thread.x, 7]; }, [2], declared)(cells);
      assert.deepEqual(cells, [[0, 7], [1, 7]]);
    });
  });
}

describe('textures', () => {
  const gpu = new GPU({ mode: MODES[0] });
  const make = (source, settings) => gpu.createKernel(source, { output: [3], ...settings });
  const count = () => make(function () { return this.thread.x; }, { pipeline: true });
  const add = make(function (a) { a[this.thread.x] += 0.5; });

  it('are written in place, and clones keep their values', () => {
    const producer = count(), texture = producer();
    add(texture);
    const clone = texture.clone();
    add(texture);
    assert.deepEqual(plain([texture.toArray(), clone.toArray()]), [[1, 2, 3], [0.5, 1.5, 2.5]]);
    assert.deepEqual(plain(producer().toArray()), [0, 1, 2]);
    texture.delete();
    assert.throws(() => add(texture), /deleted/);
  });

  it('lose what was known of their contents', () => {
    const [wholes, fractions] = [gpu.upload([1, 2, 3]), gpu.upload([0.1, 0.2, 0.3])];
    const read = make(function (a) { return a[this.thread.x] * 2 % 2; }, { precision: 'double' });
    for (const texture of [wholes, fractions]) {
      read(texture);
      add(texture);
    }
    assert.deepEqual(plain(read(wholes)), [1, 1, 1]);
    assert.ok(Math.abs(read(fractions)[0] - 1.2) < 1e-6);
    const twice = gpu.upload([1, 2, 3]);
    make(addTo)(twice, twice);
    assert.deepEqual(plain(twice.toArray()), [2, 4, 6]);
  });

  it('show their writes to a constant, and not to an earlier task', async () => {
    const texture = count()();
    const constant = make(function () { return this.constants.texture[this.thread.x]; }, { constants: { texture } });
    constant();
    add(texture);
    assert.deepEqual(plain(constant()), [0.5, 1.5, 2.5]);
    const other = count()();
    const earlier = make(function (a) { return a[this.thread.x]; }, { asyncMode: true })(other);
    add(other);
    assert.deepEqual(plain([await earlier, other.toArray()]), [[0, 1, 2], [0.5, 1.5, 2.5]]);
  });

  it('may be both the target of into and an argument', async () => {
    for (const asyncMode of [false, true]) {
      const texture = gpu.upload([1, 2, 3]);
      await make(function (a) { return a[2 - this.thread.x]; }, { asyncMode }).into(texture, texture);
      assert.deepEqual(plain(texture.toArray()), [3, 2, 1]);
    }
  });

  it('are written in dev mode, and in combined kernels', () => {
    const texture = count()();
    makeKernel(addOne, [3], { mode: 'dev' })(texture);
    assert.deepEqual(plain(texture.toArray()), [1, 2, 3]);
    const [producer, writer] = [count(), make(addOne)];
    const combined = gpu.combineKernels(producer, writer, () => {
      const made = producer();
      writer(made);
      return made;
    });
    assert.deepEqual(plain([combined(), combined()]), [[1, 2, 3], [1, 2, 3]]);
  });

  it('come from GL to be written, since GL cannot write', NEEDS_GL, () => {
    const texture = makeKernel(function () { return this.thread.x; }, [3], { mode: GL_MODE, pipeline: true })();
    add(texture);
    assert.deepEqual(plain(makeKernel(function (a) { return a[this.thread.x]; }, [3], { mode: GL_MODE })(texture)),
      [0.5, 1.5, 2.5]);
    assert.throws(() => makeKernel(addOne, [3], { mode: GL_MODE })(texture), /cannot write to an argument/);
  });
});

it('a read of what another cell writes is refused, and nothing changes', () => {
  const a = [1, 2, 3];
  assert.throws(() => makeKernel(function (b) { b[this.thread.x] = b[this.thread.x + 1]; }, [2])(a), /another cell/);
  assert.deepEqual(a, [1, 2, 3]);
});

it('pipelines and exported kernels refuse to write', async () => {
  const gpu = new GPU({ mode: MODES[0] });
  const [kernel, a] = [gpu.createKernel(addOne, { output: [2] }), Float32Array.of(1, 2)];
  await assert.rejects(gpu.createPipeline(given => kernel(given))(a), /cannot be a step of a pipeline/);
  assert.throws(() => kernel.toString(a), /cannot write to an argument/);
  assert.deepEqual(plain(a), [1, 2]);
});

describe('a choice among other arrays is no race with the one that is written', () => {
  const KERNELS = {
    'by a test': function (a, out, b) {
      out[this.thread.x] = (this.thread.x & 1 ? b : a)[0];
    },
    'from a list': function (a, out, b) {
      out[this.thread.x] = [a, b][this.thread.x & 1][0];
    },
    'in a loop': function (a, out, b) {
      let turn = 0;
      for (const each of [a, b]) if (turn++ === (this.thread.x & 1)) out[this.thread.x] = each[0];
    },
  };
  for (const [name, source] of Object.entries(KERNELS)) {
    it(name, () => {
      const out = new Float32Array(5);
      makeKernel(source, [5])(new Float32Array(5).fill(1), out, listOf(5, () => 2));
      assert.deepEqual(plain(out), [1, 2, 1, 2, 1]);
    });
  }

  it('unless it may be that one', () => {
    const kernel = makeKernel(function (a, out) { out[this.thread.x] = [a, out][this.thread.x & 1][0]; }, [5]);
    assert.throws(() => kernel(new Float32Array(5), new Float32Array(5)), /another cell/);
  });
});

for (const mode of [...MODES, 'dev']) {
  it(`an array that is written and is also in the scope is one array, in ${mode} mode`, () => {
    const table = Float32Array.of(1, 2, 3);
    const kernel = makeKernel(function (a) {
      a[this.thread.x] = 9;
      return table[this.thread.x];
    }, [2], { mode, scope: { table } });
    assert.deepEqual(plain(kernel(table)), [9, 9]);
    assert.throws(() => kernel(table.subarray(1)), OVERLAP);
  });
}

it('a plain array that is passed twice may be written through either name', () => {
  for (const source of [addTo, function (a, b) { b[this.thread.x] += a[this.thread.x]; }]) {
    const list = [1.5, 2];
    makeKernel(source, [2])(list, list);
    assert.deepEqual(list, [3, 4]);
  }
});
