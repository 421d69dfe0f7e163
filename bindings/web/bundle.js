// Writes dist/: the package's JavaScript and the WebAssembly engine, as a script and a module for the browser, and as a
// module for those who bundle for Node.
// Usage: node bundle.js WASM_FILE
'use strict';

const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');

const esbuild = require('esbuild');
const terser = require('terser');

const { name, version } = require('../../package.json');

const root = path.join(__dirname, '..', '..');
const entry = path.join(root, 'js', 'index.js');
const dist = path.join(root, 'dist');

const BANNER = `/*! ${name} ${version}, MIT. With parts of Emscripten, musl, xxHash and fflate: see licenses/. */\n`;

// The script is written under Weft's name and under gpu.js's.
const SCRIPT_NAMES = ['weft.js', 'gpu-browser.js', 'gpu-browser.min.js'];

// The global `GPU` replaces WebGPU's interface of that name, as it does in gpu.js.
const AS_SCRIPT = `if (typeof module === 'object' && module?.exports) module.exports = weft;
else if (typeof define === 'function' && define.amd) define(() => weft);
globalThis.GPU = weft;`;

// A bundler's `require` gets this, so that a program that also imports the package has one copy.
const asRequired = file => `module.exports = require('./${file}').default;\n`;

const AS_MODULE = `export default weft;
export const { ${Object.keys(require(entry)).filter(key => key !== 'default').join(', ')} } = weft;`;

const NOTICES = {
  Emscripten: '/usr/share/doc/emscripten/copyright',
  musl: '/usr/share/emscripten/system/lib/libc/musl/COPYRIGHT',
  xxHash: '/usr/share/doc/libxxhash-dev/copyright',
  fflate: path.join(root, 'node_modules', 'fflate', 'LICENSE'),
};

// In base 64 the plain binary would gzip to a quarter more. Zopfli deflates it to a twentieth less than zlib does.
const binary = fs.readFileSync(process.argv[2]);
const packed = execFileSync('zopfli', ['--deflate', '--i50', '-c', process.argv[2]]).toString('base64');

const inBrowser = {
  name: 'browser',
  setup(build) {
    build.onResolve({ filter: /^\.\/node$/ }, () => ({ path: path.join(root, 'js', 'engine', 'browser.js') }));
    // fflate's ES module is used because, unlike its CommonJS build, it lets the bundler drop what is not used.
    build.onResolve({ filter: /^fflate$/ }, () => ({ path: 'fflate', namespace: 'part' }));
    build.onLoad({ filter: /./, namespace: 'part' }, () =>
      ({ contents: `export { inflateSync } from 'fflate/browser';`, resolveDir: root }));
  },
};

const withPartsAsText = {
  name: 'parts',
  setup: build => build.onLoad({ filter: /export-parts\.js$/ }, file =>
    ({ contents: JSON.stringify(require(file.path)), loader: 'json' })),
};

// Node's own modules are imported at the top, because esbuild cannot `require` them in a bundle that is a module.
const inNode = imports => ({
  name: 'node',
  setup(build) {
    build.onLoad({ filter: /package\.json$/ }, () => ({ contents: JSON.stringify({ name, version }), loader: 'json' }));
    build.onResolve({ filter: /^node:/ }, ({ path: builtin }) => ({ path: builtin, namespace: 'builtin' }));
    build.onLoad({ filter: /./, namespace: 'builtin' }, ({ path: builtin }) => {
      const variable = builtin.replace(':', '_');
      imports.push(`import ${variable} from '${builtin}';\n`);
      return { contents: `module.exports = ${variable};` };
    });
  },
});

// Restores the names of classes, which programs read. esbuild drops them, or puts an underscore before
// one that refers to itself.
function withClassNames(text) {
  const renamed = new Set(text.match(/(?<== class )_\w+/g));
  return text.replaceAll(/\b_\w+/g, word => (renamed.has(word) ? word.slice(1) : word))
    .replaceAll(/var (\w+) = class (?=extends |\{)/g, '$&$1 ');
}

/** Removes the path with which esbuild labels each module's wrapper. Only a stack trace would show it. */
function withoutPaths(text) {
  return text.replaceAll(/^( +)"[^"]+\.js"(?=\()/gm, '$1module');
}

/** Returns statements that define `weft`. */
async function bundle(platform) {
  const { outputFiles: [{ text }] } = await esbuild.build({
    entryPoints: [entry], bundle: true, write: false, target: 'es2022', format: 'iife', globalName: 'weft',
    plugins: [platform, withPartsAsText],
    // webpack takes `__filename` to be defined even in a module, where it is not.
    define: { WEFT_BINARY: JSON.stringify(packed), WEFT_BINARY_BYTES: `${binary.length}`, __filename: 'undefined' },
  });
  // The output is ASCII, because a page may be in any encoding.
  const { code } = await terser.minify(withClassNames(withoutPaths(text)), {
    ecma: 2022, keep_classnames: true, format: { ascii_only: true, comments: false },
  });
  return code;
}

async function writeForNode() {
  fs.writeFileSync(path.join(dist, 'binary.js'), `${BANNER}module.exports = '${binary.toString('base64')}';\n`);
  const imports = [];
  const code = await bundle(inNode(imports));
  fs.writeFileSync(path.join(dist, 'weft-node.mjs'), `${BANNER}${imports.sort().join('')}${code}\n${AS_MODULE}\n`);
  fs.writeFileSync(path.join(dist, 'required-node.cjs'), asRequired('weft-node.mjs'));
}

async function main() {
  const code = await bundle(inBrowser);
  const script = `${BANNER}(() => {\n${code}\n${AS_SCRIPT}\n})();\n`;
  const module = `${BANNER}${code}\n${AS_MODULE}\n`;
  fs.mkdirSync(path.join(dist, 'licenses'), { recursive: true });
  for (const file of SCRIPT_NAMES) fs.writeFileSync(path.join(dist, file), script);
  fs.writeFileSync(path.join(dist, 'weft.mjs'), module);
  fs.writeFileSync(path.join(dist, 'required.cjs'), asRequired('weft.mjs'));
  for (const [owner, file] of Object.entries(NOTICES)) {
    fs.copyFileSync(file, path.join(dist, 'licenses', `${owner}.txt`));
  }
  await writeForNode();
}

main();
