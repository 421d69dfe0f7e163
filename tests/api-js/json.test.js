// Tests toJSON, and that kernels stored in every version of the format still open.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { describe, it } = require('node:test');
const { GPU, input } = require('weft-gpu');
const { SETTING_NAMES } = require('../../js/settings/settings.js');
const { NOT_IN_CPU_MODE, detach, makeKernel, plain } = require('./support');

const throughText = kernel => JSON.parse(JSON.stringify(kernel.toJSON()));
const reopen = (kernel, settings) => new GPU().createKernel(throughText(kernel), settings);

// Users have files like these. Never regenerate or edit one: a new version of the format adds a file.
function readSample(name) {
  return JSON.parse(fs.readFileSync(path.join(__dirname, 'stored', name), 'utf8'));
}

describe('a kernel stored in version 1', () => {
  for (const mode of ['gpu', 'cpu', 'dev']) {
    it(`runs in ${mode} mode`, () => {
      const { result, scaled } = new GPU({ mode }).createKernel(readSample('version-1.json'))([[1, 2], [3, 4]]);
      assert.deepEqual(plain(scaled), [[10, 20], [30, 40]]);
      assert.deepEqual(plain(result), [[NaN, Infinity], [-Infinity, 7654321]]);
    });
  }

  it('has its settings', () => {
    const kernel = new GPU().createKernel(readSample('version-1.json'));
    assert.deepEqual([kernel.loopMaxIterations, kernel.randomSeed, kernel.dynamicOutput], [Infinity, 3, true]);
    assert.deepEqual(kernel.constants.box, { $type: 'mine', zero: -0, flags: [true, false] });
  });
});

describe('a kernel stored in version 2', () => {
  it('has its constants and its precision', () => {
    const kernel = new GPU().createKernel(readSample('version-2.json'));
    assert.deepEqual(kernel.constants, { list: [1, undefined, null, true, '2.5'], box: { side: 3, area: 9 } });
    assert.deepEqual([plain(kernel()), kernel.toJSON().settings.precision], [[9], 'unsigned']);
  });
});

describe('the precision', () => {
  const storedPrecision = kernel => kernel.toJSON().settings.precision;

  it('is stored only if it was set', () => {
    const kernel = makeKernel(() => 1, [1]);
    kernel();
    const graphical = makeKernel(() => 1, [1, 1], { graphical: true });
    const madeGraphical = makeKernel(() => 1, [1, 1]).setGraphical(true);
    const kernels = [kernel, graphical, madeGraphical, reopen(kernel), reopen(graphical)];
    assert.deepEqual(kernels.map(storedPrecision), [null, null, null, null, null]);
    assert.equal(storedPrecision(makeKernel(() => 1, [1, 1], { precision: 'single' }).setGraphical(true)), 'single');
  });

  it('is unset in a graphical kernel of version 1, which stored the default', () => {
    const stored = readSample('version-1.json');
    Object.assign(stored.settings, { graphical: true, precision: 'unsigned' });
    const kernel = new GPU().createKernel(stored);
    assert.deepEqual([kernel.precision, storedPrecision(kernel)], ['unsigned', null]);
  });
});

