// Writes a finding in the format of tests/cases/README.md.
'use strict';
const { toProgram } = require('./checker.js');

// Unlike JSON.stringify, this keeps -0, NaN, the infinities and undefined.
function json(value) {
  if (value === null || value === undefined) return String(value);
  if (Array.isArray(value)) return `[${Array.from(value, json).join(', ')}]`;
  if (typeof value === 'object') {
    const fields = Object.entries(value).filter(([key, item]) => key !== 'flat' || item);
    return `{${fields.map(([key, item]) => `"${key}": ${json(item)}`).join(', ')}}`;
  }
  if (Object.is(value, -0)) return '-0';
  return JSON.stringify(typeof value === 'number' && !Number.isFinite(value) ? String(value) : value);
}

// A case has one call, so a finding that needs several is written as several cases.
function report(seed, generated, { kind, detail }) {
  const { family, source, functions, calls, settings = {}, ...flags } = toProgram(generated);
  const raised = Object.keys(flags).filter(flag => flags[flag] === true);
  const notes = [kind.split(':')[0], detail, ...raised].filter(Boolean);
  const cases = calls.map((call, index) => [
    `// case: ${family}-seed-${seed}${calls.length > 1 ? `-call-${index}` : ''}`,
    `// about: ${notes.join('; ').replaceAll('\n', '\n//   ')}`,
    ...Object.entries({ ...call, ...settings }).map(([field, value]) => `// ${field}: ${json(value)}`),
    '// signedZeros: true',
    [source, ...functions.map(added => added.source)].join('\n\n'),
  ].join('\n'));
  return `${cases.join('\n\n')}\n`;
}

module.exports = { report };
