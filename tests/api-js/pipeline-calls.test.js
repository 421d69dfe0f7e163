// Tests that a pipeline gives what its function would if it were called directly, and records no more often than it
// must.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');

const { GPU, Texture, input } = require('weft-gpu');
const engine = require('../../js/engine');
const { NOT_IN_CPU_MODE, plain } = require('./support');

const A = [1, 2, 3];

function setUp(mode) {
  const gpu = new GPU({ mode });
  const make = (source, settings) => gpu.createKernel(source, { output: [3], ...settings });
  const shift = make(function (a, n) { return a[this.thread.x] + n; });
  const twice = make(function (a) { return 2 * a[this.thread.x]; });
  const add = make(function (a, b) { return a[this.thread.x] + b[this.thread.x]; });
  return { gpu, make, shift, twice, add };
}

/** Returns a function that calls a pipeline and then its function, and checks that they agree. */
function comparing(gpu, orchestrate) {
  const pipeline = gpu.createPipeline(orchestrate);
  return async (...values) => {
    const promise = pipeline(...values);
    const expected = plain(orchestrate(...values));
    assert.deepEqual(plain(await promise), expected, `${orchestrate} with ${values.map(String).join('; ')}`);
  };
}

/** Returns how many steps the engine is given while `action` runs. */
async function stepsAddedBy(t, action) {
  const { mock } = t.mock.method(engine, 'addStep');
  await action();
  return mock.callCount();
}

test('flags, numbers, defaults and the count of arguments are what the function sees', async () => {
  const { gpu, shift, twice, add } = setUp();
  const choose = (a, choice) => (choice === 2 ? twice(a) : twice(twice(a)));
  const repeat = (a, n) => Array.from({ length: n }).reduce(value => shift(value, n), twice(a));
  const shiftUnlessZero = (a, n) => (n && n !== 2 ? shift(a, n) : twice(a));
  const cases = [
    [(a, flag) => (flag ? twice(a) : shift(a, 1)), [false], [true], [0], [1], [null], ['yes'], [''], [NaN], [A], []],
    [(a, choice) => (choice === 2 ? twice(a) : shift(a, choice)), [1], [2], [3], [2]],
    [(a, name) => ({ twice, add })[name](a, ...name === 'add' ? [a] : []), ['twice'], ['add']],
    [(a, n = 3) => shift(a, n), [], [5], [undefined], [0], [-0], [6]],
    [(a, n) => shift(a, n ?? 7), [1], [null], [], [0]],
    [(a, n) => shift(a, n / 2 + 1), [1], [2], [3], [true]],
    [(a, b) => (typeof b === 'number' ? shift(a, b) : add(a, b)), [1], [A], [2]],
    [(a, b) => (Array.isArray(b) ? add(a, b) : twice(b)), [A], [Int8Array.from(A)], [A]],
    [(a, b) => (b instanceof Int8Array ? add(a, b) : twice(a)), [A], [Int8Array.of(4, 5, 6)], [[0, 1, 0]]],
    [(a, b) => (a === b ? shift(a, 1) : add(a, b)), [A], [[...A]], [A]],
    [(a, { by = 1, isDoubled } = {}) => shift(isDoubled ? twice(a) : a, by), [], [{ by: 2 }], [{ isDoubled: true }]],
    [(a, kernel) => kernel(a), [twice], [a => shift(a, 1)]],
    [(a, kernel, n) => kernel(a, n), [shift, 1], [shiftUnlessZero, 2], [shiftUnlessZero, 0]],
    [(a, ...more) => more.reduce((sum, b) => add(sum, b), twice(a)), [], [A], [A, [4, 5, 6]], []],
    [function (a) { return shift(a, arguments.length); }, [], [9, 9], [undefined]],
    [(a, n) => {
      for (let i = 0; i < n; i++) a = twice(a);
      return a;
    }, [1], [3], [2], [0], [3]],
    [(a, choice) => choose(a, choice), [2], [1], [2]],
    [(a, n) => repeat(a, n), [1], [3], [2]],
    [(a, n) => shiftUnlessZero(a, n), [1], [0], [2]],
  ];
  for (const [orchestrate, ...calls] of cases) {
    const check = comparing(gpu, orchestrate);
    for (const values of calls) await check(A, ...values);
  }
});

