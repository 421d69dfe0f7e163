// Puts a case's functions through real build tools.
'use strict';
const vm = require('node:vm');
const babelCore = require('@babel/core');
const swcCore = require('@swc/core');
const esbuildApi = require('esbuild');
const { createInstrumenter } = require('istanbul-lib-instrument');
const terserApi = require('terser');
const typescriptApi = require('typescript');

function babel(options) {
  const presets = [[require.resolve('@babel/preset-env'), options]];
  const unconfigured = { configFile: false, babelrc: false, browserslistConfigFile: false };
  const settings = { presets, sourceType: 'unambiguous', ...unconfigured };
  return script => babelCore.transformSync(script, settings).code;
}

const typescript = compilerOptions => script => typescriptApi.transpileModule(script, { compilerOptions }).outputText;
const esbuild = options => script => esbuildApi.transformSync(script, options).code;
const swc = (jsc, minify = false) => script => swcCore.transformSync(script, { jsc, minify, isModule: false }).code;
const terser = options => script => terserApi.minify_sync(script, options).code;
const istanbul = options => script => createInstrumenter(options).instrumentSync(script, 'kernels.js');
const chain = (first, second) => script => second(first(script));

const babelEs5 = babel({ targets: 'ie 11' });
const typescriptIterators = typescript({ target: 'es5', downlevelIteration: true });

// Each takes the text of a script and gives the text of one that means the same.
const TOOLS = {
  terser: terser({ compress: true, mangle: true }),
  esbuild: esbuild({ target: 'es2015', keepNames: true }),
  'esbuild, minified': esbuild({ minify: true }),
  'esbuild, minified, keepNames': esbuild({ minify: true, keepNames: true, format: 'iife' }),
  'Babel, ES5': babelEs5,
  'Babel, ES5, loose': babel({ targets: 'ie 11', loose: true }),
  'Babel, current': babel({ targets: { node: 'current' } }),
  'TypeScript, ES5': typescript({ target: 'es5' }),
  'TypeScript, ES5, downlevelIteration': typescriptIterators,
  'TypeScript, current': typescript({ target: 'esnext' }),
  'SWC, ES5': swc({ target: 'es5' }),
  'SWC, ES5, loose': swc({ target: 'es5', loose: true }),
  'SWC, ES5, minified': swc({ target: 'es5', minify: { compress: true, mangle: true } }, true),
  'SWC, minified': swc({ target: 'es2022', minify: { compress: true, mangle: true } }, true),
  'SWC, ES5, then terser': chain(swc({ target: 'es5' }), terser({})),
  Istanbul: istanbul({}),
  'Babel, ES5, then terser': chain(babelEs5, terser({})),
  'Babel, ES5, then terser on the top level too': chain(babelEs5, terser({ toplevel: true })),
  'TypeScript, ES5, downlevelIteration, then esbuild, minified': chain(typescriptIterators, esbuild({ minify: true })),
  'Istanbul, then Babel, ES5': chain(istanbul({}), babelEs5),
};

// Returns what a tool makes of one function, as its `toString()` gives it. The script is run to find that out.
function compileFunction(tool, source) {
  const isMethod = /^(?!function\b)[\w$]+\s*\(/.test(source);
  const script = tool(`keep({${isMethod ? '' : 'kept: '}${source}\n});`);
  let text;
  vm.compileFunction(script, ['keep'])(holder => (text = String(Object.values(holder)[0])));
  return text;
}

// Returns the same case, with `rewrite` applied to each function's text. Minifiers drop the name of a function
// expression, so each added function is given its name.
function rewriteCase(test, rewrite) {
  const functions = test.functions.map(({ name, source }) => ({
    name: name ?? source.match(/^(?:function\s+)?([\w$]+)/)[1],
    source: rewrite(source),
  }));
  return { ...test, source: rewrite(test.source), functions };
}

module.exports = { TOOLS, babel, chain, compileFunction, rewriteCase, terser, typescript };
