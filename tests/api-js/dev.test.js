// Tests dev mode, in which the user's own function runs.
'use strict';
const assert = require('node:assert/strict');
const { describe, it } = require('node:test');
const vm = require('node:vm');
const { GPU, input } = require('weft-gpu');
const { COPIES, copy, makeKernel, plain, warningsFrom } = require('./support.js');

const mode = 'dev';
const devKernel = (source, output, settings) => makeKernel(source, output, { mode, ...settings });
const devMap = (map, source, output) => new GPU({ mode }).createKernelMap(map, source, { output });
const plainEntries = result => Object.fromEntries(Object.entries(result).map(([key, value]) => [key, plain(value)]));

// Makes a function object that sees nothing of this file, and is not strict.
const sloppy = text => new Function(`return ${text}`)();

describe('the function itself', () => {
  it('runs once a cell, x fastest, with its closure', () => {
    const seen = [];
    const kernel = devKernel(function (a) {
      seen.push(this.thread);
      return a + this.output.y;
    }, [2, 1, 2]);
    const result = kernel(3);
    assert.deepEqual(seen.map(({ x, y, z }) => `${x}${y}${z}`), ['000', '100', '001', '101']);
    assert.deepEqual(result, [[Float32Array.of(4, 4)], [Float32Array.of(4, 4)]]);
  });

  it('may be an arrow, a method or text', () => {
    const step = 2;
    assert.deepEqual(plain(devKernel(a => a + step, [1])(1)), [3]);
    assert.deepEqual(plain(devKernel(() => this.thread.x, [2])()), [0, 1]);
    assert.deepEqual(plain(devKernel({ method() { return this.thread.x + step; } }.method, [2])()), [2, 3]);
    assert.deepEqual(plain(devKernel('function (a) { return a * this.thread.x; } // text', [2])(5)), [0, 5]);
  });

  it('passes on its errors, and leaves no globals behind', () => {
    const before = new Set(Reflect.ownKeys(globalThis));
    const functions = [sloppy('function fail(v) { throw new RangeError("cell " + this.thread.x + v.r); }')];
    const kernel = devKernel(sloppy('function () { return fail([7]); }'), [1], { functions, randomSeed: 1 });
    const { random } = Math;
    assert.throws(kernel, new RangeError('cell 07'));
    assert.deepEqual(new Set(Reflect.ownKeys(globalThis)), before);
    assert.equal(Math.random, random);
    assert.ok(!('r' in []));
  });

  it('must return numbers, as many in each cell', () => {
    assert.throws(devKernel(() => 'one', [1]), /returns a string where a number is needed/);
    assert.throws(devKernel(() => new Array(129).fill(0), [1]), /an array of 129/);
    assert.throws(devKernel(function () { return this.thread.x ? [1, 2] : 1; }, [2]), /return as many everywhere/);
    assert.throws(devKernel(() => 1, [1], { returnType: 'Array(2)' }), /returnType is 'Array\(2\)'/);
  });

  it('gives fresh plain arrays, as a pipeline too, and follows its settings', async () => {
    const kernel = devKernel(function () { return this.constants.k; }, [1], { constants: { k: 1 }, pipeline: true });
    const first = kernel();
    kernel.setConstants({ k: 2 }).setOutput([2]);
    assert.deepEqual([first, kernel()], [Float32Array.of(1), Float32Array.of(2, 2)]);
    assert.deepEqual(await kernel.exec(), Float32Array.of(2, 2));
    await assert.rejects(kernel.setAsyncMode(true).setOutput([0])(), /output\[0\] is 0/);
  });

  it('is listed in gpu.kernels', () => {
    const gpu = new GPU({ mode });
    gpu.createKernel(() => 1, { output: [1] });
    assert.equal(gpu.kernels.length, 1);
  });

  it('draws the random numbers of compiled code from a seed', () => {
    for (const randomSeed of [7, -1, 0.5]) {
      const [dev, cpu] = [mode, 'cpu'].map(each => {
        const kernel = makeKernel(() => [Math.random(), Math.random()], [3, 2], { mode: each, randomSeed });
        return [kernel(), kernel(), kernel.setRandomSeed(randomSeed)()];
      });
      assert.deepEqual(dev, cpu);
    }
  });
});

