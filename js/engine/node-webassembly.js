// Creates the engine for Node where there is no addon, from the WebAssembly build.
'use strict';

const { readFileSync } = require('node:fs');
const os = require('node:os');

const { createEngine } = require('./web/engine');

/** @import { Host } from './web/host' */

const VARIABLES = ['WEFT_DISABLE', 'WEFT_THREADS'];

/**
 * The worker gets none of the program's options or environment, which could have it preload the program's modules.
 * @type {Host['startWorker']}
 */
function startWorker(text, data, onEnd) {
  const { Worker } = require('node:worker_threads');
  const script = `(${text})(require('node:worker_threads').workerData)`;
  const worker = new Worker(script, { eval: true, workerData: data, execArgv: [], env: {} });
  worker.on('error', onEnd).on('exit', onEnd).unref();
  return worker;
}

/**
 * @param {string} binary The path of the engine's WebAssembly.
 * @param {string} reason Why there is no addon.
 * @param {Pick<Host, 'allocate' | 'warn'>} shared What the addon's engine does in the same way.
 */
function createNodeEngine(binary, reason, { allocate, warn }) {
  const { env } = process;
  return createEngine({
    isInBrowser: false,
    defaultDevice: env.WEFT_DEVICE || 'cpu',
    readBinary: () => readFileSync(binary),
    environment: VARIABLES.filter(name => env[name]).map(name => `${name}=${env[name]}`),
    remark: reason,
    coreCount: Number(env.WEFT_THREADS) || (os.availableParallelism?.() ?? os.cpus().length),
    mayBlock: true,
    startWorker,
    // Under jsdom none of these is a global.
    codecs: require('node:util'),
    defer: require('node:timers').setImmediate,
    allocate,
    warn,
  });
}

module.exports = { createNodeEngine };
