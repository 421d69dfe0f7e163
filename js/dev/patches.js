// Changes shared objects such as globalThis and Math for the length of one call, and restores them afterwards.
'use strict';

/**
 * Holds the properties that are put on shared objects for the length of one call. This is the only way to give a
 * function a name that it does not already see, short of evaluating its text again.
 */
class Patches {
  /** @type {[object, string, PropertyDescriptor | undefined][]} */
  #displaced = [];

  /**
   * @template T
   * @param {(patches: Patches) => T} action Its patches are undone when it returns or throws.
   */
  static during(action) {
    const patches = new Patches();
    try {
      return action(patches);
    } finally {
      patches.#undo();
    }
  }

  /**
   * @param {object} target
   * @param {string} name
   * @param {PropertyDescriptor} descriptor
   */
  apply(target, name, descriptor) {
    const before = Object.getOwnPropertyDescriptor(target, name);
    // A function declared at the top of a script is a global that can be assigned, but not configured.
    const configurable = before?.configurable ?? true;
    if (Reflect.defineProperty(target, name, { ...descriptor, configurable })) {
      this.#displaced.push([target, name, before]);
    }
  }

  #undo() {
    for (const [target, name, before] of this.#displaced.reverse()) {
      if (before) Reflect.defineProperty(target, name, before);
      else Reflect.deleteProperty(target, name);
    }
  }
}

module.exports = { Patches };
