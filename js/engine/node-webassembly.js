// Creates the engine for Node where there is no addon, from the WebAssembly build.
'use strict';

const os = require('node:os');

const { createEngine } = require('./web/engine');
const dawn = require('./webgpu/dawn');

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
 * V8 copies shared memory a word at a time, and Node's `fill` calls memcpy, which is up to four times as fast.
 * @type {NonNullable<Host['copyShared']>}
 */
function copyByFilling(target, { buffer, byteOffset, byteLength }, offset) {
  const start = target.byteOffset + offset * target.BYTES_PER_ELEMENT;
  Buffer.from(target.buffer, start, byteLength).fill(Buffer.from(buffer, byteOffset, byteLength));
}

/**
 * The engine's WebAssembly is text in a module, so that bundlers take it along.
 * @param {string} reason Why there is no addon.
 */
function loadBinary(reason) {
  try {
    // @ts-ignore: The file is there only once dist/ has been built.
    return Buffer.from(require('../../dist/binary.js'), 'base64');
  } catch (cause) {
    throw new Error(`${reason}, and dist/ has not been built. Run "npm run prepare" in the package's folder; it ` +
      'names any packages that it lacks', { cause });
  }
}

/**
 * @param {string} reason Why there is no addon.
 * @param {Pick<Host, 'allocate' | 'warn'>} shared What the addon's engine does in the same way.
 */
function createNodeEngine(reason, { allocate, warn }) {
  const { env } = process;
  const binary = loadBinary(reason);
  return createEngine({
    isInBrowser: false,
    defaultDevice: env.WEFT_DEVICE || 'cpu',
    readBinary: () => binary,
    environment: VARIABLES.filter(name => env[name]).map(name => `${name}=${env[name]}`),
    remark: reason,
    coreCount: Number(env.WEFT_THREADS) || (os.availableParallelism?.() ?? os.cpus().length),
    mayBlock: true,
    startWorker,
    webGpu: dawn,
    // Under jsdom none of these is a global.
    codecs: require('node:util'),
    defer: require('node:timers').setImmediate,
    allocate,
    // Other runtimes have a `fill` of their own.
    copyShared: process.versions.deno || process.versions.bun ? undefined : copyByFilling,
    warn,
  });
}

module.exports = { createNodeEngine };