describe('values', () => {
  it('may be nested arrays, Inputs and textures', () => {
    const grid = [[1, 2, 3], [4, 5, 6]];
    const texture = makeKernel(COPIES[2], [3, 2], { pipeline: true })(grid);
    for (const value of [grid, input(grid.flat(), [3, 2]), texture]) {
      assert.deepEqual(copy(value, [3, 2], { mode }), grid);
      const kernel = devKernel(function () { return this.constants.value[1][2]; }, [1], { constants: { value } });
      assert.deepEqual(plain(kernel()), [6]);
    }
  });

  it('may be textures of vectors, and images', () => {
    const texture = makeKernel(function () { return [this.thread.x, 2, 3]; }, [2], { pipeline: true })();
    assert.deepEqual(plain(devKernel(t => [t[1].r, t[0][2]], [1])(texture)), [[1, 3]]);
    const image = { width: 1, height: 2, data: Uint8ClampedArray.of(255, 0, 0, 255, 0, 51, 0, 255) };
    const settings = { argumentTypes: ['ImageData'] };
    assert.deepEqual(copy(image, [1, 2], { mode, ...settings }), copy(image, [1, 2], { mode: 'cpu', ...settings }));
  });

  it('have the methods of arrays, and may be any object', () => {
    const kernel = devKernel((a, { scale }) => scale(a.reduce((sum, item) => sum + item) + [...a].length), [1]);
    assert.deepEqual(plain(kernel(Int8Array.of(1, 2), { scale: v => v * 10 })), [50]);
  });

  it('are read-only, but for the elements of an argument', () => {
    assert.throws(() => devKernel(m => (m[0] = 1), [1])([[0]]), /only the elements of 'm' can be assigned/);
    assert.throws(() => devKernel(box => box.n++, [1])({ n: 1 }), /argument 'box' is read-only/);
    const kernel = devKernel(function () { return this.constants.box.n++; }, [1], { constants: { box: { n: 1 } } });
    assert.throws(kernel, /constant 'box' is read-only/);
  });

  it('are named when they are refused', () => {
    assert.throws(() => devKernel(grid => grid[0], [1])(null), /argument 'grid' is null/);
    assert.throws(() => devKernel(grid => grid[0], [1])([[1], 2]), /argument 'grid\[1\]' is 2/);
  });
});

