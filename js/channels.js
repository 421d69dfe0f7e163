// A channel delivers one result of a kernel, call after call, as arrays or as a texture:
//
//   begin   names the place for the result in the call's frame
//   end     gives the result, once the engine has taken the call
'use strict';

const { standInFor } = require('./combine');
const engine = require('./engine');
const { present } = require('./results');
const { Storage } = require('./storage');
const { Texture } = require('./texture');

/** @import { Frame } from './frame' */
/** @import { ElementType } from './elements' */
/** @import { TypedArray } from './objects' */
/** @import { CountedGrid } from './storage' */
/** @import { TextureForm } from './texture' */

const SAME_ARRAYS = 'Source and destination arrays are the same.  Use immutable = true';
const SAME_TEXTURES = 'Source and destination textures are the same.  Use immutable = true and manually cleanup ' +
  'kernel output texture memory with texture.delete()';

// V8 keeps a typed array of up to 64 bytes in its heap, where it costs a tenth of one with a buffer.
const MAX_TINY_BYTES = 64;

/**
 * Faster than `slice` for a few elements.
 * @param {TypedArray} data
 * @param {ElementType['Type']} Type
 */
function copyOf(data, Type) {
  const copy = new Type(data.length);
  for (let at = 0; at < copy.length; at++) copy[at] = data[at];
  return copy;
}

class ArrayChannel {
  /**
   * The last result if it was mutable, with the memory under it.
   * @type {{ data: TypedArray, nested: unknown } | null}
   */
  #mutable = null;
  /** Where a tiny result is put, to be copied from; null for any other. */
  #tray;
  #Type;
  #bytes;
  #present;

  /**
   * @param {CountedGrid} grid
   * @param {boolean} [isPipeline] Whether its results stand in for textures.
   */
  constructor(grid, isPipeline) {
    this.grid = grid;
    this.#Type = grid.type.Type;
    this.#bytes = grid.elements * this.#Type.BYTES_PER_ELEMENT;
    this.#present = isPipeline ? standInFor : present;
    const isTiny = grid.sizes.length === 1 && grid.components === 1 && this.#bytes <= MAX_TINY_BYTES;
    this.#tray = isTiny ? new this.#Type(new ArrayBuffer(this.#bytes)) : null;
  }

  /**
   * @param {Frame} frame
   * @param {unknown[]} values The call's arguments.
   * @param {boolean} isMutable Whether to overwrite the last result.
   * @param {boolean} isAsync
   */
  begin(frame, values, isMutable, isAsync) {
    const last = isMutable && this.#mutable?.data.length ? this.#mutable : null;
    if (last && values.includes(last.nested)) throw new Error(SAME_ARRAYS);
    const used = isMutable || isAsync ? last?.data : this.#tray;
    const memory = used ? used.buffer : engine.allocate(this.#bytes);
    frame.addResultArray(memory, this.grid);
    return used ?? new this.#Type(memory);
  }

  /**
   * @param {TypedArray} data What `begin` gave.
   * @param {boolean} isMutable
   */
  end(data, isMutable) {
    if (data === this.#tray) return this.#present(copyOf(data, this.#Type), this.grid);
    if (!isMutable) return this.#present(data, this.grid);
    if (this.#mutable?.data !== data) this.#mutable = { data, nested: this.#present(data, this.grid) };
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
   * @param {unknown[]} _values
   * @param {boolean} isMutable Whether to overwrite the last result.
   */
  begin(frame, _values, isMutable) {
    const last = isMutable ? this.#overwritten() : null;
    if (last && frame.hasArgument(last.texture.handle)) throw new Error(SAME_TEXTURES);
    // Any reference but this channel's and the texture's is a clone's or a constant's, which keeps its values.
    const isUnshared = last && last.texture === this.storage && this.storage.references === 2;
    const storage = isUnshared ? last.texture : new Storage(this.grid);
    storage.addAsResult(frame);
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

/** A kernel map's results, as one. */
class MapChannel {
  #channels;
  #keys;

  /**
   * @param {(ArrayChannel | TextureChannel)[]} channels
   * @param {(string | number)[]} keys
   */
  constructor(channels, keys) {
    this.#channels = channels;
    this.#keys = keys;
  }

  /**
   * @param {Frame} frame
   * @param {unknown[]} values The call's arguments.
   * @param {boolean} isMutable Whether to overwrite the last results.
   * @param {boolean} isAsync
   */
  begin(frame, values, isMutable, isAsync) {
    const channels = this.#channels;
    const places = new Array(channels.length);
    for (let at = 0; at < channels.length; at++) places[at] = channels[at].begin(frame, values, isMutable, isAsync);
    return places;
  }

  /**
   * @param {any[]} places What `begin` gave.
   * @param {boolean} isMutable
   */
  end(places, isMutable) {
    const channels = this.#channels;
    /** @type {Record<string, unknown>} */
    const map = {};
    for (let at = 0; at < channels.length; at++) map[this.#keys[at]] = channels[at].end(places[at], isMutable);
    return map;
  }
}

module.exports = { ArrayChannel, MapChannel, TextureChannel };
