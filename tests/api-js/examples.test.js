// Runs the programs in examples/, and checks what they print and draw.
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

// Returns what an example printed, and the rows of its picture.
function draw(name, ...parameters) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'weft-'));
  try {
    const file = path.join(folder, 'picture.png');
    const text = runScript(name, file, ...parameters);
    const png = fs.readFileSync(file);
    const pixels = inflateSync(png.subarray(png.indexOf('IDAT') + 'IDAT'.length));
    const [width, height] = [png.readUInt32BE(16), png.readUInt32BE(20)];
    assert.equal(pixels.length, (width + 1) * height);
    const rowAt = y => [...pixels.subarray(y * (width + 1) + 1, (y + 1) * (width + 1))];
    return { text, rows: Array.from({ length: height }, (_, y) => rowAt(y)) };
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}

test('the demo prints both times and writes a picture', () => {
  const { text, rows } = draw('mandelbrot.js');
  assert.match(text, /Plain JavaScript +[\d.]+ ms[^]*Weft +[\d.]+ ms/);
  assert.equal(new Set(rows.flat()).size, 256);
});

test('the deep zoom reports its progress, and has detail where float32 would give one colour', () => {
  const { text, rows } = draw('deep-zoom.js', 80);
  assert.match(text, /100%\nWrote/);
  assert.ok(new Set(rows.flat()).size > 100);
});

test('equalisation spreads a narrow band of greys from black to white', () => {
  const { text, rows } = draw('equalise.js', 200);
  const spanOf = greys => Math.max(...greys) - Math.min(...greys);
  assert.match(text, /Spread 30000 pixels/);
  assert.ok(spanOf(rows.flatMap(row => row.slice(0, 100))) < 64);
  assert.ok(spanOf(rows.flatMap(row => row.slice(100))) > 240);
});

test('k-means settles with points in every cluster', () => {
  const { text, rows } = draw('k-means.js', 3001);
  assert.match(text, /3001 points settled into 12 clusters/);
  assert.equal(new Set(rows.flat()).size, 1 + 12);
});

test('the solver stops with a small residual, and the potential has the signs of the charges', () => {
  const { text, rows } = draw('poisson.js', 50);
  assert.ok(Number(text.match(/residual is (\S+)/)[1]) <= 1e-8);
  assert.ok(rows[17][15] > 28 && rows[15][34] < 4);
  assert.equal(rows[0][0], 16);
});
