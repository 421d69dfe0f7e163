// Provides gpu.js's `plugins`, which programs destructure on import. It does nothing, because in Weft Math.random() is
// part of the language.
'use strict';

const plugins = { mathRandom: { name: 'mathRandom', functionMatch: 'Math.random()', functionReturnType: 'Number' } };

module.exports = { plugins };
