// Tests that each optimisation shows in `explain()`, and WEFT_DISABLE turns off that one alone, with no change to a
// result.
'use strict';

const assert = require('node:assert/strict');
const { execFile } = require('node:child_process');
const { test } = require('node:test');
const { promisify } = require('node:util');

const { GPU } = require('weft-gpu');
const { isWebAssembly } = require('./support');

const PRODUCT = 'for (let i = 0; i < 128; i++) s += a[y][i] * a[i][x];';

// For each optimisation, this has a kernel that it applies to, and what `explain()` then says.
const SIGNS = {
  tiles: [PRODUCT, /Tile: [24] rows/],
  packing: [PRODUCT, /once for each column/],
  hoisting: ['for (let i = 0; i < 128; i++) s += a[y][i]; s *= x;', /once for each row/],
  interior: ['s = a[y][Math.max(x - 1, 0)];', /Edges:/],
  shuffles: ['s = a[y][127 - x];', /shuffled load/],
  regrid: ['s = a[y][x];', /Grid: run as one row/, [2, 128]],
  strips: ['s = a[x][y];', /in strips/],
  joins: [Array.from({ length: 40 }, (_, i) => `if (a[y][x] < ${i}) return ${i % 7};`).join(' '), /in groups/],
  speculation: [`if (a[y][x] < 9) return 1; ${PRODUCT}`, /Guard:/],
  sinking: ['for (let i = 0; i < 99; i++) if ((s += a[i][x]) > y * 9) return Math.sqrt(s / x) / Math.sqrt(i + 7) / x;',
    /Exits:/],
  skipping: ['for (let i = 0; i < 99; i++) if (a[y][i] > 30 && x * i < 99) s = s * s / 999 + x;', /Skipping:/],
  unrolling: ['for (let i = 0; i < 12; i++) s += a[x][i];', /Loops: unrolled/, [128]],
  packets: ['for (const list = [0]; list.length > 0;) { const at = list.pop(); s += a[9][at]; ' +
    'if (at < 30 && a[y][at] < x) list.push(2 * at + 1, 2 * at + 2); }', /Packets:/],
  skewing: ['for (let j = 0; j < 5; j++) s += a[y + j][x] * a[0][j];', /Window:/],
  scalars: ['for (let i = 0; i < a[y][x]; i++) s += a[a[i][x]][a[x][i]];', /Scalar code:/],
  ...!isWebAssembly && {
    transposes: ['for (let i = 0; i < a[0][30]; i++) s += a[x][i];', /transposed load/, [128]],
    drafts: ['s = x;', /a draft/, [16]],
    math: ['s = Math.exp(a[y][x] * 0);', /Math: in line/],
  },
};

// Runs in another process, as the setting is read once.
async function explainAll(signs) {
  const weft = require('weft-gpu');
  const gpu = new weft.GPU({ device: 'cpu' });
  const a = weft.input(Float32Array.from({ length: 128 * 128 }, (_, i) => i % 37), [128, 128]);
  const digest = result => require('node:crypto').createHash('md5').update(String(result)).digest('hex');
  const report = {};
  for (const [name, [body, , output = [128, 128]]] of Object.entries(signs)) {
    const source = `function (a) { const { x, y } = this.thread; let s = 0; ${body} return s; }`;
    const kernel = gpu.createKernel(source, { output });
    report[name] = { digest: digest(kernel(a)), text: kernel.explain() };
  }
  const step = gpu.createKernel('function (a) { return a[0][this.thread.x] / 3; }', { output: [1 << 18, 1] });
  const pipeline = gpu.createPipeline(start => step(step(start)));
  report.fusion = { digest: digest((await pipeline(a))[0].subarray(0, 200)), text: pipeline.explain() };
  const sweep =
    gpu.createKernel('function (a) { return a[this.thread.y + 1][this.thread.x] / 3; }', { output: [300, 300] });
  const sweeps = gpu.createPipeline(start => sweep(sweep(sweep(start))));
  report.blocking = { digest: digest((await sweeps(a))[9]), text: sweeps.explain() };
  process.stdout.write(JSON.stringify(report));
}

async function reportWithout(names) {
  const script = `(${explainAll})(${JSON.stringify(SIGNS)})`;
  const env = { ...process.env, WEFT_DISABLE: names.join() };
  return JSON.parse((await promisify(execFile)(process.execPath, ['-e', script], { env, cwd: __dirname })).stdout);
}

