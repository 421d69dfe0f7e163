// Makes the views through which dev mode reads and writes arrays as a compiled kernel does: 0 outside, with truncated
// indices and gpu.js's loose indexing. Each view is a Proxy of a true Array of its items, so array methods work and a
// debugger shows the contents.
'use strict';

const { MAX_COMPONENTS, elementTypeOf } = require('../base/element-types');
const { isList } = require('../base/objects');
const { MAX_GRID_RANK } = require('../base/sizes');
const { KINDS, valueOfKind } = require('../engine/codes');

/** @import { ElementType } from '../base/element-types' */
/** @import { Layout } from '../engine/types' */
/** @import { Uses } from './uses' */
/** @import { Journal } from './writes' */

/**
 * A callback that reports a read outside an array.
 * @typedef {(read: string, extent: string) => void} Report
 */

/**
 * Maps each view of a row or a plane to its origin. Such a view acts as a flat element where a number is needed.
 * @type {WeakMap<object, { grid: Grid, indices: number[] }>}
 */
const rows = new WeakMap();

/**
 * Maps each view of a typed array of integers to its class.
 * @type {WeakMap<object, ElementType['Type']>}
 */
const integerClasses = new WeakMap();

/**
 * Where an array comes from, and how the kernel uses it.
 * @typedef {object} Place
 * @property {string} role
 * @property {string} name
 * @property {Uses} uses
 * @property {number[]} output
 * @property {Journal | null} journal It is null if no write can reach the array.
 * @property {boolean} isWritable Whether it can be written through this view.
 * @property {boolean} writesComponents Whether a write to one of its vectors is a write in place.
 */

/**
 * @param {string | symbol} key
 * @returns {number | undefined} The index, or undefined for a name such as `length`.
 */
function indexOf(key) {
  if (typeof key === 'symbol') return undefined;
  if (key === 'true' || key === 'false') return Number(key === 'true');
  const index = Number(key);
  return Number.isNaN(index) && key !== 'NaN' && key !== 'undefined' ? undefined : index;
}

/** @type {Set<string | symbol>} These methods give an array of the same class as their own. */
const COPYING_METHODS = new Set(['slice', 'map', 'filter', 'toSorted', 'toReversed']);

const subscripts = (/** @type {number[]} */ indices) => indices.map(index => `[${index}]`).join('');

/**
 * Returns Proxy traps that reject every change.
 * @param {string} title
 * @returns {ProxyHandler<any>}
 */
function readOnly(title) {
  const refuse = () => {
    throw new TypeError(`${title} is read-only; return the new value, or work on a local copy`);
  };
  return { set: refuse, defineProperty: refuse, deleteProperty: refuse };
}

class Grid {
  /** Whether the kernel has used one of its rows as a number. */
  isUsedAsNumber = false;

  #name;
  #report;
  #traps;
  #layout;
  /**
   * The sizes, strides and starts are outermost first, as indices are written. A ragged array has its largest sizes.
   */
  #sizes;
  #strides;
  #starts;
  /** How many leading axes of size 1 have been added, for extra indices to address. */
  #addedAxes = 0;
  #extent;
  #uses;
  #isAlongGrid;
  #journal;
  #isWritable;
  #writesComponents;

