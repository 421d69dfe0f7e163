'use strict';

const { writeConstants } = require('./constant-values');
const { declaredType } = require('./declared-types');
const engine = require('./engine');
const { Frame } = require('./frame');
const { copyConstants } = require('./members');
const { Snapshot } = require('./snapshot');
const { Texture } = require('./texture');

/** @import { Handle } from './engine' */
/** @import { Owner } from './kernel' */
/** @import { Storage } from './storage' */

/** @typedef {Pick<Owner, 'mode' | 'settings'>} Source */

/**
 * Keeps the engine's copy of a kernel's constants up to date. As in gpu.js, the user's object is read at the first
 * call after it is set, and from then on only for its textures.
 */
class Constants {
  wereSet = true;
  /** Whether they make every call compute in float64. */
  isWide = false;
  /** Whether the engine's copy has to be made again when the arguments begin or cease to do that. */
  #followsArguments = false;
  #hasWideArguments = false;
  /** @type {Record<string, unknown>} */
  #values = {};
  /** gpu.js's cpu mode sees changes made inside a constant, so there the engine's copy is never up to date. */
  #mayChange = false;
  /** @type {string[]} */
  #textureNames = [];
  /**
   * Holding a texture's storage makes its kernel move it to another before it overwrites it, which shows here.
   * @type {{ texture: Texture, storage: Storage }[]}
   */
  #textures = [];
  /** How many times they have been sent because a texture was overwritten or replaced. */
  #moveCount = 0;

  /**
   * @param {Handle} kernel
   * @param {Source} owner
   */
  update(kernel, owner) {
    if (this.wereSet) this.#send(kernel, owner, copyConstants(owner.settings.constants));
    else if (this.#mayChange || this.#textures.length > 0) this.#refresh(kernel, owner);
  }

  /**
   * @param {Handle} kernel
   * @param {Source} owner
   * @param {boolean} hasWideArguments Whether those of the call in hand make it compute in float64.
   */
  suitArguments(kernel, owner, hasWideArguments) {
    if (hasWideArguments === this.#hasWideArguments) return;
    this.#hasWideArguments = hasWideArguments;
    if (this.#followsArguments) this.#send(kernel, owner, this.#values);
  }

  /**
   * Returns a test of whether the constants still are as the engine has them, short of their being set again.
   * @param {Source['settings']} settings
   */
  watch(settings) {
    const moves = this.#moveCount;
    const data = Object.values(this.#values).filter(value => !(value instanceof Texture));
    const snapshot = this.#mayChange ? new Snapshot(data) : null;
    return () => this.#moveCount === moves && this.#withPresentTextures(settings) === this.#values &&
      !this.#textures.some(hasMoved) && (snapshot?.matches(data) ?? true);
  }

  release() {
    for (const { storage } of this.#textures) storage.release();
    this.#textures = [];
  }

  /**
   * @param {Handle} kernel
   * @param {Source} owner
   */
  #refresh(kernel, owner) {
    const values = this.#withPresentTextures(owner.settings);
    const haveMoved = values !== this.#values || this.#textures.some(hasMoved);
    if (haveMoved) this.#moveCount++;
    if (haveMoved || this.#mayChange) this.#send(kernel, owner, values);
  }

  /**
   * Returns the values that were last sent, or a copy if the user's object has other textures in it.
   * @param {Source['settings']} settings
   */
  #withPresentTextures({ constants }) {
    let values = this.#values;
    for (const name of this.#textureNames) {
      const given = constants?.[name];
      if (given !== values[name] && given instanceof Texture) values = { ...values, [name]: given };
    }
    return values;
  }

  /**
   * @param {Handle} kernel
   * @param {Source} owner
   * @param {Record<string, unknown>} values
   */
  #send(kernel, { mode, settings }, values) {
    const declared = Object.entries(settings.constantTypes ?? {});
    const types = new Map(declared.map(([name, type]) => [name, declaredType(type)]));
    const textures = Frame.use(frame => {
      frame.addHandle(kernel);
      const found = writeConstants(frame, values, types, mode, this.#hasWideArguments);
      engine.setConstants(frame);
      this.isWide = found.isWide;
      this.#followsArguments = found.followsArguments;
      return found.textures.map(texture => ({ texture, storage: texture.texture.retain() }));
    });
    this.release();
    this.#values = values;
    this.#textures = textures;
    this.#textureNames = Object.keys(values).filter(name => values[name] instanceof Texture);
    this.#mayChange = mode.cpu && Object.values(values).some(value => typeof value === 'object');
    this.wereSet = false;
  }
}

/** @param {{ texture: Texture, storage: Storage }} held */
function hasMoved({ texture, storage }) {
  return texture.texture !== storage;
}

module.exports = { Constants };
