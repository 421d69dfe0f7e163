// Compares brain.js, with Weft as its gpu.js, against brain.js on gpu.js itself. The latter runs in cpu mode, which
// needs no GL.
'use strict';

const assert = require('node:assert/strict');
const path = require('node:path');
const { test } = require('node:test');
const { Texture } = require('weft-gpu');
const { loadBrain } = require('../../bench/load-brain');
const { seededRandom } = require('../../bench/workloads/data');

const PEERS = path.join(__dirname, 'peers', 'node_modules');
const onWeft = loadBrain(PEERS, path.join(__dirname, '..', '..'));
const onGpuJs = loadBrain(PEERS, path.join(PEERS, 'gpu.js'), 'cpu');

const XOR = [[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]].map(([a, b, c]) => ({ input: [a, b], output: [c] }));

/** This training set maps a number's five bits to its lowest and its highest. */
const BITS = [3, 8, 13, 17, 22].map(n => ({ input: [0, 1, 2, 3, 4].map(i => n >> i & 1), output: [n % 2, n >> 4] }));

// Weft's default mode computes in float32 and gpu.js's cpu mode in float64, and training amplifies the difference.
const TOLERANCE = 1e-3;

/** brain.js draws a network's first weights from Math.random. */
async function seeded(action) {
  const { random } = Math;
  Math.random = seededRandom();
  try {
    return await action();
  } finally {
    Math.random = random;
  }
}

function assertClose(actual, expected, tolerance, what) {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${what} is ${actual}, and ${expected} on gpu.js`);
}

/**
 * Runs `train`, which gives a network and its training status, on both libraries, and compares the error and the
 * answers to `inputs`. Gives what it made on Weft.
 */
async function trainOnBoth(train, inputs, tolerance = TOLERANCE) {
  const actual = await seeded(() => train(onWeft));
  const expected = await seeded(() => train(onGpuJs));
  assert.ok(expected.error > 0 && expected.error < 1, 'the error was measured');
  assert.equal(actual.iterations, expected.iterations);
  assertClose(actual.error, expected.error, tolerance * expected.error, 'the error');
  for (const input of inputs) {
    const [answer, expectedAnswer] = [actual, expected].map(({ network }) => numbersOf(network.run(input)));
    assert.equal(answer.length, expectedAnswer.length);
    answer.forEach((number, i) => assertClose(number, expectedAnswer[i], tolerance, `output ${i} for ${input}`));
  }
  return actual;
}

function numbersOf(value) {
  if (typeof value === 'number') return [value];
  return Array.from(value instanceof Texture ? value.toArray() : value, numbersOf).flat();
}

const inputsOf = data => data.map(({ input }) => input);

function trained(network, data, options) {
  return { network, ...network.train(data, options) };
}

function assertKnowsXor(network) {
  for (const { input, output } of XOR) assert.deepEqual(numbersOf(network.run(input)).map(Math.round), output);
}

function makeFeedForward({ FeedForward, layer }, [inputs, hidden, outputs], options) {
  return new FeedForward({
    inputLayer: () => layer.input({ height: inputs }),
    hiddenLayers: [hidden, outputs].map(height => previous => layer.feedForward({ height }, previous)),
    outputLayer: previous => layer.target({ height: outputs }, previous),
    ...options,
  });
}

test('NeuralNetworkGPU learns XOR, in as many iterations and to the same error', async () => {
  const options = { learningRate: 0.9, momentum: 0.5 };
  const train = brain => trained(new brain.NeuralNetworkGPU({ hiddenLayers: [4] }), XOR, options);
  const { network, error } = await trainOnBoth(train, inputsOf(XOR));
  assert.ok(error < 0.005);
  assert.ok(network.weights[1] instanceof Texture);
  assertKnowsXor(network);
});

for (const activation of ['sigmoid', 'relu', 'leaky-relu', 'tanh']) {
  test(`NeuralNetworkGPU with two hidden layers of ${activation} reaches the same error`, async () => {
    const options = { activation, iterations: 100, learningRate: 0.1 };
    const train = brain => trained(new brain.NeuralNetworkGPU({ hiddenLayers: [19, 7] }), BITS, options);
    await trainOnBoth(train, inputsOf(BITS));
  });
}

test('NeuralNetworkGPU in cpu mode has the same numbers, but for their last bits', async () => {
  const train = brain => trained(new brain.NeuralNetworkGPU({ mode: 'cpu' }), XOR, { iterations: 200 });
  await trainOnBoth(train, inputsOf(XOR), 1e-6);
});

test('NeuralNetworkGPU goes on training after toJSON and fromJSON, in the background', async () => {
  await trainOnBoth(async brain => {
    const { network: first } = trained(new brain.NeuralNetworkGPU({ hiddenLayers: [4] }), XOR, { iterations: 100 });
    const network = new brain.NeuralNetworkGPU().fromJSON(JSON.parse(JSON.stringify(first)));
    return { network, ...await network.trainAsync(XOR, { iterations: 100 }) };
  }, inputsOf(XOR));
});

test('FeedForward learns XOR, in as many iterations and to the same error', async () => {
  const options = { praxisOpts: { decayRate: 0.99, learningRate: 0.1 } };
  const train = brain => trained(makeFeedForward(brain, [2, 4, 1], options), XOR, { errorCheckInterval: 20 });
  const { network, error } = await trainOnBoth(train, inputsOf(XOR));
  assert.ok(error < 0.005);
  assert.ok(network.layers.at(-1).weights instanceof Texture);
  assertKnowsXor(network);
});

test('FeedForward with several outputs reaches the same error, and survives toJSON and fromJSON', async () => {
  await trainOnBoth(brain => {
    const first = trained(makeFeedForward(brain, [5, 19, 2]), BITS, { iterations: 41, errorCheckInterval: 20 });
    const network = brain.FeedForward.fromJSON(JSON.parse(JSON.stringify(first.network)));
    network.initialize();
    return { ...first, network };
  }, inputsOf(BITS));
});

test('Recurrent with an LSTM cell reaches the same error', async () => {
  const series = [[[0.1], [0.2], [0.3]], [[0.5], [0.4], [0.3]]];
  await trainOnBoth(({ Recurrent, layer }) => {
    const network = new Recurrent({
      inputLayer: () => layer.input({ height: 1 }),
      hiddenLayers: [(previous, recurrent) => layer.lstmCell({ height: 3 }, previous, recurrent)],
      outputLayer: previous => layer.output({ height: 1 }, previous),
    });
    return trained(network, series, { iterations: 11, errorCheckInterval: 5 });
  }, [[[0.1], [0.2]]]);
});
