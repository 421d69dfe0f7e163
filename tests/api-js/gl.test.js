// Tests what is particular to GL: how grids lie in textures, and what drivers get wrong. CTest runs this again with
// WEFT_GL=minimal, where the sizes here pass the largest side, the last target and the first layer.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');

const { GPU, input } = require('weft-gpu');
const {
  COPIES, GL_MODE, NEEDS_NODE, growth, isAbout64Bits, isUnderAsan, makeKernel, plain, warningsFrom,
} = require('./support');

const PACKINGS = { single: {}, unsigned: { precision: 'unsigned' }, optimized: { optimizeFloatMemory: true } };
const LARGEST_SIDE = 16384;
const SMALLEST_LAYER = 2048 * 2048;

const onGl = (source, output, settings) => makeKernel(source, output, { mode: GL_MODE, ...settings });
const mapOnGl = (map, source, output, settings) =>
  new GPU({ mode: GL_MODE }).createKernelMap(map, source, { output, ...settings });

const countCells = output => output.reduce((product, size) => product * size);
const ramp = (length, start = 0) => Array.from({ length }, (_, at) => start + at);

const PLACE = `(this.thread.z * (this.output.y || 1) + this.thread.y) * this.output.x + this.thread.x`;

/** A kernel in which each cell gives its place in the grid, counting from 1. */
const NUMBERING = `() => ${PLACE} + 1`;

/** Checks each number of a result, in order. `deepEqual` would take seconds over millions. */
function assertCells(result, count, expectedAt) {
  let at = 0;
  (function visit(part) {
    for (const item of part) {
      if (typeof item === 'object') visit(item);
      else if (!Object.is(item, expectedAt(at++))) assert.fail(`cell ${at - 1} is ${item}, not ${expectedAt(at - 1)}`);
    }
  })(result);
  assert.equal(at, count);
}

const assertNumbered = (result, output) => assertCells(result, countCells(output), at => at + 1);

test('a loop to a constant 6.0 gives six 6s in unsigned precision', () => {
  const kernel = onGl(function () {
    let sum = 0.0;
    for (let i = 0.0; i < this.constants.limit; i++) sum += 1.0;
    return sum;
  }, [6], { precision: 'unsigned', constants: { limit: 6.0 }, constantTypes: { limit: 'Float' } });
  assert.deepEqual(plain(kernel()), [6, 6, 6, 6, 6, 6]);
});

function randomBits(length) {
  let state = 1;
  const bits = new Uint32Array(length).map(() => {
    state ^= state << 13;
    state ^= state >>> 17;
    return state ^= state << 5;
  });
  const floats = new Float32Array(bits.buffer);
  floats.set([0, -0, Infinity, -Infinity, NaN, 2 ** -126, 2 ** -149, 3.4028234663852886e38]);
  return floats;
}

