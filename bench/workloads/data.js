// Makes the workloads' arrays. Their inputs look random, and are the same in every process.
'use strict';

/** Returns a replacement for Math.random that always yields the same sequence. */
function seededRandom() {
  let state = 1;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (state >>> 8) / 2 ** 24;
  };
}

let random = seededRandom();

/** Starts the sequence again, so that a workload's arguments are the same each time that they are made. */
function restartRandom() {
  random = seededRandom();
}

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
 * Returns a square of numbers from 0 to 1, in which each row is an array of its own.
 * @param {number} size
 */
function randomRows(size) {
  return rows(size, () => randomArray(size));
}

/**
 * Returns a copy of a row with its first and last cells repeated `margin` times, so that a filter needs no clamp.
 * @param {Float32Array} row
 * @param {number} margin
 */
function padRow(row, margin) {
  const padded = new Float32Array(row.length + 2 * margin);
  padded.set(row, margin);
  return padded.fill(row[0], 0, margin).fill(row[row.length - 1], -margin);
}

module.exports = { padRow, randomArray, randomRows, restartRandom, rows, seededRandom };