test('the variables around the function are read at each call', async () => {
  const { gpu, shift, twice, add } = setUp();
  let [count, by, other, kernel] = [1, 1, [1, 1, 1], twice];
  const options = { by: 1 };
  const step = a => shift(a, options.by);
  const amount = () => by;
  const chosen = a => kernel(a);
  const checks = [
    a => shift(a, by), a => add(a, other), a => step(a), a => chosen(a), a => shift(a, amount()),
    a => Array(count).fill(twice).reduce((value, next) => next(value), shift(a, 1)),
  ].map(orchestrate => comparing(gpu, orchestrate));
  const changes = [
    () => {}, () => by = 2, () => by = 3, () => count = 3, () => count = 0, () => other[1] = 5, () => other[1] = -5,
    () => other = Int8Array.of(7, 8, 9), () => other.fill(2), () => other = input([4, 4, 4], [3]),
    () => other.value[0] = 0, () => options.by = 4, () => kernel = step,
  ];
  for (const change of changes) {
    change();
    for (const check of checks) await check(A);
  }
});

test('a function that only calls kernels runs again only when something that it depends on has changed', async () => {
  const { gpu, shift, twice } = setUp();
  let runs = 0;
  const pipeline = gpu.createPipeline((a, n, isDoubled) => {
    runs++;
    return isDoubled ? shift(twice(a), n) : shift(a, n);
  });
  for (const n of [1, 2, 3]) {
    assert.deepEqual([(await pipeline(A, n, true))[0], (await pipeline(A, n, false))[0]], [2 + n, 1 + n]);
  }
  assert.equal(runs, 2);
  twice.setLoopMaxIterations(5);
  await Promise.all([pipeline(A, 4, true), pipeline(A, 5, true), pipeline(A, 6, false)]);
  assert.equal(runs, 3);
});

test('a function that changes a variable runs once for each call', async () => {
  const { gpu, shift, twice } = setUp();
  let time = 0;
  const pipeline = gpu.createPipeline(a => shift(twice(a), time += 10));
  const results = await Promise.all([pipeline(A), pipeline(A), pipeline(A)]);
  assert.deepEqual(plain(results), [[12, 14, 16], [22, 24, 26], [32, 34, 36]]);
  const counting = gpu.createPipeline(function (a) { return shift(a, ++this.constants.n); }, { constants: { n: 0 } });
  assert.deepEqual(plain([await counting(A), await counting(A)]), [[2, 3, 4], [3, 4, 5]]);
});

test('each step reads an array as it was at that step', async () => {
  const { gpu, add } = setUp();
  for (const length of [3, 1000]) {
    const scratch = new Float32Array(length);
    const check = comparing(gpu, (a, m, n) => add(add(a, scratch.fill(m)), scratch.fill(n)));
    for (const [m, n] of [[1, 1], [1, 1], [1, 2], [1, 2], [3, 3], [4, 3], [1, 1], [1, 1], [1, 5]]) await check(A, m, n);
  }
});

test('a large array that a helper begins to change between steps is an error once, and then followed', async () => {
  const { gpu, add } = setUp();
  const scratch = new Float32Array(1000);
  const filled = n => scratch.fill(n);
  const pipeline = gpu.createPipeline((a, { m, n }) => add(add(a, filled(m)), filled(n)));
  const call = (m, n) => pipeline(A, { m, n });
  assert.deepEqual(plain(await call(1, 1)), [3, 4, 5]);
  await assert.rejects(call(1, 2), /changed an array between the steps/);
  assert.deepEqual(plain([await call(1, 2), await call(1, 1), await call(1, 3)]), [[4, 5, 6], [3, 4, 5], [5, 6, 7]]);
});

