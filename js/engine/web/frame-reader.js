// Decodes the frames of js/engine/frame.js into weft.h's structures. WebAssembly can reach only its own memory, so
// arrays are copied into it, and results are copied back.
'use strict';

const { TYPES_BY_ELEMENT, elementTypeOf, elementTypeOfClass } = require('../../base/element-types');
const { KINDS } = require('../codes');
const { DeferredArray } = require('../deferred-array');
const { Arena } = require('./arena');
const { c, copyArray, heap, instance, resultViewAt, viewAt } = require('./instance');
const { pixelsOfPicture } = require('./pictures');
const { fillWithBuffer, slotAt } = require('./slots');
const { uploadPictures } = require('./uploads');
const { WrittenBlocks } = require('./written-blocks');

/** @import { TypedArray } from '../../base/objects' */
/** @import { Message } from '../types' */
/** @import { Slot } from './slots' */
/** @import { Device } from './types' */

// bindings/web/glue.c checks these sizes and offsets at compile time.
const VALUE_BYTES = 48;
const ARRAY_BYTES = 40;
const CONTENTS_OFFSET = 8;

// These are the indices of a weft_array's members among its words.
const DATA = 0;
const ELEMENT = 1;
const RANK = 2;
const WIDTH = 3;
const HEIGHT = 4;
const DEPTH = 5;
const ROW_STRIDE = 6;
const PLANE_STRIDE = 7;
const COMPONENTS = 8;
const FLAGS = 9;

// V8 copies to and from shared memory a byte at a time, unless both ends are equally far past a multiple of this.
const WORD_BYTES = 8;
const LEAST_BYTES_TO_ALIGN = 1024;

/**
 * Returns how many elements lie from an array's first to its last.
 * @param {number} array The address of a weft_array.
 */
function extentOf(array) {
  const { words } = heap;
  const at = array >> 2;
  const height = words[at + HEIGHT], depth = words[at + DEPTH];
  const row = words[at + WIDTH] * words[at + COMPONENTS];
  const rowStride = words[at + ROW_STRIDE] || row;
  const planeStride = words[at + PLANE_STRIDE] || height * rowStride;
  return row && height && depth && (depth - 1) * planeStride + (height - 1) * rowStride + row;
}

/**
 * @param {TypedArray} data
 * @param {number} length
 */
function leadingPart(data, length) {
  if (data.length >= length) return data.length === length ? data : data.subarray(0, length);
  throw new TypeError('an array is shorter than its shape; was its buffer detached or resized?');
}

/** @type {Reader | null} The last reader that was released. */
let spare = null;

/**
 * Copies an array into the module's memory. A getter that calls a kernel may make that grow, which empties a view.
 * @param {DeferredArray} array
 * @param {number} element
 * @param {number} address
 */
function fillFrom(array, element, address) {
  let view = viewAt(element, address, array.length);
  array.copyTo((row, offset) => {
    if (view.length === 0) view = viewAt(element, address, array.length);
    copyArray(view, row, offset);
  });
}

/** A small call takes under a microsecond, so a reader is used again and makes no garbage of its own. */
class Reader {
  /** The number of the last task that writes any of the buffers read. */
  writer = 0;
  /** Whether arrays are copied into buffers, which outlast the call. */
  copiesToBuffers = false;
  /** The size of those buffers. */
  copiedBytes = 0;
  /** Whether arrays are given memory and no contents, which is all that compiling needs. */
  skipsData = false;
  /** @type {WrittenBlocks | null} */
  written = null;
  /** Holds all that is read, until `release`. */
  arena = /** @type {Arena} */ (/** @type {unknown} */ (null));

  /** @type {Float64Array} */
  #fields = new Float64Array(0);
  /** @type {Uint8Array} */
  #bytes = new Uint8Array(0);
  /** @type {any[]} */
  #objects = [];
  #field = 0;
  #object = 0;
  /** @type {Device | null} The device of the first handle in the frame. */
  #device = null;
  /** @type {(TypedArray | Slot)[]} Where each result goes. */
  #destinations = [];
  /** The address of the results' weft_values. */
  #results = 0;