describe('toJSON', () => {
  it('has the settings that programs read from gpu.js', () => {
    const kernel = makeKernel((a, b) => a[0] + b, [2], { constants: { n: 1, list: [2] } });
    kernel([1], 0.5);
    const { settings } = kernel.toJSON();
    const { output, pipeline, argumentNames, argumentsTypes, constants, pluginNames, returnType } = settings;
    assert.deepEqual([output, pipeline, argumentNames, argumentsTypes, constants, pluginNames, returnType], [
      [2], false, ['a', 'b'], ['Array', 'Float'], { n: 1, list: [2] }, [], 'Number',
    ]);
  });

  it('is plain JSON, and comes back the same', () => {
    const stored = new GPU().createKernel(readSample('version-1.json')).toJSON();
    assert.deepEqual(JSON.parse(JSON.stringify(stored)), stored);
    assert.deepEqual(new GPU().createKernel(stored).toJSON(), stored);
  });

  it('keeps every setting but the canvas, the context, the scope and what watches a call', () => {
    const settings = {
      output: [2, 3], constants: { n: 1 }, constantTypes: { n: 'Integer' }, argumentTypes: ['Array(2)'],
      returnType: 'Array(2)', injectedNative: '// text', pipeline: true, immutable: true, graphical: true,
      asyncMode: true, debug: true, dynamicOutput: true, dynamicArguments: true, loopMaxIterations: 5, randomSeed: 0.5,
      precision: 'single', strictIntegers: true, optimizeFloatMemory: true, fixIntegerDivisionAccuracy: false,
      useLegacyEncoder: true, tactic: 'speed', outputType: 'int8', flat: true, reduce: 'max', reduceAxis: 'y',
      scatter: { size: 3, op: 'min' },
      functions: [{ name: 'f', source: 'v => v', returnType: 'Number', argumentTypes: ['Integer'] }],
      nativeFunctions: [{ name: 'g', source: 'float g() { return 1.0; }' }],
      subKernels: [{ name: 'h', source: 'function h() { return 1; }', property: 0 }],
    };
    const left = SETTING_NAMES.filter(name => !(name in settings));
    assert.deepEqual(left.sort(), ['canvas', 'context', 'onProgress', 'scope', 'signal']);
    const kernel = new GPU().createKernel(v => v, settings);
    const reopened = reopen(kernel);
    for (const name of Object.keys(settings)) assert.deepEqual(reopened[name], kernel[name], name);
  });

  it('keeps constants of every kind', () => {
    const odd = [NaN, Infinity, -Infinity, -0, 0.1];
    const types = [Int8Array, Uint8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array];
    const constants = {
      $type: -0, odd, yes: true, rows: [Float32Array.from(odd), Float64Array.from(odd)], empty: [],
      integers: types.map(Type => Type.of(-1, 2 ** 31)), flat: input(Int16Array.of(1, 2), [1, 2]),
      records: [{ label: 'NaN', $type: 'Number', ['__proto__']: { value: NaN } }],
    };
    assert.deepEqual(reopen(makeKernel(() => 1, [1], { constants })).constants, constants);
  });

  it('keeps holes, and elements that are not numbers', () => {
    const list = [undefined, null, true, '2.5'];
    const constants = { list, holes: Array(2), rows: [list], flat: input(list, [2, 2]), gain: '3', missing: undefined };
    const { constants: reopened } = reopen(makeKernel(() => 1, [1], { constants }));
    assert.deepEqual(reopened, { ...constants, holes: [undefined, undefined] });
  });

  it('keeps getters and members that are not enumerable, and leaves out methods', () => {
    class Square {
      #side = 3;
      get area() { return this.#side ** 2; }
      get larger() { return new Square(); }
      get broken() { throw new Error('not yet'); }
      grow() {}
    }
    class Constants extends Square {
      square = Object.defineProperty(new Square(), 'hidden', { value: [4] });
      helper = () => 1;
      get larger() { return { side: 5 }; }
    }
    const kernel = makeKernel(function () {
      const { area, larger, square } = this.constants;
      return [area, larger.side, square.area, square.hidden[0]];
    }, [1], { constants: new Constants() });
    assert.deepEqual(plain(reopen(kernel)()), [[9, 5, 9, 4]]);
  });

  it('keeps every bit of float64 constants', () => {
    const gpu = new GPU({ mode: 'cpu' });
    const data = Float64Array.of(0.1, 2 ** 53 - 1);
    const constants = { data, texture: gpu.upload(data), rows: gpu.upload([data]) };
    assert.deepEqual(reopen(gpu.createKernel(() => 1, { constants })).constants, { data, texture: data, rows: [data] });
  });

  it('keeps the digits that an upload has for a call in float64', NOT_IN_CPU_MODE, () => {
    const constants = { texture: new GPU().upload([[0.1, 0.2]]) };
    assert.deepEqual(reopen(makeKernel(() => 1, [1], { constants })).constants, { texture: [[0.1, 0.2]] });
  });

  it('keeps what textures and images hold', NOT_IN_CPU_MODE, () => {
    const gpu = new GPU();
    const make = (source, settings) => gpu.createKernel(source, { output: [2, 1], pipeline: true, ...settings })();
    const constants = {
      numbers: make(function () { return 1 / this.thread.x; }),
      vectors: make(function () { return [1, this.thread.x + 2]; }),
      colours: make(function () { this.color(0, this.thread.x, 0); }, { graphical: true }),
      image: { width: 1, height: 2, data: Uint8ClampedArray.of(0, 0, 255, 0, 0, 0, 0, 0) },
    };
    const kernel = gpu.createKernel(function () {
      const { numbers, vectors, colours, image } = this.constants;
      return [numbers[0][0], vectors[0][1].g, colours[0][1].g, image[1][0].b];
    }, { output: [1], constants, constantTypes: { image: 'ImageData' } });
    assert.deepEqual(plain([kernel(), reopen(kernel)()]), [[[Infinity, 3, 1, 1]], [[Infinity, 3, 1, 1]]]);
  });

  it('does not turn inferred types into declared ones', () => {
    const kernel = makeKernel(function (a) { return a[0]; }, [1]);
    kernel([1]);
    assert.deepEqual(plain(reopen(kernel, { argumentTypes: ['Array1D(2)'] })([[1, 2]])), [[1, 2]]);
  });

  it('names a constant that it cannot keep', NOT_IN_CPU_MODE, () => {
    const loop = {};
    loop.next = loop;
    const store = value => () => makeKernel(() => 1, [1], { constants: { value } }).toJSON();
    assert.throws(store([{ set: new Set() }]), /constant 'value\[0\]\.set' is a Set/);
    const vectors = makeKernel(() => [1, 2], [1], { pipeline: true })();
    assert.throws(store({ vectors }), /constant 'value\.vectors' is a texture of vectors/);
    assert.throws(store(loop), /constant 'value\.next.*contains itself/);
    assert.throws(store(detach(new Float32Array(1))), /constant 'value' .*detached/);
  });
});

describe('createKernel, given a stored kernel', () => {
  function openChanged(change) {
    const stored = readSample('version-1.json');
    change(stored, stored.settings.constants);
    return () => new GPU().createKernel(stored);
  }

  it('lets its own settings override', () => {
    assert.deepEqual(plain(reopen(makeKernel(function () { return this.thread.x; }, [1]), { output: [2] })()), [0, 1]);
  });

  it('refuses a newer version, and the JSON of gpu.js', () => {
    assert.throws(openChanged(stored => (stored.version = 1000)), /version 1000.*update Weft/);
    assert.throws(() => new GPU().createKernel({ settings: {}, functionNodes: [] }), /stored by gpu\.js/);
  });

  const DAMAGE = {
    'its format': stored => delete stored.format,
    'its version is a string': stored => (stored.version = '1'),
    'its source is undefined': stored => delete stored.source,
    'its settings are an array': stored => (stored.settings = []),
    '\'graphical\' is missing': stored => delete stored.settings.graphical,
    '\'pipeline\' is a string': stored => (stored.settings.pipeline = 'false'),
    'function not properly defined': stored => delete stored.settings.functions[0].source,
    'bytes\' has the unknown $type': (_, { bytes }) => (bytes.$type = 'constructor'),
    'bytes\' holds 256': (_, { bytes }) => (bytes.values[0] = 256),
    'bytes\' holds null': (_, { bytes }) => (bytes.values[0] = null),
    'flat\' has 2 elements': (_, { flat }) => (flat.size = [3]),
    'texture\' has 3 elements': (_, { texture }) => texture.values.pop(),
    'image\' has no list': (_, { image }) => delete image.values,
  };
  for (const [words, change] of Object.entries(DAMAGE)) {
    it(`says that it is damaged: ${words}`, () => {
      assert.throws(openChanged(change), ({ message }) => message.includes('damaged') && message.includes(words));
    });
  }
});
