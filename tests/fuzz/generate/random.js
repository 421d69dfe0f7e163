// Makes the generator's random choices from a seed. Most are among productions, which are functions that generate one
// construct.
'use strict';
const { createHash } = require('node:crypto');

// A kernel leaves some constructs out and leans on others, so that rare combinations come up often.
const BIASES = [0.001, 0.1, 1, 1, 1, 5];

// The names of the productions that a run must reach.
const KINDS_OF_DRAW = [];

// Turns {name: [weight, function]} into a list of productions whose use is counted.
function counted(productions) {
  KINDS_OF_DRAW.push(...Object.keys(productions));
  return Object.entries(productions).map(([name, [weight, production]]) => [weight, production, name]);
}

class Random {
  // The names of the counted productions that have been used.
  drawn = new Set();
  #state;
  #biases = new Map();

  constructor(seed) {
    this.#state = createHash('sha256').update(String(seed)).digest().readUInt32LE();
  }

  // Returns a number from 0 up to 1, by passing a Weyl sequence through MurmurHash3's finaliser.
  fraction() {
    this.#state = (this.#state + 0x9e3779b9) | 0;
    let bits = Math.imul(this.#state ^ (this.#state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  }

  // Returns a whole number in a range that includes both ends.
  between(lowest, highest) {
    return lowest + Math.floor(this.fraction() * (highest - lowest + 1));
  }

  chance(probability) {
    return this.fraction() < probability;
  }

  pick(items) {
    return items[this.between(0, items.length - 1)];
  }

  // Returns from `lowest` to `highest` results of `make`.
  several(lowest, highest, make) {
    return Array.from({ length: this.between(lowest, highest) }, (_, index) => make(index));
  }

  // Calls one of `productions`, a list of [weight, function]. A production that does not apply returns nothing, and
  // another is tried.
  byWeight(productions, ...values) {
    const order = productions.map(([weight, production, name]) =>
      ({ production, name, wait: -Math.log(1 - this.fraction()) / weight }));
    for (const { production, name } of order.sort((a, b) => a.wait - b.wait)) {
      const result = production(...values);
      if (!result && result !== 0 && !Number.isNaN(result)) continue;
      if (name) this.drawn.add(name);
      return result;
    }
    return undefined;
  }

  // Works like `byWeight`, with this stream's own bias for or against each production.
  choose(productions, ...values) {
    for (const [, production] of productions) {
      if (!this.#biases.has(production)) this.#biases.set(production, this.pick(BIASES));
    }
    const biased = productions.map(([weight, production, name]) =>
      [weight * this.#biases.get(production), production, name]);
    return this.byWeight(biased, ...values);
  }
}

module.exports = { KINDS_OF_DRAW, Random, counted };
