// Holds what a call into WebAssembly needs until it returns: temporary memory, buffer references, and a weft_error.
'use strict';

const { bytesOfText, c, heap, textAt } = require('./instance');

const STATUS_NAMES = ['', 'SOURCE', 'ARGUMENT', 'LIMIT', 'DEVICE', 'MEMORY', 'INTERNAL', 'STOPPED'];
const ERROR_BYTES = 1036;
const ERROR_MESSAGE_OFFSET = 12;
const OUT_OF_MEMORY = `Out of memory: Weft's WebAssembly build has 2 GiB for all the arrays and textures in use. A ` +
  'texture that is dropped without delete() is freed only some time after the program next yields';

// The first block is large enough for most calls.
const FIRST_BLOCK_BYTES = 8192;
const CACHE_LINE_BYTES = 64;

/**
 * Returns an error as the addon would throw it.
 * @param {string} name The name of a weft_status, without WEFT_ERROR_.
 * @param {string} message
 */
function failure(name, message) {
  return Object.assign(new Error(message), { code: `WEFT_ERROR_${name}` });
}

/** @param {number} bytes */
function allocate(bytes) {
  const address = bytes < 2 ** 31 && (c.malloc(bytes) || (c.weft_release_caches(), c.malloc(bytes)));
  if (!address) throw failure('MEMORY', OUT_OF_MEMORY);
  return address;
}

/** @type {Arena | null} The last arena that was released, with its first block. */
let spare = null;

class Arena {
  #firstBlock = allocate(FIRST_BLOCK_BYTES);
  /** @type {number[]} */
  #blocks = [];
  /** @type {number[]} */
  #buffers = [];

  /** The address of a weft_error. */
  error = this.#firstBlock;
  /** The address for a C function's output pointer. */
  out = this.error + ERROR_BYTES;
  #next = this.out + 4;

  static acquire() {
    const arena = spare ?? new Arena();
    spare = null;
    return arena;
  }

  /**
   * @template T
   * @param {(arena: Arena) => T} action
   */
  static use(action) {
    const arena = Arena.acquire();
    const top = c.stackSave();
    try {
      return action(arena);
    } finally {
      c.stackRestore(top); // An exception may have passed through C.
      arena.release();
    }
  }

  /**
   * Returns the address of memory whose contents are unspecified. A large block begins a cache line.
   * @param {number} bytes
   */
  take(bytes) {
    const start = this.#next;
    if (bytes <= this.#firstBlock + FIRST_BLOCK_BYTES - start) {
      this.#next = start + (bytes + 7 & -8);
      return start;
    }
    const block = allocate(bytes + CACHE_LINE_BYTES);
    this.#blocks.push(block);
    return block + CACHE_LINE_BYTES & -CACHE_LINE_BYTES;
  }

  /** @param {number[]} values */
  words(values) {
    const address = this.take(4 * values.length);
    heap.words.set(values, address / 4);
    return address;
  }

  /** @param {string | null} text */
  text(text) {
    if (text === null) return 0;
    if (text.includes('\0')) throw failure('ARGUMENT', 'source and names cannot hold a NUL character');
    const bytes = bytesOfText(`${text}\0`);
    const address = this.take(bytes.length);
    heap.bytes.set(bytes, address);
    return address;
  }

  /**
   * Takes over a reference to a buffer, and releases it with the arena.
   * @param {number} buffer
   */
  hold(buffer) {
    this.#buffers.push(buffer);
    return buffer;
  }

  /**
   * Throws the error of a call that has failed.
   * @param {number} status
   */
  check(status) {
    if (status === 0) return;
    const name = STATUS_NAMES[status];
    const message = textAt(this.error + ERROR_MESSAGE_OFFSET);
    const [, line, column] = heap.words.subarray(this.error / 4);
    const error = failure(name, message === 'Out of memory' ? OUT_OF_MEMORY : message);
    throw line > 0 ? Object.assign(error, { line, column }) : error;
  }

  /**
   * Returns what a call has put in `out`, unless it has failed.
   * @param {number} status
   */
  made(status) {
    this.check(status);
    return heap.words[this.out / 4];
  }

  releaseBuffers() {
    while (this.#buffers.length > 0) c.weft_buffer_release(this.#buffers.pop());
  }

  release() {
    this.releaseBuffers();
    while (this.#blocks.length > 0) c.free(this.#blocks.pop());
    this.#next = this.out + 4;
    if (spare) c.free(this.#firstBlock);
    spare ??= this;
  }
}

module.exports = { Arena, failure };