test('a texture is read as it is at the call, with nothing recorded again', NOT_IN_CPU_MODE, async t => {
  const { gpu, make, twice, add } = setUp();
  const fill = make(n => n, { pipeline: true });
  let weights = gpu.upload(A);
  const check = comparing(gpu, a => add(add(a, weights), weights));
  await check(A);
  const changes = [
    () => twice.into(weights, A), () => weights.clear(), () => weights = fill(4), () => fill(5),
    () => weights = gpu.upload(Int8Array.of(7, 8, 9)),
  ];
  for (const change of changes) {
    change();
    assert.equal(await stepsAddedBy(t, () => check(A)), 0);
  }
  const temporary = comparing(gpu, (a, n) => {
    const texture = gpu.upload([n, n, n]);
    const sum = add(a, texture);
    texture.delete();
    return a instanceof Texture ? twice(sum) : sum;
  });
  for (const values of [[A, 1], [A, 2], [weights, 2]]) await temporary(...values);
});

for (const mode of ['gpu', 'cpu', 'webasm']) {
  test(`${mode}: a kernel is called as it is at the call`, async () => {
    const { gpu, make } = setUp(mode);
    const constants = { k: 2, table: [1, 2, 3, 4], texture: gpu.upload([1]) };
    const kernel = make('function (a, n) { const { k, table, texture } = this.constants, { x } = this.thread; ' +
      'return f(a[x]) * k + table[x] + texture[0] + n; }', {
      constants, dynamicOutput: true, functions: [function f(v) { return v; }],
    });
    const checks = [(a, n) => kernel(a, n), (a, n) => [kernel][0](a, n)].map(each => comparing(gpu, each));
    const changes = [
      () => {}, () => constants.table[0] = 9, () => constants.texture.clear(),
      () => constants.texture = gpu.upload([7]), () => kernel.setConstants({ k: 5.5 }), () => kernel.setOutput([2]),
      () => kernel.addFunction(function f(v) { return -v; }), () => kernel.setArgumentTypes({ n: 'Integer' }),
      () => kernel.constantTypes = { k: 'Integer' },
    ];
    for (const change of changes) {
      change();
      for (const check of checks) await check(A, 1.5);
    }
  });
}

test('a kernel that only a pipeline has called keeps the constants that are left out', async () => {
  const { gpu, make } = setUp();
  const kernel = make(function () { return this.constants.a + this.constants.b; }, { constants: { a: 1, b: 2 } });
  const pipeline = gpu.createPipeline(() => kernel());
  await pipeline();
  kernel.setConstants({ a: 10 });
  assert.deepEqual(plain(await pipeline()), [12, 12, 12]);
});

test('a kernel that is made again is the one that is called', async () => {
  const { gpu, make } = setUp();
  let fill;
  const check = comparing(gpu, n => fill(n));
  for (const size of [1, 2, 3]) {
    fill = make(n => n, { output: [size] });
    await check(size);
  }
});

test('a function may change its kernels between their steps', async () => {
  const { gpu, make } = setUp();
  const scale = make(function (a) { return a[this.thread.x] * this.constants.k; }, { constants: { k: 2 } });
  const pipeline = gpu.createPipeline((a, k) => {
    const first = scale(a);
    if (k > 1) scale.setConstants({ k });
    return scale(first);
  });
  const results = await Promise.all([1, 1, 3, 3, 1].map(k => pipeline([1], k)));
  assert.deepEqual(results.map(result => result[0]), [4, 4, 6, 9, 9]);
});

