// Tests when contexts are given back to the browser.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');

const { GPU } = require('weft-gpu');
const { plain } = require('../../api-js/support');
const { FLAG, drawFlag, newCanvas, shown } = require('./support');

const MORE_THAN_A_PAGE_MAY_HAVE = 24;

function drawOn(gpu) {
  const kernel = gpu.createKernel(drawFlag, { output: [2, 2], graphical: true });
  kernel();
  return kernel;
}

test('pictures that come and go cost no other GPU its context, nor a canvas on the page its picture', async () => {
  const older = new GPU().createKernel(a => a, { output: [1], pipeline: true })(7);
  const staying = drawOn(new GPU());
  document.body.append(staying.canvas);
  await staying.gpu.destroy();
  const held = [];
  for (let round = 0; round < MORE_THAN_A_PAGE_MAY_HAVE; round++) {
    const { canvas, gpu } = drawOn(new GPU({ canvas: round % 2 ? newCanvas() : null }));
    held.push(document.body.appendChild(canvas));
    await gpu.destroy();
    canvas.remove();
  }
  assert.deepEqual([plain(older.toArray()), shown(staying.canvas), shown(held.at(-1))], [[7], FLAG, FLAG]);
});

test('a GPU or a canvas that is used after destroy() keeps working', async () => {
  const [reused, first, outlasting] = [new GPU(), new GPU({ canvas: newCanvas() }), new GPU()];
  for (const gpu of [outlasting, reused, first]) await drawOn(gpu).gpu.destroy();
  const kernels = [drawOn(reused), drawOn(new GPU({ canvas: first.canvas }))];
  for (let round = 0; round < 6; round++) await drawOn(new GPU()).gpu.destroy();
  for (const kernel of [...kernels, drawOn(outlasting)]) {
    kernel();
    assert.deepEqual(shown(kernel.canvas), FLAG);
  }
});

test('a canvas that is dropped is collected, though its listener holds its kernel', async () => {
  const dropped = (() => {
    const kernel = drawOn(new GPU({ canvas: newCanvas() }));
    kernel.canvas.onclick = () => kernel();
    return new WeakRef(kernel.canvas);
  })();
  for (let round = 0; round < 20 && dropped.deref(); round++) await globalThis.gc({ execution: 'async' });
  assert.equal(dropped.deref(), undefined);
});

test('a kernel that is dropped is collected with its constants, though its GPU lives on', async () => {
  const gpu = new GPU();
  const dropped = (() => {
    const constants = { table: new Float32Array(1 << 16) };
    gpu.createKernel(function () { return this.constants.table[0]; }, { output: [1], constants })();
    return new WeakRef(constants);
  })();
  for (let round = 0; round < 20 && dropped.deref(); round++) await globalThis.gc({ execution: 'async' });
  assert.deepEqual([dropped.deref(), gpu.kernels], [undefined, []]);
});
