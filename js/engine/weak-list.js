// Defines the list in which a GPU tracks its kernels and pipelines without keeping them alive.
'use strict';

const engine = require('../engine');

/**
 * @template T
 * @typedef {{ deref(): T | undefined }} Reference
 */

// A program may make a few kernels, keep none, and count them. So the latest items are kept alive until it next yields.
const MAX_RECENT = 8;
/** @type {object[]} */
const recent = [];

/** @param {object} item */
function keepBriefly(item) {
  if (recent.length === 0) Promise.resolve().then(() => recent.length = 0);
  if (recent.push(item) > MAX_RECENT) recent.shift();
}

/**
 * A list that does not keep its items from the garbage collector.
 * @template {object} T
 */
class WeakList {
  /** How many items have been added and not deleted, those that have been collected included. */
  count = 0;
  /** How many items have ever been added. */
  additions = 0;
  /** @type {Set<Reference<T>>} */
  #references = new Set();
  /** @type {WeakMap<object, Reference<T>>} */
  #byKey = new WeakMap();
  #sizeToSweepAt = 2 * MAX_RECENT;

  /**
   * @param {T} item
   * @param {object} [key] The object by which `delete` finds the item.
   */
  add(item, key = item) {
    const reference = engine.referWeakly(item);
    this.#references.add(reference);
    this.#byKey.set(key, reference);
    this.count++;
    this.additions++;
    keepBriefly(item);
    // Sweeping only when the list has doubled keeps the cost of each item constant.
    if (this.#references.size >= this.#sizeToSweepAt) this.#sizeToSweepAt = 2 * (this.items().length + MAX_RECENT);
  }

  /** @param {object} key */
  delete(key) {
    const reference = this.#byKey.get(key);
    if (!reference) return;
    this.#references.delete(reference);
    this.#byKey.delete(key);
    this.count--;
  }

  /** Returns a fresh array of the items that are still alive, oldest first. */
  items() {
    const items = [];
    for (const reference of this.#references) {
      const item = reference.deref();
      if (item) items.push(item);
      else this.#references.delete(reference);
    }
    return items;
  }

  /** Empties the list, and returns the items that it had. */
  takeAll() {
    const items = this.items();
    this.#references.clear();
    this.#byKey = new WeakMap();
    this.count = 0;
    return items;
  }
}

module.exports = { WeakList };
