// Gives the engine an argument in a form that it can write to, and brings the writes back to the program's own arrays.
'use strict';

const { isList } = require('../base/objects');
const { ValueError } = require('../base/value-error');
const { KINDS, valueOfKind } = require('../engine/codes');
const { writeLayout } = require('./data');
const { Input } = require('./input');
const { layOutInput, layOutList } = require('./layout');
const { rowsOf } = require('./overlap');
const { Texture } = require('./texture');

/** @import { List, TypedArray } from '../base/objects' */
/** @import { Frame } from '../engine/frame' */
/** @import { Layout } from '../engine/types' */
/** @import { VectorType } from '../settings/declared-types' */

const FOREIGN = `belongs to another library, so the kernel cannot write to it; pass what its toArray() gives`;

/**
 * Throws unless a copy of these rows can stand for them while a kernel writes.
 * @param {List[]} rows
 * @param {Layout} layout
 */
function checkRows(rows, { isTyped }) {
  if (isTyped) return;
  if (!rows.every(Array.isArray)) {
    throw new ValueError('has rows of several classes, so the kernel cannot write to it; give them all one class');
  }
  if (rows.some(Object.isFrozen)) throw new ValueError('is frozen, so the kernel cannot write to it');
}

/**
 * Copies elements back to a plain row. A hole or a numeric string that the kernel has not changed stays as it is.
 * @param {unknown[]} row
 * @param {TypedArray} data
 * @param {Uint8Array} kinds
 * @param {number} offset
 */
function copyToPlainRow(row, data, kinds, offset) {
  for (let index = 0; index < row.length; index++) {
    const [kind, number, before] = [kinds[offset + index], data[offset + index], row[index]];
    if (kind === KINDS.NUMBER) {
      if (typeof before !== 'string' || Number(before) !== number) row[index] = number;
    } else if (before !== valueOfKind(kind, number)) {
      row[index] = valueOfKind(kind, number);
    }
  }
}

/**
 * An array or an Input that a call writes. One block of a typed array is written where it is. Other typed rows are
 * joined, and plain ones become float64s with a kind for each, so that they can take any value.
 */
class WritableArray {
  /** @type {List[] | null} The rows that have been copied, if any have. */
  #rows = null;

  /**
   * @param {Frame} frame
   * @param {unknown} value
   * @param {VectorType | null} vector
   */
  constructor({ scratch }, value, vector) {
    if (!isList(value) && !(value instanceof Input && isList(value.value))) throw new ValueError(FOREIGN);
    const layout = value instanceof Input
      ? layOutInput(value, vector, Float64Array, scratch)
      : layOutList(value, vector, Float64Array, scratch);
    this.layout = layout;
    if (layout.isInPlace) return;
    checkRows(this.#rows = rowsOf(value), layout);
    if (layout.isTyped || typeof layout.kinds === 'object') return;
    const kinds = /** @type {Uint8Array} */ (scratch.take(Uint8Array, layout.data.length));
    layout.kinds = kinds.fill(layout.kinds ?? KINDS.NUMBER);
  }

  /** @param {Frame} frame */
  addTo(frame) {
    writeLayout(frame, this.layout);
  }

  /** @param {TypedArray[]} blocks Receives the typed arrays that the engine writes to. */
  listBlocks(blocks) {
    const { data, kinds } = this.layout;
    blocks.push(data);
    if (typeof kinds === 'object') blocks.push(kinds);
  }

  copyBack() {
    if (!this.#rows) return;
    const { data, kinds } = this.layout;
    let offset = 0;
    for (const row of this.#rows) {
      if (Array.isArray(row)) copyToPlainRow(row, data, /** @type {Uint8Array} */ (kinds), offset);
      else for (let index = 0; index < row.length; index++) row[index] = data[offset + index];
      offset += row.length;
    }
  }
}

/** A texture that a call writes. If a clone, a constant or a task has its storage too, it gets a copy first. */
class WritableTexture {
  #storage;

  /**
   * @param {Frame} frame
   * @param {Texture} texture
   */
  constructor(frame, texture) {
    if (Texture.isDeleted(texture)) throw new ValueError('is a texture that has been deleted');
    if (!texture.texture.isWritable) {
      // The frame may already have it as another argument.
      frame.temporaries.push(texture.texture.retain());
      Texture.refill(texture, texture.texture.read());
    }
    this.#storage = texture.texture;
  }

  /** @param {Frame} frame */
  addTo(frame) {
    this.#storage.addAsInput(frame);
  }
}

module.exports = { FOREIGN, WritableArray, WritableTexture, checkRows };
