// Collects the text of the functions in exported/, which an exported kernel carries to adapt objects. Each of those
// files requires nothing, has only function declarations at its top level, and exports them all, with its entry point
// first.
//
// The browser's bundle has these texts in place of this file, since a minifier moves functions into one another.
'use strict';

/**
 * Returns an expression whose value is the first of a module's functions.
 * @param {Record<string, Function>} functions
 */
function embed(functions) {
  const all = Object.values(functions);
  return `(() => {\n${all.join('\n\n')}\n\nreturn ${all[0].name};\n})()`;
}

module.exports = {
  makeKernel: embed(require('./exported/factory')),
  readArray: embed(require('./exported/arrays')),
  readImage: embed(require('./exported/images')),
  makePresenter: embed(require('./exported/results')),
  randomKey: embed(require('./exported/random-key')),
};
