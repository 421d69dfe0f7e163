// Shared by the tests of the API.
'use strict';

const { GPU } = require('weft-gpu');

/** Nested arrays of any kind as plain ones, for comparing values and shape but not classes. */
function plain(value) {
  return typeof value === 'object' ? Array.from(value, plain) : value;
}

function makeKernel(source, output, { mode, ...settings } = {}) {
  return new GPU({ mode }).createKernel(source, { output, ...settings });
}

/** Kernels that copy their argument, `grid`, by the rank of the output. */
const COPIES = {
  1: function (grid) { return grid[this.thread.x]; },
  2: function (grid) { return grid[this.thread.y][this.thread.x]; },
  3: function (grid) { return grid[this.thread.z][this.thread.y][this.thread.x]; },
};

/** What a kernel sees of an argument. */
function copy(grid, output, settings) {
  return plain(makeKernel(COPIES[output.length], output, settings)(grid));
}

function detach(typedArray) {
  structuredClone(typedArray.buffer, { transfer: [typedArray.buffer] });
  return typedArray;
}

/** The messages of the warnings that `action` causes. */
async function warningsFrom(action) {
  const messages = [];
  const listener = warning => messages.push(warning.message);
  process.on('warning', listener);
  try {
    await action();
    await new Promise(setImmediate);
  } finally {
    process.off('warning', listener);
  }
  return messages;
}

module.exports = { COPIES, copy, detach, makeKernel, plain, warningsFrom };
