// Checks the source tree against the "May use" table of docs/architecture.md, and finds circular dependencies.
//
//   node scripts/check-layers.js [root]
//
// Each row of the table is a layer, and a file belongs to the row with the longest matching path. In its "May use"
// cell only the words in backticks count, and they are spelled as in an #include:
//
//   `ir`          the layer src/ir/, and every layer and file that it may use in turn
//   `ir/ops.h`    that one file
//   `<llvm-c/>`   a library's headers, which only the rows that name them may include
//
// A row whose cell says "Recursive:", followed by the reason, may have circles among its own files.
'use strict';

const fs = require('node:fs');
const path = require('node:path').posix;

const TABLE = 'docs/architecture.md';
const C_FOLDERS = ['include', 'src', 'bindings', 'cli'];
const INCLUDE_PATH = ['src', 'include'];

/** @typedef {{ path: string, uses: string[], isRecursive: boolean }} Layer */
/** @typedef {{ from: string, to: string, reason: string }} Edge */
/** @typedef {Map<string, string>} Sources The text of each file, by its path. */

/** @param {string} text @param {RegExp} pattern @returns {string[]} The first group of each match. */
const captures = (text, pattern) => [...text.matchAll(pattern)].map(match => match[1]);

/** @param {string} folder @returns {string[]} Every file below it. */
function listFiles(folder) {
  return fs.readdirSync(folder, { withFileTypes: true }).flatMap(entry => {
    const name = path.join(folder, entry.name);
    return entry.isDirectory() ? listFiles(name) : [name];
  });
}

/** @param {string[]} folders @param {RegExp} suffix @returns {Sources} */
function readSources(folders, suffix) {
  const files = folders.flatMap(listFiles).filter(file => suffix.test(file)).sort();
  return new Map(files.map(file => [file, fs.readFileSync(file, 'utf8')]));
}

// ---- The table ----

/** @returns {Layer[]} The rows of the table whose last column is "May use". */
function readLayers() {
  const table = /^\|.*\| May use \|\n\|[-| ]+\|\n((?:\|.*\n)+)/m.exec(fs.readFileSync(TABLE, 'utf8'));
  return (table?.[1].trim().split('\n') ?? []).flatMap(row => {
    const cells = row.split('|').slice(1, -1);
    const [uses, reason] = cells[cells.length - 1].split('Recursive:');
    return captures(cells[0], /`(.+?)`/g).map(name =>
      ({ path: name, uses: captures(uses, /`(.+?)`/g), isRecursive: Boolean(reason?.trim()) }));
  });
}

/** @param {Layer[]} layers @param {string} file */
function layerOf(layers, file) {
  return layers.filter(layer => file.startsWith(layer.path)).sort((a, b) => b.path.length - a.path.length).at(0);
}

/** @param {Layer[]} layers @param {string} name @returns {string | undefined} The layer or the file that it means. */
function resolveUse(layers, name) {
  return [...INCLUDE_PATH, '.'].flatMap(base => [path.join(base, name, '/'), path.join(base, name)])
    .find(found => layers.some(layer => layer.path === found) || (/\.h$/.test(found) && fs.existsSync(found)));
}

/** @param {Layer[]} layers @param {Layer} layer @returns {Set<string | undefined>} The layers and files it may use. */
function allowedFor(layers, layer) {
  /** @type {Set<string | undefined>} */
  const allowed = new Set([layer.path]);
  for (const found of allowed) {
    for (const name of layers.find(other => other.path === found)?.uses ?? []) allowed.add(resolveUse(layers, name));
  }
  return allowed;
}

/**
 * Every folder directly in src/ and js/ needs a row. A deeper one needs a row once a folder beside it has one.
 * @param {Layer[]} layers @param {string[]} files
 */
