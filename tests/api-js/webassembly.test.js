// Tests the engine that runs where there is no addon: its workers and its memory. Each test has a process of its own.
'use strict';

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const { test } = require('node:test');

const { heavyWork } = require('./heavy-work');

// `shares` counts the times that a worker has been handed a kernel's code, which it asks for before each batch.
// A worker counts `fuse` down whenever it reads the clock in a run, and meets `onFuse` on reaching 0.
const PREAMBLE = `const threads = require('node:worker_threads');
  const workers = [];
  const shares = new Int32Array(new SharedArrayBuffer(4));
  const fuse = new Int32Array(new SharedArrayBuffer(4));
  let onShare = '', onFuse = '';
  threads.Worker = class extends threads.Worker {
    constructor(script, options) {
      const counted = script.replace('bytes) => {',
        () => 'bytes) => { Atomics.add(require("worker_threads").workerData.shares, 0, 1);' + onShare);
      const fused = counted.replace('() => performance.now()', () => \`() => {
        const isBusy = Atomics.load(new Int32Array(memory.buffer), record / 4) === 1;
        if (isBusy && Atomics.sub(require('worker_threads').workerData.fuse, 0, 1) === 1) { \${onFuse} }
        return performance.now();
      }\`);
      super(fused, { ...options, workerData: { ...options.workerData, shares, fuse } });
      workers.push(this);
    }
  };
  const { GPU } = require('weft-gpu');
  const heavyWork = ${heavyWork};
  const isHelped = async work => {
    for (const before = shares[0]; shares[0] === before;) if (!await work()) return false;
    return true;
  };`;

// This makes time slices so short that no machine finishes a long call in a few of them.
const FAST_CLOCK = 'const now = performance.now.bind(performance); performance.now = () => 20 * now();';

/** Returns the value of an async function's body. The process must end by itself, and say nothing on stderr. */
function run(body, threadCount = 3) {
  const env = { ...process.env, WEFT_ADDON: 'off', WEFT_THREADS: threadCount };
  const script = `${PREAMBLE} (async () => { ${body} })().then(value => console.log(JSON.stringify(value)));`;
  const options = { env, cwd: __dirname, timeout: 120e3 };
  const { status, stdout, stderr } = spawnSync(process.execPath, ['-e', script], options);
  assert.deepEqual([status, String(stderr)], [0, '']);
  return JSON.parse(stdout);
}

test('explain() and listDevices() say which engine runs, and why', () => {
  const texts = run(`const kernel = new GPU().createKernel(() => 1, { output: [1] });
    return [kernel.explain(), GPU.listDevices().at(-2).description]`);
  for (const text of texts) assert.match(text, /WebAssembly, 128-bit vectors, 3 threads; WEFT_ADDON is `off`/);
});

test('a small call starts no worker', () => {
  assert.equal(run('new GPU().createKernel(() => 1, { output: [64] })(); return workers.length'), 0);
});

test('workers help a loop of synchronous calls that never yields', () => {
  const body = `const work = heavyWork(GPU);
    while (shares[0] === 0) if (!work()) return 'wrong';
    return workers.length`;
  assert.equal(run(body), 2);
});

test('workers help async calls', () => {
  assert.equal(run('return isHelped(heavyWork(GPU, { asyncMode: true }))'), true);
});

test('results have the same bits at any thread count', () => {
  const body = `const gpu = new GPU({ mode: 'native' });
    if (process.env.WEFT_THREADS > 1) await isHelped(heavyWork(GPU));
    const output = [1 << 20], fill = function () { return Math.sin(this.thread.x) * Math.random(); };
    const values = gpu.createKernel(fill, { output, randomSeed: 1 })();
    const sum = gpu.createKernel(function (a) { return a[this.thread.x]; }, { output, reduce: 'sum' })(values);
    const bins = gpu.createKernel(function (a) { this.scatter(this.thread.x % 7, a[this.thread.x] * 999 | 0); },
      { output, scatter: { size: 7 }, outputType: 'float64' })(values);
    const hash = require('node:crypto').createHash('md5');
    return [sum, hash.update(values).update(bins).update(gpu.scan(values)).digest('hex')]`;
  assert.deepEqual([run(body, 2), run(body, 5)], Array(2).fill(run(body, 1)));
});

test('a worker that is terminated between calls is replaced', () => {
  const body = `const work = heavyWork(GPU);
    await isHelped(work);
    const keepAlive = setInterval(() => {}, 1000);
    await Promise.all(workers.map(worker => worker.terminate()));
    clearInterval(keepAlive);
    return [await isHelped(work), workers.length]`;
  assert.deepEqual(run(body), [true, 4]);
});