for (const [name, packing] of Object.entries(PACKINGS)) {
  test(`${name}: a million bit patterns pass through a texture unchanged`, () => {
    const values = randomBits(1e6);
    const texture = onGl(COPIES[1], [values.length], { ...packing, pipeline: true })(values);
    for (const result of [texture.toArray(), onGl(COPIES[1], [values.length], packing)(texture)]) {
      const hasFlushed = at => result[at] === 0 && Math.abs(values[at]) < 2 ** -126 && values[at] !== 0;
      assertCells(result, values.length, at => (hasFlushed(at) ? result[at] : values[at]));
    }
  });

  test(`${name}: grids of every awkward shape are written, read back and read by a kernel`, () => {
    const outputs = [
      [1], [2], [3], [5], [31], [1023], [LARGEST_SIDE + 1], [100003],
      [1, 1], [1, 7], [3, 3], [17, 9], [1, LARGEST_SIDE + 3], [3, LARGEST_SIDE + 3], [LARGEST_SIDE + 1, 9], [2049, 9],
      [1, 1, 5], [3, 5, 7], [19, 3, 3], [16, 3, 700], [1, 1, LARGEST_SIDE + 1],
    ];
    const dynamic = { ...packing, dynamicOutput: true, dynamicArguments: true };
    const write = onGl(NUMBERING, [1], { ...dynamic, pipeline: true });
    const readers = Object.values(COPIES).map((source, axes) => onGl(source, Array(axes + 1).fill(1), dynamic));
    for (const output of outputs) {
      const texture = write.setOutput(output)();
      const read = readers[output.length - 1].setOutput(output);
      assertNumbered(texture.toArray(), output);
      assertNumbered(read(texture), output);
      assertNumbered(read(input(Float32Array.from(ramp(countCells(output), 1)), output)), output);
    }
  });

  test(`${name}: the same with sizes compiled in, and with flat reads and reads past the end`, () => {
    for (const output of [[7], [LARGEST_SIDE + 2], [3, 2051], [17, 9], [3, 5, 7], [19, 3, 3]]) {
      const cells = countCells(output);
      const texture = onGl(NUMBERING, output, { ...packing, pipeline: true })();
      assertNumbered(onGl(COPIES[output.length], output, packing)(texture), output);
      const flat = onGl(function (grid) { return grid[this.thread.x - 2]; }, [cells + 9], packing)(texture);
      assertCells(flat, cells + 9, at => (at >= 2 && at < cells + 2 ? at - 1 : 0));
    }
  });

  test(`${name}: setOutput goes from one cell to millions and back`, () => {
    const kernel = onGl(NUMBERING, [1], { ...packing, dynamicOutput: true });
    for (const output of [[1], [2000003], [2], [1500, 1001], [2, 2], [1]]) {
      assertNumbered(kernel.setOutput(output)(), output);
    }
  });

  test(`${name}: a map may have more results than there are targets, of mixed widths`, () => {
    const cell = index => (index % 4 ? `[${ramp(index % 4 + 1).map(at => `n + ${index + at}`)}]` : `n + ${index}`);
    const map = ramp(19).map(index => `function f${index}(n) { return ${cell(index)}; }`);
    const calls = map.map((_, index) => `f${index}(n);`).join(' ');
    const source = `function (a) { const n = a[this.thread.x]; ${calls} return -n; }`;
    for (const length of [7, 70]) {
      const values = ramp(length, 1);
      const expected = new GPU({ mode: 'native' }).createKernelMap(map, source, { output: [length] })(values);
      assert.deepEqual(mapOnGl(map, source, [length], packing)(values), expected);
      const textures = Object.entries(mapOnGl(map, source, [length], { ...packing, pipeline: true })(values));
      assert.deepEqual(Object.fromEntries(textures.map(([key, texture]) => [key, texture.toArray()])), expected);
    }
  });
}

test('each packing reads the textures of every other', () => {
  const textures = Object.values(PACKINGS).map(packing => onGl(NUMBERING, [5, 3], { ...packing, pipeline: true })());
  for (const packing of Object.values(PACKINGS)) {
    const kernel = onGl(COPIES[2], [5, 3], packing);
    for (const texture of textures) assertNumbered(kernel(texture), [5, 3]);
  }
});

test('a grid may need several layers', () => {
  const grids = [[[SMALLEST_LAYER + 5], 'single'], [[2051, 2053], 'unsigned'], [[129, 131, 251], 'single']];
  for (const [output, precision] of grids) {
    const texture = onGl(NUMBERING, output, { precision, pipeline: true })();
    assertNumbered(onGl(COPIES[output.length], output, { precision })(texture), output);
  }
  const values = new Float32Array(2 * SMALLEST_LAYER + 1).map((_, at) => at);
  const places = [0, SMALLEST_LAYER - 1, SMALLEST_LAYER, 2 * SMALLEST_LAYER];
  const gather = onGl(function (a, at) { return a[at[this.thread.x]]; }, [5]);
  assert.deepEqual(plain(gather(values, Int32Array.of(...places, values.length))), [...places, 0]);
});

test('cells past 2^24 are addressed exactly', () => {
  const cells = 2 ** 24 + 7;
  const texture = onGl('() => this.thread.x % 1001', [cells], { optimizeFloatMemory: true, pipeline: true })();
  const last = onGl(`function (a) { return a[${cells - 16} + this.thread.x]; }`, [17])(texture);
  assert.deepEqual(plain(last), [...ramp(16, cells - 16).map(at => at % 1001), 0]);
});

test('an argument may have any element type, in rows of any length', () => {
  const types = [
    Int8Array, Uint8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array,
    Float32Array, Float64Array, Array,
  ];
  const extremes = [0, 1, -1, 127, -128, 255, 32767, -32768, 65535, 2 ** 31 - 1, -(2 ** 31), 0.1];
  for (const Type of types) {
    const kernel = onGl(COPIES[2], [1, 1], { dynamicOutput: true, dynamicArguments: true });
    for (const [width, height] of [[3, 5], [17, 9]]) {
      const rows = ramp(height).map(y => Type.from(ramp(width, y), at => extremes[at % extremes.length]));
      assert.deepEqual(kernel.setOutput([width, height])(rows), rows.map(row => Float32Array.from(row)), Type.name);
    }
  }
  const lowBits = onGl(function (a) { return a[this.thread.x] & 255; }, [2]);
  for (const Type of [Int32Array, Uint32Array]) assert.deepEqual(plain(lowBits(Type.of(2 ** 31 - 3, -5))), [253, 251]);
});

