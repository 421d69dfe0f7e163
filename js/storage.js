'use strict';

const { ELEMENT_TYPES, elementTypeOf } = require('./elements');
const engine = require('./engine');
const { Frame } = require('./frame');

/** @import { ElementType } from './elements' */
/** @import { DeviceHandle, Handle } from './engine' */
/** @import { Layout } from './frame' */
/** @import { TypedArray } from './objects' */

/**
 * The grid of a result or a texture.
 * @typedef {object} CountedGrid
 * @property {number[]} sizes
 * @property {number} components
 * @property {number} flags
 * @property {ElementType} type
 * @property {number} elements
 * @property {'nested' | 'flat' | 'number'} shape What it is read back as. A vector's 'number' is a flat array.
 */

// A new handle costs as much as a small kernel call, so some are kept. So is a small buffer in one, which the
// engine fills again if it has the right shape.
const MAX_SPARE_HANDLES = 256;
const MAX_SPARE_ELEMENTS = 4096;

// Until there are this many spares, a handle is not taken from a buffer that another kernel may come back for.
const AMPLE_SPARE_HANDLES = 64;

/** @type {{ handle: Handle, grid: CountedGrid | null }[]} The grid is that of the buffer, or null for none. */
const spares = [];

/** @param {CountedGrid} grid */
function takeHandle(grid) {
  const wanted = grid.elements > MAX_SPARE_ELEMENTS ? null : grid;
  const last = spares.length - 1;
  let at = last;
  while (at >= 0 && spares[at].grid !== wanted && last - at < AMPLE_SPARE_HANDLES - 1) at--;
  if (at < 0) return engine.createHandle();
  const { handle } = spares[at];
  spares[at] = spares[last];
  spares.pop();
  return handle;
}

/**
 * Its contents are unspecified.
 * @param {Pick<CountedGrid, 'type' | 'elements'>} grid
 */
function freshArray({ type: { Type }, elements }) {
  return new Type(engine.allocate(elements * Type.BYTES_PER_ELEMENT));
}

/**
 * A copy of the start of an array, which does not keep the rest alive as a view would.
 * @param {TypedArray} data
 * @param {number} elements
 */
function trimmed(data, elements) {
  const copy = freshArray({ type: elementTypeOf(data), elements });
  copy.set(data.subarray(0, elements));
  return copy;
}

/**
 * A buffer in the engine, shared by textures and the kernel that wrote it. It is freed by the last `release`, or
 * failing that by the garbage collector.
 */
class Storage {
  /**
   * The fractions that were uploaded to it, before they were rounded to float32, for a call in float64 to read.
   * @type {Layout | null}
   */
  unrounded = null;
  /** @type {Handle | null} */
  #handle;
  #references = 1;
  /** Whether the buffer is promised to hold whole numbers, so that nothing may write to it. */
  #isPromised = false;
  #grid;

  /** @param {CountedGrid} grid It has no contents until it has been a result. */
  constructor(grid) {
    this.#handle = takeHandle(grid);
    this.#grid = grid;
  }

  /**
   * @param {DeviceHandle} device
   * @param {CountedGrid} grid
   * @param {Partial<Layout>} [contents] Its data, and where its layout is not the grid's. Without data, all is 0.
   */
  static filled(device, grid, contents) {
    const data = contents?.data;
    const storage = new Storage(grid);
    storage.#isPromised = (contents?.flags ?? grid.flags) !== grid.flags;
    Frame.use(frame => {
      frame.addHandle(device);
      frame.addHandle(storage.handle);
      if (data) {
        frame.addArray({ ...grid, rowStride: 0, planeStride: 0, ...contents, data });
      } else {
        frame.addCount(0);
        frame.addGrid(grid);
      }
      engine.createBuffer(frame);
    });
    return storage;
  }

  get references() {
    return this.#references;
  }

  get handle() {
    if (!this.#handle) throw new TypeError('the texture has been deleted');
    return this.#handle;
  }

  retain() {
    this.#references++;
    return this;
  }

  release() {
    if (--this.#references > 0) return;
    const { handle } = this;
    const isKept = spares.length < MAX_SPARE_HANDLES;
    const isEmptied = !isKept || this.#isPromised || this.#grid.elements > MAX_SPARE_ELEMENTS;
    if (isEmptied) engine.empty(handle);
    if (isKept) spares.push({ handle, grid: isEmptied ? null : this.#grid });
    this.#handle = null;
  }

  /** @param {Frame} frame */
  addAsInput(frame) {
    frame.addBuffer(this.handle);
    frame.isWide ||= this.#grid.type === ELEMENT_TYPES.float64;
    frame.isRounded ||= this.unrounded !== null;
  }

  /** @param {Frame} frame */
  addAsResult(frame) {
    this.unrounded = null;
    if (this.#isPromised) engine.empty(this.handle);
    this.#isPromised = false;
    frame.addBuffer(this.handle);
    frame.addGrid(this.#grid);
  }

  /** A fresh copy of the contents. */
  read() {
    const data = freshArray(this.#grid);
    engine.readBuffer(this.handle, data);
    return data;
  }
}

module.exports = { Storage, freshArray, trimmed };
