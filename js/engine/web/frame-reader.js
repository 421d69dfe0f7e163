// Decodes the frames of js/engine/frame.js into weft.h's structures. WebAssembly can reach only its own memory, so
// arrays are copied into it, and results are copied back.
'use strict';

const { TYPES_BY_ELEMENT, elementTypeOf } = require('../../base/element-types');
const { KINDS } = require('../codes');
const { c, heap, viewAt } = require('./instance');
const { pixelsOfPicture } = require('./pictures');
const { fillWithBuffer, slotAt } = require('./slots');
const { uploadPictures } = require('./uploads');

/** @import { TypedArray } from '../../base/objects' */
/** @import { Message } from '../types' */
/** @import { Arena } from './arena' */
/** @import { Slot } from './slots' */
/** @import { Device } from './types' */

/** @typedef {number[]} Words The 32-bit words of a weft_array. */

// bindings/web/glue.c checks these sizes and offsets at compile time.
const VALUE_BYTES = 48;
const ARRAY_BYTES = 40;
const CONTENTS_OFFSET = 8;

// These are the indices of a weft_array's members among its words.
const DATA = 0;
const ELEMENT = 1;
const WIDTH = 3;
const ROW_STRIDE = 6;
const PLANE_STRIDE = 7;
const COMPONENTS = 8;

/**
 * Returns how many elements lie from an array's first to its last.
 * @param {Words} array
 */
function extentOf(array) {
  const [width, height, depth] = array.slice(WIDTH);
  const row = width * array[COMPONENTS];
  const rowStride = array[ROW_STRIDE] || row;
  const planeStride = array[PLANE_STRIDE] || height * rowStride;
  return width && height && depth && (depth - 1) * planeStride + (height - 1) * rowStride + row;
}

/**
 * @param {TypedArray} data
 * @param {number} length
 */
function leadingPart(data, length) {
  if (data.length >= length) return data.length === length ? data : data.subarray(0, length);
  throw new TypeError('an array is shorter than its shape; was its buffer detached or resized?');
}

class Reader {
  /** The number of the last task that writes any of the buffers read. */
  writer = 0;
  /** Whether arrays are copied into buffers, which outlast the call. */
  copiesToBuffers = false;
  /** The size of those buffers. */
  copiedBytes = 0;
  /** Whether arrays are given memory and no contents, which is all that compiling needs. */
  skipsData = false;

  #fields;
  #objects;
  #field = 0;
  #object = 0;
  #arena;
  /** @type {Device | null} The device of the first handle in the frame. */
  #device = null;
  /** @type {{ target: TypedArray, array: Words }[]} */
  #arrayResults = [];
  /** @type {{ slot: Slot, buffer: number }[]} */
  #bufferResults = [];

  /**
   * @param {Message} frame
   * @param {Arena} arena
   */
  constructor({ buffer, objects }, arena) {
    this.#fields = new Float64Array(buffer);
    this.#objects = objects;
    this.#arena = arena;
  }

  count() {
    return this.#fields[this.#field++];
  }

  /** @param {Slot['kind'][]} kinds */
  slot(...kinds) {
    const slot = slotAt(this.count(), ...kinds);
    this.#device ??= slot.device;
    return slot;
  }

  text() {
    return this.#arena.text(this.#nextObject());
  }

  /** @returns {Words} */
  grid() {
    const [rank, x, y, z, components, flags, element] = this.#fields.subarray(this.#field, this.#field += 7);
    return [0, element, rank, x, y, z, 0, 0, components, flags];
  }

  /** Reads a grid with its strides and data. */
  array() {
    const array = this.grid();
    array[ROW_STRIDE] = this.count();
    array[PLANE_STRIDE] = this.count();
    return this.#withData(array, this.#nextObject());
  }

  /** Reads a value, and returns the address of its weft_value. */
  value() {
    const address = this.#arena.take(VALUE_BYTES);
    this.#readValue(address);
    return address;
  }

  /** Reads a list or a record, and returns its count and the addresses of its values and names. */
  items() {
    const contents = this.value() + CONTENTS_OFFSET;
    const [count, values, names] = heap.words.subarray(contents / 4);
    return { count, values, names };
  }

  /**
   * Reads the destinations of the results, and returns the address of their weft_values.
   * @param {number} count
   */
  results(count) {
    const first = this.#arena.take(count * VALUE_BYTES);
    for (let index = 0; index < count; index++) this.#readResult(first + index * VALUE_BYTES);
    return first;
  }

  /**
   * Gives each buffer among the results to its handle, once the engine has accepted the call.
   * @param {number} writer The number of the task that is to fill them, or 0.
   */
  keepBuffers(writer) {
    for (const { slot, buffer } of this.#bufferResults) {
      if (slot.address !== buffer) fillWithBuffer(slot, buffer, this.#device);
      slot.writer = writer;
    }
  }

  copyResults() {
    for (const { target, array } of this.#arrayResults) target.set(viewAt(array[ELEMENT], array[DATA], target.length));
  }

  /** @returns {any} */
  #nextObject() {
    return this.#objects[this.#object++];
  }

  /** @param {Words} array Its data pointer is set to new memory for its extent. */
  #allocate(array) {
    array[DATA] = this.#arena.take(extentOf(array) * TYPES_BY_ELEMENT[array[ELEMENT]].Type.BYTES_PER_ELEMENT);
    return viewAt(array[ELEMENT], array[DATA], extentOf(array));
  }