const FATES = {
  throws: 'throw new Error();',
  exits: 'process.exit();',
  'ends without a word': 'process.removeAllListeners(); process.exit();',
};

for (const [fate, code] of Object.entries(FATES)) {
  test(`the cells of a worker that ${fate} in the middle of a call are done by the caller`, () => {
    const body = `onShare = '${code}';
      const work = heavyWork(GPU);
      const isRight = await isHelped(work);
      onShare = '';
      return [isRight, await isHelped(work)]`;
    assert.deepEqual(run(body, 2), [true, true]);
  });
}

/** Returns calls that cannot be repeated in part. Each gives a typed array. It is run as text. */
function unrepeatableCalls(GPU, asyncMode) {
  const gpu = new GPU({ mode: 'native' }), output = [1 << 21];
  const make = (body, settings) =>
    gpu.createKernel(`function (a) { const { x, y } = this.thread; ${body}; }`, { output, flat: true, ...settings });
  const values = make('return x % 5')(0), grid = { output: [512, 1024] };
  const start = make('return (x * 7 + y * 13) % 101', { ...grid, pipeline: true })(0);
  const dense = make('this.scatter(x % 7, a[x])', { scatter: { size: 7 }, asyncMode });
  const sparse = make('let s = x; for (let i = 0; i < 3000; i++) s = s * 5 + 1 & 0xfffff; this.scatter(s, 1)',
    { output: [1 << 13], scatter: { size: 1 << 20 }, asyncMode });
  const step = make('return (a[y - 1][x] + a[y + 1][x + 1]) / 2 + 1', grid);
  const sweeps = gpu.createPipeline(first => Array(40).fill().reduce(a => step(a), first));
  return {
    scatter: () => dense(values),
    'sparse scatter': () => sparse(0),
    scan: () => gpu.scan(values, { asyncMode }),
    compaction: () => gpu.compact(values, values, { asyncMode }),
    chain: () => sweeps(start),
  };
}

/** Returns the distinct digests of a call's results. For each fuse, it is repeated until a worker has met its fate. */
function digestsOf(name, { fate = '', fuses = [], asyncMode = false }) {
  const body = `onFuse = '${fate}';
    const call = (${unrepeatableCalls})(GPU, ${asyncMode})['${name}'], found = new Set();
    const add = async () => found.add(require('node:crypto').createHash('md5').update(await call()).digest('hex'));
    await add();
    for (const length of [${fuses}]) {
      await isHelped(heavyWork(GPU));
      for (Atomics.store(fuse, 0, length); Atomics.load(fuse, 0) > 0;) await add();
    }
    return [...await add()]`;
  return run(body, fate ? 2 : 1);
}

for (const name of ['scatter', 'sparse scatter', 'scan', 'compaction', 'chain']) {
  test(`workers help a ${name}, which is right wherever one is lost in it`, () => {
    const expected = digestsOf(name, {}), fuses = [1, 2, 5, 12, 40, 100];
    assert.deepEqual(digestsOf(name, { fate: FATES.throws, fuses }), expected);
    assert.deepEqual(digestsOf(name, { fate: FATES.exits, fuses, asyncMode: true }), expected);
  });
}

test('a scatter is right if a worker comes back after the caller has begun to repeat its work', () => {
  const fate = 'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 7000);';
  assert.deepEqual(digestsOf('scatter', { fate, fuses: [1] }), digestsOf('scatter', {}));
});

test('a scan and a compaction that pause are right', () => {
  const body = `${FAST_CLOCK} const gpu = new GPU({ mode: 'native' });
    const values = Float32Array.from({ length: 5e6 }, (_, at) => at % 3 / 7), { isDeepStrictEqual } = require('util');
    return [isDeepStrictEqual(await gpu.scan(values, { asyncMode: true }), gpu.scan(values)),
      isDeepStrictEqual(await gpu.compact(values, values, { asyncMode: true }), values.filter(Boolean))]`;
  assert.deepEqual(run(body), [true, true]);
});

