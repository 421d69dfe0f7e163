// Derives the key of a call's Math.random() as the engine does, for exported kernels and dev mode.
'use strict';

/**
 * Returns the two halves of the 64-bit XXH3 hash, with its default secret, of the seed and the count. Its text goes
 * into exported kernels, so it uses nothing outside itself.
 * @param {bigint} seed
 * @param {number} calls The number of calls since the seed was set.
 */
function randomKey(seed, calls) {
  const wrap = (/** @type {bigint} */ bits) => BigInt.asUintN(64, bits);
  const low = wrap(seed) ^ 0x6782737bea4239b9n;
  const high = BigInt(calls) ^ 0xaf56bc3b0996523an;
  const bytes = new DataView(new ArrayBuffer(8));
  bytes.setBigUint64(0, low, true);
  const product = low * high;
  const sum = wrap(16n + bytes.getBigUint64(0) + high + (wrap(product) ^ (product >> 64n)));
  const mixed = wrap((sum ^ (sum >> 37n)) * 0x165667919e3779f9n);
  const key = mixed ^ (mixed >> 32n);
  return [key, key >> 32n].map(half => Number(BigInt.asIntN(32, half)));
}

module.exports = { randomKey };