  /**
   * @param {Layout} layout
   * @param {Place} place
   * @param {Report} report
   */
  constructor(layout, { role, name, uses, output, journal, isWritable, writesComponents }, report) {
    const { sizes, rowStride, planeStride, components, starts = [] } = layout;
    const [width = 1, height = 1, depth = 1] = Array.from(sizes);
    const row = rowStride || width * components;
    this.#sizes = Array.from(sizes).reverse();
    const strides = [components, row, planeStride || row * height];
    for (let axis = MAX_GRID_RANK; axis < sizes.length; axis++) strides.push(strides[axis - 1] * sizes[axis - 1]);
    this.#strides = strides.slice(0, sizes.length).reverse();
    this.#starts = [...starts].reverse();
    this.#extent = `${role} '${name}', whose size is ${starts.length > 0 ? 'at most ' : ''}${subscripts(this.#sizes)}`;
    this.#isAlongGrid = uses.followsY && output.length === 1 && output[0] === width * height * depth &&
      !starts.length && sizes.length <= MAX_GRID_RANK;
    for (; components === 1 && this.#sizes.length < Math.min(uses.mostIndices, 3); this.#addedAxes++) {
      this.#sizes.unshift(1);
      this.#strides.unshift(0);
    }
    this.#name = name;
    this.#uses = uses;
    this.#report = report;
    this.#traps = readOnly(`${role} '${name}'`);
    this.#layout = layout;
    this.#journal = journal;
    this.#isWritable = isWritable;
    this.#writesComponents = writesComponents;
  }

  /**
   * Returns what the kernel gets for the indices so far. A row that does not exist is not reported until it is read,
   * because its index may be a flat one. It is undefined only if the kernel tests such rows.
   * @param {number[]} indices
   * @returns {unknown}
   */
  item(indices) {
    if (indices.length === this.#sizes.length) return this.#cell(indices);
    const { offset, length } = this.#locate(indices);
    if (offset === undefined && this.#isTested(indices.length)) return undefined;
    const items = Array.from({ length }, (_, index) => this.#shown([...indices, index]));
    // Each read of a vector gives a new copy.
    const holdsVectors = this.#layout.components > 1 && indices.length === this.#sizes.length - 1;
    const itemsServe = offset !== undefined && !holdsVectors;
    const isRow = indices.length === this.#sizes.length - 1;
    const Type = isRow && this.#rowClass();
    /** @type {unknown[]} */
    const view = new Proxy(items, {
      ...this.#traps,
      ...this.#isWritable && { set: (_, key, value) => this.#set(items, indices, key, value) },
      get: (/** @type {any} */ target, key) => {
        if (Type && COPYING_METHODS.has(key)) {
          const copy = /** @type {any} */ (new Type(view));
          return copy[key]?.bind(copy);
        }
        const item = target[key];
        const mayBeStale = isRow && this.#journal?.isWritten;
        if (item !== undefined && itemsServe && !mayBeStale) return item;
        if (key === Symbol.toPrimitive) return (/** @type {string} */ hint) => this.#primitive(indices, target, hint);
        const index = indexOf(key);
        return index === undefined ? item : this.item([...indices, index]);
      },
    });
    if (Type && !Type.name.startsWith('Float')) integerClasses.set(view, Type);
    if (indices.length > 0) rows.set(view, { grid: this, indices });
    return view;
  }

  /**
   * Returns whether the rows that the cells have returned are meant as flat elements. The rule is that of
   * src/lower/row.c.
   * @param {number[][]} returned The indices of each returned row.
   * @param {number} cells
   */
  isMeantFlat(returned, cells) {
    const sizes = this.#sizes;
    const width = sizes[sizes.length - 1];
    if (this.#layout.components > 1) return false;
    if (this.isUsedAsNumber || width === 1 || width > MAX_COMPONENTS) return true;
    if (returned[0].length < sizes.length - 1) return true;
    return returned[0].some((_, axis) => {
      const { size } = new Set(returned.map(indices => Math.trunc(indices[axis])));
      return size > sizes[axis] && (size === cells || axis > 0 || 2 * size > sizes[axis] * (1 + width));
    });
  }

  /**
   * Returns the element that a partial list of indices names, when they are taken as flat.
   * @param {number[]} indices
   */
  flatElement(indices) {
    return this.#read(indices, this.#flatOffset(indices));
  }

  /** Returns the class of its rows if they are typed arrays. As in compiled code, a texture of floats is plain. */
  #rowClass() {
    const { data, components, isTyped } = this.#layout;
    const { name, Type } = elementTypeOf(data);
    return components === 1 && (isTyped || !name.startsWith('float')) ? Type : null;
  }

  /**
   * Assigns to an item of a view.
   * @param {unknown[]} items The Array behind the view, which is kept up to date for a debugger.
   * @param {number[]} outer The view's own indices.
   * @param {string | symbol} key
   * @param {unknown} value
   */
  #set(items, outer, key, value) {
    const index = indexOf(key);
    if (index === undefined || outer.length < this.#sizes.length - 1) {
      throw new TypeError(`only the elements of '${this.#name}' can be assigned, and not a row or its length`);
    }
    const { components } = this.#layout;
    const elements = components > 1 && isList(value) ? Array.from(value) : [rowAsElement(value)];
    if (elements.length !== components) {
      throw new TypeError(`a cell of '${this.#name}' holds ${components} numbers, but is given ${elements.length}`);
    }
    const indices = [...outer, index];
    const isInside = elements.every((element, component) => this.#write(indices, component, element));
    if (isInside) items[Math.trunc(index)] = this.#shown(indices);
    return true;
  }

  /**
   * Writes one component of a cell, and returns whether that exists.
   * @param {number[]} indices
   * @param {number} component
   * @param {unknown} element
   */
  #write(indices, component, element) {
    const journal = /** @type {Journal} */ (this.#journal);
    const { offset } = this.#locate(indices);
    const exists = offset !== undefined && component >= 0 && component < this.#layout.components;
    if (exists) journal.set(offset + component, element);
    if (exists || journal.isTyped) return exists;
    throw new RangeError(`${this.#name + subscripts(indices)} is outside a plain array, which a kernel cannot make ` +
      'longer; make the array at its full size, or test the index first');
  }

  /**
   * @param {number} depth The number of indices that lead to a missing value. A truth test of a number does not count,
   *   because 0 is false too.
   */
  #isTested(depth) {
    const isNumber = depth === this.#sizes.length + Number(this.#layout.components > 1);
    return this.#uses.nullTested.has(depth) || (isNumber ? this.#uses.returned : this.#uses.truthTested).has(depth);
  }

  /**
   * Returns an item for the Array behind a view. The kernel has not read it, so a missing one is not reported.
   * @param {number[]} indices
   */
  #shown(indices) {
    return indices.length < this.#sizes.length ? this.item(indices) : this.#valueAt(this.#locate(indices).offset);
  }

  /**
   * @param {number[]} indices
   * @param {unknown[]} items
   * @param {string} hint
   */
  #primitive(indices, items, hint) {
    if (indices.length === 0) {
      if (hint === 'string') return `[${items.length} items]`;
      throw new TypeError(`a number is needed, but '${this.#name}' is an array; index it`);
    }
    this.isUsedAsNumber = true;
    return this.flatElement(indices);
  }

