// Finds the parts of an argument that have gradients, in the engine's order, and puts their gradients in its shape.
'use strict';

const { ELEMENT_TYPES, elementTypeOf } = require('../base/element-types');
const { isGpuBuffer, isList, isRecord, typedArrayClass } = require('../base/objects');
const { MAX_RANK } = require('../base/sizes');
const { isTextureLike } = require('../values/data');
const { imageOf, isPlainRecord, isRecordArgument, picturesOf } = require('../values/images');
const { Input } = require('../values/input');
const { Columns, MAX_DEPTH, columnsOf, holdsRecords, membersOf } = require('../values/records');
const { gridOf } = require('../values/results');
const { Storage } = require('../values/storage');
const { Texture } = require('../values/texture');
const { textureTemplate } = require('../values/texture-factory');

/** @import { List, TypedArray } from '../base/objects' */
/** @import { DeviceHandle, ResultGrid } from '../engine/types' */

/** @typedef {number | any[]} Lengths The length of a row, or the Lengths of each item of a list of lists. */

/**
 * The shape of an argument's gradient. A list or a map holds further shapes, and null is for a part that has none.
 * @typedef {Target | any[] | Map<string, any> | ListOfRecords | null} Shape
 */

/** One number, array or texture that has a gradient, and that gradient so far. */
class Target {
  /** @type {TypedArray | Texture | null} It is null while it is all zeros. */
  gradient = null;

  /**
   * @param {number} elements The engine gives no gradient for a target that has none.
   * @param {(data: TypedArray, device: DeviceHandle) => unknown} present
   * @param {ResultGrid | null} textureGrid The grid of its gradient, if that is to be a texture.
   */
  constructor(elements, present, textureGrid = null) {
    this.elements = elements;
    this.present = present;
    this.textureGrid = textureGrid;
  }

  /** @param {TypedArray} data It becomes the target's own. */
  add(data) {
    const sum = /** @type {TypedArray | null} */ (this.gradient);
    for (let index = 0; sum && index < data.length; index++) data[index] += sum[index];
    this.gradient = data;
  }
}

/** An array of integers in `wrt`. It goes to the engine, whose refusal can name the line that reads it. */
class Refused extends Target {
  /** @param {() => never} refuse It is called if the engine has not refused. */
  constructor(refuse) {
    super(0, refuse);
  }
}

/** A list of records, whose gradients the engine gives as a column for each field. */
class ListOfRecords {
  /** @param {Shape} item */
  constructor(item) {
    this.item = item;
  }
}

/**
 * @param {Lengths} lengths
 * @param {TypedArray} data
 */
function carve(lengths, data) {
  let end = 0;
  /** @type {(part: Lengths) => unknown} */
  const take = part => (typeof part === 'number' ? data.subarray(end, end += part) : part.map(take));
  return take(lengths);
}

/** @param {List} list */
function targetOfList(list) {
  const classes = new Set();
  let elements = 0;
  /** @type {(part: any, depth: number) => Lengths} */
  const measure = (part, depth) => {
    if (!isList(part)) return 0;
    const items = /** @type {unknown[]} */ (part);
    if (depth < MAX_RANK && isList(items[0])) return Array.from(items, item => measure(item, depth + 1));
    classes.add(typedArrayClass(part));
    elements += part.length;
    return part.length;
  };
  const lengths = measure(list, 1);
  const [Type] = classes;
  const isOfIntegers = classes.size === 1 && Type && !Type.name.startsWith('Float');
  return isOfIntegers ? null : new Target(elements, data => carve(lengths, data));
}

/** @param {ResultGrid} grid */
function targetOfGrid({ sizes, type, components, shape, elements }) {
  if (!type.name.startsWith('float')) return null;
  return new Target(elements, (data, device) => {
    const grid = gridOf(sizes, elementTypeOf(data), { components, shape });
    const template = textureTemplate(device, grid);
    return new template.Class(template, Storage.filled(device, grid, { data }));
  }, gridOf(sizes, type, { components, shape }));
}

/** @param {Input} input */
function targetOfInput({ value, size }) {
  const sizes = Array.from(size);
  if (isGpuBuffer(value)) return targetOfGrid(gridOf(sizes, ELEMENT_TYPES.float32));
  return targetOfList(value) && new Target(value.length, data => new Input(data, sizes));
}