describe('a read out of range', () => {
  it('gives 0, and the first is reported with its argument, index and cell', async () => {
    const kernel = devKernel(function (grid) { return grid[this.thread.y + 1][this.thread.x]; }, [2, 2]);
    const warnings = await warningsFrom(() => {
      assert.deepEqual(plain(kernel([[1, 2], [3, 4]])), [[3, 4], [0, 0]]);
      kernel([[1]]);
    });
    assert.deepEqual(warnings, [
      `out-of-range read in cell x = 0, y = 1: grid[2][0] is outside argument 'grid', ` +
        `whose size is [2][2], and gives 0`,
    ]);
  });

  it('is not made by testing a row', async () => {
    const sources = [
      'if (m[y]) return 1; return 0', 'return m[y] !== undefined', 'return m[y] ? m[y][0] : 0', 'return m[y]?.[0] ?? 0',
      'const row = m[y]; return !!row', 'return typeof m[y] === "object"', 'return this.constants.m[y] ? 1 : 0',
    ];
    const warnings = await warningsFrom(() => {
      for (const body of sources) {
        const source = `function (m) { const y = this.thread.x; ${body}; }`;
        const kernel = devKernel(source, [2], { constants: { m: [[1]] } });
        assert.deepEqual(plain(kernel([[1]])), [1, 0], body);
      }
    });
    assert.deepEqual(warnings, []);
  });

  it('is seen by a test that the value reaches through other names', () => {
    const functions = ['function has(list, i) { return list[i] != null; }', 'function at(list, i) { return list[i]; }'];
    const bodies = [
      'const r = m[y]; const s = r; return s ? 1 : 0', 'const all = m; return all[y] ? 1 : 0',
      'const r = y < 9 ? m[y] : m[0]; return r ? 1 : 0', 'return has(m, y)', 'return has(m[0], y)',
      'return (at(m[0], y) ?? 5) < 5', 'for (const r of m) return (r[y] ?? 5) < 5',
      'const f = (v = 5) => v < 5; return f(m[0][y])',
      'function get(i) { return m[i]; } return get(y) ? 1 : 0', 'var t; return null != (t = m[0][y]) ? 1 : 0',
      'const { box: { list: own } } = this.constants; return own[y] === undefined ? 0 : 1',
    ];
    for (const body of bodies) {
      const source = `function (m) { const y = this.thread.x; ${body}; }`;
      const kernel = devKernel(source, [2], { functions, constants: { box: { list: [1] } } });
      assert.deepEqual(plain(kernel([[1]])), [1, 0], body);
    }
  });

  it('is reported from a constant, and from an added function', async () => {
    const settings = { constants: { box: { list: [1] } }, functions: ['function last(a) { return a[a.length]; }'] };
    const kernel = devKernel('function () { return last(this.constants.box.list); }', [1], settings);
    const [warning] = await warningsFrom(kernel);
    assert.match(warning, /box\.list\[1\] is outside constant 'box\.list'/);
  });
});

describe('added functions', () => {
  function column() {
    return this.thread.x + this.constants.first;
  }
  const constants = { first: 5 };

  it('need not be in scope, and keep their closures', () => {
    const calls = [];
    const gpu = new GPU({ mode }).addFunction(v => calls.push(v), { name: 'note' }).addFunction(column);
    const kernel = gpu.createKernel(sloppy('function () { return note(column()); }'), { output: [2], constants });
    assert.deepEqual([plain(kernel()), calls], [[1, 2], [5, 6]]);
  });

  it('can be called from another realm', () => {
    const source = vm.runInNewContext('(function () { return column(); })');
    assert.deepEqual(plain(devKernel(source, [2], { functions: [column], constants })()), [5, 6]);
  });

  it('get the kernel\'s this when called directly, in sloppy code', async () => {
    const [kernel, added] = sloppy(`(column => [function () { return column(); }, column])(${column})`);
    const warnings = await warningsFrom(() => {
      assert.deepEqual(plain(devKernel(kernel, [2], { functions: [added], constants })()), [5, 6]);
    });
    assert.deepEqual(warnings, []);
  });

  it('get it in strict code from a copy of the kernel, with a warning', async () => {
    const kernel = devKernel(function () { return column(); }, [2], { functions: [column], constants });
    const warnings = await warningsFrom(() => assert.deepEqual(plain([kernel(), kernel()]), [[5, 6], [5, 6]]));
    assert.equal(warnings.length, 1);
    assert.match(warnings[0], /no breakpoints.*this\.column\(\.\.\.\)/);
  });

  it('say what to write when the copy lacks a variable', () => {
    const [step, settings] = [10, { functions: [column], constants }];
    const direct = devKernel(function () { return column() + step; }, [1], settings);
    assert.throws(direct, /step is not defined.*this\.column/);
    assert.deepEqual(plain(devKernel(function () { return this.column() + step; }, [1], settings)()), [15]);
  });

  it('may be added later, and may be native JavaScript but not GLSL', () => {
    const kernel = devKernel('function () { return f(2); }', [1]);
    assert.throws(kernel, /f is not defined/);
    assert.deepEqual(plain(kernel.addFunction('function f(v) { return v; }')()), [2]);
    kernel.setInjectedNative('const TEN = 10;').addNativeFunction('f', 'function f(v) { return v * TEN; }');
    assert.deepEqual(plain(kernel()), [20]);
    const nativeFunctions = [{ name: 'f', source: 'float f(float v) { return v; }' }];
    assert.throws(devKernel(kernel.source, [1], { nativeFunctions }), /only JavaScript.*native function 'f'/);
  });
});

