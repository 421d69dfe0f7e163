// Fits the scene of programs/blobs.js with Gaussian blobs, and draws them.
// Usage: node blobs.js [PICTURE.png] [BLOBS] [STEPS]
'use strict';

const { GPU } = require('weft-gpu');

const { writeDrawing } = require('./png');
const { start } = require('./programs/blobs');

async function main([file = 'blobs.png', count = 300, steps = 300]) {
  const { advance, draw } = start(new GPU(), 640, 480, Number(count));
  const errors = [];
  while (errors.length < steps) errors.push(await advance({}));
  const [first, last] = [errors[0], errors.at(-1)].map(error => error.toPrecision(3));
  console.log(`In ${steps} steps, the error of ${count} blobs fell from ${first} to ${last}`);
  draw();
  writeDrawing(file, draw);
  console.log(`Wrote ${file}`);
}

main(process.argv.slice(2));
