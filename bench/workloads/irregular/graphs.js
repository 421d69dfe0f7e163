// These workloads visit the neighbours of each node of a graph in which a few nodes have very many.
'use strict';

const { randomArray } = require('../data');
const { skewedLists } = require('./lists');

const NODES = 100000;
const SETTINGS = { output: [NODES] };

const pageRank = {
  name: 'page-rank',
  title: 'A step of PageRank, 100 K nodes',
  tolerance: 0.01,
  settings: SETTINGS,
  makeArguments: () =>
    [...Object.values(skewedLists(NODES)), randomArray(NODES), Int32Array.from(randomArray(NODES, 1, 20))],
  spellings: [{
    kernel: function (start, source, rank, degree) {
      let sum = 0;
      for (let edge = start[this.thread.x]; edge < start[this.thread.x + 1]; edge++) {
        sum += rank[source[edge]] / degree[source[edge]];
      }
      return 0.15 + 0.85 * sum;
    },
  }, {
    kernel: function (start, source, rank, degree) {
      let edge = start[this.thread.x], total = 0.15;
      while (edge !== start[this.thread.x + 1]) {
        const from = source[edge++];
        total += 0.85 * rank[from] / degree[from];
      }
      return total;
    },
  }],
  plain(start, source, rank, degree) {
    const result = new Float32Array(NODES);
    for (let node = 0; node < NODES; node++) {
      let sum = 0;
      for (let edge = start[node],
        end = start[node + 1]; edge < end; edge++) sum += rank[source[edge]] / degree[source[edge]];
      result[node] = 0.15 + 0.85 * sum;
    }
    return result;
  },
};

const breadthFirst = {
  name: 'breadth-first',
  title: 'A level of a graph search, 100 K nodes',
  settings: SETTINGS,
  makeArguments: () => [...Object.values(skewedLists(NODES)),
    randomArray(NODES).map(draw => (draw < 0.3 ? Math.floor(10 * draw) : -1)), 2],
  spellings: [{
    kernel: function (start, neighbour, depth, level) {
      if (depth[this.thread.x] >= 0) return depth[this.thread.x];
      for (let edge = start[this.thread.x]; edge < start[this.thread.x + 1]; edge++) {
        if (depth[neighbour[edge]] === level) return level + 1;
      }
      return -1;
    },
  }, {
    kernel: function (start, neighbour, depth, level) {
      let own = depth[this.thread.x];
      for (let edge = start[this.thread.x]; own < 0 && edge < start[this.thread.x + 1]; edge++) {
        if (depth[neighbour[edge]] === level) own = level + 1;
      }
      return own;
    },
  }],
  plain(start, neighbour, depth, level) {
    const result = depth.slice();
    for (let node = 0; node < NODES; node++) {
      if (depth[node] >= 0) continue;
      let edge = start[node];
      const end = start[node + 1];
      while (edge < end && depth[neighbour[edge]] !== level) edge++;
      if (edge < end) result[node] = level + 1;
    }
    return result;
  },
};

/** Counts the neighbours that a node shares with the next, by merging their sorted lists. */
function countShared(start, neighbour, node) {
  let i = start[node], j = start[node + 1], count = 0;
  const firstEnd = start[node + 1], secondEnd = start[node + 2];
  while (i < firstEnd && j < secondEnd) {
    const a = neighbour[i], b = neighbour[j];
    if (a < b) {
      i++;
    } else if (a > b) {
      j++;
    } else {
      count++;
      i++;
      j++;
    }
  }
  return count;
}

const sharedNeighbours = {
  name: 'shared-neighbours',
  title: 'Shared neighbours, 100 K pairs',
  settings: { output: [NODES - 1] },
  functions: [countShared],
  makeArguments() {
    const { start, indices } = skewedLists(NODES);
    return [start, indices.map(index => index >> 9)];
  },
  spellings: [{
    kernel: function (start, neighbour) {
      return countShared(start, neighbour, this.thread.x);
    },
  }, {
    kernel: function (start, neighbour) {
      const node = this.thread.x;
      let count = 0;
      for (let i = start[node], j = start[node + 1]; i < start[node + 1] && j < start[node + 2];) {
        const difference = neighbour[i] - neighbour[j];
        if (difference === 0) count += 1;
        if (difference <= 0) i += 1;
        if (difference >= 0) j += 1;
      }
      return count;
    },
  }],
  plain(start, neighbour) {
    const result = new Float32Array(NODES - 1);
    for (let node = 0; node < NODES - 1; node++) result[node] = countShared(start, neighbour, node);
    return result;
  },
};

module.exports = [pageRank, breadthFirst, sharedNeighbours];
