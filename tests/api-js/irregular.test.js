// Tests the CPU's code for kernels whose cells do unequal work: guards, ragged loops and scalar code.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');

const { GPU } = require('weft-gpu');
const { compare } = require('./oracle');
const { plain } = require('./support');

const range = length => Array.from({ length }, (_, at) => at);

const SIDE = 72;
const square = cell => range(SIDE).map(y => Float32Array.from(range(SIDE), x => cell(x, y)));
const NUMBERS = square((x, y) => (x * 7 + y * 3) % 11 / 4);

test('a guard does not keep a product from its tiles, whichever cells pass', () => {
  for (const pattern of [() => 0, () => 1, (x, y) => (x * y) % 3, (x, y) => Number(x > 40 && y < 9)]) {
    const kernel = compare(function (a, mask) {
      const { x, y } = this.thread;
      if (!mask[y][x]) return -1;
      let sum = 0;
      for (let i = 0; i < a.length; i++) sum += a[y][i] * a[i][x];
      return sum;
    }, { output: [SIDE, SIDE] }, [NUMBERS, square(pattern)]);
    assert.match(kernel.explain(), /Tile: [24] rows.*\nGuard:/);
  }
});

test('shared work is right before a guard, behind it and after it', () => {
  const kernel = compare(function (a) {
    const { x, y } = this.thread;
    let behind = 0, after = 0;
    if (Math.sqrt(a[y][0]) / 3 > a[y][x] - 0.5 && x < 30) {
      for (let i = 0; i < a.length; i++) behind += Math.sqrt(a[y][i] + i) / 7 * a[i][x];
    }
    for (let i = 0; i < a.length; i++) after += Math.sqrt(a[y][i] * 2 + i) / 3 * a[i][x];
    return behind - after;
  }, { output: [SIDE, SIDE] }, [NUMBERS]);
  assert.match(kernel.explain(), /Shared work/);
});

test('a test that cells share is computed once, and still guards its loop', () => {
  compare(function (a, n) {
    const { x, y, z } = this.thread;
    if (Math.sqrt(a[0][z] + 1) / a[1][z] - a[2][Math.min(y, z - 1)] * 2 > 1) return z;
    let sum = 0;
    for (let i = 0; i < n; i++) sum += a[y + z][i] * a[i][x];
    return sum;
  }, { output: [4, 32, 3] }, [NUMBERS, 64]);
});

test('a loop that a guard keeps every cell out of may be endless', () => {
  compare(function (a, ends) {
    if (a[this.thread.y][this.thread.x] >= 0) return 1;
    let sum = 0;
    for (let i = 0; i < ends[0]; i++) sum += Math.sqrt(a[this.thread.y][i % 8]);
    return sum;
  }, { output: [SIDE, SIDE] }, [NUMBERS, Float32Array.of(Infinity)]);
});

test('nor does a very long one run behind a guard that no cell passes', () => {
  compare(function (lengths, n) {
    if (lengths[this.thread.x] < n) return -1;
    let sum = 0;
    for (let i = 0; i < n; i++) for (let j = 0; j < n; j++) sum += Math.sqrt(i + j);
    return sum;
  }, { output: [8192] }, [new Int32Array(8192), 1e6]);
});

test('a loop between floats counts as JavaScript does, whatever they are', () => {
  const ends = [0, -0, 3, 2.5, -2, NaN, 2 ** 31, 2 ** 31 + 256, -Infinity, 7, 16777216, 16777220];
  const pairs = ends.flatMap(from => ends.map(to => [from, to])).filter(([from, to]) => !(to - from > 300));
  const walk = function (from, to) {
    let sum = 0;
    for (let i = from[this.thread.x]; i < to[this.thread.x]; i++) sum += 1 / i < 0 ? 1000 : 1 + i % 2;
    return sum;
  };
  const args = [0, 1].map(end => Float64Array.from(pairs, pair => pair[end]));
  const kernel = new GPU({ device: 'cpu' }).createKernel(walk, { output: [pairs.length] });
  assert.deepEqual(plain(kernel(...args)), pairs.map((_, x) => walk.call({ thread: { x } }, ...args)));
  compare(walk, { output: [pairs.length] }, args.map(numbers => Float32Array.from(numbers, number => number % 64)));
});

