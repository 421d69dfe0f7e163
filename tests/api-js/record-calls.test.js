// Tests records as the arguments and the results of kernels.
'use strict';

const assert = require('node:assert/strict');
const { describe, it } = require('node:test');

const { GPU, Texture } = require('weft-gpu');
const { MODES, plain } = require('./support.js');

const listOf = (length, make) => Array.from({ length }, (_, index) => make(index));

/** Converts the arrays in a record to plain ones. */
function plainRecord(value) {
  if (value instanceof Texture) return plain(value.toArray());
  if ('length' in value) return plain(value);
  return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, plainRecord(field)]));
}

function multiply({ start, column, value }, vector) {
  let sum = 0;
  for (let at = start[this.thread.x]; at < start[this.thread.x + 1]; at++) sum += value[at] * vector[column[at]];
  return sum;
}

function step({ position, speed }, time) {
  const { x } = this.thread;
  return { position: position[x] + time * speed[x], speed: speed[x] - time };
}

const sparse = () => ({ start: Int32Array.of(0, 2, 2, 3), column: [0, 2, 1], value: Float32Array.of(1, 2, 3) });

for (const mode of MODES) {
  const gpu = new GPU({ mode });
  const make = (source, output, settings) => gpu.createKernel(source, { output, ...settings });

  /** Checks that the kernel gives what its function does, for each list of arguments in turn. */
  function assertAsJavaScript(source, length, ...calls) {
    const kernel = make(source, [length]);
    for (const values of calls) {
      assert.deepEqual(plain(kernel(...values)), plain(listOf(length, x => source.apply({ thread: { x } }, values))));
    }
  }

  describe(`arguments in ${mode} mode`, () => {
    it('a record holds numbers, arrays and records, and may change between calls', () => {
      assertAsJavaScript(multiply, 3, [sparse(), [1, 2, 3]], [{ ...sparse(), value: [4, 5, 6], name: 'm' }, [1, 2, 3]]);
      assertAsJavaScript(function ({ a, b, more: { scale = 3 } }) { return (a[this.thread.x] - b) * scale; }, 1,
        [{ a: [5], b: 1, more: {} }], [{ a: [6], b: 2.5, more: {} }], [{ b: 1, a: [7], more: { scale: 2 } }]);
      assertAsJavaScript(({ a, b }) => a - b, 1, [{ a: 5, b: 1 }], [{ a: 6, b: 1 }], [{ b: 6, a: 1 }]);
    });

    it('the names of fields have any length and any letters', () => {
      const names = ['', 'seven_7', 'eight__8', 'größe', 'ā', 'n'.repeat(64), 'n'.repeat(65)];
      const record = Object.fromEntries(names.map((name, index) => [name, index]));
      const fields = names.slice(1).map(name => `given.${name}`);
      assert.deepEqual(plain(make(`given => [${fields}]`, [1])(record)), [[1, 2, 3, 4, 5, 6]]);
    });

    it('a record may have a class, or the fields of an image', () => {
      class Ball {
        radius = 2;
        get area() { return 3 * this.radius ** 2; }
      }
      assertAsJavaScript(ball => ball.area + ball.radius, 1, [new Ball()]);
      assertAsJavaScript(balls => balls[1].area, 1, [[new Ball(), new Ball()]]);
      const data = Float32Array.of(1, 2, 3, 4);
      assertAsJavaScript(grid => grid.data[grid.width], 1, [{ data, width: 2, height: 2 }]);
    });

    it('a list of records has any length', () => {
      const bodies = length =>
        listOf(length, i => ({ mass: i + 0.5, at: [i, -i], look: { on: i % 2 === 0 }, name: 'b' }));
      assertAsJavaScript(function (list) {
        let sum = list.length;
        for (const { mass, at, look } of list) if (look.on) sum += mass * at[this.thread.x];
        return sum;
      }, 2, ...[0, 1, 5, 37, 0].map(length => [bodies(length)]));
      assertAsJavaScript(function (list) { return list[this.thread.x].b ?? -1; }, 3,
        [[{ a: 1 }, { b: 2, a: 1 }, { a: 1, b: 3 }]]);
    });

    it('wide data in a record makes the call compute in float64', () => {
      const source = function (given) { return given.fractions[0] * 10 - 1 + given.times[1] - given.times[0]; };
      const kernel = make(function ({ times }) { return times[1] - times[0]; }, [1]);
      assert.deepEqual(plain(kernel({ times: [2 ** 40 + 1, 2 ** 40 + 4] })), [3]);
      assert.deepEqual(plain(make(source, [1])({ fractions: [0.1], times: new Float64Array(2) })), [0]);
      assertAsJavaScript(list => list[1].time - list[0].time, 1, [[{ time: 2 ** 40 + 1 }, { time: 2 ** 40 + 4 }]]);
    });

    it('copies of a typed array keep its class', () => {
      const halve = function (list) { return list[this.thread.x].cells.map(cell => cell / 2); };
      for (const length of [2, 20]) {
        for (const from of [Array.from, cells => Int16Array.from(cells)]) {
          const list = listOf(length, i => ({ cells: from([i, 3]) }));
          assertAsJavaScript(halve, 2, [list]);
          const constant = make(function () { return this.constants.list[1].cells.map(cell => cell / 2); }, [1],
            { constants: { list } });
          assert.deepEqual(plain(constant()), [plain(list[1].cells.map(cell => cell / 2))]);
        }
      }
      const calls = [Float32Array.of(1, 2), [1, 2], Float32Array.of(1, 2)].map(a => [a]);
      assertAsJavaScript(a => a.map(() => 2 ** 24 + 1)[0] - 2 ** 24, 1, ...calls);
    });

    it('an async call reads a record when it is made', async () => {
      const matrix = sparse();
      const product = make(multiply, [3], { asyncMode: true })(matrix, [1, 2, 3]);
      matrix.value.fill(0);
      assert.deepEqual(plain(await product), [7, 0, 6]);
    });

    it('an empty list does not let numbers pass for records', { skip: mode === 'dev' && 'it gives undefined' }, () => {
      const kernel = make((none, numbers) => none.length + numbers[0].mass, [1]);
      assert.throws(() => kernel([], [1]), /An object or an array is needed here/);
      assert.throws(() => kernel([1], [1]), /`mass` cannot be read here/);
    });

    it('a fault names its field', () => {
      assert.throws(() => make(given => given.rows[0][0], [1])({ rows: [[1], 2] }), /argument 'given.rows\[1\]' is 2/);
    });
  });

  describe(`results in ${mode} mode`, () => {
    it('a record gives an array for each field', async () => {
      const source = function (a) {
        const { x } = this.thread;
        if (x === 2) return { hit: { on: false, normal: [0, 0] }, depth: -1 };
        for (let i = 0; i < 5; i++) if (i === a[x]) return { depth: i, hit: { normal: [x, -i], on: true } };
      };
      const expected = { depth: [3, 0, -1], hit: { normal: [[0, -3], [0, 0], [0, 0]], on: [1, 0, 0] } };
      const stored = gpu.createKernel(JSON.parse(JSON.stringify(make(source, [3]).toJSON())));
      for (const kernel of [make(source, [3]), make(source, [3], { asyncMode: true }), stored]) {
        assert.deepEqual(plainRecord(await kernel([3, 9, 0])), expected);
      }
    });

    it('the next kernel takes it, at any size', () => {
      for (const pipeline of [false, true]) {
        const kernel = make(step, ({ position }) => [position.length], { pipeline, immutable: true });
        for (const length of mode === 'dev' ? [1, 37] : [1, 37, 0]) {
          const last = kernel(kernel({ position: new Float32Array(length), speed: listOf(length, i => i) }, 1), 2);
          assert.equal(last.speed instanceof Texture, pipeline && mode === MODES[0]);
          assert.deepEqual(plainRecord(last),
            { position: listOf(length, i => 3 * i - 2), speed: listOf(length, i => i - 3) });
        }
      }
    });

    it('the fields follow the arguments', () => {
      const kernel = make(function (list) { return list[this.thread.x]; }, [1]);
      const calls = [[[1], [1]], [[{ a: 2 }], { a: [2] }], [[{ b: 3 }], { b: [3] }], [[4], [4]]];
      for (const [list, expected] of calls) assert.deepEqual(plainRecord(kernel(list)), expected);
    });

    it('what has one result refuses a record', () => {
      const source = function () { return { x: this.thread.x }; };
      const kernel = make(source, [2]);
      for (let call = 0; call < 2; call++) {
        assert.throws(() => kernel.into(new Float32Array(2)), /returns a record/);
        assert.deepEqual(plainRecord(kernel()), { x: [0, 1] });
      }
      assert.throws(make(source, [2], { reduce: 'sum' }), /cannot return a record/);
      const map = gpu.createKernelMap({ one: function one() { return 1; } }, '() => ({ x: one() })', { output: [1] });
      assert.throws(map, /cannot return a record/);
      assert.throws(make(function () { if (this.thread.x) return { x: 1 }; return 2; }, [2]), /same fields/);
      assert.throws(make(function () { if (this.thread.x) return { x: 1 }; return { y: 1 }; }, [2]), /same fields/);
      assert.throws(make(() => ({}), [1]), /no fields/);
    });
  });
}

