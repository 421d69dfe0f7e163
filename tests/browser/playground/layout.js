// Tests the playground on small screens.
/* global document, innerHeight, innerWidth */
'use strict';

const assert = require('node:assert/strict');
const { it } = require('node:test');

const { visit } = require('./visit');

// The last two are phones with their keyboards open.
const SCREENS = [[844, 390], [932, 430], [568, 320], [390, 844], [768, 1024], [360, 400], [844, 200]];

/** Returns whether the top and the bottom of an element come onto the screen, with nothing over them. */
function isInSight(page, selector) {
  return page.waitForFunction(wanted => {
    const element = document.querySelector(wanted);
    const { left, top, bottom } = element.getBoundingClientRect();
    return [top + 2, bottom - 2].every(y => document.elementFromPoint(left + 60, y)?.closest('#stage, #editor') ===
      element.closest('#stage, #editor'));
  }, selector, { timeout: 10000 }).then(() => true, () => false);
}

it('leaves most of a small screen to scroll by, beside an interactive picture', async t => {
  const { page } = await visit(t, { hasTouch: true });
  for (const [width, height] of SCREENS) {
    await page.setViewportSize({ width, height });
    const share = await page.$eval('#picture.interactive', picture =>
      picture.clientWidth * picture.clientHeight / (innerWidth * innerHeight));
    assert.ok(share > 0.1 && share < 0.4, `it takes ${share} of ${width} by ${height}`);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
  }
});

it('keeps the picture and the line that is being edited in sight', async t => {
  const { page } = await visit(t, { hasTouch: true });
  for (const [width, height] of SCREENS) {
    await page.setViewportSize({ width, height });
    await page.focus('#source');
    for (const [key, line] of [['Control+End', 'last'], ['Control+Home', 'first']]) {
      await page.keyboard.press(key);
      await page.keyboard.type(' ');
      const where = `${line} line at ${width} by ${height}`;
      assert.ok(await isInSight(page, '#picture'), `the picture, with the ${where}`);
      assert.ok(await isInSight(page, `#lines > :${line}-child`), `the ${where}`);
    }
  }
});
