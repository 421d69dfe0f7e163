// Allocates the memory of results in Node. bindings/node/pages.c keeps the pages of large ones warm, until none has
// been made for a while.
'use strict';

const { kMaxLength } = require('node:buffer');
const { setTimeout } = require('node:timers');

/** @import { Addon } from './addon' */

// Below this size, zeroing an ArrayBuffer costs less than allocating uninitialised memory.
const LARGE_BYTES = 16 << 10;

// Below this size, asking about a result's pages would cost more than it saves.
const WATCHED_BYTES = 128 << 10;

const IDLE_MILLISECONDS = 1000;

// V8 collects the last results of a program that has gone quiet only after some seconds.
const COLLECTED_MILLISECONDS = 30_000;

let isWatching = false;
let isIdle = true;

/** @param {Addon} addon */
function releaseWhenIdle(addon) {
  isWatching = !isIdle;
  isIdle = true;
  if (isWatching) {
    setTimeout(releaseWhenIdle, IDLE_MILLISECONDS, addon).unref();
  } else if (addon.removeFence()) {
    addon.trimHeap();
    setTimeout(addon.trimHeap, COLLECTED_MILLISECONDS).unref();
  }
}

/**
 * @param {number} bytes
 * @param {Addon | undefined} addon
 */
function allocate(bytes, addon) {
  if (bytes < LARGE_BYTES) return new ArrayBuffer(bytes);
  if (bytes > kMaxLength) throw new RangeError(`an array of ${bytes} bytes is too large for this version of Node`);
  const buffer = /** @type {ArrayBuffer} */ (Buffer.allocUnsafeSlow(bytes).buffer);
  if (bytes < WATCHED_BYTES || !addon) return buffer;
  addon.preparePages(buffer);
  isIdle = false;
  if (!isWatching) releaseWhenIdle(addon);
  return buffer;
}

module.exports = { allocate };