test('an argument that changes in place is uploaded again', () => {
  const kernel = onGl(COPIES[1], [3]);
  const values = Float32Array.of(1, 2, 3);
  kernel(values);
  assert.deepEqual(plain(kernel(values.fill(7))), [7, 7, 7]);
});

const CROSSINGS = [['native', GL_MODE], [GL_MODE, 'native'], [GL_MODE, 'cpu']];

for (const [from, to] of CROSSINGS) {
  for (const asyncMode of [false, true]) {
    test(`a texture goes from ${from} to ${to} mode${asyncMode ? ', in asyncMode' : ''}`, async () => {
      const forms = [...Object.values(PACKINGS).map(packing => [packing, 'n + x']), [{}, '[n, x, y]']];
      for (const [packing, cell] of forms) {
        const source = `function (n) { const { x, y } = this.thread; return ${cell}; }`;
        const write = makeKernel(source, [5, 3], { ...packing, mode: from, asyncMode, pipeline: true });
        const t = await write(0);
        const asArgument = makeKernel(COPIES[2], [5, 3], { mode: to, asyncMode });
        const asConstant = makeKernel('() => this.constants.t[this.thread.y][this.thread.x]', [5, 3],
          { mode: to, asyncMode, constants: { t } });
        // The second round would see a copy that the first had left behind.
        for (const n of [10, 20]) {
          const [, ...results] = await Promise.all([write(n), asArgument(t), asConstant()]);
          const expected = makeKernel(source, [5, 3], { mode: 'native' })(n);
          assert.deepEqual(results, [expected, expected]);
        }
      }
    });
  }
}

test('values go round the devices many times', () => {
  const source = function (a) { return a[this.thread.x] + 1; };
  const steps = ['native', GL_MODE, 'cpu', GL_MODE].map(mode =>
    makeKernel(source, [5], { mode, pipeline: true, immutable: true }));
  const last = ramp(40).reduce((values, at) => steps[at % steps.length](values), ramp(5));
  assert.deepEqual(plain(last.toArray()), ramp(5, 40));
});

test('a picture reads the same from either device, on either', () => {
  const paint = function () { this.color(this.thread.x / 5, this.thread.y / 3, 0.2, 1); };
  const seen = ['native', GL_MODE].flatMap(from => {
    const picture = makeKernel(paint, [5, 3], { mode: from, graphical: true, pipeline: true })();
    return ['native', GL_MODE].map(mode => plain(makeKernel(COPIES[2], [5, 3], { mode })(picture)));
  });
  const bytes = seen.map(pixels => pixels.flat(2).map(value => Math.round(value * 255)));
  for (const other of bytes) assert.deepEqual(other, bytes[0]);
  assert.equal(new Set(bytes[0]).size, 8);
});

const isLlvmpipe = GPU.listDevices().find(({ name }) => name === 'gl').description.includes('llvmpipe');

test('a cell whose loops llvmpipe cuts short fails the call', { skip: !isLlvmpipe }, async () => {
  const body = 'sum = (sum * 3 + 1) % 1009';
  const bounds = 'const trips = this.thread.x === 37 ? n : 1; let sum = 0;';
  const loops = [
    `for (let i = 0; i < trips; i++) ${body};`,
    `for (let i = 0; i < trips; i += 100) for (let j = 0; j < 100; j++) ${body};`,
    `for (let i = 0; i < trips; i += 2) ${body}; for (let i = 0; i < trips; i += 2) ${body};`,
  ];
  const failure = { code: 'WEFT_ERROR_LIMIT', message: /65535 iterations/ };
  for (const loop of loops) {
    const source = `function (n) { ${bounds} ${loop} return sum; }`;
    const kernel = onGl(source, [70]);
    assert.throws(() => kernel(70000), failure);
    assert.deepEqual(kernel(30000), makeKernel(source, [70], { mode: 'native' })(30000));
    assert.throws(() => onGl(source, [70], { pipeline: true })(70000).toArray(), failure);
    await assert.rejects(onGl(source, [70], { asyncMode: true })(70000), failure);
    await assert.rejects(kernel.gpu.createPipeline(n => kernel(n))(70000), failure);
  }
});