  /** @param {Message} frame */
  static acquire({ fields, bytes, objects, writes }) {
    const arena = Arena.acquire();
    const reader = spare ?? new Reader();
    spare = null;
    reader.#fields = fields;
    reader.#bytes = bytes;
    reader.#objects = objects;
    reader.arena = arena;
    reader.written = writes && new WrittenBlocks(writes.blocks);
    return reader;
  }

  release() {
    this.arena.release();
    this.writer = this.copiedBytes = this.#field = this.#object = 0;
    this.copiesToBuffers = this.skipsData = false;
    this.#device = this.written = null;
    while (this.#destinations.length > 0) this.#destinations.pop();
    spare = this;
  }

  count() {
    return this.#fields[this.#field++];
  }

  /**
   * @param {Slot['kind']} kind
   * @param {Slot['kind']} [otherKind]
   */
  slot(kind, otherKind) {
    const slot = slotAt(this.count(), kind, otherKind);
    this.#device ??= slot.device;
    return slot;
  }

  text() {
    return this.arena.text(this.#objects[this.#object++]);
  }

  /** Reads a grid as a weft_array with no data, and returns the address of that. */
  grid(array = this.arena.take(ARRAY_BYTES)) {
    const { words } = heap;
    const at = array >> 2;
    words[at + DATA] = words[at + ROW_STRIDE] = words[at + PLANE_STRIDE] = 0;
    words[at + RANK] = this.count();
    words[at + WIDTH] = this.count();
    words[at + HEIGHT] = this.count();
    words[at + DEPTH] = this.count();
    words[at + COMPONENTS] = this.count();
    words[at + FLAGS] = this.count();
    words[at + ELEMENT] = this.count();
    return array;
  }

  /** Reads a grid with its strides and data. */
  array(array = this.arena.take(ARRAY_BYTES)) {
    this.grid(array);
    heap.words[(array >> 2) + ROW_STRIDE] = this.count();
    heap.words[(array >> 2) + PLANE_STRIDE] = this.count();
    this.#readData(array, extentOf(array));
    return array;
  }

  /** Reads a list or a record, and returns its count and the addresses of its values and names. */
  items() {
    const address = this.arena.take(VALUE_BYTES);
    this.#readValue(address);
    const { words } = heap;
    const at = address + CONTENTS_OFFSET >> 2;
    return { count: words[at], values: words[at + 1], names: words[at + 2] };
  }

  /**
   * Reads the destinations of the results, and returns the address of their weft_values.
   * @param {number} count
   */
  results(count) {
    const first = this.#results = this.arena.take(count * VALUE_BYTES);
    for (let index = 0; index < count; index++) this.#readResult(first + index * VALUE_BYTES);
    return first;
  }

  /**
   * Gives each buffer among the results to its handle, once the engine has accepted the call.
   * @param {number} writer The number of the task that is to fill them, or 0.
   */
  keepBuffers(writer) {
    for (let index = 0; index < this.#destinations.length; index++) {
      const slot = this.#destinations[index];
      if (ArrayBuffer.isView(slot)) continue;
      const buffer = heap.words[this.#results + index * VALUE_BYTES + CONTENTS_OFFSET >> 2];
      if (slot.address !== buffer) fillWithBuffer(slot, buffer, this.#device);
      slot.writer = writer;
    }
  }

  copyResults() {
    for (let index = 0; index < this.#destinations.length; index++) {
      const target = this.#destinations[index];
      if (!ArrayBuffer.isView(target)) continue;
      const at = this.#results + index * VALUE_BYTES + CONTENTS_OFFSET >> 2;
      copyArray(target, resultViewAt(heap.words[at + ELEMENT], heap.words[at + DATA], target.length));
    }
  }

  /**
   * @param {typeof c.weft_buffer_create} create
   * @param {number} array
   */
  makeBuffer(create, array) {
    const { arena } = this;
    const device = /** @type {Device} */ (this.#device);
    return arena.hold(arena.made(create(device.address, array, arena.out, arena.error)));
  }

  /**
   * Gives a weft_array new memory, and returns the address of that.
   * @param {number} array
   * @param {number} bytes
   * @param {TypedArray} [counterpart] What the memory is to be copied from or to.
   */
  #allocate(array, bytes, counterpart) {
    const isWorthAligning = counterpart && bytes >= LEAST_BYTES_TO_ALIGN && instance.isShared;
    const skew = isWorthAligning ? counterpart.byteOffset % WORD_BYTES : 0;
    const data = this.arena.take(bytes + skew) + skew;
    return heap.words[(array >> 2) + DATA] = data;
  }

  /**
   * @param {number} array
   * @param {number} length
   */
  #readData(array, length) {
    /** @type {TypedArray | DeferredArray} */
    const given = this.#objects[this.#object++];
    const isDeferred = given instanceof DeferredArray;
    const { element, Type } = isDeferred ? elementTypeOfClass(given.Type) : elementTypeOf(given);
    const part = isDeferred ? undefined : leadingPart(given, length);
    const block = part && !this.skipsData && this.written?.find(part);
    heap.words[(array >> 2) + ELEMENT] = element;
    if (block && block.address) return void (heap.words[(array >> 2) + DATA] = block.address);
    const data = this.#allocate(array, (part ?? given).length * Type.BYTES_PER_ELEMENT, part);
    if (block) block.address = data;
    if (this.skipsData || length === 0) return;
    if (part) copyArray(heap.elements[element], part, data / Type.BYTES_PER_ELEMENT);
    else fillFrom(/** @type {DeferredArray} */ (given), element, data);
  }

  /**
   * @param {number} address The address of a weft_value.
   * @param {number} kind
   * @param {number} word The first word of its contents.
   */
  #put(address, kind, word) {
    heap.words[address >> 2] = kind;
    heap.words[address + CONTENTS_OFFSET >> 2] = word;
  }

  /** @param {number} address The address of a weft_value whose contents are a weft_array. */
  #finishArray(address) {
    heap.words[address >> 2] = KINDS.ARRAY;
    if (!this.copiesToBuffers) return;
    const buffer = this.makeBuffer(c.weft_buffer_create, address + CONTENTS_OFFSET);
    this.copiedBytes += c.weft_buffer_bytes(buffer);
    this.#put(address, KINDS.BUFFER, buffer);
  }

  /** @param {number} address */
  #readValue(address) {
    const kind = heap.words[address >> 2] = this.count();
    const contents = address + CONTENTS_OFFSET;
    switch (kind) {
      case KINDS.NUMBER:
        heap.doubles[contents >> 3] = this.count();
        return;
      case KINDS.TYPED_ARRAY:
        this.#readTypedArray(contents);
        return this.#finishArray(address);
      case KINDS.BUFFER: {
        const slot = this.slot('buffer');
        this.writer = Math.max(this.writer, slot.writer);
        return this.#put(address, kind, slot.address);
      }
      case KINDS.LIST:
      case KINDS.RECORD:
      case KINDS.IRREGULAR:
      case KINDS.COLUMNS:
        return this.#readItems(contents, kind);
      case KINDS.ARRAY:
        this.array(contents);
        return this.#finishArray(address);
      case KINDS.PICTURES:
        return this.#readPictures(address);
      case KINDS.NULL:
      case KINDS.UNDEFINED:
      case KINDS.OPAQUE:
        return;
      default:
        return this.#put(address, kind, this.count());
    }
  }

