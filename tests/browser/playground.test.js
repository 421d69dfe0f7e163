// Tests the playground, as its user sees it.
/* global document, createImageBitmap, DataTransfer, DragEvent, OffscreenCanvas */
'use strict';

const assert = require('node:assert/strict');
const { after, before, describe, it } = require('node:test');

const { serve } = require('../../examples/playground/serve');
const { launch, skip } = require('./chromium');

const RED = [255, 0, 0];
const GREEN = [0, 255, 0];
const BLUE = [0, 0, 255];
const BLACK = [0, 0, 0];

const CORNERS = `function corners() {
  this.color(this.thread.x < 100 ? 1 : 0, this.thread.y < 75 ? 1 : 0, 0);
}`;

describe('the playground', { skip }, () => {
  let site, browser, page;
  const faults = [];

  /** It starts paused, as it does for anyone who asks for less motion, and so leaves the processor free. */
  async function open(owner) {
    const opened = await owner.newPage({ viewport: { width: 360, height: 740 }, reducedMotion: 'reduce' });
    opened.on('pageerror', error => faults.push(error));
    await opened.goto(`${site.url}#Life`);
    await drawn(opened);
    return opened;
  }

  /** Waits for a kernel's second frame, which is its last while paused. `action` must start a new kernel. */
  async function drawn(on, action) {
    if (action) {
      await on.evaluate(() => document.getElementById('first-time').textContent = '');
      await action();
    }
    await on.waitForFunction(() =>
      ['first-time', 'frame-time'].every(id => /\d m?s$/.test(document.getElementById(id).textContent)));
  }

  const edit = (source, on = page) => drawn(on, () => on.fill('#source', source));
  const choose = name => drawn(page, () => page.getByText(name, { exact: true }).click());

  async function picture(on = page) {
    const { width, height, text } = await on.evaluate(async () => {
      const shown = await createImageBitmap(document.getElementById('picture'));
      const pen = new OffscreenCanvas(shown.width, shown.height).getContext('2d');
      pen.drawImage(shown, 0, 0);
      const { data } = pen.getImageData(0, 0, shown.width, shown.height);
      const letters = new TextDecoder('utf-16le').decode(new Uint16Array(data));
      return { width: shown.width, height: shown.height, text: letters };
    });
    const bytes = Buffer.from(text, 'latin1');
    const at = (x, y) => [...bytes.subarray(4 * (y * width + x)).subarray(0, 3)];
    const corners = [at(0, 0), at(width - 1, 0), at(0, height - 1), at(width - 1, height - 1)];
    return { width, height, at, corners, colourCount: new Set(new Uint32Array(Uint8Array.from(bytes).buffer)).size };
  }

  before(async () => {
    [site, browser] = await Promise.all([serve(0), launch()]);
    page = await open(browser);
  });

  after(async () => {
    await browser?.close();
    site?.server.close();
    assert.deepEqual(faults, []);
  });

  it('draws an edited kernel, and shows its shader', async () => {
    await edit(CORNERS);
    assert.deepEqual((await picture()).corners, [RED, BLACK, [255, 255, 0], GREEN]);
    assert.equal(await page.textContent('#device'), 'WebGL 2');
    assert.match(await page.textContent('#shader'), /^#version 300 es.*\b75\b/);
  });

  it('marks an error at its line, and keeps the last picture', async () => {
    const { corners } = await picture();
    const source = `function broken() {\n  const red = 1;\n  this.color(red, ${' '.repeat(60)}gren, 0);\n}`;
    await page.fill('#source', source);
    assert.match(await page.textContent('#problem:visible'), /^Error at line 3: Identifier is not defined: gren/);
    assert.equal(await page.textContent('#lines > .error:nth-child(3) .culprit'), 'gren');
    assert.deepEqual((await picture()).corners, corners);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);

    await edit('function mended() { this.color(0, 0, 1); }');
    assert.deepEqual((await picture()).at(0, 0), BLUE);
    assert.equal(await page.locator('.error:visible').count(), 0);
  });

  it('gives the pointer from the bottom left, and the last frame the right way up', async () => {
    await page.click('#picture', { position: { x: 20, y: 20 } });
    await edit(`function memory(previous, frame, pointerX, pointerY) {
      const { x, y } = this.thread;
      if (frame > 0) this.color(0, previous[y][x].r, 0);
      else this.color(x < pointerX * 200 && y > pointerY * 150 ? 1 : 0, 0, 0);
    }`);
    const { corners, at } = await picture();
    assert.deepEqual([...corners, at(30, 0), at(0, 30)], [GREEN, BLACK, BLACK, BLACK, BLACK, BLACK]);
  });

  it('filters a dropped image, the right way up', async () => {
    await drawn(page, () => page.evaluate(async () => {
      const pen = new OffscreenCanvas(16, 64).getContext('2d');
      for (const [top, colour] of [[0, '#f00'], [32, '#00f']]) {
        pen.fillStyle = colour;
        pen.fillRect(0, top, 16, 32);
      }
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([await pen.canvas.convertToBlob()], 'flag.png'));
      document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
    }));
    const { width, height, corners } = await picture();
    assert.equal(height, 4 * width);
    assert.deepEqual(corners, [RED, [51, 0, 0], BLUE, [0, 0, 51]]);
  });

  it('keeps an edit through another preset and a reload, until it is reset', async () => {
    await choose('Life');
    await drawn(page, () => page.reload());
    assert.match(await page.inputValue('#source'), /^function memory/);
    await drawn(page, () => page.click('#reset'));
    assert.match(await page.inputValue('#source'), /function life/);
  });

  it('runs each preset', async () => {
    const names = await page.locator('#presets label').allTextContents();
    assert.deepEqual(names, ['Mandelbrot', 'Life', 'Filter', 'Ripples']);
    for (const name of names) {
      await choose(name);
      assert.ok((await picture()).colourCount > (name === 'Life' ? 2 : 100), name);
      assert.equal(await page.isVisible('#problem'), false, name);
    }
  });

  it('runs on the CPU without WebGL', async t => {
    const plain = await launch(['--disable-3d-apis', '--disable-software-rasterizer', '--disable-gpu']);
    t.after(() => plain.close());
    const other = await open(plain);
    await edit(CORNERS, other);
    assert.deepEqual((await picture(other)).corners, [RED, BLACK, [255, 255, 0], GREEN]);
    assert.equal(await other.textContent('#device'), 'CPU');
  });
});
