// The engine's Math.random(), so that a seeded kernel can be stepped through with the numbers that it gets when
// compiled. It follows the draws in src/lower/math.c.
'use strict';

const { randomKey } = require('../random-key');
const { seedBits } = require('../seed');

/** @param {number} bits */
function scramble(bits) {
  const once = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}

/** The numbers of one call. */
class RandomStream {
  #cellKey = 0;
  #drawKey = 0;
  #cell = 0;
  #draws = 0;

  /**
   * @param {number} seed
   * @param {number} calls How many there have been since the seed was set.
   */
  constructor(seed, calls) {
    [this.#cellKey, this.#drawKey] = randomKey(seedBits(seed), calls);
  }

  /** @param {number} cell Its flat index. */
  startCell(cell) {
    this.#cell = cell;
    this.#draws = 0;
  }

  draw() {
    const bits = scramble(scramble(this.#cell + this.#cellKey) ^ scramble(this.#draws++ + this.#drawKey));
    return (bits >>> 8) * 2 ** -24;
  }
}

module.exports = { RandomStream };
