// Tests gpu.grad: the shapes that it takes and gives, its rules, and what it refuses.
'use strict';

const assert = require('node:assert/strict');
const { describe, test } = require('node:test');

const { GPU, Input, input } = require('weft-gpu');
const { GL_MODE, MODES, NEEDS_GL, contentsOf, plain } = require('./support');

const gpu = new GPU({ mode: MODES[0] });
const kernel = (source, output, settings) => gpu.createKernel(source, { output, ...settings });
const summed = (source, output, settings) => kernel(source, output, { reduce: 'sum', ...settings });
const gradientOf = async (forward, ...values) => (await gpu.grad(forward)(...values)).gradients[0];
const figure = (gradient, title) => Number(new RegExp(`${title}: (\\d+)`).exec(gradient.explain())[1]);

const ON_CPU = { skip: MODES[0] !== 'native' && 'it is slow on a double' };

function square(a) {
  return a[this.thread.x] ** 2;
}

function scaled(a, s) {
  return a[this.thread.x] * s;
}

describe('calls', () => {
  test('a kernel gives its value at once, and gradients in the order of wrt', () => {
    const gradient = gpu.grad(summed(scaled, [3]), { wrt: ['s', 0] });
    assert.deepEqual(gradient([1, 2, 3], 2), { value: 12, gradients: [6, Float32Array.of(2, 2, 2)] });
    assert.deepEqual(gradient([1, 2, 4], 0.5, 10), { value: 3.5, gradients: [70, Float32Array.of(5, 5, 5)] });
  });

  test('an async kernel gives a promise, and reads its arguments at the call', async () => {
    const a = Float32Array.of(1, 2), seed = [1, 10];
    const promise = gpu.grad(kernel(square, [2], { asyncMode: true }))(a, seed);
    a.fill(0);
    seed.fill(0);
    assert.deepEqual(await promise, { value: Float32Array.of(1, 4), gradients: [Float32Array.of(2, 40)] });
    await assert.rejects(gpu.grad(kernel(square, [2], { asyncMode: true }))(a), /not one number/);
  });

  test('it follows the constants, the scope and the output of its kernel', () => {
    let gain = 2;
    const constants = { weights: [1, 1, 1] };
    const forward = summed(function (a) {
      return gain * this.constants.weights[this.thread.x] * a[this.thread.x];
    }, a => [a.length], { constants, scope: () => ({ gain }) });
    const gradient = gpu.grad(forward);
    assert.deepEqual(plain(gradient([1, 1]).gradients), [[2, 2]]);
    gain = 3;
    assert.deepEqual(plain(gradient([1, 1, 1]).gradients), [[3, 3, 3]]);
    forward.setConstants({ weights: [1, 2, 3] });
    assert.deepEqual(plain(gradient([1, 1, 1]).gradients), [[3, 6, 9]]);
    assert.deepEqual(gradient([]), { value: 0, gradients: [new Float32Array(0)] });
  });

  test('numbers that change do not keep it compiling, whether they are factors or offsets', () => {
    const gradient = gpu.grad(summed(function (a, s, k) { return s * (a[this.thread.x + k] ?? 0); }, [2]));
    const a = new Float32Array(40);
    for (let k = 0; k < 38; k++) {
      const expected = a.map((_, at) => (at === k || at === k + 1 ? k + 0.5 : 0));
      assert.deepEqual(gradient(a, k + 0.5, k).gradients, [expected]);
    }
  });

  test('one array in two places has a gradient for each', async () => {
    const forward = summed(function (a, b) { return a[this.thread.x] + 2 * b[this.thread.x]; }, [2]);
    const a = Float32Array.of(1, 2);
    for (const each of [forward, gpu.createPipeline((first, second) => forward(first, second))]) {
      assert.deepEqual(plain((await gpu.grad(each, { wrt: [0, 1] })(a, a)).gradients), [[1, 1], [2, 2]]);
      assert.deepEqual(plain(await gradientOf(each, a, a)), [1, 1]);
    }
  });

  test(`it works in 'cpu' mode`, () => {
    const cpu = new GPU({ mode: 'cpu' });
    assert.deepEqual(plain(cpu.grad(cpu.createKernel(square, { output: [2] }))([1, 2], [1, 1]).gradients), [[2, 4]]);
  });
});

