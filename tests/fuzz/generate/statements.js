// Generates statements and functions. Every production takes the scope, and adds to it what it declares.
'use strict';
const { position, elementAlongLoop } = require('./arguments.js');
const { COMPARISONS, assignment, call, increment } = require('./expressions.js');
const { SHORT_TRIPS, loopHead } = require('./loops.js');
const { methodCall } = require('./methods.js');
const { digest, target } = require('./objects.js');
const { code, commas, fixed, joined, lines, statement } = require('./tree.js');
const { SCALARS, SHAPES, VIEWS } = require('./types.js');

const anyType = s => s.random.pick(s.kernel.types);
const writableType = s => (s.random.chance(0.5) && s.find(({ isWritable }) => isWritable)?.type) || anyType(s);
const canNest = s => s.nesting > 0 && s.kernel.fuel > 0;
const inside = (s, changes) => s.with({ nesting: s.nesting - 1, ...changes });

function declaration(s, type = anyType(s), isWritable = s.random.chance(0.7)) {
  const value = s.make(type);
  const name = s.declare('v', type, isWritable);
  if (type === 'loose' && isWritable && s.random.chance(0.5)) return statement`let ${name};`;
  return statement`${isWritable ? s.random.pick(['let', 'let', 'var']) : 'const'} ${name} = ${value};`;
}

function destructuring(s) {
  const object = s.find(({ type }) => SHAPES[type]);
  if (!object) return undefined;
  const { fields, item } = SHAPES[object.type];
  const value = s.make(object.type);
  if (!fields) return statement`let [${s.declare('v', item, true)}, ${s.declare('v', item, true)}] = ${value};`;
  const names = Object.entries(fields).map(([key, type]) => `${key}: ${s.declare('v', type, true)}`);
  return statement`let {${commas(names)}} = ${value};`;
}

const asStatement = (production, typeOf) => s => {
  const node = production(s, typeOf(s));
  return node && statement`${node};`;
};

function accumulation(s) {
  const type = s.random.pick(['whole', 'number']);
  const total = target(s, type);
  return total && statement`${total} += ${s.make(type)};`;
}

function swap(s) {
  const type = writableType(s);
  const [left, right] = [target(s.with({ depth: 0 }), type), target(s.with({ depth: 0 }), type)];
  if (!left) return undefined;
  if (s.random.chance(0.5)) return statement`[${left}, ${right}] = [${right}, ${left}];`;
  const held = s.declare('v', type);
  return statement`const ${held} = ${left};\n${left} = ${right};\n${right} = ${held};`;
}

// Typed arrays drop a write outside in JavaScript too.
function looseWrite(s) {
  const list = s.find(({ type }) => SHAPES[type]?.typed);
  return list && statement`${list.name}[${s.make('whole')} | 0] = ${s.make('number')};`;
}

function fill(s) {
  const list = s.find(({ type }) => SHAPES[type]?.length);
  return list && statement`${list.name}.fill(${s.make(SHAPES[list.type].item)});`;
}

// A reduction leaves out a cell that returns a read outside an array, where the oracle's arrays give 0.
function returned(s, value) {
  if (!s.kernel.isReduced) return value;
  return fixed`(${value}) ?? ${s.kernel.components > 1 ? `[${Array(s.kernel.components).fill(0)}]` : '0'}`;
}

function exit(s) {
  const to = s.random.pick(s.exits);
  if (!to || s.random.chance(0.2)) {
    if (!s.result) return statement`return;`;
    return statement`return ${s.result === s.kernel.result ? returned(s, s.make(s.result)) : s.make(s.result)};`;
  }
  const word = to.canContinue && s.random.chance(0.5) ? 'continue' : 'break';
  const nearest = s.exits.findLast(({ isLoop, isBlock }) => (word === 'continue' ? isLoop : !isBlock));
  if (to === nearest && s.random.chance(0.8)) return statement`${word};`;
  to.isNamed = true;
  return statement`${word} ${to.label};`;
}

const guardedExit = s => statement`if (${s.make('boolean')}) {\n${exit(s)}\n}`;

// Returns statements that may end by leaving.
function block(s, exitChance = 0.15) {
  const statements = s.random.several(1, 3, () => anyStatement(s));
  return lines(s.random.chance(exitChance) ? [...statements, exit(s)] : statements);
}

