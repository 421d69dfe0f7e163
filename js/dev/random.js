// The engine's Math.random(), so that a seeded kernel can be stepped through with the numbers that it gets when
// compiled. It follows the key in src/runtime and the draws in src/lower/math.c.
'use strict';

const { seedBits } = require('../program');

const wrap = (/** @type {bigint} */ bits) => BigInt.asUintN(64, bits);

/** @param {bigint} bits */
function swapBytes(bits) {
  const view = new DataView(new ArrayBuffer(8));
  view.setBigUint64(0, bits, true);
  return view.getBigUint64(0);
}

/**
 * What the 64-bit XXH3 hash comes to for 16 bytes and its default secret.
 * @param {bigint} first
 * @param {bigint} second
 */
function hashPair(first, second) {
  const low = wrap(first) ^ 0x6782737bea4239b9n;
  const high = second ^ 0xaf56bc3b0996523an;
  const product = low * high;
  const sum = wrap(16n + swapBytes(low) + high + (wrap(product) ^ (product >> 64n)));
  const mixed = wrap((sum ^ (sum >> 37n)) * 0x165667919e3779f9n);
  return mixed ^ (mixed >> 32n);
}

/** @param {number} bits */
function scramble(bits) {
  const once = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}

/** The numbers of one call. */
class RandomStream {
  #cellKey;
  #drawKey;
  #cell = 0;
  #draws = 0;

  /**
   * @param {number} seed
   * @param {number} calls How many there have been since the seed was set.
   */
  constructor(seed, calls) {
    const key = hashPair(seedBits(seed), BigInt(calls));
    this.#cellKey = Number(BigInt.asIntN(32, key));
    this.#drawKey = Number(key >> 32n);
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