test('each optimisation can be turned off', async () => {
  const signs = { ...SIGNS, fusion: [null, /later step: 1\nLaunches: 1/], blocking: [null, /Blocking:/] };
  const names = Object.keys(signs);
  const plain = await reportWithout(names);
  // Packing needs strips and skewing needs tiles, and so those are turned off apart from them.
  const groups = [[], ['strips'], ['tiles', 'interior', 'transposes', 'drafts'], ['packing', 'shuffles', 'math'],
    ['speculation', 'scalars', 'sinking', 'unrolling', 'skipping', 'blocking'],
    ['hoisting', 'regrid', 'joins', 'packets', 'skewing', 'fusion'], names];
  for (const off of groups) {
    const report = off === names ? plain : await reportWithout(off);
    for (const name of names) {
      const isOff = off.includes(name) || off.includes({ packing: 'strips', skewing: 'tiles' }[name]);
      assert.equal(signs[name][1].test(report[name].text), !isOff, `${name}, without ${off}:\n${report[name].text}`);
      assert.equal(report[name].digest, plain[name].digest, `${name}, without ${off}`);
    }
  }
});

test('an unknown name is an error', () => assert.rejects(reportWithout(['tile']), /has `tile`.* `tiles`/));

test('explain() takes arguments, or tells of the last call', () => {
  const gpu = new GPU({ device: 'cpu' });
  const kernel = gpu.createKernel(function (a, i) { return a[i[this.thread.x]]; }, { output: [64] });
  assert.throws(() => kernel.explain(), /run it first/);
  const text = kernel.explain(new Float32Array(100), new Int32Array(64));
  assert.match(text, /^Device: cpu .*\nTile: 1 row by \d vectors? of \d+ lanes\n/);
  assert.match(text, /a\[i\[this.thread.x\]\] {2}gather\n.* i\[this.thread.x\] {2}load\nAdvice: at line 1,/);
  assert.equal(kernel.explain(), text);
  assert.match(gpu.createKernel(() => 1, { output: [1] }).explain(), /Reads: none/);
  assert.match(new GPU({ mode: 'dev' }).createKernel(() => 1, { output: [1] }).explain(), /^Device: dev/);
  assert.throws(() => gpu.createPipeline(() => kernel([], [])).explain(), /call it first/);
});

test('a decoded grid runs as rows at every size, dynamic or not, until it has had too many', () => {
  const kernel = new GPU({ device: 'cpu' }).createKernel(function (a, n) {
    const column = this.thread.x % n;
    const row = (this.thread.x - column) / n;
    let sum = 0;
    for (let i = 0; i < 2; i++) sum += a[row + i] * column;
    return sum;
  }, { dynamicOutput: true, dynamicArguments: true });
  const a = Float32Array.from({ length: 400 }, (_, i) => i);
  for (let n = 256; n < 270; n++) {
    const result = kernel.setOutput([n * n])(a, n);
    assert.ok(result.every((value, x) => value === (2 * Math.floor(x / n) + 1) * (x % n)));
    assert.equal(kernel.explain().includes(`rows of ${n}`), n < 256 + 12);
  }
});

test('the flat index of a narrow grid is read with loads, however it is spelled', () => {
  const a = Float32Array.from({ length: 1200 }, (_, i) => i);
  for (const [index, isFlat] of [['(z * 7 + y) * 2 + x', true], ['x + 5 + 14 * z + y * 2', true],
    ['1000 - z * 14 - y * 2 - x', true], ['z * 16 + y * 2 + x', false], ['y * 2 + x', false]]) {
    const source = `function (a) { const { x, y, z } = this.thread; return a[${index}]; }`;
    const kernel = new GPU({ device: 'cpu' }).createKernel(source, { output: [2, 7, 40], flat: true });
    const indexOf = new Function('x', 'y', 'z', `return ${index}`);
    assert.ok(kernel(a).every((value, i) => value === indexOf(i % 2, (i >> 1) % 7, Math.floor(i / 14))), index);
    assert.equal(!kernel.explain().includes('gather'), isFlat, index);
  }
});

test('a result that is written past the caches is whole, wherever it starts', () => {
  const length = (13 << 20) + 5;
  const kernel = new GPU({ device: 'cpu' }).createKernel(function () { return this.thread.x; }, { output: [length] });
  const memory = new Float32Array(length + 16);
  for (let start = 0; start < 16; start += 4) {
    const result = kernel.into(memory.fill(-1).subarray(start, start + length));
    let right = 0;
    while (result[right] === right) right++;
    assert.deepEqual([right, memory[start + length]], [length, -1]);
  }
});
