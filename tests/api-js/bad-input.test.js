// Tests that bad input gets a clear error or the right values, in bounded memory, on every device.
'use strict';

const assert = require('node:assert/strict');
const { describe, it } = require('node:test');
const { inspect } = require('node:util');

const { GPU } = require('weft-gpu');
const { HOLE, PROBES } = require('./bad-input/probes');
const { GL_MODE, NEEDS_GL, isInBrowser, isUnderAsan, plain, warningsFrom } = require('./support');

const MEMORY_CAP_KB = 1 << 20;

// Messages that leak from a runtime or a driver never count as clear, whatever words they contain.
const LEAKED = [
  /cannot (read|set) propert/i, /compiling \w+ shader/i, /call stack size/i, /invalid (typed )?array length/i,
  /offset is out of bounds/i, /is not iterable/i,
];

function matches(actual, expected) {
  if (expected === HOLE) return actual === 0 || Number.isNaN(actual);
  if (!Array.isArray(expected)) return actual === expected;
  return actual?.length === expected.length && expected.every((item, i) => matches(actual[i], item));
}

async function judge(probe, gpu) {
  let value;
  let warnings;
  try {
    warnings = await warningsFrom(async () => value = plain(await probe.run(gpu)));
  } catch (error) {
    assert.match(error.message, probe.error);
    for (const leak of LEAKED) assert.doesNotMatch(error.message, leak);
    return;
  }
  const hasWarned = warnings.some(text => probe.warning?.test(text));
  assert.ok(hasWarned || ('value' in probe && matches(value, probe.value)), `it silently gave ${inspect(value)}`);
}

for (const mode of ['native', 'cpu', GL_MODE]) {
  describe(`bad input in ${mode} mode`, mode === GL_MODE ? NEEDS_GL : {}, () => {
    for (const probe of PROBES) {
      it(`${probe.name}: ${probe.good}`, async () => {
        await judge(probe, new GPU({ mode }));
        if (isUnderAsan || isInBrowser) return;
        assert.ok(process.resourceUsage().maxRSS < MEMORY_CAP_KB, 'it took more than 1 GB');
      });
    }
  });
}
