// Tests kernel.toString: the exported function stands alone, agrees with the original, and refuses what it cannot
// serve.
'use strict';

const assert = require('node:assert/strict');
const { describe, it } = require('node:test');
const vm = require('node:vm');
const { GPU, input } = require('weft-gpu');
const { COPIES, NOT_IN_CPU_MODE, assertSameNumbers, detach, makeKernel, plain } = require('./support');

const factoryOf = (kernel, ...sample) => new Function(`return ${kernel.toString(...sample)}`)();

/** Exports with the first list of arguments, and compares with the original on each. */
function assertAgrees(kernel, calls, settings) {
  const exported = factoryOf(kernel, ...calls[0])(settings);
  for (const args of calls) assertSameNumbers(exported(...args), kernel(...args));
}

const identity = function (a) { return a[this.thread.x]; };

describe('the text', () => {
  it('runs in a realm that has nothing but the language', () => {
    const text = makeKernel(function (a, b) { return a[this.thread.x] * b; }, [3]).toString([0, 0, 0], 1);
    const realm = vm.createContext({ module: {} });
    vm.runInContext(`module.exports = ${text};`, realm);
    assert.deepEqual(plain(realm.module.exports()(new Int8Array([1, 2, 3]), 0.5)), [0.5, 1, 1.5]);
  });

  it('keeps names, keys and quoted source as text', () => {
    const name = 'it\'s "a\\\n${b}`\u2028é</script>*/';
    const source = `function (start) {
      let i = start; while (/* ' \\ </script> */ i >= 0) i = Math.sin(i * 0);
      return same(this.constants[${JSON.stringify(name)}][0]);
    }`;
    const map = Object.fromEntries([[name, 'function same(v) { return v; }']]);
    const kernel = new GPU().createKernelMap(map, source, { output: [1], constants: { [name]: [1] } });
    assert.doesNotMatch(kernel.toString(-1), /<\/script/);
    const exported = factoryOf(kernel, -1)({ constants: { [name]: [7] } });
    assert.deepEqual(exported(-1), { result: Float32Array.of(7), [name]: Float32Array.of(7) });
    assert.throws(() => exported(0), /' \\ <\/script>/);
  });

  it('does not use up the original\'s random numbers, and repeats them from the seed', () => {
    const kernel = makeKernel(function () { return Math.random() - Math.random(); }, [5, 2], { randomSeed: 1.5 });
    assertAgrees(kernel, [[], [], []]);
  });

  it('draws new random numbers without a seed', () => {
    const [kernel, twin] = [0, 1].map(() => makeKernel(function () { return Math.random(); }, [8]));
    assert.equal(kernel.toString(), twin.toString());
    const factory = factoryOf(kernel);
    const exported = factory();
    assert.equal(new Set([exported(), exported(), factory()()].map(String)).size, 3);
  });

  it('needs no samples once the kernel has run', () => {
    const source = function (a, b, c, n) { return a[1][0] + b[0][1] + c[1] + new Array(n).length; };
    const kernel = makeKernel(source, [1], { mode: 'cpu' });
    assert.throws(() => kernel.toString(), /not enough arguments/);
    const args = [[[1], [2]], input([3, 4], [2, 1]), Int8Array.of(5, 6), 3];
    assert.deepEqual(kernel(...args), factoryOf(kernel)()(...args));
  });

  it('is refused in dev mode', () => {
    assert.throws(() => makeKernel(identity, [1], { mode: 'dev' }).toString([1]), /dev/);
  });
});

for (const mode of ['native', 'cpu']) {
  describe(`arguments in ${mode} mode`, () => {
    const numbers = [3, 2.5, 0.1, 1e10, 2 ** 24 + 1, -7, 0, NaN, Infinity, 1e300];

    it('leaves scalars free, whole or not', () => {
      const kernel = makeKernel(function (n, m, flag) {
        return [(n + this.thread.x) % 7, n + 1 > m, flag ? n | 0 : n / 3, Math.floor(n / m)];
      }, [3], { mode });
      assertAgrees(kernel, numbers.flatMap(n => numbers.map(m => [n, m, n < m])));
    });

    it('keeps a whole argument exact in an index, though the sample was a fraction', () => {
      const kernel = makeKernel(function (a, big) { return a[big + this.thread.x - 16777216]; }, [2], { mode });
      assert.deepEqual(plain(factoryOf(kernel, [0], 0.5)()([5, 6, 7], 2 ** 24 + 1)), [6, 7]);
    });

    it('keeps the low bits of a product past 2^32', () => {
      assertAgrees(makeKernel(function () {
        const hash = (this.thread.x * 2654435761 + 5) * 4099;
        return [hash % 2 ** 40 % 1021, hash % 2 ** 32 > 2 ** 31, hash % 1024 | 0, hash % 2 ** 33 > 2 ** 32];
      }, [40], { mode }), [[]]);
    });

    it('serves more exact arguments than it has versions for', () => {
      const kernel = makeKernel(function (a, b, c, d, e) { return (a + b + c + d + e) % 10; }, [1], { mode });
      assertAgrees(kernel, [[0.5, 1, 2, 3, 4], [2 ** 24, 1, 2, 3, 5], [1, 2.5, 0.25, 3, 4], [0.1, 1e6, 0, 0, 0]]);
    });

    it('leaves element types free, and keeps integers exact', () => {
      const kernel = makeKernel(function (a) {
        return [a[this.thread.x] % 10, a[this.thread.x] > 0.1];
      }, [3], { mode });
      const classes = [Uint8Array, Int32Array, Uint32Array, Float32Array, Float64Array, Uint8ClampedArray];
      assertAgrees(kernel, [[[1, true, 0.1]], ...classes.map(Class => [Class.of(2 ** 32 - 3, 2 ** 24 + 1, 0.1)])]);
    });

    it('leaves sizes free, with 0 outside and in ragged rows', () => {
      const grids = [[[1, 2], [3, 4]], [[1, 2, 3, 4], [5], []], [[9]], [], [[], []], input([1, 2, 3], [1, 3])];
      assertAgrees(makeKernel(COPIES[2], [3, 3], { mode }), grids.map(grid => [grid]));
      const cubes = [[[[1]]], [[[1, 2], [3]], [Int8Array.of(-4)]], input(Float32Array.of(1, 2, 3, 4), [1, 2, 2])];
      assertAgrees(makeKernel(COPIES[3], [2, 2, 2], { mode }), cubes.map(cube => [cube]));
    });

    it('reads declared vectors, nested or end to end, and truncates a declared integer', () => {
      const kernel = makeKernel(function (points, v, n) {
        const point = points[this.thread.x];
        return [point[0] + v[0], point[1] + v[1], n];
      }, [2], { mode, argumentTypes: ['Array1D(2)', 'Array(2)', 'Integer'] });
      assertAgrees(kernel, [
        [[[1, 2], [3, 4]], [5, 6], 1], [Float32Array.of(4, 3, 2, 1), [7, 8], 2.5], [[], [1, 1], 0],
      ]);
    });
  });
}

describe('what it cannot serve', () => {
  it('refuses another kind of value, and names the argument', () => {
    const exported = factoryOf(makeKernel(function (grid, n) { return grid[0][0] + n; }, [1]), [[1, 2]], 1)();
    const misfits = [[1, 2], [[[1]]], [[1, '2']], [[1], null], 5, undefined, input([1], [1]), [BigInt64Array.of(1n)]];
    for (const grid of misfits) {
      assert.throws(() => exported(grid, 1), /^TypeError: argument 'grid' must be/);
    }
    for (const n of [true, [1], '1', null]) assert.throws(() => exported([[1, 2]], n), /argument 'n' must be a number/);
    assert.throws(() => exported({ value: [1, 2, 3], size: [2, 2] }, 1), /'grid' has 3 elements/);
    assert.throws(() => exported([detach(new Float32Array(2))], 1), /detached/);
    assert.throws(() => exported([[1, 2]]), /not enough arguments/);
  });

  it('refuses a further argument only if the kernel could have used it', () => {
    assert.deepEqual(plain(factoryOf(makeKernel(identity, [1]), [0])()([4], 'more')), [4]);
    assert.throws(() => factoryOf(makeKernel(function (a, b = 2) { return a * b; }, [1]), 1)()(1, 3), /too many/);
  });

  it('refuses another value or size for what sets the length of a local array', () => {
    const kernel = makeKernel(function (a, n) { return new Array(a.length).length + new Array(n).length; }, [1]);
    const exported = factoryOf(kernel, [1, 2, 3, 4, 5], 2)();
    assert.deepEqual(plain(exported([5, 4, 3, 2, 1], 2)), [7]);
    assert.throws(() => exported([1, 2, 3, 4, 5], 3), /argument 'n' is 3, but the kernel was exported for 2/);
    assert.throws(() => exported([1], 2), /argument 'a' has a size along x of 1, but the kernel was exported for 5/);
  });

  it('refuses a column for a matrix, and the reverse, where they are read differently', () => {
    const kernel = makeKernel(function (t) { return t[0][this.thread.x]; }, [2]);
    const [row, column] = [[[1, 2]], [[3], [4]]];
    assertAgrees(kernel, [[column]]);
    assert.throws(() => factoryOf(kernel, row)()(column), /argument 't' is 1 wide/);
    assert.throws(() => factoryOf(kernel, column)()(row), /argument 't' is 2 wide/);
  });

  it('refuses ragged rows and booleans only if the kernel could tell', () => {
    const lengths = factoryOf(makeKernel(function (rows) { return rows[1].length; }, [1]), [[1, 2], [3, 4]])();
    assert.throws(() => lengths([[1, 2], [3]]), /'rows' has rows of different lengths/);
    const isTrue = factoryOf(makeKernel(function (mask) { return mask[0] === true; }, [1]), [true])();
    assert.throws(() => isTrue([true]), /'mask' has booleans/);
    const copy = factoryOf(makeKernel(COPIES[2], [2, 2]), [[true], [1, 2]])();
    assert.deepEqual(plain(copy([[true], [3, 4]])), [[1, 0], [3, 4]]);
  });
});

describe('constants', () => {
  const source = function () {
    const { scale, isOn, shift, light, table } = this.constants;
    return isOn ? table[this.thread.x] * scale + shift[1] + light.color[2] : 1 / this.constants.zero;
  };
  const constants = { scale: 2, isOn: true, zero: -0, shift: [1, 10], light: { color: [0, 0, 100] }, table: [0, 0] };
  const settings = { constants, constantTypes: { shift: 'Array(2)' } };

  it('are frozen, but for arrays, which must be given again', () => {
    const factory = factoryOf(makeKernel(source, [3], settings));
    assert.deepEqual(plain(factory({ constants: { table: Uint8Array.of(1, 2, 3), scale: 5 } })()), [112, 114, 116]);
    assert.throws(() => factory({ constants: {} }), /constant table not found/);
    assert.throws(() => factory({ constants: { table: [[1]] } }), /constant 'table' must be a 1-dimensional array/);
    const off = makeKernel(source, [1], { ...settings, constants: { ...constants, isOn: false } });
    assert.deepEqual(plain(factoryOf(off)({ constants })()), [-Infinity]);
  });

  it('show a later change only in cpu mode', () => {
    for (const [mode, expected] of [['native', 110], ['cpu', 112]]) {
      const table = new Float32Array(1);
      const exported = factoryOf(makeKernel(source, [1], { ...settings, mode }))({ constants: { table } });
      table[0] = 1;
      assert.deepEqual(plain(exported()), [expected]);
    }
  });
});

describe('results', () => {
  it('have the original\'s shape for every rank and width', () => {
    for (const output of [[3], [3, 1], [3, 2, 2]]) {
      assertAgrees(makeKernel(function () { return this.thread.x + this.thread.z * 10; }, output), [[]]);
      assertAgrees(makeKernel(function () { return [this.thread.x, this.thread.y, this.thread.z]; }, output), [[]]);
    }
  });

  it('are map objects for a kernel map', () => {
    const functions = [function twice(v) { return 2 * v; }, function half(v) { return v / 2; }];
    const source = 'function (a) { return twice(a[this.thread.x]) + (this.thread.x ? half(a[0]) : 0); }';
    for (const map of [functions, { doubled: functions[0], halved: functions[1] }]) {
      assertAgrees(new GPU().createKernelMap(map, source, { output: [2] }), [[[1, 2]], [[8, 9]]]);
    }
  });

  it('act as textures in a pipeline, and textures of either kind are arguments', NOT_IN_CPU_MODE, () => {
    const kernel = makeKernel(function (t) {
      const cell = t[this.thread.y][this.thread.x];
      return [cell[1], cell[0] + 1];
    }, [2, 1], { pipeline: true, immutable: true });
    const first = kernel.gpu.createKernel(function () { return [this.thread.x, 5]; }, { output: [2, 1] });
    const start = first.setPipeline(true)();
    const exported = factoryOf(kernel, start)({ context: kernel.context });
    const texture = exported(exported(start));
    assert.deepEqual(texture.toArray(), kernel(kernel(start)).toArray());

    const clone = texture.clone();
    texture.toArray()[0][0].fill(9);
    texture.clear();
    assert.deepEqual(plain(texture.toArray()), [[[0, 0], [0, 0]]]);
    texture.delete();
    assert.throws(() => texture.toArray(), /deleted/);
    assert.deepEqual(plain(clone.toArray()), [[[1, 6], [2, 6]]]);
  });

  it('are plain arrays in a cpu pipeline', () => {
    assertAgrees(makeKernel(identity, [2], { mode: 'cpu', pipeline: true }), [[[1, 2]]]);
  });
});

describe('pictures', () => {
  const makeCanvas = () => {
    const context = {
      createImageData: (width, height) => ({ width, height, data: new Uint8ClampedArray(4 * width * height) }),
      putImageData: image => canvas.shown = image.data.slice(),
    };
    const canvas = { getContext: () => context };
    return canvas;
  };
  const makeImage = (width, height, start) =>
    ({ width, height, data: Uint8ClampedArray.from({ length: 4 * width * height }, (_, i) => start + 7 * i) });
  const invert = function (image) {
    const pixel = image[this.thread.y][this.thread.x];
    this.color(1 - pixel.r, pixel.g / 2, this.thread.y, pixel.a);
  };

  for (const mode of ['native', 'cpu']) {
    it(`are read, drawn and painted in ${mode} mode`, () => {
      const settings = { mode, graphical: true, canvas: makeCanvas(), argumentTypes: ['ImageData'] };
      const kernel = makeKernel(invert, [3, 2], settings);
      const canvas = makeCanvas();
      const exported = factoryOf(kernel, makeImage(3, 2, 0))({ canvas });
      const image = makeImage(2, 3, 9);
      assert.equal(exported(image), kernel(image));
      assert.deepEqual([exported.getPixels(), exported.getPixels(true)], [kernel.getPixels(), kernel.getPixels(true)]);
      assert.deepEqual([canvas.width, canvas.height, canvas.shown], [3, 2, kernel.getPixels()]);
      assert.throws(() => exported([[1]]), /argument 'image' must be an image/);
    });
  }

  it('pass through a graphical pipeline', NOT_IN_CPU_MODE, () => {
    const settings = { graphical: true, pipeline: true, immutable: true, argumentTypes: ['ImageData'] };
    const kernel = makeKernel(invert, [3, 2], settings);
    const image = makeImage(3, 2, 1);
    const exported = factoryOf(kernel, image)();
    kernel(kernel(kernel(image)));
    const expected = kernel.getPixels();
    exported(exported(kernel(image)));
    assert.deepEqual(exported.getPixels(), expected);
    assert.throws(() => exported({ toArray: () => [[[0.123, 0, 0, 0]]] }), /must be an image/);
  });

  it('may come in an array', () => {
    const kernel = makeKernel(function (images) { return images[this.thread.y][0][this.thread.x]; }, [2, 3], {
      argumentTypes: ['HTMLImageArray'],
    });
    assertAgrees(kernel, [[[makeImage(1, 1, 0)]], [[makeImage(2, 2, 3), makeImage(2, 2, 50)]]]);
  });
});
