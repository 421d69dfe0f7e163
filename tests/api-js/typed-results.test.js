// Tests `precision: 'double'`, `outputType`, `flat`, cells of more than four values, into() and upload().
'use strict';

const assert = require('node:assert/strict');
const { describe, test } = require('node:test');

const { GPU, Texture, input } = require('weft-gpu');
const { COPIES, GL_MODE, MODES, NEEDS_GL, assertSameNumbers, detach, makeKernel, plain } = require('./support');

const CLASSES = {
  float32: Float32Array, float64: Float64Array, int32: Int32Array, uint32: Uint32Array, int16: Int16Array,
  uint16: Uint16Array, int8: Int8Array, uint8: Uint8Array, uint8clamped: Uint8ClampedArray,
};
const AWKWARD = [
  0, 0.1, 0.5, 1.5, 2.5, -0.7, -1, 127.9, 128, 254.5, 255.5, 300, -129, 65537, 2 ** 31, 2 ** 32 + 5, -(2 ** 31) - 3,
  2 ** 53, 1e20, NaN, Infinity, -Infinity, 16777217,
];

const read = result => result.toArray?.() ?? result;
const restored = (kernel, mode) => new GPU({ mode }).createKernel(JSON.parse(JSON.stringify(kernel)));

function numbering() {
  return 10 * this.thread.y + this.thread.x;
}

function wide(a) {
  const v = a[this.thread.x];
  return [v, v + 1, v + 2, v + 3, v + 4, v + 5, v + 6];
}

