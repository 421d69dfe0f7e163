// Runs the examples in README.md and in some pages of docs/, and checks the results that their comments state.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { inspect } = require('node:util');

const AsyncFunction = (async () => {}).constructor;

/** Returns a value as the page's comments write it: `Float32Array [1, 2]`. */
function written(value) {
  const text = inspect(value, { breakLength: Infinity, compact: 9 }).replace(/\s+/g, ' ');
  return text.replace(/\(\d+\)/g, '').replaceAll('[ ', '[').replaceAll(' ]', ']');
}

async function checkExamples(file) {
  const page = fs.readFileSync(path.join(__dirname, '..', '..', file), 'utf8');
  const examples = Array.from(page.matchAll(/^```js\n([^]*?)^```/gm), match => match[1]);
  const script = examples.join('').replace(/^(.*); {2}\/\/ (.*)$/gm, (_, expression, comment) =>
    `check(${expression}, ${JSON.stringify(comment)});`);
  let checked = 0;
  await new AsyncFunction('require', 'check', script)(require, (value, comment) => {
    assert.equal(written(value), comment);
    checked++;
  });
  assert.ok(checked > 0 && checked === examples.length);
}

for (const file of ['README.md', 'docs/api.md', 'docs/scope.md', 'docs/gradients.md']) {
  test(`the examples in ${file} give what their comments say`, () => checkExamples(file));
}
