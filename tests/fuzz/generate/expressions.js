// Generates expressions of each type. Every production takes the scope and the type, and gives an operand that needs no
// brackets.
'use strict';
const { cellElement, element, ownElement, position, view, wholeElement } = require('./arguments.js');
const { drawNumber, drawWhole, spell } = require('./numbers.js');
const { literal, lookUp, looseRead, member, shallowCopy, target } = require('./objects.js');
const { code, commas, fixed } = require('./tree.js');
const { SHAPES, VIEWS } = require('./types.js');

const COMPARISONS = ['<', '<', '<=', '>', '>=', '===', '!==', '==', '!='];
const BIT_OPERATORS = ['&', '|', '^', '<<', '>>', '>>>'];
const ROUNDINGS = ['floor', 'floor', 'ceil', 'round', 'trunc'];

const variable = (s, type) => s.nameOf(type);
const wholeLiteral = s => spell(drawWhole(s.random));
const thread = s => `this.thread.${s.random.pick('xxxxyyz')}`;
const numeric = s => s.random.pick(['whole', 'number']);

// An element outside an array is 0 to the oracle, so it is made a number before a test could find it missing.
const present = node => (['whole', 'number'].includes(node.type) ? fixed`(+${node})` : node);
const anyScalar = s => present(s.make(s.random.pick(['whole', 'number', 'boolean', 'loose', 'loose'])));

// Productions whose operands have the type `of`, or else that of the result.
const infix = (operators, of) => (s, type) =>
  fixed`(${s.make(of ?? type)} ${s.random.pick(operators)} ${s.make(of ?? type)})`;
const prefix = (operators, of) => (s, type) => fixed`(${s.random.pick(operators)}${s.make(of ?? type)})`;
const math = (names, count, of) => (s, type) =>
  fixed`Math.${s.random.pick(names)}(${commas(s.random.several(count, count, () => s.make(of ?? type)))})`;
const byLiteral = operators => (s, type) => fixed`(${s.make(type)} ${s.random.pick(operators)} ${wholeLiteral(s)})`;

const conditional = (s, type) => fixed`(${s.make('boolean')} ? ${s.make(type)} : ${s.make(type)})`;
const clamp = (s, type) => fixed`Math.min(Math.max(${s.make(type)}, ${s.leaf(type)}), ${s.leaf(type)})`;

// The test says something about a variable that both arms may use.
function refined(s, type) {
  const tested = s.find(each => each.type === type);
  if (!tested) return undefined;
  const arms = s.with({ variables: [...s.variables, tested, tested, tested] });
  const test = code('boolean')`(${tested.name} ${s.random.pick(COMPARISONS)} ${s.leaf(numeric(s))})`;
  return fixed`(${test} ? ${arms.make(type)} : ${arms.make(type)})`;
}

function quotient(s) {
  const divisor = s.random.chance(0.5) ? wholeLiteral(s) : s.make('whole');
  const ratio = fixed`${s.make('whole')} / ${divisor}`;
  return s.random.chance(0.8) ? fixed`Math.${s.random.pick(ROUNDINGS)}(${ratio})` : fixed`(${ratio} | 0)`;
}

function length(s) {
  const array = s.find(({ type }) => VIEWS.includes(type) || SHAPES[type]?.length);
  return array && `${array.name}.length`;
}

function call(s, type) {
  const callee = s.random.pick(s.functions.filter(({ result, trips }) => result === type && trips <= s.trips));
  if (!callee || s.kernel.fuel < callee.size / 2) return undefined;
  s.kernel.fuel -= callee.size / 2;
  return fixed`${callee.name}(${commas(callee.parameters.map(parameter => s.make(parameter)))})`;
}

const ASSIGNMENTS = {
  whole: ['=', '=', '+=', '+=', '-=', '*=', '%=', '&=', '|=', '^=', '<<=', '>>=', '>>>='],
  number: ['=', '=', '+=', '+=', '+=', '-=', '*=', '/=', '%='],
  boolean: ['=', '=', '&&=', '||='],
  loose: ['=', '=', '=', '+=', '??=', '||=', '&&='],
};

// These two give no brackets, as they are statements too.
function assignment(s, type) {
  const place = target(s, type);
  return place && fixed`${place} ${s.random.pick(ASSIGNMENTS[type] ?? ['='])} ${s.make(type)}`;
}

function increment(s, type) {
  const place = ['whole', 'number', 'loose'].includes(type) && target(s, type);
  const operator = s.random.pick(['++', '--']);
  return place && (s.random.chance(0.5) ? fixed`${place}${operator}` : fixed`${operator}${place}`);
}

function effect(s, type) {
  const change = s.random.chance(0.3) ? increment(s, type) : assignment(s, type);
  return change && fixed`(${change})`;
}

