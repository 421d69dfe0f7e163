// Opens the playground in Chromium, and does there what a user does.
/* global document, createImageBitmap, DataTransfer, DragEvent, OffscreenCanvas */
'use strict';

const assert = require('node:assert/strict');

const { serve } = require('../../../examples/playground/serve');
const { launch } = require('../chromium');

const RED = [255, 0, 0];
const GREEN = [0, 255, 0];
const BLUE = [0, 0, 255];
const BLACK = [0, 0, 0];

let site, browser;
const faults = [];

async function start() {
  [site, browser] = await Promise.all([serve(0), launch()]);
}

async function stop() {
  await browser?.close();
  site?.server.close();
  assert.deepEqual(faults, []);
}

/** One tab of the playground. */
class Tab {
  constructor(page) {
    this.page = page;
  }

  /** Opens a tab that shares the storage of the others in its context. */
  static async open(context) {
    const tab = new Tab(await context.newPage());
    tab.page.on('pageerror', error => faults.push(error));
    await tab.page.goto(`${site.url}#Life`);
    await tab.drawn();
    return tab;
  }

  /** Waits for a kernel's timed frame, which is its last while paused. `action` must start a new kernel. */
  async drawn(action) {
    await this.page.bringToFront(); // A tab that is behind another draws about one frame a second.
    if (action) {
      await this.page.evaluate(() => document.getElementById('first-time').textContent = '');
      await action();
    }
    await this.page.waitForFunction(() =>
      ['first-time', 'frame-time'].every(id => /\d m?s$/.test(document.getElementById(id).textContent)));
  }

  edit(source) {
    return this.drawn(() => this.page.fill('#source', source));
  }

  click(name) {
    return this.page.getByText(name, { exact: true }).click();
  }

  choose(name) {
    return this.drawn(() => this.click(name));
  }

  runOn(label) {
    return this.drawn(() => this.page.selectOption('#mode', { label }));
  }

  reload() {
    return this.drawn(() => this.page.reload());
  }

  source() {
    return this.page.inputValue('#source');
  }

  /** Types a kernel that has a fault, and returns what the page says of it. */
  async problemWith(source) {
    await this.page.evaluate(() => document.getElementById('problem').hidden = true);
    await this.page.fill('#source', source);
    return this.page.textContent('#problem:visible');
  }

  /** Drops a PNG of 16 by 64 pixels, which is transparent but for bands of the form `[top, height, colour]`. */
  drop(bands) {
    return this.drawn(() => this.page.evaluate(async painted => {
      const pen = new OffscreenCanvas(16, 64).getContext('2d');
      for (const [top, height, colour] of painted) {
        pen.fillStyle = colour;
        pen.fillRect(0, top, 16, height);
      }
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([await pen.canvas.convertToBlob()], 'flag.png'));
      document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
    }, bands));
  }

  async picture() {
    const { width, height, text } = await this.page.evaluate(async () => {
      const shown = document.getElementById('picture');
      const pen = new OffscreenCanvas(shown.width, shown.height).getContext('2d');
      pen.drawImage(await createImageBitmap(shown), 0, 0);
      const { data } = pen.getImageData(0, 0, shown.width, shown.height);
      const letters = new TextDecoder('utf-16le').decode(new Uint16Array(data));
      return { width: shown.width, height: shown.height, text: letters };
    });
    const bytes = Buffer.from(text, 'latin1');
    const at = (x, y) => [...bytes.subarray(4 * (y * width + x)).subarray(0, 3)];
    const corners = [at(0, 0), at(width - 1, 0), at(0, height - 1), at(width - 1, height - 1)];
    return { width, height, at, corners, colourCount: new Set(new Uint32Array(Uint8Array.from(bytes).buffer)).size };
  }
}

/**
 * Opens the playground as a new user, until the test ends. It starts paused, as it does for anyone who asks for less
 * motion, and so leaves the processor free.
 */
async function visit(test, options = {}, owner = browser) {
  const viewport = { width: 360, height: 740 };
  const context = await owner.newContext({ viewport, reducedMotion: 'reduce', ...options });
  test.after(() => context.close());
  return Tab.open(context);
}

module.exports = { BLACK, BLUE, GREEN, RED, Tab, start, stop, visit };
