// The programs whose gradients the tests check. Each gets `kernel(source, output, settings)` and the GPU, and returns a
// kernel or a pipeline.
'use strict';

// jax-values.py has the same programs, and their arguments.
const BESIDE_JAX = {
  line: kernel => kernel(function (w, x, y) {
    return (w[0] * x[this.thread.x] + w[1] - y[this.thread.x]) ** 2;
  }, [9], { reduce: 'sum' }),

  product: kernel => kernel(function (a, b) {
    let sum = 0;
    for (let i = 0; i < b.length; i++) sum += a[this.thread.y][i] * b[i][this.thread.x];
    return sum;
  }, [4, 3]),

  convolution: kernel => kernel(function (a, w) {
    let sum = 0;
    for (let j = -1; j <= 1; j++) {
      for (let i = -1; i <= 1; i++) sum += (a[this.thread.y + j]?.[this.thread.x + i] ?? 0) * w[j + 1][i + 1];
    }
    return sum;
  }, [6, 5]),

  pooling: kernel => kernel(function (a) {
    let most = -Infinity;
    for (let i = 0; i < 4; i++) most = Math.max(most, a[2 * this.thread.y + (i >> 1)][2 * this.thread.x + i % 2]);
    return most;
  }, [3, 2]),

  'network'(kernel, gpu) {
    const layer = (output, least) => kernel(function (w, x) {
      return Math.max(x[this.thread.y].reduce((sum, e, i) => sum + e * w[i][this.thread.x], 0), this.constants.least);
    }, output, { constants: { least } });
    const [hidden, scores] = [layer([5, 6], 0), layer([2, 6], -Infinity)];
    const loss = kernel(function (all) {
      const row = all[this.thread.x];
      return Math.log(Math.exp(row[0]) + Math.exp(row[1])) - row[0];
    }, [6], { reduce: 'sum' });
    return gpu.createPipeline((w1, w2, x) => loss(scores(w2, hidden(w1, x))));
  },

  'n-body': kernel => kernel(function (position, mass) {
    const pull = [0, 0, 0];
    for (let other = 0; other < 7; other++) {
      const d = [0, 1, 2].map(axis => position[other][axis] - position[this.thread.x][axis]);
      const squared = d[0] * d[0] + d[1] * d[1] + d[2] * d[2] + 0.1;
      for (let axis = 0; axis < 3; axis++) pull[axis] += d[axis] * mass[other] / (squared * Math.sqrt(squared));
    }
    return pull;
  }, [7]),

  'wave'(kernel, gpu) {
    const step = kernel(function (before, now, speed) {
      const { x } = this.thread;
      return 2 * now[x] - before[x] + speed * (now[(x + 11) % 12] + now[(x + 1) % 12] - 2 * now[x]);
    }, [12]);
    const energy = kernel(function (u) { return u[this.thread.x] ** 2; }, [12], { reduce: 'sum' });
    return gpu.createPipeline((start, speed) => {
      let [before, now] = [start, start];
      for (let i = 0; i < 50; i++) [before, now] = [now, step(before, now, speed)];
      return energy(now);
    });
  },

  pendulum: kernel => kernel(function (start, gravity) {
    let angle = start[this.thread.x], speed = 0;
    for (let i = 0; i < 500; i++) {
      speed -= 0.01 * gravity * Math.sin(angle);
      angle += 0.01 * speed;
    }
    return angle;
  }, [5]),

  functions: kernel => kernel(function (all) {
    const a = all[this.thread.x];
    const inside = Math.asin(a) + 2 * Math.acos(a) + Math.atanh(a) + Math.acosh(2 + a) + Math.log1p(a);
    const angles = Math.sin(a) * Math.cos(a) + Math.tan(a) + Math.atan(a) + Math.atan2(a, 1 + a) +
      Math.hypot(a, 2 * a + 1);
    const growth = Math.sinh(a) * Math.cosh(a) + Math.tanh(a) + Math.asinh(a) + Math.exp(a) * Math.expm1(a) +
      (2 + a) ** a;
    return inside + angles + growth + Math.log(2 + a) * Math.log2(3 + a) + Math.log10(2 + a) +
      Math.cbrt(2 + a) / Math.sqrt(3 + a);
  }, [6]),

  kinks: kernel => kernel(function (first, second) {
    const a = first[this.thread.x], b = second[this.thread.x];
    return [
      Math.abs(a), Math.min(a, b), Math.max(a, b), Math.floor(a) + Math.sign(b), Math.hypot(a, b), a % (b + 3), a ** 2,
    ];
  }, [4]),

  ties: kernel => kernel(function (a) {
    return a[this.thread.y][this.thread.x];
  }, [4, 3], { reduce: 'max', reduceAxis: 'x' }),

  sample: kernel => kernel(function (table, place) {
    const at = 3 * place[this.thread.x] + 3, low = Math.floor(at);
    return table[low] + (at - low) * (table[low + 1] - table[low]);
  }, [10]),

  histogram: kernel => kernel(function (place, weight) {
    this.scatter(Math.floor(2 * place[this.thread.x] + 2), weight[this.thread.x] * place[this.thread.x]);
  }, [11], { scatter: { size: 4 } }),

  'scan and sort'(kernel, gpu) {
    const bend = kernel(function (a) { return a[this.thread.x] ** 2 - a[this.thread.x]; }, [9]);
    return gpu.createPipeline(a => gpu.sort(gpu.scan(bend(a))));
  },

  // Its reductions are taken as numbers, which makes three stages.
  'softmax'(kernel, gpu) {
    const most = kernel(function (a) { return a[this.thread.x]; }, [7], { reduce: 'max' });
    const total = kernel(function (a, top) { return Math.exp(a[this.thread.x] - top); }, [7], { reduce: 'sum' });
    const share = kernel(function (a, top, sum) { return Math.exp(a[this.thread.x] - top) / sum; }, [7]);
    return gpu.createPipeline(a => {
      const top = most(a);
      return share(a, top, total(a, top));
    });
  },
};

