// Runs a case as plain JavaScript, with no part of Weft involved.
'use strict';
const { makeValue } = require('./values.js');

// A method's text is not an expression by itself.
function asExpression(source) {
  const isMethod = /^(?!function\b)[\w$]+\s*\(/.test(source);
  return isMethod ? `Object.values({${source}})[0]` : `(${source}\n)`;
}

// Evaluates the kernel where it sees the added functions, all with `context` for `this`.
function link({ source, functions }, context) {
  const declarations = functions.map(added => {
    const name = added.name ?? added.source.match(/^(?:function\s+)?([\w$]+)/)[1];
    return `var ${name} = this.${name} = ${asExpression(added.source)}.bind(this);`;
  });
  return new Function(`${declarations.join('\n')}\nreturn ${asExpression(source)}.bind(this);`).call(context);
}

// Returns the grid of results, in float64 and nested as gpu.js nests them.
function runPlain(test) {
  const [x, y, z] = test.output;
  const thread = { x: 0, y: 0, z: 0 };
  const kernel = link(test, { thread, output: { x, y, z }, constants: makeValue(test.constants) });
  const args = makeValue(test.args);
  const runCell = () => {
    const result = kernel(...args);
    return typeof result === 'object' ? Array.from(result, Number) : Number(result);
  };
  const fill = axis =>
    Array.from({ length: test.output[axis] }, (_, index) => {
      thread['xyz'[axis]] = index;
      return axis === 0 ? runCell() : fill(axis - 1);
    });
  return fill(test.output.length - 1);
}

module.exports = { runPlain };