describe('shapes', () => {
  function cell(m) {
    return m[this.thread.y][this.thread.x] ** 2;
  }

  test('an Input gives an Input, and a texture a texture', async () => {
    const forward = summed(cell, [2, 2]), twice = summed(function (m, n) { return m[0][0] * n[1][1]; }, [1]);
    const ofInput = await gradientOf(forward, input([1, 2, 3, 4], [2, 2]));
    assert.ok(ofInput instanceof Input);
    assert.deepEqual(plain(ofInput.toArray()), [[2, 4], [6, 8]]);
    const texture = gpu.upload([[1, 2], [3, 4]]);
    for (const each of [forward, gpu.createPipeline(m => forward(m))]) {
      assert.deepEqual(plain(contentsOf(await gradientOf(each, texture))), [[2, 4], [6, 8]]);
    }
    assert.deepEqual(plain(contentsOf(await gradientOf(gpu.createPipeline(m => twice(m, m)), texture))),
      [[4, 0], [0, 1]]);
  });

  test('the seed may be nested, flat, an Input or a texture, and the value is as the kernel gives it', () => {
    const gradient = gpu.grad(kernel(cell, [2, 2], { pipeline: true }));
    const nested = [[1, 0], [0, 2]], flat = nested.flat();
    for (const seed of [nested, flat, Float32Array.from(flat), input(flat, [2, 2]), gpu.upload(nested)]) {
      const { value, gradients } = gradient([[1, 2], [3, 4]], seed);
      assert.deepEqual(plain([contentsOf(value), gradients[0]]), [[[1, 4], [9, 16]], [[2, 0], [0, 16]]]);
    }
    for (const seed of [[1, 2, 3], [[1, 2, 3, 4]], [[1], [2, 3, 4]], 'one', 1, new Array(8).fill(1)]) {
      assert.throws(() => gradient([[1, 2], [3, 4]], seed), /shape/);
    }
  });

  test('the fields of a record that are not floats have null, and those that nothing reads have zeros', async () => {
    const forward = summed(function ({ column, value }, v) {
      return value[this.thread.x] * v[column[this.thread.x]];
    }, [2]);
    const matrix = { column: Int32Array.of(1, 1), value: [2, 3], name: 'm', spare: [[1], [2]], none: [], size: 2 };
    const expected = {
      column: null, value: Float32Array.of(7, 7), name: null, spare: [new Float32Array(1), new Float32Array(1)],
      none: new Float32Array(0), size: 0,
    };
    for (const each of [forward, gpu.createPipeline((m, v) => forward(m, v))]) {
      const { gradients } = await gpu.grad(each, { wrt: [0, 1] })(matrix, [5, 7]);
      assert.deepEqual(gradients, [expected, Float32Array.of(0, 5)]);
    }
  });

  test('a result of a pipeline that has no seed adds nothing', async () => {
    const [first, second] = [kernel(square, [2]), kernel(scaled, [2])];
    const pipeline = gpu.createPipeline(a => ({ squares: first(a), doubles: second(a, 2) }));
    assert.deepEqual(plain(await gradientOf(pipeline, [1, 3], { doubles: [1, 5] })), [2, 10]);
    await assert.rejects(gradientOf(pipeline, [1, 3], [1, 5]), /keys or indices/);
    await assert.rejects(gradientOf(pipeline, [1, 3], { doubles: [1, 5], square: [1, 1] }), /has 'square', but/);
  });
});

describe('lists in a pipeline', () => {
  const layer = kernel(function ({ w, b }, x) { return w[this.thread.x] * x[this.thread.x] + b; }, [2]);
  const times = kernel(function (w, x) { return w[this.thread.x] * x[this.thread.x]; }, [2]);
  const total = summed(scaled, [2]);

  test('the layers of a network are read one by one, or passed whole, and may change in number', async () => {
    const weigh = summed(function (all, x) { return all[this.thread.x].b * x[0]; }, [2]);
    const network = gpu.createPipeline((layers, x) => weigh(layers, layers.reduce((v, each) => layer(each, v), x)));
    const [first, second] = [{ w: [1, 2], b: 1, name: 'first' }, { w: [3, 4], b: 2, name: 'second' }];
    const listed = async layers => (await gradientOf(network, layers, [1, 1])).map(({ w, b }) => [...w, b]);
    for (let call = 0; call < 3; call++) {
      assert.equal(await network([first, second], [1, 1]), 24);
      assert.deepEqual(await listed([first, second]), [[9, 0, 17], [6, 0, 11]]);
      assert.deepEqual(await listed([first, second, first]), [[9, 0, 18], [6, 0, 12], [24, 0, 3]]);
      assert.equal(await network([second, first], [1, 1]), 18);
    }
  });

  test('steps that depend on the length of a list alone follow it', async () => {
    const pipeline = gpu.createPipeline((list, x) => total(x, list.length));
    for (const count of [1, 1, 1, 2]) {
      const list = Array.from({ length: count }, () => ({ b: 1 }));
      assert.equal(await pipeline(list, [1, 1]), 2 * count);
      assert.equal((await gpu.grad(pipeline)(list, [1, 1])).value, 2 * count);
    }
  });

  test('any list in a record can be read, down to its numbers', async () => {
    const pipeline = gpu.createPipeline(({ ws, gains }, x) =>
      total(ws.reduce((v, w) => times(w, v), x), gains.at(-1)));
    const { ws, gains } = await gradientOf(pipeline, { ws: [[1, 2], [3, 4]], gains: Float32Array.of(9, 2) }, [1, 1]);
    assert.deepEqual(plain([ws, gains]), [[[6, 8], [2, 4]], [0, 11]]);
  });

  test('a list of textures gives textures', async () => {
    const pipeline = gpu.createPipeline(([a, b]) => total(times(a, b), 1));
    const gradient = await gradientOf(pipeline, [gpu.upload([1, 2]), gpu.upload([3, 4])]);
    assert.deepEqual(plain(gradient.map(contentsOf)), [[3, 4], [1, 2]]);
  });

  test('a list is not changed, its numbers are not computed with, and an array says how it can be read', async () => {
    const refuses = (orchestrate, value, pattern) =>
      assert.rejects(gradientOf(gpu.createPipeline(orchestrate), value), pattern);
    await refuses(list => total(list.pop().w, 1), [{ w: [1, 2] }], /cannot change a list/);
    await refuses(({ w }) => total(w, w[0] + 1), { w: [1, 2] }, /arithmetic/);
    await refuses(({ w }) => total(w, w.includes(1) ? 1 : 2), { w: [1, 2] }, /tests an argument/);
    await refuses(rows => total(rows[0], 1), [[1, 2]], /field of a record/);
  });
});

