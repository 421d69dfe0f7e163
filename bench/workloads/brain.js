// These workloads train brain.js's networks. They make many calls to small kernels, and create and drop many textures.
'use strict';

const { randomArray, rows, seededRandom } = require('./data');

/** @import { Workload } from '.' */

/** @typedef {{ input: ArrayLike<number>, output: number[] }} Example */

const XOR = [[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]].map(([a, b, c]) => ({ input: [a, b], output: [c] }));

// Every network does the same work on every library. The error threshold is never reached, and all check the error
// as often as NeuralNetworkGPU does by default.
const OPTIONS = { errorThresh: 1e-30, errorCheckInterval: 100 };
const XOR_OPTIONS = { iterations: 1200, learningRate: 0.9, momentum: 0.5 };

/** Returns random 8×8 pictures, each labelled with whether its left edge is brighter than its right. */
function makePictures() {
  return rows(8, () => {
    const input = randomArray(64);
    const balance = rows(8, y => input[8 * y] - input[8 * y + 7]).reduce((sum, difference) => sum + difference);
    return { input, output: [Number(balance > 0)] };
  });
}

/**
 * @param {string} className
 * @param {number} hiddenSize
 * @param {{ iterations: number, learningRate?: number, momentum?: number }} options
 * @returns {Workload['train']}
 */
function networkTrainer(className, hiddenSize, options) {
  return (brain, examples) => {
    Math.random = seededRandom(); // This fixes the initial weights.
    const network = new brain[className]({ hiddenLayers: [hiddenSize] });
    network.errorCheckInterval = OPTIONS.errorCheckInterval;
    return [Math.log(network.train(examples, { ...OPTIONS, ...options }).error)];
  };
}

/**
 * @param {number} hiddenSize
 * @param {{ iterations: number, learningRate: number }} options
 * @returns {Workload['train']}
 */
function feedForwardTrainer(hiddenSize, { iterations, learningRate }) {
  return ({ FeedForward, layer }, /** @type {Example[]} */ examples) => {
    Math.random = seededRandom();
    const network = new FeedForward({
      inputLayer: () => layer.input({ height: examples[0].input.length }),
      hiddenLayers: [hiddenSize, 1].map(height => below => layer.feedForward({ height }, below)),
      outputLayer: below => layer.target({ height: 1 }, below),
      praxisOpts: { learningRate },
    });
    // FeedForward counts from 0, so the last error check takes one iteration more.
    return [Math.log(network.train(examples, { ...OPTIONS, iterations: iterations + 1 }).error)];
  };
}

// The result is the logarithm of the final error, so the tolerance is relative.
const shared = { tolerance: 1e-3, isFirstCall: true };
const onXor = { ...shared, makeArguments: () => [XOR], isOverhead: true };
const onPictures = { ...shared, makeArguments: () => [makePictures()] };

/** @type {Workload[]} */
module.exports = [
  {
    ...onPictures,
    name: 'brain-network',
    title: 'brain.js NeuralNetworkGPU, 64-256-1',
    train: networkTrainer('NeuralNetworkGPU', 256, { iterations: 200 }),
    trainPlainly: networkTrainer('NeuralNetwork', 256, { iterations: 200 }),
  },
  {
    ...onPictures,
    name: 'brain-layers',
    title: 'brain.js FeedForward, 64-256-1',
    train: feedForwardTrainer(256, { iterations: 100, learningRate: 3e-4 }),
  },
  {
    ...onXor,
    name: 'brain-network-xor',
    title: 'brain.js NeuralNetworkGPU, XOR, 2-4-1',
    train: networkTrainer('NeuralNetworkGPU', 4, XOR_OPTIONS),
    trainPlainly: networkTrainer('NeuralNetwork', 4, XOR_OPTIONS),
  },
  {
    ...onXor,
    name: 'brain-layers-xor',
    title: 'brain.js FeedForward, XOR, 2-4-1',
    train: feedForwardTrainer(4, { iterations: 400, learningRate: 0.01 }),
  },
];
