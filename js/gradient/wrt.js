// Reads the `wrt` setting of a gradient, and the arguments of its calls.
'use strict';

const { describe } = require('../base/objects');
const { RECEIVERS } = require('../settings/names');
const { acceptSettings } = require('../settings/settings');
const { argumentRange, parameterNames, signatureOf } = require('../source/signature');
const { NO_SEED } = require('./seeds');
const { Refused, gradientOf, shapeOf } = require('./targets');

/** @import { DeviceHandle } from '../engine/types' */
/** @import { Shape } from './targets' */

/**
 * The gradient of a kernel or of a pipeline.
 * @typedef {{ call(given: unknown[]): unknown, explain(): string, destroy(): void }} Differentiator
 */

/** The arguments of a function with respect to which it is differentiated. */
class Wrt {
  #names;
  #mostArguments;

  /**
   * @param {unknown} settings
   * @param {string} source The function's text.
   */
  constructor(settings, source) {
    const { wrt = [0] } = acceptSettings(settings, RECEIVERS.grad);
    const signature = signatureOf(source);
    this.#names = parameterNames(source);
    this.#mostArguments = signature ? argumentRange(source, signature).most : Infinity;
    if (!Array.isArray(wrt) || wrt.length === 0) {
      throw new TypeError(`'wrt' must list one or more arguments by position or by name, but is ${describe(wrt)}`);
    }
    /** @type {number[]} */
    this.positions = Array.from(wrt, entry => this.#positionOf(entry));
    if (new Set(this.positions).size < wrt.length) throw new TypeError(`'wrt' lists an argument twice`);
  }

  /** @param {number} position */
  nameOf(position) {
    return `the argument '${this.#names[position] ?? `arguments[${position}]`}'`;
  }

  /**
   * Splits a call's arguments into the function's own and the gradient of its result.
   * @param {unknown[]} given
   */
  split(given) {
    const most = this.#mostArguments;
    if (given.length > most + 1) {
      throw new TypeError(`too many arguments for the gradient: it takes (${this.#names.join(', ')}) and the ` +
        `gradient of the result, but was given ${given.length}`);
    }
    return { values: given.slice(0, most), seed: given[most] ?? NO_SEED };
  }

  /**
   * Returns the shape of each gradient.
   * @param {unknown[]} values
   */
  shapesIn(values) {
    return this.positions.map(position => {
      const value = values[position];
      const refuse = () => {
        throw new TypeError(`${this.nameOf(position)} is ${describe(value)}, which has no gradient; only numbers and ` +
          `arrays of floats have, so pass it as a Float32Array, or take it out of 'wrt'`);
      };
      return shapeOf(value) ?? (typeof value === 'object' && value !== null ? new Refused(refuse) : refuse());
    });
  }

  /** @param {unknown} entry */
  #positionOf(entry) {
    const position = typeof entry === 'string' ? this.#names.indexOf(entry) : entry;
    if (typeof position === 'number' && Number.isInteger(position) && position >= 0 && position < this.#mostArguments) {
      return position;
    }
    const hint = typeof entry === 'string' ? '; a minifier changes their names, and leaves their positions' : '';
    throw new TypeError(`'wrt' lists ${typeof entry === 'string' ? `'${entry}'` : String(entry)}, but the parameters ` +
      `are (${this.#names.join(', ')})${hint}`);
  }
}

/**
 * Returns what the call of a gradient gives.
 * @param {unknown} value
 * @param {Shape[]} shapes
 * @param {DeviceHandle} device
 */
function valueAndGradients(value, shapes, device) {
  return { value, gradients: shapes.map(shape => gradientOf(shape, device)) };
}

module.exports = { Wrt, valueAndGradients };