describe('pipelines and exports', () => {
  const gpu = new GPU({ mode: MODES[0] });
  const kernel = gpu.createKernel(multiply, { output: [3] });

  it('a step takes a record, whose arrays and textures may change', async () => {
    const pipeline = gpu.createPipeline((matrix, vector) => kernel(matrix, kernel(matrix, vector)));
    for (const asTexture of [false, true]) {
      for (const scale of [1, 2, 3]) {
        const value = Float32Array.of(scale, 2 * scale, 3 * scale);
        const matrix = { ...sparse(), value: asTexture ? gpu.upload(value) : value };
        assert.deepEqual(plain(await pipeline(matrix, [1, 2, 3])), [19 * scale ** 2, 0, 0]);
      }
    }
  });

  it('a step takes a list of records, and sees wide data in it', async () => {
    const span = gpu.createKernel(list => list[1].time - list[0].time, { output: [1] });
    const pipeline = gpu.createPipeline(list => span(list));
    for (const time of [1, 2 ** 40 + 1, 2]) {
      assert.deepEqual(plain(await pipeline([{ time }, { time: time + 3 }])), [3]);
    }
  });

  it('the rest is refused', async () => {
    const record = gpu.createKernel(() => ({ x: 1 }), { output: [1] });
    await assert.rejects(gpu.createPipeline(() => record())(), /returns a record cannot be a step/);
    await assert.rejects(gpu.createPipeline(value => kernel({ ...sparse(), value }, value))([1, 2, 3]),
      /holds a pipeline's handle/);
    assert.throws(() => record.toString(), /cannot return a record/);
    assert.throws(() => kernel.toString(sparse(), [1, 2, 3]), /exported kernel cannot take it/);
  });
});
