// Instantiates the WebAssembly module, and gives access to its functions and its memory.
'use strict';

const { TYPES_BY_ELEMENT } = require('../../base/element-types');

/** @typedef {{ TextEncoder: new () => any, TextDecoder: new () => any }} Codecs */

// These tell src/web/escape.c how an attempt ended.
const RETURNED = 0;
const ESCAPED = 1;
const OVERFLOWED = 2;

const CLOCK_UNITS_A_MILLISECOND = 1e6;

/**
 * The functions that bindings/web/exports.txt lists. A structure is passed by its address.
 * @type {Record<string, (...values: any[]) => number>}
 */
const c = {};

/** Any call into C may replace these views. */
const heap = { bytes: new Uint8Array(0), words: new Uint32Array(0), doubles: new Float64Array(0) };

/** @type {WebAssembly.Memory} */
let memory;
/** @type {Codecs} */
let codecs;

function viewMemory() {
  heap.bytes = new Uint8Array(memory.buffer);
  heap.words = new Uint32Array(memory.buffer);
  heap.doubles = new Float64Array(memory.buffer);
}

/**
 * @param {number} element A weft_element.
 * @param {number} address
 * @param {number} length
 */
function viewAt(element, address, length) {
  return new TYPES_BY_ELEMENT[element].Type(heap.bytes.buffer, address, length);
}

/** @param {number} address */
function textAt(address) {
  return new codecs.TextDecoder().decode(heap.bytes.subarray(address, heap.bytes.indexOf(0, address)));
}

/** @param {string} text */
function bytesOfText(text) {
  return new codecs.TextEncoder().encode(text);
}

/**
 * Writes as much of a text as fits, and a NUL.
 * @param {string} text
 * @param {number} address
 * @param {number} capacity
 */
function putText(text, address, capacity) {
  const room = heap.bytes.subarray(address, address + capacity - 1);
  const { written } = new codecs.TextEncoder().encodeInto(text, room);
  heap.bytes[address + written] = 0;
}

const escape = {
  /** @param {number} address */
  attempt(address) {
    const top = c.stackSave();
    try {
      c.weft_web_work(address);
      return RETURNED;
    } catch (/** @type {any} */ thrown) {
      c.stackRestore(top);
      if (thrown === address) return ESCAPED;
      if (thrown.name === 'RangeError' || thrown.name === 'InternalError') return OVERFLOWED;
      throw thrown;
    }
  },

  /** @param {number} address */
  leave(address) {
    throw address;
  },
};

/** The only system calls that the C library makes: it reads the clock, and an empty environment. */
const system = {
  /** @type {(clock: number, precision: bigint, address: number) => void} */
  clock_time_get(_clock, _precision, address) {
    new BigInt64Array(memory.buffer, address, 1)[0] = BigInt(Math.round(performance.now() * CLOCK_UNITS_A_MILLISECOND));
  },

  /** @type {(count: number, bytes: number) => void} */
  environ_sizes_get(count, bytes) {
    heap.words[count / 4] = heap.words[bytes / 4] = 0;
  },

  environ_get() {},
};

/**
 * @param {WebAssembly.Module} module
 * @param {Codecs} hostCodecs
 * @param {Record<string, Record<string, Function>>} imports
 */
function instantiate(module, hostCodecs, imports) {
  codecs = hostCodecs;
  const { exports } = new WebAssembly.Instance(module, {
    ...imports, escape, wasi_snapshot_preview1: system, env: { emscripten_notify_memory_growth: viewMemory },
  });
  Object.assign(c, exports);
  memory = /** @type {WebAssembly.Memory} */ (exports.memory);
  viewMemory();
  c._initialize();
}

module.exports = { bytesOfText, c, heap, instantiate, putText, textAt, viewAt };