test('ragged rows start as scalar code, and have the same results while the clock tries vectors', () => {
  const count = 3001, start = new Int32Array(count + 1);
  for (let row = 0; row < count; row++) start[row + 1] = start[row] + (row % 97 === 0 ? 300 : row % 5);
  const column = Int32Array.from(range(start[count]), at => at * 7919 % count);
  const product = function (starts, columns, vector) {
    let sum = 0, most = 0;
    for (let k = starts[this.thread.x]; k < starts[this.thread.x + 1]; k++) {
      sum += vector[columns[k]];
      most = Math.max(most, columns[k]);
    }
    return [sum, most, this.thread.x];
  };
  const args = [start, column, Float32Array.from(range(count), at => at / 7)];
  assert.match(compare(product, { output: [count] }, args).explain(), /Scalar code: runs/);
  compare(product, { output: [count] }, args, 12);
});

test('what a cell does on its way out of nested loops is done once, whichever way it leaves', () => {
  const kernel = compare(function (a) {
    const { x, y } = this.thread;
    let sum = 0;
    rows: for (let j = 0; j < 9; j++) {
      for (let i = 0; i < 20; i++) {
        const value = a[y + j][x + i];
        sum += value;
        if (sum > x + 30) return [Math.sqrt(sum) / (value + 1) / Math.sqrt(i + 1), j];
        if (value * y > 120) {
          sum = Math.sqrt(sum * value) / (i + 1) / (j + 2) / 3;
          if (i % 2) break rows;
          continue rows;
        }
      }
    }
    return [sum, -1];
  }, { output: [SIDE, SIDE] }, [NUMBERS]);
  assert.match(kernel.explain(), /Exits:/);
});

test('a window gets the same code wherever its counter starts', () => {
  const spellings = [['-2', '2', 'x + i'], ['x - 2', 'x + 2', 'i'], ['Math.max(x - 2, 0)', 'Math.min(x + 2, 71)', 'i']];
  const [first, ...others] = spellings.map(([from, to, at]) => compare(`function (a) {
    const { x, y } = this.thread;
    let sum = 0;
    for (let i = ${from}; i <= ${to}; i++) sum += a[y][${at}];
    return sum;
  }`, { output: [SIDE, SIDE] }, [NUMBERS]).explain().match(/^Tile:.*/m)[0]);
  assert.deepEqual(others, [first, first]);
});

test('a row of numbers for each cell is read in groups, at any length and in either direction', () => {
  for (const [length, Type] of [[5, Float32Array], [12, Int32Array], [32, Float64Array], [39, Float32Array]]) {
    const rows = Type.from(range(67 * length), at => at * 37 % 101);
    for (const head of [`i = 0; i < ${length}; i++`, `i = ${length - 1}; i >= 0; i--`]) {
      const kernel = compare(`function (rows) {
        let sum = 0;
        for (let ${head}) sum = sum / 2 + rows[this.thread.x * ${length} + i];
        return sum;
      }`, { output: [67] }, [rows]);
      assert.match(kernel.explain(), /grouped load/);
    }
  }
});

test('a quotient by an argument is right in the tiles that straddle a period and in those that do not', () => {
  const source = function (a, span) {
    const x = this.thread.x + 3;
    return a[Math.floor(x / (2 * span)) * span + x % span] + x % span / 1024;
  };
  const a = Float32Array.from(range(700)), settings = { output: [1001] };
  const kernel = new GPU({ device: 'cpu' }).createKernel(source, settings);
  for (const span of [1, 2, 3, 8, 50, 64, 333, 5000]) {
    const expected = range(1001).map(x => source.call({ thread: { x } }, [...a, ...Array(400).fill(0)], span));
    assert.deepEqual(plain(kernel(a, span)), expected);
  }
  assert.match(kernel.explain(), /Division:/);
});

test('a branch that skips work leaves shared work in step', () => {
  compare(function (a, k) {
    let sum = 0;
    for (let i = 0; i < 16; i++) {
      const shared = Math.sqrt(i * k) / 3 / k, chosen = i < 7 ? sum : shared;
      const root = Math.sqrt(chosen + a[this.thread.x]);
      sum = (i < 7 ? root : sum) + Math.sqrt(i + k) / 7 / k;
    }
    return sum;
  }, { output: [256] }, [Float32Array.from(range(256)), 0.5]);
});

test('an unrolled loop may have trips that would be outside a local array', () => {
  compare(function (a) {
    const list = [1, 0, 0, 0, 0, 0], count = Math.min(a[0], 6);
    let sum = 0;
    for (let i = 0; i < 1.6e9; i += 1e8) {
      if (i >= count) continue;
      list[i] = 1;
      sum += list[a[i] & 3];
    }
    return sum + this.thread.x;
  }, { output: [256] }, [Int32Array.of(3, 1)]);
});

