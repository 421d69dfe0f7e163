// Draws the scene of programs/ray-tracer.js.
// Usage: node ray-tracer.js [PICTURE.png] [WIDTH] [BALLS]
'use strict';

const { GPU } = require('weft-gpu');

const { writeDrawing } = require('./png');
const { start } = require('./programs/ray-tracer');

const [file = 'ray-tracer.png', width = 1200, count = 2000] = process.argv.slice(2);
const height = Math.ceil(0.75 * width);
const { draw } = start(new GPU(), Number(width), height, Number(count));

draw();
writeDrawing(file, draw);
console.log(`Traced ${width * height} pixels among ${count} balls`);
console.log(`Wrote ${file}`);
