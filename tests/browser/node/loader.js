// Runs a test file in a page, as CommonJS. Nothing is bundled, since a kernel is the very text of its function. The
// names that Node has are given to each module and are not global, so the library cannot lean on them.
'use strict';

globalThis.runTestFile = (testFile, mode) => {
  const resolve = (...parts) => new URL(parts.join('/'), location).pathname.replace(/(?<=.)\/$/, '');

  /** Returns a file's text, or null if there is no such file. */
  function download(file) {
    const request = new XMLHttpRequest();
    request.open('GET', file, false);
    request.send();
    return request.status === 200 ? request.responseText : null;
  }

  function read(file) {
    const text = download(file);
    if (text === null) throw new Error(`there is no ${file}`);
    return text;
  }

  /** Returns the library, in which a GPU that names no mode has this run's. `gpu` stands for that device. */
  function library() {
    const { GPU } = globalThis;
    if (!mode) return GPU;
    const chosen = mode === 'gpu' ? { device: mode } : { mode };
    const construct = (Class, [settings]) =>
      new Class({ ...settings, ...!settings?.mode && !settings?.device && chosen });
    return { ...GPU, GPU: new Proxy(GPU, { construct }) };
  }

  const standIn = name => load(`/tests/browser/node/${name}.js`);

  const STAND_INS = {
    'weft-gpu': library,
    '/': library,
    '/js/engine.js': () => standIn('engine'),
    'node:assert/strict': () => standIn('assert'),
    'node:events': () => standIn('events'),
    'node:test': () => standIn('test'),
    'node:util': () => standIn('util'),
    'node:vm': () => standIn('vm'),
    'node:fs': () => ({ readFileSync: read, readdirSync: folder => JSON.parse(read(folder)) }),
    'node:os': () => ({ endianness: () => 'LE' }),
    'node:path': () => ({ join: resolve, basename: (file, ending) => file.slice(0, -ending.length) }),
    // Only tests that are skipped use these.
    'node:child_process': () => ({}),
    'node:worker_threads': () => ({}),
  };

  const modules = new Map();
  const globals = { Buffer: class Buffer extends Uint8Array {}, setImmediate: action => scheduler.postTask(action) };

  function load(file) {
    if (STAND_INS[file]) return STAND_INS[file]();
    if (file.endsWith('.json')) return JSON.parse(read(file));
    if (modules.has(file)) return modules.get(file).exports;
    const module = { exports: {} };
    modules.set(file, module);
    const folder = resolve(file, '..');
    const locate = name => (name.startsWith('.') ? resolve(folder, name).replace(/\/[\w-]+$/, '$&.js') : name);
    const require = Object.assign(name => load(locate(name)), { resolve: locate });
    const names = { ...globals, module, require, __dirname: folder };
    (0, eval)(`(function (${Object.keys(names)}) {${read(file)}\n})\n//# sourceURL=${file}`)(...Object.values(names));
    return module.exports;
  }

  globals.process = standIn('process');
  globals.process.env.TEST_MODE = mode;
  standIn('engine');
  load(testFile);
  return standIn('test').run(name => console.debug(name));
};