test('a loop whose compiled-in bound is past the limit fails, or gives the right answer', () => {
  const values = new Float32Array(70000).fill(1);
  const bodies = [
    ['let sum = 0; for (const v of a) sum += v; return sum;', 70000],
    ['for (let i = 0; i < a.length; i++) if (a[i] < 0) return 1; return 2;', 2],
  ];
  for (const [body, expected] of bodies) {
    let outcome;
    try {
      [outcome] = onGl(`function (a) { ${body} }`, [1])(values);
    } catch (error) {
      outcome = error.code;
    }
    assert.ok([expected, 'WEFT_ERROR_LIMIT'].includes(outcome), `${body} gave ${outcome}`);
  }
});

function assertAsOnCpu(body, output, ...values) {
  const source = `function (a) { const x = this.thread.x; let v = 0; ${body} return v; }`;
  assert.deepEqual(onGl(source, output)(...values), makeKernel(source, output, { mode: 'native' })(...values), body);
}

// llvmpipe goes on computing such a value for the cells that have left, while their neighbours are in the loop.
test('a value that is made before the exit of a loop keeps the trip that it was made in', () => {
  const bodies = [
    'let i = x; do { v = a[i]; i++; } while (i < 4);',
    'let i = x; do { v |= 0; v += i; i += 3; } while (i <= 2 * x);',
    'for (let i = x + 0.5; ;) { v = i * i; i += 1; if (i > 4) break; }',
    'let i = x; while ((v = a[i++]) < 4 && i < 8);',
    'for (let i = x; ;) { const w = a[i] / 2; if (++i > 4) return w; if (i === a[0] + 2) return w; }',
    'for (let k = 0; k < 3; k++) { let i = x, w; do { w = a[i + k]; i++; } while (i < 4); v += w; }',
    'v = 1.5; for (let k = 0; k < x; k++) { let i = x % 2, w; do { w = i * v; i++; } while (i < 4); v += w; }',
    'let i = x; rows: for (;;) { for (let k = 0; k < a[1]; k++) { v = a[i]; if (++i > 4) break rows; } }',
  ];
  for (const body of bodies) assertAsOnCpu(body, [8], ramp(12, 1));
});

// Mesa takes `v + e !== v` for `e !== 0` unless an invariant output is known to depend on it.
test('arithmetic that reaches the result through a function of the library is rounded as it is written', () => {
  for (const precision of ['single', 'unsigned']) {
    for (const result of ['v', 'v & 7', 'v % 8', 'Math.max(v, a[1])', 'Math.exp(v - a[0])']) {
      const source = `function (a) { let v = a[0]; v += 1; v += 1; return ${result}; }`;
      const run = mode => makeKernel(source, [1], { mode, precision })(Float32Array.of(2 ** 24, 0));
      assert.deepEqual(run(GL_MODE), run('native'), result);
    }
  }
});

test('arithmetic is not regrouped, factored or done with reciprocals', () => {
  const forms = [
    'a - b + b', 'a + b - a', '-(a + 1) + 1', '0.1 + a + 0.2', 'a * a / a', 'a / b * b', 'a * 3 * 0.7',
    'a / 3', 'a / 3 / 7', '3 / (7 / a)', '(a + 0.1) * 3', '(a > 1 ? a + 0.1 : b + 0.3) + 0.2', 'a / b + 1 / b',
  ];
  const values = [1.37, 1e-3].map(scale => Float32Array.from(ramp(64, 1), at => at * at * scale + 1 / at));
  for (const form of forms) {
    const source = `function (A, B) { const a = A[this.thread.x], b = B[this.thread.x]; return ${form}; }`;
    assert.deepEqual(onGl(source, [64])(...values), makeKernel(source, [64], { mode: 'native' })(...values), form);
  }
  // Either product may be contracted with the sum, but a * (b + c) would be 0.
  assert.ok(onGl(a => a[0] * a[1] + a[0] * a[2], [1])([3e38, 2, -2])[0] !== 0);
});

