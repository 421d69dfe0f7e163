// Tests what the playground draws, and what it gives a kernel.
/* global document */
'use strict';

const assert = require('node:assert/strict');
const { it } = require('node:test');

const { BLACK, BLUE, GREEN, RED, visit } = require('./visit');

it('runs each preset kernel, in Weft and as plain JavaScript', async t => {
  const tab = await visit(t);
  const names = ['Mandelbrot', 'Life', 'Filter', 'Ripples'];
  const programs = ['Fluid', 'Rays', 'PageRank', 'Blobs'];
  assert.deepEqual(await tab.page.locator('#presets label').allTextContents(), [...names, ...programs]);
  for (const name of names) {
    await tab.choose(name);
    assert.ok((await tab.picture()).colourCount > (name === 'Life' ? 2 : 100), name);
    assert.equal(await tab.page.isVisible('#problem'), false, name);
    assert.match(await tab.page.textContent('#comparison:not(:empty)'), /^Weft .* times as/, name);
  }
});

it('marks an error at its line, and keeps the last picture', async t => {
  const tab = await visit(t);
  const { page } = tab;
  await tab.edit('function red() { this.color(1, 0, 0); }');
  const source = `function broken() {\n  const red = 1;\n  this.color(red, ${' '.repeat(60)}gren, 0);\n}`;
  assert.match(await tab.problemWith(source), /^Error at line 3: Identifier is not defined: gren/);
  assert.equal(await page.textContent('#lines > .error:nth-child(3) .culprit'), 'gren');
  assert.deepEqual((await tab.picture()).at(0, 0), RED);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);

  await tab.edit('function mended() { this.color(0, 0, 1); }');
  assert.deepEqual((await tab.picture()).at(0, 0), BLUE);
  assert.equal(await page.locator('.error:visible').count(), 0);
});

it('shows nothing of another preset beside an error', async t => {
  const tab = await visit(t);
  const { page } = tab;
  await tab.problemWith('function broken() { this.color(gren, 0, 0); }');
  await tab.choose('Filter');
  await tab.click('Life');
  await page.waitForSelector('#problem:visible');
  assert.equal((await tab.picture()).colourCount, 1);
  assert.deepEqual(new Set(await page.locator('#figures dd').allTextContents()), new Set(['–']));
  assert.deepEqual(await page.locator('#shader, #comparison, #device-note').allTextContents(), ['', '', '']);
  assert.equal(await page.isVisible('#choose'), false);
  assert.match(await page.textContent('#notice'), /^No picture/);
});

it('gives the pointer from the bottom left, and the last frame the right way up', async t => {
  const tab = await visit(t);
  await tab.page.click('#picture', { position: { x: 20, y: 20 } });
  await tab.edit(`function memory(previous, frame, pointerX, pointerY) {
    const { x, y } = this.thread;
    if (frame > 0) this.color(0, previous[y][x].r, 0);
    else this.color(x < pointerX * 200 && y > pointerY * 150 ? 1 : 0, 0, 0);
  }`);
  for (const device of ['CPU', 'WebGL 2']) {
    await tab.runOn(device);
    const { corners, at } = await tab.picture();
    assert.deepEqual([...corners, at(30, 0), at(0, 30)], [GREEN, BLACK, BLACK, BLACK, BLACK, BLACK], device);
  }
});

it('filters a dropped image, the right way up', async t => {
  const tab = await visit(t);
  await tab.drop([[0, 32, '#f00'], [32, 32, '#00f']]);
  const { width, height, corners } = await tab.picture();
  assert.equal(height, 4 * width);
  assert.deepEqual(corners, [RED, [51, 0, 0], BLUE, [0, 0, 51]]);
});

it('lays a transparent image on a backdrop that it stands out from', async t => {
  const tab = await visit(t);
  for (const [colour, level] of [['#000', 0], ['#fff', 255]]) {
    await tab.drop([[0, 16, colour]]);
    const [[logo], , [backdrop]] = (await tab.picture()).corners;
    assert.equal(logo, level);
    assert.ok(Math.abs(logo - backdrop) > 128, `${colour} on ${backdrop}`);
  }
});
