// Finds and loads the addon, or says why there is none.
'use strict';

const { existsSync } = require('node:fs');
const path = require('node:path');
const { isNativeError } = require('node:util').types;

const { whyUnfit } = require('./addon-file');
const { findRoot } = require('./installation');

/** @typedef {Record<string, (...values: unknown[]) => any>} Addon */

/**
 * The addon returns its errors, for the reason that bindings/node/support.h gives. This throws them.
 * @param {any} answer
 */
function unlessError(answer) {
  if (typeof answer === 'object' && isNativeError(answer)) throw answer;
  return answer;
}

/**
 * @param {Addon[string]} call
 * @returns {Addon[string]}
 */
function throwing(call) {
  return (...values) => unlessError(call(...values));
}

/**
 * Bundlers and test runners take over `require`, but leave `process.dlopen` alone.
 * @param {string} file
 * @returns {Addon | string}
 */
function load(file) {
  if (!existsSync(file)) return `Weft's addon is not at ${file}`;
  try {
    const fault = whyUnfit(file);
    if (fault) return `Weft's addon at ${file} ${fault}`;
    const module = { exports: /** @type {Addon} */ ({}) };
    process.dlopen(module, file);
    const { exports } = module;
    const calls = Object.getOwnPropertyNames(exports).map(name => [name, throwing(exports[name])]);
    // Wrapping `run` would add a tenth to a small call, so it is also offered as it is.
    return Object.fromEntries([...calls, ['runOrReturnError', exports.run]]);
  } catch (error) {
    return `Weft's addon does not load: ${/** @type {Error} */ (error).message}`;
  }
}

/**
 * Returns the addon, or the reason to do without. In a checkout it prefers build/, which is never older than the
 * prebuilt copy.
 * @returns {Addon | string}
 */
function loadAddon() {
  const chosen = process.env.WEFT_ADDON;
  if (chosen === 'off') return 'WEFT_ADDON is `off`';
  if (chosen) {
    const addon = load(path.resolve(chosen));
    if (typeof addon === 'string') throw new Error(`${addon}. WEFT_ADDON must name an addon that loads, or be \`off\``);
    return addon;
  }
  if (process.platform !== 'linux') return `Weft's addon is for Linux, and this is ${process.platform}`;
  const root = findRoot();
  if (!root) return 'this version of the package is not installed beside the bundle, so there is no addon';
  const built = path.join(root, 'build', 'weft.node');
  return load(existsSync(built) ? built : path.join(root, 'prebuilds', `linux-${process.arch}`, 'weft.node'));
}

module.exports = { loadAddon, unlessError };
