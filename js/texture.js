'use strict';

const { IMAGE } = require('./frame');
const { flipRows } = require('./images');
const { isRecord } = require('./objects');
const { nestCells } = require('./results');
const { TAKERS, checkNames } = require('./setting-names');
const { Storage } = require('./storage');

/** @import { DeviceHandle } from './engine' */
/** @import { TypedArray } from './objects' */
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
 * @property {any} kernel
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
    this.kernel = form.kernel;
  }

  get context() {
    return this.#form.kernel?.context ?? null;
  }

  /**
   * Fresh arrays, as the kernel gives without `pipeline`. A pixel is the four numbers that a kernel reads.
   * @param {{ flat?: boolean }} [settings] In place of the kernel's.
   */
  toArray(settings) {
    if (isRecord(settings)) checkNames(settings, TAKERS.toArray);
    const { grid } = this.#form;
    const data = Texture.numbersIn(this);
    return settings?.flat ?? grid.shape === 'flat' ? data : nestCells(data, grid);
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

  /**
   * The result of a reduction, which is a texture between combined kernels, is its number in arithmetic.
   * @param {string} hint
   */
  [Symbol.toPrimitive](hint) {
    const { shape, components } = this.#form.grid;
    return hint !== 'string' && shape === 'number' && components === 1 ? Texture.numbersIn(this)[0] : this.toString();
  }

  /** See GPU's. */
  get [Symbol.toStringTag]() {
    return 'Texture';
  }

  /** @param {Texture} texture */
  static gridOf(texture) {
    return texture.#form.grid;
  }

  /**
   * A fresh copy of what a kernel reads from it.
   * @param {Texture} texture
   * @returns {TypedArray}
   */
  static numbersIn(texture) {
    const { flags, sizes } = texture.#form.grid;
    const data = texture.#liveStorage().read();
    return flags & IMAGE ? new Float32Array(flipRows(data, sizes[1])).map(byte => byte / 255) : data;
  }

  /**
   * @param {Texture} texture Not deleted.
   * @param {TypedArray} data Replaces its values.
   */
  static refill(texture, data) {
    Texture.moveTo(texture, Storage.filled(texture.#form.device, texture.#form.grid, { data }));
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
