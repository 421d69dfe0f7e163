// Writes nvcc's PTX as the C data that kernels.h declares. Each kernel becomes a module of its own, so that the
// driver compiles only those that a job runs.
// Usage: node write-kernels.js FILE [PTX_FILE...]
'use strict';

const fs = require('node:fs');

/** @type {Record<string, string>} */
const LETTERS = { u64: 'p', u32: 'i', f32: 'f' };

const ENTRY = /^\.visible \.entry (\w+)\(([^)]*)\)[^]*?^\}$/gm;

/** @param {string} ptx */
function kernelsOf(ptx) {
  const shared = ptx.replace(ENTRY, '').replace(/^\s*(\/\/.*)?\n/gm, '');
  return [...ptx.matchAll(ENTRY)].map(([entry, name, parameters]) => {
    const letters = [...parameters.matchAll(/\.param \.(\w+)/g)].map(([, type]) => LETTERS[type]).join('');
    return `{${[name, letters, `${shared}${entry}\n`].map(text => JSON.stringify(text)).join(', ')}},`;
  });
}

const [file, ...sources] = process.argv.slice(2);
fs.writeFileSync(file, [
  '/* Written by write-kernels.js. */',
  '#include "cuda/kernels.h"',
  'const bench_cuda_kernel bench_cuda_kernels[] = {',
  ...sources.flatMap(source => kernelsOf(fs.readFileSync(source, 'utf8'))),
  '{0}};\n',
].join('\n'));
