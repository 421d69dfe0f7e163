'use strict';

const { GPU } = require('./gpu');
const { Input, input } = require('./input');

// The module is the class itself, carrying every named export. Node finds the names for `import` by reading
// this text, so each is assigned by name.
module.exports = GPU;
module.exports.default = GPU;
module.exports.GPU = GPU;
module.exports.Input = Input;
module.exports.input = input;