  /**
   * @param {Words} array
   * @param {TypedArray} data
   */
  #withData(array, data) {
    array[ELEMENT] = elementTypeOf(data).element;
    const part = leadingPart(data, extentOf(array));
    const copy = this.#allocate(array);
    if (!this.skipsData && copy.length > 0) copy.set(part);
    return array;
  }

  /**
   * @param {typeof c.weft_buffer_create} create
   * @param {Words} array
   */
  makeBuffer(create, array) {
    const arena = this.#arena;
    const device = /** @type {Device} */ (this.#device);
    return arena.hold(arena.made(create(device.address, arena.words(array), arena.out, arena.error)));
  }

  /**
   * @param {number} address The address of a weft_value.
   * @param {number} kind
   * @param {number[]} words
   */
  #put(address, kind, words) {
    heap.words[address / 4] = kind;
    heap.words.set(words, (address + CONTENTS_OFFSET) / 4);
  }

  /**
   * @param {number} address
   * @param {Words} array
   */
  #putArray(address, array) {
    if (!this.copiesToBuffers) return this.#put(address, KINDS.ARRAY, array);
    const buffer = this.makeBuffer(c.weft_buffer_create, array);
    this.copiedBytes += c.weft_buffer_bytes(buffer);
    this.#put(address, KINDS.BUFFER, [buffer]);
  }

  /** @param {number} address */
  #readValue(address) {
    const kind = this.count();
    switch (kind) {
      case KINDS.NUMBER:
        heap.doubles[(address + CONTENTS_OFFSET) / 8] = this.count();
        return this.#put(address, kind, []);
      case KINDS.ARRAY:
        return this.#putArray(address, this.array());
      case KINDS.TYPED_ARRAY: {
        const array = [0, 0, 1, this.count(), 1, 1, 0, 0, 1, this.count()];
        return this.#putArray(address, this.#withData(array, this.#nextObject()));
      }
      case KINDS.PICTURES:
        return this.#readPictures(address);
      case KINDS.BUFFER: {
        const slot = this.slot('buffer');
        this.writer = Math.max(this.writer, slot.writer);
        return this.#put(address, kind, [slot.address]);
      }
      case KINDS.RECORD:
      case KINDS.LIST:
      case KINDS.IRREGULAR:
      case KINDS.COLUMNS:
        return this.#readItems(address, kind);
      case KINDS.NULL:
      case KINDS.UNDEFINED:
      case KINDS.OPAQUE:
        return this.#put(address, kind, []);
      default:
        return this.#put(address, kind, [this.count()]);
    }
  }

  /**
   * @param {number} address
   * @param {number} kind
   */
  #readItems(address, kind) {
    const count = this.count();
    const names = kind === KINDS.RECORD ? this.#arena.words(Array.from({ length: count }, () => this.text())) : 0;
    const values = this.#arena.take(count * VALUE_BYTES);
    for (let index = 0; index < count; index++) this.#readValue(values + index * VALUE_BYTES);
    this.#put(address, kind, [count, values, names]);
  }

  /** @param {number} address */
  #readPictures(address) {
    const array = this.grid();
    /** @type {any[]} */
    const pictures = this.#nextObject();
    const glDevice = this.#device?.screen?.glDevice;
    if (glDevice && !this.skipsData && extentOf(array) > 0) {
      const image = this.makeBuffer(c.weft_buffer_allocate, array);
      if (uploadPictures(pictures, image, glDevice, this.#arena)) return this.#put(address, KINDS.BUFFER, [image]);
    }
    const pixels = this.#allocate(array);
    const planeBytes = pixels.length / pictures.length;
    if (!this.skipsData) pictures.forEach((picture, z) => pixels.set(pixelsOfPicture(picture).data, z * planeBytes));
    return this.#putArray(address, array);
  }

  /** @param {number} address */
  #readResult(address) {
    const kind = this.count();
    if (kind === KINDS.BUFFER) return this.#put(address, kind, [this.#readResultBuffer()]);
    const array = this.grid();
    const given = this.#nextObject();
    const length = extentOf(array);
    const target = kind === KINDS.ARRAY ? new TYPES_BY_ELEMENT[array[ELEMENT]].Type(given, 0, length) : given;
    this.#arrayResults.push({ target: leadingPart(target, length), array });
    this.#allocate(array);
    return this.#put(address, KINDS.ARRAY, array);
  }

  /** Reads a result that is a buffer. The engine decides whether the slot's present buffer can be overwritten. */
  #readResultBuffer() {
    const slot = this.slot('empty', 'buffer');
    /** @type {typeof c.weft_buffer_allocate} */
    const reuse = (device, layout, out, error) => c.weft_buffer_reuse(device, layout, slot.address, out, error);
    const buffer = this.makeBuffer(reuse, this.grid());
    this.#bufferResults.push({ slot, buffer });
    return buffer;
  }
}

module.exports = { ARRAY_BYTES, COMPONENTS, Reader, VALUE_BYTES };
