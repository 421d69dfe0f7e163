// Generates kernels of whole arithmetic on large numbers. They compute in float32, and yet round only their results.
'use strict';
const { position, wholeElement } = require('./arguments.js');
const { ARITHMETIC, BIT_OPERATORS, COMPARISONS, ROUNDINGS, byLiteral, expression, infix, math } =
  require('./expressions.js');
const { drawCalls, drawSize, nested } = require('./inputs.js');
const { helper } = require('./kernel.js');
const { drawWhole, spell } = require('./numbers.js');
const { digest } = require('./objects.js');
const { counted } = require('./random.js');
const { Scope } = require('./scope.js');
const { anyStatement, declaration } = require('./statements.js');
const { code, commas, fixed, joined, lines, statement } = require('./tree.js');
const { SHAPES, VIEWS } = require('./types.js');

const whole = code('whole');

const WHOLE_SHAPES = Object.keys(SHAPES).filter(type => SHAPES[type].item === 'whole');
const DIVISORS = [2, 3, 7, 10, 24, 60, 255, 1000, 3600, 65536, 86400, 1000003];
const COMPONENTS = 4;

// ---- Inputs ----

const ofBits = (random, fewest, most) => random.between(0, 2 ** random.between(fewest, most) - 1);
const drawLarge = random => ofBits(random, 20, random.pick([26, 32, 32, 44])) * random.pick([1, 1, 1, -1]);

// Each gives a function that draws the elements of one array.
const ELEMENTS = counted({
  'large elements that lie close together': [2, random => {
    const start = drawLarge(random);
    return () => start + random.between(-40, 40);
  }],
  'elements of any size': [2, random => () => (random.chance(0.7) ? drawLarge(random) : drawWhole(random))],
});

// Float32 holds each plain number, unless the precision is set, so that no call turns to float64.
function drawWholeValue(random, input, output, isSingle) {
  if (input.type === 'boolean') return random.chance(0.5);
  if (!input.element) {
    const number = random.chance(0.6) ? drawLarge(random) : drawWhole(random);
    return (isSingle ? number : Math.fround(number)) + 0;
  }
  const draw = random.byWeight(ELEMENTS, random);
  const size = drawSize(random, VIEWS.indexOf(input.type) + 1, output);
  if (input.element === 'Array') return nested(size, () => Math.fround(draw() % input.modulus) + 0);
  return { type: input.element, data: nested(size, () => globalThis[input.element].of(draw())[0]), flat: input.flat };
}

const typed = element => random => ({ element, flat: random.chance(0.3) });

const ARRAYS = [
  [1, typed('Uint8Array')],
  [1, typed('Uint16Array')],
  ...counted({
    'large elements of an Int32Array': [2, typed('Int32Array')],
    'large elements of a Uint32Array': [2, typed('Uint32Array')],
    'whole elements of a plain array': [1.5, random => ({ element: 'Array', modulus: 2 ** random.pick([15, 24, 44]) })],
  }),
];

function drawWholeInput(random, key) {
  const type = random.pick(['row', 'row', 'row', 'plane', 'whole', 'whole', 'whole', 'boolean']);
  return VIEWS.includes(type) ? { key, type, isWhole: true, ...random.byWeight(ARRAYS, random) } : { key, type };
}

// ---- Expressions ----

const divisor = s => (s.random.chance(0.7) ? s.random.pick(DIVISORS) : fixed`((${s.leaf('whole')} >>> 0) + 1)`);
const rounded = (s, value) => fixed`Math.${s.random.pick(ROUNDINGS)}(${value})`;

// A quotient of literals alone is a fraction like any other, so the dividend is never one.
function quotients(s, fewest) {
  const steps = s.random.several(fewest, 3, () => fixed` ${s.random.pick('///*')} ${divisor(s)}`);
  const dividend = (s.random.chance(0.3) && wholeElement(s)) || fixed`(${s.make('whole')} + this.thread.x)`;
  return fixed`${dividend} / ${divisor(s)}${joined(steps, '')}`;
}

function difference(s) {
  const name = s.find(({ type }) => type === 'row')?.name;
  return name && fixed`(${name}[this.thread.x + ${s.random.between(1, 3)}] - ${name}[this.thread.x])`;
}

const dividing = production => (s, value) => s.kernel.divides && production(s, value);

const BRANCHES = [
  ...ARITHMETIC,
  [1, infix(BIT_OPERATORS)],
  [1, byLiteral(BIT_OPERATORS)],
  [0.3, math(['imul'], 2)],
  [0.5, s => fixed`(+${s.make('boolean')})`],
  [4, wholeElement],
  [0.5, s => position(s)],
  ...counted({
    'sum or difference of wholes': [5, infix('+-')],
    'product of wholes': [2, infix('*')],
    'difference of neighbours': [2, difference],
    'rounded quotient': [2, dividing(s => rounded(s, fixed`${s.make('whole')} / ${divisor(s)}`))],
    'rounded chain of quotients': [2, dividing(s => rounded(s, quotients(s, 1)))],
    'rounded sum of quotients': [1, dividing(s => rounded(s, fixed`${quotients(s, 0)} + ${quotients(s, 0)}`))],
    'truncated chain of quotients': [1, dividing(s => fixed`(${quotients(s, 0)} | 0)`)],
    'remainder of quotients': [2, dividing(s => rounded(s, fixed`${quotients(s, 0)} % ${s.random.pick(DIVISORS)}`))],
    'rounded root': [0.5, dividing(s => rounded(s, fixed`Math.sqrt(Math.abs(${s.make('whole')}))`))],
    'whole square': [0.5, dividing(s => fixed`(${s.make('whole')} ** 2)`)],
  }),
];

