// Reproduces the engine's Math.random(), so that a seeded kernel can be stepped through with the numbers that it gets
// when compiled. It follows src/lower/math.c.
'use strict';

const { seedBits } = require('../engine/codes');
const { randomKey } = require('../serialize/exported/random-key');

/** @param {number} bits */
function scramble(bits) {
  const once = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}

/** Generates the random numbers of one call. */
class RandomStream {
  #cellKey = 0;
  #drawKey = 0;
  #cell = 0;
  #draws = 0;

  /**
   * @param {number} seed
   * @param {number} calls The number of calls since the seed was set.
   */
  constructor(seed, calls) {
    [this.#cellKey, this.#drawKey] = randomKey(seedBits(seed), calls);
  }

  /** @param {number} cell The cell's flat index. */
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
