// Manages the engine buffers behind textures: it counts their references, and pools their handles.
'use strict';

const { elementTypeOf } = require('../base/element-types');
const { isWideElement } = require('../base/float64');
const engine = require('../engine');
const { Frame } = require('../engine/frame');

/** @import { TypedArray } from '../base/objects' */
/** @import { DeviceHandle, Handle, Layout, ResultGrid, WebGpuLink } from '../engine/types' */

// A new handle costs as much as a small kernel call, so released handles are pooled. A small buffer stays in its
// handle, and the engine reuses it if it has the right shape.
const MAX_SPARE_HANDLES = 256;
const MAX_SPARE_ELEMENTS = 4096;

// Until the pool is this large, a new handle is made in preference to evicting a buffer that another kernel may reuse.
const AMPLE_SPARE_HANDLES = 64;

// A loop that deletes what it replaces has only a few spare results of one kernel at a time.
const SHELVED_HANDLES = 4;

/**
 * @type {{ handle: Handle, grid: ResultGrid | null }[]} The pooled handles. `grid` describes the buffer in each, or is
 *   null if it has none.
 */
const spares = [];

/** @param {ResultGrid} grid */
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
 * @param {Handle} handle
 * @param {ResultGrid | null} grid That of its buffer, or null if the buffer must not be reused.
 */
function giveHandle(handle, grid) {
  const isKept = spares.length < MAX_SPARE_HANDLES;
  const isEmptied = !isKept || grid === null || grid.elements > MAX_SPARE_ELEMENTS;
  if (isEmptied) engine.empty(handle);
  if (isKept) spares.push({ handle, grid: isEmptied ? null : grid });
}

/**
 * Returns a typed array whose contents are unspecified.
 * @param {Pick<ResultGrid, 'type' | 'elements'>} grid
 */
function freshArray({ type: { Type }, elements }) {
  return new Type(engine.allocate(elements * Type.BYTES_PER_ELEMENT));
}

/**
 * Returns a copy of the start of an array, which does not keep the rest alive as a view would.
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
   * The uploaded fractions before they were rounded to float32, which a call in float64 reads instead.
   * @type {Layout | null}
   */
  unrounded = null;
  /** @type {(() => void) | null} It is set once the program shares the buffer's memory, which is then not reused. */
  onFree = null;
  /** Whether one of its references is that of the kernel whose latest result it is. */
  isLatestResult = false;
  /** @type {Handle | null} */
  #handle;
  #references = 1;
  /** Whether the buffer has the flag WEFT_ARRAY_WHOLES, so that it must not be reused for a result. */
  #isMarkedWhole = false;
  #shelf;

  /**
   * The storage has no contents until a kernel has written it.
   * @param {ResultGrid} grid
   * @param {Shelf | null} shelf Where its handle is taken from and given back to, in preference to the pool.
   */
  constructor(grid, shelf = null) {
    this.#handle = shelf?.handles.pop() ?? takeHandle(grid);
    this.#shelf = shelf;
    this.grid = grid;
  }

  /**
   * @param {DeviceHandle} device
   * @param {ResultGrid} grid
   * @param {Partial<Layout>} [contents] The data, and any details of its layout that differ from the grid's. Without
   *   data, the storage holds zeros.
   */
  static filled(device, grid, contents) {
    const data = contents?.data;
    const storage = new Storage(grid);
    storage.#isMarkedWhole = (contents?.flags ?? grid.flags) !== grid.flags;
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

  /** Whether more is known of the contents than their type. */
  get hasKnowledge() {
    return this.#isMarkedWhole || this.unrounded !== null;
  }

  /** Whether its texture may write to it, without changing what anything else holds or knows. */
  get isWritable() {
    return this.#references === 1 + Number(this.isLatestResult) && !this.hasKnowledge && !engine.isShared(this.handle);
  }

  get handle() {
    if (!this.#handle) throw new TypeError('the texture has been deleted');
    return this.#handle;
  }

  /** The number of its handle, or -1 once it has been freed. */
  get number() {
    return this.#handle === null ? -1 : this.#handle.number;
  }

  retain() {
    this.#references++;
    return this;
  }

  release() {
    if (--this.#references > 0) return;
    const { handle } = this;
    const shelf = this.#shelf, isReusable = this.onFree === null && !this.#isMarkedWhole;
    if (isReusable && shelf !== null && shelf.handles.length < shelf.capacity) shelf.handles.push(handle);
    else giveHandle(handle, isReusable ? this.grid : null);
    this.#handle = null;
    this.onFree?.();
  }

  /** @param {Frame} frame */
  addAsInput(frame) {
    frame.addBuffer(this.handle);
    frame.isWide ||= isWideElement(this.grid.type.Type.BYTES_PER_ELEMENT);
    frame.isRounded ||= this.unrounded !== null;
  }

  /** Drops what is known of the contents, which are about to be overwritten. */
  forgetContents() {
    this.unrounded = null;
    if (this.#isMarkedWhole) engine.empty(this.handle);
    this.#isMarkedWhole = false;
  }

  /** @param {Frame} frame */
  addAsResult(frame) {
    this.forgetContents();
    frame.addBuffer(this.handle);
    frame.addGrid(this.grid);
  }

  /** Returns a fresh copy of the contents. */
  read() {
    const data = freshArray(this.grid);
    engine.readBuffer(this.handle, data);
    return data;
  }

  /**
   * Returns a promise of a fresh copy of the contents that it has now.
   * @param {WebGpuLink | undefined} link That of the device which wrote them.
   */
  async fetch(link) {
    if (link?.holds(this.handle)) return link.fetch(this.handle, freshArray(this.grid));
    this.retain();
    return engine.whenReadable(this.handle, () => this.read()).finally(() => this.release());
  }
}

/** Keeps what the small textures of one result of a kernel use again and again, while the kernel gives them. */
class Shelf {
  /** @type {Handle[]} Released handles, whose buffers have the right shape. */
  handles = [];
  /** How many handles it may hold. It is 0 if the textures are large, or once it is closed. */
  capacity;
  /** @type {Storage | null} The storage that all cleared textures share. Whatever writes to one gives it another. */
  zeros = null;
  #grid;

  /** @param {ResultGrid} grid */
  constructor(grid) {
    this.#grid = grid;
    this.capacity = grid.elements > MAX_SPARE_ELEMENTS ? 0 : SHELVED_HANDLES;
  }

  /**
   * Returns a new reference to storage that holds zeros, or null if it keeps none. A program may write to a buffer of
   * WebGPU itself, so those are not shared.
   * @param {DeviceHandle} device
   */
  shareZeros(device) {
    if (this.capacity === 0 || device.link) return null;
    return (this.zeros ??= Storage.filled(device, this.#grid)).retain();
  }

  close() {
    this.capacity = 0;
    for (const handle of this.handles.splice(0)) giveHandle(handle, this.#grid);
    this.zeros?.release();
    this.zeros = null;
  }
}

module.exports = { Shelf, Storage, freshArray, trimmed };
