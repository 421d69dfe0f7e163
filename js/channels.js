// A channel delivers one result of a kernel, call after call, as arrays or as a texture:
//
//   begin   names the place for the result in the call's frame
//   end     gives the result, once the engine has taken the call
'use strict';

const engine = require('./engine');
const { nestCells } = require('./results');
const { Storage } = require('./storage');
const { Texture } = require('./texture');

/** @import { Frame, Layout } from './frame' */
/** @import { Result } from './results' */
/** @import { CountedGrid } from './storage' */
/** @import { TextureForm } from './texture' */

const SAME_ARRAYS = 'Source and destination arrays are the same.  Use immutable = true';
const SAME_TEXTURES = 'Source and destination textures are the same.  Use immutable = true and manually cleanup ' +
  'kernel output texture memory with texture.delete()';

const NO_DATA = new Float32Array();

/**
 * @param {unknown[]} values
 * @param {Storage} storage
 */
function readsStorage(values, storage) {
  return values.some(value => value instanceof Texture && value.texture === storage);
}

class ArrayChannel {
  /**
   * The last result if it was mutable, with the memory under it.
   * @type {{ data: Float32Array, nested: Result } | null}
   */
  #mutable = null;
  /** @type {Layout} */
  #layout;

  /** @param {CountedGrid} grid */
  constructor(grid) {
    this.grid = grid;
    const { sizes, components, flags } = grid;
    this.#layout = { data: NO_DATA, sizes, components, flags, rowStride: 0, planeStride: 0 };
  }

  /**
   * @param {Frame} frame
   * @param {unknown[]} values The call's arguments.
   * @param {boolean} isMutable Whether to overwrite the last result.
   */
  begin(frame, values, isMutable) {
    const last = isMutable && this.#mutable?.data.length ? this.#mutable : null;
    if (last && values.includes(last.nested)) throw new Error(SAME_ARRAYS);
    const data = last?.data ?? new Float32Array(engine.allocate(this.grid.elements * Float32Array.BYTES_PER_ELEMENT));
    this.#layout.data = data;
    frame.addArray(this.#layout);
    this.#layout.data = NO_DATA;
    return data;
  }

  /**
   * @param {Float32Array} data What `begin` gave.
   * @param {boolean} isMutable
   */
  end(data, isMutable) {
    if (!isMutable) return nestCells(data, this.grid);
    if (this.#mutable?.data !== data) this.#mutable = { data, nested: nestCells(data, this.grid) };
    return this.#mutable.nested;
  }

  close() {
    this.#mutable = null;
  }
}

class TextureChannel {
  /**
   * The last result. As in gpu.js the kernel keeps its values, so programs get away with passing it on after
   * they have deleted it.
   * @type {Storage | null}
   */
  storage = null;
  /** @type {Texture | null} */
  texture = null;
  #wasMutable = false;
  #form;

  /** @param {TextureForm} form */
  constructor(form) {
    this.#form = form;
    this.grid = form.grid;
  }

  /**
   * @param {Frame} frame
   * @param {unknown[]} values The call's arguments.
   * @param {boolean} isMutable Whether to overwrite the last result.
   */
  begin(frame, values, isMutable) {
    const last = isMutable ? this.#overwritten() : null;
    if (last && readsStorage(values, last.texture)) throw new Error(SAME_TEXTURES);
    // Any reference but this channel's and the texture's is a clone's or a constant's, which keeps its values.
    const isUnshared = last && last.texture === this.storage && this.storage.references === 2;
    const storage = isUnshared ? last.texture : new Storage(this.grid);
    frame.addBuffer(storage.handle);
    frame.addGrid(this.grid);
    return storage;
  }

  /**
   * @param {Storage} storage What `begin` gave.
   * @param {boolean} isMutable
   */
  end(storage, isMutable) {
    if (storage === this.storage) return /** @type {Texture} */ (this.texture);
    const texture = isMutable ? this.#overwritten() : null;
    if (texture) Texture.moveTo(texture, storage);
    this.storage?.release();
    this.storage = storage.retain();
    this.#wasMutable = isMutable;
    return this.texture = texture ?? new this.#form.Class(this.#form, storage);
  }

  close() {
    this.storage?.release();
    this.storage = this.texture = null;
  }

  #overwritten() {
    return this.#wasMutable && this.texture && !Texture.isDeleted(this.texture) ? this.texture : null;
  }
}

module.exports = { ArrayChannel, TextureChannel };