const LEAVES = [
  [8, s => s.nameOf('whole')],
  [2, s => spell(drawWhole(s.random))],
  [2, s => `this.thread.${s.random.pick('xxxy')}`],
  [3, s => s.find(({ type }) => type === 'row')?.name.concat('[this.thread.x]')],
  ...counted({ 'large literal': [2, s => spell(drawLarge(s.random) + 0)] }),
];

// Wherever another family has a number of any kind, this one has a whole.
function wholeExpression(s, type) {
  if (SHAPES[type] || type === 'boolean') return expression(s, type);
  const isLeaf = s.isAtLeaf || s.random.chance(0.15);
  return whole`${isLeaf ? s.random.byWeight(LEAVES, s) : s.random.choose(BRANCHES, s, 'whole')}`;
}

// ---- Statements ----

const total = s => s.find(({ type, isWritable }) => type === 'whole' && isWritable).name;

function counter(s) {
  const [i, count] = [s.newName('i'), total(s)];
  const test = code('boolean')`(${i} % 3 ${s.random.pick(COMPARISONS)} this.thread.x % 3)`;
  const step = s.random.pick([`${count}++`, `${count}--`, `${count} += ${i}`]);
  return statement`for (let ${i} = 0; ${i} < ${s.random.between(5, 300)}; ${i}++) if (${test}) ${step};`;
}

function sumOfRow(s) {
  const row = s.nameOf('row');
  if (!row) return undefined;
  const body = s.with({ trips: 1, depth: 1 });
  const element = body.declare('e', 'whole');
  const term = s.random.pick([element, `${element} * ${element}`, fixed`${element} * ${body.make('whole')}`]);
  return statement`for (const ${element} of ${row}) ${total(s)} ${s.random.pick('++-')}= ${term};`;
}

const STATEMENTS = [
  [8, anyStatement],
  ...counted({ 'counter from a large start': [1, counter], 'sum of a row': [1, sumOfRow] }),
];

function largeQuotient(s, value) {
  const row = s.find(({ type, element }) => type === 'row' && element?.includes('32'))?.name;
  const own = `${row}[this.thread.x]`;
  return row && fixed`(${own} + ${value}) / ${s.random.pick(DIVISORS)} - ${own}`;
}

// A remainder would ask for exactness by itself, so most results are the values as they are.
const LENSES = [
  [4, (s, name) => name],
  [1, (s, name) => whole`(${name} % 1021)`],
  ...counted({
    'whole that meets a fraction': [1, (s, name) => fixed`${name} * ${s.random.pick([0.5, -0.125])}`],
    'quotient of large elements as a result': [2, dividing(largeQuotient)],
    'difference as a result': [2, (s, name) => whole`(${name} - ${s.leaf('whole')})`],
  }),
];

function observation(s, { name, type }) {
  return SHAPES[type] ? digest(s, name, type) : s.random.byWeight(LENSES, s, whole`(+${name})`);
}

function kernelBody(s) {
  const { fuel, types } = s.kernel;
  const statements = ['whole', ...new Set(types)].map(type => declaration(s, type, true));
  s.kernel.fuel = fuel;
  while (s.kernel.fuel > 0) statements.push(s.random.byWeight(STATEMENTS, s));
  const locals = s.variables.filter(({ name, type }) => /^v\d/.test(name) && type !== 'boolean').reverse();
  const chosen = [...locals.filter(({ isWritable }) => isWritable), ...locals, ...locals].slice(0, COMPONENTS);
  return lines([...statements, fixed`return [${commas(chosen.map(local => observation(s, local)))}];`]);
}

const SETTINGS = counted({
  'wholes in the default precision': [3, () => ({})],
  'wholes in single precision': [1, () => ({ precision: 'single' })],
});

function generateWholes(random) {
  const args = random.several(1, 4, i => drawWholeInput(random, 'abcd'[i]));
  const constants = random.several(0, 2, i => drawWholeInput(random, 'mn'[i]));
  const settings = random.byWeight(SETTINGS);
  const dynamicOutput = random.chance(0.25);
  const types = ['whole', 'whole', 'whole', 'boolean', ...random.several(0, 1, () => random.pick(WHOLE_SHAPES))];
  const fuel = random.pick([5, 10, 20, 30]);
  const kernel = { random, expression: wholeExpression, types, nameCount: 0, fuel, isWhole: true };
  const shared = new Scope({ ...kernel, divides: random.chance(0.5) });
  shared.variables.push({ name: 'this.thread.x', type: 'whole' });
  shared.variables.push(...constants.map(input => ({ ...input, name: `this.constants.${input.key}` })));
  const helpers = random.several(0, random.pick([0, 1]), () => helper(shared));

  shared.kernel.fuel = fuel;
  const scope = shared.with({ result: 'vector4', trips: 512 });
  scope.variables.push(...args.map(input => ({ ...input, name: input.key })));
  const drawOne = (...given) => drawWholeValue(...given, settings.precision);
  return {
    tree: lines([fixed`function kernel(${commas(args.map(({ key }) => key))}) {\n${kernelBody(scope)}\n}`, ...helpers]),
    calls: drawCalls(random, args, constants, { dynamicOutput, drawOne }),
    settings,
    dynamicOutput,
    dynamicArguments: random.chance(0.25),
  };
}

module.exports = { generateWholes };
