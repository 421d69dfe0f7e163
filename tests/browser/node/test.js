// Implements the part of node:test that the tests use. Tests are only listed as the file loads, and `run` runs them.
'use strict';

const file = { children: [] };
let suite = file;

function add(name, options, body) {
  const entry = { name, skip: body ? options.skip : false, body: body ?? options };
  suite.children.push(entry);
  return entry;
}

function describe(...values) {
  const [outer, entry] = [suite, add(...values)];
  if (entry.skip) return;
  suite = Object.assign(entry, { children: [] });
  entry.body();
  suite = outer;
}

function mockMethod(object, name, replacement, cleanups) {
  const [original, calls] = [object[name], []];
  cleanups.push(() => object[name] = original);
  object[name] = function (...values) {
    calls.push({ arguments: values });
    return (replacement ?? original).apply(this, values);
  };
  return Object.assign(object[name], { mock: { calls, callCount: () => calls.length } });
}

/** Returns what went wrong, or null. */
async function attempt(body) {
  const cleanups = [];
  try {
    await body({ mock: { method: (object, name, replacement) => mockMethod(object, name, replacement, cleanups) } });
    return null;
  } catch (error) {
    // Firefox leaves the message out of the stack.
    return error?.stack?.includes(error.message) ? error.stack : `${error}\n${error?.stack ?? ''}`;
  } finally {
    cleanups.reverse().forEach(cleanup => cleanup());
  }
}

/** Returns a tree of `{ name, skip, failure, children }`. */
async function run(onStart, { children } = file) {
  const results = [];
  for (const entry of children) {
    const { name, skip, body } = entry;
    if (skip) {
      results.push({ name, skip });
    } else if (entry.children) {
      results.push({ name, children: await run(onStart, entry) });
    } else {
      onStart(name);
      results.push({ name, failure: await attempt(body) });
    }
  }
  return results;
}

module.exports = { describe, it: add, run, test: add };
