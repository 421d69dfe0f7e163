// Prints each Math function's largest error in float32 as a Markdown table.
// Usage: node tests/codegen/math/measure.js [INPUT_COUNT] [MODE]
'use strict';
const { BOUNDS, measure } = require('./accuracy.js');

const inputCount = Number(process.argv[2] ?? 4e6);
const mode = process.argv[3] ?? 'native';

console.log('| Function | Largest error, ULPs | At |\n|---|---|---|');
for (const name of Object.keys(BOUNDS).sort()) {
  const { error, args } = measure(name, inputCount, mode);
  console.log(`| \`${name}\` | ${error.toFixed(3)} | ${args.map(value => value.toPrecision(9)).join(', ')} |`);
}
