// Ranks the web of programs/pagerank.js, lists its best pages, and draws how rank flows along its links.
// Usage: node pagerank.js [PICTURE.png] [SIDE]
'use strict';

const { GPU } = require('weft-gpu');

const { writeDrawing } = require('./png');
const { start } = require('./programs/pagerank');

const [file = 'pagerank.png', side = 200] = process.argv.slice(2);
const gpu = new GPU();
const { advance, draw } = start(gpu, 1200, 900, Number(side));

const { ranks, rounds, linkCount } = advance({});
console.log(`The ranks of ${ranks.length} pages with ${linkCount} links settled in ${rounds} rounds`);
for (const page of gpu.argsort(ranks).slice(-5).reverse()) {
  console.log(`  Page ${page} has ${(100 * ranks[page]).toFixed(3)}%`);
}
draw();
writeDrawing(file, draw);
console.log(`Wrote ${file}`);
