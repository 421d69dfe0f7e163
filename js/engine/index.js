// Exports the engine, through which the rest of js/ reaches the C library. types.js describes its interface.
'use strict';

/** @import { Engine } from './types' */

/** @type {Engine} */
const engine = require('./node');

module.exports = engine;
