// Defines the public Texture class.
'use strict';

const { isRecord } = require('../base/objects');
const { IMAGE } = require('../engine/codes');
const { RECEIVERS, checkNames } = require('../settings/names');
const { flipRows } = require('./images');
const { nestCells } = require('./results');
const { Storage } = require('./storage');

/** @import { TypedArray } from '../base/objects' */
/** @import { DeviceHandle, ResultGrid } from '../engine/types' */
/** @import { Shelf } from './storage' */

/**
 * What the textures from one result of a kernel have in common.
 * @typedef {object} TextureTemplate
 * @property {typeof Texture} Class
 * @property {DeviceHandle} device
 * @property {ResultGrid} grid
 * @property {string} type
 * @property {number[]} output
 * @property {number[]} dimensions
 * @property {Int32Array} size
 * @property {any} kernel
 * @property {Shelf | null} shelf
 */

/**
 * @param {TypedArray} contents
 * @param {ResultGrid} grid
 */
function numbersOf(contents, { flags, sizes }) {
  return flags & IMAGE ? new Float32Array(flipRows(contents, sizes[1])).map(byte => byte / 255) : contents;
}

/** The result of a pipeline kernel, which stays in the engine until it is read. */
class Texture {
  #template;
  #isDeleted = false;

  /**
   * @param {TextureTemplate} template
   * @param {Storage} storage The texture takes over a reference to it.
   */
  constructor(template, storage) {
    if (!(storage instanceof Storage)) {
      throw new TypeError('a Texture cannot be made directly; it is the result of a kernel with pipeline: true');
    }
    this.#template = template;
    this.texture = storage;
    this.type = template.type;
    this.output = template.output;
    this.dimensions = template.dimensions;
    this.size = template.size;
    this.kernel = template.kernel;
  }

  get context() {
    return this.#template.kernel?.context ?? null;
  }

  /**
   * Returns fresh arrays, as the kernel gives without `pipeline`. A pixel is the four numbers that a kernel reads.
   * @param {{ flat?: boolean }} [settings] Overrides the kernel's `flat` setting.
   */
  toArray(settings) {
    if (isRecord(settings)) checkNames(settings, RECEIVERS.toArray);
    return Texture.arrayOf(this.#liveStorage().read(), this.#template.grid, settings);
  }

  /**
   * Returns a texture that keeps the present values whatever happens to this one. Nothing is copied.
   * @returns {Texture}
   */
  clone() {
    return new this.#template.Class(this.#template, this.#liveStorage().retain());
  }

  /** Sets every value to 0. */
  clear() {
    this.#liveStorage();
    const { device, grid, shelf } = this.#template;
    Texture.moveTo(this, shelf?.shareZeros(device) ?? Storage.filled(device, grid));
  }

  /** Frees the values now, unless a clone or the kernel still has them. */
  delete() {
    if (!this.#isDeleted) this.texture.release();
    this.#isDeleted = true;
  }

  /**
   * Converts the result of a reduction to its number, because between combined kernels it is a texture.
   * @param {string} hint
   */
  [Symbol.toPrimitive](hint) {
    const { shape, components } = this.#template.grid;
    return hint !== 'string' && shape === 'number' && components === 1 ? Texture.numbersIn(this)[0] : this.toString();
  }

  /** Keeps frameworks such as Vue from wrapping the object in a Proxy. */
  get [Symbol.toStringTag]() {
    return 'Texture';
  }

  /** @param {Texture} texture */
  static gridOf(texture) {
    return texture.#template.grid;
  }

  /**
   * Returns a fresh copy of what a kernel reads from it.
   * @param {Texture} texture
   * @returns {TypedArray}
   */
  static numbersIn(texture) {
    return numbersOf(texture.#liveStorage().read(), texture.#template.grid);
  }

  /**
   * Returns what `toArray` gives for these contents.
   * @param {TypedArray} contents
   * @param {ResultGrid} grid
   * @param {{ flat?: boolean }} [settings]
   */
  static arrayOf(contents, grid, settings) {
    const data = numbersOf(contents, grid);
    return settings?.flat ?? grid.shape === 'flat' ? data : nestCells(data, grid);
  }

  /** @param {Texture} texture */
  static storageOf(texture) {
    return texture.#liveStorage();
  }

  /**
   * @param {Texture} texture A texture that has not been deleted.
   * @param {TypedArray} data Its new values.
   */
  static refill(texture, data) {
    Texture.moveTo(texture, Storage.filled(texture.#template.device, texture.#template.grid, { data }));
  }

  /** @param {Texture} texture */
  static isDeleted(texture) {
    return texture.#isDeleted;
  }

  /**
   * @param {Texture} texture A texture that has not been deleted.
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
