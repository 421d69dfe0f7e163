// Turns a call's arguments and constants into what the user's function gets.
'use strict';

const { declaredType } = require('../declared-types');
const { imageOf } = require('../images');
const { Input } = require('../input');
const { layOutInput, layOutList } = require('../layout');
const { describe, isList, isRecord } = require('../objects');
const { Scratch } = require('../scratch');
const { parameterNames } = require('../source');
const { Texture } = require('../texture');
const { ValueError } = require('../value-error');
const { readOnly, viewArray } = require('./array-view');

/** @import { Layout } from '../frame' */
/** @import { TypedArray } from '../objects' */
/** @import { Settings } from '../settings' */
/** @import { Report } from './array-view' */
/** @import { FunctionText } from './text' */

const CHANNELS = 4;

/** @param {Texture} texture */
function layOutTexture(texture) {
  const components = Number(/\(([234])\)/.exec(texture.type)?.[1] ?? 1);
  const vector = components > 1 ? { name: texture.type, rank: texture.output.length, components } : null;
  return layOutList(texture.toArray(), vector, Float32Array, new Scratch());
}

/**
 * Channels from 0 to 1, with the bottom row first.
 * @param {{ data: TypedArray, sizes: number[] }} image
 * @returns {Layout}
 */
function layOutImage({ data: bytes, sizes }) {
  const [width, height] = sizes;
  const rowLength = width * CHANNELS;
  const data = Float64Array.from({ length: bytes.length }, (_, index) => {
    const y = Math.floor(index / rowLength) % height;
    return bytes[index + (height - 1 - 2 * y) * rowLength] / 255;
  });
  return { data, sizes, rowStride: 0, planeStride: 0, components: CHANNELS, flags: 0 };
}

/** @param {unknown} value */
function holdsObjects(value) {
  const seen = new Set();
  let element = value;
  while (Array.isArray(element) && !seen.has(element)) element = seen.add(element) && element[0];
  return element !== value && isRecord(element);
}

/**
 * @param {unknown} value
 * @param {string | undefined} typeName
 * @returns {Layout | null} Null if it is not a grid.
 */
function layOut(value, typeName) {
  const type = typeName ? declaredType(typeName) : undefined;
  const vector = type?.vector ?? null;
  if (value instanceof Texture) return layOutTexture(value);
  if (value instanceof Input) return layOutInput(value, vector, Float64Array, new Scratch());
  const image = typeof value === 'object' && value !== null && imageOf(value, Boolean(type?.image));
  if (image) return layOutImage(image);
  if (isList(value) && !holdsObjects(value)) return layOutList(value, vector, Float64Array, new Scratch());
  if (vector) throw new ValueError(`is ${describe(value)}, but is declared as ${vector.name}`);
  return null;
}

/** Wraps the grids in values, at any depth. Whatever else JavaScript can use is passed as it is. */
class Viewer {
  #role;
  #text;
  #report;
  /** The records and lists being wrapped, since one may contain itself. */
  #open = new Set();

  /**
   * @param {'argument' | 'constant'} role
   * @param {FunctionText} text The kernel's.
   * @param {Report} report
   */
  constructor(role, text, report) {
    this.#role = role;
    this.#text = text;
    this.#report = report;
  }

  /**
   * @param {unknown} value
   * @param {string} name
   * @param {string} [typeName]
   * @returns {unknown}
   */
  view(value, name, typeName) {
    const role = this.#role;
    let layout;
    try {
      if (this.#open.size === 0 && (value === undefined || value === null)) throw new ValueError(`is ${value}`);
      layout = layOut(value, typeName);
    } catch (error) {
      throw ValueError.named(error, role, name);
    }
    if (!layout) return this.#viewMembers(value, name);
    const indices = this.#text.mostIndices(name.slice(name.lastIndexOf('.') + 1));
    return viewArray(layout, { role, name, indices }, this.#report);
  }

  /**
   * @param {any} value
   * @param {string} name
   */
  #viewMembers(value, name) {
    const isArray = Array.isArray(value);
    const isData = isArray || (isRecord(value) && this.#role === 'constant');
    if (!isData || this.#open.has(value)) return value;
    this.#open.add(value);
    const members = isArray
      ? value.map((item, index) => this.view(item, `${name}[${index}]`))
      : Object.fromEntries(Object.keys(value).map(key => [key, this.view(value[key], `${name}.${key}`)]));
    this.#open.delete(value);
    return new Proxy(Object.setPrototypeOf(members, Object.getPrototypeOf(value)), readOnly(`${this.#role} '${name}'`));
  }
}

/**
 * @param {unknown[]} values
 * @param {Settings} settings
 * @param {FunctionText} text The kernel's.
 * @param {Report} report
 */
function viewArguments(values, { argumentTypes }, text, report) {
  const viewer = new Viewer('argument', text, report);
  const names = parameterNames(text.source);
  return values.map((value, index) => viewer.view(value, names[index] ?? `arguments[${index}]`, argumentTypes?.[index]));
}

/**
 * @param {Settings} settings
 * @param {FunctionText} text The kernel's.
 * @param {Report} report
 */
function viewConstants({ constants, constantTypes }, text, report) {
  const viewer = new Viewer('constant', text, report);
  const types = new Map(Object.entries(constantTypes ?? {}));
  const views = Object.entries(constants ?? {}).map(([name, value]) => [name, viewer.view(value, name, types.get(name))]);
  return new Proxy(Object.fromEntries(views), readOnly('this.constants'));
}

module.exports = { viewArguments, viewConstants };
