// Makes a generated kernel as small as it can be while it still fails in the same way.
'use strict';
const { isNode, textOf } = require('./generate/tree.js');
const { SHAPES } = require('./generate/types.js');

const NUMBERS = ['0', '1', 'this.thread.x'];
const SIMPLEST = {
  statement: [''],
  optional: [''],
  whole: NUMBERS,
  number: NUMBERS,
  loose: NUMBERS,
  maybe: ['1', 'null', 'undefined'],
  boolean: ['true', 'false'],
};
const ALSO_FITS = { number: ['whole'], loose: ['boolean'] };

// Returns the outermost nodes inside `node` that pass `test`.
function findInside(node, test) {
  return node.parts.filter(isNode).flatMap(part => (test(part) ? [part] : findInside(part, test)));
}

function simplestText(type) {
  if (!SHAPES[type]) return SIMPLEST[type][0];
  const { fields, length, item, typed } = SHAPES[type];
  if (fields) return `({${Object.entries(fields).map(([key, held]) => `${key}: ${simplestText(held)}`).join(', ')}})`;
  return typed ? `new ${typed}(${length})` : `[${Array(length).fill(simplestText(item)).join(', ')}]`;
}

// Returns lists of parts that could take the place of the node's, all of them shorter.
function replacements(node) {
  if (node.type === null) return [];
  const fits = ({ type }) => type === node.type || ALSO_FITS[node.type]?.includes(type);
  const texts = SHAPES[node.type] ? [simplestText(node.type)] : SIMPLEST[node.type] ?? [];
  const inner = findInside(node, fits);
  const { length } = textOf(node);
  const all = [...texts.map(text => [text]), ...inner.map(({ parts }) => parts)];
  return all.filter(parts => textOf({ parts }).length < length);
}

// Tries each of `values` for `holder[key]`, and keeps the first with which the kernel still fails.
async function tryEach(holder, key, values, stillFails) {
  const original = holder[key];
  for (const value of values) {
    holder[key] = value;
    if (await stillFails()) return true;
  }
  holder[key] = original;
  return false;
}

// Goes a level at a time, so that no effort is spent inside what is later dropped whole. Later nodes go first,
// since a declaration can go only after its uses.
async function shrinkTree(tree, stillFails) {
  let hasShrunk = false;
  for (let level = [tree]; level.length > 0; level = level.flatMap(node => findInside(node, part => part.type))) {
    for (const node of [...level].reverse()) {
      while (await tryEach(node, 'parts', replacements(node), stillFails)) hasShrunk = true;
    }
  }
  return hasShrunk;
}

async function shrinkCalls(generated, stillFails) {
  const fewer = ({ calls }) => (calls.length > 1 ? calls.map(call => calls.filter(other => other !== call)) : []);
  while (await tryEach(generated, 'calls', fewer(generated), stillFails));
  for (const flag of ['dynamicOutput', 'dynamicArguments']) await tryEach(generated, flag, [false], stillFails);
  if (!generated.calls[0].output) return;
  const [width, ...rest] = generated.calls[0].output;
  const onGrid = output => generated.calls.map(call => ({ ...call, output }));
  await tryEach(generated, 'calls', [[1], [4], [width], [4, ...rest]].map(onGrid), stillFails);
}

// A special value may have nothing to do with a difference, which then outlasts it.
const unmasks = (found, latest) => latest.isExcused && found?.kind.startsWith('mismatch');

// Changes `generated` in place, and gives the finding that it has by then.
async function shrink(generated, finding, checker) {
  let latest = finding;
  async function stillFails() {
    const { finding: found } = await checker.check(generated);
    if (found?.kind === latest.kind || unmasks(found, latest)) latest = found;
    return found === latest;
  }
  do await shrinkCalls(generated, stillFails);
  while (await shrinkTree(generated.tree, stillFails));
  return latest;
}

module.exports = { shrink };