for (const mode of MODES) {
  describe(`in ${mode} mode`, () => {
    const make = (source, output, settings) => makeKernel(source, output, { mode, ...settings });

    test('double precision is plain JavaScript, bit for bit', () => {
      const source = function (a, b) {
        return (a[this.thread.x] * b + this.constants.list[1]) / 3 + this.constants.gain * Math.sqrt(b);
      };
      const constants = { list: [0, 0.3], gain: 0.7 };
      for (const values of [[0.1], AWKWARD, Array.from({ length: 1031 }, (_, at) => at / 7)]) {
        const expected = Float64Array.from(values, (_, x) => source.call({ thread: { x }, constants }, values, 1.1));
        assert.deepEqual(make(source, [values.length], { precision: 'double', constants })(values, 1.1), expected);
      }
    });

    test('a change of precision reaches constants that were already sent', () => {
      const kernel = make(function () { return this.constants.list[0]; }, [1], { constants: { list: [0.1] } });
      assert.deepEqual(kernel(), Float32Array.of(0.1));
      assert.deepEqual(kernel.setPrecision('double')(), Float64Array.of(0.1));
      assert.deepEqual(read(kernel.setPipeline(true)()), Float64Array.of(0.1));
    });

    test('outputType converts as its typed array does', () => {
      const kernel = make(COPIES[1], [AWKWARD.length], { precision: 'double' });
      for (const [name, Type] of Object.entries(CLASSES)) {
        kernel.setOutputType(name);
        assertSameNumbers(kernel.setPipeline(false)(AWKWARD), Type.from(AWKWARD));
        assertSameNumbers(read(kernel.setPipeline(true)(AWKWARD)), Type.from(AWKWARD));
      }
    });

    test('a 32-bit hash comes back exact, and is read exactly by the next kernel', () => {
      const hash = function () { return Math.imul(this.thread.x + 1, 0x9e3779b1) >>> 0; };
      const expected = Uint32Array.from({ length: 37 }, (_, x) => hash.call({ thread: { x } }));
      const texture = make(hash, [37], { outputType: 'uint32', pipeline: true })();
      assert.deepEqual(read(texture), expected);
      const low = make(function (a) { return a[this.thread.x] & 255; }, [37], { outputType: 'uint8' });
      assert.deepEqual(low(texture), Uint8Array.from(expected));
    });

    test('flat gives one typed array', async () => {
      const kernel = make(numbering, [3, 2], { flat: true });
      assert.deepEqual(kernel(), Float32Array.of(0, 1, 2, 10, 11, 12));
      assert.deepEqual(plain(kernel.setFlat(false)()), [[0, 1, 2], [10, 11, 12]]);
      const pairs = make(function () { return [this.thread.x, 5]; }, [2], { flat: true, outputType: 'int8' });
      assert.deepEqual(await pairs.setAsyncMode(true)(), Int8Array.of(0, 5, 1, 5));
    });

    test('a flat kernel keeps its shape between combined kernels', () => {
      const gpu = new GPU({ mode });
      const first = gpu.createKernel(numbering, { output: [3, 2], flat: true });
      const second = gpu.createKernel(COPIES[2], { output: [2, 2], flat: true });
      assert.deepEqual(gpu.combineKernels(first, second, () => second(first()))(), Float32Array.of(0, 1, 10, 11));
    });

    test('a cell may have more than four values', () => {
      const rows = [[1, 2, 3, 4, 5, 6, 7], [10, 11, 12, 13, 14, 15, 16]];
      assert.deepEqual(make(wide, [2], { outputType: 'int16' })([1, 10]), rows.map(row => Int16Array.from(row)));
      const texture = make(wide, [2], { pipeline: true, returnType: 'Array(7)' })([1, 10]);
      assert.deepEqual(plain(read(texture)), rows);
      assert.deepEqual(plain(make(function (t) { return t[this.thread.x][6]; }, [2])(texture)), [7, 16]);
    });

    test('into fills a typed array of any class, and nothing around it', () => {
      const kernel = make(COPIES[1], [AWKWARD.length], { precision: 'double' });
      for (const Type of Object.values(CLASSES)) {
        const whole = new Type(AWKWARD.length + 2).fill(9);
        const target = whole.subarray(1, -1);
        assert.equal(kernel.into(target, AWKWARD), target);
        assertSameNumbers(whole, Type.of(9, ...AWKWARD, 9));
      }
      const shared = new Float32Array(new SharedArrayBuffer(28));
      assert.deepEqual(plain(make(wide, [1]).into(shared, [1])), [1, 2, 3, 4, 5, 6, 7]);
    });

    test('into fills a texture, and leaves its clones', () => {
      const gpu = new GPU({ mode });
      const step = gpu.createKernel(function (a) { return a[this.thread.y][this.thread.x] + 1; }, { output: [2, 1] });
      let [from, to] = [gpu.upload([Int16Array.of(1, 5)]), gpu.upload([Int16Array.of(0, 0)])];
      const first = from.clone();
      for (let round = 0; round < 3; round++) [from, to] = [step.into(to, from), from];
      assert.deepEqual([from.toArray(), first.toArray()], [[Int16Array.of(4, 8)], [Int16Array.of(1, 5)]]);
      const before = from.clone();
      assert.deepEqual(plain([step.into(from, before).toArray(), before.toArray()]), [[[5, 9]], [[4, 8]]]);
    });

    test('into gives a promise in async mode', async () => {
      const kernel = make(COPIES[1], [3], { asyncMode: true });
      const [array, texture] = [new Uint8Array(3), kernel.gpu.upload([0, 0, 0])];
      const given = await Promise.all([kernel.into(array, [1, 2, 3]), kernel.into(texture, [4, 5, 6])]);
      assert.ok(given[0] === array && given[1] === texture);
      assert.deepEqual(plain([array, texture.toArray()]), [[1, 2, 3], [4, 5, 6]]);
      await assert.rejects(kernel.into(new Uint8Array(2), [1, 2, 3]), /has 2 elements, but the result has 3/);
    });

    test('into refuses a target that does not fit', () => {
      const kernel = make(numbering, [3, 2]);
      const deleted = kernel.gpu.upload([1]);
      deleted.delete();
      for (const [target, message] of [
        [new Float32Array(5), /has 5 elements, but the result has 6/],
        [new Float32Array(12), /has 12 elements, but the result has 6/],
        [detach(new Float32Array(6)), /has 0 elements/],
        [[0, 0, 0, 0, 0, 0], /must be a typed array or a texture, but is an array/],
        [kernel.gpu.upload(new Float32Array(6)), /is of size \[6\], but the result is of size \[3, 2\]/],
        [deleted, /has been deleted/],
      ]) {
        assert.throws(() => kernel.into(target), message);
      }
      assert.throws(() => make(wide, [2]).into(new Float32Array(2), [1, 2]), /has 2 elements, but the result has 14/);
      assert.throws(() => kernel.setOutputType('int8').into(new Uint8Array(6)), /is 'int8', but .* holds 'uint8'/);
    });

    test('upload copies, and keeps the type of a typed array', () => {
      const gpu = new GPU({ mode });
      for (const Type of Object.values(CLASSES)) {
        const values = Type.from(AWKWARD);
        const texture = gpu.upload(values);
        values.fill(1);
        assert.ok(texture instanceof Texture);
        assert.deepEqual(texture.toArray(), Type.from(AWKWARD));
      }
      for (const values of [[[1, 2, 3], [4, 5, 6]], input(Int8Array.of(1, 2, 3, 4, 5, 6), [3, 2])]) {
        assert.deepEqual(plain(make(COPIES[2], [3, 2])(gpu.upload(values))), [[1, 2, 3], [4, 5, 6]]);
      }
      assert.deepEqual(gpu.upload(new Int8Array(0)).toArray(), new Int8Array(0));
      assert.throws(() => gpu.upload('12'), /argument 'values' is a string, but must be an array/);
    });

    test('a stored kernel keeps these settings, and the type of a texture', () => {
      const table = new GPU({ mode }).upload(Float64Array.of(0.1, 2 ** 31 + 1));
      const kernel = make(function () { return this.constants.table[this.thread.x]; }, [2, 1], {
        precision: 'double', outputType: 'uint32', flat: true, constants: { table },
      });
      assert.deepEqual(restored(kernel, mode)(), Uint32Array.of(0, 2 ** 31 + 1));
    });
  });
}

