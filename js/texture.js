'use strict';

const { IMAGE } = require('./frame');
const { flipRows } = require('./images');
const { nestCells } = require('./results');
const { Storage } = require('./storage');

/** @import { DeviceHandle } from './engine' */
/** @import { CountedGrid } from './storage' */

/**
 * What the textures from one result of a kernel have in common.
 * @typedef {object} TextureForm
 * @property {typeof Texture} Class
 * @property {DeviceHandle} device
 * @property {CountedGrid} grid
 * @property {string} type
 * @property {number[]} output
 * @property {number[]} dimensions
 * @property {Int32Array} size
 * @property {unknown} context
 * @property {unknown} kernel
 */

/** The result of a pipeline kernel, which stays in the engine until it is read. */
class Texture {
  #form;
  #isDeleted = false;

  /**
   * @param {TextureForm} form
   * @param {Storage} storage The texture takes over a reference to it.
   */
  constructor(form, storage) {
    if (!(storage instanceof Storage)) {
      throw new TypeError('a Texture cannot be made directly; it is the result of a kernel with pipeline: true');
    }
    this.#form = form;
    this.texture = storage;
    this.type = form.type;
    this.output = form.output;
    this.dimensions = form.dimensions;
    this.size = form.size;
    this.context = form.context;
    this.kernel = form.kernel;
  }

  /** Fresh arrays, as the kernel gives without `pipeline`. A pixel is the four numbers that a kernel reads. */
  toArray() {
    const { grid } = this.#form;
    const data = this.#liveStorage().read();
    if (!(grid.flags & IMAGE)) return nestCells(data, grid);
    return nestCells(new Float32Array(flipRows(data, grid.sizes[1])).map(byte => byte / 255), grid);
  }

  /**
   * A texture that keeps the present values whatever happens to this one. Nothing is copied.
   * @returns {Texture}
   */
  clone() {
    return new this.#form.Class(this.#form, this.#liveStorage().retain());
  }

  /** Sets every value to 0. */
  clear() {
    this.#liveStorage();
    Texture.moveTo(this, Storage.filled(this.#form.device, this.#form.grid));
  }

  /** Frees the values now, unless a clone or the kernel still has them. */
  delete() {
    if (!this.#isDeleted) this.texture.release();
    this.#isDeleted = true;
  }

  /** See GPU's. */
  get [Symbol.toStringTag]() {
    return 'Texture';
  }

  /** @param {Texture} texture */
  static isDeleted(texture) {
    return texture.#isDeleted;
  }

  /**
   * @param {Texture} texture Not deleted.
   * @param {Storage} storage The texture takes over a reference to it.
   */
  static moveTo(texture, storage) {
    texture.texture.release();
    texture.texture = storage;
  }

  #liveStorage() {
    if (this.#isDeleted) throw new TypeError('the texture has been deleted');
    return this.texture;
  }
}

module.exports = { Texture };
