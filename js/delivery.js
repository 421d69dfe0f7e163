'use strict';

const { ArrayChannel, MapChannel, TextureChannel } = require('./channels');
const { resultGrid } = require('./output');
const { Storage } = require('./storage');
const { rawTexels, textureForm } = require('./texture-forms');

/** @import { Frame } from './frame' */
/** @import { Owner } from './kernel' */
/** @import { TypedArray } from './objects' */
/** @import { Texture } from './texture' */

/** All the results of a kernel, for as long as their kinds and sizes stay the same. */
class Delivery {
  #owner;
  /** @type {(ArrayChannel | TextureChannel)[]} */
  #channels;
  /** The only one, or for a kernel map all of them together. */
  #channel;
  #isGraphical;
  /** Whether a call gives textures. A graphical kernel draws on one even if it does not. */
  #givesTextures;
  /**
   * Of the last call: where the engine put its results, or null before there is one; and what the user was given.
   * @type {any}
   */
  #places = null;
  /** @type {any} */
  #latest;

  /**
   * @param {Owner} owner
   * @param {number[]} sizes Of the kernel's grid.
   * @param {number[]} components Of each result.
   */
  constructor(owner, sizes, components) {
    const { graphical, pipeline, subKernels } = owner.settings;
    this.#owner = owner;
    this.#isGraphical = graphical;
    this.#givesTextures = pipeline && owner.mode.textures;
    this.#channels = components.map(count => {
      const grid = resultGrid(owner.settings, sizes, count);
      if (graphical || this.#givesTextures) return new TextureChannel(textureForm(owner, grid));
      return new ArrayChannel(grid, pipeline);
    });
    const keys = subKernels && ['result', ...subKernels.map(({ property }) => property)];
    this.#channel = keys ? new MapChannel(this.#channels, keys) : this.#channels[0];
  }

  /**
   * Adds the results to a frame, and gives their places.
   * @param {Frame} frame
   * @param {unknown[]} values The call's arguments.
   * @param {boolean} isMutable Whether to overwrite the last results.
   * @param {boolean} isAsync
   */
  begin(frame, values, isMutable, isAsync) {
    frame.addCount(this.#channels.length);
    return this.#channel.begin(frame, values, isMutable, isAsync);
  }

  /**
   * What the call gives.
   * @param {any} places What `begin` gave.
   * @param {boolean} isMutable
   */
  end(places, isMutable) {
    const result = this.#channel.end(places, isMutable);
    this.#places = places;
    this.#latest = result;
    return this.#isGraphical && !this.#givesTextures ? undefined : result;
  }

  /** Arrays must be kept from the user until they are filled. Whatever reads a texture waits for it. */
  get isOfArrays() {
    return !this.#givesTextures && !this.#isGraphical;
  }

  /** The last call's result, again. */
  latest() {
    if (!this.#places) throw new Error('the kernel has no result to read; call run() first');
    if (this.#isGraphical && !this.#givesTextures) return undefined;
    return this.#channel instanceof MapChannel ? { ...this.#latest } : this.#latest;
  }

  rawTexels() {
    this.latest();
    const place = this.#placeOf(0);
    const data = /** @type {TypedArray} */ (place instanceof Storage ? place.read() : place);
    return rawTexels(this.#channels[0].grid, data);
  }

  /**
   * The last results as textures, which hold zeros before the first. In gpu.js every result passes through one.
   * @returns {Texture[]}
   */
  get textures() {
    return this.#channels.map((channel, at) => {
      if (channel instanceof TextureChannel && channel.texture) return channel.texture;
      const form = textureForm(this.#owner, channel.grid);
      const storage = Storage.filled(form.device, form.grid, { data: /** @type {TypedArray} */ (this.#placeOf(at)) });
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
    if (this.#isGraphical && !this.#givesTextures) /** @type {TextureChannel} */ (this.#channels[0]).texture?.delete();
    for (const channel of this.#channels) channel.close();
  }

  /**
   * @param {number} index Of a result.
   * @returns {TypedArray | Storage | undefined}
   */
  #placeOf(index) {
    return (this.#channel instanceof MapChannel ? this.#places?.[index] : this.#places) ?? undefined;
  }
}

module.exports = { Delivery };
