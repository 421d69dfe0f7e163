// Writes a kernel's constants to a frame.
'use strict';

const { ValueError } = require('../base/value-error');
const { inFloat64 } = require('../settings/modes');
const { writeNested } = require('./nested');
const { membersOf } = require('./records');

/** @import { Frame } from '../engine/frame' */
/** @import { DeclaredType } from '../settings/declared-types' */
/** @import { Mode } from '../settings/types' */
/** @import { Writing } from './nested' */
/** @import { Texture } from './texture' */

/**
 * @param {Writing & { textures: Texture[] }} writing
 * @param {Map<string, unknown>} constants
 * @param {Map<string, DeclaredType>} types
 */
function writeEach(writing, constants, types) {
  writing.frame.beginRecord([...constants.keys()]);
  for (const [name, value] of constants) {
    try {
      writeNested(writing, value, 0, types.get(name));
    } catch (error) {
      throw ValueError.named(error, 'constant', name);
    }
  }
  return writing.textures;
}

/**
 * Writes the record of a kernel's constants. Plain arrays keep all their digits if the constants, or the arguments,
 * make the call compute in float64.
 * @param {Frame} frame
 * @param {Record<string, unknown>} constants
 * @param {Map<string, DeclaredType>} types
 * @param {Mode} mode
 * @param {boolean} hasWideArguments
 */
function writeConstants(frame, constants, types, mode, hasWideArguments) {
  const members = membersOf(constants);
  frame.mark();
  const textures = writeEach({ frame, mode, textures: [] }, members, types);
  const { isWide, isRounded } = frame;
  if (mode.widens && isRounded && (isWide || hasWideArguments)) {
    frame.rewind();
    writeEach({ frame, mode: inFloat64(mode), textures: [] }, members, types);
  }
  return { textures, isWide, followsArguments: mode.widens && isRounded && !isWide };
}

module.exports = { writeConstants };