test('cells whose runs overlap share a counter, and each still makes its own trips in order', () => {
  const values = Float32Array.from(range(300), at => at * 37 % 101 / 7);
  const starts = Int32Array.from(range(80), cell => 4 * cell - cell % 3 - 6);
  const layouts = [x => x >> 2, x => 70 - (x >> 2), x => x * 29 % 83, x => (x % 5 ? x >> 3 : 90), () => 7];
  const bodies = ['sum = sum / 2 + a[j];', 'if (a[j] > 13) break; sum = sum / 2 + a[j];', 'if (a[j] < 1) return -j;'];
  for (const body of bodies) {
    for (const layout of layouts) {
      const kernel = compare(`function (a, starts, cells) {
        if (this.thread.x % 24 === 0) return -1;
        const cell = cells[this.thread.x];
        let sum = 0, j = starts[cell];
        for (const end = starts[cell + 3 - this.thread.x % 7 % 4]; j < end; j++) { ${body} }
        return sum + 100 * j;
      }`, { output: [301] }, [values, starts, Int32Array.from(range(301), layout)], 4);
      assert.match(kernel.explain(), /Runs:/);
    }
  }
});

test('a shared counter does not go on to the end of runs that their cells have left', () => {
  const cells = Int32Array.from(range(4096), x => x % 2);
  for (const leave of ['break', 'return -sum']) {
    for (const [starts, ends] of [[[0, 1e8], [2e8, 2e8]], [[0, 0], [2, 2e8]]]) {
      const kernel = compare(`function (a, starts, ends, cells) {
        const cell = cells[this.thread.x];
        let sum = 0;
        for (let j = starts[cell]; j < ends[cell]; j++) {
          if (j > 4 || a[j] === 0) ${leave};
          sum += a[j];
        }
        return sum;
      }`, { output: [4096] }, [Int32Array.of(3, 1, 4, 1, 5), Int32Array.from(starts), Int32Array.from(ends), cells]);
      assert.match(kernel.explain(), /Runs:/);
    }
  }
});

test('runs that follow each other are joined, and those that do not are still made in order', () => {
  const values = Float32Array.from(range(300), at => at * 37 % 101 / 7);
  const tables = [box => 3 * box - box % 4, box => 2 * (box >> 1) + 5, box => box * 29 % 83, box => 3 * box - 20];
  const heads = [
    'for (let box = own - 1; box <= own + 1; box++) {',
    'for (let box = Math.max(own - 2, 0); box < own + own % 3; box++) { if (box % 7 === 3) continue;',
  ];
  for (const head of heads) {
    for (const end of ['starts[box + 1]', 'starts[box] + 3']) {
      for (const table of tables) {
        const kernel = compare(`function (a, starts) {
          const own = this.thread.x >> 2;
          let sum = 0, count = 0;
          ${head}
            for (let j = starts[box]; j < ${end}; j++) {
              if (a[j] > 13) continue;
              sum = sum / 2 + a[j];
              count++;
            }
          }
          return sum + 100 * count;
        }`, { output: [301] }, [values, Int32Array.from(range(74), table)], 2);
        assert.match(kernel.explain(), /Runs: joined/);
      }
    }
  }
});

test('runs are not joined if a trip can tell which of them it is in', () => {
  const values = Float32Array.from(range(300), at => at * 37 % 101 / 7);
  const bodies = [
    ['sum = sum / 2 + a[j] * box;', ''], ['if (a[j] > 9) break; sum += a[j];', ''], ['sum += a[j];', 'sum /= 2;'],
    ['sum += a[j];', 'if (sum > 30) break;'], ['sum += a[j - starts[box]];', ''],
  ];
  for (const [body, after] of bodies) {
    const kernel = compare(`function (a, starts) {
      let sum = 0;
      for (let box = this.thread.x >> 2; box < (this.thread.x >> 2) + 3; box++) {
        for (let j = starts[box]; j < starts[box + 1]; j++) { ${body} }
        ${after}
      }
      return sum;
    }`, { output: [301] }, [values, Int32Array.from(range(80), at => 3 * at)]);
    assert.doesNotMatch(kernel.explain(), /Runs: joined/);
  }
});