  /** @param {number} array */
  #readTypedArray(array) {
    const { words } = heap;
    const at = array >> 2;
    const length = words[at + WIDTH] = this.count();
    words[at + RANK] = words[at + HEIGHT] = words[at + DEPTH] = words[at + COMPONENTS] = 1;
    words[at + ROW_STRIDE] = words[at + PLANE_STRIDE] = 0;
    words[at + FLAGS] = this.count();
    this.#readData(array, length);
  }

  /**
   * @param {number} contents
   * @param {number} kind
   */
  #readItems(contents, kind) {
    const count = this.count();
    const names = kind === KINDS.RECORD ? this.#readNames(count) : 0;
    const values = this.arena.take(count * VALUE_BYTES);
    for (let index = 0; index < count; index++) this.#readValue(values + index * VALUE_BYTES);
    const { words } = heap;
    words[contents >> 2] = count;
    words[(contents >> 2) + 1] = values;
    words[(contents >> 2) + 2] = names;
  }

  /** @param {number} count */
  #readNames(count) {
    const names = this.arena.take(4 * count);
    for (let index = 0; index < count; index++) {
      const name = this.#readName();
      heap.words[(names >> 2) + index] = name;
    }
    return names;
  }

  #readName() {
    const bytes = WORD_BYTES * this.count();
    if (bytes === 0) return this.text();
    const address = this.arena.take(bytes), first = WORD_BYTES * this.#field;
    for (let at = 0; at < bytes; at++) heap.bytes[address + at] = this.#bytes[first + at];
    this.#field += bytes / WORD_BYTES;
    return address;
  }

  /** @param {number} address */
  #readPictures(address) {
    const array = this.grid(address + CONTENTS_OFFSET);
    const bytes = extentOf(array);
    /** @type {any[]} */
    const pictures = this.#objects[this.#object++];
    const screen = this.#device?.screen;
    const glDevice = screen?.find(true);
    if (screen && glDevice && !glDevice.isLost && !this.skipsData && bytes > 0) {
      const image = this.makeBuffer(c.weft_buffer_allocate, array);
      const isUploaded = uploadPictures(pictures, image, glDevice, screen.isOptional, this.arena);
      if (isUploaded) return this.#put(address, KINDS.BUFFER, image);
    }
    const data = this.#allocate(array, bytes);
    for (let z = 0; z < pictures.length && !this.skipsData; z++) {
      heap.bytes.set(pixelsOfPicture(pictures[z]).data, data + z * bytes / pictures.length);
    }
    return this.#finishArray(address);
  }

  /** @param {number} address */
  #readResult(address) {
    const kind = this.count();
    if (kind === KINDS.BUFFER) return this.#put(address, kind, this.#readResultBuffer());
    const array = this.grid(address + CONTENTS_OFFSET);
    if (kind === KINDS.UNDEFINED) {
      this.#destinations.push(new Float32Array(0));
      return this.#put(address, KINDS.ARRAY, 0);
    }
    const given = this.#objects[this.#object++];
    const length = extentOf(array);
    const { Type } = TYPES_BY_ELEMENT[heap.words[(array >> 2) + ELEMENT]];
    const target = kind === KINDS.ARRAY ? new Type(given, 0, length) : leadingPart(given, length);
    this.#destinations.push(target);
    this.#put(address, KINDS.ARRAY, this.#allocate(array, length * Type.BYTES_PER_ELEMENT, target));
  }

  /** Reads a result that is a buffer. The engine decides whether the slot's present buffer can be overwritten. */
  #readResultBuffer() {
    const { arena } = this;
    const slot = this.slot('empty', 'buffer');
    const { address } = /** @type {Device} */ (this.#device);
    this.#destinations.push(slot);
    return arena.hold(arena.made(c.weft_buffer_reuse(address, this.grid(), slot.address, arena.out, arena.error)));
  }
}

/** The fields of a weft_array that describe a result of a plan. */
const LAYOUT = [ELEMENT, RANK, WIDTH, HEIGHT, DEPTH, COMPONENTS];

module.exports = { ARRAY_BYTES, COMPONENTS, LAYOUT, Reader, VALUE_BYTES };
