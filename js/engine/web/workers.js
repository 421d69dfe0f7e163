// Starts and ends the workers of src/web/pool.c.
'use strict';

const { c, instance } = require('./instance');

/** @import { Host, HostWorker } from './host' */

// A worker calls this function once, with what `start` gives it. It is text, so that no bundler or coverage tool
// changes it. The engine's other imports are left to throw, since a worker only runs kernels.
const WORKER_FUNCTION = `({ module, memory, record, stackTop }) => {
  const imports = {};
  const serials = [];
  for (const { module: group, name } of WebAssembly.Module.imports(module)) {
    (imports[group] ??= {})[name] = () => { throw new Error(name); };
  }
  imports.env.memory = memory;
  imports.host.milliseconds = () => performance.now();
  imports.kernels.share = (serial, first, binary, bytes) => {
    if (serials[first] === serial) return;
    const table = c.__indirect_function_table;
    const kernel = new WebAssembly.Module(new Uint8Array(memory.buffer, binary, bytes).slice());
    const { exports } = new WebAssembly.Instance(kernel, { engine: { memory, math: c.weft_web_math } });
    const entries = Object.values(exports);
    table.grow(Math.max(first + entries.length - table.length, 0));
    entries.forEach((entry, index) => table.set(first + index, entry));
    serials[first] = serial;
  };
  const c = new WebAssembly.Instance(module, imports).exports;
  const fail = () => c.weft_web_note_failure(record);
  globalThis.process?.on('exit', fail);
  c.stackRestore(stackTop);
  try {
    c.weft_web_serve(record);
  } catch {
    fail();
  }
}`;

/** @param {Host} host */
function workerImports(host) {
  /** @type {Map<number, HostWorker>} The workers, by the addresses of their records. */
  const workers = new Map();
  return {
    /** @type {(record: number, stackTop: number) => boolean} */
    start(record, stackTop) {
      const { module, memory } = instance;
      try {
        const onEnd = () => c.weft_web_note_failure(record);
        workers.set(record, host.startWorker(WORKER_FUNCTION, { module, memory, record, stackTop }, onEnd));
        return true;
      } catch {
        return false;
      }
    },

    /** @param {number} record */
    terminate(record) {
      workers.get(record)?.terminate();
      workers.delete(record);
    },

    mayBlock: () => host.mayBlock,
  };
}

module.exports = { workerImports };
