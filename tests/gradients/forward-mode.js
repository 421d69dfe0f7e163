// Evaluates a kernel in JavaScript on dual numbers, which carry a derivative beside each value. It shares nothing with
// the engine: Babel turns the kernel's operators into calls of the rules here.
'use strict';

const babel = require('@babel/core');

// `slope` is the derivative along one direction. `size` sums the magnitudes of its terms, and so bounds its rounding.
class Dual {
  static largestSize = 0;

  constructor(value, slope, size = Math.abs(slope)) {
    Dual.largestSize = Math.max(Dual.largestSize, size);
    Object.assign(this, { value, slope, size });
  }

  valueOf() {
    return this.value;
  }
}

// An operand whose factor is null has no part in the value.
function chain(value, operands, factors) {
  let [slope, size, isVaried] = [0, 0, false];
  operands.forEach((operand, index) => {
    if (!(operand instanceof Dual) || factors[index] === null) return;
    isVaried = true;
    if (operand.size === 0) return;
    slope += factors[index] * operand.slope;
    size += Math.abs(factors[index]) * operand.size;
  });
  return isVaried ? new Dual(value, slope, size) : value;
}

const shareOf = (x, y, r) => [x === r ? (y === r ? 0.5 : 1) : null, y === r ? (x === r ? 0.5 : 1) : null];
const power = (x, y, r) => [y === 0 ? 0 : y * x ** (y - 1), x === 0 ? 0 : r * Math.log(x)];

// Each gives the derivative by each operand, from the operands and the result.
const OPERATORS = {
  '+': [(x, y) => x + y, () => [1, 1]],
  '-': [(x, y) => x - y, () => [1, -1]],
  '*': [(x, y) => x * y, (x, y) => [y, x]],
  '/': [(x, y) => x / y, (x, y) => [1 / y, -x / y / y]],
  '%': [(x, y) => x % y, (x, y) => [1, -Math.trunc(x / y)]],
  '**': [(x, y) => x ** y, power],
};
const UNARY = {
  abs: x => (x >= 0 ? 1 : -1), sqrt: x => 0.5 / Math.sqrt(x), cbrt: x => Math.abs(x) ** (-2 / 3) / 3,
  exp: Math.exp, expm1: Math.exp, log: x => 1 / x, log2: x => 1 / x / Math.LN2, log10: x => 1 / x / Math.LN10,
  log1p: x => 1 / (1 + x), sin: Math.cos, cos: x => -Math.sin(x), tan: x => Math.cos(x) ** -2,
  sinh: Math.cosh, cosh: Math.sinh, tanh: x => Math.cosh(x) ** -2, asin: x => (1 - x * x) ** -0.5,
  acos: x => -((1 - x * x) ** -0.5), atan: x => 1 / (1 + x * x), asinh: x => (x * x + 1) ** -0.5,
  acosh: x => (x * x - 1) ** -0.5, atanh: x => 1 / (1 - x * x), fround: () => 1,
};
const BINARY = {
  min: shareOf, max: shareOf, pow: power, atan2: (y, x) => [x / (x * x + y * y), -y / (x * x + y * y)],
  hypot: (x, y, r) => (r === 0 ? [0.5, 0.5] : [x / r, y / r]),
};

function applyBinary([compute, factorsOf], left, right) {
  const value = compute(+left, +right);
  if (!(left instanceof Dual || right instanceof Dual)) return value;
  return chain(value, [left, right], factorsOf(+left, +right, value));
}

const DUAL_MATH = Object.create(Math);
for (const [name, derivative] of Object.entries(UNARY)) {
  DUAL_MATH[name] = x => chain(Math[name](+x), [x], [derivative(+x)]);
}
for (const [name, factorsOf] of Object.entries(BINARY)) {
  DUAL_MATH[name] = (...operands) => operands.reduce((x, y) => applyBinary([Math[name], factorsOf], x, y));
}

const RULES = {
  apply: (operator, left, right) => applyBinary(OPERATORS[operator], left, right),
  read: (array, index) => array[Math.trunc(index)] ?? 0,
};

function dualPlugin({ template, types }) {
  const apply = (operator, left, right) =>
    template.expression.ast`rules.apply(${types.stringLiteral(operator)}, ${left}, ${right})`;
  const isWritten = path => path.parentPath.isAssignmentExpression({ left: path.node });
  const visitor = {
    AssignmentExpression({ node }) {
      if (node.operator === '=') return;
      node.right = types.binaryExpression(node.operator.slice(0, -1), types.cloneNode(node.left), node.right);
      node.operator = '=';
    },
    BinaryExpression(path) {
      const { operator, left, right } = path.node;
      if (operator in OPERATORS) path.replaceWith(apply(operator, left, right));
    },
    UnaryExpression(path) {
      if (path.node.operator === '-') path.replaceWith(apply('-', types.numericLiteral(0), path.node.argument));
    },
    MemberExpression(path) {
      const { computed, object, property } = path.node;
      if (computed && !isWritten(path)) path.replaceWith(template.expression.ast`rules.read(${object}, ${property})`);
    },
  };
  return { visitor };
}

// Returns a function like the kernel's, which must not compare its numbers for equality or test their truth.
function dualFunction(source) {
  const { code } =
    babel.transformSync(`(${source})`, { plugins: [dualPlugin], configFile: false, sourceType: 'script' });
  return new Function('rules', 'Math', `return ${code}`)(RULES, DUAL_MATH);
}

// A minimum or a maximum takes the mean of the values that equal it.
function fold(operator, values) {
  if (operator === 'sum') return values.reduce((sum, value) => RULES.apply('+', sum, value), 0);
  const extreme =
    values.reduce((best, value) => Math[operator](best, value), operator === 'min' ? Infinity : -Infinity);
  const tied = values.filter(value => +value === extreme);
  return chain(extreme, tied, tied.map(() => 1 / tied.length));
}

function fillGrid(sizes, cellAt, place = []) {
  if (sizes.length === 0) return cellAt(place);
  return Array.from({ length: sizes.at(-1) }, (_, index) => fillGrid(sizes.slice(0, -1), cellAt, [index, ...place]));
}

// Returns what a kernel with these settings gives, as nested plain arrays.
function evaluate(compute, { output, reduce, reduceAxis, scatter }, values) {
  const bins = scatter && Array.from({ length: scatter.size }, () => []);
  const self = { scatter: (index, value) => bins[index]?.push(value), constants: {} };
  const cellAt = ([x, y = 0, z = 0]) => compute.apply({ ...self, thread: { x, y, z } }, values);
  if (reduce && !reduceAxis) return fold(reduce, fillGrid(output, cellAt).flat(2));
  if (reduce) {
    const axis = 'xyz'.indexOf(reduceAxis);
    const line = place =>
      Array.from({ length: output[axis] }, (_, at) => cellAt([...place.slice(0, axis), at, ...place.slice(axis)]));
    return fillGrid(output.filter((_, each) => each !== axis), place => fold(reduce, line(place)));
  }
  const cells = fillGrid(output, cellAt);
  return scatter ? bins.map(bin => fold(scatter.op, bin)) : cells;
}

module.exports = { Dual, dualFunction, evaluate, fold };
