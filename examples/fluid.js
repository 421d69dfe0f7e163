// Lets the dam of programs/fluid.js break, and draws the wave.
// Usage: node fluid.js [PICTURE.png] [PARTICLES] [FRAMES]
'use strict';

const { GPU } = require('weft-gpu');

const { writeDrawing } = require('./png');
const { start } = require('./programs/fluid');

const [file = 'fluid.png', count = 12000, frames = 150] = process.argv.slice(2);
const { advance, draw } = start(new GPU(), 800, 600, Number(count));

let particles = advance({});
for (let frame = 1; frame < frames; frame++) particles = advance({});
draw();
writeDrawing(file, draw);
const fastest = particles.vx.reduce((most, vx, i) => Math.max(most, Math.hypot(vx, particles.vy[i])), 0);
console.log(`After ${frames} frames, the fastest of ${count} particles moves ${fastest.toFixed(2)} cells in a step`);
console.log(`Wrote ${file}`);
