'use strict';

const { declaredType } = require('./declared-types');
const engine = require('./engine');
const { Frame } = require('./frame');
const { writeConstants } = require('./values');

/** @import { Handle } from './engine' */
/** @import { Owner } from './kernel' */
/** @import { Storage } from './storage' */
/** @import { Texture } from './texture' */

/** Keeps the engine's copy of a kernel's constants up to date. */
class Constants {
  isStale = true;
  /**
   * Holding a texture's storage makes its kernel move it to another before it overwrites it, which shows here.
   * @type {{ texture: Texture, storage: Storage }[]}
   */
  #textures = [];

  /**
   * @param {Handle} kernel
   * @param {Owner} owner
   */
  update(kernel, owner) {
    for (const { texture, storage } of this.#textures) this.isStale ||= texture.texture !== storage;
    if (this.isStale) this.#send(kernel, owner);
  }

  release() {
    for (const { storage } of this.#textures.splice(0)) storage.release();
  }

  /**
   * @param {Handle} kernel
   * @param {Owner} owner
   */
  #send(kernel, { mode, settings }) {
    const constants = settings.constants ?? {};
    const declared = Object.entries(settings.constantTypes ?? {});
    const types = new Map(declared.map(([name, type]) => [name, declaredType(type)]));
    const textures = Frame.use(frame => {
      frame.addHandle(kernel);
      const found = writeConstants(frame, constants, types, mode);
      engine.setConstants(frame);
      return found.map(texture => ({ texture, storage: texture.texture.retain() }));
    });
    this.release();
    this.#textures = textures;
    // gpu.js's cpu mode sees changes made inside a constant, so there the engine's copy is never up to date.
    this.isStale = mode.cpu && Object.values(constants).some(value => typeof value === 'object');
  }
}

module.exports = { Constants };
