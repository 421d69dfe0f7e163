// Instantiates the modules that src/web/machine_code.c makes for kernels, and puts their entries in the engine's table
// of functions.
'use strict';

const { c, heap, instance, putText } = require('./instance');

// A module has at most this many entries.
const SLOTS_A_MODULE = 5;

/** @type {number[]} The first slot of each group that is not in use. */
const freeSlots = [];

const kernelImports = {
  /** @type {(binary: number, bytes: number, reason: number, capacity: number) => number} */
  load(binary, bytes, reason, capacity) {
    const { memory, table } = instance;
    try {
      const module = new WebAssembly.Module(heap.bytes.slice(binary, binary + bytes));
      const { exports } = new WebAssembly.Instance(module, { engine: { memory, math: c.weft_web_math } });
      const first = freeSlots.pop() ?? table.grow(SLOTS_A_MODULE);
      Object.values(exports).forEach((entry, index) => table.set(first + index, entry));
      return first;
    } catch (error) {
      putText(String(error), reason, capacity);
      return 0;
    }
  },

  /** @param {number} first */
  unload(first) {
    for (let index = 0; index < SLOTS_A_MODULE; index++) instance.table.set(first + index, null);
    freeSlots.push(first);
  },

  /** Only a worker calls this, and workers.js has its own. */
  share() {},

  isMemoryShared: () => instance.isShared,
};

module.exports = { kernelImports };
