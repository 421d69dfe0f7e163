'use strict';

/**
 * A whole seed gives the stream that it gives in C. Any other counts by its bits.
 * @param {number} seed
 */
function seedBits(seed) {
  return Number.isInteger(seed) ? BigInt(seed) : new BigUint64Array(Float64Array.of(seed).buffer)[0];
}

module.exports = { seedBits };
