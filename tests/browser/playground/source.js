// Tests what the playground accepts as a kernel, and what it says of the rest.
'use strict';

const assert = require('node:assert/strict');
const { it } = require('node:test');

const { BLUE, GREEN, RED, visit } = require('./visit');

it('accepts helpers and constants above the kernel, however it is written', async t => {
  const tab = await visit(t);
  const above = `const PALETTE = [[1, 0, 0], [0, 1, 0], [0, 0, 1]]; // A stray } or function (here) is a comment.
    const time = 2
    const same = value => value;
    function paint(index) { this.color(PALETTE[same(index)]); }\n`;
  for (const [kernel, colour] of [
    ['function draw(pointerX, pressed) { paint(pressed ? 1 : 2 * pointerX - 1); }', RED],
    ['function (pointerY) { paint(2 * pointerY); }', GREEN],
    ['const draw = () => paint(time);', BLUE],
    ['pointerX => paint(2 * pointerX)', GREEN],
  ]) {
    await tab.edit(above + kernel);
    assert.deepEqual((await tab.picture()).at(0, 0), colour, kernel);
    assert.match(await tab.page.textContent('#comparison:not(:empty)'), /^Weft /, kernel);
  }
});

it('points at a fault, with advice that can be followed on the page', async t => {
  const tab = await visit(t);
  for (const [source, culprit, words] of [
    ['function k() { this.color(gain, 0, 0); }', 'gain', /line 1: .*Declare it in the kernel or above it$/],
    ['const A = 1; function () { this.color(time, 0, 0); }', 'time', /Make it a parameter/],
    ['const A = 1;\nconst f = () => glow(A);\nfunction k() { f(); }', 'glow', /line 2: .*in the kernel or above it$/],
    ['function k() { this.color(this.constants.a, 0, 0); }', 'a', /Declare const a above the kernel/],
    ['function k() { this.color(this.width, 0, 0); }', 'width', /it has thread, output and color$/],
    ['function k() { this.scatter(0, 1); }', 'this', /playground has no this.scatter/],
    ['function k() { for (;;); }', 'for', /its step\.(?: The CPU allows more trips)?$/],
    ['import a from "b";\nfunction k() {}', 'import', /above the kernel instead$/],
    ['function k() { helper(1); }\nfunction helper(size) {}', 'size', /line 2: The last function is the kernel/],
    ['function k() {} }\nfunction j() {', '}', /line 1: This } closes nothing/],
    ['function k() {\n  this.color(1, 0, 0;\n}', '}', /line 3: This } does not match the \( on line 2/],
    ['\nfunction k() {\n', '{', /line 2: This { is never closed/],
  ]) {
    assert.match(await tab.problemWith(source), words);
    assert.equal(await tab.page.textContent('.culprit'), culprit, source);
  }
  assert.match(await tab.problemWith('this.color(1, 0, 0);'), /^Error: There is no kernel/);
});

it('says when a kernel sets no colour, but not when it sets black', async t => {
  const tab = await visit(t);
  for (const device of ['CPU', 'WebGL 2']) {
    await tab.runOn(device);
    assert.match(await tab.problemWith('\nfunction k() { return [1, 0, 0]; }'), /^Warning at line 2: .*sets no colour/);
    await tab.edit('function k() { this.color(0, 0, 0); }');
    assert.equal(await tab.page.isVisible('#problem'), false, device);
  }
});
