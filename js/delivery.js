'use strict';

const { ArrayChannel, TextureChannel } = require('./channels');
const { outputFlags } = require('./output');
const { Storage } = require('./storage');
const { rawTexels, textureForm } = require('./texture-forms');

/** @import { Frame } from './frame' */
/** @import { Owner } from './kernel' */
/** @import { Texture } from './texture' */

/** All the results of a kernel, for as long as their kinds and sizes stay the same. */
class Delivery {
  #owner;
  /** @type {(ArrayChannel | TextureChannel)[]} */
  #channels;
  /** The keys of a kernel map's result, or null for any other kernel. */
  #keys;
  #isGraphical;
  /** Whether a call gives textures. A graphical kernel draws on one even if it does not. */
  #givesTextures;
  /**
   * Of the last call, by result: where the engine put it, and what the user was given.
   * @type {(Float32Array | Storage)[]}
   */
  #places = [];
  /** @type {unknown[]} */
  #latest = [];

  /**
   * @param {Owner} owner
   * @param {number[]} sizes
   * @param {number[]} components Of each result.
   */
  constructor(owner, sizes, components) {
    const { graphical, pipeline, subKernels } = owner.settings;
    const cells = sizes.reduce((product, size) => product * size);
    this.components = components;
    this.#owner = owner;
    this.#keys = subKernels && ['result', ...subKernels.map(({ property }) => property)];
    this.#isGraphical = graphical;
    this.#givesTextures = pipeline && owner.mode.textures;
    this.#channels = components.map(count => {
      const grid = { sizes, components: count, flags: outputFlags(owner.settings), elements: cells * count };
      return graphical || this.#givesTextures ? new TextureChannel(textureForm(owner, grid)) : new ArrayChannel(grid);
    });
  }

  /**
   * Adds the results to a frame, and gives their places.
   * @param {Frame} frame
   * @param {unknown[]} values The call's arguments.
   * @param {boolean} isMutable Whether to overwrite the last results.
   */
  begin(frame, values, isMutable) {
    const channels = this.#channels;
    const places = new Array(channels.length);
    frame.addCount(channels.length);
    for (let at = 0; at < channels.length; at++) places[at] = channels[at].begin(frame, values, isMutable);
    return places;
  }

  /**
   * What the call gives.
   * @param {any[]} places What `begin` gave.
   * @param {boolean} isMutable
   */
  end(places, isMutable) {
    const channels = this.#channels;
    const results = new Array(channels.length);
    for (let at = 0; at < channels.length; at++) results[at] = channels[at].end(places[at], isMutable);
    this.#places = places;
    this.#latest = results;
    return this.#shape(results);
  }

  /** Arrays must be kept from the user until they are filled. Whatever reads a texture waits for it. */
  get isOfArrays() {
    return !this.#givesTextures && !this.#isGraphical;
  }

  /** The last call's result, again. */
  latest() {
    if (this.#latest.length === 0) throw new Error('the kernel has no result to read; call run() first');
    return this.#shape(this.#latest);
  }

  rawTexels() {
    this.latest();
    const [place] = this.#places;
    const data = /** @type {Float32Array} */ (place instanceof Storage ? place.read() : place);
    return rawTexels(this.#owner.settings, this.#channels[0].grid, data);
  }

  /**
   * The last results as textures, which hold zeros before the first. In gpu.js every result passes through one.
   * @returns {Texture[]}
   */
  get textures() {
    return this.#channels.map((channel, at) => {
      if (channel instanceof TextureChannel && channel.texture) return channel.texture;
      const form = textureForm(this.#owner, channel.grid);
      const storage = Storage.filled(form.device, form.grid, /** @type {Float32Array} */ (this.#places[at]));
      if (channel instanceof TextureChannel) return channel.end(storage, !this.#owner.settings.immutable);
      return new form.Class(form, storage);
    });
  }

  /** What a graphical kernel drew last, if it has. */
  get picture() {
    const [channel] = this.#channels;
    return this.#isGraphical && channel instanceof TextureChannel ? channel.storage : null;
  }

  close() {
    if (this.#isGraphical && !this.#givesTextures) /** @type {Texture | undefined} */ (this.#latest[0])?.delete();
    for (const channel of this.#channels) channel.close();
  }

  /** @param {unknown[]} results */
  #shape(results) {
    const keys = this.#keys;
    if (this.#isGraphical && !this.#givesTextures) return undefined;
    if (!keys) return results[0];
    /** @type {Record<string, unknown>} */
    const map = {};
    for (let index = 0; index < keys.length; index++) map[keys[index]] = results[index];
    return map;
  }
}

module.exports = { Delivery };
