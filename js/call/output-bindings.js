// An output binding provides the memory for one result of a kernel, call after call, as arrays or as a texture.
//
// `begin` chooses the destination of the result, adds it to the call's frame, and returns it.
// `end` turns that destination into the user's result, once the engine has accepted the call.
//
// A repeated call keeps its frame. It has `reserve` make a place there once, and then uses `patch` in place of `begin`.
'use strict';

const engine = require('../engine');
const { KINDS } = require('../engine/codes');
const { isWorthEmbedding } = require('../engine/frame');
const { present, setAt } = require('../values/results');
const { Shelf, Storage, freshArray } = require('../values/storage');
const { Texture } = require('../values/texture');
const { standInFor } = require('./combine');

/** @import { ElementType } from '../base/element-types' */
/** @import { TypedArray } from '../base/objects' */
/** @import { Frame } from '../engine/frame' */
/** @import { ResultGrid } from '../engine/types' */
/** @import { TextureTemplate } from '../values/texture' */

const SAME_ARRAYS = 'Source and destination arrays are the same.  Use immutable = true';
const SAME_TEXTURES = 'Source and destination textures are the same.  Use immutable = true and manually cleanup ' +
  'kernel output texture memory with texture.delete()';

// V8 keeps a typed array of up to 64 bytes in its heap, where it costs a tenth as much to make as one with a buffer.
const MAX_TINY_BYTES = 64;

// Up to this size, a typed array is made sooner by its length than over a new buffer.
const MAX_SHORT_BYTES = 1024;

/**
 * Copies a tiny typed array, sooner than `slice` or its class does.
 * @param {TypedArray} data
 * @param {ElementType['Type']} Type
 */
function tinyCopyOf(data, Type) {
  const copy = new Type(data.length);
  for (let at = 0; at < copy.length; at++) copy[at] = data[at];
  return copy;
}

/** Binds a result to typed arrays in JavaScript's memory. */
class ArrayBinding {
  /**
   * The last result if it was mutable, with the flat array under it.
   * @type {{ data: TypedArray, nested: unknown } | null}
   */
  #mutable = null;
  /** The array that the engine writes a tiny result to, and that it is copied from. It is null for larger results. */
  #staging;
  /** @type {TypedArray | null} The same for a short result of a repeated call, which lies in its frame. */
  #embedded = null;
  /** Whether a result is one typed array, so that nothing asks for its buffer. */
  #isOneRow;
  #Type;
  #bytes;
  #present;

  /**
   * @param {ResultGrid} grid
   * @param {boolean} [isPipeline] Whether its results stand in for textures.
   */
  constructor(grid, isPipeline) {
    this.grid = grid;
    this.#Type = grid.type.Type;
    this.#bytes = grid.elements * this.#Type.BYTES_PER_ELEMENT;
    this.#present = isPipeline ? standInFor : present;
    this.#isOneRow = grid.sizes.length === 1 && grid.components === 1;
    const isTiny = this.#isOneRow && this.#bytes <= MAX_TINY_BYTES;
    this.#staging = isTiny ? new this.#Type(new ArrayBuffer(this.#bytes)) : null;
  }

