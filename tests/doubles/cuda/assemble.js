// Has ptxas assemble the modules that the double of the driver kept in FILE, for the target that they name.
// Usage: node tests/doubles/cuda/assemble.js PTXAS FILE
'use strict';
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');

const EXIT_SKIPPED = 77;
const HEADER = /^[^]*?\.address_size 64/;
const DEFINITION = /^(?:\.visible )?\.(?:entry|func|global|const)\s+(?:\(.*?\)|\.align \d+ \.\w+)?\s*([\w$]+)/gm;

// Starting ptxas takes far longer than a kernel does, so modules are joined. Its time grows faster than their number.
const BATCH_SIZE = 200;

function withOwnNames(module, number) {
  const names = new Set(Array.from(module.matchAll(DEFINITION), ([, name]) => name));
  return module.replace(HEADER, '').replaceAll(/[\w$.%]+/g, word => (names.has(word) ? `${word}_${number}` : word));
}

const [ptxas, file] = process.argv.slice(2);
if (!fs.existsSync(ptxas)) {
  console.log('Skipped: the CUDA toolkit\'s ptxas was not found');
  process.exit(EXIT_SKIPPED);
}
const modules = [...new Set(fs.readFileSync(file, 'utf8').split('\0').slice(0, -1))];
// The oldest version that Weft writes, so that any toolkit from 12.0 on will do.
const header = modules[0].match(HEADER)[0].replace(/\.version \S+/, '.version 8.0');
const [target] = header.match(/sm_\d+/);
const [joined, assembled] = [`${file}.batch.ptx`, `${file}.cubin`];
for (let first = 0; first < modules.length; first += BATCH_SIZE) {
  fs.writeFileSync(joined, header + modules.slice(first, first + BATCH_SIZE).map(withOwnNames).join(''));
  execFileSync(ptxas, ['--warning-as-error', '--gpu-name', target, '--output-file', assembled, joined],
    { stdio: 'inherit' });
}
console.log(`${modules.length} modules assemble for ${target}`);