test('min and max keep NaN and the sign of zero, from either side', () => {
  const values = [NaN, -NaN, 0, -0, 1, -1, Infinity, -Infinity];
  for (const name of ['min', 'max']) {
    const source = `function (A) {
      const a = A[this.thread.x], b = A[this.thread.y];
      return [Math.${name}(a, b), Math.${name}(0, a), Math.${name}(a, -1)];
    }`;
    const expected = values.map(b => values.map(a => [[a, b], [0, a], [a, -1]].map(pair => Math[name](...pair))));
    assert.deepEqual(plain(onGl(source, [8, 8])(values)), expected);
  }
});

const SPECIALS = [0, -0, 1, -1, 2.5, Infinity, -Infinity, NaN];

/** Each form is of `a` and `b`, which take every pair of special values, and of `n`, which counts from -1. */
function assertSpecialsAsInJavaScript(forms) {
  for (let at = 0; at < forms.length; at += 4) {
    const some = ramp(4, at).map(index => forms[index] ?? 'a');
    const body = `const a = A[x], b = A[y], n = x - 1; return [${some}];`;
    const cells = onGl(`function (A) { const { x, y } = this.thread; ${body} }`, [8, 8])(Float32Array.from(SPECIALS));
    const plainly = new Function('A', 'x', 'y', body);
    for (const [x, y] of ramp(64).map(cell => [cell % 8, cell >> 3])) {
      plainly(SPECIALS, x, y).map(Math.fround).forEach((expected, index) => {
        const actual = cells[y][x][index];
        const isRight = Object.is(actual, expected) || Math.abs(actual / expected - 1) < 1e-6;
        assert.ok(isRight, `${some[index]} is ${actual} for ${SPECIALS[x]} and ${SPECIALS[y]}, not ${expected}`);
      });
    }
  }
}

// Mesa takes `c ? -1.0 : 0.0` for `-float(c)`, and `c ? 1.0 : -0.0` for `float(c)`.
test('a zero that comes from a choice keeps its sign', () => assertSpecialsAsInJavaScript([
  'Math.atan2(a > 0 ? -1 : 0, -1)', 'Math.atan2(a > 0 ? 0 : -1, -1)', '1 / (a > 0 ? -1 : 0)', '1 / (a > 0 ? 1 : -0)',
  '1 / -(a > 0)', '1 / Math.sign(a)', '1 / [-1, 0][x & 1]', '1 / [0, -1, 0, 1, -0][x % 5]',
  '(() => { if (a > 0) return -1; for (let i = 0; i < x; i++) if (A[i] > b) return 0; return -0; })()',
  '(() => { const t = new Float32Array(4); if (a > 0) t[1] = -1; return 1 / t[1] + 1 / t[y & 3]; })()',
  '(a > 0 ? -1082130432 : 0) >> 8', '((a > 0 ? 0xbf800000 : 0) ^ x) >>> 8',
]));

test('arithmetic with a zero that the driver could know keeps NaN, the infinities and the sign of a zero', () => {
  const unrolled = (start, step) => `(() => { let s = ${start}; for (let i = -1; i < 2; i++) ${step}; return s; })()`;
  assertSpecialsAsInJavaScript([
    'a + 0', '0 - a', 'a * 0', 'a * -0', '0 / a', 'a / 0', 'a - a', 'a / a', '-n', '0 * n', '(a > 0) * b', 'a / -0',
    unrolled(0, 's *= a'), unrolled('-0', 's += i * a'), unrolled(1, 's *= a / (i + 1)'),
    unrolled('-0', 's += [0, -0, 0][i + 1] * a'),
    unrolled('Infinity', '{ const t = Math.abs(a - i); if (t < s) s = t; }'),
  ]);
  for (const form of ['(a <= -1 ? a : -1) + -(a <= -1 ? a : -1)', '(v => (v <= 0 && v !== 0 ? 1 : x))(y - NaN)']) {
    assertSpecialsAsInJavaScript([form]);
  }
});

test('a function of the library may have a constant for either operand', () => {
  const constants = ['0', '-0', '1', '-1', 'Infinity'];
  assertSpecialsAsInJavaScript(['pow', 'atan2', 'hypot', 'min'].flatMap(name => constants.flatMap(constant =>
    [`${constant}, a`, `a, ${constant}`, `${constant}, n`].map(operands => `Math.${name}(${operands})`))));
});

test('an unsigned number of 32 bits is rounded to float32 once', () => {
  const values = Uint32Array.from(ramp(512), at => 2 ** 31 + 2 ** 30 + at);
  for (const form of ['a[this.thread.x]', '(a[this.thread.x] ^ 0) >>> 0']) {
    assert.deepEqual(onGl(`a => ${form}`, [512])(values), Float32Array.from(values), form);
  }
});

