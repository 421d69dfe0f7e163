// Generates code that depends on only some axes of the grid, so that the cells along the others can share its work.
'use strict';
const { isNode } = require('./tree.js');

const [X, Y, Z] = ['x', 'y', 'z'].map(axis => `this.thread.${axis}`);

// Returns the tree with `rename(axis)` in place of each coordinate of the cell.
function withCoordinates(node, rename) {
  if (typeof node === 'string') return node.replaceAll(/this\.thread\.([xyz])/g, (_, axis) => rename(axis));
  return isNode(node) ? { ...node, parts: node.parts.map(part => withCoordinates(part, rename)) } : node;
}

// Returns what `make` gives in a scope that knows the cell's place along `axes` only. A few other variables slip in, so
// that some work only looks shared. What is declared there is added to `s`.
function confined(s, axes, make) {
  const isWithin = variable => [...variable.axes ?? ''].every(axis => axes.includes(axis));
  const variables = s.variables.filter(variable => isWithin(variable) || s.random.chance(0.03));
  const inner = s.with({ axes, variables: [...variables], functions: [] });
  const node = make(inner);
  s.variables.push(...inner.variables.slice(variables.length));
  const standIn = axes ? `this.thread.${axes[0]}` : 'r';
  return withCoordinates(node, axis => (axes.includes(axis) ? `this.thread.${axis}` : standIn));
}

module.exports = { X, Y, Z, confined, withCoordinates };