test('a seed that the function sets holds for that call', async () => {
  const { gpu, make } = setUp();
  const noise = make(() => Math.random());
  const check = comparing(gpu, seed => [noise.setRandomSeed(seed)(), noise()]);
  for (const seed of [1, 1, 2]) await check(seed);
  const reseeding = gpu.createPipeline(() => [noise(), noise.setRandomSeed(1)()]);
  await assert.rejects(reseeding(), /cannot set a kernel's randomSeed once it has called it/);
});

test('setConstants keeps those that it leaves out, and changes inside a constant are seen', async () => {
  const { gpu, shift } = setUp();
  const box = { by: 1 };
  const pipeline = gpu.createPipeline(function (a) {
    for (let i = 0; i < this.constants.times; i++) a = shift(a, this.constants.box.by);
    return a;
  }, { constants: new class { box = box; get times() { return 2; } }() });
  const first = async () => (await pipeline(A))[0];
  assert.equal(await first(), 3);
  pipeline.setConstants({ times: 3 });
  assert.equal(await first(), 4);
  box.by = 10;
  assert.equal(await first(), 31);
});

test('results may be nested, and may hold arguments', async () => {
  const { gpu, shift, twice } = setUp();
  const pipeline = gpu.createPipeline((a, n) => ({ n, all: [[twice(a)], { last: shift(a, n) }] }));
  for (const n of [1, 2]) {
    const all = [[Float32Array.of(2, 4, 6)], { last: Float32Array.of(1 + n, 2 + n, 3 + n) }];
    assert.deepEqual(await pipeline(A, n), { n, all });
  }
});

test('a handle from an earlier call is refused', async () => {
  const { gpu, twice, add } = setUp();
  let last = A;
  const pipeline = gpu.createPipeline(a => {
    const doubled = twice(a);
    const sum = add(doubled, last);
    last = doubled;
    return sum;
  });
  await pipeline(A);
  await assert.rejects(pipeline(A), /handle has no value outside the run/);
});

test('numbers and flags that vary are recorded a bounded number of times, and compile nothing more', async t => {
  const { gpu, make, shift, twice, add } = setUp();
  const choose = make(function (a, isOn) { return isOn ? a[this.thread.x] : 0; });
  const checks = [
    (a, n) => shift(twice(a), n), (a, n) => shift(twice(a), n / 2), (a, n) => add(a, [n, n, 1]),
    (a, n) => choose(a, n % 2 > 1), (a, n, flag) => (flag ? twice(a) : shift(a, n)),
  ].map(orchestrate => comparing(gpu, orchestrate));
  const callAll = async start => {
    for (let n = start; n < start + 6; n++) for (const check of checks) await check(A, n + 0.25, n % 2 === 0);
  };
  await callAll(1);
  const compiled = engine.compileCount();
  assert.equal(await stepsAddedBy(t, () => callAll(7)), 0);
  assert.equal(engine.compileCount(), compiled);
});

test('the work for many results is linear in their number', async () => {
  const { gpu, shift } = setUp();
  const count = 3000;
  const pipeline = gpu.createPipeline(a => Array.from({ length: count }, () => a = shift(a, 1)));
  const { includes, indexOf } = Array.prototype;
  let searched = 0;
  const counting = search => function (...values) {
    searched += this.length;
    return search.apply(this, values);
  };
  Object.assign(Array.prototype, { includes: counting(includes), indexOf: counting(indexOf) });
  const promise = pipeline(A);
  Object.assign(Array.prototype, { includes, indexOf });
  assert.ok(searched < 20 * count, `${searched} items were searched`);
  assert.deepEqual((await promise).map(result => result[0]), Array.from({ length: count }, (_, at) => at + 2));
});

test('a name that the function calls may come to stand for another kernel', async () => {
  const gpu = new GPU();
  const [twice, thrice] = [a => 2 * a[0], a => 3 * a[0]].map(source => gpu.createKernel(source, { output: [1] }));
  let step = twice;
  const pipeline = gpu.createPipeline(a => step(a));
  assert.deepEqual(plain(await pipeline([1])), [2]);
  step = thrice;
  assert.deepEqual(plain(await pipeline([1])), [3]);
});
