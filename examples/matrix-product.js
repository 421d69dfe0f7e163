// Multiplies two square matrices and prints the product. Usage: node matrix-product.js [SIZE]
'use strict';

const { GPU } = require('weft-gpu');

const size = Number(process.argv[2] ?? 4);

const multiply = new GPU().createKernel(function (a, b) {
  let sum = 0;
  for (let i = 0; i < this.constants.size; i++) sum += a[this.thread.y][i] * b[i][this.thread.x];
  return sum;
}).setConstants({ size }).setOutput([size, size]);

/** Returns a matrix whose elements count up to `period`, over and over. */
function matrix(period) {
  return Array.from({ length: size }, (_, y) => Array.from({ length: size }, (__, x) => (y * size + x) % period));
}

for (const row of multiply(matrix(7), matrix(5))) console.log(row.join(' '));
