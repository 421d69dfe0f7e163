// Tests the playground's choice of device, and its comparison with plain JavaScript.
/* global crossOriginIsolated */
'use strict';

const assert = require('node:assert/strict');
const { it } = require('node:test');

const { WEBGPU_FLAGS, launch } = require('../chromium');
const { BLACK, GREEN, RED, visit } = require('./visit');

const CORNERS = `function corners() {
  this.color(this.thread.x < 100 ? 1 : 0, this.thread.y < 75 ? 1 : 0, 0, 0);
}`;
const CORNER_COLOURS = [RED, BLACK, [255, 255, 0], GREEN];

const comparison = ({ page }) => page.textContent('#comparison:not(:empty)');

it('draws the same opaque picture on either device, and shows its code', async t => {
  const tab = await visit(t);
  await tab.edit(CORNERS);
  for (const [device, code] of [['WebGL 2', /^#version 300 es.*\b75\b/], ['CPU', /entry kernel\(.*\b75\b/]]) {
    await tab.runOn(device);
    assert.deepEqual((await tab.picture()).corners, CORNER_COLOURS);
    assert.equal(await tab.page.textContent('#device'), device);
    assert.match(await tab.page.textContent('#shader'), code);
  }
});

it('is isolated, so that its worker can have threads', async t => {
  const { page } = await visit(t);
  const worker = page.workers().find(other => other.url().endsWith('/worker.mjs'));
  assert.equal(await worker.evaluate(() => crossOriginIsolated), true);
});

it('prefers the CPU to a software renderer, and says how many threads it has', async t => {
  const { page } = await visit(t);
  assert.equal(await page.textContent('#device'), 'CPU');
  assert.match(await page.textContent('#device-note'), /\d+ threads?/);
});

it('runs on the CPU without WebGL', async t => {
  const plain = await launch(['--disable-3d-apis', '--disable-software-rasterizer', '--disable-gpu']);
  try {
    const tab = await visit(t, {}, plain);
    await tab.edit(CORNERS);
    assert.deepEqual((await tab.picture()).corners, CORNER_COLOURS);
    assert.equal(await tab.page.textContent('#device'), 'CPU');
    assert.equal(await tab.page.locator('#webgl:disabled').count(), 1);
  } finally {
    await plain.close();
  }
});

it('says when the time of plain JavaScript is an estimate', async t => {
  const tab = await visit(t);
  // Weft sees that the sum is never used, and JavaScript has to work it out.
  await tab.edit(`function slow() {
    let sum = 0;
    for (let i = 0; i < 2000; i++) sum += Math.sin(sum + i);
    this.color(1, 0, 0, [1, sum][0]);
  }`);
  assert.match(await comparison(tab), /estimated from \d+ of 150 rows/);
  assert.match(await tab.page.textContent('#plain-time'), /^≈ [\d.]+ m?s$/);
});

it('gives up on plain JavaScript that throws or never ends, and goes on drawing', async t => {
  const tab = await visit(t);
  await tab.edit('function edge(previous) { this.color(previous[-1][0].r, 1, 0); }');
  assert.match(await comparison(tab), /^Plain JavaScript has no time: it throws “TypeError/);

  // A number that is read outside an array is 0 to Weft, and never 0 to JavaScript.
  await tab.edit('function stuck() { const a = [1]; while (a[this.thread.x + 1] !== 0); this.color(0, 1, 0); }');
  assert.match(await comparison(tab), /^Plain JavaScript has no time: a few rows took over/);
  assert.equal(await tab.page.textContent('#plain-time'), '–');

  await tab.edit(CORNERS);
  assert.match(await comparison(tab), /^Weft /);
});

it('offers WebGPU where there is an adapter, and shows its WGSL', async t => {
  assert.equal(await (await visit(t)).page.locator('#webgpu:disabled').count(), 1);
  const browser = await launch(WEBGPU_FLAGS);
  try {
    const tab = await visit(t, {}, browser);
    await tab.edit(CORNERS);
    await tab.page.waitForSelector('#webgpu:enabled', { state: 'attached' });
    await tab.runOn('WebGPU');
    assert.deepEqual((await tab.picture()).corners, CORNER_COLOURS);
    assert.equal(await tab.page.textContent('#device'), 'WebGPU');
    assert.match(await tab.page.textContent('#shader'), /@compute.*\b75\b/);
  } finally {
    await browser.close();
  }
});