const ROW = [0.3, -0.7, 0.55, 0.9, -0.15];

// Each has its arguments, and is checked against finite differences alone.
const OTHERS = {
  'a loop that ends on its data': [[ROW, 1.5], kernel => kernel(function (a, limit) {
    let v = Math.abs(a[this.thread.x]);
    while (v < limit * 10) v = v * 1.1 + Math.sin(v) / 100;
    return v * limit;
  }, [5])],

  'a loop that loopMaxIterations cuts short': [[ROW, 20.5], kernel => kernel(function (a, count) {
    let v = 0;
    for (let i = 0; i < count; i++) v += a[this.thread.x] ** 2 + Math.sin(v) / 9;
    return v;
  }, [5], { loopMaxIterations: 7 })],

  'nested loops of 40,000 trips in all': [[ROW], kernel => kernel(function (a) {
    let u = a[this.thread.x];
    for (let i = 0; i < 20; i++) for (let j = 0; j < 2000; j++) u += Math.cos(u + i) * a[i % 5] / 30000;
    return u;
  }, [5])],

  'a switch and labelled exits': [[ROW], kernel => kernel(function (a) {
    let v = 1;
    outer: for (let i = 0; i < 5; i++) {
      for (let j = 0; j < 5; j++) {
        switch ((i + j + this.thread.x) % 7) {
          case 0: v *= a[j]; break;
          case 3: continue outer;
          case 6: break outer;
          default: v += a[i] * v;
        }
      }
    }
    return v;
  }, [5])],

  'a stack': [[ROW], kernel => kernel(function (a) {
    const stack = [a[this.thread.x]];
    for (const e of a) stack.push(e > 0 ? stack.pop() * e : e);
    return stack.reduce((sum, e, i) => sum + e * i + e * e, 0);
  }, [5])],

  'records, whole and in a list': [
    [{ gain: 0.7, inner: { table: ROW } }, [{ at: [0.1, 0.2], mass: 2 }, { at: [0.4, -0.3], mass: 3 }]],
    kernel => kernel(function ({ gain, inner }, bodies) {
      let best = { energy: 0, mass: 0 };
      for (const { at, mass } of bodies) {
        const energy = mass / Math.hypot(at[0] - inner.table[this.thread.x], at[1]);
        if (energy > best.energy) best = { energy, mass };
      }
      return gain * best.energy * best.mass;
    }, [5]),
  ],

  'ragged rows, and four axes': [
    [[[0.5], [], [0.25, 2, -1]], [[[[1, 2], [3, 4]]], [[[5, 6], [7, 8]]]]],
    kernel => kernel(function (rows, t) {
      const { x } = this.thread;
      return rows[x].reduce((product, e) => product * e, t[x % 2][0][x >> 1][1] * t[1][0][0][x % 2]);
    }, [3]),
  ],

  'a matrix that is read flat, and declared vectors': [
    [[[1, 2, 3], [4, 5, 6]], [[0.5, 1], [2, 3], [-1, 0.25]]],
    kernel => kernel(function (m, v) {
      return m[this.thread.x] * v[this.thread.x % 3][0] * v[1][1];
    }, [6], { argumentTypes: { v: 'Array1D(2)' } }),
  ],

  'added functions, constants and a scope': [[ROW], kernel => {
    const tilt = 0.4, bend = v => v * v * tilt;
    return kernel(function (a) {
      return bend(a[this.thread.x]) * this.constants.weights[this.thread.x] + Math.sin(tilt * a[0]);
    }, [5], { constants: { weights: ROW }, scope: { tilt, bend } });
  }],

  'a compaction between steps': [[ROW], (kernel, gpu) => {
    const square = kernel(function (a) { return a[this.thread.x] ** 3; }, [5]);
    const weigh = kernel(function (kept, a) { return kept[this.thread.x] * a[this.thread.x + 1]; }, [3]);
    return gpu.createPipeline(a => weigh(gpu.compact(square(a), v => v > 0), a));
  }],

  'a record whose fields a pipeline reads': [[{ w: ROW, more: { bias: 0.2 } }, ROW], (kernel, gpu) => {
    const layer = kernel(function (w, bias, x) { return Math.tanh(w[this.thread.x] * x[this.thread.x] + bias); }, [5]);
    const whole = kernel(function (p, x) { return p.w[4 - this.thread.x] * x[this.thread.x] * p.more.bias; }, [5]);
    return gpu.createPipeline((p, x) => {
      const first = layer(p.w, p.more.bias, x);
      return { first, rest: [whole(p, first), first] };
    });
  }],
};

module.exports = { BESIDE_JAX, OTHERS };
