// Instantiates the WebAssembly module, and gives access to its functions and its memory.
'use strict';

const { TYPES_BY_ELEMENT } = require('../../base/element-types');
const { typedArrayClass } = require('../../base/objects');

/** @import { TypedArray } from '../../base/objects' */
/** @import { Host } from './host' */

// These tell src/web/escape.c how an attempt ended.
const RETURNED = 0;
const ESCAPED = 1;
const OVERFLOWED = 2;

// The module is linked for a memory with these limits, in pages of 64 KiB.
const MEMORY_LIMITS = { initial: 256, maximum: 32768 };

// In the binary, the memory's import ends with its name, its kind, and the flags that make it shared.
const SHARED_IMPORT = Array.from('memory\x02\x03', letter => letter.charCodeAt(0));
const UNSHARED_FLAGS = 1;

// A shorter array is copied sooner by `set` than by the host.
const LEAST_LENGTH_FOR_HOST = 1024;

/**
 * The functions that bindings/web/exports.txt lists. A structure is passed by its address.
 * @type {Record<string, (...values: any[]) => number>}
 */
const c = {};

/** Any call into C may replace these views. `elements` has one for each weft_element. */
const heap = {
  bytes: new Uint8Array(0), words: new Uint32Array(0), doubles: new Float64Array(0),
  elements: /** @type {TypedArray[]} */ ([]),
};

/** The parts of the instance. They are set by `instantiate`. */
const instance = /** @type {{ module: WebAssembly.Module, memory: WebAssembly.Memory, table: WebAssembly.Table,
  isShared: boolean }} */ ({});

/** @type {Host} */
let host;
/** @type {{ element: number, address: number, view: TypedArray | null }} */
let last = { element: 0, address: 0, view: null };

function viewMemory() {
  const { buffer } = instance.memory;
  heap.bytes = new Uint8Array(buffer);
  heap.words = new Uint32Array(buffer);
  heap.doubles = new Float64Array(buffer);
  heap.elements = TYPES_BY_ELEMENT.map(({ Type }) => new Type(buffer));
  last.view = null;
}

/**
 * @param {number} element A weft_element.
 * @param {number} address
 * @param {number} length
 */
function viewAt(element, address, length) {
  return new TYPES_BY_ELEMENT[element].Type(heap.bytes.buffer, address, length);
}

/**
 * Returns the same as `viewAt`. A run of small calls asks for one view again and again, and making it takes a while.
 * @type {typeof viewAt}
 */
function resultViewAt(element, address, length) {
  if (last.address !== address || last.element !== element || last.view?.length !== length) {
    last = { element, address, view: viewAt(element, address, length) };
  }
  return /** @type {TypedArray} */ (last.view);
}

/**
 * Copies an array to or from the module's memory, as `set` does.
 * @param {TypedArray} target
 * @param {TypedArray} source
 */
function copyArray(target, source, offset = 0) {
  const isLong = source.length >= LEAST_LENGTH_FOR_HOST && offset + source.length <= target.length;
  if (isLong && instance.isShared && host.copyShared && typedArrayClass(source) === typedArrayClass(target)) {
    host.copyShared(target, source, offset);
  } else {
    target.set(source, offset);
  }
}

/** @param {Uint8Array} bytes They are copied first, because a browser does not decode shared memory. */
function textOf(bytes) {
  return new host.codecs.TextDecoder().decode(bytes.slice());
}

/**
 * Returns the text up to a NUL.
 * @param {number} address
 */
function textAt(address) {
  return textOf(heap.bytes.subarray(address, heap.bytes.indexOf(0, address)));
}

/** @param {string} text */
function bytesOfText(text) {
  return new host.codecs.TextEncoder().encode(text);
}

/**
 * Writes as much of a text as fits, and a NUL.
 * @param {string} text
 * @param {number} address
 * @param {number} capacity
 */
function putText(text, address, capacity) {
  const bytes = new Uint8Array(capacity);
  new host.codecs.TextEncoder().encodeInto(text, bytes.subarray(0, -1));
  heap.bytes.set(bytes, address);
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

/** The only system calls that the C library makes: it reads the time, for a random seed, and the environment. */
const system = {
  /** @type {(clock: number, precision: bigint, address: number) => void} */
  clock_time_get(_clock, _precision, address) {
    const nanoseconds = Math.round((performance.timeOrigin + performance.now()) * 1e6);
    new BigInt64Array(heap.bytes.buffer, address, 1)[0] = BigInt(nanoseconds);
  },

  /** @type {(count: number, size: number) => void} */
  environ_sizes_get(count, size) {
    heap.words[count / 4] = host.environment.length;
    heap.words[size / 4] = bytesOfText(host.environment.join('\0')).length + 1;
  },

  /** @type {(list: number, address: number) => void} */
  environ_get(list, address) {
    host.environment.forEach((variable, index) => {
      const bytes = bytesOfText(`${variable}\0`);
      heap.bytes.set(bytes, heap.words[list / 4 + index] = address);
      address += bytes.length;
    });
  },
};

/** Returns memory that workers can share, or null if there can be none, or the system has no room to reserve it all. */
function createSharedMemory() {
  try {
    return host.coreCount > 1 ? new WebAssembly.Memory({ ...MEMORY_LIMITS, shared: true }) : null;
  } catch {
    return null;
  }
}

function createPlainMemory() {
  try {
    return new WebAssembly.Memory(MEMORY_LIMITS);
  } catch (cause) {
    const message = 'The system refuses address space for a WebAssembly memory. Is it limited, as by ulimit -v?';
    throw Object.assign(new Error(message, { cause }), { code: 'WEFT_ERROR_MEMORY' });
  }
}

/** @param {Uint8Array} binary It is changed to import a memory that is not shared. */
function unshare(binary) {
  const start = binary.findIndex((_, at) => SHARED_IMPORT.every((byte, index) => binary[at + index] === byte));
  binary[start + SHARED_IMPORT.length - 1] = UNSHARED_FLAGS;
}

/**
 * @param {Host} givenHost
 * @param {(binary: Uint8Array) => WebAssembly.Module} compile
 * @param {Record<string, Record<string, Function>>} imports
 */
function instantiate(givenHost, compile, imports) {
  host = givenHost;
  const binary = host.readBinary();
  const shared = createSharedMemory();
  if (!shared) unshare(binary);
  instance.module = compile(binary);
  instance.memory = shared ?? createPlainMemory();
  instance.isShared = Boolean(shared);
  const { exports } = new WebAssembly.Instance(instance.module, {
    ...imports,
    escape,
    wasi_snapshot_preview1: system,
    host: {
      cores: () => (shared ? host.coreCount : 0),
      milliseconds: () => performance.now(),
      /** @type {(address: number, capacity: number) => void} */
      remark: (address, capacity) => putText(host.remark, address, capacity),
    },
    env: { memory: instance.memory, emscripten_notify_memory_growth: viewMemory },
  });
  Object.setPrototypeOf(c, { ...exports }); // V8 can inline the calls to the functions of a prototype.
  instance.table = /** @type {WebAssembly.Table} */ (exports.__indirect_function_table);
  viewMemory();
  c._initialize();
}

module.exports = {
  bytesOfText, c, copyArray, heap, instance, instantiate, putText, resultViewAt, textAt, textOf, viewAt,
};
