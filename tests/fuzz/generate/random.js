// A seeded stream of choices.
'use strict';
const { createHash } = require('node:crypto');

// A kernel leaves some constructs out and leans on others, so that rare combinations come up often.
const LEANINGS = [0.001, 0.1, 1, 1, 1, 5];

// The names of the forms that a run must reach.
const KINDS_OF_DRAW = [];

// Turns {name: [weight, function]} into a list of forms whose use is counted.
function counted(forms) {
  KINDS_OF_DRAW.push(...Object.keys(forms));
  return Object.entries(forms).map(([name, [weight, form]]) => [weight, form, name]);
}

class Random {
  // The names of the counted forms that have been used.
  drawn = new Set();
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
    const turns = forms.map(([weight, form, name]) => ({ form, name, wait: -Math.log(1 - this.fraction()) / weight }));
    for (const { form, name } of turns.sort((a, b) => a.wait - b.wait)) {
      const result = form(...values);
      if (!result && result !== 0 && !Number.isNaN(result)) continue;
      if (name) this.drawn.add(name);
      return result;
    }
    return undefined;
  }

  // The same, with this stream's own leaning for or against each form.
  choose(forms, ...values) {
    for (const [, form] of forms) if (!this.#leanings.has(form)) this.#leanings.set(form, this.pick(LEANINGS));
    const leaning = forms.map(([weight, form, name]) => [weight * this.#leanings.get(form), form, name]);
    return this.byWeight(leaning, ...values);
  }
}

module.exports = { KINDS_OF_DRAW, Random, counted };
