// Prints each Math function's largest error in float32 and in float64 as a Markdown table.
// Usage: node tests/codegen/math/measure.js [INPUT_COUNT] [MODE]
'use strict';
const float32 = require('./accuracy.js');
const float64 = require('./float64.js');

const inputCount = Number(process.argv[2] ?? 1e6);
const mode = process.argv[3] ?? 'native';

const cells = ({ error, args }) => `${error.toFixed(3)} | ${args.join(', ')}`;

// The reference for float64 is slow, so it gets a twentieth of the inputs.
console.log('| Function | Float32, ULPs | At | Float64 on the CPU | At |\n|---|---|---|---|---|');
for (const name of float64.NAMES) {
  const errors = [float32.measure(name, inputCount, mode), float64.measure(name, inputCount / 20)];
  console.log(`| \`${name}\` | ${errors.map(cells).join(' | ')} |`);
}
