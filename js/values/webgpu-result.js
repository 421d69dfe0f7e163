// Defines the texture of a GPU in webgpu mode, which can be read only by waiting.
'use strict';

const { isRecord } = require('../base/objects');
const engine = require('../engine');
const { RECEIVERS, checkNames } = require('../settings/names');
const { Storage } = require('./storage');
const { Texture } = require('./texture');

/** @import { WebGpuLink } from '../engine/types' */
/** @import { TextureTemplate } from './texture' */

class WebGPUBufferResult extends Texture {
  #template;

  /**
   * @param {TextureTemplate} template
   * @param {Storage} storage
   */
  constructor(template, storage) {
    super(template, storage);
    this.#template = template;
    this.type = 'WebGPUBuffer';
  }

  /**
   * The GPUBuffer that holds the values, without gaps. A kernel that is not immutable keeps writing to the same one.
   */
  get buffer() {
    // What is known of uploaded numbers would not hold once the program had written to them.
    if (Texture.storageOf(this).hasKnowledge) Texture.refill(this, Texture.storageOf(this).read());
    const storage = Texture.storageOf(this);
    const shared = WebGPUBufferResult.linkOf(this).share(storage.handle);
    storage.onFree = () => engine.inOrder(() => shared?.destroy());
    return shared;
  }

  /**
   * @param {{ flat?: boolean }} [settings]
   * @returns {any} A promise of the values that the texture has now.
   */
  toArray(settings) {
    return this.#fetchArray(settings);
  }

  /** @param {{ flat?: boolean }} [settings] */
  async #fetchArray(settings) {
    if (isRecord(settings)) checkNames(settings, RECEIVERS.toArray);
    const data = await Texture.storageOf(this).fetch(WebGPUBufferResult.linkOf(this));
    return Texture.arrayOf(data, this.#template.grid, settings);
  }

  /** @param {WebGPUBufferResult} texture */
  static linkOf(texture) {
    return /** @type {WebGpuLink} */ (texture.#template.device.link);
  }

  /**
   * Returns whether a value is a result whose contents only another device than this one has.
   * @param {unknown} value
   * @param {WebGpuLink | undefined} link
   * @returns {value is WebGPUBufferResult}
   */
  static isOutOfReach(value, link) {
    const own = value instanceof WebGPUBufferResult && WebGPUBufferResult.linkOf(value);
    return Boolean(own && own !== link && own.holds(Texture.storageOf(value).handle));
  }

  /**
   * Returns a texture with the same values that any device can read at once.
   * @param {WebGPUBufferResult} texture
   */
  static async onHost(texture) {
    const template = texture.#template;
    const data = await Texture.storageOf(texture).fetch(WebGPUBufferResult.linkOf(texture));
    return new Texture({ ...template, Class: Texture }, Storage.filled(template.device, template.grid, { data }));
  }
}

module.exports = { WebGPUBufferResult };
