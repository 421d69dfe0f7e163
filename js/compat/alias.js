// Provides gpu.js's `alias`, which renames a function.
'use strict';

const { functionText } = require('../source/functions');
const { bodyOf, signatureOf } = require('../source/signature');

const IDENTIFIER = /^[\p{ID_Start}$_][\p{ID_Continue}$]*$/u;

/**
 * Returns a function with another name, made from the text of the first. It has no closure.
 * @param {string} name
 * @param {Function | string} source
 * @returns {Function}
 */
function alias(name, source) {
  if (typeof name !== 'string' || !IDENTIFIER.test(name)) {
    throw new TypeError(`an alias must be an identifier, and '${String(name)}' is not one`);
  }
  const text = functionText(source, 'cannot make an alias');
  const signature = signatureOf(text);
  if (!signature) throw new Error('cannot make an alias: the text is not a function');
  return new Function(`return function ${name}(${signature.parameters.join(', ')}) {${bodyOf(text, signature)}}`)();
}

module.exports = { alias };