function ifStatement(s, test = s.make(s.random.chance(0.85) ? 'boolean' : 'loose'), arms = s) {
  const otherwise = s.random.chance(0.4) ? code('optional')` else {\n${block(inside(arms))}\n}` : '';
  return statement`if (${test}) {\n${block(inside(arms))}\n}${otherwise}`;
}

// The test says something about a variable that the arms use.
function refiningIf(s) {
  const tested = s.find(({ type }) => type === 'whole' || type === 'number');
  const test = code('boolean')`(${tested.name} ${s.random.pick(COMPARISONS)} ${s.make(tested.type)})`;
  return ifStatement(s, test, s.with({ variables: [...s.variables, tested, tested, tested] }));
}

// Returns a scope that `break` can leave, and a function that gives the label to write once the inside is made.
function breakable(s, kind) {
  const to = { label: s.newName('label'), ...kind };
  return [inside(s, { exits: [...s.exits, to] }), () => (to.isNamed ? `${to.label}: ` : '')];
}

function loop(s) {
  if (s.trips < SHORT_TRIPS) return undefined;
  const [body, label] = breakable(s, { isLoop: true });
  const { before, head, tail, first, last } = loopHead(s, body);
  body.exits.at(-1).canContinue = !last;
  const statements = block(body, 0.03);
  const sum = accumulation(body);
  return statement`${before}\n${label()}${head} {\n${first}\n${statements}\n${sum}\n${last}\n}${tail}`;
}

// Returns a sum over a row or a window, the kind of loop that gets a tile of several rows.
function reduction(s) {
  const total = s.find(({ type, isWritable }) => isWritable && ['whole', 'number'].includes(type));
  if (!total || s.trips < SHORT_TRIPS) return undefined;
  const body = inside(s, { exits: [], depth: 1, trips: s.trips / SHORT_TRIPS });
  const counter = body.declare('i', 'whole');
  const factors = s.random.several(1, 2, () => elementAlongLoop(body, counter));
  if (!factors[0]) return undefined;
  const extra = s.random.chance(0.3) ? anyStatement(body) : '';
  const [start, end] = [s.random.between(-1, 1), s.random.between(2, 7)];
  const head = `for (let ${counter} = ${start}; ${counter} < ${end}; ${counter}++)`;
  const sum = statement`${head} {\n${total.name} += ${joined(factors, ' * ')};\n${extra}\n}`;
  return s.random.chance(0.3) ? statement`if (${s.make('boolean')}) {\n${sum}\n}` : sum;
}

// An object that only some cells make. Weft takes its shape from there, so that path must not be plainly dead.
function optionalObject(s) {
  const type = s.random.pick(s.kernel.types.filter(each => SHAPES[each]));
  if (!type || (s.axes && !s.axes.includes('x'))) return undefined;
  const name = s.newName('maybe');
  const start = s.random.pick(['', ' = null']);
  const choice = fixed`if (this.thread.x % 3 === 1 || ${s.make('boolean')}) ${name} = ${s.make(type)};`;
  const arm = inside(s, { variables: [...s.variables, { name, type }] });
  const use = statement`if (${name}${s.random.pick(['', ' != null'])}) {\n${block(arm)}\n}`;
  return statement`let ${name}${start};\n${choice}\n${use}`;
}

function switchStatement(s) {
  const value = s.random.chance(0.7) ? fixed`${s.make('whole')} % 4` : s.make(s.random.pick(['whole', 'loose']));
  const [body, label] = breakable(s, {});
  const heads = s.random.several(1, 3, i => (s.random.chance(0.8) ? `case ${i}` : fixed`case ${s.make('whole')}`));
  if (s.random.chance(0.6)) heads.splice(s.random.between(0, heads.length), 0, 'default');
  const end = () => (s.random.chance(0.6) ? statement`break;` : '');
  const cases = heads.map(head => code('optional')`${head}: {\n${block(body.with({}))}\n${end()}\n}`);
  return statement`${label()}switch (${value}) {\n${lines(cases)}\n}`;
}

function labelledBlock(s) {
  const [body, label] = breakable(s, { isBlock: true });
  const statements = lines([block(body, 0), guardedExit(body), block(body, 0)]);
  return statement`${label()}{\n${statements}\n}`;
}