  /** @param {number[]} indices One index for each axis. */
  #cell(indices) {
    const isColumnAsRow = this.#sizes.length === 2 && this.#sizes[1] === 1 && Math.trunc(indices[0]) === 0;
    const isFlat = this.#isAlongGrid && indices.slice(0, -1).every(index => index === 0);
    const offset = isFlat
      ? this.#flatOffset(indices.slice(-1))
      : this.#locate(isColumnAsRow && !this.#starts.length ? [indices[1], 0] : indices).offset;
    if (offset === undefined && this.#isTested(indices.length)) return undefined;
    const value = this.#read(indices, offset);
    return Array.isArray(value) ? this.#vector(value, indices) : value;
  }

  /**
   * @param {unknown[]} components A copy, which the kernel may change, as it may when compiled.
   * @param {number[]} indices
   */
  #vector(components, indices) {
    return new Proxy(components, {
      ...(indices.length === 0 && this.#traps),
      ...(indices.length > 0 && this.#writesComponents && {
        set: (target, key, value) =>
          !this.#write(indices, Math.trunc(indexOf(key) ?? NaN), value) || Reflect.set(target, key, value),
      }),
      get: (target, key) => {
        const index = indexOf(key);
        if (index === undefined) return Reflect.get(target, key);
        if (Math.trunc(index) in target) return target[Math.trunc(index)];
        return this.#isTested(indices.length + 1) ? undefined : this.#read([...indices, index], undefined, 1);
      },
    });
  }

  /**
   * @param {number[]} indices The indices as the kernel wrote them.
   * @param {number | undefined} offset
   * @param {number} [components]
   */
  #read(indices, offset, components) {
    if (offset === undefined) this.#report(this.#name + subscripts(indices), this.#extent);
    return this.#valueAt(offset, components);
  }

  /** @param {number | undefined} offset */
  #valueAt(offset, components = this.#layout.components) {
    const { data, kinds = KINDS.NUMBER } = this.#layout;
    const kindAt = (/** @type {number} */ at) => (typeof kinds === 'number' ? kinds : kinds[at]);
    const changes = this.#journal?.changes;
    const element = (/** @type {number} */ at) =>
      (changes?.has(at) ? changes.get(at) : valueOfKind(kindAt(at), data[at]));
    const component = (/** @type {number} */ index) => (offset === undefined ? 0 : element(offset + index));
    return components === 1 ? component(0) : Array.from({ length: components }, (_, index) => component(index));
  }

  /**
   * Returns where some indices lead, and the length of the list there.
   * @param {number[]} indices
   * @returns {{ offset: number | undefined, length: number }} The offset is undefined if any index is outside its list.
   */
  #locate(indices) {
    const isRagged = this.#starts.length > 0;
    const outside = { offset: undefined, length: isRagged ? 0 : this.#sizes[indices.length] };
    let [offset, length] = [0, this.#sizes[0]];
    for (let axis = 0; axis < indices.length; axis++) {
      const index = Math.trunc(indices[axis]);
      if (!(index >= 0 && index < length)) return outside;
      const starts = this.#starts[axis - this.#addedAxes];
      offset += isRagged ? index : index * this.#strides[axis];
      length = starts ? starts[offset + 1] - starts[offset] : this.#sizes[axis + 1];
      offset = starts ? starts[offset] : offset;
    }
    return { offset: isRagged ? offset * this.#layout.components : offset, length };
  }

  /**
   * Returns the offset for a partial list of indices. The missing leading ones are 0, and the first given one carries
   * over into the axes before it.
   * @param {number[]} given
   */
  #flatOffset([first, ...rest]) {
    const indices = [Math.trunc(first), ...rest];
    if (this.#starts.length > 0) {
      const starts = rest.length > 0 ? this.#starts[this.#starts.length - 1] : null;
      const offset = starts ? starts[indices[0]] + Math.trunc(rest[0]) : indices[0];
      const end = starts ? starts[indices[0] + 1] : this.#layout.data.length;
      return offset >= (starts?.[indices[0]] ?? 0) && offset < end ? offset : undefined;
    }
    for (let axis = this.#sizes.length - indices.length; axis > 0; axis--) {
      indices.splice(0, 1, Math.floor(indices[0] / this.#sizes[axis]), indices[0] % this.#sizes[axis]);
    }
    return this.#locate(indices).offset;
  }
}

/**
 * @param {ConstructorParameters<typeof Grid>} description
 */
function viewArray(...description) {
  return new Grid(...description).item([]);
}

/**
 * Converts a row or a plane to the flat element that its indices name, and returns anything else as it is.
 * @param {any} value
 * @returns {unknown}
 */
function rowAsElement(value) {
  return rows.has(value) ? value[Symbol.toPrimitive]('number') : value;
}

/**
 * Returns where a value came from, if it is a row or a plane.
 * @param {any} value
 */
function originOf(value) {
  return rows.get(value);
}

/**
 * Returns the class of a view's array, if that is a typed array of integers.
 * @param {any} value
 */
function integerClassOf(value) {
  return integerClasses.get(value);
}

module.exports = { integerClassOf, originOf, readOnly, rowAsElement, viewArray };
