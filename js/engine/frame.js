// A frame encodes one call to the engine, so that the call crosses into C only once. Its numbers, called fields, go in
// `buffer`, and everything else goes in `objects`.
//
//   item         fields                                       objects
//   handle       its number
//   grid         rank, x, y, z, components, flags, element
//   text                                                      the string
//   name         how many fields follow, with its ASCII bytes and a NUL; or 0 and a text
//
//   number       NUMBER, the number
//   boolean      BOOLEAN, 0 or 1
//   array        ARRAY, a grid, row stride, plane stride      its typed array, or with OF_ROWS one for each row
//   typed array  TYPED_ARRAY, its length, flags               itself
//   embedded     EMBEDDED, its length, flags, element, then its elements
//   pictures     PICTURES, a grid                             a list of the browser's pictures, one for each plane
//   buffer       BUFFER, a handle
//   record       RECORD, count, its names, then the values
//   list         LIST, count, then the values
//   irregular    IRREGULAR, count, then the items that weft.h lists
//   columns      COLUMNS, 1, then the item that weft.h describes
//   no data      NULL, UNDEFINED or OPAQUE
//   placeholder  PLAN_INPUT or PLAN_RESULT, the index
//
//   result       ARRAY, a grid                                the ArrayBuffer for its numbers
//                or TYPED_ARRAY, a grid                       the typed array
//                or an embedded array
//                or BUFFER, a handle, a grid
//                or UNDEFINED, a grid, if there is none
'use strict';

const { isWideElement, needsFloat64 } = require('../base/float64');
const engine = require('../engine');
const { KINDS, OF_ROWS } = require('./codes');
const { Scratch } = require('./scratch');

/** @import { TypedArray } from '../base/objects' */
/** @import { DeferredArray } from './deferred-array' */
/** @import { Grid, Handle, Layout, ResultGrid } from './types' */

/**
 * What follows the grids of a call that writes, as they are added. js/values/writes.js implements and describes it.
 * @typedef {object} Writes
 * @property {TypedArray[]} blocks
 * @property {() => void} restart
 * @property {(frame: Frame, value: unknown) => unknown} note
 * @property {(frame: Frame, value: unknown, vector: any) => boolean} add
 */

const {
  NUMBER, BOOLEAN, ARRAY, BUFFER, RECORD, LIST, PLAN_INPUT, PLAN_RESULT, IRREGULAR, COLUMNS, TYPED_ARRAY, PICTURES,
  EMBEDDED,
} = KINDS;

// A name of up to this length goes among the fields, where the engine reads it much sooner than a string.
const MAX_PACKED_LENGTH = 64;

// The addon takes longer to find where a typed array lies than JavaScript takes to copy this much of it.
const MAX_EMBEDDED_BYTES = 1024;

/**
 * Returns whether an array is better copied to or from a frame than given to the engine.
 * @param {ResultGrid} grid
 */
function isWorthEmbedding({ type, elements }) {
  return !engine.copiesArrays && elements * type.Type.BYTES_PER_ELEMENT <= MAX_EMBEDDED_BYTES;
}

/** @type {Frame | null} */
let spare = null;

class Frame {
  fields = new Float64Array(128);
  buffer = this.fields.buffer;
  bytes = new Uint8Array(this.buffer);
  /** @type {(TypedArray | ArrayBufferLike | string | object[] | null)[]} */
  objects = [];
  /** Holds the arrays that had to be flattened. */
  scratch = new Scratch();
  /** @type {{ release(): void }[]} What is to be released with the frame. */
  temporaries = [];
  /** Whether it holds data for which the engine would compute in float64. */
  isWide = false;
  /** Whether it holds fractions that were rounded to float32 on their way in. */
  isRounded = false;
  /** @type {Writes | null} It is set for a call that writes to its arguments. */
  writes = null;
  /** How many arrays and buffers it holds, as weft_kernel_writes counts them. */
  arrayCount = 0;
  /**
   * Keeps the frame's handles from being collected while the engine has only their numbers.
   * @type {(Handle | null)[]}
   */
  #handles = [];
  #handleCount = 0;
  #length = 0;
  #markedFields = 0;
  #markedObjects = 0;
  #markedHandles = 0;
  #markedArrays = 0;