describe('kernel maps', () => {
  const doubled = [];
  function twice(v) {
    doubled.push(v);
    return v * 2;
  }
  function triple(v) {
    return v * 3;
  }

  it('hold what each function last returned, or 0', () => {
    const source = sloppy('function () { twice(9); if (this.thread.x) triple(1); return twice(this.thread.x) + 1; }');
    assert.deepEqual(plainEntries(devMap({ a: twice, b: triple }, source, [2])()), {
      result: [1, 3], a: [0, 2], b: [0, 3],
    });
    assert.deepEqual(doubled, [9, 0, 9, 1]);
  });

  it('see functions that are in the kernel\'s scope', () => {
    const kernel = devMap([triple], function (a) { return triple(a[this.thread.x]) + 1; }, [2]);
    assert.deepEqual(plainEntries(kernel([1, 2])), { result: [4, 7], 0: [3, 6] });
  });

  it('keep the kernel\'s closure through this.f(), and say so', () => {
    const step = 2;
    assert.throws(devMap({ triple }, function () { return triple(step); }, [1]), /step is not defined.*this\.triple/);
    const kernel = devMap({ triple }, function () { return this.triple(step); }, [1]);
    assert.deepEqual(plainEntries(kernel()), { result: [6], triple: [6] });
  });

  it('agree with the result about random numbers', () => {
    const { result, 0: tripled } = devMap([triple], () => triple(Math.random()), [3])();
    assert.deepEqual(tripled, result);
  });

  it('may be empty', () => {
    assert.deepEqual(plainEntries(devMap({}, () => 1, [1])()), { result: [1] });
  });
});

describe('graphical kernels', () => {
  function paint() {
    if (this.thread.x === 0) this.color(this.thread.y, 0.5, 2, 0.25);
    else if (this.thread.y === 0) this.color(-1, 0, 1);
  }

  it('need no canvas, and give the top row first unless flipped', () => {
    const kernel = devKernel(paint, [2, 2], { graphical: true });
    const [bottom, top] = [[0, 127, 255, 63, 0, 0, 255, 255], [255, 127, 255, 63, 0, 0, 0, 0]];
    assert.equal(kernel(), undefined);
    assert.deepEqual(kernel.getPixels(), Uint8ClampedArray.of(...top, ...bottom));
    assert.deepEqual(kernel.getPixels(true), Uint8ClampedArray.of(...bottom, ...top));
  });

  it('have two dimensions, and are the only ones to colour', () => {
    assert.throws(() => devKernel(paint, [2], { graphical: true })(), {
      message: 'Output must have 2 dimensions on graphical mode',
    });
    assert.throws(devKernel(paint, [2, 2]), /needs a graphical kernel/);
  });
});

describe('arrays that share a name are told apart', () => {
  const [grid, line] = [{ data: [[1, 2], [3, 4]] }, { data: [10, 20] }];

  it('in how many indices they take', () => {
    const kernel = devKernel(function (a, b, data) { return a.data[1][1] + b.data[1] + data[1]; }, [1]);
    assert.deepEqual(plain(kernel(grid, line, [100, 200])), [224]);
  });

  it('in whether a read outside is tested', context => {
    context.mock.method(process, 'emitWarning', () => {});
    const kernel = devKernel(function (a, b) { return (a.data[5] ?? 1) + b.data[5]; }, [1]);
    assert.deepEqual(plain(kernel(line, { data: [30] })), [1]);
  });
});

it('a kernel that only writes gives undefined, even if no cell does write', () => {
  const count = counts => { ++counts[0]; };
  const kernel = devKernel(function (counts, isOn) { if (isOn) count(counts); }, [2], { scope: { count } });
  assert.equal(kernel(new Int32Array(1), false), undefined);
});