// Makes a function that sees what `s` has, and lets `s` call it. Gives its name, parameters and body.
function defineFunction(s) {
  const passable = s.kernel.types.filter(type => !VIEWS.includes(type));
  const [name, result] = [s.newName('f'), s.random.pick(passable)];
  const trips = s.random.pick([1, SHORT_TRIPS]);
  const body = s.with({ exits: [], nesting: 2, result, trips });
  const parameters = s.random.several(0, 3, () => s.random.pick(passable));
  const names = parameters.map(type => body.declare('p', type, true));
  const fuel = s.kernel.fuel;
  const statements = lines([block(body, 0), fixed`return ${body.make(result)};`]);
  s.functions.push({ name, parameters, result, trips, size: fuel - s.kernel.fuel });
  s.kernel.fuel = (fuel + s.kernel.fuel) / 2;
  return { name, parameters: commas(names), statements };
}

function closure(s) {
  const { name, parameters, statements } = defineFunction(s);
  return statement`const ${name} = (${parameters}) => {\n${statements}\n};`;
}

const nested = production => s => canNest(s) && production(s);

const STATEMENTS = [
  [5, declaration],
  [6, asStatement(assignment, writableType)],
  [1, asStatement(increment, writableType)],
  [3, asStatement(call, s => s.random.pick(s.functions)?.result)],
  [3, accumulation],
  [1, swap],
  [0.7, destructuring],
  [1, looseWrite],
  [0.3, fill],
  [2, guardedExit],
  [3, nested(ifStatement)],
  [2, nested(refiningIf)],
  [6, nested(loop)],
  [3, nested(reduction)],
  [0.7, nested(optionalObject)],
  [1, nested(switchStatement)],
  [0.5, nested(labelledBlock)],
  [0.7, nested(closure)],
  [5, nested(s => methodCall(s, block))],
];

// Sums come in no fixed order, so their terms are whole.
function scatter(s, value = s.make('number')) {
  const { size, op } = s.kernel.scatter;
  const index = s.random.chance(0.6) ? fixed`${position(s)} % ${size}` : s.make(s.random.pick(SCALARS));
  return statement`this.scatter(${index}, ${op === 'sum' ? fixed`${value} | 0` : value});`;
}

// Weft refuses a scatter whose every call is plainly dead, as the last may be.
const firstScatter = s => (s.kernel.scatter ? 'if (this.thread.x === 2) this.scatter(0, 1);' : '');

const anyStatement = s => (s.kernel.scatter && s.random.chance(0.25) ? scatter(s) : s.random.choose(STATEMENTS, s));

// Each shows a part of a value that storing it as a float32 would hide.
const LENSES = [
  [6, value => value],
  [2, value => code('number')`(${value} % 1021)`],
  [1, value => code('number')`(${value} & 65535)`],
];

function observation(s, { name, type }) {
  return SHAPES[type] ? digest(s, name, type) : s.random.choose(LENSES, code('number')`(+${name})`);
}

// Returns numbers that between them depend on every local variable.
function observations(s, count) {
  const locals = s.variables.filter(({ name, type }) => /^[vi]\d/.test(name) && !VIEWS.includes(type));
  const length = Math.max(count, locals.length);
  const seen = Array.from({ length }, (_, i) => observation(s, locals[i % locals.length]));
  const add = (sum, term) => code('number')`((${sum} || 0.5) + ${term})`;
  return Array.from({ length: count }, (_, i) => seen.filter((term, at) => at % count === i).reduce(add));
}

function returnStatement(s, components) {
  const seen = commas(observations(s, components));
  if (s.kernel.scatter) return fixed`${scatter(s, seen)}`;
  return components > 1 ? fixed`return [${seen}];` : fixed`return ${seen};`;
}

// Returns the statements of a kernel that returns `components` numbers.
function kernelBody(s, components, isLarge) {
  const shapes = s.kernel.types.filter(type => SHAPES[type]);
  const { fuel } = s.kernel;
  const statements = [...new Set(['whole', 'number', ...shapes])].map(type => declaration(s, type, true));
  s.kernel.fuel = fuel;
  if (isLarge) statements.push(reduction(s) ?? '');
  while (s.kernel.fuel > 0) statements.push(anyStatement(s));
  return lines([firstScatter(s), ...statements, returnStatement(s, components)]);
}

module.exports = { anyStatement, declaration, defineFunction, exit, firstScatter, kernelBody, returnStatement };