  /** The first handle, which is the kernel, the plan or the device that the frame is for. */
  get target() {
    return /** @type {Handle} */ (this.#handles[0]);
  }

  /** The number of fields, which is also the index of the next. */
  get length() {
    return this.#length;
  }

  /** Returns an empty frame: the last one released, unless a getter on an argument is itself calling a kernel. */
  static acquire() {
    const frame = spare ?? new Frame();
    spare = null;
    return frame;
  }

  /**
   * @template T
   * @param {(frame: Frame) => T} action
   */
  static use(action) {
    const frame = Frame.acquire();
    try {
      return action(frame);
    } finally {
      frame.release();
    }
  }

  release() {
    this.#length = this.arrayCount = 0;
    this.writes = null;
    this.isWide = this.isRounded = false;
    // Unlike setting the length, this keeps the array's capacity for the next call.
    while (this.objects.length > 0) this.objects.pop();
    while (this.#handleCount > 0) this.#handles[--this.#handleCount] = null;
    while (this.temporaries.length > 0) this.temporaries.pop()?.release();
    this.scratch.reset();
    spare = this;
  }

  /** Marks the current end of the frame. `rewind` returns to it, so that what follows can be written again. */
  mark() {
    this.#markedFields = this.#length;
    this.#markedObjects = this.objects.length;
    this.#markedHandles = this.#handleCount;
    this.#markedArrays = this.arrayCount;
  }

  rewind() {
    this.#length = this.#markedFields;
    this.objects.length = this.#markedObjects;
    this.arrayCount = this.#markedArrays;
  }

  /** @param {Handle} handle */
  addHandle(handle) {
    this.#handles[this.#handleCount++] = handle;
    this.addCount(handle.number);
  }

  /** @param {Grid} grid */
  addGrid({ sizes, components, flags, type }) {
    const rank = sizes.length;
    const at = this.#extend(7);
    const fields = this.fields;
    fields[at] = rank;
    fields[at + 1] = rank > 0 ? sizes[0] : 1;
    fields[at + 2] = rank > 1 ? sizes[1] : 1;
    fields[at + 3] = rank > 2 ? sizes[2] : 1;
    fields[at + 4] = components;
    fields[at + 5] = flags;
    fields[at + 6] = type === undefined ? 0 : type.element;
  }

  /** @param {string} text */
  addText(text) {
    this.objects.push(text);
  }

  /** @param {number} value */
  addNumber(value) {
    this.#addPair(NUMBER, value);
    this.isWide ||= needsFloat64(value);
  }

  /** @param {boolean} value */
  addBoolean(value) {
    this.#addPair(BOOLEAN, value ? 1 : 0);
  }

  /** @param {Layout} layout */
  addArray(layout) {
    this.arrayCount++;
    this.addCount(ARRAY);
    this.addGrid(layout);
    this.#addPair(layout.rowStride, layout.planeStride);
    if (layout.flags & OF_ROWS) /** @type {DeferredArray} */ (/** @type {unknown} */ (layout.data)).copyTo(row =>
      this.#addData(row));
    else this.#addData(layout.data);
    this.isRounded ||= layout.isRounded === true;
  }

  /** @param {Layout} layout The layout of an array that is ragged, has more than 3 axes, or holds more than numbers. */
  addIrregular(layout) {
    const { data, components, kinds = NUMBER, starts = [] } = layout;
    const [width, height, ...outer] = Array.from(layout.sizes);
    const folded = outer.length > 1 ? outer.reverse() : [];
    const stored = folded.length > 0 ? [width, height, folded.reduce((product, size) => product * size)] : layout.sizes;
    const elements = { ...layout, sizes: starts.length > 0 ? [data.length / components] : stored };
    this.#addPair(IRREGULAR, 2 + starts.length + folded.length);
    this.addArray(elements);
    if (typeof kinds === 'number') this.#addPair(kinds, 0);
    else this.addArray({ ...elements, data: kinds, flags: 0 });
    for (let level = starts.length - 1; level >= 0; level--) this.addTypedArray(starts[level]);
    for (const size of folded) this.#addPair(NUMBER, size);
  }

  /**
   * Adds a one-dimensional array of numbers. It is the commonest kind, and needs no layout.
   * @param {TypedArray} data
   */
  addTypedArray(data, flags = 0) {
    this.arrayCount++;
    this.#addPair(TYPED_ARRAY, data.length);
    this.addCount(flags);
    this.#addData(data);
  }

  /**
   * @param {object[]} pictures
   * @param {Grid} grid
   */
  addPictures(pictures, grid) {
    this.arrayCount++;
    this.addCount(PICTURES);
    this.addGrid(grid);
    this.objects.push(pictures);
  }

  /**
   * @param {ArrayBufferLike} memory The addon inspects an ArrayBuffer faster than a typed array.
   * @param {Grid} grid
   */
  addResultArray(memory, grid) {
    this.addCount(ARRAY);
    this.addGrid(grid);
    this.objects.push(memory);
  }

  /**
   * @param {TypedArray | null} data It is null if it is patched in later.
   * @param {Grid} grid
   */
  addResultView(data, grid) {
    this.addCount(TYPED_ARRAY);
    this.addGrid(grid);
    this.objects.push(data);
  }

  /** @param {Grid} grid */
  addNoResult(grid) {
    this.addCount(KINDS.UNDEFINED);
    this.addGrid(grid);
  }

  /** @param {Handle} handle */
  addBuffer(handle) {
    this.arrayCount++;
    this.#handles[this.#handleCount++] = handle;
    this.#addPair(BUFFER, handle.number);
  }

  /**
   * Adds a number or a buffer whose value or handle is patched in later.
   * @param {number} kind
   */
  reserve(kind) {
    this.#addPair(kind, 0);
  }

  /**
   * Adds a typed array whose length and object are patched in later.
   * @param {number} flags
   */
  reserveTypedArray(flags) {
    this.#addPair(TYPED_ARRAY, 0);
    this.addCount(flags);
    this.objects.push(null);
  }

  /**
   * Adds a one-dimensional argument or result whose elements lie among the fields, and returns a view of them. The view
   * lasts until the frame grows. Only the addon reads this kind.
   * @param {ResultGrid} grid
   */
  embed({ type: { Type, element }, elements, flags }) {
    this.#addPair(EMBEDDED, elements);
    this.#addPair(flags, element);
    const at = this.#extend(Math.ceil(elements * Type.BYTES_PER_ELEMENT / Float64Array.BYTES_PER_ELEMENT));
    return new Type(this.buffer, at * Float64Array.BYTES_PER_ELEMENT, elements);
  }

  /**
   * Returns whether a handle was added before the mark.
   * @param {Handle} handle
   */
  hasArgument(handle) {
    const handles = this.#handles;
    for (let at = this.#markedHandles - 1; at >= 0; at--) if (handles[at] === handle) return true;
    return false;
  }

  /** @param {string[]} names The names of the values that are added next. */
  beginRecord(names) {
    this.#addPair(RECORD, names.length);
    for (const name of names) this.#addName(name);
  }

  /** @param {number} count The number of values that are added next. */
  beginList(count) {
    this.#addPair(LIST, count);
  }

  /** @param {number} count The number of values that are added next to the list that begins at the mark. */
  extendList(count) {
    this.fields[this.#markedFields + 1] += count;
  }

  /** Says that the record or the list that is added next has a column for each field. */
  beginColumns() {
    this.#addPair(COLUMNS, 1);
  }

  /**
   * @param {boolean} isInput Whether it stands for an input of the plan, and not for a step's result.
   * @param {number} index
   */
  addPlaceholder(isInput, index) {
    this.#addPair(isInput ? PLAN_INPUT : PLAN_RESULT, index);
  }

  /** @param {number} count */
  addCount(count) {
    const at = this.#extend(1);
    this.fields[at] = count;
  }

  /** @param {string} name */
  #addName(name) {
    const { length } = name;
    if (length > MAX_PACKED_LENGTH) return this.#addNameAsText(name);
    const count = (length >> 3) + 1;
    const at = this.#extend(1 + count);
    const bytes = this.bytes, first = 8 * (at + 1);
    for (let index = 0; index < length; index++) {
      const code = bytes[first + index] = name.charCodeAt(index);
      if (code > 0 && code < 128) continue;
      this.#length = at;
      return this.#addNameAsText(name);
    }
    bytes[first + length] = 0;
    this.fields[at] = count;
  }

  /** @param {string} name */
  #addNameAsText(name) {
    this.addCount(0);
    this.addText(name);
  }

  /** @param {TypedArray} data */
  #addData(data) {
    this.objects.push(data);
    this.isWide ||= isWideElement(data.BYTES_PER_ELEMENT);
  }

  /**
   * @param {number} first
   * @param {number} second
   */
  #addPair(first, second) {
    const at = this.#extend(2);
    const fields = this.fields;
    fields[at] = first;
    fields[at + 1] = second;
  }

  /**
   * Returns the index of the first of some new fields.
   * @param {number} count No more than the buffer first holds, so that doubling it once is enough.
   */
  #extend(count) {
    const at = this.#length;
    if (at + count > this.fields.length) this.#grow();
    this.#length = at + count;
    return at;
  }

  #grow() {
    const larger = new Float64Array(2 * this.fields.length);
    larger.set(this.fields);
    this.fields = larger;
    this.buffer = larger.buffer;
    this.bytes = new Uint8Array(this.buffer);
  }
}

module.exports = { Frame, isWorthEmbedding };
