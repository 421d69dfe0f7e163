// Finds WebGPU in Node, where it comes from the optional package `webgpu`, unless the runtime has its own.
'use strict';

const { createRequire } = require('node:module');
const path = require('node:path');
const { pathToFileURL } = require('node:url');

const { ownFile } = require('../installation');

/** @import { Provider } from './types' */

/** @type {Promise<unknown> | undefined} Dawn crashes if this object is collected while it has a device. */
let dawn;

const builtIn = () => /** @type {any} */ (globalThis).navigator?.gpu;

/** A linked copy of Weft lies outside the program's packages, so those are tried too. */
function findPackage() {
  for (const from of [ownFile(), process.argv[1] ?? '', path.resolve('index.js')]) {
    try {
      return createRequire(from).resolve('webgpu');
    } catch {
      continue;
    }
  }
  return null;
}

async function loadDawn() {
  // The package is an ES module. Written out, this import would be a warning in several bundlers.
  const load = new Function('url', 'return import(url)');
  const { create } = await load(pathToFileURL(/** @type {string} */ (findPackage())).href);
  return create([]);
}

/** @type {Provider} */
module.exports = {
  whyAbsent: () => (dawn || builtIn() || findPackage()
    ? null
    : 'WebGPU in Node needs the package `webgpu`, which is not installed; run `npm install webgpu`'),
  load: () => builtIn() ?? (dawn ??= loadDawn()),
};
