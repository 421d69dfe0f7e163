'use strict';

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { test } = require('node:test');
const { inflateSync } = require('node:zlib');

const root = path.join(__dirname, '..', '..');
const buildFolder = process.env.WEFT_ADDON ? path.dirname(process.env.WEFT_ADDON) : path.join(root, 'build');

const run = (program, ...parameters) => execFileSync(program, parameters, { encoding: 'utf8' });
const runScript = (name, ...parameters) => run(process.execPath, path.join(root, 'examples', name), ...parameters);

function expectedProduct(size) {
  const indices = [...Array(size).keys()];
  const cell = (x, y) => indices.reduce((sum, i) => sum + ((y * size + i) % 7) * ((i * size + x) % 5), 0);
  return indices.map(y => `${indices.map(x => cell(x, y)).join(' ')}\n`).join('');
}

// 128 is a multiple of every vector width, and the others of none.
for (const size of [1, 37, 128, 131]) {
  test(`the matrix product of size ${size}, from JavaScript`, () => {
    assert.equal(runScript('matrix-product.js', size), expectedProduct(size));
  });

  test(`the matrix product of size ${size}, from C`, () => {
    assert.equal(run(path.join(buildFolder, 'examples', 'matrix-product'), size), expectedProduct(size));
  });
}

test('the demo prints both times and writes a picture', () => {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'weft-'));
  try {
    const file = path.join(folder, 'picture.png');
    assert.match(runScript('mandelbrot.js', file), /Plain JavaScript +[\d.]+ ms[^]*Weft +[\d.]+ ms/);
    const png = fs.readFileSync(file);
    const pixels = inflateSync(png.subarray(png.indexOf('IDAT') + 'IDAT'.length));
    const [width, height] = [png.readUInt32BE(16), png.readUInt32BE(20)];
    assert.equal(pixels.length, (width + 1) * height);
    assert.equal(new Set(pixels).size, 256);
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
});