test('each step of a pipeline has its own precision, type and shape', async () => {
  const gpu = new GPU({ mode: MODES[0] });
  const copy = settings => gpu.createKernel(COPIES[1], { output: [2], ...settings });
  const [single, double, bytes] = [copy(), copy({ precision: 'double' }), copy({ outputType: 'uint8clamped' })];
  const widen = gpu.createKernel(wide, { output: [2], flat: true, outputType: 'int16' });
  const pipeline = gpu.createPipeline(a => [single(a), double(double(a)), double(bytes(a)), widen(bytes(a))]);
  assert.deepEqual(await pipeline([0.1, 300]), [
    Float32Array.of(0.1, 300), Float64Array.of(0.1, 300), Float64Array.of(0, 255),
    Int16Array.of(0, 1, 2, 3, 4, 5, 6, 255, 256, 257, 258, 259, 260, 261),
  ]);
  await assert.rejects(gpu.createPipeline(a => single.into(new Float32Array(2), a))([1, 2]), /not supported inside/);
});

test('the results of a kernel map share its type', () => {
  const map = new GPU().createKernelMap({ half: function half(v) { return v / 2; } }, 'v => 4 * half(v)', {
    output: [1, 1], outputType: 'int8', flat: true,
  });
  assert.deepEqual(map(5), { result: Int8Array.of(10), half: Int8Array.of(2) });
  assert.throws(() => map.into(new Int8Array(1), 5), /into\(\) is not for a kernel map/);
});

test('an array that is detached before its async call ends is not written', async () => {
  const target = new Float32Array(1 << 16);
  const promise = makeKernel(() => 1, [target.length], { asyncMode: true }).into(target);
  detach(target);
  await assert.rejects(promise, /was detached or resized/);
});

test('a graphical kernel may work in doubles, and has no outputType', () => {
  const kernel = makeKernel(function (v) { this.color((v + 1) - v, 0, 0); }, [1, 1], { precision: 'double' });
  kernel.setGraphical(true)(2 ** 30);
  assert.deepEqual(plain(kernel.getPixels()), [255, 0, 0, 255]);
  assert.throws(() => kernel.setOutputType('int8')(1), /a graphical kernel cannot have outputType/);
  assert.throws(() => kernel.setOutputType('int64'), /outputType 'int64' is not supported; use 'float32' or/);
});

test('an exported kernel may be flat and wide, and other types are refused', () => {
  const exported = new Function(`return ${makeKernel(wide, [1], { flat: true }).toString([0])}`)()();
  assert.deepEqual(exported([1]), Float32Array.of(1, 2, 3, 4, 5, 6, 7));
  const texture = makeKernel(numbering, [2, 2], { flat: true, pipeline: true })();
  const copy = new Function(`return ${makeKernel(COPIES[2], [2, 2]).toString(texture)}`)()();
  assert.deepEqual(plain([texture.toArray(), copy(texture)]), [[0, 1, 10, 11], [[0, 1], [10, 11]]]);
  for (const settings of [{ precision: 'double' }, { outputType: 'int32' }]) {
    assert.throws(() => makeKernel(() => 1, [1], settings).toString(), /cannot be exported/);
  }
});

test('on GL, flat, into and upload work, and doubles are refused', NEEDS_GL, () => {
  const gpu = new GPU({ mode: GL_MODE });
  const kernel = gpu.createKernel(COPIES[2], { output: [2, 2], flat: true });
  const texture = gpu.upload([Uint8Array.of(1, 2), Uint8Array.of(3, 4)]);
  assert.deepEqual(kernel(texture), Float32Array.of(1, 2, 3, 4));
  assert.deepEqual(kernel.into(new Float32Array(4), texture), Float32Array.of(1, 2, 3, 4));
  assert.throws(() => kernel.setPrecision('double')(texture), { code: 'WEFT_ERROR_DEVICE' });
});
