// Runs the example of PageRank until its ranks settle. Both columns index the links once, which is not timed.
'use strict';

const { DAMPING, TOLERANCE, indexLinks, makeRanker, makeWeb } = require('../../../examples/programs/pagerank');

const SIDE = 320;
const COUNT = SIDE * SIDE;

function indexPlainly({ from, to }) {
  const [leaving, starts, sources] = [COUNT, COUNT + 1, to.length].map(length => new Int32Array(length));
  for (const page of from) leaving[page]++;
  for (const page of to) starts[page]++;
  for (let page = 1; page <= COUNT; page++) starts[page] += starts[page - 1];
  for (let link = to.length - 1; link >= 0; link--) sources[--starts[to[link]]] = from[link];
  return { leaving, starts, sources };
}

/** Makes one round, and returns by how much the ranks changed. */
function improve({ leaving, starts, sources }, homes, ranks, shares) {
  let restarting = 1, change = 0;
  for (let page = 0; page < COUNT; page++) {
    if (leaving[page] === 0) continue;
    restarting -= DAMPING * ranks[page];
    shares[page] = DAMPING * ranks[page] / leaving[page];
  }
  for (let page = 0; page < COUNT; page++) {
    let rank = restarting * homes[page];
    for (let link = starts[page], end = starts[page + 1]; link < end; link++) rank += shares[sources[link]];
    change += Math.abs(rank - ranks[page]);
    ranks[page] = rank;
  }
  return change;
}

/** @type {import('..').Workload} */
module.exports = {
  name: 'pagerank',
  title: 'PageRank, 100 K pages, 1 M links',
  makeArguments() {
    const web = makeWeb(SIDE);
    return [new Float32Array(COUNT).fill(1 / COUNT), web, indexPlainly(web.links)];
  },
  tolerance: 1e-7,
  program(gpu) {
    let rank;
    return (homes, web) => (rank ??= makeRanker(gpu, indexLinks(gpu, web)))(homes).ranks;
  },
  plain(homes, web, graph) {
    const [ranks, shares] = [homes.slice(), new Float32Array(COUNT)];
    while (improve(graph, homes, ranks, shares) > TOLERANCE);
    return ranks;
  },
};
