// Makes lists of unequal lengths that lie one after another, as the rows of a sparse matrix or the edges of a graph do.
'use strict';

const { randomArray } = require('../data');

/**
 * Returns where each list starts, and the sorted indices in all of them. Most have a few, and a few have hundreds.
 * @param {number} count
 */
function skewedLists(count) {
  const lengths = randomArray(count).map(draw => Math.floor(Math.min(3 / (1 - draw) ** 0.8, 2000)));
  const start = new Int32Array(count + 1);
  for (let i = 0; i < count; i++) start[i + 1] = start[i] + lengths[i];
  const indices = Int32Array.from(randomArray(start[count], 0, count - 1));
  for (let i = 0; i < count; i++) indices.subarray(start[i], start[i + 1]).sort();
  return { start, indices };
}

module.exports = { skewedLists };
