// Tests the playground's whole programs, which make their own kernels.
'use strict';

const assert = require('node:assert/strict');
const { it } = require('node:test');

const { GREEN, RED, visit } = require('./visit');

const PROGRAM = `const level = new Float32Array(1);
function start(gpu, width, height) {
  gpu.setScope({ level });
  const draw = gpu.createKernel(function () {
    this.color(0, level[0], 0);
  }, { output: [width, height], graphical: true });
  return { advance: ({ pointerX }) => level.fill(2 * pointerX), draw };
}
module.exports = { start };`;

it('runs each of the examples that are whole programs', async t => {
  const tab = await visit(t);
  for (const name of ['Fluid', 'Rays', 'PageRank', 'Blobs']) {
    await tab.choose(name);
    assert.ok((await tab.picture()).colourCount > 100, name);
    assert.equal(await tab.page.isVisible('#problem'), false, name);
    assert.match(await tab.page.textContent('#comparison:not(:empty)'), /no time: a whole program/, name);
    assert.match(await tab.page.textContent('#shader'), /entry kernel\(/, name);
  }
});

it('advances a program before it draws, and leaves nothing of it for the next kernel', async t => {
  const tab = await visit(t);
  for (const device of ['WebGL 2', 'CPU']) {
    await tab.runOn(device);
    await tab.edit(PROGRAM);
    assert.deepEqual((await tab.picture()).at(0, 0), GREEN, device);
    assert.match(await tab.problemWith('function k() { this.color(level[0], 0, 0); }'), /not defined: level/);
    await tab.edit('function k() { this.color(1, 0, 0); }');
    assert.deepEqual((await tab.picture()).at(0, 0), RED, device);
  }
});

it('points at a fault in a program, whether Weft or JavaScript finds it', async t => {
  const tab = await visit(t);
  for (const [right, wrong, culprit, words] of [
    ['level[0]', 'levle[0]', 'levle', /^Error at line 5: .*scope/],
    ['new Float32Array(1)', `require('./none')`, 'require', /^Error at line 1: Cannot find .*none/],
    ['2 * pointerX', '2 * pointer', 'pointer', /^Error at line 7: pointer is not defined/],
  ]) {
    assert.match(await tab.problemWith(PROGRAM.replace(right, wrong)), words);
    assert.equal(await tab.page.textContent('.culprit'), culprit);
  }
  assert.match(await tab.problemWith('module.exports = {};'), /^Error: A whole program exports start/);
});