describe('rules', () => {
  test('a branch that was not taken adds no NaN, in a kernel or across steps', async () => {
    const guarded = summed(function (a) {
      const v = a[this.thread.x], root = Math.sqrt(v), inverse = 1 / v;
      return (v > 0 ? root + inverse : 0) + Math.max(v > 0 ? 0 : -1, Math.min(1, v * v * Math.exp(-1000 * v * v)));
    }, [3]);
    assert.deepEqual(plain(await gradientOf(guarded, [4, 0, -1])).map(Math.abs), [0.1875, 0, 0]);
    const logs = kernel(function (a) { return Math.log(a[this.thread.x]); }, [2]);
    const chosen = summed(function (l, a) { return a[this.thread.x] > 0 ? l[this.thread.x] : 0; }, [2]);
    assert.deepEqual(plain(await gradientOf(gpu.createPipeline(a => chosen(logs(a), a)), [4, 0])), [0.25, 0]);
  });

  test('a sigmoid is flat where its exponential overflows', async () => {
    const sigmoids = summed(function (a) {
      const v = a[this.thread.x];
      return 1 / (1 + Math.exp(-v)) + 2 / (1 + 3 * Math.exp(4 * v)) + 1 / (1 + 10 ** v) ** 2 + 1 / Math.cosh(v);
    }, [2]);
    assert.deepEqual(plain(await gradientOf(sigmoids, [-1000, 1000])).map(Math.abs), [0, 0]);
  });

  test('Math.random replays its draws, also in steps that are computed again', async () => {
    const noisy = kernel(function (a) {
      let v = a[this.thread.x];
      for (let i = 0; i < 3; i++) v *= 0.9 + 0.2 * Math.random();
      return v * Math.abs(v) ** 0;
    }, [50]);
    const ones = new Float32Array(50).fill(1);
    const long = gpu.createPipeline(a => Array.from({ length: 70 }).reduce(v => noisy(v), a));
    for (const each of [noisy, long]) {
      const { value, gradients } = await gpu.grad(each)(ones, ones);
      assert.ok(new Set(value).size > 40);
      value.forEach((number, at) => assert.ok(Math.abs(gradients[0][at] / number - 1) < 1e-4));
    }
  });

  test('products and stencils are gathered, and only an index from data is scattered', () => {
    const scatters = source => {
      const gradient = gpu.grad(summed(source, [4, 4]), { wrt: [0] });
      gradient([0, 1, 2, 3].map(() => [0, 1, 2, 3]));
      return figure(gradient, 'Scatters');
    };
    assert.equal(scatters(function (m) {
      const { x, y } = this.thread;
      let sum = m[Math.max(y - 1, 0)][(x + 1) % 4] + m[y >> 1][3 - x];
      for (let i = 0; i < 4; i++) sum += m[y][i] * m[i][x];
      return sum;
    }), 0);
    assert.equal(scatters(function (m) { return m[this.thread.y][m[0][this.thread.x]]; }), 1);
  });

  test('10,000 steps hold a few hundred states', ON_CPU, async () => {
    const step = kernel(function (u) { return Math.sin(u[this.thread.x]); }, [2], { precision: 'double' });
    const gradient = gpu.grad(gpu.createPipeline(a => Array.from({ length: 10000 }).reduce(u => step(u), a)));
    let [u, slope] = [0.5, 1];
    for (let i = 0; i < 10000; i++) [u, slope] = [Math.fround(Math.sin(u)), slope * Math.cos(u)];
    assert.ok(Math.abs((await gradient([0.5, 0], [1, 1])).gradients[0][0] / slope - 1) < 1e-4);
    assert.ok(figure(gradient, 'Arrays held at once') < 250);
  });
});

