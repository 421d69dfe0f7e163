// Tests when a call computes in float64, and that no data is narrowed on its way there.
'use strict';

const assert = require('node:assert/strict');
const { describe, it } = require('node:test');

const { GPU, input } = require('weft-gpu');
const { GL_MODE, NEEDS_GL, makeKernel, plain } = require('./support.js');

const NOW = 1767225600000;
const TIMES = [NOW, NOW + 1000, NOW + 2500];

function gaps(times) {
  return times[this.thread.x + 1] - times[this.thread.x];
}

// Returns `fractions[0]` times 3 in the call's arithmetic, and only looks at `other`.
function tripled(fractions, other) {
  return other === undefined ? 0 : fractions[0] * 3;
}

const IN_DOUBLE = 0.1 * 3;
const IN_SINGLE = Math.fround(Math.fround(0.1) * 3);

for (const mode of ['gpu', 'native', 'webasm']) {
  describe(`in ${mode} mode`, () => {
    it('float64 data of every form is kept, and the result stays float32', () => {
      const gpu = new GPU({ mode });
      const kernel = gpu.createKernel(gaps, { output: [2] });
      const doubles = Float64Array.from(TIMES);
      const forms = [doubles, TIMES, input(TIMES, [3]), input(doubles, [3]), gpu.upload(TIMES)];
      for (const times of forms) assert.deepEqual(kernel(times), Float32Array.of(1000, 1500));
      const ofRows = gpu.createKernel(function (rows) { return rows[1][0] - rows[0][0]; }, { output: [1] });
      assert.deepEqual(plain(ofRows([[NOW + 0.5], [NOW + 1]])), [0.5]);
      assert.deepEqual(plain(ofRows([Float64Array.of(1), [1 + 2 ** -30]])), [2 ** -30]);
    });

    it('each call has the precision of its own data', () => {
      const kernel = makeKernel(tripled, [1], { mode, outputType: 'float64' });
      const calls = [[1, IN_SINGLE], [NOW + 1, IN_DOUBLE], [2 ** 30, IN_SINGLE], [1e-300, IN_DOUBLE], [NaN, IN_SINGLE],
        [Float64Array.of(1), IN_DOUBLE], [Int32Array.of(2 ** 24 + 1), IN_SINGLE], [[0.5, 2 ** 24 + 1], IN_DOUBLE]];
      for (const [other, expected] of [...calls, ...calls]) assert.deepEqual(plain(kernel([0.1], other)), [expected]);
    });

    it('constants follow the arguments, and arguments the constants', () => {
      const ofConstant = makeKernel(function (other) {
        return other > 0 ? this.constants.fractions[0] * 3 : 0;
      }, [1], { mode, outputType: 'float64', constants: { fractions: [0.1] } });
      assert.deepEqual([1, NOW + 1, 1].map(other => ofConstant(other)[0]), [IN_SINGLE, IN_DOUBLE, IN_SINGLE]);

      const constants = { start: { at: NOW + 1 } };
      const ofArgument = makeKernel(tripled, [1], { mode, outputType: 'float64', constants });
      assert.deepEqual(plain(ofArgument([0.1], 1)), [IN_DOUBLE]);
      assert.deepEqual(plain(ofArgument.setConstants({ start: { at: 1 } })([0.1], 1)), [IN_SINGLE]);
    });

    it('an uploaded array keeps its digits for a call in float64, until it is overwritten', () => {
      const gpu = new GPU({ mode });
      const texture = gpu.upload([0.1]);
      const kernel = gpu.createKernel(tripled, { output: [1], outputType: 'float64' });
      const inDouble = gpu.createKernel(tripled, { output: [1], precision: 'double' });
      const results = [kernel(texture, 1), kernel(texture, NOW + 1), inDouble(texture, 1)];
      assert.deepEqual(plain(results), [[IN_SINGLE], [IN_DOUBLE], [IN_DOUBLE]]);
      assert.deepEqual(texture.toArray(), Float32Array.of(0.1));
      gpu.createKernel(() => 2, { output: [1] }).into(texture);
      assert.deepEqual(plain(inDouble(texture, 1)), [6]);
    });

    it('an uploaded array of whole numbers is exact, until it is overwritten', () => {
      const gpu = new GPU({ mode });
      const texture = gpu.upload([10001]);
      const lastDigit = gpu.createKernel(a => a[0] * a[0] % 10, { output: [1] });
      assert.deepEqual(plain(lastDigit(texture)), [1]);
      assert.deepEqual(plain(gpu.compact(texture, [1]).toArray()), [10001]);
      assert.deepEqual(plain(gpu.scan(texture).toArray()), [10001]);
      gpu.createKernel(() => 1.5, { output: [1] }).into(texture);
      assert.deepEqual(plain(lastDigit(texture)), [2.25]);
    });

    it('large wholes that are kept beside a fraction keep their digits', () => {
      const kernel = makeKernel(function (times) {
        const kept = [times[0], times[1], 0.5];
        return kept[1] - kept[this.thread.x];
      }, [2], { mode });
      assert.deepEqual(plain(kernel(Int32Array.of(1700000001, 1700000005))), [4, 0]);
    });

    it(`precision: 'single' stays float32`, () => {
      const kernel = makeKernel(tripled, [1], { mode, outputType: 'float64', precision: 'single' });
      assert.deepEqual(plain(kernel(Float64Array.of(0.1), NOW + 1)), [IN_SINGLE]);
    });

    it(`a literal outside float32's range keeps its meaning`, () => {
      const kernel = makeKernel(function (p) {
        return [p[0] * Math.log(p[0] + 1e-300), Math.log10(p[1] * 1e300), Math.abs(p[2]) <= Number.MAX_VALUE];
      }, [1], { mode });
      assert.deepEqual(plain(kernel(Float32Array.of(0, 10, Infinity))), [[-0, 301, 0]]);
    });
  });
}

