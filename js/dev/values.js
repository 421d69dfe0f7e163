// Converts a call's arguments and constants to the views that the user's function gets in dev mode.
'use strict';

const { describe, isList, isRecord } = require('../base/objects');
const { ValueError } = require('../base/value-error');
const { IMAGE } = require('../engine/codes');
const { FRESH } = require('../engine/scratch');
const { declaredType } = require('../settings/declared-types');
const { parameterNames } = require('../source/signature');
const { isTextureLike } = require('../values/data');
const { flipRows, imageOf, isPlainRecord, isRecordArgument } = require('../values/images');
const { Input } = require('../values/input');
const { layOutInput, layOutList } = require('../values/layout');
const { copyMembers } = require('../values/members');
const { columnsOf, holdsRecords } = require('../values/records');
const { Texture } = require('../values/texture');
const { readOnly, viewArray } = require('./array-view');

/** @import { Layout } from '../engine/types' */
/** @import { Settings } from '../settings/types' */
/** @import { Image } from '../values/images' */
/** @import { Report } from './array-view' */
/** @import { UseFinder } from './uses' */
/** @import { Writes } from './writes' */

/**
 * What the views of one call share. It has no `writes` if the kernel reduces or scatters.
 * @typedef {{ finder: UseFinder, output: number[], report: Report, writes: Writes | null }} Viewing
 */

const CHANNELS = 4;

/** @param {Texture} texture */
function layOutTexture(texture) {
  if (Texture.isDeleted(texture)) throw new ValueError('is a texture that has been deleted');
  const { sizes, components, flags } = Texture.gridOf(texture);
  return { data: Texture.numbersIn(texture), sizes, rowStride: 0, planeStride: 0, components, flags: flags & IMAGE };
}

/**
 * Converts an image to channels from 0 to 1, with the bottom row first.
 * @param {Image} image
 * @returns {Layout}
 */
function layOutImage({ data: bytes, sizes }) {
  const data = new Float64Array(bytes).map(byte => byte / 255);
  const length = CHANNELS * sizes[0] * sizes[1];
  for (let start = 0; start < data.length; start += length) flipRows(data.subarray(start, start + length), sizes[1]);
  return { data, sizes, rowStride: 0, planeStride: 0, components: CHANNELS, flags: IMAGE };
}

/**
 * @param {any} value
 * @param {string | undefined} typeName
 * @param {boolean} isWholeArgument
 * @returns {Layout | null} The layout, or null if the value is not a grid.
 */
function layOut(value, typeName, isWholeArgument) {
  const { vector = null, image: isDeclared = false } = typeName ? declaredType(typeName) : {};
  if (value instanceof Texture) return layOutTexture(value);
  if (value instanceof Input) return layOutInput(value, vector, Float64Array, FRESH);
  const isSurelyRecord = isWholeArgument ? isRecordArgument : isPlainRecord;
  const image = (isDeclared || !isSurelyRecord(value)) && imageOf(value, isDeclared);
  if (image) return layOutImage(image);
  const list = isTextureLike(value) ? value.toArray({ flat: false }) : value;
  if (isList(list) && !holdsRecords(list)) return layOutList(list, vector, Float64Array, FRESH);
  if (vector) throw new ValueError(`is ${describe(value)}, but is declared as ${vector.name}`);
  return null;
}

/** Wraps the grids in values, at any depth. Whatever else JavaScript can use is passed as it is. */
class Viewer {
  #role;
  #viewing;
  /** The records and lists being wrapped, since one may contain itself. */
  #open = new Set();
  /** Whether one of those is a list that compiled code stores by field, and so cannot write to. */
  #isInColumns = false;

  /**
   * @param {'argument' | 'constant'} role
   * @param {Viewing} viewing
   */
  constructor(role, viewing) {
    this.#role = role;
    this.#viewing = viewing;
  }

  /**
   * @param {unknown} value
   * @param {string} name
   * @param {string} [typeName]
   * @returns {unknown}
   */
  view(value, name, typeName) {
    const role = this.#role;
    const isWholeArgument = role === 'argument' && this.#open.size === 0;
    let layout;
    try {
      const isMissing = value === undefined || value === null;
      if (isMissing && isWholeArgument) throw new ValueError(`is ${value}`);
      layout = layOut(value, typeName, isWholeArgument);
    } catch (error) {
      throw ValueError.named(error, role, name);
    }
    if (!layout) return this.#viewMembers(value, name);
    const { finder, output, report, writes } = this.#viewing;
    const uses = finder.usesOf({ role, path: name, isWholeArgument });
    const seesWrites = writes && !this.#isInColumns && !(layout.flags & IMAGE);
    const journal = seesWrites ? writes.journalOf(value, name, layout) : null;
    const isWritable = journal !== null && role === 'argument';
    const writesComponents = Boolean(isWritable && layout.components > 1 && writes?.reachesComponents(name));
    return viewArray(layout, { role, name, uses, output, journal, isWritable, writesComponents }, report);
  }

  /**
   * @param {any} value
   * @param {string} name
   */
  #viewMembers(value, name) {
    const isArray = Array.isArray(value);
    if (!(isArray || isRecord(value)) || this.#open.has(value)) return value;
    const startsColumns = isArray && this.#role === 'argument' && !this.#isInColumns && columnsOf(value) !== null;
    if (startsColumns) this.#viewing.writes?.noteList(value);
    this.#isInColumns ||= startsColumns;
    this.#open.add(value);
    const members = isArray
      ? value.map((item, index) => this.view(item, `${name}[${index}]`))
      : Object.fromEntries(Object.getOwnPropertyNames(value)
          .map(key => [key, this.view(value[key], `${name}.${key}`)]));
    this.#open.delete(value);
    this.#isInColumns &&= !startsColumns;
    return new Proxy(Object.setPrototypeOf(members, Object.getPrototypeOf(value)), readOnly(`${this.#role} '${name}'`));
  }
}

/**
 * @param {unknown[]} values
 * @param {Settings} settings
 * @param {string} source The kernel's text.
 * @param {Viewing} viewing
 */
function viewArguments(values, { argumentTypes }, source, viewing) {
  const viewer = new Viewer('argument', viewing);
  const names = parameterNames(source);
  const nameOf = (/** @type {number} */ index) => names[index] ?? `arguments[${index}]`;
  return values.map((value, index) => viewer.view(value, nameOf(index), argumentTypes?.[index]));
}

/**
 * Views the values of a scope. An array among them may also be an argument that the kernel writes.
 * @param {[string, unknown][]} entries
 * @param {Viewing} viewing
 */
function viewOuterValues(entries, viewing) {
  const viewer = new Viewer('constant', viewing);
  return new Map(entries.map(([name, value]) => [name, viewer.view(value, name)]));
}

/**
 * @param {Settings} settings
 * @param {Viewing} viewing
 */
function viewConstants({ constants, constantTypes }, viewing) {
  const viewer = new Viewer('constant', { ...viewing, writes: null });
  const types = new Map(Object.entries(constantTypes ?? {}));
  const entries = Object.entries(copyMembers(constants));
  const views = entries.map(([name, value]) => [name, viewer.view(value, name, types.get(name))]);
  return new Proxy(Object.fromEntries(views), readOnly('this.constants'));
}

module.exports = { viewArguments, viewConstants, viewOuterValues };