/**
 * @param {unknown} columns The result of `columnsOf`, or a part of that.
 * @returns {Shape}
 */
function shapeOfColumns(columns) {
  if (columns instanceof Columns) return new ListOfRecords(shapeOfColumns(columns.item));
  if (columns instanceof Map) return new Map([...columns].map(([name, column]) => [name, shapeOfColumns(column)]));
  return Array.isArray(columns) ? targetOfList(columns) : null;
}

/**
 * Returns whether a value is a record to a kernel, and is no image, texture or list.
 * @param {any} value
 */
function isFieldRecord(value, depth = 0) {
  return isRecord(value) && !(value instanceof Input) && !isGpuBuffer(value) && !isTextureLike(value) &&
    !isImage(value, depth);
}

/**
 * @param {unknown} value
 * @param {number} depth
 */
function isImage(value, depth) {
  const isPlain = depth === 0 ? isRecordArgument(value) : isPlainRecord(value);
  return !isPlain && Boolean(picturesOf(value) ?? imageOf(value, false));
}

/**
 * It follows js/values/arguments.js, which writes the same value to a frame, and reports what is wrong with it.
 * @param {any} value
 * @returns {Shape}
 */
function shapeOf(value, depth = 0) {
  if (typeof value === 'number') return new Target(1, data => data[0]);
  if (typeof value !== 'object' || value === null || depth > MAX_DEPTH) return null;
  if (ArrayBuffer.isView(value)) return targetOfList(/** @type {TypedArray} */ (value));
  if (value instanceof Texture) return targetOfGrid(Texture.gridOf(value));
  if (value instanceof Input) return targetOfInput(value);
  if (isGpuBuffer(value)) return targetOfGrid(gridOf([Math.floor(value.size / 4)], ELEMENT_TYPES.float32));
  if (isImage(value, depth)) return null;
  if (holdsRecords(value)) {
    const columns = columnsOf(value);
    return columns ? shapeOfColumns(columns) : Array.from(value, item => shapeOf(item, depth + 1));
  }
  if (isList(value)) return targetOfList(value);
  if (isTextureLike(value)) return targetOfList(value.toArray({ flat: false }));
  return new Map([...membersOf(value)].map(([name, member]) => [name, shapeOf(member, depth + 1)]));
}

/**
 * @param {Shape} shape
 * @returns {Target[]} Those for which the engine gives a result.
 */
function targetsIn(shape) {
  if (shape instanceof Target) return shape.elements > 0 ? [shape] : [];
  if (shape instanceof ListOfRecords) return targetsIn(shape.item);
  return shape ? [...shape.values()].flatMap(targetsIn) : [];
}

/**
 * Returns a function that gives what lies at some indices of a list of records, or null if it has no target.
 * @param {Shape} shape
 * @param {DeviceHandle} device
 * @returns {{ read: (indices: number[]) => unknown, column: ((indices: number[]) => any) | null }}
 */
function readerOf(shape, device) {
  if (shape instanceof ListOfRecords) {
    const { read, column } = readerOf(shape.item, device);
    return { column, read: indices => column && Array.from(column(indices), (_, index) => read([...indices, index])) };
  }
  if (shape instanceof Map) {
    const fields = [...shape].map(([name, field]) => ({ name, ...readerOf(field, device) }));
    return {
      column: fields.find(({ column }) => column)?.column ?? null,
      read: indices => Object.fromEntries(fields.map(({ name, read }) => [name, read(indices)])),
    };
  }
  const whole = gradientOf(shape, device);
  const read = (/** @type {number[]} */ indices) => indices.reduce((list, index) => list && list[index], whole);
  return { read, column: whole && read };
}

/**
 * Returns the gradient of an argument, once its targets have theirs.
 * @param {Shape} shape
 * @param {DeviceHandle} device
 * @returns {any}
 */
function gradientOf(shape, device) {
  if (shape instanceof ListOfRecords) return readerOf(shape, device).read([]);
  if (shape instanceof Map) {
    return Object.fromEntries([...shape].map(([name, field]) => [name, gradientOf(field, device)]));
  }
  if (!(shape instanceof Target)) return shape && shape.map(item => gradientOf(item, device));
  const { gradient, elements } = shape;
  return gradient instanceof Texture ? gradient : shape.present(gradient ?? new Float32Array(elements), device);
}

module.exports = { Refused, Target, gradientOf, isFieldRecord, shapeOf, targetsIn };
