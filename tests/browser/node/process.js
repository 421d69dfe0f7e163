// Implements the part of `process` that the tests use. The library's lines on the console become its warnings.
'use strict';

const PREFIX = 'Weft: ';

const listeners = new Set();

const process = {
  env: {},
  on: (_event, listener) => listeners.add(listener),
  off: (_event, listener) => listeners.delete(listener),
  emitWarning: message => queueMicrotask(() => listeners.forEach(listener => listener({ message }))),
};

console.warn = text => {
  if (!text.startsWith(PREFIX)) throw new Error(`a warning does not begin with '${PREFIX}': ${text}`);
  process.emitWarning(text.slice(PREFIX.length));
};

module.exports = process;