test('a run whose end depends on the runs before it is not joined to them', () => {
  const args = [Int32Array.from(range(300), at => at % 101), Int32Array.from(range(80), at => 2 * at)];
  for (const end of ['starts[box + 1] - (before & 1)', 'before']) {
    compare(`function (a, starts) {
      const own = this.thread.x >> 2;
      let hash = 30;
      for (let box = own; box < own + 3; box++) {
        if (box % 7 === 3) continue;
        const before = hash;
        for (let j = starts[box]; j < ${end}; j++) hash = (hash * 3 + a[j]) & 63;
      }
      return 100 * hash;
    }`, { output: [301] }, args);
  }
});

test('the entry that a loop has read when it ends is not that of its joined run', () => {
  const kernel = compare(function (a, starts) {
    let sum = 0, first = 0;
    for (let step = 0; ; step++) {
      const box = (this.thread.x >> 2) + step;
      first = starts[box];
      if (step >= 3) break;
      for (let j = first; j < starts[box + 1]; j++) sum = sum / 2 + a[j];
    }
    return sum + 1000 * first;
  }, { output: [301] }, [Float32Array.from(range(300), at => at % 101), Int32Array.from(range(80), at => 3 * at)]);
  assert.match(kernel.explain(), /Runs: joined/);
});

test('an element that one trip writes and the next reads is not read back from memory', () => {
  const lengths = Int32Array.from(range(100), x => x * 7 % 41);
  const kernel = compare(function (ends) {
    const row = new Float32Array(40).fill(2);
    for (let j = this.thread.x % 2; j < ends[this.thread.x]; j++) row[j] = row[j - 1] / 2 + j;
    return row[this.thread.x % 40];
  }, { output: [100] }, [lengths], 2);
  assert.doesNotMatch(kernel.emit('ir', lengths), /^ {4}.* = get /m);
});

test('an index that starts from data is outside its array even where its low 32 bits are inside', () => {
  const starts = Int32Array.from(range(64), x => [2 ** 31 - 1, -(2 ** 31), -2, 3][x % 4]);
  for (const index of ['first + 3', 'first + first + 3', 'first - 2147483645', '2 * first + 5', 'first * first']) {
    compare(`function (a, starts) {
      const first = starts[this.thread.x];
      return a[${index}];
    }`, { output: [64] }, [Float32Array.from(range(20), at => at + 1), starts]);
  }
});

test('one channel of flat pixels is read up to both ends of its array', () => {
  for (const [Type, step] of [[Uint8Array, 4], [Int8Array, 4], [Int16Array, 2]]) {
    for (const extra of [0, -1, -3, 5]) {
      const pixels = Type.from(range(64 * step + extra), at => at * 7919);
      for (const index of ['at', `at + ${step - 1}`, `at - ${step + 1}`]) {
        compare(`function (pixels) {
          const at = ${step} * this.thread.x;
          return pixels[${index}] + (this.thread.x % 3 ? pixels[at + 1] : 0);
        }`, { output: [64] }, [pixels]);
      }
    }
  }
});

test('a short loop that picks from a vector by its counter is unrolled', () => {
  const kernel = compare(function (corners, order) {
    const { x } = this.thread, point = [x, x % 5, 3 - x];
    let most = 0;
    for (let axis = 0; axis < 3; axis++) most = Math.max(most / 2, corners[order[x]][axis] - point[axis]);
    return most;
  }, { output: [SIDE] }, [NUMBERS, Int32Array.from(range(SIDE), x => x * 29 % 80)]);
  assert.match(kernel.explain(), /Loops: unrolled/);
});

test('an access to an array that is written is explained as such', () => {
  const kernel = new GPU({ device: 'cpu' }).createKernel(function (a, b) {
    a[this.thread.x] += b[this.thread.x];
  }, { output: [SIDE] });
  assert.match(kernel.explain(new Float32Array(SIDE), NUMBERS[0]), /a\[this.thread.x\] +in place\n/);
});

test('cells that each draw a line of their own length run as scalar code', () => {
  const lengths = Int32Array.from(range(5000), at => (at % 97 === 0 ? 200 : at % 4));
  const [actual, expected] = ['cpu', 'interpreter'].map(device => {
    const kernel = new GPU({ device }).createKernel(function (counts, lines) {
      const length = lines[this.thread.x];
      for (let i = 1; i <= length; i++) counts[Math.floor(Math.sqrt(i / length) * 60 + this.thread.x / 900)]++;
    }, { output: [lengths.length] });
    const counts = new Int32Array(64);
    kernel(counts, lengths);
    return { counts, kernel };
  });
  assert.deepEqual(actual.counts, expected.counts);
  assert.match(actual.kernel.explain(), /Scalar code: runs/);
});

