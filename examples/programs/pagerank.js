// Ranks the pages of a made-up web by PageRank: the share of its time that a surfer who follows links at random spends
// on each. A page glows by its rank. In the playground, press to make the surfer start again near the pointer.
'use strict';

const DAMPING = 0.85; // This is the chance that the surfer follows a link, and does not start again.
const TOLERANCE = 1e-5;

/** Returns pages that lie on a map, and links that go mostly to pages nearby, and to a few famous ones far away. */
function makeWeb(side) {
  let seed = 1;
  const random = () => (seed = seed * 16807 % 2147483647) / 2147483647;
  const count = side * side;
  const place = lineOf => Float32Array.from({ length: count }, (_, page) => (lineOf(page) + random()) / side);
  const pages = { x: place(page => page % side), y: place(page => Math.floor(page / side)) };
  const [from, to] = [[], []];
  for (let page = 0; page < count; page++) {
    for (let left = Math.floor(20 * random()); left > 0; left--) {
      // The map is cut into squares of each size, and one page in each square stands for it.
      const size = 2 ** Math.floor(-0.9 * Math.log2(random()));
      const [x, y] = [pages.x, pages.y].map(axis => Math.floor(axis[page] * side / size + 2 * random() - 1));
      const [column, row] = [x, y].map((corner, axis) =>
        Math.floor(size * (corner + Math.abs(Math.sin(size + 13 * x + (47 + axis) * y) * 1000) % 1)));
      if (Math.min(column, row) < 0 || Math.max(column, row) >= side) continue;
      from.push(page);
      to.push(row * side + column);
    }
  }
  return { pages, links: { from: Int32Array.from(from), to: Int32Array.from(to) } };
}

/** Returns how many links leave each page, and the pages that link to it, which are a run of `sources`. */
function indexLinks(gpu, { pages, links }) {
  const counts = { leaving: new Int32Array(pages.x.length), arriving: new Int32Array(pages.x.length + 1) };
  const sources = gpu.createKernel(function ({ from, to }, order, { leaving, arriving }) {
    leaving[from[this.thread.x]]++;
    arriving[to[this.thread.x]]++;
    return from[order[this.thread.x]];
  }, { output: [links.to.length], outputType: 'int32' })(links, gpu.argsort(links.to), counts);
  const starts = gpu.scan(counts.arriving, { exclusive: true, outputType: 'int32' });
  return { leaving: counts.leaving, starts, sources };
}

/** Returns a function that ranks the pages, given the chance that the surfer starts at each. */
function makeRanker(gpu, { leaving, starts, sources }) {
  const forPages = { output: [leaving.length], scope: { DAMPING, leaving, starts, sources } };

  const shareOut = gpu.createKernel(function (ranks) {
    const page = this.thread.x;
    return leaving[page] > 0 ? DAMPING * ranks[page] / leaving[page] : 0;
  }, { ...forPages, pipeline: true });

  // The rest of the rank starts again, as does all that of a page with no links.
  const sumFollowed = gpu.createKernel(function (ranks) {
    return leaving[this.thread.x] > 0 ? DAMPING * ranks[this.thread.x] : 0;
  }, { ...forPages, reduce: 'sum' });

  const collect = gpu.createKernel(function (ranks, shares, homes, restarting) {
    const page = this.thread.x;
    let rank = restarting * homes[page];
    for (let link = starts[page]; link < starts[page + 1]; link++) rank += shares[sources[link]];
    const change = Math.abs(rank - ranks[page]);
    ranks[page] = rank;
    return change;
  }, { ...forPages, pipeline: true });

  const sum = gpu.createKernel(function (values) {
    return values[this.thread.x];
  }, { ...forPages, reduce: 'sum' });

  return homes => {
    const ranks = homes.slice();
    let rounds = 1;
    while (sum(collect(ranks, shareOut(ranks), homes, 1 - sumFollowed(ranks))) > TOLERANCE) rounds++;
    return { ranks, rounds };
  };
}

function start(gpu, width, height, side = 100) {
  const { pages, links } = makeWeb(side);
  const graph = indexLinks(gpu, { pages, links });
  const rank = makeRanker(gpu, graph);
  const glow = Array.from({ length: height }, () => new Float32Array(width));

  const findHomes = gpu.createKernel(function ({ x, y }, centre, focus) {
    return Math.exp(-focus * ((x[this.thread.x] - centre[0]) ** 2 + (y[this.thread.x] - centre[1]) ** 2));
  }, { output: [side * side] });

  // A link is as bright as the rank that flows along it, and brightest where it arrives.
  const drawLinks = gpu.createKernel(function (light, { from, to }, ranks) {
    const ends = [from[this.thread.x], to[this.thread.x]];
    const [a, b] = ends.map(page => ({ x: pages.x[page] * light[0].length, y: pages.y[page] * light.length }));
    const flow = ranks[ends[0]] / graph.leaving[ends[0]] * light.length * side;
    const length = Math.ceil(Math.hypot(b.x - a.x, b.y - a.y));
    for (let i = 1; i <= length; i++) {
      const part = i / length;
      light[Math.floor(a.y + part * (b.y - a.y))][Math.floor(a.x + part * (b.x - a.x))] += flow * part ** 2;
    }
  }, { output: [links.to.length], scope: { pages, graph, side } });

  const draw = gpu.createKernel(function () {
    const level = glow[this.thread.y][this.thread.x];
    this.color(...[0.1, 0.16, 0.3].map(gain => 1 - Math.exp(-gain * level)));
  }, { output: [width, height], graphical: true, scope: { glow } });

  function advance({ pointerX = 0, pointerY = 0, pressed = false }) {
    const weights = findHomes(pages, [pointerX, pointerY], pressed ? 200 : 0);
    const total = weights.reduce((a, b) => a + b);
    const result = rank(weights.map(weight => weight / total));
    for (const row of glow) row.fill(0);
    drawLinks(glow, links, result.ranks);
    return { ...result, linkCount: links.to.length };
  }
  return { advance, draw };
}

module.exports = { DAMPING, TOLERANCE, indexLinks, makeRanker, makeWeb, start };
