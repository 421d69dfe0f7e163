// Sends a kernel's constants to the engine, and sends them again whenever the engine's copy is out of date.
'use strict';

const engine = require('../engine');
const { Frame } = require('../engine/frame');
const { declaredType } = require('../settings/declared-types');
const { writeConstants } = require('../values/constants');
const { copyConstants } = require('../values/members');
const { Snapshot } = require('../values/snapshot');
const { Texture } = require('../values/texture');

/** @import { Handle } from '../engine/types' */
/** @import { Owner } from '../settings/types' */
/** @import { Storage } from '../values/storage' */

/** @typedef {Pick<Owner, 'mode' | 'settings'>} Source */

/**
 * Keeps the engine's copy of a kernel's constants up to date. As in gpu.js, the user's object is read at the first
 * call after it is set, and from then on only for its textures.
 */
class Constants {
  wereSet = true;
  /** Whether the constants make every call compute in float64. */
  isWide = false;
  /** Whether the constants must be sent again when the arguments switch a call between float32 and float64. */
  #followsArguments = false;
  #hasWideArguments = false;
  /** @type {Record<string, unknown>} */
  #values = {};
  /** gpu.js's cpu mode sees changes made inside a constant, so there the engine's copy is never up to date. */
  #mayChange = false;
  /** @type {string[]} */
  #textureNames = [];
  /**
   * The texture constants, with their storage when they were sent. While that storage is retained here, the kernel that
   * owns a texture moves it to other storage before it overwrites it, which reveals the change.
   * @type {{ texture: Texture, storage: Storage }[]}
   */
  #textures = [];
  /** How many times the constants have been sent because a texture was overwritten or replaced. */
  #moveCount = 0;

  /** Whether the engine's copy stays up to date until the constants are set again. */
  get areSettled() {
    return !this.wereSet && !this.#mayChange && this.#textures.length === 0;
  }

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
   * @param {boolean} hasWideArguments Whether the arguments of the current call make it compute in float64.
   */
  suitArguments(kernel, owner, hasWideArguments) {
    if (hasWideArguments === this.#hasWideArguments) return;
    this.#hasWideArguments = hasWideArguments;
    if (this.#followsArguments) this.#send(kernel, owner, this.#values);
  }

  /**
   * Returns a function that tests whether the engine's copy still matches the constants. It does not detect
   * `setConstants`.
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
