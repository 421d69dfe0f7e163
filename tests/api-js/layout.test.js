// Tests which arrays are read in place. That cannot be seen in results, so it asks the module that decides.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');

const { input } = require('weft-gpu');

const { layOutInput, layOutList } = require('../../js/values/layout');
const { nest } = require('../../js/values/results');
const { Scratch } = require('../../js/engine/scratch');

const layOut = (list, scratch = new Scratch()) => layOutList(list, null, Float32Array, scratch);

test('typed arrays, Inputs and results are not copied', () => {
  const data = new Float32Array(1200);
  assert.equal(layOut(data).data, data);
  assert.equal(layOutInput(input(data, [300, 4]), null, Float32Array, new Scratch()).data, data);
  assert.equal(layOut(nest(data, [100, 3, 4])).data.buffer, data.buffer);
});

test('evenly spaced rows are described by their stride', () => {
  const data = new Int16Array(400);
  const layout = layOut([5, 105, 205].map(start => data.subarray(start, start + 70)));
  assert.equal(layout.data.buffer, data.buffer);
  assert.deepEqual([layout.data.byteOffset, layout.data.length, layout.rowStride], [10, 270, 100]);
});

test('flattening uses the same storage from call to call', () => {
  const scratch = new Scratch();
  const call = () => {
    scratch.reset();
    return [layOut([1, 2], scratch), layOut([[3], [4]], scratch)].map(layout => layout.data.buffer);
  };
  const [, settled] = call();
  for (const buffer of call()) assert.equal(buffer, settled);
});