function* checkTable(layers, files) {
  const parents = new Set(['src', 'js', ...layers.map(layer => path.dirname(layer.path))]);
  const folders = new Set(files.flatMap(file => [...file.matchAll(/\//g)].map(slash => file.slice(0, slash.index))));
  for (const folder of folders) {
    const needsRow = folder.includes('/') && parents.has(path.dirname(folder));
    if (needsRow && !layers.some(layer => layer.path.startsWith(`${folder}/`))) {
      yield `${folder}/ has no row in ${TABLE}`;
    }
  }
  for (const layer of layers) {
    if (!fs.existsSync(layer.path)) yield `${TABLE} has a row for ${layer.path}, which does not exist`;
    for (const name of layer.uses.filter(use => !use.startsWith('<') && !resolveUse(layers, use))) {
      yield `${TABLE} lets ${layer.path} use \`${name}\`, which is neither a row nor a header`;
    }
  }
}

// ---- Dependencies ----

/** @param {Sources} sources @returns {Edge[]} For a header from outside the project, `to` is `<name>`. */
function findIncludes(sources) {
  return [...sources].flatMap(([from, text]) => captures(text, /^\s*#\s*include\s*["<](.+?)[">]/gm).map(name => {
    const to = [path.dirname(from), ...INCLUDE_PATH].map(base => path.join(base, name)).find(file => sources.has(file));
    return { from, to: to ?? `<${name}>`, reason: `includes ${name}` };
  }));
}

/**
 * Finds each use of a `weft_` function or variable that another file defines. Includes alone would miss a circle of
 * files that share one header. This relies on clang-format, which indents all but the top level, and on no type
 * having the name of a function.
 * @param {Sources} sources @returns {Edge[]}
 */
function findCalls(sources) {
  const commentOrLiteral = /\/\*[^]*?\*\/|\/\/.*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/g;
  const definition = /^(?!static|typedef)(?=\w)[\w *]*\b(weft_\w+)(?:\([^;{}]*\)\s*\{|(?:\[.*\])? =)/gm;
  const code = [...sources].map(([file, text]) => [file, text.replace(commentOrLiteral, '')]);

  /** @type {Map<string, string[]>} A name has a definition for each platform. */
  const definers = new Map();
  for (const [file, text] of code) {
    for (const name of captures(text, definition)) definers.set(name, [...definers.get(name) ?? [], file]);
  }
  return code.flatMap(([from, text]) => {
    // A header's top level only declares names. Its inline functions and its macros use them.
    const body = from.endsWith('.h') ? captures(text, /^((?: |#define).*)/gm).join('\n') : text;
    return [...new Set(captures(body, /\b(weft_\w+)/g))].filter(name => !definers.get(name)?.includes(from))
      .flatMap(name => (definers.get(name) ?? []).map(to => ({ from, to, reason: `uses ${name}` })));
  });
}

/** @param {Sources} sources @returns {Edge[]} Each `require` and `import`, those of JSDoc types included. */
function findImports(sources) {
  const specifier = /(?:\b(?:require|import)\(|\bfrom\s+)['"](\.[^'"]*)['"]/g;
  return [...sources].flatMap(([from, text]) => captures(text, specifier).flatMap(name => {
    const to = ['', '.js', '/index.js'].map(suffix => path.join(path.dirname(from), name + suffix))
      .find(file => sources.has(file));
    return to ? [{ from, to, reason: `imports ${name}` }] : [];
  }));
}

/** @param {Layer[]} layers @param {Edge[]} includes */
function* checkIncludes(layers, includes) {
  const libraries = layers.flatMap(layer => layer.uses).filter(use => use.startsWith('<'));
  const allowed = new Map(layers.map(layer => [layer, allowedFor(layers, layer)]));
  for (const { from, to, reason } of includes) {
    const layer = layerOf(layers, from);
    const library = libraries.find(name => to.startsWith(name.slice(0, -1)));
    const names = [to, layerOf(layers, to)?.path ?? to];
    const isAllowed = to.startsWith('<')
      ? !library || layer?.uses.includes(library)
      : layer && names.some(name => allowed.get(layer)?.has(name));
    if (!isAllowed) yield `${from} ${reason}, which ${layer?.path ?? 'a file with no row'} may not use`;
  }
}

// ---- Circles ----

/** A module is a script, or x.c together with x.h. @param {string} file */
const moduleOf = file => file.replace(/\.[ch]$/, '');

/**
 * Searches breadth first, and returns the shortest path to each module that `start` depends on.
 * @param {Map<string, Edge[]>} graph @param {string} start @returns {Map<string, Edge[]>}
 */
function findPaths(graph, start) {
  const paths = new Map();
  const queue = (graph.get(start) ?? []).map(edge => [edge]);
  for (const steps of queue) {
    const end = moduleOf(steps[steps.length - 1].to);
    if (paths.has(end)) continue;
    paths.set(end, steps);
    queue.push(...(graph.get(end) ?? []).map(edge => [...steps, edge]));
  }
  return paths;
}

/** @param {Layer[]} layers @param {string[]} files @returns {boolean} Whether all are in one recursive layer. */
function isAllowedRecursion(layers, files) {
  const layer = layerOf(layers, files[0]);
  return Boolean(layer?.isRecursive) && files.every(file => layerOf(layers, file) === layer);
}

/** Reports each group of modules that all depend on each other. @param {Layer[]} layers @param {Edge[]} edges */
function* checkCircles(layers, edges) {
  /** @type {Map<string, Edge[]>} */
  const graph = new Map();
  for (const edge of edges.filter(({ from, to }) => moduleOf(from) !== moduleOf(to))) {
    graph.set(moduleOf(edge.from), [...graph.get(moduleOf(edge.from)) ?? [], edge]);
  }
  const paths = new Map([...graph.keys()].map(name => [name, findPaths(graph, name)]));
  for (const [name, reached] of paths) {
    const group = [...reached.keys()].filter(other => paths.get(other)?.has(name)).sort();
    if (group[0] !== name || isAllowedRecursion(layers, group)) continue;
    const [shortest] = group.map(other => paths.get(other)?.get(other) ?? [])
      .filter(circle => !isAllowedRecursion(layers, circle.map(edge => edge.from))).sort((a, b) => a.length - b.length);
    const steps = shortest.map(edge => `\n  ${edge.from} ${edge.reason}`).join('');
    yield `${group.length} modules depend on each other: ${group.join(', ')}. The shortest circle is:${steps}`;
  }
}

process.chdir(process.argv[2] ?? `${__dirname}/..`);
const table = readLayers();
const cSources = readSources(C_FOLDERS, /\.[ch]$/);
const scripts = readSources(['js'], /\.m?js$/);
const cIncludes = findIncludes(cSources);
const problems = [
  ...checkTable(table, ['src', 'js'].flatMap(listFiles)),
  ...checkIncludes(table, cIncludes),
  ...checkCircles(table, [...cIncludes, ...findCalls(cSources), ...findImports(scripts)]),
];
for (const problem of problems) console.error(problem);
process.exitCode = problems.length ? 1 : 0;
