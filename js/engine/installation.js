// Finds the folder of the installed package, also when a bundler has copied this code into a program.
'use strict';

const { existsSync, readFileSync } = require('node:fs');
const { createRequire } = require('node:module');
const path = require('node:path');

const { name, version } = require('../../package.json');

// The package may be installed in the place of gpu.js.
const NAMES = [name, 'gpu.js'];

/**
 * Returns the path or URL of the file that this code is in. Bundlers each treat `__filename` and `import.meta` in their
 * own way, and some write in the path that they had on the building machine.
 */
function ownFile() {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Error.prepareStackTrace = (_, [site]) => site.getFileName();
  Error.stackTraceLimit = 1;
  try {
    return String(new Error().stack);
  } finally {
    Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  }
}

/**
 * Another version's addon might misread this one's frames.
 * @param {string} installedName
 */
function rootOfSameVersion(installedName) {
  try {
    const manifest = createRequire(ownFile()).resolve(`${installedName}/package.json`);
    const found = JSON.parse(readFileSync(manifest, 'utf8'));
    return found.name === name && found.version === version ? path.dirname(manifest) : null;
  } catch {
    return null;
  }
}

/** Returns null if the package is not installed. */
function findRoot() {
  const [root, rest] = typeof __filename === 'string' ? __filename.split(/js[/\\]engine[/\\]installation\.js$/) : [];
  if (rest === '' && root && existsSync(path.join(root, 'package.json'))) return root;
  return NAMES.map(rootOfSameVersion).find(Boolean) ?? null;
}

module.exports = { findRoot, ownFile };