it('a huge start of a minimum costs no float64, also under a root', () => {
  const kernel = makeKernel(function (a) {
    let best = Number.MAX_VALUE;
    for (let i = 0; i < a.length; i++) best = Math.min(best, a[i] * a[i]);
    return best < Number.MAX_VALUE ? Math.sqrt(best) : -1;
  }, [1], { mode: 'native' });
  assert.doesNotMatch(kernel.emit('ir', Float32Array.of(3, 2)), /f64/);
  assert.deepEqual([kernel(Float32Array.of(3, 2))[0], kernel(new Float32Array(0))[0]], [2, -1]);
});

it('whole arithmetic with small ranges costs no float64', () => {
  const kernel = makeKernel(function (bytes, cx) {
    let sum = 0;
    for (const byte of bytes) sum += byte;
    return sum + Math.sqrt((this.thread.x - cx) * (this.thread.x - cx) + 1);
  }, [100], { mode: 'native' });
  assert.doesNotMatch(kernel.emit('ir', new Uint8Array(1000), 50), /[fi]64/);
});

it('the mean of many bytes is rounded once', () => {
  const kernel = makeKernel(function (bytes) {
    let sum = 0;
    for (const byte of bytes) sum += byte;
    return sum / bytes.length;
  }, [1], { mode: 'native' });
  for (const bytes of [new Uint8Array(100001), new Uint8Array(300007), new Array(200001)]) {
    assert.deepEqual(plain(kernel(bytes.fill(201))), [201]);
  }
});

it('a plain array is exact while it holds only whole numbers', () => {
  const kernel = makeKernel(function (m) { return m[0] * m[3] - m[1] * m[2]; }, [1], { mode: 'native' });
  const matrices = [[3, 1, 2, 1], [30001, 30000, 30002, 30001], [1.5, 1, 0.5, 1], [2 ** 25, 1, 2 ** 25 - 2, 1]];
  assert.deepEqual(matrices.map(matrix => kernel(matrix)[0]), [1, 1, 1, 2]);
});

it('a kernel that makes a Float64Array computes in float64', () => {
  const kernel = makeKernel(function (start) {
    const total = new Float64Array(1).fill(start);
    total[0] += 2 ** -40;
    return total[0] - start;
  }, [1], { mode: 'native' });
  assert.deepEqual(plain(kernel(1.5)), [2 ** -40]);
});

it('roots and logarithms of whole numbers are exact where they are rounded', () => {
  const kernel = makeKernel(function (n) {
    return [Math.floor(Math.sqrt(n[0])), Math.floor(Math.log10(n[1])), Math.floor(Math.log2(n[2]))];
  }, [1], { mode: 'native' });
  assert.deepEqual(plain(kernel(Int32Array.of(46340 ** 2 - 1, 999999999, 2 ** 30 - 1))), [[46339, 8, 29]]);
});

it('a quotient that always divides evenly is whole arithmetic', () => {
  function differences(k, n) {
    const squares = m => (m * (m + 1) * (2 * m + 1)) / 6;
    const pair = (a, b) => ((a + b) * (a + b + 1)) / 2 + b;
    return [(k * (k + 1)) / 2 - (k * (k - 1)) / 2, squares(n) - squares(n - 1), pair(k + 1, n) - pair(k, n)];
  }
  assert.deepEqual(plain(makeKernel(differences, [1])(10001, 4000)), [[10001, 16000000, 14002]]);
});

it('a running ratio of whole numbers is exact', () => {
  function choose(n, k) {
    let ways = 1;
    for (let i = 1; i <= k; i++) ways = (ways * (n - k + i)) / i;
    return ways;
  }
  const kernel = makeKernel(choose, [1], { outputType: 'float64' });
  assert.deepEqual([kernel(40, 20)[0], kernel(28, 14)[0]], [137846528820, 40116600]);
});

describe('a mode that names GL', NEEDS_GL, () => {
  it('stays float32', () => {
    const kernel = makeKernel(tripled, [1], { mode: GL_MODE });
    assert.deepEqual(plain(kernel(Float64Array.of(0.1), NOW + 1)), [IN_SINGLE]);
  });

  it('refuses a literal that it cannot compute with', () => {
    assert.throws(() => makeKernel(p => Math.log(p + 1e-300), [1], { mode: GL_MODE })(0.5), /1e-300.*float32/);
  });

  it('emulates nothing for the arithmetic of a noise or a chequerboard', () => {
    const kernel = makeKernel(function (scale) {
      const u = Math.floor(this.thread.x * scale), v = Math.floor(this.thread.y / this.output.y * 8);
      return Math.sin(u + 57 * v + 1) * Math.pow(2, v);
    }, [64, 64], { mode: GL_MODE });
    assert.doesNotMatch(kernel.emit('ir', 0.3), /[fi]64/);
  });
});