  /**
   * @param {Frame} frame
   * @param {unknown[]} values The call's arguments.
   * @param {boolean} isMutable Whether to overwrite the last result.
   * @param {boolean} isAsync
   */
  begin(frame, values, isMutable, isAsync) {
    const used = isMutable ? this.#overwritten(values) : isAsync ? null : this.#staging;
    const memory = used ? used.buffer : engine.allocate(this.#bytes);
    const data = used ?? new this.#Type(memory);
    if (engine.copiesArrays) frame.addResultView(data, this.grid);
    else frame.addResultArray(memory, this.grid);
    return data;
  }

  /**
   * Returns the index of the result among the frame's objects, or -1 if it is embedded.
   * @param {Frame} frame
   * @param {boolean} isMutable
   */
  reserve(frame, isMutable) {
    this.#embedded = !isMutable && this.#isOneRow && isWorthEmbedding(this.grid) ? frame.embed(this.grid) : null;
    if (this.#embedded) return -1;
    frame.addResultView(null, this.grid);
    return frame.objects.length - 1;
  }

  /**
   * @param {Frame} frame
   * @param {number} place What `reserve` returned.
   * @param {unknown[]} values
   * @param {boolean} isMutable
   */
  patch(frame, place, values, isMutable) {
    if (place < 0) return this.#embedded;
    const used = isMutable ? this.#overwritten(values) : null;
    const isShort = this.#isOneRow && this.#bytes <= MAX_SHORT_BYTES;
    return frame.objects[place] = used ?? (isShort ? new this.#Type(this.grid.elements) : freshArray(this.grid));
  }

  /**
   * @param {TypedArray} data The destination that `begin` returned.
   * @param {boolean} isMutable
   */
  end(data, isMutable) {
    if (data === this.#embedded || data === this.#staging) {
      const copy = this.#bytes > MAX_TINY_BYTES ? new this.#Type(data) : tinyCopyOf(data, this.#Type);
      return this.#present(copy, this.grid);
    }
    if (!isMutable) return this.#present(data, this.grid);
    if (this.#mutable?.data !== data) this.#mutable = { data, nested: this.#present(data, this.grid) };
    return this.#mutable.nested;
  }

  close() {
    this.#mutable = null;
  }

  /**
   * Returns the array under the last result if a mutable call can overwrite it, and otherwise null.
   * @param {unknown[]} values
   */
  #overwritten(values) {
    const last = this.#mutable;
    if (!last?.data.length) return null;
    if (values.includes(last.nested)) throw new Error(SAME_ARRAYS);
    return last.data;
  }
}

/**
 * @param {Storage} storage
 * @param {unknown[]} values
 */
function isStorageOfAny(storage, values) {
  for (let at = 0; at < values.length; at++) {
    const value = values[at];
    if (value instanceof Texture && value.texture === storage) return true;
  }
  return false;
}

/** Binds a result to a buffer in the engine, and returns it as a Texture. */
class TextureBinding {
  /**
   * The storage of the last result. As in gpu.js the kernel keeps it alive, so a program may pass a texture on after
   * deleting it.
   * @type {Storage | null}
   */
  storage = null;
  /** @type {Texture | null} */
  texture = null;
  #wasMutable = false;
  #template;
  #shelf;

  /** @param {TextureTemplate} template */
  constructor(template) {
    this.#template = template;
    this.#shelf = template.shelf = new Shelf(template.grid);
    this.grid = template.grid;
  }

  /**
   * @param {Frame} frame
   * @param {unknown[]} values The call's arguments.
   * @param {boolean} isMutable Whether to overwrite the last result.
   */
  begin(frame, values, isMutable) {
    const last = isMutable ? this.#overwritten() : null;
    const storage = last
      ? this.#storageAfter(last, values, frame.hasArgument(last.texture.handle))
      : new Storage(this.grid, this.#shelf);
    storage.addAsResult(frame);
    return storage;
  }

  /**
   * Returns the index of the field for the result's handle.
   * @param {Frame} frame
   */
  reserve(frame) {
    frame.reserve(KINDS.BUFFER);
    const place = frame.length - 1;
    frame.addGrid(this.grid);
    return place;
  }

  /**
   * @param {Frame} frame
   * @param {number} place What `reserve` returned.
   * @param {unknown[]} values
   * @param {boolean} isMutable
   */
  patch(frame, place, values, isMutable) {
    const last = isMutable ? this.#overwritten() : null;
    const storage = last
      ? this.#storageAfter(last, values, isStorageOfAny(last.texture, values))
      : new Storage(this.grid, this.#shelf);
    if (last) storage.forgetContents();
    frame.fields[place] = storage.number;
    return storage;
  }

  /**
   * @param {Storage} storage The destination that `begin` returned.
   * @param {boolean} isMutable
   */
  end(storage, isMutable) {
    if (storage === this.storage) return /** @type {Texture} */ (this.texture);
    const texture = isMutable ? this.#overwritten() : null;
    if (texture) Texture.moveTo(texture, storage);
    this.#letGo();
    this.storage = storage.retain();
    storage.isLatestResult = true;
    this.#wasMutable = isMutable;
    return this.texture = texture ?? new this.#template.Class(this.#template, storage);
  }

  close() {
    this.#letGo();
    this.storage = this.texture = null;
    this.#shelf.close();
  }

  /**
   * Returns the storage for a result that replaces the contents of the last.
   * @param {Texture} last
   * @param {unknown[]} values
   * @param {boolean} isRead Whether an argument has its storage. Cleared textures do without being the same.
   */
  #storageAfter(last, values, isRead) {
    if (isRead && (last.texture !== this.#shelf.zeros || values.includes(last))) throw new Error(SAME_TEXTURES);
    // This binding and the texture hold two references. Any other is a clone's or a constant's, which must keep its
    // values.
    const isUnshared = last.texture === this.storage && this.storage.references === 2;
    return isUnshared ? last.texture : new Storage(this.grid, this.#shelf);
  }

  #letGo() {
    if (!this.storage) return;
    this.storage.isLatestResult = false;
    this.storage.release();
  }

  #overwritten() {
    return this.#wasMutable && this.texture && !Texture.isDeleted(this.texture) ? this.texture : null;
  }
}

/** Stands for the result of a kernel that only writes in place. */
class NoBinding {
  /** @param {ResultGrid} grid */
  constructor(grid) {
    this.grid = grid;
  }

  /** @param {Frame} frame */
  begin(frame) {
    frame.addNoResult(this.grid);
    return this.grid;
  }

  /** @param {Frame} frame */
  reserve(frame) {
    this.begin(frame);
    return -1;
  }

  patch() {
    return this.grid;
  }

  end() {
    return undefined;
  }

  close() {}
}

/** Binds all the results of a kernel map, or the fields of a record, and returns them in one object. */
class MapBinding {
  #bindings;
  #paths;

  /**
   * @param {(ArrayBinding | TextureBinding | NoBinding)[]} bindings
   * @param {(string | number)[][]} paths The keys that lead to each result.
   */
  constructor(bindings, paths) {
    this.#bindings = bindings;
    this.#paths = paths;
  }

  /**
   * @param {Frame} frame
   * @param {unknown[]} values The call's arguments.
   * @param {boolean} isMutable Whether to overwrite the last results.
   * @param {boolean} isAsync
   */
  begin(frame, values, isMutable, isAsync) {
    const bindings = this.#bindings;
    const destinations = new Array(bindings.length);
    for (let at = 0; at < bindings.length; at++) {
      destinations[at] = bindings[at].begin(frame, values, isMutable, isAsync);
    }
    return destinations;
  }

  /**
   * @param {Frame} frame
   * @param {boolean} isMutable
   */
  reserve(frame, isMutable) {
    return this.#bindings.map(binding => binding.reserve(frame, isMutable));
  }

  /**
   * @param {Frame} frame
   * @param {number[]} places What `reserve` returned.
   * @param {unknown[]} values
   * @param {boolean} isMutable
   */
  patch(frame, places, values, isMutable) {
    const bindings = this.#bindings;
    const destinations = new Array(bindings.length);
    for (let at = 0; at < bindings.length; at++) {
      destinations[at] = bindings[at].patch(frame, places[at], values, isMutable);
    }
    return destinations;
  }

  /**
   * @param {any[]} destinations The destinations that `begin` returned.
   * @param {boolean} isMutable
   */
  end(destinations, isMutable) {
    const bindings = this.#bindings;
    /** @type {Record<string, unknown>} */
    const map = {};
    for (let at = 0; at < bindings.length; at++) {
      setAt(map, this.#paths[at], bindings[at].end(destinations[at], isMutable));
    }
    return map;
  }
}

module.exports = { ArrayBinding, MapBinding, NoBinding, TextureBinding };
