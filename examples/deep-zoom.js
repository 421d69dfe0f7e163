// Zooms into the Mandelbrot set until the whole picture is narrower than the gap between two float32s. The work runs in
// the background and shows its progress, and Ctrl-C stops it.
// Usage: node deep-zoom.js [PICTURE.png] [WIDTH]
'use strict';

const { GPU } = require('weft-gpu');

const { writePng } = require('./png');

const VIEW = [-0.743643887037151, 0.13182590420533, 2e-10]; // The centre, and the width.

/** Returns 0 inside the set. Outside it, returns 1 to 255 by how soon the point escapes. */
function shade(centreX, centreY, span) {
  const step = span / this.output.x;
  const cx = centreX + (this.thread.x - this.output.x / 2) * step;
  const cy = centreY - (this.thread.y - this.output.y / 2) * step;
  let z = [0, 0];
  let trips = 0;
  for (; z[0] * z[0] + z[1] * z[1] <= 4; trips++) {
    if (trips === 20000) return 0;
    z = [z[0] * z[0] - z[1] * z[1] + cx, 2 * z[0] * z[1] + cy];
  }
  return 1 + Math.floor(220 * Math.log2(trips)) % 255;
}

function colour(index) {
  if (index === 0) return [0, 0, 0];
  return [0.5, 0.6, 0.7].map(phase => Math.round(128 + 120 * Math.cos(2 * Math.PI * (index / 255 + phase))));
}

async function main(file = 'deep-zoom.png', width = 1600) {
  const stopper = new AbortController();
  process.once('SIGINT', () => stopper.abort());
  const kernel = new GPU().createKernel(shade, {
    output: [Number(width), Math.ceil(width * 0.625)],
    precision: 'double',
    outputType: 'uint8',
    asyncMode: true,
    onProgress: fraction => process.stdout.write(`\r${Math.floor(100 * fraction)}%`),
    signal: stopper.signal,
  });
  writePng(file, await kernel(...VIEW), Array.from({ length: 256 }, (_, index) => colour(index)));
  console.log(`\nWrote ${file}, magnified ${(4 / VIEW[2]).toExponential(0)} times`);
}

main(...process.argv.slice(2)).catch(error => {
  console.error(`\n${error.message}`);
  process.exitCode = 1;
});