describe('refusals', () => {
  test('what is no kernel, and a wrt that names no argument', () => {
    const forward = summed(scaled, [2]);
    assert.throws(() => gpu.grad(square), /createKernel or createPipeline/);
    assert.throws(() => gpu.grad(forward, { wrt: ['b'] }), /lists 'b', but the parameters are \(a, s\)/);
    for (const wrt of [[2], [-1], [0.5], [], 0, [0, 'a']]) assert.throws(() => gpu.grad(forward, { wrt }), /'wrt'/);
    assert.throws(() => gpu.grad(forward)([1, 2], 1, 1, 1), /too many arguments/);
    assert.throws(() => new GPU({ mode: 'dev' }).grad(forward), /dev mode/);
  });

  test('an array of integers, with the line that reads it', async () => {
    const forward = summed('function (a) {\n  return a[this.thread.x];\n}', [2]);
    assert.throws(() =>
      gpu.grad(forward)(Int32Array.of(1, 2)), { line: 2, message: /integers, which has no gradient/ });
    const pipeline = gpu.createPipeline(a => forward(a));
    await assert.rejects(gradientOf(pipeline, Int32Array.of(1, 2)), { line: 2, message: /integers/ });
    assert.throws(() =>
      gpu.grad(summed(scaled, [2]), { wrt: [1] })([1, 2], true), /'s' is true, which has no gradient/);
  });

  test('a write in place, with its line', () => {
    const a = Float32Array.of(1, 2);
    const forward = kernel('function (b, a) {\n  a[this.thread.x] = 0;\n  return b[0];\n}', [2]);
    assert.throws(() => gpu.grad(forward)([1], a, [1, 1]), { line: 2, message: /write/ });
    assert.deepEqual(a, Float32Array.of(1, 2));
  });

  test('a GLSL function, with the line of its call', NEEDS_GL, () => {
    const onGl = new GPU({ mode: GL_MODE }).addNativeFunction('twice', 'float twice(float v) { return 2.0 * v; }');
    const forward = onGl.createKernel('function (a) {\n  return twice(a[0]);\n}', { output: [1] });
    assert.throws(() => onGl.grad(forward)([1]), { line: 2, message: /GLSL/ });
  });

  test('a local array whose checkpoints are too large, though the kernel itself runs', () => {
    const forward = summed(function (a) {
      const chain = new Float32Array(3000);
      for (let i = 1; i < 3000; i++) chain[i] = Math.sin(chain[i >> 1]) + a[0];
      return chain[2999];
    }, [1]);
    assert.equal(forward([0]), 0);
    assert.throws(() => gpu.grad(forward)([0]), /gradient's local arrays are too large.*copies/);
  });

  test('results that are indices, integers, pixels or records', () => {
    assert.throws(() => gpu.grad(kernel(square, [2], { reduce: 'argmax' }))([1, 2]), /no gradient/);
    assert.throws(() => gpu.grad(kernel(square, [1], { outputType: 'int32' }))([1]), /no gradient/);
    assert.throws(() =>
      gpu.grad(kernel(function (a) { this.color(a[0], 0, 0); }, [1, 1], { graphical: true }))([1]), /pixels/);
    assert.throws(() => gpu.grad(kernel(a => ({ u: a[0], v: a[0] }), [1]))([1]), /record/);
  });

  test('a pipeline that computes with a number in wrt, tests it, or changes a record', async () => {
    const forward = summed(scaled, [2]);
    const refuses = (orchestrate, value, pattern) =>
      assert.rejects(gpu.grad(gpu.createPipeline(orchestrate), { wrt: [1] })([1, 2], value), pattern);
    await refuses((a, s) => forward(a, 2 * s), 3, /arithmetic/);
    await refuses((a, s) => forward(a, s === 3 ? 1 : s), 3, /tests an argument/);
    await refuses((a, s) => forward(a, s || 1), 0, /tests an argument/);
    await refuses((a, p) => forward(a, p.s = 1), { s: 3 }, /cannot change a record/);
  });

  test('random draws in a stage that would have to run twice', async () => {
    const noisy = summed(function (a) { return a[this.thread.x] * Math.random(); }, [2]), scale = summed(scaled, [2]);
    await assert.rejects(gradientOf(gpu.createPipeline(a => scale(a, noisy(a))), [1, 2]), /random numbers/);
  });
});
