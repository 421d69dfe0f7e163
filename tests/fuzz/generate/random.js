// A seeded stream of choices.
'use strict';
const { createHash } = require('node:crypto');

// A kernel leaves some constructs out and leans on others, so that rare combinations come up often.
const LEANINGS = [0.001, 0.1, 1, 1, 1, 5];

class Random {
  #state;
  #leanings = new Map();

  constructor(seed) {
    this.#state = createHash('sha256').update(String(seed)).digest().readUInt32LE();
  }

  // From 0 up to 1: a Weyl sequence through MurmurHash3's finaliser.
  fraction() {
    this.#state = (this.#state + 0x9e3779b9) | 0;
    let bits = Math.imul(this.#state ^ (this.#state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  }

  // Both ends included.
  between(lowest, highest) {
    return lowest + Math.floor(this.fraction() * (highest - lowest + 1));
  }

  chance(probability) {
    return this.fraction() < probability;
  }

  pick(items) {
    return items[this.between(0, items.length - 1)];
  }

  // From `lowest` to `highest` results of `make`.
  several(lowest, highest, make) {
    return Array.from({ length: this.between(lowest, highest) }, (_, index) => make(index));
  }

  // Calls one of `forms`, a list of [weight, function]. A form that does not apply returns nothing, and another
  // is tried.
  byWeight(forms, ...values) {
    const turns = forms.map(([weight, form]) => ({ form, wait: -Math.log(1 - this.fraction()) / weight }));
    for (const { form } of turns.sort((a, b) => a.wait - b.wait)) {
      const result = form(...values);
      if (result || result === 0 || Number.isNaN(result)) return result;
    }
    return undefined;
  }

  // The same, with this stream's own leaning for or against each form.
  choose(forms, ...values) {
    for (const [, form] of forms) if (!this.#leanings.has(form)) this.#leanings.set(form, this.pick(LEANINGS));
    return this.byWeight(forms.map(([weight, form]) => [weight * this.#leanings.get(form), form]), ...values);
  }
}

module.exports = { Random };
