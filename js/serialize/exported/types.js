// The types that the parts of an exported kernel share. This file is not copied into the kernel's text.
'use strict';

/** @import { TypedArray } from '../../base/objects' */

/**
 * @typedef {object} Grid
 * @property {TypedArray} data The elements, with no gaps.
 * @property {number[]} size The sizes, x first.
 * @property {boolean} [isPlain] Whether the data is float64 only because it came from a plain array.
 */

/**
 * @typedef {object} CoreInput Describes an input of the core. The members after `kind` apply only to arrays.
 * @property {string} label Its name in error messages.
 * @property {string | null} constant Its name, or null for an argument.
 * @property {'number' | 'boolean' | 'array'} kind
 * @property {number} rank
 * @property {number} components
 * @property {boolean} isImage
 * @property {boolean} needsNumbers Whether the kernel could tell a boolean from 0 or 1.
 * @property {boolean} needsEvenRows Whether it could tell a short row from one that is padded with 0.
 */

/**
 * The value of the code that the engine emits in the format 'js'.
 * @typedef {object} Core
 * @property {number[]} output
 * @property {number[]} components The components in a cell of each result.
 * @property {CoreInput[]} inputs The arguments, and then the constants that are not compiled in.
 * @property {(values: unknown[], options: { key?: number[] }) => Float32Array[]} run
 */

/**
 * What the engine does not know about the kernel.
 * @typedef {object} Description
 * @property {{ name: string, isInteger: boolean, isVector: boolean }[]} arguments
 * @property {boolean} ignoresMoreArguments
 * @property {string[]} vectorConstants The constants that are declared to be grids of vectors.
 * @property {boolean} isCpuMode
 * @property {boolean} isFlat
 * @property {boolean} isGraphical
 * @property {boolean} givesTextures
 * @property {string[] | null} mapKeys
 * @property {string | null} seed The bits of the seed, in decimal.
 */

module.exports = {};
