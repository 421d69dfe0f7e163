// Loads brain.js on a chosen gpu.js, for the benchmark and for the tests.
'use strict';

const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

/**
 * Returns a module that wraps the library. brain.js's layer networks take no `mode`, so a subclass of GPU sets it.
 * @param {string} library
 * @param {string} mode
 */
const libraryInMode = (library, mode) => `
  const library = require(${JSON.stringify(library)});
  class GPU extends library.GPU {
    constructor(settings) { super({ ...settings, mode: ${JSON.stringify(mode)} }); }
  }
  module.exports = { ...library, GPU };`;

/**
 * Returns a module that stands for a link to the library. Windows asks a privilege for links, and Wine makes none.
 * @param {string} library
 */
const libraryAsItIs = library => `module.exports = require(${JSON.stringify(library)});`;

/**
 * Returns a new instance of brain.js, from a project whose `gpu.js` is a link to `library`, as npm makes for a `file:`
 * dependency. brain.js's one file is copied there, since Node would follow a link and find the gpu.js beside it.
 * @param {string} packages The node_modules folder that has brain.js.
 * @param {string} library The folder of a package with gpu.js's API.
 * @param {string} [mode]
 */
function loadBrain(packages, library, mode) {
  const project = fs.mkdtempSync(path.join(os.tmpdir(), 'weft-brain-'));
  const link = path.join(project, 'node_modules', 'gpu.js');
  try {
    fs.mkdirSync(path.dirname(link));
    if (mode) fs.writeFileSync(`${link}.js`, libraryInMode(library, mode));
    else if (process.platform === 'win32') fs.writeFileSync(`${link}.js`, libraryAsItIs(library));
    else fs.symlinkSync(library, link);
    fs.copyFileSync(require.resolve(path.join(packages, 'brain.js')), path.join(project, 'brain.js'));
    return require(path.join(project, 'brain.js'));
  } finally {
    fs.rmSync(project, { recursive: true });
  }
}

module.exports = { loadBrain };
