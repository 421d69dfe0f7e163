'use strict';

/**
 * Properties that are put on shared objects for the length of one call. This is the only way to give a function
 * a name that it does not already see, short of evaluating its text again.
 */
class Loans {
  /** @type {[object, string, PropertyDescriptor | undefined][]} */
  #displaced = [];

  /**
   * @template T
   * @param {(loans: Loans) => T} action What it lends is taken back when it returns or throws.
   */
  static during(action) {
    const loans = new Loans();
    try {
      return action(loans);
    } finally {
      loans.#takeBack();
    }
  }

  /**
   * @param {object} target
   * @param {string} name
   * @param {PropertyDescriptor} descriptor
   */
  lend(target, name, descriptor) {
    const before = Object.getOwnPropertyDescriptor(target, name);
    // A function declared at the top of a script is a global that can be assigned, but not configured.
    const configurable = before?.configurable ?? true;
    if (Reflect.defineProperty(target, name, { ...descriptor, configurable })) {
      this.#displaced.push([target, name, before]);
    }
  }

  #takeBack() {
    for (const [target, name, before] of this.#displaced.reverse()) {
      if (before) Reflect.defineProperty(target, name, before);
      else Reflect.deleteProperty(target, name);
    }
  }
}

module.exports = { Loans };
