// Represents source text as a tree, so that it can be shrunk. A node is {type, parts}, and a part is a node or text.
//
// Any node can stand for another of its type. A node with no type holds something that keeps the kernel valid,
// such as the clamp on an index, so only what is inside it may change.
'use strict';

// A template tag that makes nodes of `type`.
function code(type) {
  return (texts, ...holes) => ({ type, parts: texts.flatMap((text, i) => [text, holes[i] ?? '']) });
}

const fixed = code(null);
const statement = code('statement');

function joined(nodes, separator) {
  return { type: null, parts: nodes.flatMap((node, i) => (i > 0 ? [separator, node] : [node])) };
}

const lines = nodes => joined(nodes, '\n');
const commas = nodes => joined(nodes, ', ');

const isNode = part => typeof part === 'object';
const textOf = part => (isNode(part) ? part.parts.map(textOf).join('') : String(part));

// Returns the text, indented, with no empty lines.
function render(node) {
  let depth = 0;
  const indent = line => {
    if (line.startsWith('}')) depth--;
    const indented = '  '.repeat(depth) + line;
    if (line.endsWith('{')) depth++;
    return indented;
  };
  return textOf(node).split('\n').filter(Boolean).map(indent).join('\n');
}

module.exports = { code, commas, fixed, isNode, joined, lines, render, statement, textOf };
