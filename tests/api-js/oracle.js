// Compares the CPU's optimised code with the interpreter.
'use strict';

const assert = require('node:assert/strict');

const { GPU } = require('weft-gpu');
const { plain } = require('./support');

/** Calls a kernel on the CPU several times, checks each result against the interpreter's, and returns the kernel. */
function compare(source, settings, args, callCount = 1) {
  const [kernel, oracle] = ['cpu', 'interpreter'].map(device => new GPU({ device }).createKernel(source, settings));
  const expected = plain(oracle(...args));
  for (let call = 0; call < callCount; call++) assert.deepEqual(plain(kernel(...args)), expected);
  return kernel;
}

module.exports = { compare };
