// Arrays as a kernel reads them: read-only, 0 outside, with indices truncated and gpu.js's loose indexing.
// Each is a Proxy of a true Array of its items, so array methods work and a debugger shows the contents.
'use strict';

/** @import { Layout } from '../frame' */
/** @import { Use } from './text' */

/**
 * Is told of a read outside an array.
 * @typedef {(read: string, extent: string) => void} Report
 */

/**
 * The rows and planes, which stand for a number where the kernel wants one.
 * @type {WeakSet<object>}
 */
const rows = new WeakSet();

/**
 * @param {string | symbol} key
 * @returns {number | undefined} Undefined for a name, such as `length`.
 */
function indexOf(key) {
  if (typeof key === 'symbol') return undefined;
  if (key === 'true' || key === 'false') return Number(key === 'true');
  const index = Number(key);
  return Number.isNaN(index) && key !== 'NaN' && key !== 'undefined' ? undefined : index;
}

const subscripts = (/** @type {number[]} */ indices) => indices.map(index => `[${index}]`).join('');

/**
 * Traps that refuse every change.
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
  #name;
  #report;
  #traps;
  #data;
  #components;
  /** Outermost first, as indices are written. */
  #sizes;
  #strides;
  #extent;
  #tested;

  /**
   * @param {Layout} layout
   * @param {{ role: string, name: string, uses: Use[] }} place
   * @param {Report} report
   */
  constructor({ data, sizes, rowStride, planeStride, components }, { role, name, uses }, report) {
    const [width = 1, height = 1] = Array.from(sizes);
    const row = rowStride || width * components;
    this.#sizes = Array.from(sizes).reverse();
    this.#strides = [components, row, planeStride || row * height].slice(0, sizes.length).reverse();
    this.#extent = `${role} '${name}', whose size is ${subscripts(this.#sizes)}`;
    // Extra leading indices address axes of size 1.
    const most = uses.reduce((found, use) => Math.max(found, use.indices), 0);
    while (components === 1 && this.#sizes.length < Math.min(most, 3)) {
      this.#sizes.unshift(1);
      this.#strides.unshift(0);
    }
    this.#name = name;
    this.#tested = uses.filter(use => use.isTested).map(use => use.indices);
    this.#report = report;
    this.#traps = readOnly(`${role} '${name}'`);
    this.#data = data;
    this.#components = components;
  }

  /**
   * What the kernel gets for the indices so far. A row that does not exist is not reported until it is read,
   * because its index may be a flat one. It cannot be both falsy and readable, so it is undefined only if the
   * kernel tests such rows.
   * @param {number[]} indices
   * @returns {unknown}
   */
  item(indices) {
    if (indices.length === this.#sizes.length) return this.#cell(indices);
    const exists = this.#offset(indices) !== undefined;
    if (!exists && this.#tested.includes(indices.length)) return undefined;
    const items = Array.from({ length: this.#sizes[indices.length] }, (_, index) => this.#shown([...indices, index]));
    // Each read of a vector gives a new copy.
    const itemsServe = exists && (this.#components === 1 || indices.length < this.#sizes.length - 1);
    const view = new Proxy(items, {
      ...this.#traps,
      get: (/** @type {any} */ target, key) => {
        const item = target[key];
        if (item !== undefined && itemsServe) return item;
        if (key === Symbol.toPrimitive) return (/** @type {string} */ hint) => this.#primitive(indices, target, hint);
        const index = indexOf(key);
        return index === undefined ? item : this.item([...indices, index]);
      },
    });
    if (indices.length > 0) rows.add(view);
    return view;
  }

  /**
   * An item for the Array behind a view. Nothing has read it yet, so it is not reported.
   * @param {number[]} indices
   */
  #shown(indices) {
    return indices.length < this.#sizes.length ? this.item(indices) : this.#valueAt(this.#offset(indices));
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
    return this.#read(indices, this.#flatOffset(indices));
  }

  /** @param {number[]} indices One for each axis. */
  #cell(indices) {
    const isColumnAsRow = this.#sizes.length === 2 && this.#sizes[1] === 1 && Math.trunc(indices[0]) === 0;
    const value = this.#read(indices, this.#offset(isColumnAsRow ? [indices[1], 0] : indices));
    return typeof value === 'number' ? value : this.#vector(value, indices);
  }

  /**
   * @param {number[]} components A copy, which the kernel may change, as it may when compiled.
   * @param {number[]} indices
   */
  #vector(components, indices) {
    return new Proxy(components, {
      ...(indices.length === 0 && this.#traps),
      get: (target, key) => {
        const index = indexOf(key);
        if (index === undefined) return Reflect.get(target, key);
        return target[Math.trunc(index)] ?? this.#read([...indices, index], undefined, 1);
      },
    });
  }

  /**
   * @param {number[]} indices As the kernel wrote them.
   * @param {number | undefined} offset
   * @param {number} [components]
   */
  #read(indices, offset, components) {
    if (offset === undefined) this.#report(this.#name + subscripts(indices), this.#extent);
    return this.#valueAt(offset, components);
  }

  /** @param {number | undefined} offset */
  #valueAt(offset, components = this.#components) {
    const number = (/** @type {number} */ component) => (offset === undefined ? 0 : this.#data[offset + component]);
    return components === 1 ? number(0) : Array.from({ length: components }, (_, component) => number(component));
  }

  /**
   * @param {number[]} indices
   * @returns {number | undefined} Undefined if any is outside its axis.
   */
  #offset(indices) {
    let offset = 0;
    for (let axis = 0; axis < indices.length; axis++) {
      const index = Math.trunc(indices[axis]);
      if (!(index >= 0 && index < this.#sizes[axis])) return undefined;
      offset += index * this.#strides[axis];
    }
    return offset;
  }

  /**
   * Too few indices: the missing leading ones are 0, and the first given runs on through the axes before it.
   * @param {number[]} given
   */
  #flatOffset([first, ...rest]) {
    const indices = [Math.trunc(first), ...rest];
    for (let axis = this.#sizes.length - indices.length; axis > 0; axis--) {
      indices.splice(0, 1, Math.floor(indices[0] / this.#sizes[axis]), indices[0] % this.#sizes[axis]);
    }
    return this.#offset(indices);
  }
}

/**
 * @param {ConstructorParameters<typeof Grid>} description
 */
function viewArray(...description) {
  return new Grid(...description).item([]);
}

/**
 * A row or plane as the element that its indices name, and anything else as it is.
 * @param {any} value
 * @returns {unknown}
 */
function rowAsElement(value) {
  return rows.has(value) ? value[Symbol.toPrimitive]('number') : value;
}

module.exports = { readOnly, rowAsElement, viewArray };
