// Puts programs of several modules through real build tools.
'use strict';
const swcCore = require('@swc/core');
const esbuildApi = require('esbuild');
const { babel, chain, terser, typescript } = require('./compile.js');

function load(script, require) {
  const module = { exports: {} };
  new Function('module', 'exports', 'require', script)(module, module.exports, require);
  return module.exports;
}

// Makes a build from a tool that turns each module into CommonJS.
const eachModule = compile => modules => {
  const loaded = {};
  const require = path => (loaded[path] ??= load(compile(modules[path.slice('./'.length)]), require));
  return require('./main');
};

const esbuild = options => async modules => {
  const setup = build => {
    build.onResolve({ filter: /./ }, ({ path }) => ({ path: path.slice('./'.length), namespace: 'given' }));
    build.onLoad({ filter: /./ }, ({ path }) => ({ contents: modules[path] }));
  };
  const plugins = [{ name: 'given', setup }];
  const settings = { entryPoints: ['./main'], bundle: true, format: 'cjs', write: false, plugins, ...options };
  return load((await esbuildApi.build(settings)).outputFiles[0].text);
};

const swc = (jsc, minify = false) => script =>
  swcCore.transformSync(script, { jsc, minify, module: { type: 'commonjs' } }).code;
const minify = terser({ toplevel: true });
const babelEs5 = babel({ targets: 'ie 11' });
const typescriptCurrent = typescript({ target: 'es2022', module: 'commonjs' });

// Each takes the texts of modules by their names, and gives the exports of `main`, or a promise of them.
const BUILDS = {
  TypeScript: eachModule(typescriptCurrent),
  'TypeScript, ES5': eachModule(typescript({ target: 'es5' })),
  'TypeScript, minified': eachModule(chain(typescriptCurrent, minify)),
  Babel: eachModule(babel({ targets: { node: 'current' } })),
  'Babel, ES5': eachModule(babelEs5),
  'Babel, ES5, minified': eachModule(chain(babelEs5, minify)),
  SWC: eachModule(swc({ target: 'es2022' })),
  'SWC, ES5': eachModule(swc({ target: 'es5' })),
  'SWC, ES5, minified': eachModule(swc({ target: 'es5', minify: { compress: true, mangle: true } }, true)),
  esbuild: esbuild({}),
  'esbuild, keepNames': esbuild({ keepNames: true }),
  'esbuild, minified': esbuild({ minify: true }),
  'esbuild, minified, keepNames': esbuild({ minify: true, keepNames: true }),
};

module.exports = { BUILDS };
