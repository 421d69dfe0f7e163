// Gives a hazy picture its contrast back by histogram equalisation: a scatter counts the pixels of each grey, and a
// scan of the counts ranks the greys. The left half of the picture is left as it was.
// Usage: node equalise.js [PICTURE.png] [WIDTH]
'use strict';

const { GPU } = require('weft-gpu');

const { writePng } = require('./png');

const [file = 'equalise.png', width = 4000] = process.argv.slice(2);
const output = [Number(width), Math.ceil(width * 0.75)];
const gpu = new GPU();

/** Stands in for a photograph: ridges in fog, in a narrow band of greys. */
const photograph = gpu.createKernel(function () {
  const u = this.thread.x / this.output.x;
  const v = this.thread.y / this.output.y;
  let grey = 156 - 14 * Math.hypot(u - 0.7, v - 0.2);
  for (let ridge = 0; ridge < 6; ridge++) {
    let crest = 0.3 + 0.11 * ridge;
    for (let wave = 5; wave < 500; wave *= 1.9) crest += 0.22 / wave * Math.sin(wave * (u + 1.7 * ridge) + ridge);
    if (v > crest) grey = 138 - 6 * ridge + 45 * (v - crest);
  }
  return grey + Math.random();
}, { output, outputType: 'uint8', pipeline: true, randomSeed: 1 });

const histogram = gpu.createKernel(function (image) {
  this.scatter(image[this.thread.y][this.thread.x], 1);
}, { output, scatter: { size: 256 }, outputType: 'uint32' });

const remap = gpu.createKernel(function (image, ranks) {
  const grey = image[this.thread.y][this.thread.x];
  return this.thread.x < this.output.x / 2 ? grey : 255 * ranks[grey] / ranks[255];
}, { output, outputType: 'uint8clamped' });

const image = photograph();
const counts = histogram(image);
const ranks = gpu.scan(counts);
writePng(file, remap(image, ranks), Array.from({ length: 256 }, (_, grey) => [grey, grey, grey]));
console.log(`Spread ${ranks[255]} pixels from greys ${counts.findIndex(Boolean)} to ${counts.findLastIndex(Boolean)}`);
console.log(`Wrote ${file}`);
