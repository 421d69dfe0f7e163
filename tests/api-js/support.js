// Provides the helpers and the skip conditions that the API's tests share.
'use strict';

const assert = require('node:assert/strict');

const { GPU, Texture } = require('weft-gpu');

process.env.WEFT_CACHE ??= 'off'; // CTest sets this too.

// tests/browser runs these files in a page, and CTest runs them again in Node with no addon. Only Linux has one.
const isInBrowser = typeof document === 'object';
const isWithoutAddon = !isInBrowser && (process.env.WEFT_ADDON === 'off' || process.platform !== 'linux');
const isWebAssembly = isInBrowser || isWithoutAddon;

// The run in Firefox says that it has turned WebGL off. Any other page must have it.
const hasWebGl = isInBrowser && !globalThis.isWebGlOff;

/** The mode that asks for GL by name. */
const GL_MODE = isInBrowser ? 'webgl2' : 'headlessgl';

// These are options for a test, which skip it where it cannot run.
const NEEDS_NODE = { skip: isInBrowser && 'it needs Node' };
const NOT_IN_CPU_MODE = { skip: process.env.TEST_MODE === 'cpu' && 'cpu mode has no textures, and rules of its own' };
const NOT_WITH_WEBGL_OFF = { skip: isInBrowser && !hasWebGl && 'WebGL is turned off' };
const WITH_NO_GL_DRIVER = process.env.TEST_GL === 'off' && { skip: 'the system under test has no GL driver' };
const WITH_NO_ADDON = isWithoutAddon && { skip: 'Node has GL only through the addon' };
const NEEDS_GL = WITH_NO_ADDON || WITH_NO_GL_DRIVER || NOT_WITH_WEBGL_OFF;
const NEEDS_ADDON = { skip: isWebAssembly && 'it needs the addon' };

/**
 * These modes have every feature, and the first is a compiled one with textures. A run for CUDA or WebGPU does
 * not repeat the others.
 */
const MODES = { cuda: ['cuda'], webgpu: ['gpu'] }[process.env.TEST_DEVICE ?? process.env.WEFT_DEVICE] ??
  ['native', 'cpu', 'dev'];

/** Converts nested arrays of any kind to plain ones, for comparing values and shape but not classes. */
function plain(value) {
  return typeof value === 'object' ? Array.from(value, plain) : value;
}

/** deepEqual compares the bytes of typed arrays, and devices differ in the bits of a NaN. */
function assertSameNumbers(actual, expected) {
  assert.deepEqual([actual.constructor, plain(actual)], [expected.constructor, plain(expected)]);
}

/** Returns the values of a result that must be a texture. */
function contentsOf(texture) {
  assert.ok(texture instanceof Texture);
  return texture.toArray();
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

/** Returns what a kernel sees of an argument. */
function copy(grid, output, settings) {
  return plain(makeKernel(COPIES[output.length], output, settings)(grid));
}

function detach(typedArray) {
  structuredClone(typedArray.buffer, { transfer: [typedArray.buffer] });
  return typedArray;
}

const isUnderAsan = /asan/.test(process.env.LD_PRELOAD ?? '');

/** Returns by how many megabytes the process's peak grows in the last three quarters of the calls. */
function growth(count, action) {
  const peak = calls => {
    let most = 0;
    for (let call = 0; call < calls; call++) {
      action(call);
      if (call % (count / 200) === 0) most = Math.max(most, process.memoryUsage.rss());
    }
    return most / 2 ** 20;
  };
  const settled = peak(count / 4);
  return peak(count * 3 / 4) - settled;
}

/** GL adds this warning to those that a kernel gives on any device. */
const isAbout64Bits = message => message.includes('no 64-bit types');

/** Returns the messages of the warnings that `action` causes. */
async function warningsFrom(action) {
  const messages = [];
  const listener = warning => messages.push(warning.message);
  // Earlier tests' warnings may still be on their way.
  await new Promise(setImmediate);
  process.on('warning', listener);
  try {
    await action();
    await new Promise(setImmediate);
  } finally {
    process.off('warning', listener);
  }
  return messages;
}

module.exports = {
  COPIES, GL_MODE, MODES, NEEDS_ADDON, NEEDS_GL, NEEDS_NODE, NOT_IN_CPU_MODE, NOT_WITH_WEBGL_OFF, assertSameNumbers,
  contentsOf, copy, detach, growth, hasWebGl, isAbout64Bits, isInBrowser, isUnderAsan, isWebAssembly, makeKernel,
  plain, warningsFrom,
};
