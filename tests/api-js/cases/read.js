// Reads kernel cases. tests/cases/README.md describes the format, and tests/api-c/cases/ reads it for C.
'use strict';
const fs = require('node:fs');
const path = require('node:path');

const CASES_FOLDER = path.join(__dirname, '../../cases');
const TEXT_FIELDS = ['case', 'about', 'departs', 'precision'];
const NON_FINITE = ['NaN', 'Infinity', '-Infinity'];

function parseField(name, text) {
  if (TEXT_FIELDS.includes(name)) return text;
  return JSON.parse(text, (key, value) => (NON_FINITE.includes(value) ? Number(value) : value));
}

// Splits a paragraph into the fields of its leading comment and the function's text.
function parseParagraph(paragraph) {
  const [, header, source] = paragraph.match(/^((?:\/\/.*\n)*)([^]*)$/);
  const lines = header.replaceAll(/\n\/\/ {2,}/g, ' ').matchAll(/^\/\/ (\w+): (.*)$/gm);
  const fields = Object.fromEntries([...lines].map(([, name, text]) => [name, parseField(name, text)]));
  return { ...fields, source: source.trimEnd() };
}

function parseCase(text) {
  const [{ case: name, ...fields }, ...functions] = text.trim().split(/\n\n(?=\S)/).map(parseParagraph);
  return { name, args: [], constants: {}, ...fields, functions };
}

// Returns the cases in one file's text. Each has its header's fields, `name`, `source` and `functions`, which is a list
// of `{name, source}` with a name only where the case gives one.
function parseCases(text) {
  const [, ...cases] = text.split(/^(?=\/\/ case: )/m);
  return cases.map(parseCase);
}

// Returns every case in the folder, named `topic/case` after its file.
function readCases(folder = CASES_FOLDER) {
  const files = fs.readdirSync(folder).filter(file => file.endsWith('.js'));
  return files.sort().flatMap(file => {
    const cases = parseCases(fs.readFileSync(path.join(folder, file), 'utf8'));
    return cases.map(test => ({ ...test, name: `${path.basename(file, '.js')}/${test.name}` }));
  });
}

module.exports = { parseCases, readCases };
