// Tests that the playground loses no edit without a word.
/* global document, localStorage, window */
'use strict';

const assert = require('node:assert/strict');
const { it } = require('node:test');

const { Tab, visit } = require('./visit');

const FIRST = 'function first() { this.color(1, 0, 0); }';
const SECOND = 'function second() { this.color(0, 1, 0); }';

const restore = (tab, index) => tab.drawn(() => tab.page.selectOption('#earlier', { index }));

it('keeps an edit through another preset and a reload', async t => {
  const tab = await visit(t);
  await tab.edit(FIRST);
  await tab.choose('Ripples');
  await tab.choose('Life');
  await tab.reload();
  assert.equal(await tab.source(), FIRST);
});

it('shares an edit with another tab, which leaves it alone', async t => {
  const one = await visit(t);
  const two = await Tab.open(one.page.context());
  await two.choose('Ripples');
  await one.edit(FIRST);
  await two.choose('Life');
  await one.reload();
  assert.deepEqual([await one.source(), await two.source()], [FIRST, FIRST]);

  await two.edit(SECOND);
  await one.page.waitForFunction(source => document.getElementById('source').value === source, SECOND);
});

it('sets aside the edit of another tab that it had not heard of', async t => {
  const one = await visit(t);
  const two = await Tab.open(one.page.context());
  await two.page.evaluate(() => window.onstorage = null);
  await one.edit(FIRST);
  await two.edit(SECOND);
  await restore(two, 1);
  assert.equal(await two.source(), FIRST);
});

it('can restore all that Reset took, after other edits, presets and reloads', async t => {
  const tab = await visit(t);
  for (const source of [FIRST, SECOND]) {
    await tab.edit(source);
    await tab.choose('Reset');
  }
  await tab.choose('Ripples');
  await tab.choose('Life');
  await tab.reload();
  assert.match(await tab.source(), /function life/);
  await restore(tab, 2);
  assert.equal(await tab.source(), FIRST);
  await restore(tab, 1);
  assert.equal(await tab.source(), SECOND);
});

it('says when storage is full, keeps the edit, and asks before the page is left', async t => {
  const tab = await visit(t);
  const { page } = tab;
  await page.evaluate(() => {
    for (let size = 2 ** 23; size >= 1; size /= 2) {
      try {
        localStorage.setItem(size, 'x'.repeat(size));
      } catch { /* A smaller piece may still fit. */ }
    }
  });
  await tab.edit(FIRST);
  await tab.choose('Ripples');
  assert.match(await page.textContent('#unsaved:visible'), /edits to Life are not saved/);
  await tab.choose('Life');
  assert.equal(await tab.source(), FIRST);

  const asked = page.waitForEvent('dialog');
  await page.close({ runBeforeUnload: true });
  assert.equal((await asked).type(), 'beforeunload');
  await (await asked).dismiss();

  await page.evaluate(() => localStorage.clear());
  await tab.edit(SECOND);
  assert.equal(await page.isVisible('#unsaved'), false);
  await tab.reload();
  assert.equal(await tab.source(), SECOND);
});
