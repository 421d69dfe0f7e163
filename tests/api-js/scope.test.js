// Tests the `scope` setting, and functions among the constants, against plain JavaScript.
'use strict';

const assert = require('node:assert/strict');
const { describe, it } = require('node:test');
const { GPU, input } = require('weft-gpu');
const { MODES, NEEDS_GL, GL_MODE, plain } = require('./support.js');

const GRAVITY = 9.5;
const table = [1, 2, 4, 8, 16];
const force = mass => mass * GRAVITY;

/** Returns what a kernel's function gives when JavaScript itself runs it, with its own closure. */
function inJavaScript(source, length, ...values) {
  return Array.from({ length }, (_, x) => source.apply({ thread: { x } }, values));
}

const bodiesOf = length =>
  Array.from({ length }, (_, i) => ({ mass: i + 0.5, at: [i, -i], isFixed: i % 3 === 0, name: `body ${i}` }));

function testValues(mode, options) {
  const gpuOf = settings => new GPU({ mode, ...settings });
  function assertAsJavaScript(source, scope, length = 5, ...values) {
    const kernel = gpuOf().createKernel(source, { output: () => [length], scope });
    assert.deepEqual(plain(kernel(...values)), inJavaScript(source, length, ...values));
  }

  it('gives numbers, booleans, arrays and functions, in both forms and on grids of any size', options, () => {
    const isOn = true;
    function kernel(a) { return isOn ? force(a[this.thread.x]) + table[this.thread.x % table.length] - GRAVITY : 0; }
    const a = Array.from({ length: 37 }, (_, i) => i);
    for (const length of [0, 1, 37]) assertAsJavaScript(kernel, { GRAVITY, table, force, isOn }, length, a);
    assertAsJavaScript(kernel, () => ({ GRAVITY, table, force, isOn }), 37, a);
  });

  it('gives records, with their functions, and reads only the fields that are named', options, () => {
    const world = { wind: { x: 2, y: [3, 4] }, none: null, empty: {}, push: v => force(v) + world.wind.x };
    Object.assign(world, { self: world, buttons: new Map() });
    const sum = ({ x, y }) => x + y[1];
    assertAsJavaScript(function () {
      return world.push(this.thread.x) + sum(world.wind) + (world.none ?? 7) + (world.empty.gone ? 1 : 0);
    }, { world, force, GRAVITY, sum });
  });

  it('gives short and long lists of records', options, () => {
    for (const bodies of [bodiesOf(3), bodiesOf(41)]) {
      assertAsJavaScript(function () {
        let sum = 0;
        for (const body of bodies) sum += body.isFixed ? body.mass : body.at[1];
        return sum + bodies[this.thread.x].mass * bodies.length;
      }, { bodies }, 3);
    }
  });

  it('gives textures and Inputs', options, () => {
    const gpu = gpuOf();
    const scope = { held: gpu.upload(table), grid: input([1, 2, 3, 4], [2, 2]) };
    const kernel = gpu.createKernel('function () { return held[this.thread.x] + grid[1][0]; }', { output: [3], scope });
    assert.deepEqual(plain(kernel()), [4, 5, 7]);
  });

  it('is read at each call', options, () => {
    let time = 0;
    const data = new Float32Array(2);
    const kernel = gpuOf().createKernel(function () { return time + data[this.thread.x]; }, {
      output: [2], scope: () => ({ time, data }),
    });
    for (time of [1, 2, 2.5, -7, 0.25]) {
      data[1] += 1;
      assert.deepEqual(plain(kernel()), [time, time + data[1]]);
    }
  });

  it('lets a function among the constants be called', options, () => {
    const kernel = gpuOf().createKernel(function () {
      const { shapes } = this.constants;
      return this.constants.f(this.thread.x) + shapes.area(shapes.side) + this.constants.root(4);
    }, { output: [2], constants: { f: x => x + 1, shapes: { side: 3, area: s => s * s }, root: Math.sqrt } });
    assert.deepEqual(plain(kernel()), [12, 13]);
    assert.deepEqual(plain(kernel.setConstants({ f: x => x * 100 })()), [11, 111]);
  });
}

describe('a scope on GL', () => testValues(GL_MODE, NEEDS_GL));