function sameObject(s) {
  const object = s.find(({ type }) => SHAPES[type]);
  return object && fixed`(${object.name} ${s.random.pick(['===', '!=='])} ${s.make(object.type)})`;
}

function inRange(s) {
  const name = s.nameOf('whole');
  return fixed`(${name} ${s.random.pick(['>', '>='])} ${s.leaf('whole')} && ${name} < ${s.leaf('whole')})`;
}

const COMMON = [[2, conditional], [6, call], [0.7, effect], [4, member]];
const ARITHMETIC = [
  ...COMMON,
  [6, infix('+-')],
  [3, infix('*')],
  [1.5, infix('%')],
  [2, byLiteral('+-*')],
  [1.5, byLiteral('%')],
  [2, math(['min', 'max'], 2)],
  [1, math(['abs', 'abs', 'sign'], 1)],
  [1, prefix('-')],
  [1, clamp],
  [0.7, lookUp],
  [2, refined],
  [0.5, infix(['||', '&&'])],
];

const BRANCHES = {
  whole: [
    ...ARITHMETIC,
    [2, infix(BIT_OPERATORS)],
    [2, byLiteral(BIT_OPERATORS)],
    [0.5, infix(BIT_OPERATORS, 'number')],
    [0.5, prefix(['~', '~~'], 'number')],
    [0.5, prefix('+-', 'boolean')],
    [0.5, math(['imul'], 2)],
    [0.3, math(['clz32'], 1)],
    [2, math(ROUNDINGS, 1, 'number')],
    [2, quotient],
    [3, wholeElement],
    [1, s => position(s)],
  ],
  number: [
    ...ARITHMETIC,
    [2, infix('/')],
    [0.5, infix('/', 'whole')],
    [3, s => s.make('whole')],
    [2, s => fixed`(${s.make('number')} * ${s.make(numeric(s))} ${s.random.pick('+-')} ${s.make(numeric(s))})`],
    [1, math(['sqrt', 'fround'], 1)],
    [8, element],
    [8, cellElement],
    [1, looseRead],
    [1, s => fixed`(${anyScalar(s)} ${s.random.pick('+-*')} ${anyScalar(s)})`],
    [0.5, s => fixed`(+(${s.make('loose')} ?? ${s.make('number')}))`],
  ],
  boolean: [
    ...COMMON,
    [8, infix(COMPARISONS, 'whole')],
    [5, infix(COMPARISONS, 'number')],
    [4, s => fixed`(${thread(s)} ${s.random.pick('%&')} ${s.random.between(2, 7)} ${s.random.pick(COMPARISONS)} 1)`],
    [1, s => fixed`(${anyScalar(s)} ${s.random.pick(COMPARISONS)} ${anyScalar(s)})`],
    [3, infix(['&&', '||', '&&', '||', '===', '!=='])],
    [2, inRange],
    [1, prefix('!')],
    [1, s => fixed`(!${anyScalar(s)})`],
    [1, s => fixed`${s.random.pick(['isNaN', 'isFinite', 'Number.isInteger', 'Number.isNaN'])}(${anyScalar(s)})`],
    [1, sameObject],
  ],
  loose: [...COMMON, [6, anyScalar], [3, infix(['&&', '||', '??'])]],
  object: [...COMMON, [5, variable], [4, literal], [0.7, shallowCopy]],
  view: [[1, conditional], [4, view]],
};

const LEAVES = {
  whole: [[7, variable], [3, wholeLiteral], [4, thread], [0.5, length], [0.3, () => 'this.output.x']],
  number: [[6, variable], [2, s => spell(drawNumber(s.random))], [1, s => s.leaf('whole')], [2, ownElement]],
  boolean: [
    [3, variable],
    [0.2, s => s.random.pick(['true', 'false'])],
    [4, s => fixed`(${s.nameOf(numeric(s)) ?? thread(s)} ${s.random.pick(COMPARISONS)} ${s.leaf('whole')})`],
  ],
  loose: [
    [4, variable],
    [2, s => s.random.pick(['undefined', 'null', 'true', 'false'])],
    [2, s => present(s.leaf(numeric(s)))],
  ],
  object: [[8, variable], [1, literal]],
  view: [[1, view]],
};

function expression(s, type) {
  const family = SHAPES[type] ? 'object' : VIEWS.includes(type) ? 'view' : type;
  if (s.isAtLeaf || s.random.chance(0.15)) return code(type)`${s.random.byWeight(LEAVES[family], s, type)}`;
  return code(type)`${s.random.choose(BRANCHES[family], s, type)}`;
}

module.exports = {
  ARITHMETIC, BIT_OPERATORS, COMPARISONS, ROUNDINGS, assignment, byLiteral, call, expression, increment, infix, math,
};
