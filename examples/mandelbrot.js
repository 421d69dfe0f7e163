// Draws the Mandelbrot set with Weft and with plain JavaScript, from the same function, and times both.
// Usage: node mandelbrot.js [PICTURE.png]
'use strict';

const { GPU } = require('weft-gpu');

const { writePng } = require('./png');

const WIDTH = 1600;
const HEIGHT = 1000;
const VIEW = [-0.7453, 0.1127, 0.012]; // The centre, and the width.

/** Returns 0 inside the set. Outside it, returns 1 to 255 by how soon the point escapes. */
function shade(centreX, centreY, span) {
  const step = span / this.output.x;
  const cx = centreX + (this.thread.x - this.output.x / 2) * step;
  const cy = centreY - (this.thread.y - this.output.y / 2) * step;
  let x = 0;
  let y = 0;
  for (let trips = 0; trips < 1000; trips++) {
    if (x * x + y * y > 256) {
      const smoothTrips = trips - Math.log2(Math.log2(x * x + y * y));
      return 1 + Math.floor(110 * Math.log2(smoothTrips + 8)) % 255;
    }
    const nextX = x * x - y * y + cx;
    y = 2 * x * y + cy;
    x = nextX;
  }
  return 0;
}

function shadeInJavaScript(centreX, centreY, span) {
  const cell = { thread: { x: 0, y: 0 }, output: { x: WIDTH, y: HEIGHT }, shade };
  const rows = [];
  for (let y = 0; y < HEIGHT; y++) {
    const row = new Float32Array(WIDTH);
    for (let x = 0; x < WIDTH; x++) {
      cell.thread.x = x;
      cell.thread.y = y;
      row[x] = cell.shade(centreX, centreY, span);
    }
    rows.push(row);
  }
  return rows;
}

function timed(draw) {
  const start = performance.now();
  const rows = draw(...VIEW);
  return { rows, ms: performance.now() - start };
}

function colour(index) {
  if (index === 0) return [8, 8, 20];
  return [0, 0.1, 0.22].map(phase => Math.round(135 + 115 * Math.cos(2 * Math.PI * (index / 255 + phase))));
}

function report(label, ms, note = '') {
  console.log(`  ${label.padEnd(28)}${ms.toFixed(1).padStart(8)} ms${note}`);
}

const file = process.argv[2] ?? 'mandelbrot.png';
const kernel = new GPU().createKernel(shade).setOutput([WIDTH, HEIGHT]);
const first = timed(kernel);
const weft = timed(kernel);
const plain = timed(shadeInJavaScript);

console.log(`The Mandelbrot set, ${WIDTH} by ${HEIGHT}, on the device '${kernel.device}'`);
report('Plain JavaScript', plain.ms);
report('Weft, compiling first', first.ms);
report('Weft', weft.ms, `   ${(plain.ms / weft.ms).toFixed(1)} times as fast`);
writePng(file, weft.rows, Array.from({ length: 256 }, (_, index) => colour(index)));
console.log(`Wrote ${file}`);
