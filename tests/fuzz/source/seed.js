// Writes the kernel cases to a folder, as the first inputs for target.c.
// Usage: node tests/fuzz/source/seed.js FOLDER
'use strict';
const fs = require('node:fs');
const path = require('node:path');
const { readCases } = require('../../api-js/cases/read.js');
const { makeValue } = require('../../api-js/cases/values.js');

const SETTING_MIXES = 64;

const rankOf = value => (value?.length === undefined ? 0 : Math.min(1 + rankOf(value[0]), 3));

const [folder] = process.argv.slice(2);
fs.mkdirSync(folder, { recursive: true });
readCases().forEach(({ name, args, source, functions }, index) => {
  const ranks = makeValue(args).reduce((bits, value, i) => bits | (rankOf(value) << (2 * i)), 0);
  const text = [source, ...functions.map(added => added.source)].join('\0');
  const input = Buffer.concat([Buffer.of(index % SETTING_MIXES, ranks), Buffer.from(text)]);
  fs.writeFileSync(path.join(folder, name.replace('/', '-')), input);
});
