// Settles the promise of an async call that needs no task, after those of the calls before it.
'use strict';

const engine = require('../engine');

/** @import { Watcher } from '../engine/types' */

/**
 * Returns a result that is ready, or for an async call a promise of it.
 * @param {unknown} result
 * @param {boolean} isAsync
 * @param {Watcher} watcher
 */
function deliver(result, isAsync, watcher) {
  return isAsync ? engine.inOrder(() => result, watcher) : result;
}

/** @param {unknown} error */
function rejectInOrder(error) {
  return engine.inOrder(() => {
    throw error;
  });
}

module.exports = { deliver, rejectInOrder };
