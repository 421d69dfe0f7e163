// Compiles and calls the JavaScript functions that src/web/script.c generates for kernels that run on the CPU.
'use strict';

const { heap, putText, textAt, viewAt } = require('./instance');

/** @type {Map<number, Function>} The compiled functions, by the address of their code object in C. */
const functions = new Map();

/**
 * @param {() => void} action
 * @param {number} reason The address that receives the message of any error.
 * @param {number} capacity
 */
function succeeds(action, reason, capacity) {
  try {
    action();
    return true;
  } catch (error) {
    putText(String(error), reason, capacity);
    return false;
  }
}

const scriptImports = {
  /** @type {(code: number, text: number, reason: number, capacity: number) => boolean} */
  compile: (code, text, reason, capacity) => succeeds(() => {
    // Under Jest and `vm`, looking up a global is hundreds of times slower than reading a variable.
    functions.set(code, new Function('Math', `'use strict'; return ${textAt(text)}`)(Math));
  }, reason, capacity),

  /** @type {(code: number, ...more: number[]) => boolean} */
  run: (code, table, arrayCount, resultCount, first, end, reason, capacity) => succeeds(() => {
    const { words } = heap;
    const views = [];
    for (let at = table / 4; views.length < 2 + arrayCount + resultCount; at += 3) {
      views.push(viewAt(words[at], words[at + 1], words[at + 2]));
    }
    const fill = /** @type {Function} */ (functions.get(code));
    views[1][0] = fill(views[0], views.slice(2, 2 + arrayCount), views.slice(2 + arrayCount), first, end) ?? 0;
  }, reason, capacity),

  /** @type {(code: number) => boolean} */
  forget: code => functions.delete(code),
};

module.exports = { scriptImports };
