// Tests pipelines in which a step needs a length or a number that an earlier step computes.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');

const { GPU } = require('weft-gpu');
const engine = require('../../js/engine');
const { COPIES, MODES, plain } = require('./support');

const INPUTS = [[3, -1, 4, 0, 5], [-3, -1, 4, 2, -8], [-1, -2], [], Int8Array.of(1, 0, 0, 2), Float32Array.of(0.5, 6)];

for (const mode of MODES.filter(name => name !== 'dev')) {
  const gpu = new GPU({ mode });
  const make = (source, settings) => gpu.createKernel(source, { output: [3], ...settings });
  const positives = values => gpu.compact(values, value => value > 0);
  const copy = make(COPIES[1]);
  const add = make(function (a, b) { return a[this.thread.x] + b[this.thread.x]; });
  const sum = make(COPIES[1], { reduce: 'sum' });

  test(`${mode}: no step sees past the values that a compaction keeps`, async () => {
    const length = make(a => a.length, { output: [1] });
    const least = make(function (a) {
      let found = Infinity;
      for (const value of a) found = Math.min(found, value);
      return found;
    }, { reduce: 'min' });
    const pairs = make(function (a) { return [a[this.thread.x], 1]; });
    const spread = make(function (a, p) { return a.length + p[this.thread.x][0]; });
    const functions = [
      a => [positives(a)],
      a => [length(positives(a)), least(positives(a))],
      a => [gpu.scan(positives(a)), gpu.scan(positives(a), { exclusive: true, outputType: 'int32' })],
      a => [gpu.compact(positives(a), value => value < 4)],
      a => [gpu.compact(gpu.scan(positives(a)), gpu.scan(positives(a), { exclusive: true }))],
      a => [length(gpu.compact(positives(a), function (v) { return v > this.constants.n; }, { constants: { n: 3 } }))],
      a => {
        const [copied, paired] = [copy(a), pairs(a)];
        const kept = positives(copied);
        return [copied, kept, add(add(kept, copied), a), spread(kept, paired), length(positives(add(kept, a)))];
      },
    ];
    for (const orchestrate of functions) {
      const pipeline = gpu.createPipeline(orchestrate);
      for (const values of INPUTS) assert.deepEqual(await pipeline(values), orchestrate(values), String(orchestrate));
    }
  });

  test(`${mode}: flags must be as many as the values that were kept`, async () => {
    const pipeline = gpu.createPipeline(a => gpu.compact(positives(a), [1, 0]));
    assert.deepEqual(plain(await pipeline([1, -1, 2])), [1]);
    await assert.rejects(pipeline([1, 1, 2]), /given 3 values, but 2 flags/);
  });

  test(`${mode}: a kernel may take the result of a reduction as a number`, async () => {
    const share = make(function (a, total) { return total ? a[this.thread.x] / total : -1; });
    const pipeline = gpu.createPipeline(a => share(a, sum(a)));
    assert.deepEqual(plain(await pipeline([1, 2, 5])), [1 / 8, 2 / 8, 5 / 8]);
    assert.deepEqual(plain(await pipeline([1, -1, 0])), [-1, -1, -1]);
    await assert.rejects(gpu.createPipeline(a => (sum(a) ? copy(a) : add(a, a)))([0]), /arithmetic or conditions/);
  });

  test(`${mode}: a flat result has the length that a direct call gives it`, async () => {
    const rows = make(function () { return 10 * this.thread.y + this.thread.x; }, { output: [3, 2], flat: true });
    const [last, corner] = [a => a[a.length - 1], a => a[a.length - 1][0]].map(source => make(source, { output: [1] }));
    assert.deepEqual(plain(await gpu.createPipeline(() => [last(rows()), corner(rows())])()), [[12], [10]]);
  });

  test(`${mode}: each step computes in float64 when a direct call would, with every digit of its arrays`, async () => {
    const table = [0.3, 0.7];
    const mix = make(function (a, b) { return a[0] * 1e-3 + b[0] + this.constants.table[0]; }, {
      output: [1], outputType: 'float64', constants: { table },
    });
    const offset = make(function (a, n) { return a[0] + n; }, { output: [1], outputType: 'float64' });
    const uploaded = gpu.upload(table);
    let outer;
    const functions = [
      (a, b) => [mix(a, b), mix(b, b)], a => [mix(table, a), mix(a, uploaded)], (a, b, n) => [offset(b, n)],
      (a, b) => [mix(b, outer), offset(b, outer[0])], (a, b) => [mix(mix(a, b), b), mix(gpu.scan(positives(a)), b)],
    ];
    for (const orchestrate of functions) {
      const pipeline = gpu.createPipeline(orchestrate);
      for (outer of [[0.1], [0.2], Float64Array.of(0.1), [2 ** 24 + 1], [0.3], Float32Array.of(0.1), [1767225600001]]) {
        const values = [outer, [0.1], outer[0]];
        assert.deepEqual(await pipeline(...values), orchestrate(...values), `${orchestrate} with ${outer}`);
      }
    }
  });

  test(`${mode}: later stages have the arguments and the kernels of the call, and outlast destroy()`, async () => {
    const scale = make(function (a, b) { return a[this.thread.x] * b[0] * this.constants.k; }, { constants: { k: 1 } });
    const texture = gpu.upload([100]);
    const pipeline = gpu.createPipeline((a, b) => add(scale(positives(a), b), texture));
    const factor = [2];
    const first = pipeline([1, -1, 2], factor);
    factor[0] = 3;
    scale.setConstants({ k: 10 });
    texture.clear();
    const second = pipeline([1, -1, 2], factor);
    const [results] = await Promise.all([Promise.all([first, second]), pipeline.destroy()]);
    assert.deepEqual(plain(results), [[102, 4, 0], [30, 60, 0]]);
  });

  test(`${mode}: stages are recorded once, and report their progress as one`, async t => {
    const fractions = [];
    const pipeline = gpu.createPipeline(a => copy(gpu.scan(positives(a))), { onProgress: at => fractions.push(at) });
    await pipeline([1, -1, 2]);
    assert.deepEqual([fractions.at(-1), fractions], [1, [...new Set(fractions)].sort((a, b) => a - b)]);
    const { mock } = t.mock.method(engine, 'addStep');
    assert.deepEqual(plain(await pipeline([1, 1, 2])), [1, 2, 4]);
    assert.equal(mock.callCount(), 0);
    const controller = new AbortController();
    pipeline.setSignal(controller.signal).setOnProgress(() => controller.abort(new Error('enough')));
    await assert.rejects(pipeline([1, 1, 2]), /enough/);
  });
}
