// This workload finds the edit distance between two strands of DNA. Each diagonal of the table of distances depends
// only on the two before it, so each is one small launch.
'use strict';

const { randomArray } = require('./data');

/** @import { KernelThis, Workload } from '.' */

const LENGTH = 1024;

/**
 * Computes one diagonal, whose cell x is in row x of the table. Past the last column a cell keeps its value, so the
 * final result is that column.
 * @this {KernelThis}
 * @param {number[]} a
 * @param {number[]} b
 * @param {number[]} previous
 * @param {number[]} older
 * @param {number} diagonal
 */
function advance(a, b, previous, older, diagonal) {
  const row = this.thread.x;
  const column = diagonal - row;
  if (column < 0 || column > this.constants.size) return previous[row];
  if (row === 0 || column === 0) return diagonal;
  const cost = a[row - 1] === b[column - 1] ? 0 : 1;
  return Math.min(Math.min(previous[row - 1], previous[row]) + 1, older[row - 1] + cost);
}

const makeStrand = () => randomArray(LENGTH, 0, 4).map(Math.floor);

/** @type {Workload} */
module.exports = {
  name: 'wavefront',
  title: 'Edit distance, 1024², 2048 launches',
  hasCheaperLoops: true,
  warmUpMs: 400,
  makeArguments: () => [makeStrand(), makeStrand(), new Float32Array(LENGTH + 1)],
  program(gpu) {
    const kernel = gpu.createKernel(advance, { output: [LENGTH + 1], constants: { size: LENGTH } });
    return gpu.createPipeline((/** @type {unknown} */ a, /** @type {unknown} */ b, /** @type {unknown} */ zeros) => {
      let previous = zeros, older = zeros;
      for (let diagonal = 1; diagonal <= 2 * LENGTH; diagonal++) {
        [previous, older] = [kernel(a, b, previous, older, diagonal), previous];
      }
      return previous;
    });
  },
  plain(a, b) {
    const distances = new Float32Array(LENGTH + 1).map((_, row) => row);
    for (let column = 1; column <= LENGTH; column++) {
      let corner = distances[0];
      distances[0] = column;
      for (let row = 1; row <= LENGTH; row++) {
        const replaced = corner + (a[row - 1] === b[column - 1] ? 0 : 1);
        corner = distances[row];
        distances[row] = Math.min(distances[row - 1] + 1, corner + 1, replaced);
      }
    }
    return distances;
  },
};