test('cells walk a tree in packets, however the stack is spelled', () => {
  const visit = 'sum = sum / 2 + tree[node]; const enters = node < 60 && tree[node] * 9 > this.thread.x % 23;';
  const walks = [
    `for (const stack = [0]; stack.length > 0;) {
      const node = stack.pop(); ${visit}
      if (enters && this.thread.x % 3) stack.push(2 * node + 1, 2 * node + 2);
      else if (enters) stack.push(2 * node + 2, 2 * node + 1);
    }`,
    `const stack = new Int32Array(32);
    for (let size = 1; size > 0;) {
      const node = stack[--size]; ${visit}
      if (sum > 4.5) return -sum;
      if (!enters) continue;
      stack[size++] = 2 * node + 1;
      stack[size++] = 2 * node + 2;
    }`,
    `const stack = new Float32Array(32);
    for (let size = 0, node = 0; true;) {
      ${visit}
      if (enters) [stack[size++], node] = [2 * node + 2, 2 * node + 1];
      else if (size === 0) break;
      else node = stack[--size];
    }`,
    `for (const stack = [0, 120]; stack.length > 0;) {
      const high = stack.pop(), low = stack.pop(), node = (low + high) >> 1; ${visit}
      if (high - low > 1 && (enters || node > 50)) stack.push(low, node, node + 1, high);
    }`,
  ];
  const tree = Float32Array.from(range(125), at => 3 - at * 7 % 11 / 4);
  for (const walk of walks) {
    for (const width of [3, 301]) {
      const kernel = compare(`function (tree) { let sum = 0; ${walk} return sum; }`, { output: [width] }, [tree], 4);
      assert.match(kernel.explain(), /Packets:/, walk);
    }
  }
});

test('a packet tells 0 from -0, and goes on past NaN', () => {
  const kernel = compare(function (a) {
    let sum = 0;
    for (const stack = [5]; stack.length > 0;) {
      const node = stack.pop();
      sum += a[node] + (1 / node < 0 ? 100 : 0);
      if (node === 5) stack.push(a[this.thread.x % 3], a[this.thread.x % 5]);
    }
    return sum;
  }, { output: [67] }, [Float32Array.of(0, -0, NaN, 1e30, -7, 2)]);
  assert.match(kernel.explain(), /Packets:/);
});

test('cells that begin at nodes of their own do not wait for each other', () => {
  const kernel = compare(function (next) {
    let count = 0;
    for (const stack = [this.thread.x]; stack.length > 0; count++) {
      const node = stack.pop();
      if (next[node] > node) stack.push(next[node], next[node] + 1);
    }
    return count;
  }, { output: [64] }, [Int32Array.from(range(64), at => at * 2 + 9)]);
  assert.doesNotMatch(kernel.explain(), /Packets:/);
});

test('minima and maxima that are only compared keep what JavaScript gives for NaN and zeros', () => {
  const numbers = [NaN, -0, 0, 1, -Infinity];
  const columns = range(4).map(place => Float32Array.from(range(625), at => numbers[Math.floor(at / 5 ** place) % 5]));
  for (const result of ['most <= least', 'most < 0.5 ? 1 : 1 / least', '!(Math.max(most, least) > 0)']) {
    const source = new Function('a', 'b', 'c', 'd', `const { x } = this.thread;
      const most = Math.max(a[x], b[x], -1), least = Math.min(c[x], d[x], a[x]);
      return Number(${result});`);
    const kernel = new GPU({ device: 'cpu' }).createKernel(source, { output: [625] });
    assert.deepEqual(plain(kernel(...columns)), range(625).map(x => source.call({ thread: { x } }, ...columns)));
  }
});

test('a minimum that turns out to be NaN leaves shared work in step', () => {
  compare(function (a) {
    const { x, y } = this.thread;
    const first = Math.max(Math.min(x, a[y][x]), NaN) >= Math.sqrt(a[y][0] % 3 % 2) ? 1 : 0;
    let second = 0;
    for (let i = 0; i < 66; i++) second = second / 2 + (i * 9490627 + y) * 1021 % 4294967311 % 13 * x;
    return first + second;
  }, { output: [SIDE, SIDE] }, [NUMBERS]);
});
