// Decides which key of a scope each outer name in a kernel's functions means.
//
// Build tools rename variables but not keys. The text of a `scope` function shows both, so a variable that it lists
// means its key for certain. Any other name is matched by its spelling, where no tool can have made that up.
'use strict';

const { LONGEST_MINIFIED_NAME, isRespelling, ownNames } = require('./build-tools');
const { noUsage, noteUse, pathsIn, variablesByKey } = require('./scope-text');
const { isMinified } = require('./signature');

/** @import { Usage } from './scope-text' */
/** @import { Binding, FunctionOrigin } from './types' */

// Matches an import as build tools write it: `_lib.G`, `lib_1.G`, `import_lib.G` or, in its own module, `exports.G`.
const IMPORT = /^(_[^.]*|[^.]*_\d+|import_[^.]*|exports)\.(?!default$)([^.]+)$/;

/** @param {FunctionOrigin} origin */
function isMinifiedFunction({ source, original }) {
  return Boolean(original) && isMinified(source);
}

class OuterNames {
  /** @type {string[]} The text of each scope that is a function. */
  #texts = [];
  /** @type {Map<string, string>} The key of each variable that they list. */
  #keys = new Map();
  /** @type {Map<string, Set<string>>} The keys that a plain name may mean by its spelling. */
  #spellings = new Map();
  /** @type {Set<string>} The variables whose keys a later scope has given another value. */
  #overridden = new Set();

  /** @param {{ text: string | null, keys: string[] }[]} layers The scopes, each of which overrides those before it. */
  constructor(layers) {
    for (const { text, keys } of layers) {
      for (const [variable, key] of this.#keys) if (keys.includes(key)) this.#overridden.add(variable);
      for (const key of keys) this.#spell(key, key);
      if (text !== null) this.#readVariables(text, keys);
    }
  }

  /**
   * @param {string} text
   * @param {string[]} keys
   */
  #readVariables(text, keys) {
    this.#texts.push(text);
    for (const [key, variable] of variablesByKey(text)) {
      if (!keys.includes(key)) continue;
      this.#keys.set(variable, key);
      this.#overridden.delete(variable);
      // A bundler writes `{ K: K2 }` where another variable has taken the name K.
      if (isRespelling(variable, key) && !variable.includes('_')) this.#spellings.get(key)?.delete(key);
      const exported = IMPORT.exec(variable)?.[2];
      if (exported) this.#spell(exported, key);
    }
  }

  /**
   * @param {string} name
   * @param {string} key
   */
  #spell(name, key) {
    this.#spellings.set(name, (this.#spellings.get(name) ?? new Set()).add(key));
  }

  /** @param {string} name */
  #keySpelled(name) {
    const [key, ...others] = this.#spellings.get(name) ?? [];
    return others.length === 0 ? key : undefined;
  }

  /**
   * Returns the key of an import that no scope lists under this module's name. Another module has its own name for
   * each that it imports, but the kernel's module would have used the same one.
   * @param {string} name
   * @param {boolean} isInKernel
   */
  #keyImported(name, isInKernel) {
    const [, module, exported] = IMPORT.exec(name) ?? [];
    if (!module || (isInKernel && module !== 'exports')) return undefined;
    const key = this.#keySpelled(exported);
    const listed = [...this.#keys];
    const isOfKnownModule = listed.some(([variable]) => variable.startsWith(`${module}.`));
    return !isOfKnownModule && listed.some(([, each]) => each === key) ? key : undefined;
  }

  /**
   * Returns whether the short names in a function may be of another run of a minifier than those in the scope. They
   * are taken to be of the same run if the scope lists the function under the name that it has for itself.
   * @param {FunctionOrigin} origin
   * @param {Record<string, unknown>} values The scope's values, by key.
   */
  isForeign(origin, values) {
    if (!isMinifiedFunction(origin) || this.#texts.some(text => text.includes(origin.source))) return false;
    return !ownNames(origin).some(name => {
      const key = this.#keys.get(name);
      return key !== undefined && values[key] === origin.original;
    });
  }

  /**
   * Returns the names in some functions that mean a key.
   * @param {FunctionOrigin[]} origins The kernel, and then the functions that it may call.
   * @returns {Map<string, Binding>}
   */
  bind(origins) {
    const uses = origins.flatMap((origin, index) => {
      const isRenamed = isMinifiedFunction(origin);
      return pathsIn(origin.source).map(steps => ({ steps, isRenamed, isInKernel: index === 0 }));
    });
    const madeUp = new Set(uses.flatMap(({ steps: [root], isRenamed }) =>
      (isRenamed && root.length <= LONGEST_MINIFIED_NAME ? root : [])));
    /** @type {Map<string, Binding>} */
    const bindings = new Map();
    for (const { steps, isInKernel } of uses) {
      for (let length = 1; length <= steps.length; length++) {
        const name = steps.slice(0, length).join('.');
        const key = this.#keys.get(name) ??
          (length > 1 ? this.#keyImported(name, isInKernel) : madeUp.has(name) ? undefined : this.#keySpelled(name));
        if (key === undefined) continue;
        const isListed = this.#keys.has(name) && !this.#overridden.has(name);
        const binding = bindings.get(name) ?? { key, usage: noUsage(), isListed };
        bindings.set(name, binding);
        noteUse(binding.usage, steps.slice(length));
        break;
      }
    }
    return bindings;
  }
}

module.exports = { OuterNames };
