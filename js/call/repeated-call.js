// The fast path for a call like the kernel's last: an inline cache of its frame. Only what may differ is patched in, so
// the call passes through a few functions in place of dozens. That matters most before V8 has optimised them.
'use strict';

const { elementTypeOf } = require('../base/element-types');
const { needsFloat64 } = require('../base/float64');
const { typedArrayClass, typedArrayName } = require('../base/objects');
const engine = require('../engine');
const { KINDS } = require('../engine/codes');
const { Frame, isWorthEmbedding } = require('../engine/frame');
const { typedArrayFlags } = require('../values/data');
const { gridOf } = require('../values/results');
const { Texture } = require('../values/texture');
const { isCombining } = require('./combine');

/** @import { ElementType } from '../base/element-types' */
/** @import { TypedArray } from '../base/objects' */
/** @import { Handle } from '../engine/types' */
/** @import { Outputs } from './outputs' */

/**
 * What an argument must be, and where it goes. It is a number unless it has a `className` or a `textureType`.
 * @typedef {object} Parameter
 * @property {string | undefined} className That of a typed array.
 * @property {string | undefined} textureType
 * @property {ElementType | undefined} elementType That of a texture.
 * @property {boolean} isWide Whether a number calls for float64.
 * @property {number} field The index of the field for its value, its length or its handle.
 * @property {number} object The index of a typed array among the frame's objects.
 * @property {TypedArray | null} copy Where a short typed array is copied to instead, within the frame.
 * @property {number} length That of `copy`.
 */

/**
 * @typedef {object} LastCall
 * @property {Handle} kernel
 * @property {Outputs} outputs
 * @property {boolean} isMutable Whether it overwrites its last results, unless kernels are being combined.
 * @property {(values: unknown[], error: unknown) => unknown} recover Makes a call that the engine has rejected again,
 *   if the fault was in what it assumed. Otherwise it throws the error.
 */

const UNLIKE = Symbol('unlike the last call');

/** @param {any} value */
function isPatchable(value) {
  if (value instanceof Texture) return value.texture.references > 0 && !value.texture.unrounded;
  return typeof value === 'number' || (typedArrayClass(value) !== undefined && value.length > 0);
}

/**
 * @param {Frame} frame
 * @param {any} value
 * @returns {Parameter}
 */
function addParameter(frame, value) {
  const [field, object, Type] = [frame.length + 1, frame.objects.length, typedArrayClass(value)];
  const grid = Type && gridOf([value.length], elementTypeOf(value), { flags: typedArrayFlags(value) });
  const copy = grid && isWorthEmbedding(grid) ? frame.embed(grid) : null;
  if (Type && !copy) frame.reserveTypedArray(typedArrayFlags(value));
  else if (!Type) frame.reserve(value instanceof Texture ? KINDS.BUFFER : KINDS.NUMBER);
  const texture = value instanceof Texture ? value : undefined;
  const isWide = typeof value === 'number' && needsFloat64(value);
  const elementType = texture?.texture.grid.type;
  const length = copy?.length ?? 0;
  return { className: Type?.name, textureType: texture?.type, elementType, isWide, field, object, copy, length };
}

class RepeatedCall {
  #frame;
  #parameters;
  #outputs;
  /** Where the results go in the frame. */
  #places;
  #isMutable;
  #recover;

  /**
   * Returns whether a call with such arguments can be repeated.
   * @param {unknown[]} values
   */
  static suits(values) {
    return values.every(isPatchable);
  }

  /**
   * @param {unknown[]} values The arguments of a call that has just succeeded.
   * @param {LastCall} last
   */
  constructor(values, { kernel, outputs, isMutable, recover }) {
    const frame = this.#frame = new Frame();
    // The views of embedded arrays last only while the frame does not grow, so it is written until it has room.
    let buffer;
    do {
      ({ buffer } = frame);
      frame.rewind();
      frame.addHandle(kernel);
      frame.beginList(values.length);
      this.#parameters = values.map(value => addParameter(frame, value));
      this.#places = outputs.reserve(frame, isMutable);
    } while (buffer !== frame.buffer);
    this.#outputs = outputs;
    this.#isMutable = isMutable;
    this.#recover = recover;
  }

  /**
   * Makes the call and returns its result, or returns UNLIKE if it is not like the last.
   * @param {any[]} values
   */
  call(values) {
    const frame = this.#frame, parameters = this.#parameters, isMutable = this.#isMutable;
    if (values.length !== parameters.length || (isMutable && isCombining())) return UNLIKE;
    const { fields, objects } = frame;
    try {
      for (let index = 0; index < parameters.length; index++) {
        const value = values[index], parameter = parameters[index];
        if (parameter.textureType !== undefined) {
          if (!(value instanceof Texture) || value.type !== parameter.textureType) return UNLIKE;
          const { number, grid, unrounded } = value.texture;
          if (number < 0 || grid.type !== parameter.elementType || unrounded !== null) return UNLIKE;
          fields[parameter.field] = number;
        } else if (parameter.className === undefined) {
          if (typeof value !== 'number' || needsFloat64(value) !== parameter.isWide) return UNLIKE;
          fields[parameter.field] = value;
        } else if (typedArrayName.call(value) !== parameter.className) {
          return UNLIKE;
        } else if (parameter.copy !== null) {
          if (value.length !== parameter.length) return UNLIKE;
          parameter.copy.set(value);
        } else {
          if (value.length === 0) return UNLIKE;
          fields[parameter.field] = value.length;
          objects[parameter.object] = value;
        }
      }
      const destinations = this.#outputs.patch(frame, this.#places, values, isMutable);
      try {
        engine.run(frame);
      } catch (error) {
        return this.#recover(values, error);
      }
      return this.#outputs.end(destinations, isMutable);
    } finally {
      // The frame must not keep the arrays alive.
      for (let index = 0; index < objects.length; index++) objects[index] = null;
    }
  }
}

module.exports = { RepeatedCall, UNLIKE };
