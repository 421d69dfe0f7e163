// Runs the programs in examples/, and checks what they print and draw.
'use strict';

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { test } = require('node:test');
const { inflateSync } = require('node:zlib');

const { GPU } = require('weft-gpu');
const { findFault } = require('../../bench/check');
const { PROGRAMS } = require('../../bench/workloads/programs');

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

// Returns what an example printed, and the rows of its picture: a palette's indices, or lists of red, green and blue.
function draw(name, ...parameters) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'weft-'));
  try {
    const file = path.join(folder, 'picture.png');
    const text = runScript(name, file, ...parameters);
    const png = fs.readFileSync(file);
    const pixels = inflateSync(png.subarray(png.indexOf('IDAT') + 'IDAT'.length));
    const [width, height] = [png.readUInt32BE(16), png.readUInt32BE(20)];
    const hasPalette = png.includes('PLTE');
    const rowBytes = 1 + width * (hasPalette ? 1 : 4);
    assert.equal(pixels.length, rowBytes * height);
    const pixelAt = (start, x) => (hasPalette ? pixels[start + x] : [...pixels.subarray(start + 4 * x).subarray(0, 3)]);
    const rowAt = y => Array.from({ length: width }, (_, x) => pixelAt(y * rowBytes + 1, x));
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

test('the water leaves its dam, and settles along the floor', () => {
  const { text, rows } = draw('fluid.js', 601, 400);
  const isWet = ([, , blue]) => blue > 128;
  assert.ok(Number(text.match(/moves (\S+) cells/)[1]) < 0.1);
  assert.ok([100, 400, 700].every(x => isWet(rows[560][x])));
  assert.ok(!rows[200].some(isWet));
});

test('the ray tracer draws the sky, its reflection, and balls of many colours', () => {
  const { text, rows } = draw('ray-tracer.js', 161, 301);
  const isSky = ([red, , blue]) => blue > 200 && blue > red + 20;
  assert.match(text, /among 301 balls/);
  assert.ok(isSky(rows[0][10]) && isSky(rows[35][80]) && !isSky(rows[15][10]));
  assert.ok(new Set(rows.flat().map(String)).size > 1000);
});

test('PageRank lists the best pages in order, and draws the links', () => {
  const { text, rows } = draw('pagerank.js', 31);
  const shares = [...text.matchAll(/has (\S+)%/g)].map(([, share]) => Number(share));
  assert.match(text, /961 pages .* settled/);
  assert.deepEqual(shares, [...shares].sort((a, b) => b - a));
  assert.ok(shares.length === 5 && shares[4] > 3 * 100 / 961);
  assert.ok(new Set(rows.flat().map(String)).size > 100);
});

/** Returns the share of its first value that an example's loss has fallen to. */
function lossLeft(text) {
  const [, first, last] = text.match(/fell from (\S+) to (\S+)/);
  return last / first;
}

test('the blobs come to show the sun, the sail and the sea', () => {
  const { text, rows } = draw('blobs.js', 61, 150);
  const [sun, sail, sea] = [rows[180][435], rows[360][180], rows[440][600]];
  assert.ok(lossLeft(text) < 0.1, text);
  assert.ok(sun[1] > 200 && sun[2] < 170 && sail.every(level => level > 200) && sea[2] > sea[0] + 50);
});

test('the network learns the spirals, and gives each about half of the plane', () => {
  const { text, rows } = draw('network.js', 400);
  const redShare = rows.flat().filter(([red, , blue]) => red > blue).length / rows.flat().length;
  assert.ok(lossLeft(text) < 0.05, text);
  assert.match(text, /right about 400 of 400/);
  assert.ok(redShare > 0.35 && redShare < 0.65);
});

test('the start of the waves is recovered from their end', () => {
  const { text, rows } = draw('wave.js', 49);
  const distanceToTruth = panel => rows.flatMap(row => row.slice(0, rows.length)
    .map(([red], x) => Math.abs(red - row[panel * rows.length + x][0]))).reduce((a, b) => a + b);
  assert.ok(lossLeft(text) < 0.001, text);
  assert.ok(Number(text.match(/more than (\S+)/)[1]) < 0.1, text);
  assert.ok(distanceToTruth(2) < distanceToTruth(1) / 10);
});

// The benchmark has each of these programs in plain JavaScript as well.
for (const workload of PROGRAMS) {
  test(`${workload.name} gives what its plain JavaScript does`, () => {
    const given = workload.makeArguments();
    const [actual, expected] = [workload.program(new GPU({ mode: 'native' })), workload.plain]
      .map(call => [call(...given)].flat().flatMap(numbers => [...numbers]));
    assert.equal(findFault(workload, actual, expected), undefined);
  });
}