for (const mode of MODES) {
  describe(`a scope in ${mode} mode`, () => {
    const isDev = mode === 'dev';
    const make = (source, scope, settings) =>
      new GPU({ mode }).createKernel(source, { output: [2], scope, ...settings });
    testValues(mode, {});

    it(`adds the kernel's to the GPU's, and follows setScope`, () => {
      const gpu = new GPU({ mode, scope: () => ({ GRAVITY, force, unused: new Map() }) });
      const source = function () { return force(2); };
      const kernel = gpu.createKernel(source, { output: [1], scope: { GRAVITY: 1 } });
      assert.equal(kernel()[0], 2);
      assert.equal(kernel.setScope(null)()[0], 19);
      assert.equal(kernel.setScope({ force: x => -x })()[0], -2);
      assert.equal(gpu.setScope({ force: x => x ** 3 }).createKernel(source, { output: [1] })()[0], 8);
    });

    it('follows a function, a key or a shape that changes between calls', () => {
      let values;
      const kernel = make('function () { return f(list[1].v); }', () => values);
      values = { f: x => x + 1, list: [{ v: 1 }, { v: 2 }] };
      assert.equal(kernel()[0], 3);
      values = { f: x => x * GRAVITY, list: Array.from({ length: 20 }, (_, v) => ({ v })), GRAVITY: 5 };
      assert.equal(kernel()[0], 5);
    });

    it('is hidden by local names, and is not among the arguments or the constants', () => {
      const kernel = make(function (a, b = 10) {
        // eslint-disable-next-line no-shadow -- This is what is tested.
        const inner = GRAVITY => GRAVITY + 1;
        return inner(a) + b + arguments.length * 100 + (this.constants.GRAVITY ?? 0) + GRAVITY;
      }, { GRAVITY, a: 50 }, { argumentTypes: ['Number', 'Integer'], output: (...all) => [all.length] });
      assert.deepEqual(plain(kernel(1)), [121.5]);
    });

    it(`gives Math's functions, callbacks, and the kernel's this`, () => {
      const { sqrt } = Math;
      const twice = x => 2 * x;
      function column() { return this.thread.x; }
      const kernel = make(function () { return [1, 8].map(twice).map(sqrt)[1] + column(); }, { sqrt, twice, column });
      assert.deepEqual(plain(kernel()), [4, 5]);
    });

    it('gives a list of functions, and its names to a function among the constants', () => {
      const scope = { steps: [x => x + 1, x => x * 2], GRAVITY: 100 };
      const kernel = make('function () { return this.constants.lib.force(steps[1](steps[0](1))); }', scope, {
        constants: { lib: { force } },
      });
      assert.equal(kernel()[0], 400);
    });

    it('refuses a method that reads its own record', () => {
      const point = { x: 3, twice() { return 2 * this.x; } };
      assert.throws(make('() => point.twice()', { point }), /`this` has no `x`|reads this\.x/);
    });

    it('runs async and into an array, with the values that it had at the call', async () => {
      let time = 1;
      const kernel = make(function () { return time * table[this.thread.x]; }, () => ({ time, table }));
      assert.deepEqual(plain(kernel.into(new Float32Array(2))), [1, 2]);
      const first = kernel.setAsyncMode(true)();
      time = 3;
      assert.deepEqual(plain(await Promise.all([first, kernel()])), [[1, 2], [3, 6]]);
    });

    it('serves kernel maps, reductions, combineKernels and compact', () => {
      const gpu = new GPU({ mode, scope: { GRAVITY, table, force } });
      function weigh() { return force(table[this.thread.x]) + 1; }
      const mapped = gpu.createKernelMap({ force }, weigh, { output: [2] })();
      assert.deepEqual([plain(mapped.result), plain(mapped.force)], [[10.5, 20], [9.5, 19]]);
      assert.equal(gpu.createKernel(weigh, { output: [5], reduce: 'sum' })(), 299.5);
      const step = gpu.createKernel(function (a) { return a[this.thread.x] + GRAVITY; }, { output: [2] });
      assert.deepEqual(plain(gpu.combineKernels(step, a => step(step(a)))([0, 1])), [19, 20]);
      assert.deepEqual(plain(gpu.compact(table, v => v > GRAVITY)), [16]);
    });

    it('is read-only', () => {
      for (const statement of ['total = 1', 'table[0] = 1', 'point.x = 1']) {
        const kernel = make(`function () { ${statement}; return 0; }`, { total: 0, table, point: { x: 0 } });
        assert.throws(kernel, /read-only/, statement);
      }
    });

    it('refuses what is no scope', () => {
      assert.throws(() => make('() => 1', [1]), /scope must be an object, or a function/);
      assert.throws(make('() => 1', () => {}), /must return an object/);
      const loop = {};
      loop.self = loop;
      assert.throws(make('() => f(loop)', { loop, f: () => 1 }), /'loop' is nested .* or contains itself/);
    });

    if (isDev) {
      it(`runs the user's own function where that sees the same values`, () => {
        let calls = 0;
        make(function () { calls++; return force(1); }, () => ({ force, GRAVITY }))();
        assert.equal(calls, 2);
      });
      return;
    }

    it('names a value that a kernel cannot take', () => {
      assert.throws(make('() => title', { title: 'a' }), /`title` is a string/);
      assert.throws(make('() => page.title ? 1 : 0', { page: { title: 'a' } }), /`title` is a string/);
      assert.throws(make('() => page.items[0]', { page: { items: new Set() } }), /'page.items' is a Set/);
    });

    it('does not compile again for each new number', () => {
      let time = 0;
      const kernel = make(function () { return table[time % 5] * time; }, () => ({ time, table }));
      const codes = new Set();
      for (let call = 0; call < 40; call++) {
        time = call % 2 ? call : call + 0.5;
        codes.add(kernel.emit('ir'));
      }
      assert.ok(codes.size <= 4, `${codes.size} variants`);
    });

    it('is read by each step of a pipeline, at each call', async () => {
      const gpu = new GPU({ mode });
      let gain = 2, runs = 0, before = null;
      const bodies = bodiesOf(20);
      const step = gpu.createKernel(function (a) { return a[this.thread.x] * gain + bodies[this.thread.x].mass; }, {
        output: [2], scope: () => ({ gain, bodies }),
      });
      const stepped = a => a.map((v, x) => v * gain + bodies[x].mass);
      const twice = gpu.createPipeline(function (a) { runs++; return step(step(a)); });
      for (gain of [2, 3, 0.5, 0.5]) {
        bodies[1].mass++;
        assert.deepEqual(plain(await twice([1, 2])), stepped(stepped([1, 2])));
      }
      const scale = gpu.createKernel(function (a) { return a[this.thread.x] * gain; }, {
        output: [2], scope: () => ({ gain }),
      });
      const scaled = gpu.createPipeline(function (a) { runs++; return scale(a); });
      for (gain of [2, 3, 4]) assert.deepEqual(plain(await scaled([1, 2])), [gain, 2 * gain]);
      const read = gpu.createKernel(function () { return before[this.thread.x] + 1; }, {
        output: [2], scope: () => ({ before }),
      });
      const changing = gpu.createPipeline(a => {
        for (gain of [2, 5]) a = scale(a);
        before = a;
        return read();
      });
      assert.deepEqual(plain([await changing([1, 2]), await changing([3, 4])]), [[11, 21], [31, 41]]);
      assert.equal(runs, 7);
    });

    it('lists every name that is missing, in one error', () => {
      const source = function () { return Math.max(GRAVITY, table[0]) + force(1) + helper(); };
      function helper() { return MODES.length; }
      assert.throws(make(source, null, { functions: [helper] }),
        /^Error: Identifier is not defined: `GRAVITY`.*`scope: \{ GRAVITY, table, force, MODES \}`/);
      assert.throws(make(function () { return force(table[0]); }, { force }), /`table`.*`scope: \{ table, GRAVITY \}`/);
      assert.throws(make(() => force(table[0])), /Unknown function `force`.*`scope: \{ force, table \}`/);
      assert.throws(make('() => _lib.SIZE + (0, lib_1.area)(2)'), /`scope: \(\) => \(\{ SIZE, area \}\)`/);
    });

    it('is exported with its functions, and refused with its data or in JSON', () => {
      const half = x => x / 2;
      const kernel = make(function (a) { return half(a) + this.constants.f(a); }, { half, GRAVITY }, {
        constants: { f: x => x * x },
      });
      assert.deepEqual(plain(new Function(`return ${kernel.toString(1)}`)()()(4)), [18, 18]);
      assert.throws(() => kernel.toJSON(), /uses 'half' cannot be stored/);
      assert.throws(() => make(() => GRAVITY, { GRAVITY }).toString(), /'GRAVITY' from its scope cannot be exported/);
      assert.equal(new GPU({ mode }).createKernel(make(() => 3, { GRAVITY }).toJSON())()[0], 3);
    });
  });
}
