// Keeps the arguments of an async call while the WebGPU results among them are read back from another device.
'use strict';

const { copyOf, deleteCopy } = require('../values/copy');
const { replaceParts, somePart } = require('../values/parts');
const { Texture } = require('../values/texture');
const { WebGPUBufferResult } = require('../values/webgpu-result');

/** @import { WebGpuLink } from '../engine/types' */
/** @import { Storage } from '../values/storage' */

class FetchedArguments {
  #values;
  #copies;
  /** @type {Map<Storage, Texture>} What has been read back from each storage. */
  #onHost = new Map();

  /**
   * @param {unknown[]} values
   * @param {WebGpuLink | undefined} link That of the device which will read them.
   */
  constructor(values, link) {
    /** @type {Map<Storage, WebGPUBufferResult>} */
    const distant = new Map();
    for (const value of values) {
      somePart(value, part => void (WebGPUBufferResult.isOutOfReach(part, link) && distant.set(part.texture, part)));
    }
    this.#values = values;
    this.#copies = values.map(value => copyOf(value, link));
    this.ready = Promise.all([...distant].map(async ([storage, texture]) => {
      this.#onHost.set(storage, await WebGPUBufferResult.onHost(texture));
    }));
  }

  /** @param {unknown} part */
  #isFetched = part => part instanceof Texture && this.#onHost.has(part.texture);

  /** Returns the arguments as they were when the call was made. */
  copies() {
    return this.#copies.map(copy => replaceParts(copy, this.#isFetched, ({ texture }) => this.#onHost.get(texture)));
  }

  /** Returns the program's own arguments, for a call that writes to them. Their textures move to what was read back. */
  originals() {
    /** @param {Texture} texture */
    const move = texture => {
      Texture.moveTo(texture, /** @type {Texture} */ (this.#onHost.get(texture.texture)).texture.retain());
    };
    for (const value of this.#values) {
      somePart(value, part => void (this.#isFetched(part) && !Texture.isDeleted(part) && move(part)));
    }
    this.#deleteFetched();
    return this.#values;
  }

  release() {
    this.#deleteFetched();
    this.#copies.forEach(deleteCopy);
  }

  #deleteFetched() {
    for (const texture of this.#onHost.values()) texture.delete();
  }
}

module.exports = { FetchedArguments };