test('a loop that is known to end has no counter, whose flag each call would wait to read', () => {
  const source = 'function (a) { let sum = 0; for (let i = 0; i < a.length; i++) sum += a[i]; return sum; }';
  for (const values of [[1], [1, 2]]) {
    assert.doesNotMatch(makeKernel(source, [1], { mode: 'native' }).emit('glsl', values), /status \|=/);
  }
});

test('arithmetic that only decides a branch is rounded as it is written', () => {
  const bodies = [
    'for (let e = a[0]; 1 + e !== 1; e /= 2) v++;',
    'for (let sum = a[0], term = a[0]; sum + term !== sum; term /= 4) { sum += term; v++; }',
    'if (a[1] + a[0] !== a[1]) v = a[2];',
    'if (a[1] + a[0] - a[1] > 0) v = a[2];',
  ];
  for (const body of bodies) assertAsOnCpu(body, [2], [1, 2 ** 30, 5]);
});

// llvmpipe silently ignores what is nested more than 80 deep.
test('long chains of else-if, early returns and cases, and deep nesting', () => {
  const arms = ramp(100);
  const value = arm => `a * ${arm} + x`;
  const nested = arms.map(arm => `if (x >= ${arm}) { v = ${value(arm)};`).join(' ') + '}'.repeat(100);
  const bodies = [
    `${arms.map(arm => `if (x === ${arm}) v = ${value(arm)}; else`).join(' ')} v = -1;`,
    arms.map(arm => `if (x === ${arm}) return ${value(arm)};`).join(' '),
    `switch (x) { ${arms.map(arm => `case ${arm}: v = ${value(arm)}; break;`).join(' ')} }`,
    `v = ${arms.map(arm => `x === ${arm} ? ${value(arm)} :`).join(' ')} -1;`,
    `for (let i = 0; i < 3; i++) { ${arms.map(arm => `if (x + i === ${arm}) return ${value(arm)};`).join(' ')} }`,
    nested,
  ];
  for (const body of bodies) assertAsOnCpu(body, [103], 2);
});

test('whole numbers past 32 bits are exact, with one warning', async () => {
  const source = function (seed) { return ((seed + this.thread.x) * 1103515245 + 12345) % 65521; };
  const expected = seed => ramp(9).map(x => source.call({ thread: { x } }, seed));
  const kernel = onGl(source, [9]);
  const warnings = await warningsFrom(() => {
    for (const seed of [1e6, 1e6 + 1]) assert.deepEqual(plain(kernel(seed)), expected(seed));
  });
  assert.deepEqual(warnings.map(isAbout64Bits), [true]);
  assert.deepEqual(await warningsFrom(() => onGl('() => this.thread.x * 3 % 7', [9])()), []);
});

test('only the speed tactic costs accuracy, and none costs addressing', () => {
  const angles = Float32Array.from(ramp(64), at => at / 10 - 3);
  const sines = tactic => onGl(function (a) { return Math.sin(a[this.thread.x]); }, [64], { tactic })(angles);
  for (const tactic of ['balanced', 'precision']) assert.deepEqual(sines(tactic), sines(null));
  sines('speed').forEach((sine, at) => assert.ok(Math.abs(sine - Math.sin(angles[at])) < 2 ** -11));
  const output = [100003];
  const texture = onGl(NUMBERING, output, { tactic: 'speed', pipeline: true })();
  assertNumbered(onGl(COPIES[1], output, { tactic: 'speed' })(texture), output);
});

test('a kernel that reads more arrays than the device can is refused', () => {
  const names = ramp(40).map(index => `a${index}`);
  const kernel = onGl(`function (${names}) { return ${names.map(name => `${name}[0]`).join(' + ')}; }`, [1]);
  assert.throws(() => kernel(...names.map(() => [1])), /too many arrays/);
});

test('memory stays flat over dropped textures, deleted ones and arguments', {
  skip: isUnderAsan || NEEDS_NODE.skip,
}, () => {
  const cells = 1 << 17;
  const fill = onGl(n => n, [cells], { pipeline: true, immutable: true });
  const [first, values] = [onGl(COPIES[1], [1]), new Float32Array(cells)];
  for (const action of [() => fill(1), () => fill(1).delete(), () => first(values)]) {
    assert.ok(growth(1200, action) < 150, 'keeping them would take 450 MB');
  }
});