test('a chain of steps pauses, and goes on where it was', () => {
  const body = `${FAST_CLOCK}
    const gpu = new GPU({ mode: 'native' }), output = [2048, 4096];
    const make = (text, more) =>
      gpu.createKernel(\`function (a) { const { x, y } = this.thread; return \${text}; }\`, { output, ...more });
    const start = make('(x * 7 + y * 13) % 101', { pipeline: true })(0);
    const text = 'Math.sin(a[y - 1][x] + a[y + 1][x])', step = make(text, { pipeline: true, immutable: true });
    const repeat = first => Array(6).fill().reduce(a => step(a), first);
    const sweeps = gpu.createPipeline(repeat), expected = repeat(start).toArray({ flat: true });
    const isRight = result => Buffer.from(expected.buffer).equals(Buffer.concat(
      (result.toArray?.() ?? result).map(row => Buffer.from(row.buffer, row.byteOffset, row.byteLength))));
    let turns = 0, result;
    sweeps(start).then(value => result = value);
    for (; !result; turns++) await new Promise(setImmediate);
    return [turns > 3, /Blocking:/.test(sweeps.explain()), isRight(result)]`;
  for (const threadCount of [1, 3]) assert.deepEqual(run(body, threadCount), [true, true, true]);
});

test('a worker that is held up for seconds is waited for', () => {
  const body = `onShare = 'if (!serials.length) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 3000);';
    return [await isHelped(heavyWork(GPU)), await isHelped(heavyWork(GPU)), workers.length]`;
  assert.deepEqual(run(body, 2), [true, true, 1]);
});

test('where no worker may start, the caller does it all', () => {
  const body = `let tries = 0;
    threads.Worker = function () { tries++; throw new Error('access denied'); };
    const work = heavyWork(GPU);
    return [work() && work() && work(), tries]`;
  assert.deepEqual(run(body), [true, 1]);
});

test('an async call leaves the event loop running, in a collective too', () => {
  const body = `${FAST_CLOCK}
    const gpu = new GPU({ mode: 'native' });
    const output = [1 << 25];
    const values = gpu.createKernel(function () { return this.thread.x % 3; }, { output, pipeline: true })();
    const slowly = (text, settings) => gpu.createKernel(\`function () { const v = Math.tan(this.thread.x); \${text} }\`,
      { output, asyncMode: true, ...settings })();
    const calls = [() => slowly('return v'), () => slowly('return v', { reduce: 'max' }),
      () => slowly('this.scatter(0, v)', { scatter: { size: 1 } }), () => gpu.scan(values, { asyncMode: true })];
    const turns = [];
    for (const call of calls) {
      let count = 0, isDone = false;
      call().then(() => isDone = true);
      for (; !isDone; count++) await new Promise(setImmediate);
      turns.push(count > 3);
    }
    return turns`;
  assert.deepEqual(run(body), Array(4).fill(true));
});

test('an async call fails if a loop is endless, in whichever time slice', () => {
  const body = `const starts = new Float32Array(1 << 16).fill(1, 40000, 40001);
    const endless = 'function (a) { let v = a[this.thread.x]; while (v > 0) v = (v * 5 & 1023) + 1; return v; }';
    return new GPU().createKernel(endless, { output: [1 << 16], asyncMode: true })(starts).catch(({ code }) => code)`;
  assert.equal(run(body), 'WEFT_ERROR_LIMIT');
});

test('the last cells of the widest grid are reached', () => {
  const body = `return [...new GPU().createKernel(function () { if (this.thread.x > 2147483000) this.scatter(0, 1); },
    { output: [2 ** 31 - 1], scatter: { size: 1 } })()]`;
  assert.deepEqual(run(body), [646]);
});

test('a getter among the rows of an argument may make the memory grow', () => {
  const body = `const gpu = new GPU();
    const grow = gpu.createKernel(() => 1, { output: [1 << 23], pipeline: true, immutable: true });
    const rows = [Float32Array.of(1, 2)];
    Object.defineProperty(rows, 1, { get: () => grow() && Float32Array.of(3, 4) });
    return [...gpu.createKernel(function (a) { return a[1][this.thread.x]; }, { output: [2] })(rows)]`;
  assert.deepEqual(run(body, 1), [3, 4]);
});

test('a loop that deletes its textures stays flat, and one that drops them gets an error and can go on', () => {
  const body = `const fill = new GPU().createKernel(n => n, { output: [1 << 24], pipeline: true, immutable: true });
    for (let n = 0; n < 100; n++) fill(n).delete();
    const kept = [];
    try {
      for (;;) kept.push(fill(1));
    } catch ({ code, message }) {
      for (const texture of kept) texture.delete();
      return [code, /2 GiB.*delete\\(\\)/.test(message), fill(5).toArray()[9], heavyWork(GPU)()];
    }`;
  assert.deepEqual(run(body), ['WEFT_ERROR_MEMORY', true, 5, true]);
});
