// Checks the gradients of some generated programs against forward mode. tests/gradients/main.js runs any number.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');

const { GPU } = require('weft-gpu');
const { check, describeProgram } = require('../gradients/check');
const { isUnderAsan } = require('./support');

for (const [device, first, count] of [['interpreter', 1, 100], ['cpu', 200, 20]]) {
  test(`gradients agree with forward mode on the device '${device}'`, async () => {
    const gpu = new GPU({ device }), end = first + (isUnderAsan ? count / 5 : count);
    let passedOver = 0;
    for (let seed = first; seed < end; seed++) {
      const finding = await check(gpu, seed);
      assert.ok(!finding, `seed ${seed}: ${finding}\n${describeProgram(seed)}`);
      passedOver += Number(finding === undefined);
    }
    assert.ok(passedOver <= 2);
  });
}
