// Inputs that look random, and are the same in every process.
'use strict';

/** A stand-in for Math.random, at the start of its stream. */
function seededRandom() {
  let state = 1;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (state >>> 8) / 2 ** 24;
  };
}

const random = seededRandom();

/**
 * @param {number} length
 * @param {number} [low]
 * @param {number} [high]
 */
function randomArray(length, low = 0, high = 1) {
  const array = new Float32Array(length);
  for (let i = 0; i < length; i++) array[i] = low + random() * (high - low);
  return array;
}

/**
 * @template Row
 * @param {number} height
 * @param {(y: number) => Row} makeRow
 */
function rows(height, makeRow) {
  return Array.from({ length: height }, (_, y) => makeRow(y));
}

/**
 * A square of numbers from 0 to 1, each row an array of its own.
 * @param {number} size
 */
function randomRows(size) {
  return rows(size, () => randomArray(size));
}

module.exports = { randomArray, randomRows, rows, seededRandom };
